//! A run of a CI system, and its jobs.

use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Fact, Facts, RunResult};

use jiff::Timestamp;

use super::files::JobFiles;
use crate::api_error::ApiError;
use crate::discussion::Discussion;

/// Which jobs of a run to take. A link to one job takes that one, however it ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Failed,
    FailedAndPassed,
    /// With the attempts that a rerun has replaced, from which the history learns what is flaky.
    EveryAttempt,
}

impl Wanted {
    pub fn includes(self, outcome: RunResult) -> bool {
        outcome == RunResult::Failed || (outcome == RunResult::Passed && self != Self::Failed)
    }
}

/// One attempt of a job that has finished.
#[derive(Clone)]
pub struct Job {
    /// The service's own.
    pub id: u64,
    pub name: String,
    /// Its page, by which the history knows it.
    pub url: String,
    pub outcome: RunResult,
    /// How often the job has run, this time included.
    pub times_run: u32,
    /// Beyond its name, page and outcome.
    pub facts: Facts,
}

impl Job {
    pub fn all_facts(&self) -> Facts {
        let mut facts = self.facts.clone();
        Fact::Job.set(&mut facts, Some(&self.name));
        Fact::Url.set(&mut facts, Some(&self.url));
        Fact::Result.set(&mut facts, Some(self.outcome));
        facts
    }
}

/// One of the latest runs, as their list gives it.
pub struct ListedRun {
    pub link: String,
    /// Its branch and the start of its latest attempt, where the links of its jobs start with its own. By these
    /// a history can tell that it has the run, with no request.
    pub latest_attempt: Option<(String, Timestamp)>,
}

/// A workflow run, a pipeline or a build.
pub trait CiRun: Send + Sync {
    /// Those that were wanted and have finished.
    fn jobs(&self) -> &[Job];

    /// The jobs that passed, of a run of which only the failed ones were wanted.
    fn passing_jobs(&self) -> Result<Vec<Job>, ApiError> {
        Ok(Vec::new())
    }

    /// The names of the jobs that failed only to sum up the others. They are not among [`CiRun::jobs`].
    fn gates(&self) -> Vec<String> {
        Vec::new()
    }

    /// The names and pages of what failed and has no log, such as a job that could not start another pipeline.
    fn failures_without_log(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// A later run has a higher one.
    fn number(&self) -> u64;

    fn is_finished(&self) -> bool;

    /// How the whole run ended. It may fail before any job has started. `None` while it runs or waits.
    fn outcome(&self) -> Option<RunResult>;

    /// Its workflow and what started it. Runs of one origin share a comment, so that the success of one kind of
    /// run never replaces another's failure.
    fn origin(&self) -> String;

    /// Up to `count` finished runs of its base branch, and as many of any branch, without itself.
    fn neighbours(&self, count: usize) -> Result<Vec<ListedRun>, Error>;

    /// Fetches the job's log and its test results.
    fn download(&self, job: &Job, files: &mut JobFiles) -> Result<(), ApiError>;

    /// Starts these jobs again and no other that failed, if this run is the newest of its kind and was not
    /// cancelled. Returns what became of each, in order.
    /// `wait` is how long to wait for one rerun to end, where the next cannot start before.
    fn rerun(&self, jobs: &[&Job], wait: Duration) -> Vec<Rerun>;

    /// The pull or merge request whose latest commit this run tested.
    fn discussion(&self) -> Result<Option<Box<dyn Discussion>>, Error>;
}
