//! The facts of a job of Bitbucket.

use bugsig_core::model::Fact;

use super::ci::{CiSystem, Environment, Found};

pub const SYSTEM: CiSystem = CiSystem::new("Bitbucket", "BITBUCKET_BUILD_NUMBER", facts);

fn facts(get: Environment) -> Found {
    // A step is not told its name. With the link of the whole pipeline, its steps count as the legs of one job.
    let pipeline = get("BITBUCKET_REPO_FULL_NAME").zip(get("BITBUCKET_BUILD_NUMBER"));
    vec![
        (Fact::Project, get("BITBUCKET_REPO_FULL_NAME")),
        (
            Fact::Url,
            pipeline.map(|(name, number)| format!("https://bitbucket.org/{name}/pipelines/results/{number}")),
        ),
        (Fact::Attempt, get("BITBUCKET_STEP_RUN_NUMBER")),
        (Fact::Branch, get("BITBUCKET_BRANCH")),
        (Fact::Commit, get("BITBUCKET_COMMIT")),
        (Fact::Change, get("BITBUCKET_PR_ID")),
        (Fact::Base, get("BITBUCKET_PR_DESTINATION_BRANCH")),
    ]
}
