//! What else went wrong in a step, besides the failures that ranking chose.
//!
//! Ranking keeps the likeliest reason and passes over what may be its effects. That suits a reader, but it
//! excuses nothing. Once the reason is explained, each other line needs an account of its own:
//!
//! ```text
//! error: the state is locked          an earlier error that no work followed: a failure
//! fetching the installer
//! curl: (56) Connection reset         the reason, which a cause explains
//! tar: Unexpected EOF in archive      the cause's `explains` has it
//! Coverage is 71%                     nothing accounts for it: a failure, with or without an error word
//! make: *** [all] Error 1             a wrap-up
//! ```

use super::candidate::{Candidate, Sequel};
use super::line::{Line, Rows};
use super::message::{is_link, retells};
use super::role::{Role, most_telling, role};
use super::sighting::Kind;
use super::step::Step;
use super::wrap_ups::{
    ends_tests, has_own_reason, is_epilogue, is_failing_exit, is_signal_exit, starts_tests, sums_up_verdicts,
};

/// What the causes that matched say of a step's lines.
pub trait Causes {
    fn have_hit(&self, row: u64) -> bool;
    fn explain(&self, failure: &Candidate) -> bool;
    fn explain_line(&self, row: u64, text: &str) -> bool;
}

impl Step {
    /// The last line with a hit, as a failure, unless the step completed some work after it.
    /// An exit status is often only a signature's second clause, so any other line comes first.
    pub fn last_hit(&self, causes: &impl Causes) -> Option<Candidate> {
        let hits = self.transcript.lines().filter(|line| causes.have_hit(line.number));
        let line = hits.max_by_key(|line| (!adds_nothing(*line, false), line.number))?;
        (line.number >= self.last_success).then(|| Candidate::of_line(Kind::ErrorLine, line))
    }

    /// The failures that remain if `listed`, the step's own, are all explained.
    pub fn rest(&self, listed: &[&Candidate], causes: &impl Causes) -> Vec<Candidate> {
        let lines: Vec<Line> = self.transcript.lines().collect();
        let account = Account::new(self, &lines, listed, causes);
        let mut rest: Vec<Candidate> =
            self.passed_over.iter().filter(|error| account.lacks_report(error)).cloned().collect();
        let (later, end) = account.later_lines(&lines);
        let reason = match most_telling(later.iter().copied()) {
            Some(line) if role(line) == Role::Error => Some((Kind::ErrorLine, line)),
            Some(line) if role(line) == Role::Trouble => Some((Kind::Hint, line)),
            // Only a wrap-up with a reason of its own gets this far.
            _ => match later.iter().find(|line| role(**line) == Role::WrapUp) {
                Some(line) => Some((Kind::ErrorLine, *line)),
                None => later.last().map(|line| (Kind::LastLines, *line)),
            },
        };
        let error = lines.iter().rfind(|line| line.number < end && account.lacks_error(**line));
        let earlier = error.map(|line| account.burst_start(*line)).or_else(|| account.earlier_exit(&lines));
        let reasons = earlier.map(|line| (Kind::ErrorLine, line)).into_iter().chain(reason);
        rest.extend(reasons.map(|(kind, line)| Candidate::of_line(kind, line)));
        rest
    }
}

/// Whether the line may follow an explained failure without being another. This is stricter than its role:
/// `2 tests failed` wraps up no failed download, and `build failed: no target` has a reason of its own.
pub(super) fn adds_nothing(line: Line, has_verdict: bool) -> bool {
    let lower = line.trimmed().to_ascii_lowercase();
    if is_signal_exit(line) {
        return false;
    }
    if is_link(line) || is_epilogue(line) {
        return true;
    }
    match role(line) {
        Role::Frame => true,
        Role::WrapUp if sums_up_verdicts(&lower) => has_verdict,
        Role::WrapUp => !has_own_reason(&lower),
        _ => false,
    }
}

/// Whether a line that only hints at trouble is the last before a program's failing exit.
fn has_ended_program(line: Line) -> bool {
    role(line) == Role::Trouble && line.following().next().is_some_and(is_failing_exit)
}

/// The lines of a step that are spoken for.
struct Account<'a, C> {
    step: &'a Step,
    causes: &'a C,
    listed: &'a [&'a Candidate],
    /// The lines of the listed failures, and of a test runner that reported some.
    rows: Vec<Rows>,
    /// The lines of the listed errors, which others may tell of again.
    errors: Vec<&'a str>,
    /// A runner whose start is not known, so that a crash among these lines may have come before it.
    unstarted_runner: Option<Rows>,
    has_verdict: bool,
}

/// Where no extractor said how far an error reaches, the lines under it are its own only if it announces
/// them with a colon, or a cause has a hit there.
fn own_rows(failure: &Candidate, causes: &impl Causes) -> Rows {
    if failure.tool.is_some() {
        return failure.own.clone();
    }
    let message = failure.message_rows.iter().cloned().flatten();
    let is_own = |row: &u64| failure.text.ends_with(':') || causes.have_hit(*row);
    failure.line..=message.filter(is_own).fold(failure.line, u64::max)
}

/// The lines of each test runner that ran to its end or reported a failure, since it prints whatever its tests
/// log. If the first does not say where it starts, it has all lines from 0 on.
fn runner_rows(step: &Step, listed: &[&Candidate], lines: &[Line]) -> Vec<Rows> {
    let reports: Vec<&Rows> =
        listed.iter().filter(|own| own.kind.is_test()).flat_map(|test| &test.reach).collect();
    if reports.is_empty() {
        return Vec::new();
    }
    let numbers = |is_wanted: fn(Line) -> bool| {
        lines.iter().filter(|line| is_wanted(**line)).map(|line| line.number).collect::<Vec<_>>()
    };
    let starts = [vec![0], numbers(starts_tests), vec![u64::MAX]].concat();
    let ends = [numbers(ends_tests), vec![step.progress.last_result]].concat();
    let mut rows = Vec::new();
    for pair in starts.windows(2) {
        let is_inside = |row: &u64| (pair[0]..pair[1]).contains(row);
        let last_report = reports.iter().map(|report| *report.end()).filter(is_inside).max();
        let last_end = ends.iter().copied().filter(|row| *row > 0).filter(is_inside).max();
        rows.extend(last_report.max(last_end).map(|last| pair[0]..=last));
    }
    rows
}

impl<'a, C: Causes> Account<'a, C> {
    fn new(step: &'a Step, lines: &[Line<'a>], listed: &'a [&'a Candidate], causes: &'a C) -> Self {
        let reasons = listed.iter().filter(|failure| !failure.kind.is_postscript());
        let mut rows: Vec<Rows> = reasons.map(|failure| own_rows(failure, causes)).collect();
        let is_of_error = |line: &&Line| rows.iter().any(|own| own.contains(&line.number));
        let errors = lines.iter().filter(is_of_error).filter(|line| role(**line).is_alarming());
        // Node says which command failed before it quotes that command's error, and may say it again below.
        let announcers = lines.iter().filter(|line| {
            line.text.contains("Command failed: ")
                && line.following().next().is_some_and(|next| is_of_error(&&next))
        });
        let errors = errors.chain(announcers).map(|line| line.trimmed()).take(20).collect();
        let runners = runner_rows(step, listed, lines);
        let unstarted_runner = runners.first().filter(|rows| *rows.start() == 0).cloned();
        rows.extend(runners);
        let has_verdict = listed.iter().any(|failure| failure.kind.is_verdict());
        Self { step, causes, listed, rows, errors, unstarted_runner, has_verdict }
    }

    fn covers(&self, row: u64) -> bool {
        self.rows.iter().any(|rows| rows.contains(&row))
    }

    fn is_told(&self, row: u64, text: &str) -> bool {
        self.causes.explain_line(row, text) || self.errors.iter().any(|error| retells(error, text))
    }

    fn is_explained(&self, line: Line) -> bool {
        self.causes.have_hit(line.number) || self.is_told(line.number, line.trimmed())
    }

    /// Whether it is one of the indented details that an explained line announces with a colon, or the rest of
    /// an explained cause that was wrapped.
    fn is_detail(&self, line: Line) -> bool {
        let heading = line.preceding().take(50).find(|above| above.indent() == 0);
        let is_announced =
            heading.is_some_and(|heading| heading.text.ends_with(':') && self.is_explained(heading));
        let is_wrapped = line.previous().is_some_and(|above| {
            is_link(above) && above.indent() < line.indent() && self.is_explained(above)
        });
        line.indent() > 0 && role(line) == Role::Other && (is_announced || is_wrapped)
    }

    fn is_in_passed_over(&self, line: Line) -> bool {
        self.step.passed_over.iter().any(|error| error.own.contains(&line.number))
    }

    /// For a tool's error or a crash that ranking passed over.
    fn lacks_report(&self, error: &Candidate) -> bool {
        let is_before_runner = error.kind == Kind::Crash
            && self.unstarted_runner.as_ref().is_some_and(|rows| rows.contains(&error.line))
            && !self.listed.iter().any(|own| own.is_reached_by(error.line));
        (!self.covers(error.line) || is_before_runner)
            && error.line > self.step.last_success
            && error.sequel != Sequel::Success
            && !(self.has_verdict && error.sums_up())
            && !self.causes.explain(error)
            && !self.is_told(error.line, &error.text)
    }

    fn lacks_error(&self, line: Line) -> bool {
        line.number > self.step.last_success
            && !self.covers(line.number)
            && !self.is_in_passed_over(line)
            && (role(line) == Role::Error || has_ended_program(line) || is_signal_exit(line))
            && !self.step.closing_rows.contains(&line.number)
            && !is_epilogue(line)
            && !self.is_explained(line)
    }

    /// A program that failed before the step's first explained error, and whose own words are too far up.
    fn earlier_exit<'l>(&self, lines: &[Line<'l>]) -> Option<Line<'l>> {
        let before = lines.iter().take_while(|line| !self.covers(line.number) && !self.is_explained(**line));
        before.filter(|line| line.number > self.step.last_success && is_failing_exit(**line)).last().copied()
    }

    /// An error is often followed by others that it caused.
    fn burst_start<'l>(&self, last: Line<'l>) -> Line<'l> {
        last.preceding().take_while(|line| self.lacks_error(*line)).last().unwrap_or(last)
    }

    /// The lines after the last explained error that are no wrap-up, and that error's line.
    fn later_lines<'l>(&self, lines: &[Line<'l>]) -> (Vec<Line<'l>>, u64) {
        let mut later = Vec::new();
        let mut end = self.rows.iter().map(|rows| *rows.end()).max().unwrap_or(0);
        for &line in lines.iter().rev() {
            if line.number <= end {
                break;
            }
            if self.step.closing_rows.contains(&line.number) || adds_nothing(line, self.has_verdict) {
                continue;
            }
            if self.is_explained(line) || self.is_in_passed_over(line) {
                end = line.number;
            } else if !self.is_detail(line) {
                later.push(line);
            }
        }
        later.reverse();
        (later, end)
    }
}

/// How many of a step's last lines are kept, and how many bytes of them.
const ENDING_LINES: usize = 300;
const ENDING_BYTES: usize = 64 << 10;
/// Of more error lines above those, the first and the last are kept.
const MOST_ERRORS: usize = 200;
const LINE_BYTES: usize = 1000;

/// What is kept of a failed step's text, so that it can be looked at again once its causes are known.
#[derive(Default)]
pub struct Transcript {
    /// Runs of lines as they were stored, each with the number of its first.
    passages: Vec<(u64, String)>,
}

impl Transcript {
    /// Takes lines that may be errors, in their order.
    pub fn add_errors(&mut self, lines: &[Line]) {
        let (first, rest) = lines.split_at(lines.len().min(MOST_ERRORS / 2));
        for line in first.iter().chain(&rest[rest.len().saturating_sub(MOST_ERRORS / 2)..]) {
            self.add(*line);
        }
        let surplus = self.passages.len().saturating_sub(MOST_ERRORS);
        if surplus > 0 {
            self.passages.drain(MOST_ERRORS / 2..MOST_ERRORS / 2 + surplus);
        }
    }

    pub fn add(&mut self, line: Line) {
        let text = line.stored();
        self.passages.push((line.number, text[..text.floor_char_boundary(LINE_BYTES)].to_owned()));
    }

    /// `end` is the last line of `log`.
    pub fn add_ending(&mut self, log: &str, end: Line) {
        let near =
            end.preceding().take(ENDING_LINES).take_while(|line| end.start - line.start < ENDING_BYTES);
        let first = near.last().unwrap_or(end);
        let text = &log[first.start..end.end];
        self.passages.retain(|(number, _)| *number < first.number);
        self.passages.push((first.number, text[..text.floor_char_boundary(2 * ENDING_BYTES)].to_owned()));
    }

    /// Without the blank ones.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let starts = self.passages.iter().map(|(number, text)| Line::at(text, 0, *number));
        starts.flat_map(Line::onwards).filter(|line| !line.is_blank())
    }
}
