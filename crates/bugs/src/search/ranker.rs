//! Orders the candidates by their features, and says how likely each bug is the right one.

use std::collections::BTreeSet;

use super::features::{Feature, Vector};
use super::overlap::Overlap;
use super::prose::QueryKind;
use super::query::Query;
use super::weights::{self, Ranking};

/// From this confidence on a bug is likely, unless the tracker shows that chance reaches it.
pub const CONFIDENT: f64 = 0.3;
/// With fewer shared words that are particular to the failure, the confidence falls in proportion.
const ENOUGH_WORDS: usize = 3;
/// What the logarithm of the number of [`copies`] adds to the odds of each.
const PER_COPY: f32 = 0.7;
/// A query of at most this many words is answered by any one of them.
const FEW_WORDS: usize = 5;
/// The rarity of a word that one bug in a thousand has.
const RARE: f32 = 6.5;

/// One text that speaks for a bug: its own, a duplicate's or a signature's.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// Candidates for one bug have one number, and the numbers count from 0.
    pub bug: usize,
    pub features: Vector,
    /// From 0 to 1. The confidence is multiplied by it.
    pub evidence: f32,
}

pub struct Placed {
    /// The bug's best candidate, by its place among all.
    pub candidate: usize,
    pub score: f32,
    pub confidence: f32,
}

/// Each bug once, best first. No bug is more confident than one before it.
pub fn rank(candidates: &[Candidate], weights: &Vector, ranking: Ranking) -> Vec<Placed> {
    let scores: Vec<f32> = candidates.iter().map(|candidate| candidate.features.dot(weights)).collect();
    let mut shares = vec![0.0; candidates.len()];
    for (candidate, share) in candidates.iter().zip(softmax(&scores)) {
        shares[candidate.bug] += share;
    }
    let copies = copies(candidates);
    let share_of_copies: f32 = copies.iter().map(|bug| shares[*bug]).sum();
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));

    let calibration = weights::for_confidence(ranking);
    let mut is_placed = vec![false; candidates.len()];
    let mut placed = Vec::new();
    let mut ceiling = 1.0;
    for place in order {
        let Candidate { bug, features, evidence } = candidates[place];
        if std::mem::replace(&mut is_placed[bug], true) {
            continue;
        }
        let mut share = f32::max(shares[bug], share_of_a_copy(&features));
        let mut odds = calibration.bias + features.dot(&calibration.features);
        if copies.contains(&bug) {
            share = share.max(share_of_copies);
            odds += PER_COPY * (copies.len() as f32).ln();
        }
        odds += calibration.share * share.ln();
        ceiling = f32::min(ceiling, evidence / (1.0 + (-odds).exp()));
        placed.push(Placed { candidate: place, score: scores[place], confidence: ceiling });
    }
    placed
}

/// A bug that holds half of the query is close, however many rivals lower its confidence.
pub fn is_close(best: &Placed, candidates: &[Candidate], ranking: Ranking) -> bool {
    best.confidence >= weights::for_confidence(ranking).close
        || candidates[best.candidate].features[Feature::QueryCover] >= 0.5
}

/// How far the shared words that are particular to the failure suffice. A typed title may have few to share.
pub fn evidence(ranking: Ranking, query: &Query, overlap: &Overlap) -> f32 {
    let enough = match ranking {
        Ranking::Words | Ranking::Meaning => {
            query.terms().iter().filter(|term| term.is_telling()).take(ENOUGH_WORDS).count()
        }
        Ranking::Failure => ENOUGH_WORDS,
    };
    let shared = overlap.telling_term_count();
    if shared >= enough { 1.0 } else { shared as f32 / enough as f32 }
}

/// The bugs that hold the query's error, with much of what surrounds it. Twenty of them make its words and its
/// frames common, and so weaken each other's features. But they show that the error is known.
fn copies(candidates: &[Candidate]) -> BTreeSet<usize> {
    let has_place = |candidate: &Candidate| candidate.features[Feature::TopFrame] > 0.0;
    let is_place_known = candidates.iter().any(has_place);
    let is_copy = |candidate: &&Candidate| {
        let least = [(Feature::MessageCover, 0.9), (Feature::QueryCover, 0.45), (Feature::PairCover, 0.35)];
        least.iter().all(|(feature, least)| candidate.features[*feature] >= *least)
            && has_place(candidate) == is_place_known
    };
    candidates.iter().filter(is_copy).map(|candidate| candidate.bug).collect()
}

/// Five reports that each quote the whole failure get a fifth of the softmax each, and yet each is likely to be
/// it. So a near copy of the query has at least this share, whatever its rivals.
fn share_of_a_copy(features: &Vector) -> f32 {
    // Two traces with one message are different failures, unless they fail in one place.
    let has_traces = features[Feature::BothFrames] > 0.0;
    let same_error = features[if has_traces { Feature::TopFrame } else { Feature::BestMessage }];
    0.8 * features[Feature::QueryCover] * features[Feature::PairCover] * same_error
}

/// Shares that add up to 1. A score that is higher by 1 gets e times as much.
pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let powers: Vec<f32> = scores.iter().map(|score| (score - best).exp()).collect();
    let sum: f32 = powers.iter().sum();
    powers.into_iter().map(|power| power / sum).collect()
}

/// Whether a document shares enough to be a candidate at all. A built-in one must be closer than one of the
/// team's own, since it may be of another product altogether.
pub fn is_close_enough(kind: QueryKind, overlap: &Overlap, query_words: usize, is_builtin: bool) -> bool {
    // Each way to pass gives the least terms, pairs of terms and share of the query.
    let ways: &[(usize, usize, f32)] = match (is_builtin, kind) {
        (false, _) if query_words <= FEW_WORDS || overlap.rarest() >= RARE => return true,
        (false, _) => &[(2, 0, 0.0)],
        (true, QueryKind::Prose) if query_words <= 2 => return true,
        (true, QueryKind::Prose) => &[(2, 0, 0.4), (3, 0, 0.25), (6, 3, 0.0)],
        (true, QueryKind::Failure) => &[(3, 1, 0.5), (4, 2, 0.3), (8, 6, 0.0)],
    };
    ways.iter().any(|(terms, pairs, coverage)| {
        overlap.term_count() >= *terms
            && overlap.pair_count() >= *pairs
            && overlap.query_coverage() >= *coverage
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(200))]
        #[test]
        fn each_bug_is_placed_once_and_confidence_falls(values in prop::collection::vec((0..4usize, -60f32..60.0), 4..30)) {
            let candidates: Vec<_> = values
                .iter()
                .map(|&(bug, value)| Candidate { bug, features: Vector::of(&[(Feature::TextScore, value)]), evidence: bug as f32 / 3.0 })
                .collect();
            let placed = rank(&candidates, &weights::for_order(Ranking::Failure), Ranking::Failure);
            let bugs: std::collections::HashSet<_> = values.iter().map(|(bug, _)| bug).collect();
            prop_assert_eq!(placed.len(), bugs.len());
            prop_assert!(placed.iter().all(|one| (0.0..=1.0).contains(&one.confidence)));
            prop_assert!(placed.is_sorted_by(|a, b| a.score >= b.score && a.confidence >= b.confidence));
        }
    }
}
