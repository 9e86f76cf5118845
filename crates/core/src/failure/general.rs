//! The rule for every tool that has no extractor: a step's reason is the start of its last burst of errors.

use super::candidate::FAR;
use super::line::Line;
use super::role::{Role, is_success, role};
use super::sighting::{Kind, Sighting};

/// These find an error far above a step's end, where no line is looked at one by one.
pub const CUES: &[&str] = &[
    "##[error]",
    "error:",
    "error[",
    "error Command",
    "] Error ",
    "Killed\n",
    "Error:",
    "ERROR",
    "fatal:",
    "FATAL",
    "FAILED",
    "FAIL:",
    "level=error",
    "level=fatal",
];

/// How many lines from its end a step is read one by one.
const ENDING_LINES: usize = 300;
/// A line that does not call itself an error must be this near the end.
const NEAR: usize = 10;
/// The errors of one burst have at most this many lines of ordinary output between them.
const LARGEST_GAP: usize = 2;

/// The last error before `end`, unless the step completed some work after it.
pub fn last_error(end: Line<'_>) -> Option<Sighting<'_>> {
    let mut work = 0;
    let mut trouble = None;
    for line in end.backwards().take(ENDING_LINES) {
        match role(line) {
            Role::Success => break,
            Role::Error if trouble.is_some() && work > FAR => break,
            Role::Error => return Some(burst(line, Kind::ErrorLine)),
            Role::Trouble if work <= NEAR => trouble = trouble.or(Some(line)),
            role => work += usize::from(role.is_work()),
        }
    }
    trouble.map(|line| burst(line, Kind::Hint))
}

pub fn error_at(line: Line<'_>) -> Option<Sighting<'_>> {
    (role(line) == Role::Error).then(|| burst(line, Kind::ErrorLine))
}

/// An error is often followed by others that it caused, so the first of them says the most.
fn burst(last: Line<'_>, kind: Kind) -> Sighting<'_> {
    let mut first = last;
    let mut gap = 0;
    for line in last.preceding().take(40) {
        match role(line) {
            Role::Success | Role::Command => break,
            Role::Error => (first, gap) = (line, 0),
            Role::Trouble if kind == Kind::Hint => (first, gap) = (line, 0),
            role => gap += usize::from(role.is_work()),
        }
        if gap > LARGEST_GAP {
            break;
        }
    }
    let last = last.last_while(|line| line.indent() > last.indent() || role(line) == Role::Frame);
    Sighting::new(kind, first).up_to(last)
}

pub fn last_success(end: Line<'_>) -> Option<Line<'_>> {
    end.backwards().take(ENDING_LINES).find(|line| is_success(line.trimmed()))
}

/// What the step printed last, other than that it failed.
pub fn last_words(end: Line<'_>) -> Sighting<'_> {
    let mut lines = end.backwards().take(ENDING_LINES);
    let line = lines.find(|line| !matches!(role(*line), Role::WrapUp | Role::Frame)).unwrap_or(end);
    Sighting::new(Kind::LastLines, line)
}
