//! A test case as one format lists it, and the test that its attempts add up to.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Passed,
    Failed,
    Flaky,
    Skipped,
}

/// One entry of a results file: a test, or one attempt of it.
#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    pub class: String,
    /// What else tells it from a case of the same name and class, such as its suite.
    pub scope: String,
    pub outcome: Outcome,
    pub line: u64,
    pub is_wrapper: bool,
    /// The failure's own message and trace.
    pub failure: String,
    /// Those after its first: in its teardown, or when it was tried again. `failure` or `output` holds them too.
    pub later_errors: Vec<String>,
    /// What the test printed.
    pub output: String,
}

/// A test that failed or was flaky.
#[derive(Debug, Default)]
pub struct Test {
    pub name: String,
    /// Its class, package or file. It may be empty.
    pub class: String,
    pub outcome: Outcome,
    /// The line of its first failing case.
    pub line: u64,
    /// Whether it only repeats that something else failed: its subtests, or a step of the job.
    pub is_wrapper: bool,
    /// The failure text, then what the test printed. A flaky test has only the error that it got past.
    pub output: String,
    pub later_errors: Vec<String>,
    failure_length: usize,
}

impl Test {
    /// The part of `output` that is the failure's own message and trace, in the last attempt.
    pub fn failure_text(&self) -> &str {
        &self.output[..self.failure_length]
    }
}

impl From<Case> for Test {
    fn from(case: Case) -> Self {
        let Case { name, class, outcome, line, is_wrapper, mut failure, output, later_errors, .. } = case;
        end_line(&mut failure);
        let failure_length = failure.len();
        let output = failure + &output;
        Self { name, class, outcome, line, is_wrapper, output, later_errors, failure_length }
    }
}

pub fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Most producers repeat the message in the trace, and a line that stood twice would be two hits.
pub fn message_and_trace(message: &str, trace: &str) -> String {
    if trace.contains(message.trim()) { trace.to_owned() } else { format!("{message}\n{trace}") }
}
