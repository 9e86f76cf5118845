//! The pull request and the branch that a workflow run belongs to.

use std::sync::OnceLock;

use bugsig_core::model::{Fact, Facts, run_link};
use bugsig_exports::fields;
use jiff::Timestamp;
use serde_json::Value;

use super::client::Repository;
use super::replies::{RunReply, agrees};
use crate::api::FULL_PAGES;
use crate::api_error::{ApiError, if_offered};

/// The owner of the fork whose branch the run tested.
fn fork_owner<'a>(repository: &Repository, run: &'a RunReply) -> Option<&'a str> {
    let head = &run.head_repository;
    let from_name = head["full_name"].as_str().and_then(|name| name.split('/').next());
    let owner = head["owner"]["login"].as_str().or(from_name)?;
    let own = run.repository["owner"]["login"].as_str().unwrap_or(&repository.owner);
    (!owner.eq_ignore_ascii_case(own)).then_some(owner)
}

/// The pull requests from the run's branch. The run's own list is empty for a fork, and for a branch of this
/// repository it also holds the requests that forks have made to pull that branch into themselves.
fn from_branch(repository: &Repository, run: &RunReply) -> Result<Vec<Value>, ApiError> {
    let Some(branch) = &run.head_branch else { return Ok(Vec::new()) };
    let fork = fork_owner(repository, run);
    let mut pulls = fields::items(&run.pull_requests).to_vec();
    pulls.retain(|pull| {
        agrees(&pull["base"]["repo"]["id"], &run.repository["id"])
            && agrees(&pull["head"]["ref"], &branch.as_str().into())
    });
    if fork.is_none() && pulls.iter().any(|pull| is_at_commit(pull, run)) {
        return Ok(pulls);
    }
    let head = format!("{}:{branch}", fork.unwrap_or(&repository.owner));
    let url = repository.url("pulls", &[("head", &head), ("state", "all"), FULL_PAGES]);
    repository.api.list(url, "").map_err(|error| error.needing("`pull-requests: read`"))
}

fn is_at_commit(pull: &Value, run: &RunReply) -> bool {
    run.head_sha.is_some() && pull["head"]["sha"].as_str() == run.head_sha.as_deref()
}

fn was_open(pull: &Value, time: Option<Timestamp>) -> bool {
    let [created, closed] = ["created_at", "closed_at"].map(|key| fields::time(&pull[key]).ok().flatten());
    created.is_some() && created <= time && (closed.is_none() || closed >= time)
}

/// The pull requests from one run's branch, fetched when they are first needed.
#[derive(Default)]
pub struct Pulls(OnceLock<Result<Vec<Value>, ApiError>>);

impl Pulls {
    fn get(&self, repository: &Repository, run: &RunReply) -> Result<Vec<Value>, ApiError> {
        self.0.get_or_init(|| from_branch(repository, run)).clone()
    }

    /// The open pull request whose latest commit the run tested, or which it tested in the merge queue.
    pub fn current(&self, repository: &Repository, run: &RunReply) -> Result<Option<u64>, ApiError> {
        if let Some((_, number)) = run.head_branch.as_deref().and_then(run_link::merge_queue_entry) {
            return Ok(number.parse().ok());
        }
        let pulls = self.get(repository, run)?;
        let current = pulls.iter().find(|pull| is_at_commit(pull, run) && pull["state"] != "closed");
        Ok(current.and_then(|pull| pull["number"].as_u64()))
    }

    /// `branch`, and for a run of a pull request `change` and `base`.
    pub fn facts(&self, repository: &Repository, run: &RunReply) -> Result<Facts, ApiError> {
        let mut facts = Facts::new();
        let Some(branch) = &run.head_branch else { return Ok(facts) };
        Fact::Branch.set(&mut facts, Some(branch));
        if let Some((base, number)) = run_link::merge_queue_entry(branch) {
            Fact::Change.set(&mut facts, Some(number));
            Fact::Base.set(&mut facts, Some(base));
        }
        if run.event.as_deref().is_some_and(|event| !event.starts_with("pull_request")) {
            return Ok(facts);
        }
        let mut pulls = if_offered(self.get(repository, run))?;
        pulls.retain(|pull| is_at_commit(pull, run) || was_open(pull, run.created_at));
        let best = pulls.iter().min_by_key(|pull| (!is_at_commit(pull, run), pull["state"] == "closed"));
        if let Some(pull) = best {
            Fact::Change.set(&mut facts, pull["number"].as_u64());
            Fact::Base.set(&mut facts, pull["base"]["ref"].as_str());
        } else if let Some(owner) = fork_owner(repository, run) {
            // Without a change, a fork's `main` would pass for this repository's.
            Fact::Branch.set(&mut facts, Some(format!("{owner}:{branch}")));
        }
        Ok(facts)
    }
}
