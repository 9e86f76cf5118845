//! Finds the bugs that resemble a new report or an unexplained failure.

use std::collections::HashMap;
use std::io::Cursor;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Library, Shelf, similar, state};
use crate::index::{Analyzer, Overlap, Query, Scope, decode_links};
use crate::model::bug::Bug;
use crate::model::{Finding, Problem, REPORT_SCHEMA, Similar, Status};
use crate::store::Failure;
use crate::{Error, Run, Triage};

/// How many candidates the second stage compares at a time.
pub const POOL: usize = 100;
/// More pools are needed only where one is filled by the duplicates of a few bugs.
const MOST_POOLS: usize = 20;
/// A query of at most this many words is answered by any one of them.
const FEW_WORDS: usize = 5;
/// The rarity of a word that one bug in a thousand has.
const RARE: f32 = 6.5;
/// A failure's weaker matches are dropped below this share of the best score.
const LEAST_SHARE: f32 = 0.5;
/// Any failure has these, so sharing them makes no two alike.
const FAILURE_WORDS: &str =
    "error errors fail failed fails failure failures fatal exit status code due run running returned unable";

/// A report that may be a duplicate. As JSON it is a bug whose id and title are optional.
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

impl<'de> Deserialize<'de> for Draft {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(deserializer)?;
        crate::tracker::bug_from_json(json).map(Self::from).map_err(serde::de::Error::custom)
    }
}

/// The JSON of `suggest`.
#[derive(Debug, Serialize)]
pub struct Suggestions {
    pub schema: u32,
    pub query: Option<String>,
    pub findings: Vec<Finding>,
    pub similar: Vec<Similar>,
    /// What the signatures could not read of the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

/// Who wants to know.
#[derive(Clone, Copy)]
enum Occasion {
    /// Someone asked, and reads the list.
    Report,
    /// The list appears unasked.
    Failure,
}

impl Occasion {
    /// Scores compare only within one list, so this goes by what is shared. A built-in bug must be closer than
    /// one of the team's own, since it may be of another product altogether.
    fn is_close_enough(self, overlap: &Overlap, query_words: usize, is_builtin: bool) -> bool {
        let shares = |words, pairs, coverage| {
            overlap.word_count >= words && overlap.pair_count >= pairs && overlap.coverage >= coverage
        };
        match (self, is_builtin) {
            (Self::Report, false) => shares(2, 0, 0.0) || query_words <= FEW_WORDS || overlap.rarest >= RARE,
            (Self::Report, true) => {
                query_words <= 2 || shares(2, 0, 0.4) || shares(3, 0, 0.25) || shares(6, 3, 0.0)
            }
            (Self::Failure, false) => {
                let has_title = shares(2, 0, 0.0) && overlap.title_coverage >= 0.6;
                has_title || shares(2, 0, 0.5) || shares(3, 1, 0.15) || shares(4, 0, 0.3) || shares(6, 4, 0.0)
            }
            (Self::Failure, true) => shares(3, 1, 0.5) || shares(4, 2, 0.3) || shares(8, 6, 0.0),
        }
    }
}

impl Library {
    /// The signatures that match the report's own text, and the bugs that resemble it.
    pub fn suggest(
        &self,
        triage: &Triage,
        draft: &Draft,
        limit: usize,
        recency: bool,
    ) -> Result<Suggestions, Error> {
        let bug = &draft.bug;
        let body =
            [&bug.body].into_iter().chain(&bug.comments).map(String::as_str).collect::<Vec<_>>().join("\n");
        let text = if bug.title.is_empty() { body.clone() } else { format!("{}\n{body}", bug.title) };
        if draft.is_empty() {
            return Err(Error::Invalid("the report is empty; give it a title or a body".to_owned()));
        }
        let query = Some(bug.id.clone()).filter(|id| !id.is_empty());
        let (mut findings, problems) = match_signatures(triage, query.as_deref().unwrap_or("-"), &text)?;
        if !findings.is_empty() {
            self.read(|shelf| shelf.stored.map_or(Ok(()), |bugs| state::fill(bugs, &mut findings, None)))?;
        }
        let scope =
            Scope { created_by: bug.created.filter(|_| !draft.looks_ahead), recency, moment: bug.created };
        let similar = self.resembling(&bug.title, &body, &bug.id, scope, Occasion::Report, limit)?;
        Ok(Suggestions { schema: REPORT_SCHEMA, query, findings, similar, problems })
    }

    /// Only close matches, since they appear unasked in the report of a scan.
    pub fn similar_to_failure(&self, text: &str, limit: usize) -> Result<Vec<Similar>, Error> {
        let scope = Scope { recency: true, ..Scope::default() };
        let is_telling = |word: &&str| {
            let bare = word.trim_matches(|end: char| !end.is_alphabetic());
            !bare.is_empty() && !FAILURE_WORDS.split(' ').any(|common| common.eq_ignore_ascii_case(bare))
        };
        let text = text.split_whitespace().filter(is_telling).collect::<Vec<_>>().join(" ");
        let mut found = self.resembling("", &text, "", scope, Occasion::Failure, limit)?;
        let least = found.first().map_or(0.0, |best| best.score * f64::from(LEAST_SHARE));
        found.retain(|bug| bug.score >= least);
        Ok(found)
    }

    fn resembling(
        &self,
        title: &str,
        body: &str,
        own_id: &str,
        scope: Scope,
        occasion: Occasion,
        limit: usize,
    ) -> Result<Vec<Similar>, Error> {
        let mut analyzer = Analyzer::new();
        let mut query = Query::new(title, body, &mut analyzer);
        let (words, pool) = (query.word_count(), POOL.max(limit));
        self.ranked(&mut query, scope, pool.saturating_mul(MOST_POOLS), |shelf, query, hits| {
            let mut best = HashMap::<String, (f32, Similar)>::new();
            for hits in hits.chunks(pool) {
                let mut is_fruitful = false;
                for hit in hits {
                    let Some(document) = shelf.whole(hit.key)? else { continue };
                    let overlap = query.overlap(&document, &mut analyzer);
                    if !occasion.is_close_enough(&overlap, words, self.curated.is_builtin(hit.key)) {
                        continue;
                    }
                    is_fruitful = true;
                    let score = overlap.score(hit);
                    for bug in shelf.bugs_behind(hit.key, &document)? {
                        if let Some(bug) = shelf.counts_for(bug, own_id, scope.created_by)?
                            && best.get(&bug.id).is_none_or(|(known, _)| *known < score)
                        {
                            best.insert(bug.id.clone(), (score, similar(&bug, score, overlap.words.clone())));
                        }
                    }
                }
                if best.len() >= limit || !is_fruitful {
                    break;
                }
            }
            let mut found: Vec<_> = best.into_values().collect();
            found.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.id.cmp(&b.1.id)));
            Ok(found.into_iter().take(limit).map(|(_, bug)| bug).collect())
        })
    }
}

impl Shelf<'_> {
    /// The original of a bug, as far as that existed at the time. Nothing counts for the query itself.
    fn counts_for(self, bug: Bug, own_id: &str, time: Option<Timestamp>) -> Result<Option<Bug>, Failure> {
        let existed = |bug: &&Bug| bug.created.zip(time).is_none_or(|(created, time)| created <= time);
        let is_other = |bug: &&Bug| !bug.id.eq_ignore_ascii_case(own_id);
        if !(is_other(&&bug) && existed(&&bug)) {
            return Ok(None);
        }
        let chain = self.chain(bug)?;
        let original = Some(chain.original()).filter(existed).or_else(|| chain.bugs.iter().rfind(existed));
        Ok(original.filter(is_other).cloned())
    }
}

/// A pasted report is not a whole run, so what it cannot decide is left out.
fn match_signatures(triage: &Triage, name: &str, text: &str) -> Result<(Vec<Finding>, Vec<Problem>), Error> {
    if triage.catalog().signatures.is_empty() {
        return Ok(Default::default());
    }
    let mut run = Run::new(name);
    run.add_pasted(name, Cursor::new(decode_links(text).into_owned()));
    let mut report = triage.scan(run)?;
    report.findings.retain(|finding| finding.status == Status::Matched);
    Ok((report.findings, report.problems))
}
