//! What a scan found. Every output format is drawn from this one value.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::quarantine::Quarantine;
use super::words::words;
use super::{BugRef, Excerpt, Fact, Facts, Failure, RunResult, Similar};

/// The version of the JSON that commands print.
pub const REPORT_SCHEMA: u32 = 1;
/// That of the rules in `failure/fingerprint.rs`.
pub const FINGERPRINT_VERSION: u32 = 2;

words! {
    /// How much of a run's failure is explained.
    Verdict {
        /// The run says that it passed.
        Passed = "passed",
        /// Known causes explain everything that failed.
        Known = "known",
        /// A cause matched, and something else failed too.
        PartlyKnown = "partly-known",
        /// No cause matched, or the job got past all that did.
        Unknown = "unknown",
    }
}

impl Verdict {
    #[doc(hidden)]
    pub const WORDS: [&str; 4] = ["known", "partly-known", "unknown", "passed"];

    #[doc(hidden)]
    pub fn is_unexplained(self) -> bool {
        matches!(self, Self::Unknown | Self::PartlyKnown)
    }
}

words! {
    /// What a match means.
    Kind {
        /// It explains a failure.
        Cause = "cause",
        /// It is real trouble that has some other cause.
        Symptom = "symptom",
        /// It is known to be harmless.
        Noise = "noise",
    }
}

words! {
    /// The answer for one signature. Signatures that do not match are left out of a report.
    Status {
        /// Every clause holds.
        Matched = "matched",
        /// No clause is ruled out, but one cannot be decided.
        Inconclusive = "inconclusive",
    }
}

/// The result of scanning one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub schema: u32,
    /// The version of the rules that made its fingerprints. Reports of releases before 0.3 have none.
    #[serde(default)]
    pub fingerprint_version: Option<u32>,
    /// What was scanned.
    pub run: RunSummary,
    /// How much of the failure is explained.
    pub verdict: Verdict,
    /// Whether running the job again is the right response.
    pub retry: bool,
    /// Why it is not, although a cause or a flaky failure asks for it.
    #[serde(default)]
    pub retry_withheld: Option<String>,
    /// Whether the scan was told that a flaky failure is a reason to run the job again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retry_flaky: bool,
    /// False if the run passed, or if quarantines let all of its failures through.
    #[serde(default = "is_blocking")]
    pub blocking: bool,
    /// The quarantines that explain a failure, as they stood when the run was scanned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quarantines: Vec<Quarantine>,
    /// Why they do not let the run through, and what to change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarantine_withheld: Option<String>,
    /// Why its failed tests may not be all that is wrong, such as a runner that stopped early.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The ids and labels of matched causes and symptoms.
    pub labels: Vec<String>,
    /// What went wrong, the likeliest reason for the run's failure first.
    #[serde(default)]
    pub failures: Vec<Failure>,
    /// The errors of tests that passed when they were tried again. One is a `guess` if its runner did not show it.
    #[serde(default)]
    pub flakes: Vec<Failure>,
    /// Matched before inconclusive, then by kind, priority and id.
    pub findings: Vec<Finding>,
    /// What the run's results files say.
    pub tests: Tests,
    /// The lines of the failures that no cause explains, but for those in `tests`.
    #[serde(default)]
    pub unexplained: Vec<Excerpt>,
    /// Bugs that resemble what no cause explains. They never become labels.
    pub similar: Vec<Similar>,
    /// All that was skipped, cut short or unreadable.
    pub problems: Vec<Problem>,
}

fn is_blocking() -> bool {
    true
}

impl Report {
    #[doc(hidden)]
    pub fn new(run: RunSummary) -> Self {
        Self {
            schema: REPORT_SCHEMA,
            fingerprint_version: Some(FINGERPRINT_VERSION),
            run,
            verdict: Verdict::Unknown,
            retry: false,
            retry_withheld: None,
            retry_flaky: false,
            blocking: true,
            quarantines: Vec::new(),
            quarantine_withheld: None,
            doubt: None,
            labels: Vec::new(),
            failures: Vec::new(),
            flakes: Vec::new(),
            findings: Vec::new(),
            tests: Tests::default(),
            unexplained: Vec::new(),
            similar: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Without the causes that the job got past.
    #[doc(hidden)]
    pub fn matched(&self, kind: Kind) -> impl Iterator<Item = &Finding> {
        let matched =
            self.findings.iter().filter(|finding| finding.status == Status::Matched && !finding.recovered);
        matched.filter(move |finding| finding.kind == kind)
    }

    #[doc(hidden)]
    pub fn failure(&self, fingerprint: &str) -> Option<&Failure> {
        self.failures.iter().find(|failure| failure.fingerprint == fingerprint)
    }

    /// Takes it out, with all that it explained.
    #[doc(hidden)]
    pub fn remove_finding(&mut self, signature: &str) {
        let Some(place) = self.findings.iter().position(|finding| finding.signature == signature) else {
            return;
        };
        self.findings.remove(place);
        for failure in &mut self.failures {
            failure.keep_causes(|id| id != signature);
        }
        for test in &mut self.tests.failures {
            test.explained_by.retain(|id| id != signature);
        }
    }

    /// The same test in a results file.
    #[doc(hidden)]
    pub fn result_of(&self, failure: &Failure) -> Option<&FailedTest> {
        self.tests.failures.iter().find(|test| test.test_id.is_some() && test.test_id == failure.test_id)
    }

    #[doc(hidden)]
    pub fn unexplained_failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|failure| !failure.is_explained())
    }

    #[doc(hidden)]
    pub fn inconclusive(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.status == Status::Inconclusive)
    }
}

/// The identity and size of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunSummary {
    /// The paths or link that the scan was given.
    pub source: String,
    /// Facts read from the run or set by the user.
    pub facts: Facts,
    /// Files read, counting each member of an archive.
    pub files: u64,
    /// Bytes read, after unpacking.
    pub bytes: u64,
    /// A checksum of the start of each file, which tells runs of one size apart.
    #[serde(default)]
    pub digest: Option<String>,
}

impl RunSummary {
    #[doc(hidden)]
    pub fn fact(&self, fact: Fact) -> Option<&str> {
        fact.of(&self.facts)
    }

    #[doc(hidden)]
    pub fn result(&self) -> Option<RunResult> {
        RunResult::of(&self.facts)
    }

    /// Its `duration`, unless that is no number, or longer than a year.
    #[doc(hidden)]
    pub fn seconds(&self) -> Option<i64> {
        let seconds: f64 = self.fact(Fact::Duration)?.trim().parse().ok()?;
        (0.0..=366.0 * 86_400.0).contains(&seconds).then_some(seconds.round() as i64)
    }

    #[doc(hidden)]
    pub fn was_aborted(&self) -> bool {
        self.result() == Some(RunResult::Aborted)
    }
}

/// One signature that matched, or that could not be decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The signature's id.
    pub signature: String,
    /// The signature's title.
    pub title: String,
    /// What a match means.
    pub kind: Kind,
    /// Whether it matched.
    pub status: Status,
    /// Whether it is a cause that the job got past. Such a cause explains nothing and gives no label.
    #[serde(default)]
    pub recovered: bool,
    /// Whether its signature says that running the job again can help.
    #[serde(default)]
    pub retry: bool,
    /// Who looks after its signature's failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The last day of its signature's quarantine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub quarantine: Option<Date>,
    /// Why it is inconclusive, and what to collect.
    pub reason: Option<String>,
    /// Whether it matched in a version that should have the fix.
    pub regression: bool,
    /// The signature's own labels.
    pub labels: Vec<String>,
    /// What to do about it.
    pub workaround: Option<String>,
    /// The bugs that the signature names.
    pub bugs: Vec<BugRef>,
    /// How many hits of the first clause complete the signature.
    pub hits: u64,
    /// At most 100 of the hits, with at least one for every positive clause.
    pub evidence: Vec<Evidence>,
}

impl Finding {
    /// Whether it matched in a version that has the fix, or in a run that started after its bug was fixed.
    #[doc(hidden)]
    pub fn has_come_back(&self) -> bool {
        self.regression || self.bugs.iter().any(|bug| bug.fixed_before_run.is_some())
    }
}

/// A line, test or object that a clause matched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// The path within the run.
    pub file: String,
    /// The line, as `grep -n` counts.
    pub line: u64,
    /// At most 2,000 characters around the match, with secrets masked.
    pub text: String,
    /// The clause, counted from 0.
    pub clause: usize,
    /// The named groups of the clause's pattern.
    pub captures: BTreeMap<String, String>,
    /// The characters of `text` that matched.
    #[serde(default)]
    pub span: Range<usize>,
}

/// Counts of tests, and those that failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tests {
    /// All tests; the attempts of one test count once.
    pub total: u64,
    /// Tests that passed every time.
    pub passed: u64,
    /// Tests that never passed.
    pub failed: u64,
    /// Tests that both failed and passed.
    pub flaky: u64,
    /// Tests that did not run.
    pub skipped: u64,
    /// Every failed test.
    pub failures: Vec<FailedTest>,
    /// The names of the flaky tests.
    #[serde(default)]
    pub flakes: Vec<String>,
}

impl Tests {
    /// The failed tests that stand between a run and the verdict `known`.
    #[doc(hidden)]
    pub fn unexplained(&self) -> impl Iterator<Item = &FailedTest> {
        self.failures.iter().filter(|test| !test.wrapper && test.explained_by.is_empty())
    }
}

/// A test that never passed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailedTest {
    /// The test's name.
    pub name: String,
    /// Its class, package or file, if the results name one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// As in its failure.
    #[serde(default)]
    pub test_id: Option<String>,
    /// Its JUnit file.
    pub file: String,
    /// The line of its test case.
    #[serde(default)]
    pub line: u64,
    /// The start of its failure text, with secrets masked.
    #[serde(default)]
    pub message: String,
    /// Whether it only reports that a job step failed. Such a test does not affect the verdict.
    pub wrapper: bool,
    /// The matched causes that explain it.
    pub explained_by: Vec<String>,
}

/// Something that was skipped, cut short or unreadable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// The file of the run, the signature file, `the server` or `the database`.
    pub file: String,
    /// A stable name for the kind of problem, such as `truncated`.
    pub code: String,
    /// What happened, and what to do.
    pub message: String,
}

impl Problem {
    #[doc(hidden)]
    pub fn new(file: &str, code: &str, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), code: code.to_owned(), message: message.into() }
    }
}

/// The kinds of [`Problem`]. A report holds the word, so that it can hold those of a later version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProblemCode {
    Truncated,
    Corrupt,
    Malformed,
    Unsupported,
    Unreadable,
    Link,
    SpecialFile,
    LongLine,
    Limit,
    Signature,
    Unavailable,
}

impl ProblemCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Truncated => "truncated",
            Self::Corrupt => "corrupt",
            Self::Malformed => "malformed",
            Self::Unsupported => "unsupported",
            Self::Unreadable => "unreadable",
            Self::Link => "link",
            Self::SpecialFile => "special-file",
            Self::LongLine => "long-line",
            Self::Limit => "limit",
            Self::Signature => "signature",
            Self::Unavailable => "unavailable",
        }
    }
}
