//! Ginkgo 1 and 2, and the summary of OpenShift's suites, which are built on it.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new(
        "ginkgo",
        &["• [FAILED]", "• [PANICKED]", "• [TIMEDOUT]", "] [FAILED] [", "• Failure", "•! Panic"],
        failed_spec,
    ),
    Extractor::new("ginkgo", &["[FAIL] ", "[Fail] ", "[PANICKED!] ", "[Panic!] "], summary),
    Extractor::new("ginkgo", &["[FLAKEY TEST - "], |line| Some(Sighting::new(Kind::Flaky, line))),
    Extractor::new("openshift-tests", &["failed: ("], openshift_result),
    Extractor::new("openshift-tests", &["[sig-", "[Suite:", "[Jira:"], openshift_summary).reading_ending(),
];

fn is_place(line: Line) -> bool {
    line.matches(regex!(r"^\S+\.go:\d+$"))
}

fn failed_spec(head: Line<'_>) -> Option<Sighting<'_>> {
    let last = head.last_while(|line| !line.starts_with("------------------------------"));
    let mut name = Vec::new();
    let mut title_end = head;
    for line in head.body(last) {
        if is_place(title_end) && name.last().is_some_and(|part: &&str| part.contains('[')) {
            break;
        }
        name.extend((!is_place(line)).then(|| line.trimmed()));
        title_end = line;
    }
    let why = reason(title_end, last).or_else(|| reason(head, last))?;
    name.truncate(8);
    let name = name.join(" ").replace(" [It]", "").replace("[It] ", "");
    let message = why.trimmed().trim_start_matches("[FAILED]");
    Some(Sighting::of_test(Kind::Test, name, why).saying(message).spanning(head, last))
}

fn reason<'a>(title_end: Line<'a>, last: Line<'a>) -> Option<Line<'a>> {
    let marks = regex!(r"^\[(?:FAILED|PANICKED|TIMEDOUT)\] ");
    let mut marked = title_end.body(last).filter(|line| line.matches(marks) && !line.text.contains("] in ["));
    let start = marked.next().or_else(|| title_end.body(last).next())?;
    // A failure that quotes another, as a suite that runs suites does, ends in the one that says why.
    let start = marked.filter(|line| line.indent() > start.indent()).last().unwrap_or(start);
    if start.text.ends_with("Test Panicked") {
        return start.body(last).find(|line| !line.starts_with("In ["));
    }
    // Gomega puts an error's text under a line with its type.
    let is_heading = start.contains_any(&["Unexpected error:", "Expected success, but got an error:"]);
    let text = start.body(last).filter(|_| is_heading).find(|line| !line.starts_with_any(&["<", "{", "}"]));
    text.or(Some(start))
}

fn summary(line: Line<'_>) -> Option<Sighting<'_>> {
    let [name] = line.groups(regex!(r"^\[(?:FAIL|Fail|PANICKED!|Panic!)\] (.+)"))?;
    line.following().next().filter(|next| is_place(*next))?;
    Some(Sighting::of_test(Kind::FailedName, name.replace(" [It]", "").replace("[It] ", ""), line).saying(""))
}

/// The test's output ends in `fail [file:line]: why`, and then comes its result.
fn openshift_result(result: Line<'_>) -> Option<Sighting<'_>> {
    let [name] = result.groups(regex!(r#"^failed: \([\w.]+\) \S+ "(.+)"$"#))?;
    let output = result
        .preceding()
        .take_while(|line| !line.starts_with_any(&["started: ", "passed: ", "failed: (", "skipped: "]));
    let why = output.clone().find(|line| line.starts_with("fail [")).unwrap_or(result);
    let message = why.trimmed().split_once("]: ").map_or("", |(_, message)| message);
    let sighting = Sighting::of_test(Kind::Test, name, why);
    Some(sighting.saying(message).spanning(output.last().unwrap_or(why), result))
}

fn openshift_summary(line: Line<'_>) -> Option<Sighting<'_>> {
    line.text.starts_with('[').then_some(())?;
    let kind = match line.preceding().find(|above| !above.text.starts_with('['))?.trimmed() {
        "Failing tests:" | "Failing invariants:" => Kind::FailedName,
        "Flaky tests:" | "Flaky invariants:" => Kind::Flaky,
        _ => return None,
    };
    Some(Sighting::of_test(kind, line.trimmed(), line).saying(""))
}

/// Knows the Go test that runs a suite. It fails right after the suite's specs, and is no failure of its own.
#[derive(Default)]
pub struct Hosts {
    is_after_specs: bool,
}

impl Hosts {
    /// It must see each failed test, in order.
    pub fn is_host(&mut self, test: &Sighting) -> bool {
        self.is_after_specs |= test.tool == Some("ginkgo");
        test.tool == Some("go test") && std::mem::take(&mut self.is_after_specs)
    }
}
