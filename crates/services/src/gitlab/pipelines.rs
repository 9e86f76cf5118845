//! A pipeline with its child pipelines: their jobs and facts, and reruns.

use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Fact, Facts, RunResult};
use bugsig_exports::fields;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Project, READ_SCOPE, RETRY_RIGHTS};
use super::job_files::{JobReply, PipelineJob};
use super::notes::MergeRequest;
use crate::api::FULL_PAGES;
use crate::api_error::{ApiError, if_offered};
use crate::ci::{CiRun, Job, JobFiles, ListedRun, Wanted};
use crate::discussion::Discussion;
use crate::http::Method;

/// GitLab nests child pipelines two deep.
const CHILD_LEVELS: u32 = 2;
/// The template's job. Its log quotes the failures of the others, and it passes.
const OWN_JOB: &str = "bugsig";

#[derive(Deserialize)]
struct PipelineReply {
    id: u64,
    status: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    sha: Option<String>,
    /// What started it, such as `push` or `schedule`.
    source: Option<String>,
}

impl PipelineReply {
    /// One that waits for a manual job has done all that it will do by itself.
    fn is_finished(&self) -> bool {
        ["success", "failed", "canceled", "skipped", "manual"].contains(&self.status.as_str())
    }

    /// 12 for `refs/merge-requests/12/head`.
    fn merge_request(&self) -> Option<u64> {
        self.reference.as_ref()?.strip_prefix("refs/merge-requests/")?.split('/').next()?.parse().ok()
    }
}

pub struct Pipeline {
    project: Project,
    reply: PipelineReply,
    every_job: Vec<PipelineJob>,
    /// Its own trigger jobs. One can fail with no pipeline to show for it.
    triggers: Vec<Value>,
    shared_facts: Facts,
    jobs: Vec<Job>,
    is_one_job: bool,
}

/// The ids of the latest pipelines that have finished.
pub fn latest_pipelines(project: &Project, branch: Option<&str>, count: usize) -> Result<Vec<u64>, ApiError> {
    let mut query = vec![FULL_PAGES];
    query.extend(branch.map(|branch| ("ref", branch)));
    let is_enough = |all: &[PipelineReply]| all.iter().filter(|own| own.is_finished()).count() >= count;
    let pipelines = project.api.list_until(project.url("pipelines", &query), "", is_enough);
    let pipelines = pipelines.map_err(|error| error.needing(READ_SCOPE))?;
    Ok(pipelines.iter().filter(|own| own.is_finished()).take(count).map(|own| own.id).collect())
}

impl Pipeline {
    pub fn open(project: Project, id: u64, wanted: Wanted) -> Result<Self, ApiError> {
        let mut pipeline = Self::fetch(project, id, CHILD_LEVELS)?;
        pipeline.jobs = pipeline.select(|job| {
            let is_current = !job.was_retried || wanted == Wanted::EveryAttempt;
            is_current
                && job.reply.name != OWN_JOB
                && job.outcome().is_some_and(|outcome| wanted.includes(outcome))
        });
        Ok(pipeline)
    }

    pub fn of_job(project: Project, id: u64) -> Result<Self, ApiError> {
        let url = project.url(&format!("jobs/{id}"), &[]);
        let job: JobReply = project.api.get_as(&url).map_err(|error| error.needing(READ_SCOPE))?;
        let pipeline =
            job.pipeline["id"].as_u64().ok_or_else(|| project.api.malformed("a job has no pipeline"))?;
        let mut pipeline = Self::fetch(project, pipeline, 0)?;
        pipeline.jobs = pipeline.select(|job| job.reply.id == id);
        pipeline.is_one_job = true;
        Ok(pipeline)
    }

    fn fetch(project: Project, id: u64, child_levels: u32) -> Result<Self, ApiError> {
        let url = project.url(&format!("pipelines/{id}"), &[]);
        let reply = project.api.get_as(&url).map_err(|error| error.needing(READ_SCOPE))?;
        let (every_job, triggers) =
            list_jobs(&project, id, child_levels).map_err(|error| error.needing(READ_SCOPE))?;
        let shared_facts = Facts::new();
        let pipeline =
            Self { project, reply, every_job, triggers, shared_facts, jobs: Vec::new(), is_one_job: false };
        Ok(Self { shared_facts: pipeline.facts()?, ..pipeline })
    }

    fn select(&self, is_wanted: impl Fn(&PipelineJob) -> bool) -> Vec<Job> {
        let mut jobs = Vec::new();
        for job in self.every_job.iter().filter(|job| is_wanted(job)) {
            let (Some(outcome), reply) = (job.outcome(), &job.reply) else { continue };
            let mut facts = self.shared_facts.clone();
            Fact::Attempt.set(&mut facts, Some(job.attempt));
            Fact::Started.set(&mut facts, reply.started_at.or(reply.created_at));
            Fact::Duration.set(&mut facts, reply.duration.map(|seconds| seconds as u64));
            Fact::Stage.set(&mut facts, reply.stage.as_ref());
            Fact::FailureReason.set(&mut facts, reply.failure_reason.as_ref());
            Fact::AllowFailure.set(&mut facts, reply.allow_failure.filter(|is_allowed| *is_allowed));
            let url = reply.web_url.clone().unwrap_or(job.project.page(&format!("jobs/{}", reply.id)));
            jobs.push(Job {
                id: reply.id,
                name: reply.name.clone(),
                url,
                outcome,
                times_run: job.attempt,
                facts,
            });
        }
        jobs
    }

    /// The latest attempt of each job, without the template's.
    fn current_jobs(&self) -> impl Iterator<Item = &PipelineJob> {
        self.every_job.iter().filter(|job| !job.was_retried && job.reply.name != OWN_JOB)
    }

    /// Why none of its jobs may be retried. An outdated one would use up runners, or deploy an old commit.
    fn obstacle(&self) -> Result<Option<Rerun>, ApiError> {
        let PipelineReply { id, status, reference, source, .. } = &self.reply;
        if status.starts_with("cancel") {
            return Ok(Some(Rerun::Cancelled));
        }
        if reference
            .as_ref()
            .is_some_and(|name| name.starts_with("refs/merge-requests/") && name.ends_with("/train"))
        {
            return Ok(Some(Rerun::InMergeQueue));
        }
        let mut query = vec![("per_page", "20")];
        query.extend(reference.as_deref().map(|name| ("ref", name)));
        query.extend(source.as_deref().map(|source| ("source", source)));
        let latest: Vec<PipelineReply> = self.project.api.get_as(&self.project.url("pipelines", &query))?;
        // A pipeline's children are not each other's successors.
        let is_child = source.as_deref() == Some("parent_pipeline");
        let is_newer = |other: &PipelineReply| other.id > *id && (!is_child || other.sha != self.reply.sha);
        Ok(latest.iter().any(is_newer).then_some(Rerun::Outdated))
    }

    fn facts(&self) -> Result<Facts, ApiError> {
        let mut facts = Facts::new();
        Fact::Commit.set(&mut facts, self.reply.sha.as_ref());
        Fact::Branch.set(&mut facts, self.reply.reference.as_ref());
        if let Some(number) = self.reply.merge_request() {
            let request = if_offered(self.merge_request(number))?;
            Fact::Change.set(&mut facts, Some(number));
            Fact::Branch.set(&mut facts, request["source_branch"].as_str());
            Fact::Base.set(&mut facts, request["target_branch"].as_str());
        }
        Ok(facts)
    }

    fn merge_request(&self, number: u64) -> Result<Value, ApiError> {
        self.project.api.get_as(&self.project.url(&format!("merge_requests/{number}"), &[]))
    }

    /// The open merge request whose latest commit the pipeline tested.
    fn current_merge_request(&self) -> Result<Option<u64>, ApiError> {
        let commit = self.reply.sha.as_deref();
        if let Some(number) = self.reply.merge_request() {
            let request = if_offered(self.merge_request(number))?;
            let latest = request["head_pipeline"]["sha"].as_str();
            return Ok((latest.is_none() || latest == commit).then_some(number));
        }
        let Some(branch) = &self.reply.reference else { return Ok(None) };
        let url =
            self.project.url("merge_requests", &[("source_branch", branch), ("state", "opened"), FULL_PAGES]);
        let requests: Vec<Value> = self.project.api.list(url, "")?;
        let current = requests.iter().find(|request| request["sha"].as_str() == commit);
        Ok(current.and_then(|request| request["iid"].as_u64()))
    }

    fn find(&self, job: &Job) -> Option<&PipelineJob> {
        self.every_job.iter().find(|own| own.reply.id == job.id)
    }
}

/// With the attempts that were retried, and the jobs of the pipelines that this one waits for. Its trigger jobs
/// come apart.
fn list_jobs(
    project: &Project,
    pipeline: u64,
    child_levels: u32,
) -> Result<(Vec<PipelineJob>, Vec<Value>), ApiError> {
    let url = project.url(&format!("pipelines/{pipeline}/jobs"), &[("include_retried", "true"), FULL_PAGES]);
    let mut replies: Vec<JobReply> = project.api.list(url, "")?;
    replies.sort_by_key(|reply| reply.id);
    let mut jobs: Vec<PipelineJob> = Vec::new();
    for reply in replies {
        let mut attempt = 1;
        for earlier in jobs.iter_mut().filter(|earlier| earlier.reply.name == reply.name) {
            earlier.was_retried = true;
            attempt += 1;
        }
        jobs.push(PipelineJob { project: project.clone(), pipeline, reply, attempt, was_retried: false });
    }
    if child_levels == 0 {
        return Ok((jobs, Vec::new()));
    }
    let url = project.url(&format!("pipelines/{pipeline}/bridges"), &[FULL_PAGES]);
    let triggers = if_offered(project.api.list::<Value>(url, ""))?;
    for bridge in &triggers {
        let child = &bridge["downstream_pipeline"];
        let Some(id) = child["id"].as_u64() else { continue };
        let own_project = bridge["pipeline"]["project_id"].as_u64();
        match child["project_id"].as_u64().filter(|number| Some(*number) != own_project) {
            None => jobs.extend(list_jobs(project, id, child_levels - 1)?.0),
            // Another project's pipeline counts only if it failed this one.
            Some(number) if bridge["status"] == "failed" => {
                jobs.extend(if_offered(list_jobs(&project.sibling(number), id, child_levels - 1))?.0);
            }
            Some(_) => {}
        }
    }
    Ok((jobs, triggers))
}

fn retry(job: &PipelineJob) -> Rerun {
    if job.was_retried {
        return Rerun::Superseded;
    }
    if job.reply.allow_failure == Some(true) {
        return Rerun::AllowedToFail;
    }
    let url = job.project.url(&format!("jobs/{}/retry", job.reply.id), &[]);
    match job.project.api.send(Method::POST, &url, None) {
        Ok(()) => Rerun::Started,
        Err(error) => Rerun::Refused(error.needing(RETRY_RIGHTS).to_string()),
    }
}

impl CiRun for Pipeline {
    fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// The template's job is the last of the pipeline that it scans.
    fn is_finished(&self) -> bool {
        let unfinished = self.every_job.iter().filter(|job| job.is_unfinished());
        let names: Vec<&str> = unfinished.map(|job| job.reply.name.as_str()).collect();
        self.reply.is_finished() || names == [OWN_JOB]
    }

    /// The template's job asks while the pipeline is still running, so then the other jobs decide.
    fn outcome(&self) -> Option<RunResult> {
        match self.reply.status.as_str() {
            "success" => return Some(RunResult::Passed),
            "failed" => return Some(RunResult::Failed),
            "canceled" | "canceling" => return Some(RunResult::Aborted),
            _ if self.reply.is_finished() || !self.is_finished() => return None,
            _ => {}
        }
        let of_jobs = self.current_jobs().map(PipelineJob::status);
        let triggers = self.triggers.iter().filter(|trigger| trigger["allow_failure"] != true);
        let statuses: Vec<&str> = of_jobs.chain(triggers.filter_map(|own| own["status"].as_str())).collect();
        if statuses.contains(&"failed") {
            return Some(RunResult::Failed);
        }
        let is_done = statuses.iter().all(|status| ["success", "skipped", "manual"].contains(status));
        (is_done && statuses.contains(&"success")).then_some(RunResult::Passed)
    }

    fn failures_without_log(&self) -> Vec<(String, String)> {
        let mut failures = Vec::new();
        for trigger in
            self.triggers.iter().filter(|own| own["status"] == "failed" && own["allow_failure"] != true)
        {
            let is_reason = |job: &PipelineJob| {
                job.outcome() == Some(RunResult::Failed)
                    && trigger["downstream_pipeline"]["id"] == job.pipeline
            };
            if !self.current_jobs().any(is_reason) {
                failures.push((fields::text(&trigger["name"]), fields::text(&trigger["web_url"])));
            }
        }
        failures
    }

    fn number(&self) -> u64 {
        self.reply.id
    }

    fn origin(&self) -> String {
        self.reply.source.clone().unwrap_or_default()
    }

    fn passing_jobs(&self) -> Result<Vec<Job>, ApiError> {
        let has_passed = |job: &PipelineJob| job.outcome() == Some(RunResult::Passed);
        Ok(self.select(|job| !self.is_one_job && job.reply.name != OWN_JOB && has_passed(job)))
    }

    fn neighbours(&self, count: usize) -> Result<Vec<ListedRun>, Error> {
        let base = Fact::Base.of(&self.shared_facts).or(self.reply.reference.as_deref());
        let mut listed = Vec::new();
        for branch in [base, None] {
            let ids = latest_pipelines(&self.project, branch, count + 1)?;
            for id in ids.into_iter().filter(|id| *id != self.reply.id).take(count) {
                listed.push(ListedRun {
                    link: self.project.page(&format!("pipelines/{id}")),
                    latest_attempt: None,
                });
            }
        }
        Ok(listed)
    }

    fn download(&self, job: &Job, files: &mut JobFiles) -> Result<(), ApiError> {
        self.find(job).map_or(Ok(()), |job| job.download(files))
    }

    fn rerun(&self, jobs: &[&Job], _: Duration) -> Vec<Rerun> {
        if jobs.is_empty() {
            return Vec::new();
        }
        match self.obstacle() {
            Ok(None) => jobs.iter().filter_map(|job| self.find(job)).map(retry).collect(),
            Ok(Some(obstacle)) => vec![obstacle; jobs.len()],
            Err(error) => vec![Rerun::Refused(error.needing(READ_SCOPE).to_string()); jobs.len()],
        }
    }

    fn discussion(&self) -> Result<Option<Box<dyn Discussion>>, Error> {
        let Some(number) = self.current_merge_request()? else { return Ok(None) };
        Ok(Some(Box::new(MergeRequest { project: self.project.clone(), number })))
    }
}
