//! What is known about a run as a whole.

use std::collections::BTreeMap;

use super::words::words;

/// Each fact by its name: `version`, `platform`, `result`, and any that a user chooses.
pub type Facts = BTreeMap<String, String>;

words! {
    /// The facts that bugsig itself finds or reads.
    Fact {
        Result = "result",
        Started = "started",
        /// In seconds.
        Duration = "duration",
        Project = "project",
        Workflow = "workflow",
        Job = "job",
        Url = "url",
        Attempt = "attempt",
        /// Counts the times that one `bugsig run` started its command.
        Try = "try",
        /// That of the command which `bugsig run` started.
        ExitStatus = "exit_status",
        /// Prow's id of a run, since it tells a job no link.
        Build = "build",
        Branch = "branch",
        Commit = "commit",
        /// The number of a pull or merge request.
        Change = "change",
        /// The branch that a change is for.
        Base = "base",
        FailedStep = "failed_step",
        Stage = "stage",
        FailureReason = "failure_reason",
        AllowFailure = "allow_failure",
        Version = "version",
        UpgradedFrom = "upgraded_from",
        Platform = "platform",
        Network = "network",
    }
}

words! {
    /// How a job ended.
    RunResult {
        Passed = "passed",
        Failed = "failed",
        Aborted = "aborted",
    }
}

impl Fact {
    /// An empty fact counts as none, since `--fact change=$PR` is empty on a branch.
    pub fn of(self, facts: &Facts) -> Option<&str> {
        facts.get(self.as_str()).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn set(self, facts: &mut Facts, value: Option<impl ToString>) {
        if let Some(value) = value.map(|value| value.to_string()).filter(|value| !value.is_empty()) {
            facts.insert(self.as_str().to_owned(), value);
        }
    }
}

impl RunResult {
    pub fn of(facts: &Facts) -> Option<Self> {
        let word = Fact::Result.of(facts)?;
        [Self::Passed, Self::Failed, Self::Aborted].into_iter().find(|result| result.as_str() == word)
    }
}
