//! Failures in a text that is not a job's log: a test's result, a stored line, a bug report.

use std::cell::RefCell;

use super::candidate::Candidate;
use super::cues::CueFinder;
use super::essence::essence;
use super::frames::{self, Frame};
use super::job_log::JobLog;
use super::line::Line;
use super::output::Wanted;
use super::role::{Role, most_telling, role};
use super::sighting::{Kind, Sighting};
use super::step::Step;
use super::toolbox::Toolbox;
use super::tools::{go, jvm, playwright, pytest, rust};
use crate::model::Failure;
use crate::text::regex;

thread_local! {
    /// Building one takes longer than reading a short text.
    static SHARED_FINDER: RefCell<CueFinder> = RefCell::new(CueFinder::new(Toolbox::builtin()));
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    Line::first_of(text).onwards().filter(|line| !line.is_blank())
}

/// Why a test of a results file failed, from its failure's own text and all of its output.
/// A wrapper's text is the log of the step that it stands for.
pub fn of_test(class: &str, name: &str, failure: &str, output: &str, is_wrapper: bool) -> Candidate {
    // Where a runner says only "Failed", the output is all that there is.
    let says_little = lines(failure).all(|line| role(line) == Role::WrapUp);
    let from_output = if is_wrapper || says_little { likeliest(output) } else { None };
    let mut candidate =
        from_output.filter(|found| is_wrapper || found.kind != Kind::LastLines).unwrap_or_else(|| {
            let text = if failure.trim().is_empty() { output } else { failure };
            Candidate::new(&reason(Line::first_of(text), name))
        });
    if !is_wrapper {
        (candidate.kind, candidate.test) = (Kind::Test, Some(name.to_owned()));
        candidate.suite = Some(suite(class, failure));
    }
    candidate
}

/// Playwright names the browser only in the title above the error.
fn suite(class: &str, failure: &str) -> String {
    let title = lines(failure).take(2).find_map(|line| playwright::name(line.trimmed()));
    match title.and_then(|title| title.split_once("] › ")) {
        Some((browser, _)) => format!("{browser}] › {class}"),
        // node:test gives every case this class.
        None if class == "test" => String::new(),
        None => class.to_owned(),
    }
}

/// An error of its teardown or of another attempt still stands if the test's first is explained.
pub fn add_later_error(test: &mut Candidate, error: &str, output: &str) {
    let (Some(name), Some(start)) = (&test.test, output.rfind(error)) else { return };
    let first = Line::first_of(output).forward_to(start);
    let mut later = Candidate::new(&reason(Line::at(error, 0, first.number), name));
    if essence(&later.message) != essence(&test.message) {
        later.suite = test.suite.clone();
        test.rival = Some(Box::new(later));
    }
}

fn likeliest(text: &str) -> Option<Candidate> {
    steps(text, 1).into_iter().flat_map(|step| step.failures).next()
}

/// The steps of a log that did not pass, or else its last.
pub(super) fn steps(text: &str, first_line: u64) -> Vec<Step> {
    let mut log = JobLog::new(Toolbox::builtin());
    SHARED_FINDER.with_borrow_mut(|finder| log.push(finder, text, first_line));
    log.finish_with(Wanted::AnyReason).0
}

/// Most runners start with the message. pytest and Python end with it, and Go logs it among other lines.
fn reason<'a>(start: Line<'a>, name: &str) -> Sighting<'a> {
    let last = start.last_while(|_| true);
    let is_title = |line: &Line| {
        line.starts_with_any(&["=== ", "--- FAIL"])
            || (name.len() > 8 && line.text.ends_with(name) && !jvm::is_exception(*line))
            || line.matches(regex!(r"^(?:\[.*\] › )?\S+\.[cm]?[jt]sx?:\d+:\d+ "))
    };
    let body = start.through(last).filter(|line| !line.is_blank() && !is_title(line));
    let is_pytests = body.clone().any(|line| line.text.starts_with("E  "));
    let first = body.clone().next().unwrap_or(start);
    if let Some(panic) =
        body.clone().filter(|line| line.text.contains("panicked at ")).filter_map(rust::panic).last()
    {
        return panic.failing(name);
    }
    let is_message = !matches!(role(first), Role::WrapUp | Role::Frame)
        && !first.text.ends_with(':')
        && !first.text.contains(".go:");
    let marked = pytest::last_exception(body.clone().filter(|_| is_pytests))
        .or_else(|| body.clone().find(|line| line.starts_with_any(&["fail [", "panic: "])))
        .or_else(|| Some(jvm::telling_exception(first, last)).filter(|_| jvm::is_exception(first)))
        .or(Some(first).filter(|_| is_message));
    let why = marked.or_else(|| most_telling(body)).unwrap_or(first);
    let message = regex!(r"^(?:E  +|fail \[\S+\]: |\S+\.go:\d+: |\[FAILED\] )")
        .find(why.trimmed())
        .map_or(0, |label| label.end());
    let message = go::without_recovery(&why.trimmed()[message..]);
    let sighting = Sighting::of_test(Kind::Test, name, why).saying(message).spanning(start, last);
    if marked.is_some() { sighting } else { sighting.picked() }
}

/// The failure that one line reports.
pub fn of_line(file: &str, line: u64, text: &str) -> Failure {
    let found = likeliest(text).unwrap_or_else(|| Candidate::of_line(Kind::LastLines, Line::first_of(text)));
    let mut failure = found.to_failure(file, None);
    (failure.line, failure.excerpt.line) = (line, line);
    failure
}

/// Whether the line only says that something failed.
pub fn is_wrap_up(line: &str) -> bool {
    matches!(role(Line::first_of(line)), Role::WrapUp | Role::Frame)
}

/// The lines of any text that may report an error, without their prefixes.
pub fn error_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter(|line| role(*line).is_alarming() || is_message_by_place(*line)).map(Line::trimmed)
}

/// pytest, Go's tests and Rust's panics mark a message by where they put it, whatever its words.
fn is_message_by_place(line: Line) -> bool {
    let announces_panic = |before: Line| before.text.ends_with(':') && before.text.contains("panicked at ");
    line.starts_with("E   ")
        || (line.text.contains("_test.go:") && line.text.contains(": "))
        || line.previous().is_some_and(announces_panic)
}

/// The stack frames in any text, innermost first.
pub fn frames(text: &str) -> Vec<Frame> {
    frames::innermost_first(lines(text))
}
