//! The failed tests of one step. A runner reports each several times, and a rerun may get past it.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::sighting::{Kind, Sighting};
use super::tools::ginkgo;
use crate::model::TestId;

/// More would help nobody, and they would take memory without bound.
pub const MOST_TESTS: usize = 1000;
/// A runner reports each test a few times.
const MOST_REPORTS: usize = 10 * MOST_TESTS;

struct Listed {
    name: TestId,
    candidate: Candidate,
    /// The kind of each of its reports, and how many tallies came before that.
    reports: Vec<(Kind, usize)>,
}

impl Listed {
    /// Each of a runner's workers may report one test, and the tally counts them all.
    fn times_failed(&self) -> usize {
        let count = |kind| self.reports.iter().filter(|report| report.0 == kind).count();
        count(Kind::Test).max(count(Kind::FailedName))
    }
}

#[derive(Default)]
pub struct FailedTests {
    listed: Vec<Listed>,
    /// With their suites.
    flaky: Vec<(TestId, Option<String>)>,
    /// What was reported of them, and of the tests that were tried again.
    flakes: Vec<Candidate>,
    reports: usize,
    /// A tally ends a runner's run. The tests of the next run are other tests, whatever their names.
    runs: usize,
    /// The texts of the tallies, since a log may show one twice.
    tallies: HashSet<String>,
    pub counted: usize,
    last_tally: Option<Candidate>,
    hosts: ginkgo::Hosts,
    /// The last line that says that a failed test passed after all, or 0.
    pub last_rerun: u64,
    /// The last line with a test that passed, or with a tally.
    pub last_result: u64,
    /// Whether a tally came after the last report.
    is_tallied: bool,
    pub is_cut_short: bool,
}

impl FailedTests {
    pub fn add(&mut self, sighting: &Sighting) {
        self.reports += 1;
        self.is_tallied = false;
        if self.listed.len() == MOST_TESTS || self.reports > MOST_REPORTS {
            self.is_cut_short = true;
            return;
        }
        let name = TestId::new("", sighting.test.as_deref().unwrap_or_default());
        let is_flaky = |(flaky, suite): &(TestId, Option<String>)| {
            flaky.may_be(&name) && may_be_one_suite(suite.as_deref(), sighting.suite)
        };
        if self.hosts.is_host(sighting) {
            return;
        }
        let new = Candidate::new(sighting);
        if new.kind == Kind::Retried || self.flaky.iter().any(is_flaky) {
            return self.flakes.push(new);
        }
        let is_of_earlier_run =
            |old: &Listed| old.reports.iter().any(|&(kind, run)| kind == new.kind && run < self.runs);
        let repeated = self.listed.iter_mut().filter(|old| {
            old.name.may_be(&name) && !is_of_earlier_run(old) && is_repeat(&old.candidate, &new)
        });
        // Tests of one name are summed up in the order in which they were reported.
        match repeated.min_by_key(|old| old.reports.len()) {
            Some(old) => {
                old.reports.push((new.kind, self.runs));
                merge(&mut old.candidate, new);
            }
            None => self.listed.push(Listed { name, reports: vec![(new.kind, self.runs)], candidate: new }),
        }
    }

    pub fn tally(&mut self, tally: &Sighting, count: usize) {
        self.runs += 1;
        self.is_tallied = true;
        self.last_result = tally.line.number;
        if count > 0 && self.tallies.len() < MOST_REPORTS && self.tallies.insert(tally.message.to_owned()) {
            self.counted += count;
            self.last_tally = Some(Candidate::new(tally));
        }
    }

    pub fn pass(&mut self, passed: &Sighting) {
        // After a tally it is of another run, and an error between the two is no test's.
        if !self.is_tallied {
            self.last_result = passed.line.number;
        }
        if passed.test.is_none() {
            return;
        }
        let is_same = |Listed { candidate: old, .. }: &mut Listed| {
            (&old.test, old.tool.as_deref(), old.suite.as_deref())
                == (&passed.test, passed.tool, passed.suite)
        };
        for old in self.listed.extract_if(.., is_same) {
            self.flakes.push(old.candidate);
            self.last_rerun = passed.line.number;
        }
    }

    pub fn mark_flaky(&mut self, flaky: &Sighting) {
        let name = TestId::new("", flaky.test.as_deref().unwrap_or_default());
        let is_same = |old: &mut Listed| {
            old.name.may_be(&name) && may_be_one_suite(old.candidate.suite.as_deref(), flaky.suite)
        };
        self.flakes.extend(self.listed.extract_if(.., is_same).map(|old| old.candidate));
        self.last_rerun = flaky.line.number;
        if self.flaky.len() < MOST_TESTS {
            self.flaky.push((name, flaky.suite.map(str::to_owned)));
            self.flakes.push(Candidate::new(flaky));
        }
    }

    /// The errors that a retry got past. A test whose error was not shown has only its name, as a guess.
    pub fn take_flakes(&mut self) -> Vec<Candidate> {
        let has_error = |flake: &Candidate| matches!(flake.kind, Kind::Test | Kind::Harness | Kind::Retried);
        let mut all = std::mem::take(&mut self.flakes);
        all.sort_by_key(|flake| !has_error(flake));
        let mut flakes = Vec::new();
        let mut names = Vec::<TestId>::new();
        for mut flake in all {
            let Some(name) = flake.test.as_deref().map(|name| TestId::new("", name)) else { continue };
            let has_failed =
                flake.kind == Kind::Retried && self.listed.iter().any(|old| old.name.may_be(&name));
            if has_failed || (!has_error(&flake) && names.iter().any(|known| known.may_be(&name))) {
                continue;
            }
            flake.kind = if has_error(&flake) { Kind::Test } else { Kind::LastLines };
            flakes.push(flake);
            names.push(name);
        }
        flakes
    }

    /// The last tally, with the number of failed tests that were counted and not found, if there are any.
    pub fn unfound(&mut self) -> Option<Candidate> {
        let found = self.listed.iter().map(Listed::times_failed).sum();
        let unfound = self.counted.checked_sub(found).filter(|count| *count > 0 && !self.is_cut_short)?;
        Some(Candidate { kind: Kind::Tally(unfound), ..self.last_tally.take()? })
    }

    /// Without the parents that failed only through their subtests.
    pub fn finish(self) -> Vec<Candidate> {
        let names: Vec<String> =
            self.listed.iter().filter_map(|listed| listed.candidate.test.clone()).collect();
        let mut tests: Vec<Candidate> = self.listed.into_iter().map(|listed| listed.candidate).collect();
        tests.retain(|test| {
            let prefix = format!("{}/", test.test.as_deref().unwrap_or_default());
            test.kind != Kind::FailedName || !names.iter().any(|name| name.starts_with(&prefix))
        });
        tests
    }
}

/// gotestsum shortens a package's path to its end.
fn may_be_one_suite(one: Option<&str>, other: Option<&str>) -> bool {
    let is_end = |short: &str, long: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    one.zip(other).is_none_or(|(one, other)| is_end(one, other) || is_end(other, one))
}

/// Two reasons under one name are two failures, so that a cause of one cannot hide the other.
///
/// pytest reports `test_pay` in full, and names it again in its summary: that is a repeat. A second full report
/// of `test_pay` with another error, as from its teardown, is not.
fn is_repeat(old: &Candidate, new: &Candidate) -> bool {
    let is_other_message = !old.message.is_empty() && !new.message.is_empty() && old.message != new.message;
    let is_one_suite = may_be_one_suite(old.suite.as_deref(), new.suite.as_deref());
    match (old.kind, new.kind) {
        (Kind::Test, Kind::Test) => is_one_suite && old.has_error_of(new),
        _ if old.message != new.message && !is_one_suite => false,
        (Kind::FailedName, Kind::FailedName) => !is_other_message,
        _ => true,
    }
}

/// Of two reports of one test, the one that says more stays. It gets the longer name, and the lines of both.
fn merge(old: &mut Candidate, mut new: Candidate) {
    let says_more = match (old.kind, new.kind) {
        (Kind::FailedName, Kind::FailedName) => old.message.is_empty() && !new.message.is_empty(),
        (Kind::FailedName, _) | (Kind::Harness, Kind::Test) => true,
        _ => false,
    };
    if says_more {
        std::mem::swap(old, &mut new);
    }
    if old.reach.len() < 10 {
        old.reach.append(&mut new.reach);
    }
    if new.test.as_ref().map(String::len) > old.test.as_ref().map(String::len) {
        old.test = new.test;
    }
    old.suite = old.suite.take().or(new.suite);
}
