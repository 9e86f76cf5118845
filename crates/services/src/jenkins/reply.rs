//! A build as Jenkins gives it. Most of what is known of one lies in the `actions` that plugins add.

use std::collections::BTreeMap;

use bugsig_core::input::{Case, Outcome, message_and_trace};
use bugsig_core::model::bug_id::is_number;
use bugsig_core::model::{Fact, Facts, RunResult};
use bugsig_exports::fields::{self, items, text};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

/// The parameters in which the plugins for GitHub, GitLab and Gerrit describe a change.
const CHANGE_PARAMETERS: [(Fact, [&str; 4]); 3] = [
    (Fact::Change, ["CHANGE_ID", "ghprbPullId", "gitlabMergeRequestIid", "GERRIT_CHANGE_NUMBER"]),
    (Fact::Base, ["CHANGE_TARGET", "ghprbTargetBranch", "gitlabTargetBranch", "GERRIT_BRANCH"]),
    (Fact::Branch, ["CHANGE_BRANCH", "ghprbSourceBranch", "gitlabSourceBranch", "BRANCH_NAME"]),
];
/// The causes of a build that somebody asked for, as a rerun does.
const REQUESTS: [&str; 5] = ["UserIdCause", "RemoteCause", "ReplayCause", "RebuildCause", "NaginatorCause"];

#[derive(Deserialize)]
pub struct BuildReply {
    pub number: u64,
    result: Option<String>,
    #[serde(default)]
    pub building: bool,
    timestamp: Option<i64>,
    /// In milliseconds, and 0 while it runs.
    duration: Option<u64>,
    #[serde(default)]
    actions: Vec<Value>,
    #[serde(default)]
    pub artifacts: Vec<Value>,
}

impl BuildReply {
    /// A pipeline may have its result while its last steps run.
    pub fn outcome(&self) -> Option<RunResult> {
        match self.result.as_deref()? {
            "SUCCESS" if self.building => None,
            "SUCCESS" => Some(RunResult::Passed),
            "FAILURE" | "UNSTABLE" => Some(RunResult::Failed),
            _ => Some(RunResult::Aborted),
        }
    }

    fn in_actions<'a>(&'a self, list: &'a str) -> impl Iterator<Item = &'a Value> {
        self.actions.iter().flat_map(move |action| fields::items(&action[list]))
    }

    /// Passwords and files show no value, and are left out.
    pub fn parameters(&self) -> BTreeMap<String, String> {
        let mut parameters = BTreeMap::new();
        for parameter in self.in_actions("parameters") {
            let value = match &parameter["value"] {
                Value::String(text) => text.clone(),
                plain @ (Value::Bool(_) | Value::Number(_)) => plain.to_string(),
                _ => continue,
            };
            parameters.insert(fields::text(&parameter["name"]), value);
        }
        parameters
    }

    pub fn has_parameters(&self) -> bool {
        self.in_actions("parameters").next().is_some()
    }

    /// That of a pull request. Otherwise the last, since shared libraries are checked out first.
    fn checkout(&self) -> &Value {
        let checkouts = || self.actions.iter().filter(|action| action["lastBuiltRevision"].is_object());
        let is_of_change =
            |own: &&Value| change_number(&text(&own["lastBuiltRevision"]["branch"][0]["name"])).is_some();
        checkouts().find(is_of_change).or(checkouts().next_back()).unwrap_or(&Value::Null)
    }

    /// A pull request is merged with its base anew in each build. `lastBuiltRevision` is then that merge, and
    /// the commit that was pushed is the `marked` one.
    fn commit(&self) -> Option<&str> {
        let checkout = self.checkout();
        let mut branches =
            checkout["buildsByBranchName"].as_object().into_iter().flat_map(|all| all.values());
        let own = branches.find(|branch| branch["buildNumber"] == self.number);
        own.and_then(|own| own["marked"]["SHA1"].as_str()).or(checkout["lastBuiltRevision"]["SHA1"].as_str())
    }

    fn branch(&self) -> Option<&str> {
        let name = self.checkout()["lastBuiltRevision"]["branch"][0]["name"].as_str()?;
        Some(
            name.trim_start_matches("refs/remotes/")
                .trim_start_matches("refs/heads/")
                .trim_start_matches("origin/"),
        )
    }

    pub fn remote(&self) -> Option<&str> {
        self.checkout()["remoteUrls"][0].as_str()
    }

    /// Whether somebody asked for it, as a rerun does. A nightly build that fails again is no rerun.
    pub fn was_requested(&self) -> bool {
        let causes: Vec<&str> =
            self.in_actions("causes").filter_map(|cause| cause["_class"].as_str()).collect();
        match causes[..] {
            [] => self.commit().is_some(),
            _ => causes.iter().any(|cause| REQUESTS.iter().any(|request| cause.ends_with(request))),
        }
    }

    /// Whether both build one branch with the same parameters, at whichever commits.
    pub fn is_like(&self, other: &Self) -> bool {
        may_be_equal(self.branch(), other.branch()) && self.lasting_parameters() == other.lasting_parameters()
    }

    /// Without those in which a plugin describes one push of a change.
    fn lasting_parameters(&self) -> BTreeMap<String, String> {
        let mut parameters = self.parameters();
        let (_, change_names) = CHANGE_PARAMETERS[0];
        if change_names.iter().any(|name| parameters.contains_key(*name)) {
            let is_of_push = |name: &str| {
                ["ghprb", "gitlab", "GERRIT_", "sha1"].iter().any(|start| name.starts_with(start))
            };
            parameters.retain(|name, _| change_names.contains(&name.as_str()) || !is_of_push(name));
        }
        parameters
    }

    pub fn may_have_commit_of(&self, other: &Self) -> bool {
        may_be_equal(self.commit(), other.commit())
    }

    /// The job's name, and the build's facts. In a multibranch project `shop/main` and `shop/PR-12` are the one
    /// job `shop`, so that the history can compare them.
    pub fn name_and_facts(&self, names: &[String]) -> (String, Facts) {
        let mut facts = Facts::new();
        Fact::Started
            .set(&mut facts, self.timestamp.and_then(|time| Timestamp::from_second(time / 1000).ok()));
        Fact::Duration.set(&mut facts, self.duration.filter(|time| *time > 0).map(|time| time / 1000));
        Fact::Commit.set(&mut facts, self.commit());
        Fact::Branch.set(&mut facts, self.branch());
        let parameters = self.parameters();
        for (fact, candidates) in CHANGE_PARAMETERS {
            fact.set(&mut facts, candidates.iter().find_map(|name| parameters.get(*name)));
        }
        let Some((leaf, project)) = names.split_last().filter(|(_, project)| !project.is_empty()) else {
            return (names.join("/"), facts);
        };
        let change = change_number(leaf);
        let is_of_branch_project =
            self.actions.iter().any(|action| action["_class"] == "jenkins.scm.api.SCMRevisionAction");
        if change.is_none() && !is_of_branch_project && self.branch() != Some(leaf) {
            return (names.join("/"), facts);
        }
        if !parameters.contains_key("CHANGE_BRANCH") {
            Fact::Branch.set(&mut facts, Some(leaf));
        }
        Fact::Change.set(&mut facts, change);
        (project.join("/"), facts)
    }
}

/// A build that failed before its checkout has no commit and no branch.
fn may_be_equal(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

/// 12 for the jobs `PR-12`, `MR-12` and `PR-12-merge`.
fn change_number(job: &str) -> Option<&str> {
    let rest = job.strip_prefix("PR-").or(job.strip_prefix("MR-"))?;
    rest.split('-').next().filter(|number| is_number(number))
}

/// The tests that the JUnit plugin has recorded. A matrix or Maven build gathers the reports of its parts.
pub fn cases(report: &Value) -> Vec<Case> {
    let mut all = Vec::new();
    for suite in items(&report["suites"]) {
        for case in items(&suite["cases"]) {
            all.push(Case {
                scope: text(&suite["name"]),
                class: text(&case["className"]),
                name: text(&case["name"]),
                outcome: outcome(case),
                failure: message_and_trace(&text(&case["errorDetails"]), &text(&case["errorStackTrace"])),
                output: [text(&case["stdout"]), text(&case["stderr"])].join("\n"),
                ..Case::default()
            });
        }
    }
    for child in items(&report["childReports"]) {
        all.extend(cases(&child["result"]));
    }
    all
}

fn outcome(case: &Value) -> Outcome {
    match case["status"].as_str() {
        Some("FAILED" | "REGRESSION") => Outcome::Failed,
        Some("SKIPPED") => Outcome::Skipped,
        _ if !items(&case["flakyFailures"]).is_empty() => Outcome::Flaky,
        _ => Outcome::Passed,
    }
}
