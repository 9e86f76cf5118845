//! Phrases that every format of a report shares.

use std::ops::Range;

use bugsig_core::model::{BugRef, Fact, Finding, Kind, Report, Similar, Verdict};
use bugsig_core::text::words::{byte_size, counted, grouped, one_line};

const QUOTE_CHARACTERS: usize = 300;
const LONGEST_PATH: usize = 120;

/// The verdict in a sentence.
pub fn headline(report: &Report) -> String {
    let causes = counted(report.matched(Kind::Cause).count(), "known cause");
    let unexplained = report.unexplained_failures().count().max(report.tests.unexplained().count());
    let failures = counted(unexplained, "failure");
    let limit = if report.problems.is_empty() { "" } else { " in what could be read" };
    let verdict = match report.verdict {
        Verdict::Passed => "the run passed".to_owned(),
        Verdict::Known => format!("{causes} and nothing unexplained"),
        Verdict::PartlyKnown => format!("{causes}, and {failures} that nothing explains"),
        Verdict::Unknown if unexplained == 0 => format!("no failure and no known cause{limit}"),
        Verdict::Unknown => format!("{failures}, and no known cause{limit}"),
    };
    let sentence = match &report.retry_withheld {
        _ if report.is_let_through() => verdict,
        Some(reason) => format!("{verdict}; no retry, since {reason}"),
        None if report.retry => format!("{verdict}; run the job again"),
        None => verdict,
    };
    match &report.quarantine_withheld {
        Some(reason) => format!("{sentence}. The quarantine does not let it through: {reason}"),
        None if report.is_let_through() => format!("{sentence}; a quarantine lets it through"),
        None => sentence,
    }
}

/// What was scanned.
pub fn summary(report: &Report) -> String {
    let run = &report.run;
    let tests = &report.tests;
    let mut parts = vec![format!("{}: {}, {}", run.source, counted(run.files, "file"), byte_size(run.bytes))];
    if tests.total > 0 {
        let flaky = if tests.flaky > 0 { format!(", {} flaky", grouped(tests.flaky)) } else { String::new() };
        parts.push(format!("{}, {} failed{flaky}", counted(tests.total, "test"), grouped(tests.failed)));
    }
    let facts = [Fact::Job, Fact::Version, Fact::Platform, Fact::Network].map(|fact| run.fact(fact));
    // A job may be named after its command.
    let facts: Vec<&str> = facts.into_iter().flatten().filter(|fact| *fact != run.source).collect();
    if !facts.is_empty() {
        parts.push(facts.join(", "));
    }
    parts.join("; ")
}

/// Why a bug is suggested: first how sure that is and the shared words, then the shared message and frame.
pub fn reasons(bug: &Similar) -> Vec<String> {
    let confidence =
        bug.confidence.map_or(String::new(), |confidence| format!("confidence {confidence:.2}; "));
    let found = if bug.by_meaning { "found by meaning alone; " } else { "" };
    let words = if bug.why.is_empty() { "no word".to_owned() } else { bug.why.join(", ") };
    let mut reasons = vec![format!("{confidence}{found}shares: {words}")];
    reasons.extend(bug.message.iter().map(|message| format!("same message: {message}")));
    reasons.extend(bug.frame.iter().map(|frame| format!("same frame: {frame}")));
    reasons
}

pub fn resemblance(bug: &Similar) -> String {
    reasons(bug).join("; ")
}

/// A suggested bug on one line, for a format without links or markup.
pub fn similar_line(bug: &Similar) -> String {
    let place = bug.url.as_ref().unwrap_or(&bug.id);
    format!("Similar bug: {place} {} ({})", one_line(&bug.title), resemblance(bug))
}

/// A signature's bug on one line, for a format without links or markup.
pub fn bug_line(bug: &BugRef) -> String {
    let url = bug.url.as_ref().filter(|url| **url != bug.id).map_or(String::new(), |url| format!(" {url}"));
    format!("Bug: {}{url} {}", bug.id, bug_state(bug)).trim_end().to_owned()
}

/// What follows a finding's title, for a format without links or markup.
pub fn finding_lines(finding: &Finding) -> Vec<String> {
    let mut lines = Vec::from_iter(finding.reason.clone());
    lines.extend(finding.bugs.iter().map(bug_line));
    lines.extend(finding.workaround.iter().map(|text| format!("Workaround: {}", one_line(text))));
    for hit in super::sections::one_match(finding) {
        let quote = around(&hit.text, &hit.span, QUOTE_CHARACTERS).concat();
        lines.push(format!("{}:{}: {quote}", hit.file, hit.line));
    }
    lines
}

/// About `most` characters of `text` on one line: what is before, in and after the characters of `span`.
///
/// The window is centred on the span, and `…` marks each cut. For `abcdefghij`, the span `4..6` and
/// 4 characters, the parts are `…d`, `ef` and `g…`.
pub fn around(text: &str, span: &Range<usize>, most: usize) -> [String; 3] {
    let characters: Vec<char> = text.chars().map(|c| if c == '\n' { ' ' } else { c }).collect();
    let start = span.start.min(characters.len());
    let indent = characters[..start].iter().take_while(|c| c.is_whitespace()).count();
    let lead = (most.saturating_sub(span.len()) / 2).max(most / 8);
    let first = start.saturating_sub(lead).min(characters.len().saturating_sub(most)).max(indent);
    let last = characters.len().min(first + most);
    let end = span.end.clamp(start, last);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    [
        format!("{}{}", ellipsis(first > indent), String::from_iter(&characters[first..start])),
        String::from_iter(&characters[start..end]),
        format!("{}{}", String::from_iter(&characters[end..last]), ellipsis(last < characters.len())),
    ]
}

/// The last whole parts of a long path. A must-gather's paths start with over a hundred characters that say nothing.
pub fn last_parts(path: &str) -> String {
    match path.match_indices('/').find(|(at, _)| path.len() - at <= LONGEST_PATH) {
        Some((at, _)) if path.len() > LONGEST_PATH => format!("…{}", &path[at..]),
        _ => path.to_owned(),
    }
}

/// What the tracker says of a bug, in brackets; nothing if it is not in the database.
pub fn bug_state(bug: &BugRef) -> String {
    let duplicate = bug.duplicate_of.iter().map(|original| format!("duplicate of {original}"));
    let fixed = bug
        .fixed_before_run
        .iter()
        .map(|time| format!("fixed {}, before this run started", time.split('T').next().unwrap_or(time)));
    let parts: Vec<_> = duplicate.chain(bug.status.clone()).chain(fixed).collect();
    if parts.is_empty() { String::new() } else { format!("[{}]", parts.join("; ")) }
}
