//! Formatters that only check: Prettier, and any that prints a diff.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("prettier", &["Code style issues found in"], prettier),
    Extractor::new("diff", &["\n+++ ", " +++ "], diff),
];

fn prettier(tally: Line<'_>) -> Option<Sighting<'_>> {
    let files =
        tally.preceding().take_while(|line| !line.trimmed().trim_start_matches("[warn] ").contains(' '));
    let first = files.last().unwrap_or(tally);
    let file = first.trimmed().trim_start_matches("[warn] ");
    // A file's name alone does not say what is wrong with it.
    let why = if first.starts_with("[warn] ") { first } else { tally };
    let sighting = Sighting::new(Kind::Code, why);
    Some(sighting.at(file, "1").saying("not formatted by Prettier").spanning(first, tally))
}

/// A step that ends on a diff has compared what is checked in with what a tool makes of it.
fn diff(new: Line<'_>) -> Option<Sighting<'_>> {
    let old = new.previous().filter(|old| old.text.starts_with("--- ") && new.text.starts_with("+++ "))?;
    let [number] = new.next()?.groups(regex!(r"^@@ -(\d+)"))?;
    let file = new.text[4..].split('\t').next()?;
    let file = file.strip_prefix("b/").or(file.strip_prefix("new/")).unwrap_or(file);
    let first = old.preceding().take(2).find(|line| line.text.starts_with("diff ")).unwrap_or(old);
    let last = new.last_while(|line| {
        line.text.starts_with([' ', '\t', '+', '-', '@', '\\']) || line.starts_with_any(&["diff ", "index "])
    });
    let sighting = Sighting::new(Kind::Conclusion, first);
    Some(sighting.at(file, number).saying("differs from what a tool makes of it").spanning(first, last))
}
