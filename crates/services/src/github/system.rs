//! GitHub Actions as a CI system: a job's facts, and the shapes of its links.

use std::sync::Arc;

use bugsig_core::Error;
use bugsig_core::model::{Fact, run_link};
use serde_json::Value;
use url::Url;

use super::actions::{RunLink, WorkflowRun};
use super::client::{Repository, own_site, owner_and_name};
use super::runs::latest;
use crate::ci::{CiLink, CiSystem, Environment, Found, branch_name, chosen_branch};

pub const SYSTEM: CiSystem =
    CiSystem { link, project, ..CiSystem::new("GitHub Actions", "GITHUB_ACTIONS", facts) };

fn facts(get: Environment) -> Found {
    let reference = get("GITHUB_REF").unwrap_or_default();
    let server = get("GITHUB_SERVER_URL").unwrap_or_else(|| "https://github.com".to_owned());
    let run = get("GITHUB_REPOSITORY").zip(get("GITHUB_RUN_ID"));
    let branch = get("GITHUB_HEAD_REF").or(get("GITHUB_REF_NAME")).or(get("GITHUB_REF").map(branch_name));
    let queued = branch.as_deref().and_then(run_link::merge_queue_entry);
    // `GITHUB_SHA` is a pull request's merge, or its base. The API gives its own last commit, and so does the event.
    let event = get("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    let pull = &serde_json::from_slice::<Value>(&event).unwrap_or_default()["pull_request"];
    let change = reference.strip_prefix("refs/pull/").and_then(|rest| rest.split('/').next());
    let change = change.or(queued.map(|(_, number)| number)).map(str::to_owned);
    vec![
        (Fact::Project, get("GITHUB_REPOSITORY")),
        (Fact::Job, get("GITHUB_JOB")),
        (Fact::Workflow, get("GITHUB_WORKFLOW")),
        (Fact::Url, run.map(|(repository, id)| format!("{server}/{repository}/actions/runs/{id}"))),
        (Fact::Commit, pull["head"]["sha"].as_str().map(str::to_owned).or(get("GITHUB_SHA"))),
        (Fact::Attempt, get("GITHUB_RUN_ATTEMPT").or(Some("1".to_owned()))),
        (Fact::Change, change.or(pull["number"].as_u64().map(|number| number.to_string()))),
        (Fact::Base, get("GITHUB_BASE_REF").or(queued.map(|(base, _)| base.to_owned()))),
        (Fact::Branch, branch.clone()),
    ]
}

fn link(url: &Url, segments: &[&str]) -> Option<CiLink> {
    let [owner, name, "actions", rest @ ..] = segments else { return None };
    let url = url.clone();
    let repository = format!("{owner}/{name}");
    let (run, attempt, job) = match rest {
        [] => return Some(runs(url, repository, None)),
        ["workflows", file] => return Some(runs(url, repository, Some(file.to_string()))),
        ["runs", run] | ["runs", run, "workflow" | "usage"] => (run, None, None),
        ["runs", run, "attempts", attempt] => (run, Some(attempt.parse().ok()?), None),
        ["runs", run, "job", job] | ["runs", run, "attempts", _, "job", job] => {
            (run, None, Some(job.parse().ok()?))
        }
        _ => return None,
    };
    let run = RunLink { run: run.parse().ok()?, attempt, job };
    let kind = if job.is_some() { CiLink::Job } else { CiLink::Run };
    Some(kind(Box::new(move |client, wanted| {
        Ok(Arc::new(WorkflowRun::open(Repository::of_link(client, &url, &repository)?, run, wanted)?))
    })))
}

fn project(url: &Url, path: &str) -> Result<Option<CiLink>, Error> {
    let is_repository = url.origin().ascii_serialization() == own_site()?.0 && owner_and_name(path).is_some();
    Ok(is_repository.then(|| runs(url.clone(), path.to_owned(), None)))
}

/// Those of one workflow, or of all.
fn runs(url: Url, name: String, workflow: Option<String>) -> CiLink {
    CiLink::Runs(Box::new(move |client, count| {
        let repository = Repository::of_link(client, &url, &name)?;
        let runs = latest(&repository, workflow, chosen_branch(&url).as_deref(), count)?;
        let site = url.origin().ascii_serialization();
        Ok(runs.iter().map(|run| format!("{site}/{name}/actions/runs/{}", run.id)).collect())
    }))
}
