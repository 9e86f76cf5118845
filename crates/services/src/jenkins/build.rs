//! A build, which is a run with one job.

use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Fact, RunResult};
use bugsig_exports::fields;
use serde_json::Value;

use super::client::{JenkinsJob, READ_PERMISSION};
use super::reply::{self, BuildReply};
use crate::api_error::{ApiError, if_offered};
use crate::ci::{CiRun, Job, JobFiles, ListedRun, may_hold_results};
use crate::discussion::Discussion;
use crate::http::Method;
use crate::thread::Thread;

const LOG: &str = "console.log";
/// How many builds to look back for earlier attempts.
const EARLIER_BUILDS: usize = 100;
const MOST_ARTIFACTS: usize = 500;

pub struct Build {
    jenkins: JenkinsJob,
    reply: BuildReply,
    /// Empty while the build has no result.
    jobs: Vec<Job>,
}

struct Count {
    /// Of this commit.
    attempt: u32,
    /// With the failed builds of other commits that led straight to it. A commit that differs in each build must not
    /// make reruns endless.
    times_run: u32,
}

impl Build {
    pub fn open(jenkins: JenkinsJob, build: &str) -> Result<Self, ApiError> {
        let reply = jenkins.build(build)?;
        let mut opened = Self { jenkins, reply, jobs: Vec::new() };
        if let Some(outcome) = opened.reply.outcome() {
            let (name, mut facts) = opened.reply.name_and_facts(&opened.jenkins.names());
            let Count { attempt, times_run } = opened.count_attempts()?;
            Fact::Attempt.set(&mut facts, Some(attempt));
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

    /// Jenkins has no attempts. A build counts as one more if somebody asked for it, and the last one with its
    /// commit and parameters had failed. Builds of other commits or parameters may lie between the two.
    fn count_attempts(&self) -> Result<Count, ApiError> {
        let mut count = Count { attempt: 1, times_run: 1 };
        let mut is_rerun = self.reply.was_requested();
        let mut is_unbroken = true;
        for number in (1..self.reply.number).rev().take(EARLIER_BUILDS) {
            if !is_rerun {
                break;
            }
            let Some(earlier) = self.other_build(number)? else {
                // It was discarded, and may have been an attempt.
                count.times_run += u32::from(is_unbroken);
                continue;
            };
            if !earlier.is_like(&self.reply) {
                continue;
            }
            let is_same_commit = earlier.may_have_commit_of(&self.reply);
            let has_passed = earlier.outcome() == Some(RunResult::Passed);
            if is_same_commit && has_passed {
                break;
            }
            is_unbroken &= !has_passed;
            count.attempt += u32::from(is_same_commit);
            count.times_run += u32::from(is_same_commit || is_unbroken);
            if is_same_commit {
                is_rerun = earlier.was_requested();
            } else {
                is_unbroken &= earlier.was_requested();
            }
        }
        Ok(count)
    }

    /// The later builds of this branch with these parameters.
    fn successors(&self) -> Result<Vec<BuildReply>, ApiError> {
        let mut successors = Vec::new();
        let latest = if_offered(self.jenkins.summary("builds[number]"))?;
        let numbers = fields::items(&latest["builds"]).iter().filter_map(|build| build["number"].as_u64());
        for number in numbers.filter(|number| *number > self.reply.number) {
            successors.extend(self.other_build(number)?.filter(|later| later.is_like(&self.reply)));
        }
        Ok(successors)
    }

    fn start_again(&self) -> Result<Rerun, ApiError> {
        if self.reply.building {
            return Ok(Rerun::RunUnfinished);
        }
        if let Some(newest) = self.successors()?.first() {
            return Ok(if newest.may_have_commit_of(&self.reply) {
                Rerun::Superseded
            } else {
                Rerun::Outdated
            });
        }
        // With parameters the waiting build may be another, and Jenkins merges equal ones itself.
        if !self.reply.has_parameters() && if_offered(self.jenkins.summary("inQueue"))?["inQueue"] == true {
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

    fn outcome(&self) -> Option<RunResult> {
        self.reply.outcome()
    }

    fn number(&self) -> u64 {
        self.reply.number
    }

    fn origin(&self) -> String {
        self.jenkins.names().join("/")
    }

    fn neighbours(&self, count: usize) -> Result<Vec<ListedRun>, Error> {
        let mut numbers = self.jenkins.latest_builds(count + 1)?;
        numbers.retain(|number| *number != self.reply.number);
        let listed =
            |number| ListedRun { link: format!("{}{number}", self.jenkins.api.base), latest_attempt: None };
        Ok(numbers.into_iter().take(count).map(listed).collect())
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
        // The comment is the latest build's that came to an end.
        let has_ended =
            |later: &BuildReply| matches!(later.outcome(), Some(RunResult::Passed | RunResult::Failed));
        if self.successors()?.iter().any(has_ended) {
            return Ok(None);
        }
        Thread::of_remote(remote, number)?.open(&self.jenkins.api.client).map(Some)
    }
}
