//! A sighting that has outlived its text: all that ranking and the verdict need to know of it.

use super::fingerprint::Parts;
use super::frames::{self, Frame};
use super::line::{Line, Rows};
use super::role::{Role, role};
use super::sighting::{Kind, Sighting};
use super::traits::Traits;
use super::wrap_ups::sums_up_verdicts;
use super::{excerpt, fingerprint, message};
use crate::log::mask::mask;
use crate::model::{Failure, Location, Passage, TestId};
use crate::text::regex;
use crate::text::words::shortened;

const TEXT_CHARACTERS: usize = 2000;
/// An error and its effect have at most this many lines of ordinary output between them.
const LARGEST_GAP: usize = 2;
/// After this many lines of ordinary output, an error is no longer what the step ended with.
pub const FAR: usize = 25;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub kind: Kind,
    pub tool: Option<String>,
    pub test: Option<String>,
    pub suite: Option<String>,
    pub line: u64,
    pub text: String,
    pub message: String,
    pub traits: Traits,
    pub excerpt: Passage,
    pub location: Option<Location>,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// The lines that the tool printed for it.
    pub own: Rows,
    /// Whether the first of those names its test.
    pub is_named_first: bool,
    /// Its own message and the chain of its causes. A cause with a hit in these lines explains it.
    pub message_rows: Vec<Rows>,
    /// For ranking: each report of a test, or an error with the lines that led up to it.
    pub reach: Vec<Rows>,
    /// Another of its test's lines, which still stands if this one is explained.
    pub rival: Option<Box<Candidate>>,
    /// Whether a command was started, or some work completed, just before it.
    pub starts_anew: bool,
    pub sequel: Sequel,
}

/// What the step did after a failure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sequel {
    /// It printed this many lines of ordinary output, counted up to [`FAR`].
    Output(usize),
    Success,
}

impl Candidate {
    pub fn new(sighting: &Sighting) -> Self {
        let Sighting { kind, line, first, last, .. } = *sighting;
        let frames = frames::innermost_first(first.through(last).take(300));
        let (lead, starts_anew) = if kind.is_verdict() { (first, false) } else { lead_up(first) };
        let rival = sighting.rival.map(|line| {
            let Sighting { tool, suite, .. } = *sighting;
            let rival = Sighting { test: sighting.test.clone(), tool, suite, ..Sighting::new(kind, line) };
            Box::new(Self::new(&rival.spanning(first, last)))
        });
        Self {
            kind,
            tool: sighting.tool.map(str::to_owned),
            test: sighting.test.clone(),
            suite: sighting.suite.map(str::to_owned),
            line: line.number,
            text: excerpt::text_of(line).trim().to_owned(),
            message: sighting.message.to_owned(),
            traits: Traits::of(sighting),
            excerpt: excerpt::of(sighting),
            location: location(sighting, &frames),
            frames,
            own: first.number..=last.number.max(line.number),
            is_named_first: sighting.test.as_ref().is_some_and(|name| first.text.contains(name)),
            message_rows: message::rows(sighting),
            reach: vec![lead.number..=last.number.max(line.number)],
            rival,
            starts_anew,
            sequel: if kind.is_test() { Sequel::Output(0) } else { sequel(last) },
        }
    }

    /// A line that no extractor has read.
    pub fn of_line(kind: Kind, line: Line) -> Self {
        Self::new(&Sighting::new(kind, line))
    }

    pub fn is_reached_by(&self, row: u64) -> bool {
        self.reach.iter().any(|rows| rows.contains(&row))
    }

    /// Whether nothing but errors, traces and wrap-ups lie between `earlier` and this.
    pub fn follows_from(&self, earlier: &Self) -> bool {
        self.is_reached_by(*earlier.own.end())
    }

    /// Whether next to nothing but wrap-ups came after it.
    pub fn is_at_end(&self) -> bool {
        matches!(self.sequel, Sequel::Output(..=LARGEST_GAP))
    }

    /// Whether it only says that tests failed, or that the code did not compile.
    pub fn sums_up(&self) -> bool {
        sums_up_verdicts(&self.text.to_ascii_lowercase())
    }

    /// Where its runner names no file or class, the test's own frame may.
    pub fn test_id(&self) -> Option<TestId> {
        let name = self.test.as_deref()?;
        let suite = self.suite.as_deref().unwrap_or_default();
        let id = TestId::new(suite, name);
        let is_bare = id == TestId::new("", name) && !name.contains(".py");
        let file = self.frames.iter().rfind(|frame| frame.is_in_test()).map(|frame| frame.file.as_str());
        let is_named_so = |file: &&str| regex!(r"\.[cm]?[jt]sx?$|^[^/]\S*\.py$").is_match(file);
        Some(file.filter(|_| is_bare).filter(is_named_so).map_or(id, |file| TestId::new(file, name)))
    }

    pub fn fingerprint(&self) -> String {
        self.fingerprint_in(self.shown_test_id().as_deref())
    }

    /// Whether two reports of a test tell of one error, though one of them may leave out the test's suite.
    pub fn has_error_of(&self, other: &Self) -> bool {
        self.fingerprint_in(Some("")) == other.fingerprint_in(Some(""))
    }

    fn fingerprint_in(&self, test_id: Option<&str>) -> String {
        let code_location = self.location.as_ref().filter(|_| self.kind == Kind::Code);
        fingerprint::of(Parts {
            message: &self.message,
            traits: &self.traits,
            test_id,
            has_died: !self.kind.is_test() && self.kind != Kind::Retried,
            source_file: code_location.map(|location| location.file.as_str()),
        })
    }

    pub fn shown_test_id(&self) -> Option<String> {
        self.test_id().map(|id| shown(&id.to_string()))
    }

    /// Secrets are masked here, since few candidates get this far.
    pub fn to_failure(&self, file: &str, step: Option<&str>) -> Failure {
        let guess = self.kind == Kind::LastLines;
        // Last words tell little, so only those of one step are one failure.
        let fingerprint = match step.filter(|_| guess) {
            Some(step) => fingerprint::in_step(&self.fingerprint(), &shown(step)),
            None => self.fingerprint(),
        };
        let text = shown(&excerpt::masked_line(&self.excerpt, self.line, &self.text));
        Failure {
            guess,
            step: step.map(shown),
            test: self.test.as_deref().map(shown),
            test_id: self.shown_test_id(),
            tool: self.tool.clone(),
            location: self.location.clone(),
            excerpt: excerpt::masked(&self.excerpt),
            fingerprint,
            ..Failure::new(file, self.line, text)
        }
    }
}

pub fn shown(text: &str) -> String {
    shortened(&mask(text), TEXT_CHARACTERS).into_owned()
}

/// The earliest line of which `first` may be the effect, and whether new work starts there.
///
/// ```text
/// added 812 packages            work was completed: nothing before this is a cause
/// curl: (56) Connection reset   <- the lead-up starts here
/// tar: Unexpected EOF
/// Error: no installer           <- first
/// ```
fn lead_up(first: Line<'_>) -> (Line<'_>, bool) {
    let mut earliest = first;
    let mut gap = 0;
    let mut nested = 0;
    for line in first.preceding().take(200) {
        match role(line) {
            Role::Success | Role::Command => return (earliest, true),
            // These may be the details of an error further up, which is not known until it is reached.
            Role::Other if line.indent() > 0 => nested += 1,
            role if role.is_work() => (gap, nested) = (gap + nested + 1, 0),
            _ => nested = 0,
        }
        if gap > LARGEST_GAP {
            // A cause's own line need have no alarming word.
            return (if gap == LARGEST_GAP + 1 { line } else { earliest }, false);
        }
        if gap + nested <= LARGEST_GAP {
            earliest = line;
        }
    }
    (earliest, false)
}

fn sequel(last: Line) -> Sequel {
    let mut work = 0;
    for line in last.following().take(200) {
        match role(line) {
            Role::Success => return Sequel::Success,
            role => work += usize::from(role.is_work()),
        }
        if work == FAR {
            break;
        }
    }
    Sequel::Output(work)
}

fn location(sighting: &Sighting, frames: &[Frame]) -> Option<Location> {
    if let Some((file, number)) = sighting.place
        && let Ok(line) = number.parse()
    {
        return Some(Location::new(&mask(file), line));
    }
    let mut own = frames.iter().filter(|frame| frame.is_own());
    own.find_map(|frame| Some(Location::new(&mask(&frame.file), frame.line?)))
}
