//! Collects the cases of one file, and merges the attempts of each test, in bounded memory.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;

use super::case::{Case, Outcome, Test, end_line};
use super::go_package;
use crate::input::fault::Fault;
use crate::model::{ProblemCode, Tests};
use crate::text::words::{byte_size, counted};

/// About what a test that is kept costs besides its text, here and in the report.
const TEST_BYTES: usize = 512;
/// How much of a flaky test's error is kept.
const FLAKE_BYTES: usize = 64 << 10;
/// About what it costs to remember a test's outcome.
const SEEN_BYTES: usize = 48;

/// What a producer means by listing one name twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Repeats {
    /// Attempts in the order in which they ran. The last one decides.
    Attempts,
    /// Attempts, of which all but the last failed, although they are written as passes.
    HiddenFailures,
    /// Attempts in any order, so that one pass is enough.
    UnorderedAttempts,
    /// Different tests, so that a pass makes up for no failure. Those that did not fail count once.
    #[default]
    Namesakes,
    /// Different tests, which all count.
    OtherTests,
}

impl Repeats {
    fn merges(self, case: &Case) -> bool {
        match self {
            _ if case.name.is_empty() => false,
            Self::OtherTests => false,
            Self::Namesakes => case.outcome != Outcome::Failed,
            _ => true,
        }
    }

    /// Where a failed attempt is never written as such, a pass that follows a failure is another test's.
    fn starts_anew(self, earlier: Outcome, later: Outcome) -> bool {
        self == Self::HiddenFailures && (earlier, later) == (Outcome::Failed, Outcome::Passed)
    }

    fn outcome(self, earlier: Outcome, later: Outcome) -> Outcome {
        use Outcome::{Failed, Flaky, Passed, Skipped};
        match (earlier, later) {
            (only, Skipped) | (Skipped, only) => only,
            (Passed, Passed) if self != Self::HiddenFailures => Passed,
            (Failed, Failed) => Failed,
            (_, Failed) if self != Self::UnorderedAttempts => Failed,
            _ => Flaky,
        }
    }
}

#[derive(Clone, Copy)]
struct Seen {
    outcome: Outcome,
    kept: Option<u32>,
}

/// The tests of one file. All are counted, and only failed and flaky ones are kept.
#[derive(Default)]
pub struct Results {
    counts: Tests,
    /// By a hash of the test's identity.
    seen: HashMap<u64, Seen>,
    /// The last attempt of each test, with the text of those before it.
    kept: Vec<(Case, String)>,
    shared_output: Vec<(u64, String)>,
    held_bytes: usize,
    pub max_held: usize,
    lost_output: bool,
    lost_attempts: bool,
    /// The failures that the totals of a file with no cases count.
    bare_total: u64,
}

/// What a results file came to.
pub struct Finished {
    pub counts: Tests,
    pub tests: Vec<Test>,
    /// The output of suites in which several tests failed, each with its suite's line.
    pub shared_output: Vec<(u64, String)>,
    /// What did not fit in memory, or is not in the file.
    pub left_out: Option<Fault>,
}

impl Results {
    pub fn new(max_held: usize) -> Self {
        Self { max_held, ..Self::default() }
    }

    /// How much more text may be kept. The last quarter of the memory is for names alone.
    pub fn room(&self) -> usize {
        (self.max_held / 4 * 3).saturating_sub(self.held_bytes)
    }

    /// Adds lines to the text of a case that is being read, until that has more than could be kept.
    pub fn append(&self, text: &mut String, lines: &str) {
        if text.len() <= self.room() {
            text.push_str(lines);
            end_line(text);
        }
    }

    /// Counts a case. If its test is kept, this returns the number by which to find it again.
    pub fn add(&mut self, case: Case, repeats: Repeats) -> Option<usize> {
        let identity = repeats.merges(&case).then(|| identity(&case));
        let earlier = identity.and_then(|identity| self.seen.get(&identity).copied());
        let earlier = earlier.filter(|earlier| !repeats.starts_anew(earlier.outcome, case.outcome));
        let mut seen = Seen { outcome: case.outcome, kept: None };
        if let Some(earlier) = earlier {
            *self.count_of(earlier.outcome) -= 1;
            seen = Seen { outcome: repeats.outcome(earlier.outcome, case.outcome), ..earlier };
        }
        *self.count_of(seen.outcome) += 1;
        if case.outcome != Outcome::Skipped && matches!(seen.outcome, Outcome::Failed | Outcome::Flaky) {
            let failure = if case.outcome == Outcome::Passed { String::new() } else { case.failure };
            seen.kept = self.keep(Case { outcome: seen.outcome, failure, ..case }, seen.kept);
        }
        match identity {
            Some(_) if earlier.is_none() && self.seen.len() >= self.max_held / SEEN_BYTES => {
                self.lost_attempts = true;
            }
            Some(identity) => _ = self.seen.insert(identity, seen),
            None => {}
        }
        seen.kept.map(|index| index as usize)
    }

    /// Makes one flaky test of these failed ones and of the namesake that passed after them.
    pub fn join_as_flaky(&mut self, attempts: &[usize]) {
        for (number, &index) in attempts.iter().enumerate() {
            let case = &mut self.kept[index].0;
            case.outcome = if number == 0 { Outcome::Flaky } else { Outcome::Skipped };
            case.output = String::new();
        }
        self.counts.failed -= attempts.len() as u64;
        self.counts.passed = self.counts.passed.saturating_sub(1);
        self.counts.flaky += 1;
    }

    /// Takes the total of a format in which each failed case is a test.
    pub fn check_total(&mut self, failed: u64) {
        self.add_unlisted(failed.saturating_sub(self.counts.failed));
    }

    /// One failed test stands for the failures that the file counts and does not list.
    pub fn add_unlisted(&mut self, count: u64) {
        let Tests { passed, failed, flaky, skipped, .. } = self.counts;
        if passed + failed + flaky + skipped == 0 {
            self.bare_total = count;
        } else if count > 0 {
            let failure = format!("the file's totals count {} than it lists", counted(count, "more failure"));
            let name = "unlisted failures".to_owned();
            let case = Case { name, outcome: Outcome::Failed, line: 1, failure, ..Case::default() };
            self.add(case, Repeats::OtherTests);
        }
    }

    /// Whether an earlier attempt of this case was added.
    pub fn has_seen(&self, case: &Case) -> bool {
        self.seen.contains_key(&identity(case))
    }

    pub fn is_failed(&self, index: usize) -> bool {
        self.kept[index].0.outcome == Outcome::Failed
    }

    /// For formats that name a test's class after the test.
    pub fn set_class(&mut self, index: usize, class: &str) {
        if class.len() <= self.room() {
            self.held_bytes += class.len();
            class.clone_into(&mut self.kept[index].0.class);
        }
    }

    /// Keeps as much of `text` as there is room for.
    pub fn hold(&mut self, text: &mut String) {
        if text.len() > self.room() {
            text.truncate(crate::log::mask::start_of(text, self.room()).len());
            self.lost_output = true;
        }
        text.shrink_to_fit();
        self.held_bytes += text.len();
    }

    /// Gives a suite's output, which is held already, to the tests that failed in it.
    pub fn add_suite_output(&mut self, tests: &[usize], line: u64, output: String) {
        let mut failed = tests.iter().copied().filter(|&index| self.is_failed(index));
        let Some(first) = failed.next() else { return };
        if failed.all(|other| other == first) {
            self.kept[first].0.output.push_str(&output);
        } else {
            self.shared_output.push((line, output));
        }
    }

    pub fn finish(mut self) -> Finished {
        let counts = &mut self.counts;
        counts.total = counts.passed + counts.failed + counts.flaky + counts.skipped;
        self.kept.retain(|(case, _)| case.outcome != Outcome::Skipped);
        let left_out = self.left_out();
        let mut tests = Vec::with_capacity(self.kept.len());
        for (mut last, earlier_text) in self.kept {
            last.output.push_str(&earlier_text);
            tests.push(Test::from(last));
        }
        go_package::mark_go_parents(&mut tests);
        Finished { counts: self.counts, tests, shared_output: self.shared_output, left_out }
    }

    fn count_of(&mut self, outcome: Outcome) -> &mut u64 {
        match outcome {
            Outcome::Passed => &mut self.counts.passed,
            Outcome::Failed => &mut self.counts.failed,
            Outcome::Flaky => &mut self.counts.flaky,
            Outcome::Skipped => &mut self.counts.skipped,
        }
    }

    /// `index` is where an earlier attempt is kept.
    fn keep(&mut self, mut case: Case, index: Option<u32>) -> Option<u32> {
        case.scope = String::new();
        if index.is_none() {
            let cost = TEST_BYTES + case.name.len() + case.class.len();
            if self.held_bytes + cost > self.max_held {
                return None;
            }
            self.held_bytes += cost;
        }
        if case.outcome == Outcome::Flaky {
            // Its error is that of the attempt that failed.
            if let Some(index) = index.filter(|_| case.failure.is_empty()) {
                case.failure = std::mem::take(&mut self.kept[index as usize].0.failure);
                self.held_bytes = self.held_bytes.saturating_sub(case.failure.len());
            }
            let room = FLAKE_BYTES.min(self.room());
            case.failure.truncate(crate::log::mask::start_of(&case.failure, room).len());
            case.output = String::new();
        }
        self.hold(&mut case.failure);
        self.hold(&mut case.output);
        let Some(index) = index else {
            self.kept.push((case, String::new()));
            return u32::try_from(self.kept.len() - 1).ok();
        };
        let (last, earlier_text) = &mut self.kept[index as usize];
        case.line = last.line;
        let replaced = std::mem::replace(last, case);
        earlier_text.push_str(&Test::from(replaced).output);
        if last.outcome == Outcome::Flaky {
            self.held_bytes = self.held_bytes.saturating_sub(std::mem::take(earlier_text).len());
        }
        Some(index)
    }

    fn left_out(&self) -> Option<Fault> {
        if self.bare_total > 0 {
            let failures = counted(self.bare_total, "failure");
            let message = format!("it counts {failures} and lists no test; check the step that writes it");
            return Some(Fault::new(ProblemCode::Malformed, message));
        }
        let mut losses = Vec::new();
        let unlisted = (self.counts.failed + self.counts.flaky).saturating_sub(self.kept.len() as u64);
        if unlisted > 0 {
            losses.push(format!("{} only counted", counted(unlisted, "failed or flaky test")));
        }
        if self.lost_output {
            losses.push("the output of the later failed tests cut or not searched".to_owned());
        }
        if self.lost_attempts {
            losses.push("each attempt of the later tests counted as a test".to_owned());
        }
        let limit = byte_size(self.max_held as u64);
        let message =
            format!("its tests pass {limit}, which leaves {}; raise --max-parsed", losses.join(", and "));
        (!losses.is_empty()).then(|| Fault::new(ProblemCode::Limit, message))
    }
}

pub fn identity(case: &Case) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&case.scope, &case.class, &case.name).hash(&mut hasher);
    hasher.finish()
}
