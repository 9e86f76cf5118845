//! Python's tracebacks, and unittest and nose, which print one for each failed test.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("unittest", &["FAIL: ", "ERROR: "], failed_test),
    Extractor::new("python", &[START], traceback),
    Extractor::new("python", &["SyntaxError: ", "IndentationError: "], syntax_error),
    Extractor::new("python", &["Fatal Python error: "], fatal_error),
];

const START: &str = "Traceback (most recent call last)";
const CHAINS: [&str; 2] =
    ["During handling of the above exception", "The above exception was the direct cause"];

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head.text.strip_prefix("FAIL: ").or(head.text.strip_prefix("ERROR: "))?;
    head.previous().filter(|rule| rule.text.starts_with("=========="))?;
    let rule = head.following().take(3).find(|line| line.text.starts_with("----------"))?;
    let last = rule.last_before(regex!(r"^(?:={70}|-{70})$"));
    let start = rule.body(last).find(|line| line.text.contains(START));
    let why = start.and_then(last_exception).or_else(|| most_telling(rule.body(last)))?;
    let name = match head.groups(regex!(r"^\w+: (\w+) \(([\w.]+)\)(.*)")) {
        Some([test, path, parameters]) if path.ends_with(test) => format!("{path}{parameters}"),
        Some([test, class, parameters]) => format!("{class}.{test}{parameters}"),
        None => name.to_owned(),
    };
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}

/// The line after the frames of the last traceback of a chain.
fn last_exception(mut start: Line<'_>) -> Option<Line<'_>> {
    loop {
        let column = start.text.find(START)?;
        let exception = start.following().find(|line| !is_indented_from(*line, column))?;
        let mut after = exception.following().take(20).take_while(|line| !line.text.contains(START));
        match after.find(|line| line.contains_any(&CHAINS)).and_then(|link| link.following().next()) {
            Some(next) if next.text.contains(START) => start = next,
            _ => return Some(exception),
        }
    }
}

/// A logger may put its own header, `column` bytes wide, before every line, or before the first alone.
fn is_indented_from(line: Line, column: usize) -> bool {
    let is_space_at = |column| line.text.as_bytes().get(column).is_some_and(u8::is_ascii_whitespace);
    let is_exception =
        line.matches(regex!(r"^(?:\S+ )?[\w.]+(?:Error|Exception|Group|Exit|Interrupt)(?:: |$)"));
    !is_exception && (is_space_at(0) || is_space_at(column))
}

fn traceback(start: Line<'_>) -> Option<Sighting<'_>> {
    let why = last_exception(start)?;
    // The program that a script ran has said why it failed, and Bazel's rules print tracebacks of their own.
    (!why.contains_any(&["CalledProcessError", "KeyboardInterrupt", "Error in "])).then_some(())?;
    Some(Sighting::new(Kind::Crash, why).spanning(start, why.last_nested()))
}

/// A script that does not parse has no traceback.
fn syntax_error(line: Line<'_>) -> Option<Sighting<'_>> {
    let place = line.preceding().take(3).find(|line| line.starts_with("File \""))?;
    Some(Sighting::new(Kind::Crash, line).spanning(place, line))
}

fn fatal_error(line: Line<'_>) -> Option<Sighting<'_>> {
    let last = line.last_while(|line| {
        line.starts_with_any(&["File \"", "Thread 0x", "Current thread", "<no Python frame>"])
    });
    Some(Sighting { test: test_in(line, last), ..Sighting::new(Kind::Crash, line) }.up_to(last))
}

/// The test in whose function the interpreter died.
fn test_in(first: Line, last: Line) -> Option<String> {
    let frame = regex!(r#"^File ".*?((?:tests?/(?:\w+/)*)?test_\w+\.py)", line \d+ in (test\w+)$"#);
    first.body(last).find_map(|line| line.groups(frame)).map(|[file, test]| format!("{file}::{test}"))
}
