//! The documents that answer a typed search, in order.

use bugsig_core::Error;
use bugsig_core::model::bug_id::is_number;
use foldhash::HashSet;

use super::known::KnownBugs;
use crate::search::{
    Analyzer, Bm25, Corpus, Document, DocumentId, IndexHit, Overlap, Phrases, Query, Rarities, Retrieved,
};

#[derive(Clone, Copy)]
pub struct Match {
    pub id: DocumentId,
    pub score: f32,
}

pub struct Matches {
    /// Each document once.
    pub in_order: Vec<Match>,
    query: Query,
    rarities: Rarities,
}

impl Matches {
    pub fn find(
        known: KnownBugs,
        corpus: &Corpus,
        typed: &str,
        analyzer: &mut Analyzer,
    ) -> Result<Self, Error> {
        let query = Query::typed(typed, analyzer);
        let Retrieved { mut hits, rarities } = corpus.retrieve(&query, &Bm25::FIELDED, usize::MAX)?;
        let exact = exact_matches(known, typed)?;
        let mut phrases = Phrases::quoted_in(typed)?;
        // The index leaves out common words and hashes, so it cannot answer a search for only those.
        if phrases.is_empty() && query.terms().is_empty() {
            phrases = Phrases::whole(typed)?;
        }
        if !phrases.is_empty() {
            hits = holding_phrases(known, corpus, &phrases, hits, analyzer)?;
        }
        Ok(Self { in_order: in_order(&exact, &hits, query.simple_term_count()), query, rarities })
    }

    pub fn shared_words(&self, document: Document, analyzer: &mut Analyzer) -> Vec<String> {
        Overlap::new(&self.query, &self.rarities, document, analyzer).words()
    }
}

/// The documents that hold every phrase: those among `hits` first, then the others with no score. The index
/// has no positions, so it only rules documents out, and the rest are read.
fn holding_phrases(
    known: KnownBugs,
    corpus: &Corpus,
    phrases: &Phrases,
    mut hits: Vec<IndexHit>,
    analyzer: &mut Analyzer,
) -> Result<Vec<IndexHit>, Error> {
    let mut holders = Vec::new();
    for id in corpus.holding_all(&Query::typed(phrases.plain_words(), analyzer))? {
        if known.subject(id)?.is_some_and(|subject| phrases.are_all_in(subject.document())) {
            holders.push(id);
        }
    }
    let mut unscored: HashSet<DocumentId> = holders.iter().copied().collect();
    hits.retain(|hit| unscored.remove(&hit.id));
    holders.retain(|id| unscored.contains(id));
    holders.sort_unstable_by(|a, b| b.cmp(a));
    hits.extend(holders.into_iter().map(|id| IndexHit { id, score: 0.0, prior: 1.0, terms: 0 }));
    Ok(hits)
}

/// Exact matches, then hits with all the terms, then the rest. Scores are lifted so that they fall along the list:
/// if the best hit scores 4 and lacks a term, an exact match gets 12, and a hit of 3 with all the terms gets 7.
fn in_order(exact: &[DocumentId], hits: &[IndexHit], all_terms: usize) -> Vec<Match> {
    let top = hits.first().map_or(0.0, |hit| hit.score).max(1.0);
    let mut matches: Vec<Match> = exact.iter().map(|&id| Match { id, score: 3.0 * top }).collect();
    let others = hits.iter().filter(|hit| !exact.contains(&hit.id));
    let (complete, partial): (Vec<&IndexHit>, Vec<&IndexHit>) =
        others.partition(|hit| hit.terms >= all_terms);
    let lift = if partial.is_empty() { 0.0 } else { top };
    matches.extend(complete.iter().map(|hit| Match { id: hit.id, score: hit.score + lift }));
    matches.extend(partial.iter().map(|hit| Match { id: hit.id, score: hit.score }));
    matches
}

/// What has this id or this title, or an id that ends in this number. Each comes once.
fn exact_matches(known: KnownBugs, typed: &str) -> Result<Vec<DocumentId>, Error> {
    let mut ids = Vec::from_iter(known.find_typed(typed)?.map(|(id, _)| id));
    let digits = typed.trim_start_matches('#');
    if is_number(digits) {
        ids.extend(numbered(known, digits)?);
    }
    ids.extend(titled(known, typed)?);
    ids.extend(titled(known, typed.trim_matches('"'))?);
    let mut seen = HashSet::default();
    ids.retain(|id| seen.insert(*id));
    Ok(ids)
}

fn numbered(known: KnownBugs, digits: &str) -> Result<Vec<DocumentId>, Error> {
    let mut ids = Vec::new();
    if let Some(store) = known.store {
        ids.extend(store.bugs_numbered(digits)?.into_iter().map(DocumentId::Stored));
    }
    for (place, bug) in known.curated.bugs.iter().enumerate() {
        if bug.id.ends_with(&format!("#{digits}")) {
            ids.push(DocumentId::Builtin(place));
        }
    }
    Ok(ids)
}

/// A signature also goes by its id.
fn titled(known: KnownBugs, title: &str) -> Result<Vec<DocumentId>, Error> {
    let mut ids = Vec::new();
    if let Some(store) = known.store {
        let mut stored = store.bugs_titled(title)?;
        stored.sort_by_key(|(_, bug)| bug.title != title);
        ids.extend(stored.into_iter().map(|(number, _)| DocumentId::Stored(number)));
    }
    for (place, bug) in known.curated.bugs.iter().enumerate() {
        if bug.title.eq_ignore_ascii_case(title) {
            ids.push(DocumentId::Builtin(place));
        }
    }
    for (place, signature) in known.curated.signatures.iter().enumerate() {
        if signature.listed.title.eq_ignore_ascii_case(title) || signature.listed.id == title {
            ids.push(DocumentId::Signature(place));
        }
    }
    Ok(ids)
}
