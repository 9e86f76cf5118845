//! Answers a new report with the signatures that match it and the bugs that resemble it.

use std::io::Cursor;

use bugsig_core::log::escapes;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::{Finding, Problem, REPORT_SCHEMA, Report, Similar, Status};
use bugsig_core::{Error, Run, Triage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::complete::query_text;
use super::known::KnownBugs;
use super::library::Library;
use super::ranking::{Question, similar_bugs};
use super::state::add_state_to_findings;
use super::vectors::Meaning;
use crate::search::{Corpus, QueryKind, Timeframe, decode_links};

/// Longer output is a whole log, and only its failures are looked up.
const LONGEST_FAILURE: usize = 32 << 10;
const FAILURES_OF_A_LOG: usize = 3;
/// How much of a text decides whether it is one.
const SAMPLE_CHARACTERS: usize = 8000;

/// A report that may be a duplicate.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub bug: Bug,
    /// Whether bugs created after it are candidates too.
    pub looks_ahead: bool,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        [&self.bug.title, &self.bug.body]
            .into_iter()
            .chain(&self.bug.comments)
            .all(|text| text.trim().is_empty())
    }
}

impl From<Bug> for Draft {
    fn from(bug: Bug) -> Self {
        Self { bug, looks_ahead: false }
    }
}

#[derive(Clone, Copy)]
pub struct SuggestOptions {
    pub limit: usize,
    pub favours_recent: bool,
    /// How many of the index's best are ranked again, if not the usual number.
    pub pool: Option<usize>,
}

/// The JSON of `suggest`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Suggestions {
    pub schema: u32,
    pub query: Option<String>,
    pub ranked_as: QueryKind,
    /// Whether meaning counted beside the words.
    #[serde(default)]
    pub by_meaning: bool,
    /// Why it did not, although the bugs are embedded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    pub findings: Vec<Finding>,
    pub similar: Vec<Similar>,
    /// What the signatures could not read of the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

impl Library {
    pub fn suggest(
        &self,
        triage: &Triage,
        draft: &Draft,
        options: SuggestOptions,
    ) -> Result<Suggestions, Error> {
        if draft.is_empty() {
            return Err(Error::Invalid("the report is empty; give it a title or a body".to_owned()));
        }
        let Bug { id, title, body, comments, created, .. } = &draft.bug;
        if is_binary(body) {
            return Err(Error::Invalid("the report is not text; give a bug report or a log".to_owned()));
        }
        let mut body = escapes::stripped(&[std::slice::from_ref(body), comments].concat().join("\n"));
        let kind = QueryKind::of(title, &body);
        let query = Some(id.clone()).filter(|id| !id.is_empty());

        let mut findings = Vec::new();
        let mut problems = Vec::new();
        if is_log(kind, &body) || !triage.catalog().signatures.is_empty() {
            let report = scan(triage, query.as_deref().unwrap_or("-"), title, &body)?;
            body = text_to_look_up(kind, &body, &report);
            // A pasted report is not a whole run, so what it cannot decide is left out.
            findings.extend(report.findings.into_iter().filter(|finding| finding.status == Status::Matched));
            problems = report.problems;
        }

        let SuggestOptions { limit, favours_recent, pool } = options;
        let usual = Question::new(kind, title, &body, limit);
        let question = Question { own_id: id, pool: pool.unwrap_or(usual.pool), ..usual };
        let timeframe = Timeframe { moment: *created, hides_later: !draft.looks_ahead, favours_recent };
        let Ranked { similar, by_meaning, warning } = self.with_corpus(timeframe, |known, corpus| {
            if let Some(store) = known.store {
                add_state_to_findings(store, &mut findings, None)?;
            }
            self.rank(known, corpus, question)
        })?;
        Ok(Suggestions {
            schema: REPORT_SCHEMA,
            query,
            ranked_as: kind,
            by_meaning,
            warning,
            findings,
            similar,
            problems,
        })
    }

    /// A scan looks up only the failures of a text, and in a person's report those may be a stray sentence. This
    /// adds the bugs that resemble the whole. It returns a warning if their meaning could not be compared.
    pub fn add_similar_to_whole(
        &self,
        text: &str,
        report: &mut Report,
        limit: usize,
    ) -> Result<Option<String>, Error> {
        if is_binary(text) {
            return Ok(None);
        }
        let kind = QueryKind::of("", text);
        let text = text_to_look_up(kind, text, report);
        let timeframe = Timeframe { favours_recent: true, ..Timeframe::default() };
        let question = Question::new(kind, "", &text, limit);
        let Ranked { similar, warning, .. } =
            self.with_corpus(timeframe, |known, corpus| self.rank(known, corpus, question))?;
        report.similar = similar;
        report.similar.retain(|bug| !report.findings.iter().any(|finding| names(finding, bug)));
        put_best_first(report);
        Ok(warning)
    }

    /// The model adds nothing for a program's output, so only prose is embedded.
    fn rank(&self, known: KnownBugs, corpus: &Corpus, question: Question) -> Result<Ranked, Error> {
        let embedded = match known.store.filter(|_| question.kind == QueryKind::Prose) {
            Some(store) => self.embedder.embed(store, question.title, question.body),
            None => Ok(None),
        };
        let warning = embedded.as_ref().err().map(|error| format!("ranked by words alone: {error}"));
        let meaning =
            embedded.iter().flatten().map(|(query, vectors)| Meaning { query: Some(query), vectors }).next();
        let similar = similar_bugs(known, corpus, &Question { meaning, ..question })?;
        Ok(Ranked { similar, by_meaning: meaning.is_some(), warning })
    }
}

struct Ranked {
    similar: Vec<Similar>,
    by_meaning: bool,
    warning: Option<String>,
}

/// The failures' bugs are shown first. If the best bug for the whole text is not among them, they follow its list.
fn put_best_first(report: &mut Report) {
    let Some(best) = report.similar.first() else { return };
    let is_shown = report.failures.iter().flat_map(|failure| &failure.similar).any(|bug| bug.id == best.id);
    for failure in &mut report.failures {
        failure.was_compared = false;
        for bug in failure.similar.extract_if(.., |_| !is_shown) {
            if report.similar.iter().all(|listed| listed.id != bug.id) {
                report.similar.push(bug);
            }
        }
    }
}

fn names(finding: &Finding, bug: &Similar) -> bool {
    finding.status == Status::Matched && finding.bugs.iter().any(|named| bug.is(named))
}

fn is_log(kind: QueryKind, text: &str) -> bool {
    kind == QueryKind::Failure && text.len() > LONGEST_FAILURE
}

fn text_to_look_up(kind: QueryKind, text: &str, scanned: &Report) -> String {
    if is_log(kind, text) && !scanned.failures.is_empty() {
        return scanned.failures.iter().take(FAILURES_OF_A_LOG).map(query_text).collect();
    }
    text.to_owned()
}

fn scan(triage: &Triage, name: &str, title: &str, body: &str) -> Result<Report, Error> {
    let text = if title.is_empty() { body.to_owned() } else { format!("{title}\n{body}") };
    let mut run = Run::new(name);
    run.add_pasted(name, Cursor::new(decode_links(&text).into_owned()));
    triage.label(run)
}

/// A ninth of random bytes are control characters, and next to none of a log's. NULs say nothing, since a
/// crash or a stretch of UTF-16 leaves them in logs.
fn is_binary(text: &str) -> bool {
    let sample: Vec<char> = text.chars().filter(|c| *c != '\0').take(SAMPLE_CHARACTERS).collect();
    let controls = sample.iter().filter(|c| c.is_ascii_control() && !"\t\n\r\x08\x1b".contains(**c)).count();
    controls * 25 > sample.len() || (sample.is_empty() && !text.is_empty())
}
