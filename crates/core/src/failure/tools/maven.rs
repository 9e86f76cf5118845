//! Maven, with Surefire's tests and the compiler's errors.

use std::collections::HashSet;

use super::jvm::{telling_exception, trace_end};
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("surefire", &["<<< FAILURE!", "<<< ERROR!"], failed_test),
    Extractor::new(
        "surefire",
        &["Run 2: PASS", "Run 3: PASS", "Run 4: PASS", "Run 5: PASS", "Run 6: PASS"],
        flaky_test,
    )
    .finding_flakes(),
    Extractor::new("maven", &["[ERROR] "], diagnostic),
    Extractor::new("maven", &["[ERROR] ", "[FATAL] "], failed_goal),
];

fn unlabelled(line: Line<'_>) -> &str {
    let labels = ["[ERROR]", "[WARNING]", "[INFO]"];
    labels.iter().find_map(|label| line.trimmed().strip_prefix(label)).unwrap_or(line.text).trim()
}

/// Surefire 2 writes `method(Class)`, and 3 writes `Class.method`.
fn test_name(written: &str) -> String {
    match written.strip_suffix(')').and_then(|call| call.rsplit_once('(')) {
        Some((method, class)) if class.contains('.') && !method.contains('.') => format!("{class}.{method}"),
        _ => written.to_owned(),
    }
}

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let (name, _) =
        unlabelled(head).split_once("Time elapsed").filter(|(name, _)| !name.starts_with("Tests run"))?;
    let exception = head.following().next()?;
    let last = trace_end(exception)
        .filter(|last| !exception.body(*last).any(|line| line.text.contains("<<< ")))
        .unwrap_or(exception);
    let why = telling_exception(exception, last);
    let name = test_name(name.trim_end_matches([' ', '-']));
    // With some providers a test has only its method's name, under the tally of its class.
    let tally = head.preceding_with(" in ").find(|line| line.text.contains("Tests run: "));
    let class = tally.and_then(|tally| tally.text.rsplit(' ').next()).filter(|_| !is_qualified(&name));
    Some(Sighting::of_test(Kind::Test, name, why).spanning(head, last).in_suite(class))
}

fn is_qualified(name: &str) -> bool {
    regex!(r"^[\w$]+\.[\w$.]+").is_match(name)
}

/// Each attempt of a rerun test is listed under its name, and the last decides.
fn flaky_test(line: Line<'_>) -> Option<Sighting<'_>> {
    let head = line
        .preceding()
        .take(200)
        .find(|above| above.next().is_some_and(|next| next.text.contains("Run 1: ")))?;
    let list = head
        .preceding()
        .find(|above| ["Flakes:", "Flaked tests:", "Failures:", "Errors:"].contains(&unlabelled(*above)))?;
    list.text.contains("Flake").then(|| Sighting::of_test(Kind::Flaky, test_name(unlabelled(head)), line))
}

/// javac, Kotlin, Checkstyle and the like, each of which names a source file first.
fn diagnostic(line: Line<'_>) -> Option<Sighting<'_>> {
    let place = regex!(
        r"^\[ERROR\] (?:file://)?(\S+\.(?:java|kt|scala|groovy)):(?:\[| \()?(\d+)[\d,: ]*[\])]?:? *(.*)"
    );
    let [file, number, message] = line.groups(place)?;
    Some(Sighting::new(Kind::Code, line).at(file, number).saying(message).up_to(line.last_nested()))
}

fn failed_goal(head: Line<'_>) -> Option<Sighting<'_>> {
    let message = unlabelled(head);
    let is_the_end = ["Failed to execute goal", "The build could not read", "Some problems were encountered"]
        .iter()
        .any(|start| message.starts_with(start));
    if !is_the_end && !message.ends_with("[Help 1]") {
        return None;
    }
    // After a message of several lines, the pointer to the help stands alone.
    let errors_above =
        head.preceding().take_while(|line| message.starts_with("->") && line.starts_with("[ERROR]"));
    let head = errors_above.last().unwrap_or(head);
    let follows_advice =
        |line: Line| line.preceding().take(1).any(|above| above.contains_any(&["[Help 1] http", " -rf :"]));
    let last = head.last_while(|line| {
        line.starts_with_any(&["[ERROR]", "[FATAL]", "at ", "Caused by: ", "@"])
            || (line.indent() > 0 && !follows_advice(line))
    });
    if let Some(fork) = dead_fork(head, last) {
        return Some(fork);
    }
    let is_only_a_heading = !message.starts_with("Failed to execute goal") && is_the_end;
    let why = head.body(last).next().filter(|_| is_only_a_heading).unwrap_or(head);
    // The compiler's errors are repeated below, and may have scrolled out of a log that was cut.
    let repeated = head.body(last).take(2).find_map(diagnostic);
    repeated.or_else(|| Some(Sighting::new(Kind::Conclusion, why).spanning(head, last)))
}

/// A fork that crashed or ran out of time is a failure beside any failed tests.
fn dead_fork<'a>(head: Line<'a>, last: Line<'a>) -> Option<Sighting<'a>> {
    let reasons = regex!(r"(The forked VM terminated without properly|There was a timeout .*in the fork)");
    let (why, [message]) = head.through(last).find_map(|line| Some((line, line.groups(reasons)?)))?;
    let list = head.body(last).find(|line| unlabelled(*line) == "Crashed tests:");
    let crashed = list.into_iter().flat_map(Line::following).map(unlabelled);
    let mut classes: Vec<&str> = crashed.take_while(|name| !name.contains(' ') && !name.is_empty()).collect();
    if classes.is_empty() {
        classes = unfinished_classes(head);
    }
    let test = Some(classes.join(", ")).filter(|names| !names.is_empty());
    Some(Sighting { test, ..Sighting::new(Kind::Crash, why) }.saying(message).spanning(head, last))
}

/// Those that started above this line, and have no tally.
fn unfinished_classes(end: Line<'_>) -> Vec<&str> {
    let tallies = end.preceding_with("Tests run: ").filter_map(|tally| tally.text.rsplit(' ').next());
    let finished: HashSet<&str> = tallies.collect();
    let starts = end.preceding_with("Running ").filter_map(|line| unlabelled(line).strip_prefix("Running "));
    let mut classes: Vec<&str> =
        starts.filter(|class| is_qualified(class) && !finished.contains(class)).collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}
