//! What an extractor reports, and how it is registered.

use super::line::Line;
use super::role::is_complaint;

/// Reads one kind of report of one tool.
pub struct Extractor {
    pub tool: &'static str,
    /// Text of five bytes or more, one of which each line that starts a report holds.
    pub cues: &'static [&'static str],
    /// Gets each line that holds a cue, unless it is part of an earlier sighting.
    pub read: fn(Line<'_>) -> Option<Sighting<'_>>,
    /// Whether it also gets every line near the end of a step, for a format with no fixed text.
    pub reads_ending: bool,
    /// Whether it tells of tests that were tried again, so that a step that passed is read for it.
    pub finds_flakes: bool,
}

impl Extractor {
    pub const fn new(
        tool: &'static str,
        cues: &'static [&'static str],
        read: fn(Line<'_>) -> Option<Sighting<'_>>,
    ) -> Self {
        Self { tool, cues, read, reads_ending: false, finds_flakes: false }
    }

    pub const fn finding_flakes(self) -> Self {
        Self { finds_flakes: true, ..self }
    }

    pub const fn reading_ending(self) -> Self {
        Self { reads_ending: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A failed test, with its reason.
    Test,
    /// A line that names a failed test. It gives way to that test's reason.
    FailedName,
    /// A failed test or build action that runs another tool. It gives way to that tool's failures.
    Harness,
    /// A test passed. If it is named, the runner has tried it again, so its failures in this run do not count.
    Passed,
    /// The test passed on a rerun, so none of its failures count, even if they are listed later.
    Flaky,
    /// The error of an attempt, after which the runner tried the test again.
    Retried,
    /// A runner ends its run by saying that this many tests failed.
    Tally(usize),
    /// A compiler's or linter's error. Those of one tool in one step are one failure.
    Code,
    /// A program died.
    Crash,
    /// The step's exit status says that a signal ended it.
    Signal,
    /// A tool gave up, or logged an exception. It counts only if the step did not get past it.
    Error,
    /// Likewise, and the tool says it of failed tests and compile errors too, to which it gives way.
    Conclusion,
    /// The general rule's line, which calls itself an error.
    ErrorLine,
    /// The general rule's line, which only has a word that often goes with an error.
    Hint,
    /// Nothing says why the step failed.
    LastLines,
}

impl Kind {
    pub fn is_test(self) -> bool {
        matches!(self, Self::Test | Self::FailedName | Self::Harness)
    }

    /// Whether it is a judgement of the project's code, and so never a mere effect of an earlier error.
    pub fn is_verdict(self) -> bool {
        self.is_test() || self == Self::Code
    }

    /// Whether it is a failure wherever it stands in a step.
    pub fn is_sure(self) -> bool {
        self.is_verdict() || self == Self::Crash
    }

    /// Whether it only counts or ends what went wrong, and so stands after a failure that says why.
    pub fn is_postscript(self) -> bool {
        matches!(self, Self::Tally(_) | Self::Signal)
    }

    /// Whether it is worth showing only for a run that is known to have failed, or that nothing explains.
    pub fn is_weak(self) -> bool {
        matches!(self, Self::Hint | Self::LastLines)
    }
}

#[derive(Clone)]
pub struct Sighting<'a> {
    pub kind: Kind,
    pub tool: Option<&'a str>,
    /// The line that says why.
    pub line: Line<'a>,
    /// That line without what differs from one runner or position to the next.
    pub message: &'a str,
    /// The bounds of all its lines.
    pub first: Line<'a>,
    pub last: Line<'a>,
    pub test: Option<String>,
    /// The package or file of a test, which tells it from its namesakes.
    pub suite: Option<&'a str>,
    /// Where `line` was picked from all that a test printed: a later line that may as well be why it failed.
    pub rival: Option<Line<'a>>,
    /// A source file and its line.
    pub place: Option<(&'a str, &'a str)>,
}

impl<'a> Sighting<'a> {
    pub fn new(kind: Kind, line: Line<'a>) -> Self {
        Self {
            kind,
            tool: None,
            line,
            message: line.trimmed(),
            first: line,
            last: line,
            test: None,
            suite: None,
            rival: None,
            place: None,
        }
    }

    pub fn of_test(kind: Kind, name: impl Into<String>, line: Line<'a>) -> Self {
        Self { test: Some(name.into()), ..Self::new(kind, line) }
    }

    /// Makes it the reason for which this test failed.
    pub fn failing(self, test: &str) -> Self {
        Self { kind: Kind::Test, test: Some(test.into()), ..self }
    }

    pub fn spanning(self, first: Line<'a>, last: Line<'a>) -> Self {
        Self { first, last, ..self }
    }

    pub fn up_to(self, last: Line<'a>) -> Self {
        Self { last, ..self }
    }

    pub fn saying(self, message: &'a str) -> Self {
        Self { message: message.trim(), ..self }
    }

    /// For a reason that was picked from all the lines up to `last`.
    pub fn picked(self) -> Self {
        let later = self.line.last_nested().body(self.last).take(200);
        Self { rival: later.filter(|line| is_complaint(*line)).last(), ..self }
    }

    pub fn in_suite(self, suite: Option<&'a str>) -> Self {
        Self { suite, ..self }
    }

    pub fn at(self, file: &'a str, line: &'a str) -> Self {
        Self { place: Some((file, line)), ..self }
    }

    /// For an extractor that serves several tools.
    pub fn by(self, tool: &'a str) -> Self {
        Self { tool: Some(tool), ..self }
    }
}
