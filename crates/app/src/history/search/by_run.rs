//! A search as a list of runs, each with its first hits.

use bugsig_core::{Error, Options};
use bugsig_store::history::StoredRun;

use super::{Found, Hit, Search, SearchedRuns};
use crate::Snapshot;
use crate::history::spread::{Calendar, calendar};

const HITS_OF_RUN: usize = 3;

pub struct RunsWithHits {
    /// Without hits.
    pub summary: SearchedRuns,
    pub calendar: Calendar,
    /// The runs that match in each period.
    pub trend: Vec<u64>,
    pub runs: Vec<RunWithHits>,
}

pub struct RunWithHits {
    pub run: StoredRun,
    /// All its matching lines.
    pub lines: u64,
    pub hits: Vec<Hit>,
}

impl Snapshot {
    /// Counts all runs that match, and quotes `limit` of them, after the newest `skip`.
    pub fn search(
        &self,
        search: &Search,
        options: &Options,
        skip: usize,
        limit: usize,
    ) -> Result<RunsWithHits, Error> {
        let store = &self.store;
        let found = search.find(store, options)?;
        let quoting = Search { limit: HITS_OF_RUN, ..*search };
        let mut runs = Vec::new();
        for (id, _) in found.runs.iter().skip(skip).take(limit) {
            let Some(run) = store.run(*id)? else { continue };
            let mut own = Found::default();
            quoting.find_in(store, std::slice::from_ref(&run), options, &mut own)?;
            let lines = own.by_job.values().map(|total| total.times).sum();
            runs.push(RunWithHits { run, lines, hits: own.hits });
        }
        let calendar = calendar(store, search.filter)?;
        let trend = calendar.counts(found.runs.iter().map(|(_, started)| (calendar.period(*started), 1)));
        Ok(RunsWithHits { summary: search.summary(store, found)?, calendar, trend, runs })
    }
}
