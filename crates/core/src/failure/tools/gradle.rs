//! Gradle's tests, and its own errors.

use super::jvm::telling_exception;
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("gradle", &[" FAILED"], failed_test),
    Extractor::new("gradle", &["* What went wrong:"], failed_build),
];

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head
        .trimmed()
        .strip_suffix(" FAILED")
        .filter(|name| name.contains(" > ") && !name.starts_with('>'))?;
    let last = head.last_nested();
    let why = head.body(last).next().map_or(head, |exception| telling_exception(exception, last));
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last))
}

/// Each reason is nested under the one that it caused, and the first often names only the task.
fn failed_build(head: Line<'_>) -> Option<Sighting<'_>> {
    let reasons_end = head.last_while(|line| !line.starts_with_any(&["* ", "BUILD FAILED"]));
    let first = head.body(reasons_end).next()?;
    let is_only_a_heading = first.starts_with_any(&["Execution failed for task", "A problem occurred"]);
    let why = first.body(reasons_end).next().filter(|_| is_only_a_heading).unwrap_or(first);
    let end = reasons_end
        .following()
        .take(500)
        .take_while(|line| !line.starts_with("* What went wrong"))
        .find(|line| line.starts_with("BUILD FAILED"));
    let sighting = Sighting::new(Kind::Conclusion, why).spanning(head, end.unwrap_or(reasons_end));
    if !why.text.contains("Process 'Gradle Test Executor") {
        return Some(sighting);
    }
    Some(Sighting { kind: Kind::Crash, test: interrupted_test(head), ..sighting })
}

/// Gradle calls the test skipped that was running when its fork died.
fn interrupted_test(head: Line) -> Option<String> {
    let last = head.preceding().take(30).find(|line| line.text.contains(" > ") && !line.starts_with(">"))?;
    last.groups(regex!(r"^(\S+ > .+) (?:SKIPPED|STARTED)$")).map(|[name]| name.to_owned())
}
