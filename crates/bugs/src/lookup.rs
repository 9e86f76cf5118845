//! Searches bugs and signatures for typed words and "quoted phrases".

use bugsig_core::Error;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::bug_state::Progress;
use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curated::ListedSignature;
use super::known::KnownBugs;
use super::library::Library;
use super::listing::{Listed, rounded};
use super::matches::{Match, Matches};
use crate::search::{Analyzer, DocumentId};

/// Which part of each list is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scored<T> {
    #[serde(flatten)]
    pub item: T,
    pub score: f64,
    pub why: Vec<String>,
}

/// The JSON of `search`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SearchResults {
    pub schema: u32,
    pub query: String,
    /// How many bugs match, on all pages.
    pub total: usize,
    pub total_signatures: usize,
    /// How many of each list come before this page.
    pub offset: usize,
    pub bugs: Vec<Scored<Listed>>,
    /// Empty under a filter, since signatures have no status or component.
    pub signatures: Vec<Scored<ListedSignature>>,
}

/// A bug in the results. Most are only counted, so a stored one is read when its page is shown.
enum Row {
    Stored(i64),
    /// A built-in bug, or one that a signature names.
    Known(Box<Bug>),
}

impl Library {
    /// An exact id or title comes first, then what holds all the words, then what holds some.
    pub fn search(&self, typed: &str, filters: &Filters, paging: Paging) -> Result<SearchResults, Error> {
        let typed = typed.trim();
        if typed.is_empty() {
            return Err(Error::Invalid("there is nothing to search for; type some words".to_owned()));
        }
        self.with_whole_corpus(|known, corpus| {
            let mut analyzer = Analyzer::new();
            let matches = Matches::find(known, corpus, typed, &mut analyzer)?;
            let rows = bug_rows(known, &matches.in_order, filters)?;
            let mut bugs = Vec::new();
            for (found, row) in rows.iter().skip(paging.offset).take(paging.limit) {
                let (Some(bug), Some(subject)) = (heading(known, row)?, known.subject(found.id)?) else {
                    continue;
                };
                let why = matches.shared_words(subject.document(), &mut analyzer);
                bugs.push(Scored { item: Listed::from(&bug), score: rounded(found.score), why });
            }

            let mut signatures = Vec::new();
            for found in matches.in_order.iter().filter(|_| filters.is_empty()) {
                let DocumentId::Signature(place) = found.id else { continue };
                let signature = &known.curated.signatures[place];
                let why = matches.shared_words(signature.document(), &mut analyzer);
                signatures.push(Scored { item: signature.listed.clone(), score: rounded(found.score), why });
            }
            Ok(SearchResults {
                schema: REPORT_SCHEMA,
                query: typed.to_owned(),
                total: rows.len(),
                total_signatures: signatures.len(),
                offset: paging.offset,
                bugs,
                signatures: signatures.into_iter().skip(paging.offset).take(paging.limit).collect(),
            })
        })
    }
}

/// Every bug that the matches stand for and the filters admit, once, with the first match that led to it.
fn bug_rows(known: KnownBugs, matches: &[Match], filters: &Filters) -> Result<Vec<(Match, Row)>, Error> {
    let mut seen_stored = HashSet::default();
    let mut seen_others = HashSet::default();
    let mut rows = Vec::new();
    for found in matches {
        for row in rows_behind(known, found.id)? {
            let is_new = match &row {
                Row::Stored(number) => seen_stored.insert(*number),
                Row::Known(bug) => seen_others.insert(bug.id.clone()),
            };
            if is_new && (filters.is_empty() || heading(known, &row)?.is_some_and(|bug| filters.admit(&bug)))
            {
                rows.push((*found, row));
            }
        }
    }
    Ok(rows)
}

fn rows_behind(known: KnownBugs, id: DocumentId) -> Result<Vec<Row>, Error> {
    if let DocumentId::Stored(number) = id {
        return Ok(vec![Row::Stored(number)]);
    }
    let Some(subject) = known.subject(id)? else { return Ok(Vec::new()) };
    let mut rows = Vec::new();
    for bug in known.bugs_behind(&subject)? {
        rows.push(match known.find(&bug.id)? {
            Some((DocumentId::Stored(number), _)) => Row::Stored(number),
            _ => Row::Known(Box::new(bug)),
        });
    }
    Ok(rows)
}

fn heading(known: KnownBugs, row: &Row) -> Result<Option<Bug>, Error> {
    match row {
        Row::Stored(number) => known.store.map_or(Ok(None), |store| store.bug_heading(*number)),
        Row::Known(bug) => Ok(Some(Bug::clone(bug))),
    }
}

/// What narrows a search. A bug passes a filter if it fits any of its values, or if there are none.
#[derive(Clone, Debug, Default)]
pub struct Filters {
    /// A status, a resolution, `open`, `closed` or `fixed`.
    pub status: Vec<String>,
    pub component: Vec<String>,
}

impl Filters {
    pub(super) fn is_empty(&self) -> bool {
        self.status.is_empty() && self.component.is_empty()
    }

    pub(super) fn admit(&self, bug: &Bug) -> bool {
        let classes: &[&str] = match bug.progress() {
            None => &[],
            Some(Progress::Open) => &["open"],
            Some(Progress::Fixed) => &["closed", "fixed"],
            Some(Progress::Closed) => &["closed"],
        };
        let mut states: Vec<String> = classes.iter().map(|class| class.to_string()).collect();
        states.extend([bug.state(), bug.status.clone(), bug.resolution.clone()].into_iter().flatten());
        let mut components = Vec::new();
        if let Some(all) = &bug.component {
            components.push(all.clone());
            components.extend(all.split(", ").map(str::to_owned));
        }
        fits(&self.status, &states) && fits(&self.component, &components)
    }
}

fn fits(wanted: &[String], values: &[String]) -> bool {
    wanted.is_empty()
        || wanted.iter().any(|one| values.iter().any(|value| one.to_lowercase() == value.to_lowercase()))
}
