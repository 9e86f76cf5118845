//! Searches bugs and signatures for typed words and "quoted phrases".

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Library, Listed, Shelf, SignatureEntry, rounded};
use crate::Error;
use crate::index::{Analyzer, Hit, Key, Query, Scope, decode_links, plain_words};
use crate::model::REPORT_SCHEMA;
use crate::model::bug::Bug;
use crate::model::bug_id::is_number;
use crate::store::Failure;

/// A bug passes a filter if it fits any of its values, or if there are none.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filters {
    /// A status, a resolution, `open` or `closed`.
    pub status: Vec<String>,
    pub component: Vec<String>,
}

impl Filters {
    fn is_empty(&self) -> bool {
        self.status.is_empty() && self.component.is_empty()
    }

    fn admit(&self, bug: &Bug) -> bool {
        let fits = |wanted: &[String], values: &[&str]| {
            let is_wanted =
                |value: &&str| wanted.iter().any(|own| own.to_lowercase() == value.to_lowercase());
            wanted.is_empty() || values.iter().any(is_wanted)
        };
        let state = bug.state();
        let broadly = state.as_ref().map(|_| if bug.is_closed() { "closed" } else { "open" });
        let states = [bug.status.as_deref(), bug.resolution.as_deref(), state.as_deref(), broadly];
        let components = bug.component.iter().flat_map(|all| all.split(", ").chain([all.as_str()]));
        fits(&self.status, &Vec::from_iter(states.into_iter().flatten()))
            && fits(&self.component, &Vec::from_iter(components))
    }
}

#[derive(Debug, Serialize)]
pub struct Scored<T> {
    #[serde(flatten)]
    pub item: T,
    pub score: f64,
    pub why: Vec<String>,
}

/// The JSON of `search`.
#[derive(Debug, Serialize)]
pub struct Found {
    pub schema: u32,
    pub query: String,
    pub bugs: Vec<Scored<Listed>>,
    /// Empty under a filter, since signatures have no status or component.
    pub signatures: Vec<Scored<SignatureEntry>>,
}

impl Library {
    /// An exact id or title comes first, then what holds all the words, then what holds some.
    pub fn search(&self, typed: &str, filters: &Filters, limit: usize) -> Result<Found, Error> {
        let typed = typed.trim();
        if typed.is_empty() {
            return Err(Error::Invalid("there is nothing to search for; type some words".to_owned()));
        }
        let phrases = phrases(typed);
        let mut analyzer = Analyzer::new();
        let phrase_terms = Query::typed(&phrases.concat(), &mut analyzer).simple_term_count().min(1);
        let mut query = Query::typed(typed, &mut analyzer);
        let all_terms = query.simple_term_count();
        self.ranked(&mut query, Scope::default(), usize::MAX, |shelf, query, hits| {
            let top = hits.first().map_or(1.0, |hit| hit.score);
            let exact = shelf.exactly(typed)?.into_iter().map(|key| (key, 3.0 * top, true));
            let (complete, partial): (Vec<&Hit>, Vec<&Hit>) =
                hits.iter().filter(|hit| hit.terms >= phrase_terms).partition(|hit| hit.terms >= all_terms);
            // Lifting the complete matches keeps the scores in the order of the list.
            let lift = if partial.is_empty() { 0.0 } else { top };
            let complete = complete.into_iter().map(|hit| (hit.key, hit.score + lift, false));
            let partial = partial.into_iter().map(|hit| (hit.key, hit.score, false));
            let (mut bugs, mut signatures, mut listed) = (Vec::new(), Vec::new(), HashSet::new());
            for (key, score, is_exact) in exact.chain(complete).chain(partial) {
                if key > 0 && (bugs.len() >= limit || !shelf.admits(key, filters)?) {
                    continue;
                }
                let Some(document) = shelf.whole(key)?.filter(|text| is_exact || holds(text, &phrases))
                else {
                    continue;
                };
                let (score, why) = (rounded(score), query.overlap(&document, &mut analyzer).words);
                if let Some(signature) = self.curated.signature(key)
                    && filters.is_empty()
                    && signatures.len() < limit
                    && listed.insert((true, signature.id.clone()))
                {
                    signatures.push(Scored { item: signature.clone(), score, why: why.clone() });
                }
                for bug in shelf.bugs_behind(key, &document)? {
                    if bugs.len() < limit && filters.admit(&bug) && listed.insert((false, bug.id.clone())) {
                        bugs.push(Scored { item: Listed::from(&bug), score, why: why.clone() });
                    }
                }
            }
            Ok(Found { schema: REPORT_SCHEMA, query: typed.to_owned(), bugs, signatures })
        })
    }
}

impl Shelf<'_> {
    /// What has this id or this title, or an id that ends in this number.
    fn exactly(self, typed: &str) -> Result<Vec<Key>, Failure> {
        let mut keys = Vec::from_iter(self.find_typed(typed)?.map(|(key, _)| key));
        if let Some(number) = Some(typed.trim_start_matches('#')).filter(|text| is_number(text)) {
            keys.extend(self.stored.map(|bugs| bugs.numbered(number)).transpose()?.unwrap_or_default());
            let documents = self.curated.documents();
            keys.extend(
                documents.filter(|(_, bug)| bug.id.ends_with(&format!("#{number}"))).map(|(key, _)| key),
            );
        }
        for text in [typed, typed.trim_matches('"')] {
            let mut stored = self.stored.map(|bugs| bugs.titled(text)).transpose()?.unwrap_or_default();
            stored.sort_by_key(|(_, bug)| bug.title != text);
            keys.extend(stored.into_iter().map(|(key, _)| key));
            let is_it = |bug: &Bug| bug.title.eq_ignore_ascii_case(text) || bug.id == text;
            keys.extend(self.curated.documents().filter(|(_, bug)| is_it(bug)).map(|(key, _)| key));
        }
        Ok(keys)
    }

    /// Spares reading the text of a stored bug that the filters rule out.
    fn admits(self, key: Key, filters: &Filters) -> Result<bool, Failure> {
        match self.stored.filter(|_| !filters.is_empty()) {
            Some(bugs) => Ok(bugs.heading(key)?.is_some_and(|bug| filters.admit(&bug))),
            None => Ok(true),
        }
    }
}

/// Lower-case words with one space around each, so that a phrase is a substring.
fn spaced(text: &str) -> String {
    plain_words(text).fold(" ".to_owned(), |all, word| all + &word + " ")
}

/// A quotation mark that is never closed starts no phrase.
fn phrases(typed: &str) -> Vec<String> {
    let pieces: Vec<_> = typed.split(['"', '“', '”']).collect();
    let quoted = pieces[..pieces.len() - 1].iter().skip(1).step_by(2);
    quoted.map(|phrase| spaced(phrase)).filter(|phrase| phrase != " ").collect()
}

fn holds(bug: &Bug, phrases: &[String]) -> bool {
    let texts = || [&bug.title, &bug.body].into_iter().chain(&bug.comments);
    phrases.iter().all(|phrase| texts().any(|text| spaced(&decode_links(text)).contains(phrase)))
}
