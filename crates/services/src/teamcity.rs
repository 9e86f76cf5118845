//! The facts of a job of TeamCity.

use bugsig_core::model::Fact;

use super::ci::{CiSystem, Environment, Found};

pub const SYSTEM: CiSystem = CiSystem::new("TeamCity", "TEAMCITY_VERSION", facts);

fn facts(get: Environment) -> Found {
    vec![
        (Fact::Project, get("TEAMCITY_PROJECT_NAME")),
        (Fact::Job, get("TEAMCITY_BUILDCONF_NAME")),
        (Fact::Url, get("BUILD_URL")),
        (Fact::Build, get("BUILD_NUMBER")),
        (Fact::Commit, get("BUILD_VCS_NUMBER")),
    ]
}
