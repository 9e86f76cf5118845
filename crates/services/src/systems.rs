//! The CI systems that bugsig knows. Their step markers are in `failure/steps`, which needs no network.

use bugsig_core::model::Facts;

use super::ci::{CiSystem, Environment};
use super::{azure, bitbucket, buildkite, circleci, github, gitlab, jenkins, prow, teamcity};

/// Prow can run its jobs on Jenkins, and a project on the others may be called `job`. So Jenkins is asked last.
pub const SYSTEMS: [CiSystem; 9] = [
    prow::SYSTEM,
    github::SYSTEM,
    gitlab::SYSTEM,
    buildkite::SYSTEM,
    azure::SYSTEM,
    circleci::SYSTEM,
    teamcity::SYSTEM,
    bitbucket::SYSTEM,
    jenkins::SYSTEM,
];

/// The facts of the job that this program runs in. `None` outside a CI system that is known.
pub fn ci_facts(get: Environment) -> Option<Facts> {
    let system = SYSTEMS.iter().find(|system| get(system.variable).is_some())?;
    Some(
        (system.facts)(get)
            .into_iter()
            .filter_map(|(fact, value)| Some((fact.to_string(), value?)))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    /// Both sides are `NAME=VALUE` words.
    fn facts(environment: &str) -> Option<String> {
        let get = |name: &str| {
            environment
                .split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
                .map(str::to_owned)
        };
        let pairs = super::ci_facts(&get)?.into_iter().map(|(fact, value)| format!("{fact}={value}"));
        Some(pairs.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_system_tells_its_facts() {
        for (environment, wanted) in [
            (
                "GITHUB_ACTIONS=true GITHUB_JOB=unit GITHUB_REPOSITORY=o/r GITHUB_RUN_ID=5 GITHUB_RUN_ATTEMPT=2 \
                 GITHUB_REF=refs/pull/7/merge GITHUB_REF_NAME=7/merge GITHUB_HEAD_REF=fix GITHUB_BASE_REF=main GITHUB_SHA=a1",
                "attempt=2 base=main branch=fix change=7 commit=a1 job=unit project=o/r url=https://github.com/o/r/actions/runs/5",
            ),
            (
                "GITHUB_ACTIONS=true GITHUB_REF_NAME=gh-readonly-queue/main/pr-7-a1",
                "attempt=1 base=main branch=gh-readonly-queue/main/pr-7-a1 change=7",
            ),
            ("GITHUB_ACTIONS=true GITHUB_REF=refs/heads/rel/2", "attempt=1 branch=rel/2"),
            (
                "GITLAB_CI=true CI_JOB_NAME=unit CI_JOB_STATUS=running CI_COMMIT_REF_NAME=fix CI_COMMIT_SHA=a1 \
                 CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
                "base=main branch=fix change=7 commit=a1 job=unit",
            ),
            (
                "JENKINS_URL=x JOB_NAME=shop/PR-7 BRANCH_NAME=PR-7 CHANGE_ID=7 CHANGE_BRANCH=fix CHANGE_TARGET=main",
                "base=main branch=fix change=7 job=shop",
            ),
            ("JENKINS_URL=x JOB_NAME=shop/unit GIT_BRANCH=origin/main", "branch=main job=shop/unit"),
            (
                "BUILDKITE=true BUILDKITE_LABEL=unit BUILDKITE_BUILD_URL=u BUILDKITE_JOB_ID=j BUILDKITE_BRANCH=main \
                 BUILDKITE_PULL_REQUEST=false BUILDKITE_RETRY_COUNT=1 BUILDKITE_COMMIT=HEAD",
                "attempt=2 branch=main job=unit url=u#j",
            ),
            (
                "TF_BUILD=True SYSTEM_COLLECTIONURI=c/ SYSTEM_TEAMPROJECT=p BUILD_BUILDID=5 \
                 BUILD_SOURCEBRANCH=refs/pull/7/merge SYSTEM_PULLREQUEST_SOURCEBRANCH=refs/heads/fix \
                 SYSTEM_PULLREQUEST_PULLREQUESTID=7 SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main",
                "attempt=1 base=main branch=fix change=7 url=c/p/_build/results?buildId=5",
            ),
            (
                "JENKINS_URL=x PROW_JOB_ID=i BUILD_ID=5 JOB_NAME=e2e PULL_NUMBER=7 PULL_PULL_SHA=a1 PULL_BASE_REF=main",
                "base=main build=5 change=7 commit=a1 job=e2e",
            ),
            (
                "CIRCLECI=true CIRCLE_JOB=unit CIRCLE_PROJECT_USERNAME=o CIRCLE_PROJECT_REPONAME=r CIRCLE_BRANCH=fix \
                 CIRCLE_SHA1=a1 CIRCLE_PULL_REQUEST=https://github.com/o/r/pull/7 CIRCLE_BUILD_URL=u",
                "branch=fix change=7 commit=a1 job=unit project=o/r url=u",
            ),
            (
                "TEAMCITY_VERSION=2026.1 TEAMCITY_PROJECT_NAME=shop TEAMCITY_BUILDCONF_NAME=unit BUILD_NUMBER=5 BUILD_VCS_NUMBER=a1",
                "build=5 commit=a1 job=unit project=shop",
            ),
            (
                "BITBUCKET_BUILD_NUMBER=5 BITBUCKET_REPO_FULL_NAME=o/r BITBUCKET_BRANCH=fix BITBUCKET_PR_ID=7 \
                 BITBUCKET_PR_DESTINATION_BRANCH=main",
                "base=main branch=fix change=7 project=o/r url=https://bitbucket.org/o/r/pipelines/results/5",
            ),
        ] {
            assert_eq!(facts(environment).unwrap(), wanted);
        }
        assert_eq!(facts("CI=true"), None);
    }
}
