//! Robot Framework, which ends a suite with the same mark as a test.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] =
    &[Extractor::new("robot", &["| FAIL |"], failed_test), Extractor::new("robot", &["FAIL: "], dotted)];

fn is_rule(line: Line) -> bool {
    line.text.len() >= 70 && line.text.bytes().all(|byte| matches!(byte, b'-' | b'='))
}

fn failed_test(result: Line<'_>) -> Option<Sighting<'_>> {
    result.text.ends_with("| FAIL |").then_some(())?;
    // What the test logs comes between its name and its result.
    let rule = result.preceding().take(200).find(|line| is_rule(*line));
    let head = if result.starts_with("| FAIL |") { rule?.following().next()? } else { result };
    let [name] = head.groups(regex!(r"^(.+?)(?: :: |  | \| FAIL|$)"))?;
    let sighting = report(name, head, result)?;
    let count = result
        .body(sighting.last)
        .find(|line| line.matches(regex!(r"^\d+ (?:critical )?(?:test|task)s?(?: total)?, \d+ passed")));
    Some(count.map_or(sighting, |count| Sighting::new(Kind::Tally(0), count).spanning(head, count)))
}

fn dotted(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head.text.strip_prefix("FAIL: ")?;
    head.previous().filter(|rule| rule.text.len() == 78 && is_rule(*rule))?;
    report(name, head, head)
}

fn report<'a>(name: &str, head: Line<'a>, result: Line<'a>) -> Option<Sighting<'a>> {
    let last = result.last_while(|line| !is_rule(line));
    let why = result.body(last).find(|line| !line.text.ends_with("failures occurred:"))?;
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}
