//! TAP, as node:test, tape and Bats print it, and node:test's own reporter.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] =
    &[Extractor::new("tap", &["not ok "], failed_point), Extractor::new("node:test", &["✖ "], node_test)];

fn failed_point(head: Line<'_>) -> Option<Sighting<'_>> {
    let [name] = head.groups(regex!(r"^not ok(?: \d+)?(?: -)? (.+)"))?;
    if regex!(r"(?i)# *(?:todo|skip)").is_match(name) {
        return None;
    }
    let is_diagnostic =
        |line: Line| line.starts_with("#") && !line.matches(regex!(r"^# (?:Subtest|tests|pass|fail)\b"));
    let last = head.last_while(|line| {
        !line.starts_with_any(&["ok ", "not ok ", "# Subtest"])
            && (line.indent() > head.indent() || is_diagnostic(line))
    });
    if head.body(last).any(|line| line.text.contains("'subtestsFailed'")) {
        return None;
    }
    let key = head.body(last).find(|line| line.starts_with_any(&["error:", "message:"]));
    let why = match key {
        Some(key) if key.text.ends_with(['|', '-', '>']) => key.following().next()?,
        Some(key) => key,
        None => head
            .body(last)
            .find(|line| line.starts_with("expected:"))
            .or_else(|| most_telling(head.body(last)))
            .unwrap_or(head),
    };
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}

fn node_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let (name, _) = head.trimmed().strip_prefix("✖ ")?.rsplit_once(" (")?;
    let last = head.last_nested();
    let why = head.body(last).next().filter(|line| !line.starts_with_any(&["✖", "✔", "▶"]))?;
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}
