//! The failures that a signature's `failure` clause is shown.
//!
//! They are chosen before any cause is known, so they include the errors that are listed only once the step's
//! likeliest reason is explained.

use super::candidate::Candidate;
use super::frames::is_frame;
use super::line::Line;
use super::role::role;
use super::sighting::Kind;
use super::step::Step;
use crate::signature::Subject;

/// How many of a step's last lines may be errors of their own.
const ENDING_LINES: usize = 40;

#[derive(Clone, Copy)]
pub enum Suspect<'a> {
    Found(&'a Candidate),
    /// A line at a step's end that no extractor has read.
    Error(Line<'a>),
}

impl<'a> Suspect<'a> {
    pub fn row(self) -> u64 {
        match self {
            Self::Found(failure) => failure.line,
            Self::Error(line) => line.number,
        }
    }

    pub fn tool(self) -> Option<&'a str> {
        match self {
            Self::Found(failure) => failure.tool.as_deref(),
            Self::Error(_) => None,
        }
    }

    pub fn subject(self) -> Subject {
        match self {
            Self::Found(failure) if failure.kind.is_test() || failure.test.is_some() => Subject::Test,
            Self::Found(failure) if failure.kind == Kind::Code => Subject::Code,
            _ => Subject::Step,
        }
    }

    /// Its message and that message's causes, as one line.
    pub fn whole_message(self) -> String {
        let failure = match self {
            Self::Found(failure) => failure,
            Self::Error(line) => return line.trimmed().to_owned(),
        };
        let excerpt = Line::at(&failure.excerpt.text, 0, failure.excerpt.line).onwards();
        let own = excerpt.filter(|line| failure.has_in_message(line.number) && !line.is_blank());
        let is_said = |line: &Line| line.number == failure.line || !is_frame(*line);
        let mut message = Vec::from_iter(own.filter(is_said).map(Line::trimmed)).join(" ");
        // A long trace may end below the excerpt.
        if !message.contains(&failure.traits.cause) {
            message.extend([" ", &failure.traits.cause]);
        }
        message
    }
}

impl Candidate {
    /// It, and the other line that may be why its test failed.
    pub fn suspects(&self) -> impl Iterator<Item = Suspect<'_>> {
        std::iter::once(self).chain(self.rival.as_deref()).map(Suspect::Found)
    }

    fn has_in_message(&self, row: u64) -> bool {
        self.message_rows.iter().any(|rows| rows.contains(&row))
    }
}

impl Step {
    pub fn suspects(&self) -> Vec<Suspect<'_>> {
        let may_be_listed = |own: &&Candidate| {
            own.kind.is_sure() || (self.may_have_ended_job() && own.kind != Kind::LastLines)
        };
        let found: Vec<&Candidate> =
            self.failures.iter().chain(&self.passed_over).filter(may_be_listed).collect();
        let mut suspects: Vec<Suspect> = found.iter().flat_map(|failure| failure.suspects()).collect();
        // Among failed tests, a stray error is most likely one that a test logged.
        if self.may_have_ended_job() && !found.iter().any(|failure| failure.kind.is_verdict()) {
            let lines: Vec<Line> = self.transcript.lines().collect();
            for &line in &lines[lines.len().saturating_sub(ENDING_LINES)..] {
                let is_read = found.iter().any(|failure| failure.has_in_message(line.number));
                if line.number > self.last_success && !is_read && role(line).is_alarming() {
                    suspects.push(Suspect::Error(line));
                }
            }
        }
        suspects
    }
}
