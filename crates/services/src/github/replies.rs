//! Runs and jobs as the Actions API gives them.

use bugsig_core::model::RunResult;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

pub const READ_ACTIONS: &str = "`actions: read`";

#[derive(Deserialize)]
pub struct RunReply {
    pub id: u64,
    pub workflow_id: Option<u64>,
    /// The workflow's name, unless the workflow has a `run-name`.
    pub name: Option<String>,
    pub display_title: Option<String>,
    pub html_url: Option<String>,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub event: Option<String>,
    pub head_branch: Option<String>,
    pub head_sha: Option<String>,
    pub run_attempt: Option<u32>,
    pub created_at: Option<Timestamp>,
    /// Of its latest attempt.
    pub run_started_at: Option<Timestamp>,
    #[serde(default)]
    pub repository: Value,
    #[serde(default)]
    pub head_repository: Value,
    #[serde(default)]
    pub pull_requests: Value,
}

impl RunReply {
    pub fn attempt(&self) -> u32 {
        self.run_attempt.unwrap_or(1)
    }

    pub fn is_finished(&self) -> bool {
        self.status.as_deref().map_or(self.conclusion.is_some(), |status| status == "completed")
    }

    /// `None` also for a run that was skipped, or waits for approval.
    pub fn outcome(&self) -> Option<RunResult> {
        outcome(self.conclusion.as_deref()?)
    }

    pub fn is_of_fork(&self) -> bool {
        !agrees(&self.head_repository["id"], &self.repository["id"])
    }

    pub fn is_in_merge_queue(&self) -> bool {
        self.event.as_deref() == Some("merge_group")
    }
}

#[derive(Clone, Deserialize)]
pub struct JobReply {
    pub id: u64,
    pub name: String,
    pub html_url: Option<String>,
    pub conclusion: Option<String>,
    pub run_attempt: Option<u32>,
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    steps: Option<Vec<ReportedStep>>,
}

#[derive(Clone, Deserialize)]
pub struct ReportedStep {
    pub name: String,
    conclusion: Option<String>,
    started_at: Option<Timestamp>,
    completed_at: Option<Timestamp>,
}

impl ReportedStep {
    pub fn has_failed(&self) -> bool {
        self.conclusion.as_deref() == Some("failure")
    }

    /// The API's times are whole seconds.
    pub fn was_running_at(&self, time: Timestamp) -> bool {
        let Some((start, end)) = self.started_at.zip(self.completed_at) else { return false };
        (start.as_second()..=end.as_second()).contains(&time.as_second())
    }
}

impl JobReply {
    /// `None` for a job that was skipped, or has not finished.
    pub fn outcome(&self) -> Option<RunResult> {
        outcome(self.conclusion.as_deref()?)
    }

    /// `test` of `test (ubuntu, 3.12)`.
    pub fn matrix(&self) -> &str {
        self.name.split(" (").next().unwrap_or(&self.name)
    }

    pub fn seconds(&self) -> Option<i64> {
        Some(self.completed_at?.duration_since(self.started_at?).as_secs().max(0))
    }

    pub fn steps(&self) -> &[ReportedStep] {
        self.steps.as_deref().unwrap_or_default()
    }

    pub fn failed_step(&self) -> Option<&str> {
        let failed = self.steps().iter().find(|step| step.has_failed())?;
        Some(&failed.name)
    }
}

fn outcome(conclusion: &str) -> Option<RunResult> {
    match conclusion {
        "success" | "neutral" => Some(RunResult::Passed),
        "failure" | "timed_out" | "startup_failure" => Some(RunResult::Failed),
        "cancelled" => Some(RunResult::Aborted),
        _ => None,
    }
}

/// Whether two fields are equal, where a reply has both.
pub fn agrees(one: &Value, other: &Value) -> bool {
    one.is_null() || other.is_null() || one == other
}

/// The jobs of every attempt of a run.
///
/// A rerun of `lint` makes attempt 2, and copies `test` into it with a new id and its old times. `test` has
/// then run once, although its copy says `run_attempt: 2`.
pub struct Attempts(pub Vec<JobReply>);

impl Attempts {
    /// The job itself, or the one in an earlier attempt that it is a copy of.
    pub fn original<'a>(&'a self, job: &'a JobReply) -> &'a JobReply {
        let mut of_same_attempt = self.0.iter().filter(|other| other.run_attempt == job.run_attempt);
        // An attempt runs at least one job. If the times deny that, they cannot be trusted.
        if of_same_attempt.all(|other| self.with_same_times(other).is_some()) {
            return job;
        }
        self.with_same_times(job).unwrap_or(job)
    }

    fn with_same_times(&self, job: &JobReply) -> Option<&JobReply> {
        job.started_at?;
        let same = self.0.iter().filter(|other| {
            other.run_attempt < job.run_attempt
                && (&other.name, other.started_at, &other.conclusion)
                    == (&job.name, job.started_at, &job.conclusion)
        });
        same.min_by_key(|other| other.run_attempt)
    }

    pub fn is_copy(&self, job: &JobReply) -> bool {
        self.original(job).id != job.id
    }

    pub fn times_run(&self, job: &JobReply, run: &RunReply) -> u32 {
        let so_far =
            self.0.iter().filter(|other| other.name == job.name && other.run_attempt <= job.run_attempt);
        let copies = so_far.filter(|other| self.is_copy(other)).count() as u32;
        job.run_attempt.unwrap_or(run.attempt()).saturating_sub(copies).max(1)
    }
}
