//! Holds what a JUnit suite lists against what its own totals count.

use foldhash::HashMap;

use super::case::Outcome;
use super::xml::Element;

#[derive(Default)]
pub struct Totals {
    /// Its `failures` and `errors`, if it states any.
    counted: Option<u64>,
    failures: Option<u64>,
    /// The failures in it so far. Each failed attempt is one, since Surefire counts them so.
    listed: u64,
    failed_cases: u64,
    /// Its failed cases, by their identity.
    namesakes: HashMap<u64, Namesakes>,
}

#[derive(Default)]
struct Namesakes {
    /// Where the failed ones are kept.
    failed: Vec<usize>,
    has_last_passed: bool,
}

impl Totals {
    pub fn of(suite: &Element) -> Self {
        let counted = suite.total(&["failures", "errors"]);
        let failures = suite.total(&["failures"]);
        Self { counted, failures, ..Self::default() }
    }

    /// Takes in a suite that this one holds. Its own `errors` then tell nothing: gotestsum's are lines of output.
    pub fn include(&mut self, inner: &Self) {
        self.counted = self.failures;
        self.listed += inner.listed + inner.unlisted();
        self.failed_cases += inner.failed_cases;
    }

    /// Takes in a case that lists this many failures.
    pub fn count(&mut self, outcome: Outcome, failures: u64) {
        let failed = u64::from(outcome == Outcome::Failed);
        self.failed_cases += failed;
        self.listed += failures.max(failed);
    }

    /// Notes a case that may be an attempt of an earlier one, or only its namesake.
    pub fn note(&mut self, identity: u64, outcome: Outcome, kept: Option<usize>) {
        if outcome == Outcome::Failed && kept.is_some() {
            self.namesakes.entry(identity).or_default().failed.extend(kept);
        }
        if outcome != Outcome::Skipped
            && let Some(namesakes) = self.namesakes.get_mut(&identity)
        {
            namesakes.has_last_passed = outcome == Outcome::Passed;
        }
    }

    pub fn unlisted(&self) -> u64 {
        self.counted.unwrap_or(0).saturating_sub(self.listed)
    }

    /// The failed attempts of each flaky test. They are attempts only if the totals leave out just those failures.
    ///
    /// A suite lists `pay` as failed and then as passed, and `ship` as failed. With `failures="1"`, `pay` was
    /// retried. With `failures="2"`, two tests are named `pay`.
    pub fn take_retried(&mut self) -> Vec<Vec<usize>> {
        let passed = std::mem::take(&mut self.namesakes).into_values().filter(|own| own.has_last_passed);
        let retried: Vec<Vec<usize>> = passed.map(|own| own.failed).collect();
        let others = self.failed_cases.saturating_sub(retried.iter().map(Vec::len).sum::<usize>() as u64);
        if self.counted == Some(others) { retried } else { Vec::new() }
    }
}
