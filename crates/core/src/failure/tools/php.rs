//! PHPUnit, PHPStan and Composer.

use super::numbered::{self, is_numbered};
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("phpunit", &["::test", "Test::"], failed_test),
    Extractor::new("phpstan", &["  Line  "], phpstan),
    Extractor::new("composer", &["Problem 1"], unresolved),
];

fn is_list(line: Line) -> bool {
    line.starts_with_any(&["There was 1 ", "There were "])
}

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = numbered::title(head)?;
    // Skipped, risky and incomplete tests are listed in the same way.
    head.preceding_with("There w")
        .find(|line| is_list(*line))
        .filter(|list| list.contains_any(&["failure", "error"]))?;
    let last = head.last_while(|line| {
        !is_numbered(line) && !is_list(line) && !line.starts_with_any(&["FAILURES!", "ERRORS!"])
    });
    Some(Sighting::of_test(Kind::Test, name, head.body(last).next()?).spanning(head, last))
}

/// A table for each file, of lines and messages.
fn phpstan(heading: Line<'_>) -> Option<Sighting<'_>> {
    let [file] = heading.groups(regex!(r"^Line +(\S+\.php)"))?;
    let why = heading.following().nth(1)?;
    let [number, message] = why.groups(regex!(r"^:?(\d+) +(.+)"))?;
    Some(Sighting::new(Kind::Code, why).at(file, number).saying(message).spanning(heading, why.last_nested()))
}

fn unresolved(head: Line<'_>) -> Option<Sighting<'_>> {
    let why =
        head.following().next().filter(|line| head.trimmed() == "Problem 1" && line.starts_with("- "))?;
    Some(Sighting::new(Kind::Error, why).spanning(head.preceding().next()?, head.last_nested()))
}
