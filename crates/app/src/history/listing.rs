//! Lists runs, and finds the run or the failure that someone names.

use std::collections::BTreeSet;

use bugsig_core::Error;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_store::Store;
use bugsig_store::history::{Filter, StoredRun, no_such_run};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A shorter start of a fingerprint is more likely a run's id.
const SHORTEST_FINGERPRINT: usize = 6;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    schema: u32,
    /// How many runs the filter selects.
    pub total: u64,
    pub runs: Vec<StoredRun>,
}

pub fn list(store: &Store, filter: &Filter, skip: usize, limit: usize) -> Result<Listing, Error> {
    store.snapshot(|| {
        let total = store.count_runs(filter)?;
        Ok(Listing { schema: REPORT_SCHEMA, total, runs: store.runs(filter, skip, limit)? })
    })
}

/// By its id, its link or its absolute path. Of several with one link or path, the newest.
pub fn named_run(store: &Store, name: &str) -> Result<Option<StoredRun>, Error> {
    match name.parse() {
        Ok(id) => store.run(id),
        Err(_) => Ok(store.runs_with_url(name)?.into_iter().next().or(store.latest_run_from(name)?)),
    }
}

pub fn find_run(store: &Store, name: &str) -> Result<StoredRun, Error> {
    named_run(store, name.trim())?.ok_or_else(|| no_such_run(name))
}

/// The whole fingerprint, from its start in either case. For one of an earlier release, that of most of its failures.
pub fn find_fingerprint(store: &Store, name: &str) -> Result<String, Error> {
    Ok(find_fingerprints(store, name)?.swap_remove(0))
}

/// The same, and for one of an earlier release all that its failures have now. There is at least one.
pub fn find_fingerprints(store: &Store, name: &str) -> Result<Vec<String>, Error> {
    let start = name.trim().to_ascii_lowercase();
    let only = |found: BTreeSet<String>| match found.len() {
        _ if start.len() < SHORTEST_FINGERPRINT => Ok(None),
        0 | 1 => Ok(found.into_iter().next()),
        _ => Err(Error::Invalid(format!("several fingerprints start with `{name}`; give all of it"))),
    };
    if let Some(fingerprint) = only(store.fingerprints_starting_with(&start)?)? {
        return Ok(vec![fingerprint]);
    }
    match only(store.old_fingerprints_starting_with(&start)?)? {
        Some(old) => store.successors_of(&old),
        None => Err(Error::NotFound(format!("no recorded failure has the fingerprint `{name}`"))),
    }
}
