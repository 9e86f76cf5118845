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
    /// The earliest that matches.
    pub first_run: Option<StoredRun>,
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
        let mut runs = Vec::new();
        for (id, _) in found.runs.iter().skip(skip).take(limit) {
            let Some(run) = store.run(*id)? else { continue };
            runs.push(self.search_run(&Search { limit: HITS_OF_RUN, ..*search }, options, run)?);
        }
        let first_run = found.runs.last().map(|(id, _)| store.run(*id)).transpose()?.flatten();
        let calendar = calendar(store, search.filter)?;
        let trend = calendar.counts(found.runs.iter().map(|(_, started)| (calendar.period(*started), 1)));
        Ok(RunsWithHits { summary: search.summary(store, found)?, calendar, trend, runs, first_run })
    }

    pub fn search_run(
        &self,
        search: &Search,
        options: &Options,
        run: StoredRun,
    ) -> Result<RunWithHits, Error> {
        let mut found = Found::default();
        search.find_in(&self.store, std::slice::from_ref(&run), options, &mut found)?;
        let lines = found.by_job.values().map(|total| total.times).sum();
        Ok(RunWithHits { run, lines, hits: found.hits })
    }
}
