//! The test that was running when its step died, hung or was cancelled.

use super::line::Line;
use super::sighting::{Kind, Sighting};
use super::wrap_ups::ends_tests;
use crate::text::regex;

/// A crash prints a dump of about this many lines after the test's name.
const ENDING_LINES: usize = 150;

/// It is sighted on the line on which it started. `end` is the step's last line.
pub fn unfinished_test(end: Line<'_>) -> Option<Sighting<'_>> {
    let starts = regex!(
        r"(?x)^(?:
            (\S+\.py::[^\s\[]+(?:\[.*?\])?)(?:\ .*|$)                # pytest -v
          | ===\ (?:RUN|CONT)\ +(\S+)$                               # go test -v
          | test\ (\S+)\ (?:\.\.\..*|has\ been\ running\ for\ .*)$   # cargo test
          | \[\ RUN\ +\]\ (\S+)$                                     # GoogleTest
          | (\S+\ >\ .+)\ STARTED$                                   # Gradle
          | \[INFO\]\ Running\ ((?:\w+\.)+[A-Z][\w$]*)$              # Surefire
        )"
    );
    let has_result = |line: Line| {
        line.matches(regex!(
            r"\b(?:PASS(?:ED)?|FAIL(?:ED)?|ERROR|SKIP(?:PED)?|XFAIL|XPASS|OK|ok|ignored|Tests run:)(?:\W|$)"
        ))
    };
    let ending = end.backwards().take(ENDING_LINES);
    let (name, start) = ending.take_while(|line| !ends_tests(*line)).find_map(|line| {
        let names: [&str; 6] = line.groups(starts)?;
        Some((names.into_iter().find(|name| !name.is_empty())?, line))
    })?;
    // What a test prints may come between its name and its result.
    let is_bare_result = |line: Line| line.matches(regex!(r"^(?:PASSED|FAILED|SKIPPED|ok)(?: +\[.*\])?$"));
    let has_ended = has_result(start)
        || start.body(end).any(|line| is_bare_result(line) || (line.text.contains(name) && has_result(line)));
    (!has_ended).then(|| Sighting::of_test(Kind::LastLines, name, start))
}
