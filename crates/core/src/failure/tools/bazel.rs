//! Bazel's tests and its own errors. Its compilers speak for themselves.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("bazel", &["== Test output for "], test_output),
    Extractor::new("bazel", &[" FAILED in ", " TIMEOUT in ", " FLAKY, failed in "], test_result),
    Extractor::new(
        "bazel",
        &["ERROR: /", "ERROR: Skipping '", "ERROR: no such ", ": An error occurred"],
        error,
    ),
];

fn test_output(head: Line<'_>) -> Option<Sighting<'_>> {
    let [target] = head.groups(regex!(r"^=+ Test output for (\S+?)(?: \(.*\))?:$"))?;
    // With --test_output=all, tests that pass are printed too.
    head.preceding().take(3).find(|line| line.contains_any(&["FAIL: ", "TIMEOUT: ", "FAILED: "]))?;
    let last = head.last_before(regex!(r"^={80}$"));
    let sighting = Sighting::of_test(Kind::Harness, target, most_telling(head.body(last))?);
    Some(sighting.spanning(head, last).picked())
}

fn test_result(line: Line<'_>) -> Option<Sighting<'_>> {
    let [target, outcome] = line.groups(regex!(r"^(@*[\w.+~-]*//\S+) +(FAILED|TIMEOUT|FLAKY)"))?;
    let kind = if outcome == "FLAKY" { Kind::Flaky } else { Kind::FailedName };
    Some(Sighting::of_test(kind, target, line).saying(outcome).up_to(line.last_nested()))
}

fn error(head: Line<'_>) -> Option<Sighting<'_>> {
    let [file, number, message] = head.groups(regex!(
        r"^(?:\([\d:]+\) )?ERROR: (?:((?:[A-Z]:)?/\S+):(\d+):\d+: )?((?:Skipping '|no such )?.+)"
    ))?;
    if file.is_empty() && message.starts_with('/') {
        return None;
    }
    // A repository rule fails with a traceback, and a failed action's output follows it.
    if let Some(why) = head.last_nested().following().next().filter(|line| line.starts_with("Error in ")) {
        return Some(Sighting::new(Kind::Conclusion, why).spanning(head, why));
    }
    let last = head.last_before(regex!(r"^(?:\([\d:]+\) )?(?:INFO|ERROR|FAILED|Target )"));
    match most_telling(head.body(last).filter(|line| !line.starts_with("Use --")))
        .filter(|_| message.contains(" failed: (Exit "))
    {
        Some(why) => Some(Sighting::new(Kind::Harness, why).spanning(head, last).picked()),
        None => Some(Sighting::new(Kind::Conclusion, head).at(file, number).saying(message)),
    }
}
