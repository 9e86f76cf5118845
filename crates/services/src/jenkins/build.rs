//! A build, which is a run with one job.

use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Fact, RunResult};
use serde_json::Value;

use super::client::{JenkinsJob, READ_PERMISSION};
use super::reply::{self, BuildReply};
use crate::api_error::{ApiError, if_offered};
use crate::ci::{CiRun, Job, JobFiles, may_hold_results};
use crate::discussion::Discussion;
use crate::http::Method;
use crate::thread::Thread;

const LOG: &str = "console.log";
/// How far to look back for earlier attempts.
const MOST_ATTEMPTS: u32 = 20;
const MOST_ARTIFACTS: usize = 500;

pub struct Build {
    jenkins: JenkinsJob,
    reply: BuildReply,
    /// Empty while the build has no result.
    jobs: Vec<Job>,
}

impl Build {
    pub fn open(jenkins: JenkinsJob, build: &str) -> Result<Self, ApiError> {
        let reply = jenkins.build(build)?;
        let mut opened = Self { jenkins, reply, jobs: Vec::new() };
        if let Some(outcome) = opened.reply.outcome() {
            let (name, mut facts) = opened.reply.name_and_facts(&opened.jenkins.names());
            let times_run = opened.times_run()?;
            Fact::Attempt.set(&mut facts, Some(times_run));
            let url = opened.url(&[""]).to_string();
            opened.jobs.push(Job { id: opened.reply.number, name, url, outcome, times_run, facts });
        }
        Ok(opened)
    }

    fn url(&self, path: &[&str]) -> url::Url {
        self.jenkins.api.url(&[&[self.reply.number.to_string().as_str()], path].concat(), &[])
    }

    /// `None` for a build that was deleted, or is yet to come.
    fn other_build(&self, number: u64) -> Result<Option<BuildReply>, ApiError> {
        let build = if_offered(self.jenkins.build(&number.to_string()).map(Some))?;
        Ok(build.filter(|build| build.number == number))
    }

    fn times_run(&self) -> Result<u32, ApiError> {
        let mut times = 1;
        let mut oldest = None;
        while times < MOST_ATTEMPTS {
            let later = oldest.as_ref().unwrap_or(&self.reply);
            match self.other_build(later.number.saturating_sub(1))? {
                Some(earlier) if later.repeats(&earlier) => oldest = Some(earlier),
                _ => break,
            }
            times += 1;
        }
        Ok(times)
    }

    /// Whether the same build is already waiting, running or done.
    fn was_repeated(&self) -> Result<bool, ApiError> {
        if self.other_build(self.reply.number + 1)?.is_some_and(|next| next.repeats(&self.reply)) {
            return Ok(true);
        }
        // With parameters the waiting build may be another, and Jenkins merges equal ones itself.
        Ok(!self.reply.has_parameters() && if_offered(self.jenkins.summary("inQueue"))?["inQueue"] == true)
    }

    fn start_again(&self) -> Result<Rerun, ApiError> {
        if self.reply.building {
            return Ok(Rerun::RunUnfinished);
        }
        if self.was_repeated()? {
            return Ok(Rerun::Superseded);
        }
        let api = &self.jenkins.api;
        let mut url = api.url(&["build"], &[]);
        if self.reply.has_parameters() {
            url = api.url(&["buildWithParameters"], &[]);
            url.query_pairs_mut().extend_pairs(self.reply.parameters());
        }
        api.send(Method::POST, &url, None).map_err(|error| error.needing("the permission Job/Build"))?;
        Ok(Rerun::Started)
    }

    fn add_artifacts(&self, files: &mut JobFiles) {
        let paths = self.reply.artifacts.iter().filter_map(|artifact| artifact["relativePath"].as_str());
        let paths: Vec<&str> = paths.filter(|path| may_hold_results(path)).collect();
        if paths.len() > MOST_ARTIFACTS {
            let message =
                format!("only {MOST_ARTIFACTS} files were read; record the tests with the `junit` step");
            files.add_problem("artifacts", message);
        }
        for path in paths.into_iter().take(MOST_ARTIFACTS) {
            let segments: Vec<&str> = ["artifact"].into_iter().chain(path.split('/')).collect();
            files.add_results(path, self.jenkins.api.download(&self.url(&segments)));
        }
    }
}

impl CiRun for Build {
    fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    fn is_finished(&self) -> bool {
        !self.reply.building && self.reply.outcome().is_some()
    }

    fn has_failed(&self) -> bool {
        self.reply.outcome() == Some(RunResult::Failed)
    }

    fn download(&self, job: &Job, files: &mut JobFiles) -> Result<(), ApiError> {
        let api = &self.jenkins.api;
        let console =
            api.download(&self.url(&["consoleText"])).map_err(|error| error.needing(READ_PERMISSION));
        if let Some(log) = files.fetch_log(LOG, console)? {
            files.add_log(LOG, log);
        }
        // The archived files are most likely what the report was made from, so they only stand in for it.
        match api.get_as::<Value>(&self.url(&["testReport", "api", "json"])) {
            Ok(report) => files.add_test_report(reply::cases(&report)),
            Err(error) if !error.is_missing() => files.add_problem("test-report.xml", error.to_string()),
            Err(_) if job.outcome == RunResult::Failed => self.add_artifacts(files),
            Err(_) => {}
        }
        Ok(())
    }

    fn rerun(&self, jobs: &[&Job], _: Duration) -> Vec<Rerun> {
        jobs.iter()
            .map(|_| self.start_again().unwrap_or_else(|error| Rerun::Refused(error.to_string())))
            .collect()
    }

    fn discussion(&self) -> Result<Option<Box<dyn Discussion>>, Error> {
        let change = self.jobs.first().and_then(|job| Fact::Change.of(&job.facts)?.parse().ok());
        let Some((remote, number)) = self.reply.remote().zip(change) else { return Ok(None) };
        Thread::of_remote(remote, number)?.open(&self.jenkins.api.client).map(Some)
    }
}
