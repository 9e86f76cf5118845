//! One step of a job, while it is read and afterwards.

use std::sync::Arc;

use super::candidate::Candidate;
use super::line::Rows;
use super::output::{Output, Wanted};
use super::rest::Transcript;
use super::runner::Progress;
use super::sighting::Kind;
use super::toolbox::Toolbox;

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
    pub fn new(toolbox: &Arc<Toolbox>, name: Option<String>, first_line: u64) -> Self {
        let output = Output::new(toolbox.clone(), first_line);
        Self { name, first_line, output, is_script: false, has_error: false }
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
            is_stopped: false,
            progress: Progress::default(),
            failures: Vec::new(),
            flakes: Vec::new(),
            unfinished: None,
            passed_over: Vec::new(),
            transcript: Transcript::default(),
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
    pub(super) flakes: Vec<Candidate>,
    unfinished: Option<Candidate>,
    /// The crashes and errors of tools that ranking did not choose.
    pub(super) passed_over: Vec<Candidate>,
    pub(super) transcript: Transcript,
    /// Whether more tests or steps failed than are listed.
    pub is_cut_short: bool,
    pub progress: Progress,
    /// Whether the CI system ended it.
    pub(super) is_stopped: bool,
    /// Until this is read, the step has no failures.
    unread: Option<Output>,
}

impl Step {
    /// Whether it failed, or is the last and may have.
    pub fn may_have_ended_job(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::Last)
    }

    /// Names the test that was running in the failure that ended the step, or else lists it.
    pub(super) fn name_unfinished_test(&mut self) {
        let Some(unfinished) = self.unfinished.take() else { return };
        let mut later = self.failures.iter_mut().filter(|failure| failure.line >= unfinished.line);
        match later.find(|failure| failure.kind != Kind::Code) {
            Some(ending) => ending.test = ending.test.take().or(unfinished.test),
            None if self.outcome == Outcome::Failed => self.failures.push(unfinished),
            None => {}
        }
    }

    /// Finds its failures, unless that has been done.
    pub(super) fn read(&mut self, wanted: Wanted) {
        let Some(output) = self.unread.take() else { return };
        let mut evidence = output.finish(wanted);
        (self.last_success, self.is_cut_short) = (evidence.last_success, evidence.is_cut_short);
        self.progress = evidence.progress;
        self.transcript = std::mem::take(&mut evidence.transcript);
        (self.flakes, self.unfinished) = (std::mem::take(&mut evidence.flakes), evidence.unfinished.take());
        self.passed_over = evidence.errors.clone();
        self.failures = evidence.rank();
        self.passed_over.retain(|error| self.failures.iter().all(|failure| failure.line != error.line));
    }
}
