//! The first stage of ranking: BM25F over every segment, times a prior for recent bugs.

use std::io;

use jiff::Timestamp;
use tantivy::fieldnorm::FieldNormReader;

use super::{Disk, Entry, FIELDS, Key, Memory, Query, Segment, UNDATED};

/// A long query keeps only its most informative terms.
const MOST_TERMS: usize = 300;
const SECONDS_PER_DAY: f32 = 86_400.0;
/// The prior is `(1 + age / RECENT_DAYS) ^ -DECAY`.
const RECENT_DAYS: f32 = 7.0;
const DECAY: f32 = 0.14;
/// The age that a bug without a date is taken to have.
const UNDATED_DAYS: f32 = 365.0;

pub struct Tuning {
    /// BM25's `k1`.
    saturation: f32,
    /// Each field's weight, and BM25's `b` for it.
    fields: [(f32, f32); FIELDS],
    most_terms: usize,
}

impl Tuning {
    pub const OWN: Self =
        Self { saturation: 2.0, fields: [(5.0, 0.5), (1.0, 1.0), (0.5, 1.0)], most_terms: MOST_TERMS };
    pub const PLAIN_BM25: Self =
        Self { saturation: 1.2, fields: [(1.0, 0.75); FIELDS], most_terms: usize::MAX };
}

/// Which documents are candidates, and which of them are favoured.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub created_by: Option<Timestamp>,
    /// Whether bugs from near `moment` rank higher.
    pub recency: bool,
    /// By default, when the newest candidate was created.
    pub moment: Option<Timestamp>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub key: Key,
    /// With the prior.
    pub score: f32,
    pub prior: f32,
    /// How many of the query's terms it holds, whole identifiers aside.
    pub terms: usize,
}

#[derive(Default)]
pub struct Corpus<'a> {
    segments: Vec<&'a dyn Segment>,
}

impl<'a> Corpus<'a> {
    pub fn new(disk: Option<&'a Disk>, memories: &[&'a Memory]) -> Self {
        let on_disk = disk.iter().flat_map(|disk| &disk.segments).map(|segment| segment as &dyn Segment);
        Self { segments: on_disk.chain(memories.iter().map(|memory| *memory as &dyn Segment)).collect() }
    }

    /// The best `most` documents that hold any term, best first. Rarity and average lengths count only the
    /// candidates, so that neither later bugs nor replaced ones affect a score.
    pub fn rank(
        &self,
        query: &mut Query,
        tuning: &Tuning,
        scope: Scope,
        most: usize,
    ) -> io::Result<Vec<Hit>> {
        let latest = scope.created_by.map_or(i64::MAX, Timestamp::as_second);
        let is_candidate = |entry: &Entry| !entry.is_deleted && entry.created <= latest;
        let entries = || self.segments.iter().flat_map(|segment| segment.entries());
        let candidates = entries().filter(|entry| is_candidate(entry));
        let (size, scales) = (candidates.clone().count(), length_scales(candidates.clone(), tuning));
        let all = self.segments.iter().map(|segment| segment.entries().len()).sum();
        let (mut counts, mut totals) = (vec![0f32; all], vec![(0f32, 0u32); all]);
        let mut holders = Vec::new();
        for place in self.telling_terms(query, size, tuning.most_terms)? {
            let term = &mut query.terms[place];
            let mut first = 0;
            for segment in &self.segments {
                let entries = segment.entries();
                for (field, scale) in scales.iter().enumerate() {
                    segment.postings(field, &term.text, &mut |documents, repeats| {
                        for (&document, &repeats) in documents.iter().zip(repeats) {
                            let (entry, at) = (&entries[document as usize], first + document as usize);
                            if is_candidate(entry) {
                                if counts[at] == 0.0 {
                                    holders.push(at);
                                }
                                counts[at] += repeats as f32 * scale[usize::from(entry.lengths[field])];
                            }
                        }
                    })?;
                }
                first += entries.len();
            }
            // In a small corpus, a word that no bug has would otherwise outweigh all that they share.
            term.rarity = rarity(holders.len().max(1), size.max(1));
            let most_gained = term.information() * (tuning.saturation + 1.0);
            for at in holders.drain(..) {
                let count = std::mem::take(&mut counts[at]);
                totals[at].0 += most_gained * count / (count + tuning.saturation);
                totals[at].1 += u32::from(!term.is_compound);
            }
        }
        let stored = candidates.filter(|entry| entry.key > 0);
        let moment =
            scope.moment.map(Timestamp::as_second).or_else(|| stored.map(|entry| entry.created).max());
        let moment = moment.filter(|moment| scope.recency && *moment != UNDATED);
        let scored = entries().zip(totals).filter(|(_, (score, _))| *score > 0.0);
        let hits = scored.map(|(entry, (score, terms))| {
            let prior = moment.map_or(1.0, |moment| prior(entry, moment));
            Hit { key: entry.key, score: score * prior, prior, terms: terms as usize }
        });
        Ok(best(hits.collect(), most))
    }

    fn telling_terms(&self, query: &Query, size: usize, most: usize) -> io::Result<Vec<usize>> {
        if query.terms.len() <= most {
            return Ok((0..query.terms.len()).collect());
        }
        let mut known = Vec::new();
        for (place, term) in query.terms.iter().enumerate() {
            let holders: u32 =
                self.segments.iter().map(|segment| segment.frequency(&term.text)).sum::<io::Result<_>>()?;
            if holders > 0 {
                known.push((term.weight * rarity(size.min(holders as usize), size), place));
            }
        }
        known.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(known.into_iter().take(most).map(|(_, place)| place).collect())
    }
}

/// BM25's inverse document frequency.
fn rarity(holders: usize, size: usize) -> f32 {
    ((size as f32 + 1.0) / (holders as f32 + 0.5)).ln()
}

/// For each field and length, what one occurrence of a term counts.
fn length_scales<'a>(entries: impl Iterator<Item = &'a Entry>, tuning: &Tuning) -> [[f32; 256]; FIELDS] {
    let mut histograms = [[0u64; 256]; FIELDS];
    for entry in entries {
        (0..FIELDS).for_each(|field| histograms[field][usize::from(entry.lengths[field])] += 1);
    }
    let length = |id: usize| FieldNormReader::id_to_fieldnorm(id as u8).max(1);
    std::array::from_fn(|field| {
        let (histogram, (weight, slope)) = (&histograms[field], tuning.fields[field]);
        let total: u64 = (1..256).map(|id| histogram[id] * u64::from(length(id))).sum();
        let average = total.max(1) as f32 / histogram[1..].iter().sum::<u64>().max(1) as f32;
        std::array::from_fn(|id| weight / (1.0 - slope + slope * length(id) as f32 / average))
    })
}

/// Curated bugs and signatures do not age.
fn prior(entry: &Entry, moment: i64) -> f32 {
    let days = match entry.created {
        _ if entry.key <= 0 => 0.0,
        UNDATED => UNDATED_DAYS,
        created => created.abs_diff(moment) as f32 / SECONDS_PER_DAY,
    };
    (1.0 + days / RECENT_DAYS).powf(-DECAY)
}

fn best(mut hits: Vec<Hit>, most: usize) -> Vec<Hit> {
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.key.cmp(&b.key));
    if hits.len() > most {
        hits.select_nth_unstable_by(most, order);
        hits.truncate(most);
    }
    hits.sort_unstable_by(order);
    hits
}
