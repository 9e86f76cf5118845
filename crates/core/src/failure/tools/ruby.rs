//! RSpec and minitest.

use super::numbered::{self, is_numbered};
use crate::failure::frames::is_frame;
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("rspec", &["Failure/Error:"], rspec_example),
    Extractor::new("minitest", &["Failure:", ") Error:", "\nError:"], minitest).reading_ending(),
];

fn rspec_example(source: Line<'_>) -> Option<Sighting<'_>> {
    source.starts_with("Failure/Error:").then_some(())?;
    let head = source
        .preceding()
        .take(3)
        .find(|line| is_numbered(*line) || line.starts_with("An error occurred"))?;
    if head.preceding().find(|line| line.indent() == 0).is_some_and(|list| list.starts_with("Pending:")) {
        return None;
    }
    let last = source.last_while(|line| {
        !is_numbered(line)
            && !line.starts_with_any(&["Finished in ", "An error occurred", "No examples found"])
    });
    // The message follows the failing code and an empty line. An exception's class has a line of its own.
    let after_gap = source.body(last).find(|line| line.previous().is_some_and(Line::is_blank));
    let mut message =
        after_gap.or(source.body(last).next()).filter(|line| !is_frame(*line)).unwrap_or(source);
    if message.matches(regex!(r"^[\w:]+:$")) {
        message = message.following().next()?;
    }
    let sighting = Sighting::of_test(Kind::Test, numbered::title(head).unwrap_or(head.trimmed()), message);
    Some(sighting.spanning(head, last))
}

fn minitest(head: Line<'_>) -> Option<Sighting<'_>> {
    ["Failure:", "Error:"].contains(&numbered::title(head).unwrap_or(head.text)).then_some(())?;
    let title = head.following().next()?;
    let [name, file, number] = title.groups(regex!(r"^([\w:]+.*#test.*?)(?: \[(.+):(\d+)\])?:$"))?;
    let why = title.following().next()?;
    let last = why.last_while(|line| {
        line.indent() > 0 && !is_numbered(line) || line.previous().is_some_and(|above| !above.is_blank())
    });
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last).at(file, number))
}
