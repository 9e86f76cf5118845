//! Meson's tests. Each is a program, whose output stands between two rules if it is shown at all.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] =
    &[Extractor::new("meson", &[" FAIL  ", " ERROR  ", " TIMEOUT  ", " UNEXPECTEDPASS "], failed_test)];

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    head.text.contains('/').then_some(())?;
    let [name, outcome, ending] =
        head.groups(regex!(r"^\d+/\d+ +(.+?) +(FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS) +[\d.]+ ?s *(.*)"))?;
    let command = head.last_while(|line| line.starts_with(">>> "));
    let Some(start) = command.following().next().filter(|line| line.text.contains('✀')) else {
        let message = if ending.is_empty() || outcome == "TIMEOUT" { outcome } else { ending };
        return Some(Sighting::of_test(Kind::FailedName, name, head).saying(message).up_to(command));
    };
    let last = start.last_while(|line| !line.starts_with("――――"));
    let why = most_telling(start.body(last).filter(|line| !["stdout:", "stderr:"].contains(&line.trimmed())));
    Some(Sighting::of_test(Kind::Harness, name, why.unwrap_or(head)).spanning(head, last).picked())
}
