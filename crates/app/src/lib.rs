//! The one door to what bugsig does. The commands and the server reach the database only through here.
//!
//! [`operations`] declares what can be asked. Each other file adds one use case to [`App`].

mod add;
#[cfg(feature = "network")]
mod bug_texts;
mod comebacks;
mod draft;
#[cfg(feature = "network")]
pub mod file;
pub mod history;
mod label;
#[cfg(feature = "network")]
pub mod links;
mod maintenance;
pub mod notices;
pub mod operations;
#[cfg(feature = "network")]
pub mod publish;
mod relabel;
#[cfg(feature = "network")]
pub mod reopen;
#[cfg(feature = "network")]
pub mod rerun;
mod scan;
mod sign_outs;
mod signatures;
mod snapshot;
mod submission;
#[cfg(feature = "network")]
mod sync;

use std::sync::{Arc, OnceLock};

use bugsig_bugs::Library;
use bugsig_core::model::{BugRef, Similar};
use bugsig_core::{Catalog, Error, Report, Triage};
use bugsig_store::Store;
// What answers and requests are made of. The store itself stays private.
pub use bugsig_store::bugs::Changes;
pub use bugsig_store::history::{
    Choices, Completeness, FailureLine, Filter, RunId, StoredRun, report_rebuilds_to,
};
pub use bugsig_store::{Address, wait_briefly_for_locks};
pub use comebacks::{Regression, Regressions};
pub use label::{Label, LabelRequest, Unlabelled};
pub use maintenance::{StaleIndex, copy_database};
pub use scan::{MAX_TEXT, Matched, SIMILAR_BUGS, ScanRequest, Scanned};
pub use signatures::{Switched, TeamSignatures};
pub use snapshot::{LatestFailure, Snapshot};
pub use submission::{Completed, Submission};
#[cfg(feature = "network")]
pub use sync::Synced;

pub use crate::history::labels::Labelled;

/// How many are shown beside a recorded failure.
const BUGS_LIKE_A_FAILURE: usize = 3;

/// The compiled signatures, the database and the known bugs. A clone shares them.
#[derive(Clone)]
pub struct App {
    triage: Arc<Triage>,
    /// The database need not exist. `None` for a user who has no data folder.
    db: Option<Address>,
    library: Arc<OnceLock<Library>>,
}

impl App {
    pub fn new(triage: Triage, db: Option<Address>) -> Self {
        Self { triage: Arc::new(triage), db, library: Arc::default() }
    }

    pub fn triage(&self) -> &Triage {
        &self.triage
    }

    pub fn catalog(&self) -> &Catalog {
        self.triage.catalog()
    }

    /// The known bugs, opened when they are first needed.
    pub fn library(&self) -> Result<&Library, Error> {
        Library::open_once(&self.library, self.db.as_ref(), self.catalog())
    }

    /// Adds the state of the bugs that its findings name, and up to `similar` likely bugs for each failure.
    pub fn add_bugs(&self, report: &mut Report, similar: usize) -> Result<(), Error> {
        bugsig_bugs::complete(report, self.db.as_ref(), self.catalog(), &self.library, similar)
    }

    /// `causes` are the signatures that explain the failure. Their bugs are linked already, and are left out.
    fn bugs_like(&self, failure: &str, causes: &[String], limit: usize) -> Result<Vec<Similar>, Error> {
        let linked = self.bugs_of(causes);
        let mut similar = self.library()?.similar_to_failure(failure, limit + linked.len())?;
        similar.retain(|bug| !linked.iter().any(|linked| bug.is(linked)));
        similar.truncate(limit);
        Ok(similar)
    }

    fn bugs_of(&self, signatures: &[String]) -> Vec<BugRef> {
        let found = signatures.iter().filter_map(|id| self.catalog().find(id));
        found.flat_map(|signature| signature.bugs.clone()).collect()
    }

    /// `None` until something is stored.
    fn store(&self) -> Result<Option<Store>, Error> {
        match &self.db {
            Some(address) => Store::open(address),
            None => Ok(None),
        }
    }

    /// The database, or an empty one until something is stored.
    fn history(&self) -> Result<Store, Error> {
        self.store()?.map_or_else(Store::empty, Ok)
    }

    fn create_store(&self) -> Result<Store, Error> {
        Store::create(self.address()?)
    }

    fn address(&self) -> Result<&Address, Error> {
        let missing = "this user has no data folder; name a folder with --db";
        self.db.as_ref().ok_or_else(|| Error::Invalid(missing.to_owned()))
    }
}
