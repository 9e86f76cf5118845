//! One step of a job, while it is read and afterwards.

use super::candidate::{Candidate, Rows};
use super::output::{Output, Wanted};
use super::sighting::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Failed,
    /// Nothing came after it, and the log does not say how it ended.
    Last,
    /// The job went on, and the log does not say how the step ended.
    Unknown,
    Passed,
}

pub struct OpenStep {
    pub name: Option<String>,
    pub first_line: u64,
    pub output: Output,
    pub is_script: bool,
    pub has_error: bool,
}

impl OpenStep {
    pub fn new(name: Option<String>, first_line: u64) -> Self {
        Self { name, first_line, output: Output::new(first_line), is_script: false, has_error: false }
    }

    /// A script may report errors and pass. Its own exit status is then the last error.
    pub fn has_failed_by_error(&self) -> bool {
        self.has_error && (!self.is_script || self.output.end().is_some_and(|last| last.is_annotated_error()))
    }

    pub fn end(self, outcome: Outcome, last_line: u64) -> Step {
        Step {
            name: self.name,
            outcome,
            rows: self.first_line..=last_line,
            closing_rows: Vec::new(),
            last_success: 0,
            is_cut_short: false,
            failures: Vec::new(),
            unread: Some(self.output),
        }
    }
}

pub struct Step {
    pub name: Option<String>,
    pub outcome: Outcome,
    pub rows: Rows,
    /// The lines in which the CI system says that it failed.
    pub closing_rows: Vec<u64>,
    /// The last line that says that some work was completed, or 0.
    pub last_success: u64,
    /// The likeliest first.
    pub failures: Vec<Candidate>,
    /// Whether more tests failed than are listed.
    pub is_cut_short: bool,
    /// Until this is read, the step has no failures.
    unread: Option<Output>,
}

impl Step {
    pub(super) fn unread_bytes(&self) -> usize {
        self.unread.as_ref().map_or(0, Output::bytes)
    }

    /// Finds its failures, unless that has been done.
    pub(super) fn read(&mut self, wanted: Wanted) {
        let Some(output) = self.unread.take() else { return };
        let evidence = output.finish(wanted);
        (self.last_success, self.is_cut_short) = (evidence.last_success, evidence.is_cut_short);
        self.failures = evidence.rank();
    }

    /// The lines in which a cause's hit explains one of its failures.
    ///
    /// A test or a compile error is explained only from within. Any other failure may be the effect of what led
    /// up to it, and the one that the step ended with is also explained by the way it ended: `exit code 137`.
    pub fn reach_of(&self, failure: &Candidate) -> Vec<Rows> {
        let mut reach = failure.reach.clone();
        let is_last = self.failures.iter().all(|other| other.line <= failure.line);
        let is_unsure = failure.kind.is_weak() || failure.kind == Kind::Guess;
        if !failure.kind.is_verdict() && is_last && (is_unsure || failure.is_at_end()) {
            // What is printed after a crash comes from the script around it.
            if failure.kind != Kind::Crash {
                reach.push(failure.line..=*self.rows.end());
            }
            reach.extend(self.closing_rows.iter().map(|&row| row..=row));
        }
        // With no exit status and no error, nothing shows that the step went on past a cause.
        if failure.kind == Kind::LastLines && self.outcome == Outcome::Last {
            reach.push(self.last_success.max(*self.rows.start())..=*self.rows.end());
        }
        reach
    }
}
