//! One run of one Go package's tests, and who is to blame when it ends early.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::attempts::{Repeats, Results};
use super::case::{Case, Outcome, Test, end_line};
use crate::input::fault::Fault;
use crate::model::ProblemCode;

/// About what it costs to follow a package or a test, besides its text.
pub const OVERHEAD_BYTES: usize = 200;
/// Shorter output is never cut to make room.
const SHORT_OUTPUT: usize = 4096;

#[derive(Default)]
struct Output {
    text: String,
    is_cut: bool,
}

impl Output {
    fn keep_last_quarter(&mut self) {
        if self.text.len() > SHORT_OUTPUT {
            let start = self.text.ceil_char_boundary(self.text.len() / 4 * 3);
            *self = Self { text: crate::log::mask::end_of(&self.text, start), is_cut: true };
        }
    }

    fn has_crash(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))
    }
}

#[derive(Default)]
struct Running {
    line: u64,
    is_paused: bool,
    output: Output,
}

#[derive(Default)]
pub struct Package {
    name: String,
    running: BTreeMap<String, Running>,
    /// What was printed outside any test.
    output: Output,
    has_failed_test: bool,
    /// Whether a test that ended has the crash of the package in its output.
    is_crash_explained: bool,
    lost_output: bool,
}

impl Package {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn run(&mut self, test: &str, line: u64) {
        let test = self.running.entry(test.to_owned()).or_insert(Running { line, ..Running::default() });
        test.is_paused = false;
    }

    pub fn pause(&mut self, test: &str) {
        if let Some(test) = self.running.get_mut(test) {
            test.is_paused = true;
        }
    }

    /// `text` may be a piece of a line.
    pub fn print(&mut self, test: &str, text: &str) {
        self.running.get_mut(test).map_or(&mut self.output, |test| &mut test.output).text.push_str(text);
    }

    pub fn end_test(&mut self, name: &str, outcome: Outcome, line: u64, results: &mut Results) {
        let test = self.running.remove(name).unwrap_or_default();
        if outcome == Outcome::Failed {
            self.has_failed_test = true;
            self.is_crash_explained |= test.output.has_crash();
            self.lost_output |= test.output.is_cut;
        }
        let name = name.to_owned();
        let class = self.name.clone();
        let case = Case { name, class, outcome, line, failure: test.output.text, ..Case::default() };
        results.add(case, Repeats::Attempts);
    }

    pub fn did_not_build(&self) -> bool {
        self.output.text.contains(" [build failed]") || self.output.text.contains(" [setup failed]")
    }

    /// Ends the tests that are still running. A package that fails with no test to blame is a failed test.
    pub fn end(
        mut self,
        outcome: Outcome,
        compiler_output: String,
        line: u64,
        results: &mut Results,
    ) -> Result<(), Fault> {
        let mut own_case = Case { name: self.name.clone(), outcome, line, ..Case::default() };
        if outcome == Outcome::Failed {
            self.end_crashed_tests(results);
            if !self.is_crash_explained {
                self.end_interrupted_tests(results);
            }
            if !self.has_failed_test || (self.output.has_crash() && !self.is_crash_explained) {
                self.lost_output |= self.output.is_cut;
                own_case.failure = compiler_output + &self.output.text;
                results.add(own_case, Repeats::Attempts);
            }
        } else if results.has_seen(&own_case) {
            results.add(own_case, Repeats::Attempts);
        }
        // A benchmark gets no final event, and neither does a test that waited for its turn during a crash.
        let unfinished = if outcome == Outcome::Failed { Outcome::Skipped } else { outcome };
        for (name, line) in self.running_tests(|_| true) {
            self.end_test(&name, unfinished, line, results);
        }
        self.check_output()
    }

    /// The events end before the package does, so only a crash tells how a running test ended.
    pub fn abandon(mut self, results: &mut Results) -> Result<(), Fault> {
        self.end_crashed_tests(results);
        self.check_output()
    }

    fn end_crashed_tests(&mut self, results: &mut Results) {
        for (name, line) in self.running_tests(|test| test.output.has_crash()) {
            self.end_test(&name, Outcome::Failed, line, results);
        }
    }

    /// After `os.Exit`, a signal or a timeout, the blame goes to the innermost tests that were running.
    fn end_interrupted_tests(&mut self, results: &mut Results) {
        let active = self.running_tests(|test| !test.is_paused);
        let mut package_output = self.output.text.clone();
        for (index, (name, line)) in active.iter().enumerate() {
            let prefix = format!("{name}/");
            let next = index + active[index..].partition_point(|(other, _)| *other < prefix);
            let is_parent = active.get(next).is_some_and(|(other, _)| other.starts_with(&prefix));
            if let Some(test) = self.running.get_mut(name).filter(|_| !is_parent) {
                end_line(&mut test.output.text);
                results.append(&mut test.output.text, &package_output);
                package_output.truncate(crate::log::mask::start_of(&package_output, results.room()).len());
            }
            self.end_test(name, Outcome::Failed, *line, results);
        }
    }

    fn running_tests(&self, is_wanted: fn(&Running) -> bool) -> Vec<(String, u64)> {
        let wanted = self.running.iter().filter(|(_, test)| is_wanted(test));
        wanted.map(|(name, test)| (name.clone(), test.line)).collect()
    }

    fn check_output(&self) -> Result<(), Fault> {
        if !self.lost_output {
            return Ok(());
        }
        let message =
            format!("a failed test of `{}` has only the end of its output; raise --max-parsed", self.name);
        Err(Fault::new(ProblemCode::Limit, message))
    }

    pub fn drop_older_output(&mut self) {
        self.output.keep_last_quarter();
        for test in self.running.values_mut() {
            test.output.keep_last_quarter();
        }
    }

    pub fn held_bytes(&self) -> usize {
        let tests =
            self.running.iter().map(|(name, test)| OVERHEAD_BYTES + name.len() + test.output.text.len());
        OVERHEAD_BYTES + self.name.len() + self.output.text.len() + tests.sum::<usize>()
    }
}

/// Go prints `t.Log` and `t.Error` alike, so only its words tell that a parent failed on its own too.
const WORDS_OF_FAILURE: [&str; 14] = [
    "error", "err", "fail", "failed", "failure", "fatal", "panic", "want", "wanted", "got", "expected",
    "mismatch", "race", "cannot",
];

/// `TestCart` is a wrapper if `TestCart/empty` of the same package failed and it reports nothing itself.
pub fn mark_go_parents(tests: &mut [Test]) {
    let mut parents = HashSet::default();
    for test in tests.iter().filter(|test| test.outcome == Outcome::Failed && is_go_name(&test.name)) {
        for (slash, _) in test.name.match_indices('/').take(16) {
            parents.insert((test.class.as_str(), &test.name[..slash]));
        }
    }
    let mut wrappers = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        if parents.contains(&(test.class.as_str(), test.name.as_str())) && !reports_own_failure(test) {
            wrappers.push(index);
        }
    }
    for index in wrappers {
        tests[index].is_wrapper = true;
    }
}

fn is_go_name(name: &str) -> bool {
    ["Test", "Fuzz", "Benchmark"].iter().any(|start| name.starts_with(start))
}

fn reports_own_failure(test: &Test) -> bool {
    let is_framing = |line: &str| line == "Failed" || line.starts_with("--- ") || line.starts_with("=== ");
    for line in test.failure_text().lines().map(str::trim).filter(|line| !is_framing(line)) {
        for word in line.split([' ', '\t', ':', ',']) {
            if WORDS_OF_FAILURE.iter().any(|known| known.eq_ignore_ascii_case(word)) {
                return true;
            }
        }
    }
    false
}
