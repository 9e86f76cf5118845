//! The facts of a job of CircleCI.

use bugsig_core::model::Fact;

use super::ci::{CiSystem, Environment, Found};

pub const SYSTEM: CiSystem = CiSystem::new("CircleCI", "CIRCLECI", facts);

fn facts(get: Environment) -> Found {
    let project = get("CIRCLE_PROJECT_USERNAME").zip(get("CIRCLE_PROJECT_REPONAME"));
    let change = get("CIRCLE_PULL_REQUEST").and_then(|url| url.rsplit('/').next().map(str::to_owned));
    vec![
        (Fact::Project, project.map(|(owner, name)| format!("{owner}/{name}"))),
        (Fact::Job, get("CIRCLE_JOB")),
        (Fact::Url, get("CIRCLE_BUILD_URL")),
        (Fact::Branch, get("CIRCLE_BRANCH")),
        (Fact::Commit, get("CIRCLE_SHA1")),
        (Fact::Change, get("CIRCLE_PR_NUMBER").or(change)),
    ]
}
