//! A query's weighted terms, and the second stage of ranking: how one bug's text overlaps with it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Analyzer, FIELDS, Hit, plain_words, texts};
use crate::model::bug::Bug;

/// A word of the query's title counts as this many of its body.
const TITLE_COUNT: f32 = 5.0;
/// How slowly the repeats of a query's word stop adding weight.
const REPEATS: f32 = 8.0;
/// What shared pairs of neighbouring terms add to the first stage's score.
const PAIR_WEIGHT: f32 = 0.15;
/// What terms in the bug's title add, beyond the point where BM25F saturates.
const TITLE_WEIGHT: f32 = 0.7;
/// How much it counts that the query accounts for the whole of the bug's title.
const FIT_WEIGHT: f32 = 0.25;
const LONG_TITLE_DECAY: f32 = 0.2;
const MOST_REASONS: usize = 6;
/// How much of a long text is read at its start, and how much at its end.
const END_BYTES: usize = 512 << 10;

pub(super) struct QueryTerm {
    pub text: String,
    /// The first word that gave it.
    word: String,
    pub weight: f32,
    /// Set by the first stage, and zero if that left the term out.
    pub rarity: f32,
    pub is_compound: bool,
}

impl QueryTerm {
    pub fn information(&self) -> f32 {
        self.weight * self.rarity
    }
}

#[derive(Default)]
pub struct Query {
    pub(super) terms: Vec<QueryTerm>,
    places: HashMap<String, usize>,
    /// The weights of terms that follow each other.
    pairs: HashMap<(usize, usize), f32>,
}

/// What a bug shares with a query.
pub struct Overlap {
    /// The shared words, the most telling first.
    pub words: Vec<String>,
    pub word_count: usize,
    pub pair_count: usize,
    /// The share of the query's information that the bug holds.
    pub coverage: f32,
    /// The share of the bug's title that the query holds.
    pub title_coverage: f32,
    /// The rarity of the rarest shared term.
    pub rarest: f32,
    bonus: f32,
    factor: f32,
}

impl Overlap {
    /// The final score of the hit that it was made for.
    pub fn score(&self, hit: &Hit) -> f32 {
        (hit.score + hit.prior * self.bonus) * self.factor
    }
}

impl Query {
    pub fn new(title: &str, body: &str, analyzer: &mut Analyzer) -> Self {
        Self::of(title, body, false, analyzer)
    }

    pub fn typed(words: &str, analyzer: &mut Analyzer) -> Self {
        Self::of("", words, true, analyzer)
    }

    fn of(title: &str, body: &str, keeps_numbers: bool, analyzer: &mut Analyzer) -> Self {
        let (head, rest) = body.split_at(body.floor_char_boundary(END_BYTES));
        let tail = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(END_BYTES))..];
        let mut query = Self::default();
        for (text, count) in [(title, TITLE_COUNT), (head, 1.0), (tail, 1.0)] {
            let mut previous = None;
            analyzer.analyze(text, |word, terms| {
                for term in terms.iter().filter(|term| keeps_numbers || !term.is_long_number()) {
                    let place = query.count(&term.text, word, count, term.is_compound);
                    if !term.is_compound
                        && let Some(before) = previous.replace(place)
                    {
                        *query.pairs.entry((before, place)).or_default() += count;
                    }
                }
            });
        }
        let weights = query.terms.iter_mut().map(|term| &mut term.weight).chain(query.pairs.values_mut());
        weights.for_each(|weight| *weight *= (REPEATS + 1.0) / (REPEATS + *weight));
        query
    }

    /// Each word as often as it is written, for comparison with plain BM25.
    pub fn plain(bug: &Bug) -> Self {
        let mut query = Self::default();
        for word in texts(bug).flat_map(|(_, text)| plain_words(text)) {
            query.count(&word, &word, 1.0, false);
        }
        query
    }

    /// How many different words it has.
    pub fn word_count(&self) -> usize {
        self.terms.iter().map(|term| &term.word).collect::<HashSet<_>>().len()
    }

    /// How many terms a bug needs to hold all the words, whether it writes identifiers whole or apart.
    pub fn simple_term_count(&self) -> usize {
        self.terms.iter().filter(|term| !term.is_compound).count()
    }

    fn count(&mut self, text: &str, word: &str, count: f32, is_compound: bool) -> usize {
        let place = self.places.get(text).copied().unwrap_or_else(|| {
            let (text, word) = (text.to_owned(), word.to_owned());
            self.places.insert(text.clone(), self.terms.len());
            self.terms.push(QueryTerm { text, word, weight: 0.0, rarity: 0.0, is_compound });
            self.terms.len() - 1
        });
        self.terms[place].weight += count;
        place
    }

    pub fn overlap(&self, bug: &Bug, analyzer: &mut Analyzer) -> Overlap {
        let counts = self.counts_in(bug, analyzer);
        let shared = || self.terms.iter().zip(&counts.terms).filter(|(_, found)| **found != [0.0; FIELDS]);
        let mut telling: Vec<_> = shared().map(|(term, _)| term).collect();
        telling.sort_by(|a, b| b.information().total_cmp(&a.information()));
        let mut named = HashSet::default();
        let lacking = self
            .terms
            .iter()
            .zip(&counts.terms)
            .filter(|(term, found)| !term.is_compound && **found == [0.0; FIELDS]);
        let partial: HashSet<_> = lacking.map(|(term, _)| &term.word).collect();
        // Of an identifier that is shared only in part, that part is named.
        let words =
            telling.iter().map(|term| if partial.contains(&term.word) { &term.text } else { &term.word });
        let words = words.filter(|word| named.insert(*word)).cloned();
        let all: f32 = self.terms.iter().map(QueryTerm::information).sum();
        let in_title = || shared().filter(|(_, found)| found[0] > 0.0);
        let title_length = counts.lengths[0];
        let title_fit =
            in_title().map(|(term, found)| found[0] * term.rarity).sum::<f32>() / (2.0 + title_length);
        Overlap {
            words: words.take(MOST_REASONS).collect(),
            word_count: telling.iter().filter(|term| !term.is_compound).count(),
            pair_count: counts.pairs.len(),
            coverage: telling.iter().map(|term| term.information()).sum::<f32>() / all.max(f32::MIN_POSITIVE),
            title_coverage: in_title().map(|(_, found)| found[0]).sum::<f32>() / title_length.max(1.0),
            rarest: telling.iter().map(|term| term.rarity).fold(0.0, f32::max),
            bonus: PAIR_WEIGHT * self.pair_score(&counts)
                + TITLE_WEIGHT * in_title().map(|(term, _)| term.information()).sum::<f32>(),
            factor: (1.0 + FIT_WEIGHT * title_fit) * (1.0 + title_length / 5.0).powf(-LONG_TITLE_DECAY),
        }
    }

    /// Like BM25F, with a pair as rare as its commoner term.
    fn pair_score(&self, counts: &Counts) -> f32 {
        let [_, body, comments] = counts.lengths;
        let score = |(pair, found): (&(usize, usize), &[f32; FIELDS])| {
            let count = TITLE_COUNT * found[0] + (found[1] + found[2]) * 100.0 / (30.0 + body + comments);
            let rarity = self.terms[pair.0].rarity.min(self.terms[pair.1].rarity);
            self.pairs[pair] * rarity * 3.0 * count / (count + 2.0)
        };
        counts.pairs.iter().map(score).sum()
    }

    fn counts_in(&self, bug: &Bug, analyzer: &mut Analyzer) -> Counts {
        let mut counts = Counts { terms: vec![[0.0; FIELDS]; self.terms.len()], ..Counts::default() };
        for (field, text) in texts(bug) {
            let mut previous = None;
            analyzer.analyze(text, |_, terms| {
                for term in terms {
                    let place = self.places.get(&term.text).copied();
                    counts.lengths[field] += 1.0;
                    place.into_iter().for_each(|place| counts.terms[place][field] += 1.0);
                    if !term.is_compound
                        && let Some(pair) = std::mem::replace(&mut previous, place).zip(place)
                        && self.pairs.contains_key(&pair)
                    {
                        counts.pairs.entry(pair).or_default()[field] += 1.0;
                    }
                }
            });
        }
        counts
    }
}

/// How often each field of a bug holds the query's terms and pairs, and how many terms it holds in all.
#[derive(Default)]
struct Counts {
    terms: Vec<[f32; FIELDS]>,
    /// Ordered, so that sums come out the same every time.
    pairs: BTreeMap<(usize, usize), [f32; FIELDS]>,
    lengths: [f32; FIELDS],
}
