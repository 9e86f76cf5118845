//! Whether a pull or merge request broke something, by the runs of its latest commit.

use std::collections::BTreeSet;

use bugsig_core::Error;
use bugsig_core::model::blame::Blame;
use bugsig_core::model::{REPORT_SCHEMA, Report, Verdict};
use bugsig_store::history::{Filter, StoredRun};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Snapshot;

/// No commit has more jobs.
const MOST_RUNS: usize = 2000;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownChange {
    schema: u32,
    pub change: String,
    /// The one that came last.
    pub commit: Option<String>,
    /// The latest attempt of each job on that commit, the failed ones first.
    pub jobs: Vec<JobOfChange>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct JobOfChange {
    pub run: StoredRun,
    /// With what is known of its failures now. `None` unless the job failed and its report can be read.
    pub report: Option<Report>,
}

impl ShownChange {
    /// A job that was aborted may have been about to fail.
    pub fn blame(&self) -> Blame {
        let unpassed = self.jobs.iter().filter(|job| job.run.verdict != Verdict::Passed);
        Blame::of(unpassed.map(|job| job.report.as_ref()))
    }
}

impl Snapshot {
    /// `filter` names the change.
    pub fn change(&self, filter: &Filter) -> Result<ShownChange, Error> {
        let change = filter.change.clone().unwrap_or_default();
        let runs = self.store.runs(filter, 0, MOST_RUNS)?;
        if runs.is_empty() || change.is_empty() {
            return Err(Error::NotFound(format!("no recorded run is of the change `{change}`")));
        }
        let projects =
            Vec::from_iter(BTreeSet::from_iter(runs.iter().flat_map(|run| run.job.project.clone())));
        if projects.len() > 1 {
            let projects = projects.join(", ");
            return Err(Error::Invalid(format!(
                "several projects have a change {change}; choose one of {projects}"
            )));
        }
        // A rerun of an outdated commit may be the newest run.
        let mut commits = BTreeSet::new();
        let first_of_head = runs.iter().rev().filter(|run| commits.insert(&run.commit)).last();
        let commit = first_of_head.and_then(|run| run.commit.clone());
        let mut seen = BTreeSet::new();
        let mut jobs = Vec::new();
        for newest in runs.iter().filter(|run| run.commit == commit && seen.insert(&run.job)) {
            for run in self.store.standing_legs(newest)? {
                jobs.push(JobOfChange { report: self.report_if_failed(&run)?, run });
            }
        }
        jobs.sort_by_key(|job| (job.run.verdict == Verdict::Passed, job.run.job.clone()));
        Ok(ShownChange { schema: REPORT_SCHEMA, change, commit, jobs })
    }

    fn report_if_failed(&self, run: &StoredRun) -> Result<Option<Report>, Error> {
        if run.verdict == Verdict::Passed || run.was_aborted {
            return Ok(None);
        }
        match self.review(run) {
            Err(Error::Damaged(_)) => Ok(None),
            report => report.map(Some),
        }
    }

    /// The latest run of each change that has run lately, newest first.
    pub fn changes(&self, filter: &Filter, limit: usize) -> Result<Vec<StoredRun>, Error> {
        self.store.recent_changes(filter, limit)
    }
}
