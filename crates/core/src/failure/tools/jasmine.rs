//! Jasmine, which numbers a failed spec and puts its reason under `Message:`.

use super::numbered::{self, is_numbered};
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};

pub const EXTRACTORS: &[Extractor] = &[Extractor::new("jasmine", &["  Message:"], failed_spec)];

fn failed_spec(label: Line<'_>) -> Option<Sighting<'_>> {
    let head = label.previous()?;
    let name = numbered::title(head)?;
    let why = label.following().next()?;
    let last = why.last_while(|line| !is_numbered(line) && line.indent() > head.indent());
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}
