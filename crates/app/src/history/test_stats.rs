//! The tests that fail and flake most.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bugsig_core::Error;
use bugsig_core::model::{JobKey, REPORT_SCHEMA};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Names, Subject, Topic, Total};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::{Cost, rate, times_by_name, times_of};
use super::status::COMINGS_AND_GOINGS;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WorstTests {
    schema: u32,
    /// How many tests failed or flaked, before the limit.
    pub total: usize,
    /// In the order that was asked for, and then the one with most `runs` first.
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
    /// Runs in which it flaked in any way: `flaky`, `passed_on_rerun`, and failures of a single run of a branch,
    /// once there are two.
    #[serde(default)]
    pub flakes: u64,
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

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Most CI time
    #[default]
    Cost,
    /// Most runs in which it flaked
    Flakes,
    /// The highest rate
    Rate,
    /// Most runs in which it failed
    Failures,
}

pub fn worst_tests(
    store: &Store,
    names: &Names,
    order: Order,
    filter: &Filter,
    skip: usize,
    limit: usize,
) -> Result<WorstTests, Error> {
    store.snapshot(|| {
        let mut ranking = store.ranking(Topic::Test, names, filter, 0, usize::MAX)?;
        let runs_by_job = store.count_runs_by_job(filter)?;
        let weights = weights(store, order, &ranking.totals, filter, &runs_by_job)?;
        let weight = |total: &Total| weights.get(&total.name).copied().unwrap_or(0.0);
        ranking.totals.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
        let mut tests = Vec::new();
        for total in ranking.totals.iter().skip(skip).take(limit) {
            tests.extend(TestStats::find(store, &total.name, filter, &runs_by_job)?);
        }
        Ok(WorstTests { schema: REPORT_SCHEMA, total: ranking.names, tests })
    })
}

/// What each test is sorted by.
fn weights(
    store: &Store,
    order: Order,
    tests: &[Total],
    filter: &Filter,
    runs_by_job: &BTreeMap<JobKey, u64>,
) -> Result<HashMap<String, f64>, Error> {
    let times = |topic| times_by_name(store, topic, filter);
    let of = |counts: &HashMap<String, u64>, test: &Total| counts.get(&test.name).copied().unwrap_or(0);
    let each =
        |weight: &dyn Fn(&Total) -> f64| tests.iter().map(|test| (test.name.clone(), weight(test))).collect();
    Ok(match order {
        Order::Cost => {
            let seconds = times(Topic::TestSeconds)?;
            each(&|test| of(&seconds, test) as f64)
        }
        Order::Failures => each(&|test| test.times as f64),
        Order::Flakes => {
            let (reruns, single) = (times(Topic::TestPassedOnRerun)?, times(Topic::TestCameAndWent)?);
            each(&|test| flakes(test.runs - test.times, of(&reruns, test), of(&single, test)) as f64)
        }
        Order::Rate => {
            let (broken, mut runs_of_jobs) = (times(Topic::BrokenTest)?, HashMap::new());
            for own in store.totals(Topic::Test, None, filter, &[By::Name, By::Job])? {
                *runs_of_jobs.entry(own.name).or_default() += runs_by_job.get(&own.job).unwrap_or(&0);
            }
            each(&|test| rate(test.runs, of(&runs_of_jobs, test), of(&broken, test)))
        }
    })
}

fn flakes(within_run: u64, on_rerun: u64, came_and_went: u64) -> u64 {
    within_run + on_rerun + if came_and_went >= COMINGS_AND_GOINGS { came_and_went } else { 0 }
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
        let times = |topic| times_of(store, topic, name, filter);
        let passed_on_rerun = times(Topic::TestPassedOnRerun)?;
        Ok(Some(Self {
            name: name.to_owned(),
            failed,
            flaky: runs - failed,
            runs,
            passed_on_rerun,
            flakes: flakes(runs - failed, passed_on_rerun, times(Topic::TestCameAndWent)?),
            jobs,
            runs_of_jobs,
            cost: Cost::find(store, (Subject::Test, name), filter, runs, runs_of_jobs)?,
            first_seen,
            last_seen: by_job.iter().map(|total| total.last).max().unwrap_or(first_seen),
        }))
    }
}
