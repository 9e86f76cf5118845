//! Answers a new report with the signatures that match it and the bugs that resemble it.

use std::io::Cursor;

use bugsig_core::log::escapes;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::{Finding, Problem, REPORT_SCHEMA, Report, Similar, Status};
use bugsig_core::{Error, Run, Triage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::complete::query_text;
use super::library::Library;
use super::ranking::{Question, similar_bugs};
use super::state::add_state_to_findings;
use crate::search::{QueryKind, Timeframe, decode_links};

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
        let is_log = kind == QueryKind::Failure && body.len() > LONGEST_FAILURE;
        let query = Some(id.clone()).filter(|id| !id.is_empty());

        let mut findings = Vec::new();
        let mut problems = Vec::new();
        if is_log || !triage.catalog().signatures.is_empty() {
            let report = scan(triage, query.as_deref().unwrap_or("-"), title, &body)?;
            if is_log && !report.failures.is_empty() {
                body = report.failures.iter().take(FAILURES_OF_A_LOG).map(query_text).collect();
            }
            // A pasted report is not a whole run, so what it cannot decide is left out.
            findings.extend(report.findings.into_iter().filter(|finding| finding.status == Status::Matched));
            problems = report.problems;
        }

        let SuggestOptions { limit, favours_recent, pool } = options;
        let usual = Question::new(kind, title, &body, limit);
        let question = Question { own_id: id, pool: pool.unwrap_or(usual.pool), ..usual };
        let timeframe = Timeframe { moment: *created, hides_later: !draft.looks_ahead, favours_recent };
        let similar = self.with_corpus(timeframe, |known, corpus| {
            if let Some(store) = known.store {
                add_state_to_findings(store, &mut findings, None)?;
            }
            similar_bugs(known, corpus, &question)
        })?;
        Ok(Suggestions { schema: REPORT_SCHEMA, query, ranked_as: kind, findings, similar, problems })
    }

    /// A scan takes one sentence of a person's report for its failure. If `text` is such a report, this replaces
    /// what was found for that sentence with the bugs that resemble the whole.
    pub fn rank_if_prose(&self, text: &str, report: &mut Report, limit: usize) -> Result<(), Error> {
        if is_binary(text) || QueryKind::of("", text) != QueryKind::Prose {
            return Ok(());
        }
        let question = Question::new(QueryKind::Prose, "", text, limit);
        let timeframe = Timeframe { favours_recent: true, ..Timeframe::default() };
        report.similar =
            self.with_corpus(timeframe, |known, corpus| similar_bugs(known, corpus, &question))?;
        for failure in &mut report.failures {
            failure.similar.clear();
            failure.was_compared = false;
        }
        Ok(())
    }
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
