//! Searches the kept text of all runs: how widespread is a message, and when did it begin?

mod by_run;
mod hits;
mod pattern;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering;

use bugsig_core::model::{JobKey, REPORT_SCHEMA};
use bugsig_core::{Error, Options};
use bugsig_store::Store;
use bugsig_store::history::{
    By, ChunkKey, Completeness, Filter, PackedChunk, RunId, StoredRun, Topic, Total,
};
pub use by_run::{RunWithHits, RunsWithHits};
pub use hits::Hit;
use jiff::Timestamp;
pub use pattern::{Case, SearchPattern};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::jobs::{JobShare, job_shares};

pub const MOST_CONTEXT: usize = 100;
const CHUNKS_PER_THREAD: usize = 32;

pub struct Search<'a> {
    pub pattern: &'a SearchPattern,
    pub filter: &'a Filter,
    /// How many lines to give before and after each hit.
    pub context: usize,
    /// How many hits to give. All are counted.
    pub limit: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SearchedRuns {
    schema: u32,
    /// The selected runs that have kept text.
    pub runs: u64,
    pub matched: u64,
    /// The matching lines in all runs.
    pub lines: u64,
    #[schemars(with = "Option<String>")]
    pub first_seen: Option<Timestamp>,
    #[schemars(with = "Option<String>")]
    pub last_seen: Option<Timestamp>,
    pub jobs: Vec<JobShare>,
    /// Those of the newest run first.
    pub hits: Vec<Hit>,
    /// Selected runs that could not be searched, or only in part.
    pub runs_without_text: u64,
    pub runs_with_partial_text: u64,
    /// False if the pattern has no literal that the index could use.
    pub is_indexed: bool,
    /// Text that is damaged.
    pub problems: Vec<String>,
}

/// What a search has found so far.
#[derive(Default)]
pub struct Found {
    /// The runs that match, newest first, each with its time.
    pub runs: Vec<(RunId, Timestamp)>,
    by_job: BTreeMap<JobKey, Total>,
    hits: Vec<Hit>,
    problems: Vec<String>,
}

impl Search<'_> {
    /// `options.progress` counts the selected runs as `entries`, and those that are searched as `files`.
    pub fn run(&self, store: &Store, options: &Options) -> Result<SearchedRuns, Error> {
        store.snapshot(|| self.summary(store, self.find(store, options)?))
    }

    pub fn find(&self, store: &Store, options: &Options) -> Result<Found, Error> {
        options.progress.entries.store(store.count_runs(self.filter)?, Ordering::Relaxed);
        let mut found = Found::default();
        // Older runs have no text, or have had it pruned.
        if let Some(with_text) = store.total(Topic::Text, None, self.filter)? {
            let filter = Filter { since: Some(with_text.first), ..self.filter.clone() };
            store.each_batch_of_runs(&filter, |runs| {
                self.find_in(store, runs, options, &mut found)?;
                options.progress.files.fetch_add(runs.len() as u64, Ordering::Relaxed);
                Ok(())
            })?;
        }
        Ok(found)
    }

    fn find_in(
        &self,
        store: &Store,
        runs: &[StoredRun],
        options: &Options,
        found: &mut Found,
    ) -> Result<(), Error> {
        let with_text = runs.iter().enumerate().filter(|(_, run)| run.kept_text != Completeness::None);
        let places: HashMap<RunId, usize> = with_text.map(|(place, run)| (run.id, place)).collect();
        let ids: Vec<RunId> = places.keys().copied().collect();
        let mut keys = store.find_chunks(&ids, |grams| self.pattern.needed.may_be_in(grams))?;
        keys.sort_by_key(|key| (places[&key.run], key.position));

        for batch in keys.chunks(options.threads.max(1) * CHUNKS_PER_THREAD) {
            if options.progress.cancelled.load(Ordering::Relaxed) {
                return Err(Error::Invalid("the search was stopped".to_owned()));
            }
            let mut packed = Vec::new();
            for &key in batch {
                packed.extend(store.chunk(key)?.map(|chunk| (key, chunk)));
            }
            let results =
                bugsig_core::parallel::map(&packed, options.threads, |(_, chunk)| self.matching_lines(chunk));
            for ((key, _), result) in packed.iter().zip(results) {
                match result {
                    Ok(lines) if lines.is_empty() => {}
                    Ok(lines) => self.add(store, &runs[places[&key.run]], *key, &lines, found)?,
                    Err(error) => found.problems.push(error.to_string()),
                }
            }
        }
        Ok(())
    }

    fn add(
        &self,
        store: &Store,
        run: &StoredRun,
        key: ChunkKey,
        lines: &[usize],
        found: &mut Found,
    ) -> Result<(), Error> {
        let newest = || Total { job: run.job.clone(), last: run.started, ..Total::default() };
        let total = found.by_job.entry(run.job.clone()).or_insert_with(newest);
        total.times += lines.len() as u64;
        if found.runs.last().is_none_or(|(id, _)| *id != run.id) {
            found.runs.push((run.id, run.started));
            total.runs += 1;
            total.first = run.started;
        }
        let wanted = lines.len().min(self.limit - found.hits.len());
        if wanted > 0 {
            found.hits.extend(self.hits(store, run, key, &lines[..wanted])?);
        }
        Ok(())
    }

    fn matching_lines(&self, packed: &PackedChunk) -> Result<Vec<usize>, Error> {
        let chunk = packed.unpack()?;
        let lines = chunk.text.split_terminator('\n').enumerate();
        Ok(lines.filter(|(_, line)| self.pattern.is_match(line)).map(|(index, _)| index).collect())
    }

    fn summary(&self, store: &Store, found: Found) -> Result<SearchedRuns, Error> {
        let searched = store.totals(Topic::Text, None, self.filter, &[By::Job])?;
        let in_part = store.total(Topic::Text, Some("part"), self.filter)?;
        let runs = searched.iter().map(|total| total.runs).sum();
        let matched: Vec<Total> = found.by_job.into_values().collect();
        let mut jobs = job_shares(searched.into_iter().map(|total| (total.job, total.runs)), &matched);
        jobs.sort_by_key(|job| Reverse(job.matched));
        Ok(SearchedRuns {
            schema: REPORT_SCHEMA,
            runs,
            matched: found.runs.len() as u64,
            lines: matched.iter().map(|total| total.times).sum(),
            first_seen: found.runs.last().map(|(_, started)| *started),
            last_seen: found.runs.first().map(|(_, started)| *started),
            jobs,
            hits: found.hits,
            runs_without_text: store.count_runs(self.filter)? - runs,
            runs_with_partial_text: in_part.map_or(0, |total| total.runs),
            is_indexed: self.pattern.needed.is_selective(),
            problems: found.problems,
        })
    }
}
