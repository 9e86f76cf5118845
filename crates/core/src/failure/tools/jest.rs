//! Jest and Vitest.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("jest", &["  ● "], jest_test),
    Extractor::new("jest", &["LOGGING RETRY ERRORS"], retried_test).finding_flakes(),
    Extractor::new("vitest", &[" FAIL  "], vitest_test),
    Extractor::new("jest", &["FAIL "], failed_file),
];

const NOTICES: [&str; 5] =
    ["Console", "Deprecation Warning", "Validation Warning", "Cannot log after", "process.exit called"];

fn file_of(line: Line<'_>) -> Option<&str> {
    line.groups(regex!(r"^(?:FAIL|PASS) +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$")).map(|[file]| file)
}

fn jest_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head.trimmed().strip_prefix("● ")?;
    if NOTICES.iter().any(|notice| name.starts_with(notice)) {
        return None;
    }
    let last = head.last_nested();
    let why = head.body(last).next()?;
    let suite = head.preceding().find(|line| line.starts_with_any(&["FAIL ", "PASS "]));
    if suite.is_some_and(|suite| suite.starts_with("PASS ")) {
        return None;
    }
    let file = suite.and_then(file_of);
    // systemd and others draw the same dot.
    if file.is_none() && !head.body(last).any(|line| line.starts_with_any(&["at ", "expect("])) {
        return None;
    }
    let name = if name == "Test suite failed to run" { file.unwrap_or(name) } else { name };
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last).in_suite(file))
}

/// With `logErrorsBeforeRetry`, the error stands under ` RETRY 1`.
fn retried_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head.trimmed().strip_prefix("LOGGING RETRY ERRORS")?.trim();
    let attempt = head.following().next().filter(|line| line.starts_with("RETRY "))?;
    let last = attempt.last_nested();
    Some(Sighting::of_test(Kind::Retried, name, attempt.body(last).next()?).spanning(head, last))
}

/// Another reporter may print a file's failures in its own way.
fn failed_file(head: Line<'_>) -> Option<Sighting<'_>> {
    let file = file_of(head).filter(|_| head.starts_with("FAIL "))?;
    let last = head.last_while(|line| file_of(line).is_none() && !line.starts_with("Test Suites:"));
    let why = most_telling(head.body(last)).unwrap_or(head);
    Some(Sighting::of_test(Kind::Harness, file, why).spanning(head, last).picked().in_suite(Some(file)))
}

fn vitest_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let [name] = head.groups(regex!(r"^FAIL  (.+ > .+?|.+?(?: \[ .+ \]))$"))?;
    // Tests that fail with one error are listed together above it.
    let why = head.following().find(|line| !line.starts_with("FAIL  "))?;
    let is_listed_last = head.following().next().is_some_and(|next| next.start == why.start);
    let last = if is_listed_last {
        why.last_while(|line| !line.starts_with_any(&["⎯⎯⎯", "FAIL  ", "Test Files "]))
    } else {
        why
    };
    Some(Sighting::of_test(Kind::Test, name.split(" [ ").next()?, why).spanning(head, last))
}
