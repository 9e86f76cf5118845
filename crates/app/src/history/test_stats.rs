//! The tests that fail and flake most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bugsig_core::Error;
use bugsig_core::model::{JobKey, REPORT_SCHEMA};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Names, Subject, Topic};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::{Cost, seconds_by_name};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WorstTests {
    schema: u32,
    /// How many tests failed or flaked, before the limit.
    pub total: usize,
    /// The one with most `minutes` first, and then the one with most `runs`.
    pub tests: Vec<TestStats>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct TestStats {
    /// Its id.
    pub name: String,
    /// Runs in which it failed.
    pub failed: u64,
    /// Runs in which it both failed and passed.
    pub flaky: u64,
    /// The sum of those two.
    pub runs: u64,
    /// Runs in which it failed, and whose job then got through on the same commit.
    pub passed_on_rerun: u64,
    pub jobs: BTreeSet<String>,
    /// All selected runs of those jobs. Tests that pass are not recorded, so this stands for how often it ran.
    pub runs_of_jobs: u64,
    #[serde(flatten)]
    pub cost: Cost,
    #[schemars(with = "String")]
    pub first_seen: Timestamp,
    #[schemars(with = "String")]
    pub last_seen: Timestamp,
}

pub fn worst_tests(
    store: &Store,
    names: &Names,
    filter: &Filter,
    skip: usize,
    limit: usize,
) -> Result<WorstTests, Error> {
    store.snapshot(|| {
        let mut ranking = store.ranking(Topic::Test, names, filter, 0, usize::MAX)?;
        let seconds = seconds_by_name(store, Subject::Test, filter)?;
        ranking.totals.sort_by_key(|total| Reverse(seconds.get(&total.name).copied().unwrap_or(0)));
        let runs_by_job = store.count_runs_by_job(filter)?;
        let mut tests = Vec::new();
        for total in ranking.totals.iter().skip(skip).take(limit) {
            tests.extend(TestStats::find(store, &total.name, filter, &runs_by_job)?);
        }
        Ok(WorstTests { schema: REPORT_SCHEMA, total: ranking.names, tests })
    })
}

impl TestStats {
    /// `None` if the test passed in all selected runs. `runs_by_job` counts those runs.
    pub fn find(
        store: &Store,
        name: &str,
        filter: &Filter,
        runs_by_job: &BTreeMap<JobKey, u64>,
    ) -> Result<Option<Self>, Error> {
        let by_job = store.totals(Topic::Test, Some(name), filter, &[By::Job])?;
        let Some(first_seen) = by_job.iter().map(|total| total.first).min() else { return Ok(None) };
        let runs = by_job.iter().map(|total| total.runs).sum();
        let failed = by_job.iter().map(|total| total.times).sum();
        let jobs = by_job.iter().filter_map(|total| total.job.job.clone()).collect();
        let runs_of_jobs = by_job.iter().filter_map(|total| runs_by_job.get(&total.job)).sum();
        Ok(Some(Self {
            name: name.to_owned(),
            failed,
            flaky: runs - failed,
            runs,
            passed_on_rerun: store
                .total(Topic::TestPassedOnRerun, Some(name), filter)?
                .map_or(0, |total| total.times),
            jobs,
            runs_of_jobs,
            cost: Cost::find(store, (Subject::Test, name), filter, runs, runs_of_jobs)?,
            first_seen,
            last_seen: by_job.iter().map(|total| total.last).max().unwrap_or(first_seen),
        }))
    }
}
