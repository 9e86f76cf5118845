//! One thing that went wrong in a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bug::Similar;
use super::history::{History, HistoryOrNothing, HistoryStatus};
use super::words::words;

/// A failed test, a compiler's or linter's errors, a crash, or the error with which a step ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The path within the run.
    pub file: String,
    /// The line that says why, as `grep -n` counts. In a results file, the line of the test.
    pub line: u64,
    /// That line's own text, with secrets masked.
    pub text: String,
    /// Whether no line said why, so that `text` is only the step's last words.
    #[serde(default)]
    pub guess: bool,
    /// The step of the job.
    pub step: Option<String>,
    /// The test that failed, with its class or file where the runner names one.
    pub test: Option<String>,
    /// The same for this test in any run, from a log or from a results file.
    #[serde(default)]
    pub test_id: Option<String>,
    /// The tool that reported it.
    pub tool: Option<String>,
    /// The place in the project's source that it names.
    #[serde(default)]
    pub location: Option<Location>,
    /// What a person must read: at most 40 consecutive lines, with secrets masked.
    pub excerpt: Passage,
    /// The same for this failure in any run.
    pub fingerprint: String,
    /// The causes that explain it.
    pub explained_by: Vec<String>,
    /// The rule by which each of them does. Reports of releases before 0.3 have none.
    #[serde(default)]
    pub proofs: Vec<Proof>,
    /// Whether a quarantine that was in force explains it. The run may block all the same.
    #[serde(default)]
    pub quarantined: bool,
    /// Who looks after it: the owners of its causes, or else its `code_owners`.
    #[serde(default)]
    pub owners: Vec<String>,
    /// The owners that CODEOWNERS gives its test's or its source's file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub code_owners: Vec<String>,
    /// What else went wrong in its step or test. These join the run's failures once this one is explained.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<Failure>,
    /// Bugs that resemble it. They never become labels.
    #[serde(default)]
    pub similar: Vec<Similar>,
    /// Whether it was compared with a database's bugs. If so, an empty `similar` means that none looks the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_compared: bool,
    /// What earlier runs say about it. While none is recorded it is `None`, and `{}` in JSON.
    #[serde(
        default,
        serialize_with = "HistoryOrNothing::serialize",
        deserialize_with = "HistoryOrNothing::deserialize"
    )]
    #[schemars(with = "HistoryOrNothing")]
    pub history: Option<History>,
}

impl Failure {
    #[doc(hidden)]
    pub fn new(file: &str, line: u64, text: String) -> Self {
        Self {
            file: file.to_owned(),
            line,
            excerpt: Passage::new(line, text.clone()),
            text,
            guess: false,
            step: None,
            test: None,
            test_id: None,
            tool: None,
            location: None,
            fingerprint: String::new(),
            explained_by: Vec::new(),
            proofs: Vec::new(),
            quarantined: false,
            owners: Vec::new(),
            code_owners: Vec::new(),
            beside: Vec::new(),
            similar: Vec::new(),
            was_compared: false,
            history: None,
        }
    }

    #[doc(hidden)]
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.fingerprint, &self.test_id) == (&other.fingerprint, &other.test_id)
    }

    #[doc(hidden)]
    pub fn is_flaky(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.status == HistoryStatus::Flaky)
    }

    #[doc(hidden)]
    pub fn is_broken(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.status == HistoryStatus::Broken)
    }

    #[doc(hidden)]
    pub fn is_explained(&self) -> bool {
        !self.explained_by.is_empty()
    }

    /// `rule` is `None` for an explanation that an earlier release gave.
    #[doc(hidden)]
    pub fn explain(&mut self, signature: &str, rule: Option<Rule>) {
        if !self.explained_by.iter().any(|own| own == signature) {
            self.explained_by.push(signature.to_owned());
            self.proofs.extend(rule.map(|rule| Proof { signature: signature.to_owned(), rule }));
        }
    }

    #[doc(hidden)]
    pub fn keep_causes(&mut self, stays: impl Fn(&String) -> bool) {
        self.explained_by.retain(&stays);
        self.proofs.retain(|proof| stays(&proof.signature));
    }

    #[doc(hidden)]
    pub fn rule_of(&self, signature: &str) -> Option<Rule> {
        self.proofs.iter().find(|proof| proof.signature == signature).map(|proof| proof.rule)
    }
}

/// Why one cause explains a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    /// The cause's id.
    pub signature: String,
    /// The rule that holds.
    pub rule: Rule,
}

words! {
    /// Why a cause explains a failure.
    Rule {
        /// It has a hit in the failure's own message, or in that message's chain of causes.
        Message = "message",
        /// It has a hit on the test itself: a `test` clause, or the line that names the test.
        Test = "test",
        /// One of its `explains` patterns matches the test's name or the failure's text.
        Explains = "explains",
        /// The failure repeats its error, or names the very thing that could not be fetched.
        Retold = "retold",
        /// It is a label that has the failure's fingerprint.
        Label = "label",
    }
}

/// A line of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    /// The path within the run.
    pub file: String,
    /// The line, as `grep -n` counts.
    pub line: u64,
    /// Its text, shortened and with secrets masked.
    pub text: String,
}

/// Consecutive lines of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    /// The number of the first.
    pub line: u64,
    /// The lines, without the prefixes of whatever carried them.
    pub text: String,
}

impl Passage {
    #[doc(hidden)]
    pub fn new(line: u64, text: String) -> Self {
        Self { line, text }
    }
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The path as the tool printed it.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
}

impl Location {
    #[doc(hidden)]
    pub fn new(file: &str, line: u64) -> Self {
        Self { file: file.to_owned(), line }
    }
}
