//! Learns the ranker's weights from queries whose right answers are known.

use super::evaluation::Figures;
use super::features::Vector;
use super::ranker::{Candidate, rank, softmax};
use super::weights::Ranking;

/// What it costs to move a weight by 1 from where it started. A few examples therefore change little.
const STIFFNESS: f32 = 1.5;
const STEPS: usize = 200;

pub struct Example {
    pub candidates: Vec<Candidate>,
    /// By the candidates' bug numbers.
    pub is_right: Vec<bool>,
}

impl Example {
    /// Where the first right bug stands, counting from 0.
    fn rank(&self, weights: &Vector, ranking: Ranking) -> Option<usize> {
        let placed = rank(&self.candidates, weights, ranking);
        placed.iter().position(|place| self.is_right[self.candidates[place.candidate].bug])
    }

    /// Minus the logarithm of the share that the right candidates get. Adds its slope to `gradient`: the
    /// features that the weights expect, less those of the right candidates.
    fn loss(&self, weights: &Vector, gradient: &mut Vector) -> f32 {
        // With no right candidate there is nothing to learn.
        if !self.is_right.contains(&true) {
            return 0.0;
        }
        let scores: Vec<f32> =
            self.candidates.iter().map(|candidate| candidate.features.dot(weights)).collect();
        let shares = softmax(&scores);
        let shared = self.candidates.iter().zip(&shares);
        let of_right = shared.clone().filter(|(candidate, _)| self.is_right[candidate.bug]);
        let right: f32 = of_right.map(|(_, share)| share).sum();
        let right = right.max(f32::MIN_POSITIVE);
        for (candidate, share) in shared {
            let wanted = if self.is_right[candidate.bug] { share / right } else { 0.0 };
            gradient.add_scaled(share - wanted, &candidate.features);
        }
        -right.ln()
    }
}

pub fn figures(examples: &[Example], weights: &Vector, ranking: Ranking) -> Figures {
    Figures::of(&examples.iter().map(|example| example.rank(weights, ranking)).collect::<Vec<_>>())
}

/// Descends the loss from `start`. The step grows while it helps, and is halved when it overshoots.
pub fn learn(examples: &[Example], start: &Vector) -> Vector {
    let mut weights = *start;
    let (mut loss, mut gradient) = total_loss(examples, &weights, start);
    let mut step = 1.0 / examples.len().max(1) as f32;
    for _ in 0..STEPS {
        let mut tried = weights;
        tried.add_scaled(-step, &gradient);
        let (tried_loss, tried_gradient) = total_loss(examples, &tried, start);
        if tried_loss < loss {
            (weights, loss, gradient) = (tried, tried_loss, tried_gradient);
            step *= 1.3;
        } else {
            step /= 2.0;
        }
    }
    weights
}

fn total_loss(examples: &[Example], weights: &Vector, start: &Vector) -> (f32, Vector) {
    let mut moved = *weights;
    moved.add_scaled(-1.0, start);
    let mut gradient = Vector::default();
    gradient.add_scaled(2.0 * STIFFNESS, &moved);
    let mut loss = STIFFNESS * moved.dot(&moved);
    for example in examples {
        loss += example.loss(weights, &mut gradient);
    }
    (loss, gradient)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::features::Feature::{Idle, Length, TextScore};

    #[test]
    fn a_weight_moves_only_where_the_answers_depend_on_it() {
        let examples: Vec<Example> = (0..100)
            .map(|_| {
                let candidates = [(0, 1.0, 0.0), (1, 0.9, 1.0)].map(|(bug, score, length)| Candidate {
                    bug,
                    features: Vector::of(&[(TextScore, score), (Length, length), (Idle, 2.0)]),
                    evidence: 1.0,
                });
                Example { candidates: candidates.to_vec(), is_right: vec![false, true] }
            })
            .collect();
        let start = Vector::of(&[(TextScore, 4.0), (Idle, -1.0)]);
        let learned = learn(&examples, &start);
        assert_eq!(
            [start, learned].map(|weights| figures(&examples, &weights, Ranking::Words).recall_at_1),
            [0.0, 1.0]
        );
        assert!(learned[Length] > 1.0 && (learned[Idle] + 1.0).abs() < 0.01, "{learned:?}");
    }
}
