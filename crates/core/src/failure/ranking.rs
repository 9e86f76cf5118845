//! Decides which of all that was seen in a step are its failures, and which is the likeliest.

use super::candidate::{Candidate, FAR, Sequel};
use super::line::Rows;
use super::rest::Transcript;
use super::runner::Progress;
use super::sighting::Kind;
use super::tools::coverage;

/// All that the extractors and the general rule found in one step, each list in the order of the log.
#[derive(Default)]
pub struct Evidence {
    pub tests: Vec<Candidate>,
    /// A runner's tally, if it counts more failed tests than those.
    pub unfound: Option<Candidate>,
    /// The errors that a retry of their test got past.
    pub flakes: Vec<Candidate>,
    /// The test that was running when the step ended.
    pub unfinished: Option<Candidate>,
    /// The first error of each compiler and linter.
    pub code: Vec<Candidate>,
    /// The last few crashes and errors of tools.
    pub errors: Vec<Candidate>,
    pub last_error: Option<Candidate>,
    /// The last line anywhere in the step that calls itself an error.
    pub far_error: Option<Candidate>,
    pub last_words: Option<Candidate>,
    /// The last line that says that some work was completed, or 0.
    pub last_success: u64,
    /// Where the output of a task runner's last failed task ends. What follows is of tasks that passed.
    pub end_of_task: Option<u64>,
    /// The rows of each task that failed before that one, and its likeliest reason.
    pub earlier_tasks: Vec<(Rows, Candidate)>,
    /// Whether more tests failed than are listed.
    pub is_cut_short: bool,
    pub progress: Progress,
    pub transcript: Transcript,
}

impl Evidence {
    /// The likeliest first. It is empty only for a step that printed nothing.
    pub fn rank(mut self) -> Vec<Candidate> {
        let verdicts = self.take_verdicts();
        let end = self.end_of_task.unwrap_or(u64::MAX);
        let is_outside = |error: &Candidate| {
            error.line <= end && !verdicts.iter().any(|verdict| verdict.is_reached_by(error.line))
        };
        self.errors.retain(is_outside);
        self.errors.retain(|error| error.kind == Kind::Crash || error.line > self.last_success);
        for guess in [&mut self.last_error, &mut self.far_error] {
            guess.take_if(|guess| !is_outside(guess) || guess.line < self.last_success);
        }
        let (unfound, earlier_tasks) = (self.unfound.take(), std::mem::take(&mut self.earlier_tasks));
        let mut failures =
            if verdicts.is_empty() { self.without_verdicts() } else { self.with_verdicts(verdicts) };
        for (rows, reason) in earlier_tasks {
            if !failures.iter().any(|failure| rows.contains(&failure.line)) {
                failures.push(reason);
            }
        }
        failures.extend(unfound);
        failures
    }

    /// Failed tests and errors in the code. A harness gives way to the failures within it.
    fn take_verdicts(&mut self) -> Vec<Candidate> {
        let mut verdicts = std::mem::take(&mut self.tests);
        verdicts.append(&mut self.code);
        let inner = verdicts.iter().filter(|verdict| verdict.kind != Kind::Harness);
        let inner: Vec<u64> = inner.map(|verdict| verdict.line).collect();
        verdicts.retain(|verdict| {
            verdict.kind != Kind::Harness || !inner.iter().any(|line| verdict.own.contains(line))
        });
        verdicts.sort_by_key(|verdict| {
            // A failed test may well be why coverage fell.
            let is_coverage = verdict.tool.as_deref() == Some(coverage::TOOL);
            (verdict.sequel == Sequel::Success, is_coverage, verdict.kind == Kind::FailedName, verdict.line)
        });
        verdicts
    }

    /// Exceptions before the last verdict were logged by tests. What comes after it counts if another program said it.
    ///
    /// A traceback between two tests is dropped, since a test may log an error that it expects. `docker: denied`
    /// after the last failed test is listed behind the tests. If a later command succeeded after every verdict,
    /// the step went on, and that error comes first.
    fn with_verdicts(self, mut failures: Vec<Candidate>) -> Vec<Candidate> {
        let end =
            failures.iter().flat_map(|verdict| &verdict.reach).map(|rows| *rows.end()).max().unwrap_or(0);
        let got_past_all = failures.iter().all(|verdict| verdict.sequel == Sequel::Success);
        let mut later = self.errors;
        later.retain(|error| error.line > end && error.sequel != Sequel::Success);
        later.retain(|error| error.kind != Kind::Conclusion || got_past_all);
        let guess = self
            .last_error
            .filter(|guess| *guess.reach[0].start() > end + 1 && (guess.starts_anew || got_past_all));
        if later.is_empty() {
            later.extend(guess);
        }
        let place = if got_past_all { 0 } else { failures.len() };
        failures.splice(place..place, later);
        failures
    }

    fn without_verdicts(mut self) -> Vec<Candidate> {
        let (mut failures, mut earlier) = last_burst(std::mem::take(&mut self.errors));
        let guess = self.last_error.or(self.far_error.filter(|error| error.sequel != Sequel::Success));
        let tool_error = failures.last().cloned();
        if let Some(guess) =
            guess.filter(|guess| tool_error.as_ref().is_none_or(|error| is_another(guess, error)))
        {
            // An error that a tool only logged did not end the step, since another came after it.
            if tool_error.is_some_and(|error| error.kind == Kind::Error) && guess.kind == Kind::ErrorLine {
                earlier.append(&mut failures);
            }
            failures.push(guess);
        }
        if failures.is_empty() {
            failures.extend(self.last_words);
        }
        failures.extend(earlier.into_iter().rev().filter(|error| error.kind == Kind::Crash));
        failures
    }
}

/// Whether the general rule has found a later failure, and not an effect of `error` or a stray word long after it.
fn is_another(guess: &Candidate, error: &Candidate) -> bool {
    guess.line > *error.own.end()
        && !guess.follows_from(error)
        && !(is_far(error) && guess.kind == Kind::Hint)
}

fn is_far(error: &Candidate) -> bool {
    error.sequel == Sequel::Output(FAR)
}

/// The errors that the step did not get past and that lead straight to the last of them, and the others.
///
/// Of an early warning, a linker's error and `make: *** Error 1` on the line after that, the burst is the last two.
fn last_burst(mut errors: Vec<Candidate>) -> (Vec<Candidate>, Vec<Candidate>) {
    let mut start = errors.len();
    while start > 0
        && errors[start - 1].sequel != Sequel::Success
        && errors.get(start).is_none_or(|next| next.follows_from(&errors[start - 1]))
    {
        start -= 1;
    }
    (errors.split_off(start), errors)
}
