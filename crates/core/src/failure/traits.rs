//! What tells a failure from another with the same message. It is read while the failure's lines are at hand.

use std::collections::BTreeSet;

use super::essence::essence;
use super::frames::{self, is_frame};
use super::line::Line;
use super::message::{link_text, starts_output, tells_of_handling};
use super::sighting::Sighting;
use super::tools::{go, rust};
use crate::text::regex;

/// How many lines under a message may give its details.
const DETAIL_LINES: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct Traits {
    /// The innermost of its message's causes, or nothing.
    pub cause: String,
    /// The project's function or file in which it happened, or nothing.
    pub place: String,
    /// Statuses, exit codes, locators, advisories, and the members of an exception group.
    pub details: BTreeSet<String>,
}

impl Traits {
    pub fn of(sighting: &Sighting) -> Self {
        let Sighting { line, first, last, message, .. } = *sighting;
        let is_own = |own: &Line| own.start <= line.start || !(starts_output(*own) || starts_dump(*own));
        let report: Vec<Line> = first.through(last).take_while(is_own).collect();
        let cause = innermost_cause(&report).unwrap_or_default().to_owned();
        let place = go::race_places(sighting).or_else(|| rust::panic_file(&report));
        let place = place.or_else(|| own_frame(&report, sighting.test.is_some())).unwrap_or_default();
        let mut traits = Self { cause, place, details: BTreeSet::new() };
        let below = report.iter().filter(|own| own.start > line.start).take(DETAIL_LINES);
        traits.add_details(message, below);
        if regex!(r"(?i)vulnerab|advisor").is_match(message) {
            traits.details.extend(advisories(line));
        }
        traits
    }

    fn add_details<'a>(&mut self, message: &str, below: impl Iterator<Item = &'a Line<'a>>) {
        let labelled = regex!(
            r"^(?:\[ERROR\] )?(?:- )?(?i:(locator: |waiting for (?:locator|getBy|selector)|process exit code: |\| [\w.]+(?:Error|Exception): )|(?:expected|received|actual|left|right) *: )"
        );
        let mut compared = message.to_owned();
        for text in below.map(|line| line.trimmed()) {
            match labelled.captures(text) {
                Some(label) if label.get(1).is_some() => _ = self.details.insert(essence(text)),
                Some(_) => compared.extend([" ", text]),
                None => {}
            }
        }
        self.details.extend(http_statuses(&compared));
        self.details.extend(advisory_ids(message));
    }
}

/// One such number alone may as well be a count. It is a status in a message about a request, or beside another.
fn http_statuses(text: &str) -> Vec<String> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || "<>()[]=,'\"".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut statuses = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let number = word.trim_end_matches(['.', ':', ';']);
        let is_line = index > 0 && words[index - 1] == "line";
        let is_amount = words
            .get(index + 1)
            .is_some_and(|unit| regex!(r"^(?:ms|millis\w*|s|sec\w*|bytes)\b").is_match(unit));
        if regex!(r"^(?:20[0-6]|30[1-8]|4[0-2]\d|431|451|499|50\d|52[0-6])$").is_match(number)
            && !is_line
            && !is_amount
        {
            statuses.push(number.to_owned());
        }
    }
    let request = regex!(
        r"(?i:http|\burl\b|request|respon|\bapi|(?:server|client) ?error)|\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\b"
    );
    if statuses.len() > 1 || request.is_match(text) { statuses } else { Vec::new() }
}

/// A dump of all threads, which differs each time.
fn starts_dump(line: Line) -> bool {
    line.starts_with_any(&["\"", "Full thread dump"])
        && line.contains_any(&[" prio=", " tid=", "thread dump"])
}

/// Python prints it first. The others print it last, and a suppressed exception's causes further in.
fn innermost_cause<'a>(report: &[Line<'a>]) -> Option<&'a str> {
    if let Some(marker) = report.iter().find(|line| tells_of_handling(**line)) {
        // pytest ends a traceback with the place of its error.
        let handled = &marker.preceding().find(|line| !is_frame(*line))?;
        let is_marked = |line: &Line| line.starts_with("E ");
        let run = handled.preceding().take_while(|line| is_marked(handled) && is_marked(line));
        return Some(run.last().unwrap_or(*handled).trimmed().trim_start_matches("E ").trim());
    }
    let is_suppressed = |line: &&Line| line.text.starts_with("\tCaused by");
    let link = report.iter().filter(|line| !is_suppressed(line)).rfind(|line| link_text(**line).is_some())?;
    match link_text(*link)? {
        // anyhow numbers several causes under one heading.
        "" => match link.following().next()?.trimmed() {
            first if first.starts_with("0: ") => Some(link.last_nested().trimmed().split_once(": ")?.1),
            only => Some(only),
        },
        text => Some(text),
    }
}

/// Tests that fail alike differ in their own frames and their helpers', and share those of the code that they test.
fn own_frame(report: &[Line], is_of_test: bool) -> Option<String> {
    let frames = frames::innermost_first(report.iter().copied().take(300));
    let top = frames.iter().find(|frame| frame.is_own())?;
    (!(is_of_test && top.is_in_test())).then(|| top.identity())
}

/// An audit lists them above its count. cargo-audit lists those that it only warns of too.
fn advisories(count: Line) -> Vec<String> {
    let mut ids = Vec::new();
    for kind in ["RUSTSEC-", "GHSA-", "CVE-", "PYSEC-", "GO-20"] {
        for line in count.preceding_with(kind).take(1000) {
            let mut entry = line.preceding().take(8).take_while(|above| !above.starts_with("Crate:"));
            if !entry.any(|above| above.starts_with("Warning:")) {
                ids.extend(advisory_ids(line.text));
            }
        }
    }
    ids
}

fn advisory_ids(text: &str) -> impl Iterator<Item = String> {
    let id = regex!(r"\b(?:(?:RUSTSEC|CVE|PYSEC|GO)-\d{4}-\d+|GHSA(?:-\w{4}){3})\b");
    id.find_iter(text).map(|found| found.as_str().to_owned())
}
