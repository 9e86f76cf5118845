//! A workflow run: its jobs, their facts, logs and artifacts.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Fact, Facts, RunResult};
use bugsig_exports::fields;
use jiff::SignedDuration;
use serde_json::Value;

use super::artifacts::{self, Artifact};
use super::client::Repository;
use super::comments::PullRequest;
use super::log_marks::LogMarks;
use super::pulls::Pulls;
use super::replies::{Attempts, JobReply, READ_ACTIONS, RunReply};
use super::rerun::Rerunner;
use super::{gate, runs};
use crate::api::FULL_PAGES;
use crate::api_error::{ApiError, Refusal, if_offered};
use crate::ci::{CiRun, Job, JobFiles, ListedRun, Wanted};
use crate::discussion::Discussion;

const LOG: &str = "job.log";
/// Jobs that are cancelled together mostly end within the first of these. GitHub kills the rest after the second.
const CANCELLING: [SignedDuration; 2] = [SignedDuration::from_secs(15), SignedDuration::from_mins(5)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunLink {
    pub run: u64,
    pub attempt: Option<u32>,
    pub job: Option<u64>,
}

pub struct WorkflowRun {
    repository: Repository,
    link: RunLink,
    run: RunReply,
    /// The attempt that the link is about.
    attempt: u32,
    attempts: Attempts,
    jobs: Vec<Job>,
    gates: Vec<JobReply>,
    /// The annotations of each job that ran out of time.
    timed_out: HashMap<u64, Vec<String>>,
    // Each of these costs a request, which is made at most once.
    pulls: Pulls,
    shared_facts: OnceLock<Result<Facts, ApiError>>,
    artifacts: OnceLock<Result<Vec<Artifact>, ApiError>>,
}

impl WorkflowRun {
    pub fn open(repository: Repository, link: RunLink, wanted: Wanted) -> Result<Self, Error> {
        let run = runs::get(&repository, link.run)?;
        let url =
            repository.url(&format!("actions/runs/{}/jobs", link.run), &[("filter", "all"), FULL_PAGES]);
        let every_job: Vec<JobReply> =
            repository.api.list(url, "/jobs").map_err(|error| error.needing(READ_ACTIONS))?;
        let missing = |what| Error::Invalid(format!("run {} has no {what}; check the link", link.run));
        let attempt = match (link.job, link.attempt) {
            (Some(id), _) => {
                let job = every_job.iter().find(|job| job.id == id);
                job.ok_or_else(|| missing(format!("job {id}")))?.run_attempt.unwrap_or(run.attempt())
            }
            (None, Some(number)) if number > run.attempt() => {
                return Err(missing(format!("attempt {number}")));
            }
            (None, number) => number.unwrap_or(run.attempt()),
        };
        let mut opened = Self {
            repository,
            link,
            run,
            attempt,
            attempts: Attempts(every_job),
            jobs: Vec::new(),
            gates: Vec::new(),
            timed_out: HashMap::new(),
            pulls: Pulls::default(),
            shared_facts: OnceLock::new(),
            artifacts: OnceLock::new(),
        };
        opened.select(wanted)?;
        Ok(opened)
    }

    fn attempt_jobs(&self) -> Vec<&JobReply> {
        self.attempts.0.iter().filter(|job| job.run_attempt.is_none_or(|own| own == self.attempt)).collect()
    }

    fn select(&mut self, wanted: Wanted) -> Result<(), ApiError> {
        let candidates: Vec<JobReply> = match (self.link.job, wanted) {
            (Some(id), _) => self.attempts.0.iter().filter(|job| job.id == id).cloned().collect(),
            (None, Wanted::EveryAttempt) => {
                self.attempts.0.iter().filter(|job| !self.attempts.is_copy(job)).cloned().collect()
            }
            (None, _) => self.attempt_jobs().into_iter().cloned().collect(),
        };
        self.timed_out = self.find_timeouts(&candidates);
        for reply in &candidates {
            let Some(outcome) = self.outcome_of(reply) else { continue };
            if self.link.job.is_none() && self.is_gate(reply) {
                self.gates.push(reply.clone());
            } else if self.link.job.is_some() || wanted.includes(outcome) {
                self.jobs.push(self.job(reply, outcome)?);
            }
        }
        Ok(())
    }

    fn outcome_of(&self, job: &JobReply) -> Option<RunResult> {
        if self.timed_out.contains_key(&job.id) { Some(RunResult::Failed) } else { job.outcome() }
    }

    /// GitHub calls a job that ran out of time cancelled, and only its annotations tell the two apart. A cancelled
    /// matrix would cost a request for each job, so one that was really cancelled speaks for those that end with it.
    fn find_timeouts(&self, jobs: &[JobReply]) -> HashMap<u64, Vec<String>> {
        let mut cancelled =
            Vec::from_iter(jobs.iter().filter(|job| job.outcome() == Some(RunResult::Aborted)));
        cancelled.sort_by_key(|job| job.completed_at);
        let mut timed_out = HashMap::new();
        let mut stopped: Vec<&JobReply> = Vec::new();
        for job in cancelled {
            let has_ended_with = |other: &&JobReply| {
                let longest = CANCELLING[usize::from(other.matrix() == job.matrix())];
                job.completed_at
                    .zip(other.completed_at)
                    .is_some_and(|(end, start)| end.duration_since(start) <= longest)
            };
            if stopped.iter().any(has_ended_with) {
                continue;
            }
            let reasons = self.annotations(job.id);
            if reasons.iter().any(|text| text.contains("exceeded the maximum execution time")) {
                timed_out.insert(job.id, reasons);
            } else {
                stopped.push(job);
            }
        }
        timed_out
    }

    fn is_gate(&self, job: &JobReply) -> bool {
        let others =
            Vec::from_iter(self.attempts.0.iter().filter(|other| other.run_attempt == job.run_attempt));
        let has_failed_before = |other: &&JobReply| {
            self.outcome_of(other) == Some(RunResult::Failed) && other.started_at < job.started_at
        };
        job.outcome() == Some(RunResult::Failed)
            && others.iter().any(has_failed_before)
            && gate::may_follow(job, &others)
            && self.repository.download(&log_path(job.id)).is_ok_and(gate::has_log_of_gate)
    }

    fn shared_facts(&self) -> Result<Facts, ApiError> {
        let read = || {
            let mut facts = self.pulls.facts(&self.repository, &self.run)?;
            Fact::Workflow.set(&mut facts, self.workflow_name()?);
            Fact::Commit.set(&mut facts, self.run.head_sha.as_ref());
            Ok(facts)
        };
        self.shared_facts.get_or_init(read).clone()
    }

    /// A `run-name` takes the place of both the name and the title of a run.
    fn workflow_name(&self) -> Result<Option<String>, ApiError> {
        let mut workflow = Value::Null;
        if let Some(id) = self.run.workflow_id.filter(|_| self.run.name == self.run.display_title) {
            let url = self.repository.url(&format!("actions/workflows/{id}"), &[]);
            workflow = if_offered(self.repository.api.get_as(&url))?;
        }
        Ok(workflow["name"].as_str().map(str::to_owned).or(self.run.name.clone()))
    }

    fn job(&self, reply: &JobReply, outcome: RunResult) -> Result<Job, ApiError> {
        let original = self.attempts.original(reply);
        let mut facts = self.shared_facts()?;
        Fact::Attempt.set(&mut facts, Some(original.run_attempt.unwrap_or(self.attempt)));
        Fact::Started.set(&mut facts, reply.started_at.or(self.run.created_at));
        Fact::Duration.set(&mut facts, reply.seconds());
        Fact::FailedStep.set(&mut facts, reply.failed_step());
        Ok(Job {
            id: reply.id,
            name: reply.name.clone(),
            url: original.html_url.clone().unwrap_or(format!("{}/job/{}", self.page(&self.run), original.id)),
            outcome,
            times_run: self.attempts.times_run(reply, &self.run),
            facts,
        })
    }

    fn page(&self, run: &RunReply) -> String {
        let address = || self.repository.url(&format!("actions/runs/{}", run.id), &[]).to_string();
        run.html_url.clone().unwrap_or_else(address)
    }

    /// The errors that GitHub shows above a job's log. They need `checks: read`, and a scan can do without.
    fn annotations(&self, job: u64) -> Vec<String> {
        let url = self.repository.url(&format!("check-runs/{job}/annotations"), &[FULL_PAGES]);
        let annotations = self.repository.claim_request().and_then(|()| self.repository.api.get_as(&url));
        let annotations: Vec<Value> = annotations.unwrap_or_default();
        let errors = annotations.iter().filter(|annotation| annotation["annotation_level"] == "failure");
        errors.map(|annotation| fields::text(&annotation["message"])).collect()
    }

    fn add_artifacts(&self, marks: &LogMarks, files: &mut JobFiles) {
        let url = self.repository.url(&format!("actions/runs/{}/artifacts", self.run.id), &[FULL_PAGES]);
        let list = || if_offered(self.repository.api.list(url, "/artifacts"));
        match self.artifacts.get_or_init(|| self.repository.claim_request().and_then(|()| list())) {
            Ok(all) => artifacts::add_results(all, marks, &self.repository, files),
            Err(error) => files.add_problem("artifacts", format!("they could not be listed: {error}")),
        }
    }

    /// Whether "all failed jobs" are these, with their gates and the jobs that their failure cancelled.
    fn are_all_that_failed(&self, jobs: &[&Job]) -> bool {
        let is_chosen = |other: &JobReply| jobs.iter().any(|job| job.id == other.id);
        self.attempt_jobs().into_iter().all(|other| match self.outcome_of(other) {
            Some(RunResult::Failed) => is_chosen(other) || self.gates.iter().any(|gate| gate.id == other.id),
            // With the link of one job, nobody has looked whether another timed out.
            Some(RunResult::Aborted) => self.link.job.is_none(),
            _ => true,
        })
    }
}

fn log_path(job: u64) -> String {
    format!("actions/jobs/{job}/logs")
}

impl CiRun for WorkflowRun {
    fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    fn passing_jobs(&self) -> Result<Vec<Job>, ApiError> {
        let mut jobs = self.attempt_jobs();
        jobs.retain(|job| self.link.job.is_none() && job.outcome() == Some(RunResult::Passed));
        jobs.into_iter().map(|job| self.job(job, RunResult::Passed)).collect()
    }

    fn gates(&self) -> Vec<String> {
        self.gates.iter().map(|gate| gate.name.clone()).collect()
    }

    fn is_finished(&self) -> bool {
        self.attempt < self.run.attempt() || self.run.is_finished()
    }

    /// GitHub tells it only of the latest attempt.
    fn outcome(&self) -> Option<RunResult> {
        self.run.outcome().filter(|_| self.attempt == self.run.attempt())
    }

    fn number(&self) -> u64 {
        self.run.id
    }

    fn origin(&self) -> String {
        format!(
            "{} {}",
            self.run.workflow_id.unwrap_or_default(),
            self.run.event.as_deref().unwrap_or_default()
        )
    }

    fn neighbours(&self, count: usize) -> Result<Vec<ListedRun>, Error> {
        let facts = self.shared_facts()?;
        let base = Fact::Base.of(&facts).or(self.run.head_branch.as_deref());
        let mut listed = Vec::new();
        for branch in [base, None] {
            let mut others = runs::latest(&self.repository, self.run.workflow_id, branch, count + 1)?;
            others.retain(|other| other.id != self.run.id);
            for other in others.into_iter().take(count) {
                // Such a run has no job to record, and would be opened each time.
                if matches!(other.outcome(), Some(RunResult::Passed | RunResult::Failed)) {
                    let link = self.page(&other);
                    listed.push(ListedRun {
                        link,
                        latest_attempt: other.head_branch.zip(other.run_started_at),
                    });
                }
            }
        }
        Ok(listed)
    }

    fn download(&self, job: &Job, files: &mut JobFiles) -> Result<(), ApiError> {
        let Some(reply) = self.attempts.0.iter().find(|reply| reply.id == job.id) else { return Ok(()) };
        // When a runner is lost, no step fails, and the log is cut or missing.
        let reasons = match self.timed_out.get(&job.id) {
            _ if job.outcome != RunResult::Failed || reply.failed_step().is_some() => Vec::new(),
            Some(reasons) => reasons.clone(),
            None => self.annotations(job.id),
        };
        let log = match self.repository.download(&log_path(job.id)) {
            Err(error) if error.refusal == Refusal::NotFound && !reasons.is_empty() => None,
            download => files.fetch_log(LOG, download)?,
        };
        let mut marks = LogMarks::default();
        if let Some(mut log) = log {
            marks = LogMarks::read(&mut log)
                .map_err(|error| self.repository.api.malformed(&error.to_string()))?;
            files.run.reported_steps = marks.reported_steps(LOG, reply);
            files.add_log(LOG, log);
        }
        if !reasons.is_empty() {
            files.add_reason(reasons.iter().map(|reason| format!("##[error]{reason}\n")).collect());
        }
        if marks.has_uploads() {
            self.add_artifacts(&marks, files);
        }
        Ok(())
    }

    fn rerun(&self, jobs: &[&Job], wait: Duration) -> Vec<Rerun> {
        let rerunner = Rerunner {
            repository: &self.repository,
            run: &self.run,
            attempt: self.attempt,
            attempt_jobs: self.attempt_jobs(),
        };
        if jobs.is_empty() {
            return Vec::new();
        }
        match rerunner.obstacle() {
            Some(obstacle) => vec![obstacle; jobs.len()],
            None if self.are_all_that_failed(jobs) => vec![rerunner.rerun_failed(); jobs.len()],
            None => rerunner.rerun_in_turn(jobs, wait),
        }
    }

    fn discussion(&self) -> Result<Option<Box<dyn Discussion>>, Error> {
        // The comment is the latest attempt's.
        if self.attempt < self.run.attempt() && self.run.is_finished() {
            return Ok(None);
        }
        let Some(number) = self.pulls.current(&self.repository, &self.run)? else { return Ok(None) };
        Ok(Some(Box::new(PullRequest { repository: self.repository.clone(), number })))
    }
}
