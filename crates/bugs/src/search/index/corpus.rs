//! Finds a query's candidates: BM25F over every segment, times a prior for recent bugs.

use std::io;

use bugsig_core::Error;
use jiff::Timestamp;

use super::bm25::{Bm25, Rarities};
use super::disk::DiskIndex;
use super::memory::MemoryIndex;
use super::segment::{Indexed, Segment, UNDATED, seconds};
use crate::search::document::{DocumentId, FIELDS};
use crate::search::query::Query;

const SECONDS_PER_DAY: f32 = 86_400.0;
/// The prior is `(1 + age / RECENT_DAYS) ^ -DECAY`.
const RECENT_DAYS: f32 = 7.0;
const DECAY: f32 = 0.14;
/// The age that a bug without a date is taken to have.
const UNDATED_DAYS: f32 = 365.0;
/// What the prior's logarithm counts beside a cosine.
const PRIOR_IN_COSINES: f32 = 0.18;

/// When a query is asked, and what follows from that.
#[derive(Clone, Copy, Default)]
pub struct Timeframe {
    /// By default, when the newest candidate was created.
    pub moment: Option<Timestamp>,
    /// Whether bugs from after `moment` are left out.
    pub hides_later: bool,
    /// Whether bugs from near `moment` rank higher.
    pub favours_recent: bool,
}

impl Timeframe {
    /// Whether something that happened at `time` may be taken into account. What has no time always may.
    pub fn includes(&self, time: Option<Timestamp>) -> bool {
        time.is_none_or(|time| time.as_second() <= self.last_second())
    }

    fn last_second(&self) -> i64 {
        self.moment.filter(|_| self.hides_later).map_or(i64::MAX, Timestamp::as_second)
    }
}

#[derive(Clone, Copy)]
pub struct IndexHit {
    pub id: DocumentId,
    /// With the prior.
    pub score: f32,
    pub prior: f32,
    /// How many of the query's terms it holds, whole identifiers aside.
    pub terms: usize,
}

pub struct Retrieved {
    /// Best first.
    pub hits: Vec<IndexHit>,
    pub rarities: Rarities,
}

/// The documents that a query may find. Rarity and average lengths count only these, so that neither
/// later bugs nor replaced ones affect a score.
pub struct Corpus<'a> {
    segments: Vec<&'a dyn Segment>,
    /// For the documents of all segments in a row: the fields' lengths, or `None` if it is no candidate.
    lengths: Vec<Option<[u8; FIELDS]>>,
    size: usize,
    timeframe: Timeframe,
}

/// A document's running total.
#[derive(Clone, Copy, Default)]
struct Total {
    score: f32,
    terms: u32,
}

impl<'a> Corpus<'a> {
    pub fn new(disk: Option<&'a DiskIndex>, memories: &[&'a MemoryIndex], timeframe: Timeframe) -> Self {
        let mut segments: Vec<&dyn Segment> = Vec::new();
        segments.extend(disk.iter().flat_map(|disk| &disk.segments).map(|segment| segment as &dyn Segment));
        segments.extend(memories.iter().map(|memory| *memory as &dyn Segment));
        let last_second = timeframe.last_second();
        let mut lengths = Vec::new();
        for document in segments.iter().flat_map(|segment| segment.documents()) {
            let is_candidate = !document.is_deleted && document.created <= last_second;
            lengths.push(is_candidate.then_some(document.lengths));
        }
        let size = lengths.iter().flatten().count();
        Self { segments, lengths, size, timeframe }
    }

    pub fn timeframe(&self) -> Timeframe {
        self.timeframe
    }

    /// The timeframe's moment, or else when the newest candidate was created.
    pub fn moment(&self) -> Option<Timestamp> {
        self.timeframe.moment.or_else(|| {
            let newest = self.candidates().map(|(_, document)| document.created).max()?;
            Timestamp::from_second(newest).ok()
        })
    }

    /// The best `most` documents that hold any term.
    pub fn retrieve(&self, query: &Query, bm25: &Bm25, most: usize) -> Result<Retrieved, Error> {
        let (totals, rarities) = self.score(query, bm25).map_err(unreadable)?;
        let moment = self.moment().filter(|_| self.timeframe.favours_recent);
        let mut hits = Vec::new();
        for (at, document) in self.candidates() {
            let Total { score, terms } = totals[at];
            if score > 0.0 {
                let prior = moment.map_or(1.0, |moment| prior(document, moment));
                hits.push(IndexHit { id: document.id, score: score * prior, prior, terms: terms as usize });
            }
        }
        Ok(Retrieved { hits: best(hits, most), rarities })
    }

    /// The best `most` documents by their cosine and their age. Their words are not looked at, and score 0.
    pub fn nearest(&self, cosine: impl Fn(DocumentId) -> Option<f32>, most: usize) -> Vec<IndexHit> {
        let moment = self.moment().filter(|_| self.timeframe.favours_recent);
        let mut hits = Vec::new();
        for (_, document) in self.candidates() {
            let Some(cosine) = cosine(document.id) else { continue };
            let prior = moment.map_or(1.0, |moment| prior(document, moment));
            let score = cosine + PRIOR_IN_COSINES * prior.ln();
            hits.push(IndexHit { id: document.id, score, prior, terms: 0 });
        }
        best(hits, most).into_iter().map(|hit| IndexHit { score: 0.0, ..hit }).collect()
    }

    /// The documents that hold every term, which for a query without terms is all of them.
    pub fn holding_all(&self, query: &Query) -> Result<Vec<DocumentId>, Error> {
        let (totals, _) = self.score(query, &Bm25::PLAIN).map_err(unreadable)?;
        let wanted = query.simple_term_count();
        let holders = self.candidates().filter(|(at, _)| totals[*at].terms as usize >= wanted);
        Ok(holders.map(|(_, document)| document.id).collect())
    }

    /// Each with its place in `lengths`.
    fn candidates(&self) -> impl Iterator<Item = (usize, &Indexed)> {
        let documents = self.segments.iter().flat_map(|segment| segment.documents());
        documents.enumerate().filter(|(at, _)| self.lengths[*at].is_some())
    }

    /// One term at a time. BM25F saturates the sum of a term's counts over the fields: one occurrence in the
    /// title and two in the body count 5 + 2, before their lengths. So the sums come first, then the gains.
    fn score(&self, query: &Query, bm25: &Bm25) -> io::Result<(Vec<Total>, Rarities)> {
        let scales = bm25.length_scales(self.lengths.iter().flatten());
        let mut rarities = Rarities::new(self.size, query.terms().len());
        let mut totals = vec![Total::default(); self.lengths.len()];
        let mut counts = vec![0f32; self.lengths.len()];
        let mut holders = Vec::new();
        for place in self.telling_terms(query, &rarities, bm25.most_terms)? {
            let term = &query.terms()[place];
            self.each_posting(&term.text, |at, field, length, repeats| {
                if counts[at] == 0.0 {
                    holders.push(at);
                }
                counts[at] += repeats as f32 * scales[field][usize::from(length)];
            })?;
            rarities.set(place, holders.len());
            let information = term.weight * rarities.of(place);
            for at in holders.drain(..) {
                totals[at].score += information * bm25.gain(std::mem::take(&mut counts[at]));
                totals[at].terms += u32::from(!term.is_compound);
            }
        }
        Ok((totals, rarities))
    }

    /// Visits each field of a candidate that holds the term: the candidate's place, the field, its length, and
    /// how often it holds the term.
    fn each_posting(&self, term: &str, mut visit: impl FnMut(usize, usize, u8, u32)) -> io::Result<()> {
        let mut first = 0;
        for segment in &self.segments {
            for field in 0..FIELDS {
                segment.postings(field, term, &mut |documents, repeats| {
                    for (document, repeats) in documents.iter().zip(repeats) {
                        let at = first + *document as usize;
                        if let Some(lengths) = self.lengths[at] {
                            visit(at, field, lengths[field], *repeats);
                        }
                    }
                })?;
            }
            first += segment.documents().len();
        }
        Ok(())
    }

    /// The places of the `most` terms that weigh most, of those that some candidate holds.
    fn telling_terms(&self, query: &Query, rarities: &Rarities, most: usize) -> io::Result<Vec<usize>> {
        if query.terms().len() <= most {
            return Ok((0..query.terms().len()).collect());
        }
        let mut held = Vec::new();
        for (place, term) in query.terms().iter().enumerate() {
            let postings = self.count_postings(&term.text)?;
            if postings > 0 {
                held.push((term.weight * rarities.when_held_by(postings), place));
            }
        }
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(held.into_iter().take(most).map(|(_, place)| place).collect())
    }

    fn count_postings(&self, term: &str) -> io::Result<usize> {
        let mut postings = 0;
        if self.size < self.lengths.len() {
            self.each_posting(term, |_, _, _, _| postings += 1)?;
            return Ok(postings);
        }
        // Every document is a candidate, so the dictionary's counts are right.
        for segment in &self.segments {
            for field in 0..FIELDS {
                postings += segment.frequency(field, term)? as usize;
            }
        }
        Ok(postings)
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::Invalid(format!("cannot read the index ({error}); run `bugsig bugs reindex`"))
}

/// Built-in bugs and signatures do not age.
fn prior(document: &Indexed, moment: Timestamp) -> f32 {
    let days = match document.id {
        DocumentId::Builtin(_) | DocumentId::Signature(_) => 0.0,
        DocumentId::Stored(_) => days_apart(document.created, moment),
    };
    (1.0 + days / RECENT_DAYS).powf(-DECAY)
}

pub fn days_between(time: Option<Timestamp>, moment: Timestamp) -> f32 {
    days_apart(seconds(time), moment)
}

fn days_apart(second: i64, moment: Timestamp) -> f32 {
    if second == UNDATED {
        UNDATED_DAYS
    } else {
        second.abs_diff(moment.as_second()) as f32 / SECONDS_PER_DAY
    }
}

fn best(mut hits: Vec<IndexHit>, most: usize) -> Vec<IndexHit> {
    let best_first = |a: &IndexHit, b: &IndexHit| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id));
    if hits.len() > most {
        hits.select_nth_unstable_by(most, best_first);
        hits.truncate(most);
    }
    hits.sort_unstable_by(best_first);
    hits
}
