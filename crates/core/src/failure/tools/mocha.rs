//! Mocha, which numbers its failures after the count of those failing.

use super::numbered::{self, is_numbered};
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[Extractor::new("mocha", numbered::CUES, failed_test).reading_ending()];

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    is_numbered(head).then_some(())?;
    head.preceding_with(" failing").find(|line| line.matches(regex!(r"^\d+ failing$")))?;
    let is_diff = |line: Line| line.text.starts_with(['+', '-']) && !line.text.starts_with("--- ");
    let last = head.last_while(|line| !is_numbered(line) && (line.indent() > head.indent() || is_diff(line)));
    let title_end = head.through(last).find(|line| line.text.ends_with(':'))?;
    let why = title_end.following().next()?;
    let title: Vec<&str> = head.through(title_end).map(Line::trimmed).collect();
    let title = title.join(" ");
    let name = title.split_once(')')?.1.trim().trim_end_matches(':');
    let sighting = Sighting::of_test(Kind::Test, name, why);
    Some(sighting.spanning(head, if last.start < why.start { why } else { last }))
}
