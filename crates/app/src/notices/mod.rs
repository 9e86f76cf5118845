//! What a team is told without asking: one notice for each change of state.
//!
//! A notice is stored in the transaction of the run that caused it, and stays until a server has delivered it.

mod breaks;
mod news;
mod outbox;

use bugsig_core::Error;
use bugsig_core::model::{BugRef, JobKey, Report};
use bugsig_store::Store;
use bugsig_store::history::{FailureLine, RunId, StoredRun};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
pub use outbox::{Claimed, Outbox};
use serde::{Deserialize, Serialize};

/// A run that is older is history, and no news.
const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    #[default]
    Broken,
    Repaired,
    Flaky,
    Regression,
    QuarantineEnding,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    pub event: Event,
    pub jobs: Vec<JobKey>,
    pub branch: Option<String>,
    /// The run of the first job, and its link.
    pub run: Option<RunId>,
    pub url: Option<String>,
    pub commit: Option<String>,
    pub failures: Vec<FailureLine>,
    /// Between which commits it broke, and a link to what changed.
    pub last_good: Option<String>,
    pub first_bad: Option<String>,
    pub comparison: Option<String>,
    pub owners: Vec<String>,
    /// The id and the title of the signature that came back, or whose quarantine ends.
    pub signature: Option<(String, String)>,
    pub bugs: Vec<BugRef>,
    pub until: Option<Date>,
}

impl Notice {
    fn of_run(event: Event, run: &StoredRun, failures: Vec<FailureLine>) -> Self {
        let mut owners = Vec::from_iter(failures.iter().flat_map(|failure| failure.owners.clone()));
        owners.sort();
        owners.dedup();
        Self {
            event,
            jobs: vec![run.job.clone()],
            branch: run.branch.clone(),
            run: Some(run.id),
            url: run.url.clone(),
            commit: run.commit.clone(),
            failures,
            owners,
            ..Self::default()
        }
    }
}

/// Stores the notices of a run that has just been recorded.
pub(crate) fn note_run(store: &Store, id: RunId, report: &Report) -> Result<(), Error> {
    let is_fresh = |started: Timestamp| Timestamp::now().duration_since(started) <= DAY;
    if !report.run.started().is_none_or(is_fresh) {
        return Ok(());
    }
    let Some(run) = store.run(id)?.filter(|run| is_fresh(run.started) && !run.was_aborted) else {
        return Ok(());
    };
    breaks::note(store, &run, report)?;
    news::note_flakes(store, &run, report)?;
    news::note_regressions(store, &run, report)
}

/// Notes the state of a subject, and returns whether the team has yet to hear of it.
fn is_news(store: &Store, subject: &str, state: &str) -> Result<bool, Error> {
    if store.told(subject)?.as_deref() == Some(state) {
        return Ok(false);
    }
    store.set_told(subject, state).map(|()| true)
}
