//! Runs failed jobs again.
//!
//! GitHub can rerun one job, or all that failed. Either starts a new attempt of the run, and until that has
//! ended it refuses every other rerun ("The workflow run containing this job is already running"). From then on
//! it knows each job by a new id ("Only jobs from the current attempt can be re-run").

use std::time::{Duration, Instant};

use bugsig_core::model::RunResult;
use bugsig_core::model::rerun::Rerun;

use super::client::Repository;
use super::replies::{JobReply, RunReply};
use super::runs;
use crate::api::FULL_PAGES;
use crate::api_error::ApiError;
use crate::ci::Job;
use crate::http::Method;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Rerunner<'a> {
    pub repository: &'a Repository,
    pub run: &'a RunReply,
    /// The attempt that was scanned, and all its jobs.
    pub attempt: u32,
    pub attempt_jobs: Vec<&'a JobReply>,
}

impl Rerunner<'_> {
    /// Why nothing of this run may start again. A rerun joins its concurrency group as the newest, so that of an
    /// outdated run can cancel the current one.
    pub fn obstacle(&self) -> Option<Rerun> {
        if self.run.is_in_merge_queue() {
            return Some(Rerun::InMergeQueue);
        }
        match runs::newest_like(self.repository, self.run) {
            Ok(newest) if newest.id != self.run.id => Some(Rerun::Outdated),
            Ok(run) if run.attempt() > self.attempt => Some(Rerun::Superseded),
            // The list may not show yet that the run has ended.
            Ok(_) if !self.run.is_finished() => Some(Rerun::RunUnfinished),
            Ok(_) => (self.run.outcome() == Some(RunResult::Aborted)).then_some(Rerun::Cancelled),
            Err(error) => Some(Rerun::Refused(error.to_string())),
        }
    }

    /// It also starts the jobs that were cancelled, and those that depend on any of them.
    pub fn rerun_failed(&self) -> Rerun {
        self.post(&format!("runs/{}/rerun-failed-jobs", self.run.id))
    }

    pub fn rerun_in_turn(&self, jobs: &[&Job], wait: Duration) -> Vec<Rerun> {
        let Some((first, others)) = jobs.split_first() else { return Vec::new() };
        let mut outcomes = vec![self.post(&format!("jobs/{}/rerun", first.id))];
        let deadline = Instant::now() + wait;
        let mut running_attempt = self.attempt + 1;
        for job in others {
            let outcome = match &outcomes[0] {
                Rerun::Started => self.rerun_after(job, running_attempt, deadline),
                other => Ok(other.clone()),
            };
            let outcome = outcome.unwrap_or_else(|error| Rerun::Refused(error.to_string()));
            running_attempt += u32::from(outcome == Rerun::Started);
            outcomes.push(outcome);
        }
        outcomes
    }

    fn rerun_after(&self, job: &Job, attempt: u32, deadline: Instant) -> Result<Rerun, ApiError> {
        if !self.wait_for(attempt, deadline)? {
            return Ok(Rerun::AnotherIsRunning);
        }
        let newest = runs::newest_like(self.repository, self.run)?;
        if newest.id != self.run.id {
            return Ok(Rerun::Outdated);
        }
        if newest.outcome() == Some(RunResult::Aborted) {
            return Ok(Rerun::Cancelled);
        }
        let url = self.repository.url(&format!("actions/runs/{}/jobs", self.run.id), &[FULL_PAGES]);
        let current: Vec<JobReply> = self.repository.api.list(url, "/jobs")?;
        let started = self.attempt_jobs.iter().find(|own| own.id == job.id).and_then(|own| own.started_at);
        // A job that depends on the first has run again with it.
        match current.iter().find(|own| own.name == job.name && own.started_at == started) {
            Some(copy) => Ok(self.post(&format!("jobs/{}/rerun", copy.id))),
            None => Ok(Rerun::Superseded),
        }
    }

    /// Whether the attempt has ended by the deadline.
    fn wait_for(&self, attempt: u32, deadline: Instant) -> Result<bool, ApiError> {
        let mut pause = FIRST_PAUSE;
        while Instant::now() + pause <= deadline && self.repository.claim_request().is_ok() {
            std::thread::sleep(pause);
            let run = runs::get(self.repository, self.run.id)?;
            if run.attempt() >= attempt && run.is_finished() {
                return Ok(true);
            }
            pause = LONGEST_PAUSE.min(pause * 4);
        }
        Ok(false)
    }

    fn post(&self, path: &str) -> Rerun {
        let url = self.repository.url(&format!("actions/{path}"), &[]);
        match self.repository.api.send(Method::POST, &url, None) {
            Ok(()) => Rerun::Started,
            // The status is that of a missing permission, so only the words tell that someone else was quicker.
            Err(error) if error.to_string().contains("already running") => Rerun::RunUnfinished,
            Err(error) => Rerun::Refused(error.needing("`actions: write`").to_string()),
        }
    }
}
