//! Work that needs the database itself, and so has no route: filling it with bugs, and looking after it.

use std::path::PathBuf;

use bugsig_bugs::{self as bugs, Claim, Embedded, Evaluation, Imported, Meter, Tuned};
use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
use bugsig_exports::Hints;
use bugsig_store::{Address, Copied, Store};

use super::App;

/// Bugs were stored, and the index has yet to take them in. Other processes leave that to this one.
pub struct StaleIndex {
    pub(super) store: Store,
    pub(super) claim: Claim,
}

impl StaleIndex {
    pub fn update(self, meter: &Meter) -> Result<(), Error> {
        self.claim.update_index(&self.store, false, meter)?;
        bugs::keep_threshold(&self.store, bugsig_core::parallel::cores())
    }
}

impl App {
    pub fn import_bugs(
        &self,
        files: &[PathBuf],
        hints: &Hints,
        meter: &Meter,
    ) -> Result<(Imported, StaleIndex), Error> {
        let mut store = self.create_store()?;
        let claim = Claim::new(&store);
        Ok((bugs::import(&mut store, files, hints, meter)?, StaleIndex { store, claim }))
    }

    pub fn each_bug(&self, mut visit: impl FnMut(Bug)) -> Result<(), Error> {
        self.history()?.each_bug(|_, bug| {
            visit(bug);
            Ok(())
        })
    }

    /// Returns how many bugs it has.
    pub fn rebuild_index(&self, meter: &Meter) -> Result<u32, Error> {
        let store = self.store_of_bugs()?;
        Claim::new(&store).update_index(&store, true, meter)
    }

    pub fn embed_bugs(&self, model: Option<&str>, meter: &Meter) -> Result<Embedded, Error> {
        bugs::embed(&self.store_of_bugs()?, model, self.triage.options.threads, meter)
    }

    /// Embeds the new and changed bugs, if the others are.
    pub fn keep_bugs_embedded(&self, meter: &Meter) -> Result<(), Error> {
        bugs::keep_embedded(&self.store_of_bugs()?, self.triage.options.threads, meter)
    }

    /// Returns whether the bugs were embedded.
    pub fn forget_vectors(&self) -> Result<bool, Error> {
        self.store_of_bugs()?.forget_vectors()
    }

    /// `links` are pairs of duplicates, beside those that the tracker marks.
    pub fn evaluate_ranking(
        &self,
        links: Vec<(String, String)>,
        favours_recent: bool,
        meter: &Meter,
    ) -> Result<Evaluation, Error> {
        bugs::evaluate(&self.store_of_bugs()?, links, favours_recent, self.triage.options.threads, meter)
    }

    pub fn tune_ranking(&self, links: Vec<(String, String)>, meter: &Meter) -> Result<Tuned, Error> {
        bugs::tune(&self.store_of_bugs()?, links, self.triage.options.threads, meter)
    }

    /// Returns whether it was tuned.
    pub fn reset_ranking(&self) -> Result<bool, Error> {
        self.store_of_bugs()?.forget_ranking_weights()
    }

    /// Returns how many runs there are.
    pub fn rebuild_history(&self) -> Result<usize, Error> {
        self.history()?.rebuild()
    }

    fn store_of_bugs(&self) -> Result<Store, Error> {
        let address = self.address()?;
        self.store()?
            .ok_or_else(|| Error::Invalid(format!("{address} holds no bugs; import or sync some first")))
    }
}

/// `on_rows` gets the size of each batch.
pub fn copy_database(from: &Address, to: &Address, on_rows: &dyn Fn(usize)) -> Result<Copied, Error> {
    let missing = || Error::Invalid(format!("{from} holds no database; check the address"));
    Store::open(from)?.ok_or_else(missing)?.copy_to(to, on_rows)
}
