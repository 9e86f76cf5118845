//! Lists of workflow runs.

use super::client::Repository;
use super::replies::{READ_ACTIONS, RunReply, agrees};
use crate::api::FULL_PAGES;
use crate::api_error::ApiError;

fn path(workflow: Option<impl ToString>) -> String {
    workflow.map_or("actions/runs".to_owned(), |id| format!("actions/workflows/{}/runs", id.to_string()))
}

/// The latest runs that have finished, of one workflow or of all.
pub fn latest(
    repository: &Repository,
    workflow: Option<impl ToString>,
    branch: Option<&str>,
    count: usize,
) -> Result<Vec<RunReply>, ApiError> {
    let mut query = vec![("status", "completed"), FULL_PAGES];
    query.extend(branch.map(|branch| ("branch", branch)));
    // GitHub also lists the forks' branches of that name.
    let is_wanted = |run: &RunReply| run.is_finished() && (branch.is_none() || !run.is_of_fork());
    let is_enough = |runs: &[RunReply]| runs.iter().filter(|run| is_wanted(run)).count() >= count;
    let runs =
        repository.api.list_until(repository.url(&path(workflow), &query), "/workflow_runs", is_enough);
    let runs = runs.map_err(|error| error.needing(READ_ACTIONS))?;
    Ok(runs.into_iter().filter(is_wanted).take(count).collect())
}

/// The newest run with this one's workflow, branch and event, as it is now. It may be this one.
pub fn newest_like(repository: &Repository, run: &RunReply) -> Result<RunReply, ApiError> {
    let mut query = vec![FULL_PAGES];
    query.extend(run.head_branch.as_deref().map(|branch| ("branch", branch)));
    query.extend(run.event.as_deref().map(|event| ("event", event)));
    let is_like = |other: &RunReply| {
        (other.workflow_id, &other.head_branch, &other.event)
            == (run.workflow_id, &run.head_branch, &run.event)
            && agrees(&other.head_repository["id"], &run.head_repository["id"])
    };
    let url = repository.url(&path(run.workflow_id), &query);
    let runs = repository.api.list_until(url, "/workflow_runs", |runs| runs.iter().any(is_like));
    let runs = runs.map_err(|error| error.needing(READ_ACTIONS))?;
    let newest = runs.into_iter().filter(is_like).max_by_key(|other| other.id);
    // The list can lag behind its runs.
    newest.filter(|newest| newest.id >= run.id).map_or_else(|| get(repository, run.id), Ok)
}

pub fn get(repository: &Repository, id: u64) -> Result<RunReply, ApiError> {
    let url = repository.url(&format!("actions/runs/{id}"), &[]);
    repository.api.get_as(&url).map_err(|error| error.needing(READ_ACTIONS))
}
