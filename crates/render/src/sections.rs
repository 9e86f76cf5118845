//! What a report shows and in which order. Every format walks this list, and only decides how each item looks.

use std::collections::HashSet;

use bugsig_core::model::{Evidence, Failure, Finding, GUESS, Kind, Problem, Report, Rule, Similar};
use bugsig_core::text::words::counted;

/// A signature of one clause is shown with this many of its hits.
const FEWEST_QUOTES: usize = 3;
/// The excerpts of later failures are folded or left out.
const FAILURES_IN_FULL: usize = 3;
/// How many of the tests that fail alike are named.
const NAMED_TESTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Failures,
    Causes,
    Similar,
    Recovered,
    Undecided,
    Symptoms,
    Noise,
    Problems,
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Failures => "What failed",
            Self::Causes => "Causes",
            Self::Similar => "Similar bugs (suggestions, not labels)",
            Self::Recovered => "Known errors that the job got past",
            Self::Undecided => "Cannot tell",
            Self::Symptoms => "Symptoms",
            Self::Noise => "Noise",
            Self::Problems => "Problems",
        }
    }

    /// Whether a reader can do without it, so that it may be folded.
    pub fn is_minor(self) -> bool {
        matches!(self, Self::Recovered | Self::Symptoms | Self::Noise)
    }
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Failure(Numbered<'a>),
    Finding(&'a Finding),
    Similar(&'a Similar),
    Problem(&'a Problem),
}

pub struct Section<'a> {
    pub topic: Topic,
    pub items: Vec<Item<'a>>,
}

/// The sections that are not empty. Of failures that are alike, the first stands for the rest.
pub fn sections(report: &Report) -> Vec<Section<'_>> {
    with_failures(report, numbered(report, true))
}

/// The same with an item for every failure.
pub fn unfolded_sections(report: &Report) -> Vec<Section<'_>> {
    with_failures(report, numbered(report, false))
}

fn numbered(report: &Report, folds: bool) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    let mut seen = HashSet::new();
    for (number, failure) in (1..).zip(&report.failures) {
        if seen.insert(likeness(failure)) || !folds {
            let is_in_full = items.len() < FAILURES_IN_FULL;
            items.push(Item::Failure(Numbered { number, failure, report, is_in_full, folds }));
        }
    }
    items
}

/// Equal for failures that a reader needs to see only once.
fn likeness(failure: &Failure) -> (&str, &[String]) {
    (&failure.fingerprint, &failure.explained_by)
}

fn with_failures<'a>(report: &'a Report, failures: Vec<Item<'a>>) -> Vec<Section<'a>> {
    let is_listed = |bug: &Similar| {
        report.failures.iter().flat_map(|failure| &failure.similar).any(|listed| listed.id == bug.id)
    };
    let similar = report.similar.iter().filter(|bug| !is_listed(bug)).map(Item::Similar);
    let recovered = report.findings.iter().filter(|finding| finding.recovered);
    let mut sections = vec![
        Section { topic: Topic::Failures, items: failures },
        of_findings(Topic::Causes, report.matched(Kind::Cause)),
        Section { topic: Topic::Similar, items: similar.collect() },
        of_findings(Topic::Recovered, recovered),
        of_findings(Topic::Undecided, report.inconclusive()),
        of_findings(Topic::Symptoms, report.matched(Kind::Symptom)),
        of_findings(Topic::Noise, report.matched(Kind::Noise)),
        Section { topic: Topic::Problems, items: report.problems.iter().map(Item::Problem).collect() },
    ];
    sections.retain(|section| !section.items.is_empty());
    sections
}

fn of_findings<'a>(topic: Topic, findings: impl Iterator<Item = &'a Finding>) -> Section<'a> {
    Section { topic, items: findings.map(Item::Finding).collect() }
}

/// A failure with the number by which `signature new --failure` knows it.
#[derive(Clone, Copy)]
pub struct Numbered<'a> {
    pub number: usize,
    pub failure: &'a Failure,
    report: &'a Report,
    is_in_full: bool,
    /// Whether it also stands for the later failures that are like it.
    folds: bool,
}

impl<'a> Numbered<'a> {
    pub fn of(report: &'a Report, index: usize) -> Self {
        Self { number: index + 1, failure: &report.failures[index], report, is_in_full: true, folds: false }
    }

    pub fn is_in_full(self) -> bool {
        self.is_in_full
    }

    /// Where it happened, as labels with text from the run.
    pub fn details(self) -> Vec<(&'static str, String)> {
        let Failure { step, test, tool, location, file, line, .. } = self.failure;
        let details = [
            ("Step", step.clone()),
            ("Test", test.clone()),
            ("Likewise", self.others()),
            ("Tool", tool.clone()),
            ("Source", location.as_ref().map(|location| format!("{}:{}", location.file, location.line))),
            ("Owner", Some(self.failure.owners.join(" ")).filter(|owners| !owners.is_empty())),
            ("Seen at", Some(format!("{file}:{line}"))),
        ];
        details.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    /// The later failures that it stands for.
    pub fn alike(self) -> impl Iterator<Item = &'a Failure> {
        let later = if self.folds { &self.report.failures[self.number..] } else { &[] };
        later.iter().filter(move |other| likeness(other) == likeness(self.failure))
    }

    /// Such as `57 more tests: a, b, c, …`.
    fn others(self) -> Option<String> {
        let mut names = Vec::new();
        for other in self.alike() {
            names.push(other.test.as_deref().unwrap_or(&other.file));
        }
        let noun = if self.failure.test.is_some() { "more test" } else { "more failure" };
        let count = counted(names.len(), noun);
        if names.len() > NAMED_TESTS {
            names.splice(NAMED_TESTS.., ["…"]);
        }
        (!names.is_empty()).then(|| format!("{count}: {}", names.join(", ")))
    }

    /// The lines of its excerpt, each with whether it is the one that says why. None if that is all there is.
    pub fn excerpt(self) -> Vec<(&'a str, bool)> {
        let Failure { excerpt, text, line, .. } = self.failure;
        let lines: Vec<&str> = excerpt.text.lines().collect();
        let start = &text[..text.floor_char_boundary(200)];
        let is_why =
            |index: &usize| lines.get(*index).is_some_and(|line| line.trim_start().starts_with(start));
        let why = Some(line.saturating_sub(excerpt.line) as usize)
            .filter(is_why)
            .or_else(|| (0..lines.len()).find(is_why));
        let marked = lines.iter().enumerate().map(|(index, line)| (*line, Some(index) == why));
        marked.filter(|_| lines.len() > 1).collect()
    }

    /// What is known about it, in sentences.
    pub fn notes(self) -> Vec<String> {
        let mut notes = Vec::new();
        for id in &self.failure.explained_by {
            let cause = self.report.findings.iter().find(|finding| finding.signature == *id);
            let title = cause.map_or(String::new(), |cause| format!(": {}", cause.title));
            let rule = self.failure.rule_of(id).map_or(String::new(), |rule| format!(" ({})", reason(rule)));
            notes.push(format!("Explained by {id}{title}{rule}"));
        }
        let quarantines = self.report.quarantines.iter().filter(|_| self.failure.quarantined);
        for own in quarantines.filter(|own| self.failure.explained_by.contains(&own.signature)) {
            let state = if self.report.is_let_through() { "Let through by" } else { "In" };
            notes.push(format!(
                "{state} the quarantine {} of {}, until {}.",
                own.signature, own.owner, own.until
            ));
        }
        if notes.is_empty() {
            notes.push("No known cause explains it.".to_owned());
            if self.failure.was_compared && self.failure.similar.is_empty() {
                notes.push("No known bug looks the same.".to_owned());
            }
        }
        if self.failure.guess {
            notes.insert(0, GUESS.to_owned());
        }
        if let Some(history) = &self.failure.history {
            notes.push(format!("{}.", history.summary));
            notes.extend(commits(&history.last_good, &history.first_bad));
        }
        notes
    }

    /// The address of what changed between the last good commit and the first bad one.
    pub fn comparison(self) -> Option<String> {
        self.failure.history.as_ref()?.comparison.clone()
    }

    /// For an output that shows the fingerprint nowhere else. It is of use only with a history.
    pub fn notes_with_fingerprint(self) -> Vec<String> {
        let mut notes = self.notes();
        if self.failure.history.is_some() {
            notes.push(format!("Its fingerprint is {}.", self.failure.fingerprint));
        }
        notes
    }

    /// The notes for an output that has no links of its own.
    pub fn plain_notes(self) -> Vec<String> {
        let mut notes = self.notes_with_fingerprint();
        notes.extend(self.comparison().map(|url| format!("What changed: {url}")));
        notes
    }
}

/// Between which commits something broke.
pub fn commits(last_good: &Option<String>, first_bad: &Option<String>) -> Option<String> {
    let short = |commit: &String| commit.chars().take(12).collect::<String>();
    Some(format!(
        "Last good commit {}, first bad {}.",
        short(last_good.as_ref()?),
        short(first_bad.as_ref()?)
    ))
}

fn reason(rule: Rule) -> &'static str {
    match rule {
        Rule::Message => "it matches this message",
        Rule::Test => "it matches this test",
        Rule::Explains => "its `explains` has this",
        Rule::Label => "it is this failure's label",
        Rule::Retold => "this tells of its error again",
    }
}

/// One hit of each clause, or the first few of a signature that has only one clause.
pub fn one_match(finding: &Finding) -> Vec<&Evidence> {
    let clauses = 1 + finding.evidence.windows(2).take_while(|pair| pair[0].clause < pair[1].clause).count();
    let mut hits: Vec<_> =
        finding.evidence.iter().take(if clauses > 1 { clauses } else { FEWEST_QUOTES }).collect();
    hits.dedup_by_key(|hit| (&hit.file, hit.line, &hit.text));
    hits
}
