//! What the ranker knows of a candidate, as numbers.

use std::ops::{Index, IndexMut};

use super::index::IndexHit;
use super::messages::{QueryErrors, SharedErrors};
use super::overlap::Overlap;
use super::weights::Ranking;

/// What shared pairs of neighbouring terms add to the index's score.
const PAIR_WEIGHT: f32 = 0.15;
/// What terms in the bug's title add, beyond the point where BM25F saturates.
const TITLE_WEIGHT: f32 = 0.7;
/// How much it counts that the query accounts for the whole of the bug's title.
const FIT_WEIGHT: f32 = 0.25;
const LONG_TITLE_DECAY: f32 = 0.2;
/// Added to the scores where meaning counts too, so that a bug with no shared word can beat one with a stray word.
const SCORE_OF_NO_WORDS: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// The logarithm of the index's score, without its prior.
    IndexScore,
    /// The logarithm of [`text_score`].
    TextScore,
    /// The share of the query's squared term weights that the bug holds.
    QueryCover,
    /// The same for pairs of neighbouring terms.
    PairCover,
    /// The share of the bug's title that the query holds.
    TitleCover,
    /// The share of the query's title that the bug's title holds.
    SameTitle,
    /// The share of the query's error lines that the bug holds anywhere.
    MessageCover,
    /// The cosine of the query's error lines, and the bug's with its title.
    AllMessages,
    /// The same for the closest two lines.
    BestMessage,
    /// The rarity of the query's top frame, if the bug's trace has it.
    TopFrame,
    /// 1 if both have a trace. Any two traces share many words, and this takes that back.
    BothFrames,
    /// ln(1 + the shared terms that at most five bugs have).
    RareTerms,
    /// ln(1 + the terms of the bug's body) / 5.
    Length,
    /// ln(1 + weeks) since the bug or a duplicate of it was last reported.
    Idle,
    /// ln(1 + weeks) since it was closed, and 0 if it was open.
    ClosedFor,
    /// The logarithm of how often it was reported.
    Reports,
    /// The cosine of the two texts' vectors.
    Meaning,
    /// 1 / √(the query's words). It is the same for all candidates, so it only tells on the confidence.
    Brevity,
}

impl Feature {
    /// The names are stored with learned weights. Give a feature a new name when its meaning changes.
    pub const NAMED: [(Self, &str); 18] = [
        (Self::IndexScore, "index_score"),
        (Self::TextScore, "text_score"),
        (Self::QueryCover, "query_cover"),
        (Self::PairCover, "pair_cover"),
        (Self::TitleCover, "title_cover"),
        (Self::SameTitle, "same_title"),
        (Self::MessageCover, "message_cover"),
        (Self::AllMessages, "all_messages"),
        (Self::BestMessage, "best_message"),
        (Self::TopFrame, "top_frame"),
        (Self::BothFrames, "both_frames"),
        (Self::RareTerms, "rare_terms"),
        (Self::Length, "length"),
        (Self::Idle, "idle"),
        (Self::ClosedFor, "closed_for"),
        (Self::Reports, "reports"),
        (Self::Meaning, "meaning"),
        (Self::Brevity, "brevity"),
    ];
}

/// A number for each feature: a candidate's values, or the weights for them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector([f32; Feature::NAMED.len()]);

impl Vector {
    /// A feature that is not listed is 0.
    pub fn of(values: &[(Feature, f32)]) -> Self {
        let mut vector = Self::default();
        for (feature, value) in values {
            vector[*feature] = *value;
        }
        vector
    }

    pub fn dot(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(one, other)| one * other).sum()
    }

    pub fn add_scaled(&mut self, factor: f32, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += factor * other;
        }
    }
}

impl Index<Feature> for Vector {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Vector {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

/// The index's score without its prior, and with rewards for shared pairs of terms and for a well-covered title.
pub fn text_score(hit: &IndexHit, overlap: &Overlap) -> f32 {
    let rewards = PAIR_WEIGHT * overlap.pair_score() + TITLE_WEIGHT * overlap.title_information();
    let title_fit = 1.0 + FIT_WEIGHT * overlap.title_fit();
    let long_title = (1.0 + overlap.title_length() / 5.0).powf(-LONG_TITLE_DECAY);
    (hit.score / hit.prior + rewards) * title_fit * long_title
}

/// The features that follow from the two texts.
pub fn of_text(
    ranking: Ranking,
    hit: &IndexHit,
    overlap: &Overlap,
    errors: &QueryErrors,
    shared: &SharedErrors,
) -> Vector {
    let floor = if ranking == Ranking::Meaning { SCORE_OF_NO_WORDS } else { 0.0 };
    Vector::of(&[
        (Feature::IndexScore, (floor + hit.score / hit.prior).ln()),
        (Feature::TextScore, (floor + text_score(hit, overlap)).ln()),
        (Feature::QueryCover, overlap.squared_query_coverage()),
        (Feature::PairCover, overlap.pair_coverage()),
        (Feature::TitleCover, overlap.title_coverage()),
        (Feature::SameTitle, overlap.query_title_coverage()),
        (Feature::MessageCover, overlap.share_held(errors.message_weights())),
        (Feature::AllMessages, shared.all_messages),
        (Feature::BestMessage, shared.best_message),
        (Feature::TopFrame, shared.frame.as_ref().map_or(0.0, |(_, rarity)| *rarity)),
        (Feature::BothFrames, f32::from(shared.both_have_frames)),
        (Feature::RareTerms, (overlap.rare_term_count() as f32).ln_1p()),
        (Feature::Length, overlap.body_length().ln_1p() / 5.0),
    ])
}

/// A bug and its duplicates at the time of the query.
#[derive(Clone, Copy)]
pub struct BugState {
    pub idle_days: f32,
    pub closed_days: f32,
    pub reports: usize,
}

impl BugState {
    pub fn added_to(self, mut features: Vector) -> Vector {
        features[Feature::Idle] = (self.idle_days / 7.0).ln_1p();
        features[Feature::ClosedFor] = (self.closed_days / 7.0).ln_1p();
        features[Feature::Reports] = (self.reports as f32).ln();
        features
    }
}
