//! The built-in weights. docs/duplicates.md tells how they were fitted.

use super::features::Feature::*;
use super::features::Vector;

/// Each has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ranking {
    /// Of a report, by its words.
    Words,
    /// Of a report, by its words and its meaning.
    Meaning,
    /// Of a program's output.
    Failure,
}

impl Ranking {
    /// Learned weights are stored under it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "prose",
            Self::Meaning => "meaning",
            Self::Failure => "failure",
        }
    }
}

/// A candidate's score is the sum of its features times these.
pub fn for_order(ranking: Ranking) -> Vector {
    match ranking {
        Ranking::Words => Vector::of(&[
            (TextScore, 4.6),
            (QueryCover, 0.4),
            (TitleCover, 0.8),
            (SameTitle, 0.2),
            (MessageCover, 0.3),
            (AllMessages, 0.3),
            (BestMessage, 0.2),
            (TopFrame, 0.3),
            (BothFrames, -0.5),
            (Length, -0.8),
            (Idle, -0.9),
            (ClosedFor, -0.2),
            (Reports, 0.3),
        ]),
        Ranking::Meaning => Vector::of(&[
            (Meaning, 11.0),
            (TextScore, 2.2),
            (QueryCover, 1.2),
            (TitleCover, 1.6),
            (SameTitle, 0.4),
            (MessageCover, 0.3),
            (AllMessages, 0.2),
            (BestMessage, 0.9),
            (TopFrame, 0.6),
            (BothFrames, -0.7),
            (Length, -0.8),
            (Idle, -0.75),
            (ClosedFor, -0.2),
            (Reports, 0.3),
        ]),
        Ranking::Failure => Vector::of(&[
            (IndexScore, 0.5),
            (TextScore, 1.8),
            (QueryCover, 2.2),
            (PairCover, 0.4),
            (TitleCover, 1.6),
            (MessageCover, 0.8),
            (AllMessages, 3.1),
            (BestMessage, 0.6),
            (TopFrame, 1.3),
            (BothFrames, -1.7),
            (RareTerms, 0.7),
            (Length, -1.5),
            (Idle, -1.2),
            (ClosedFor, -0.4),
            (Reports, 0.3),
        ]),
    }
}

/// A logistic regression on whether a candidate is the right bug.
pub struct Calibration {
    pub bias: f32,
    /// For the logarithm of the bug's share of the softmax over all candidates.
    pub share: f32,
    pub features: Vector,
    /// If the best bug has less confidence, nothing is close. Few titles of random words reach it.
    pub close: f32,
}

pub fn for_confidence(ranking: Ranking) -> Calibration {
    match ranking {
        Ranking::Words => Calibration {
            bias: -1.15,
            share: 0.56,
            features: Vector::of(&[
                (QueryCover, 1.8),
                (PairCover, 0.2),
                (TitleCover, 1.1),
                (BestMessage, 0.6),
                (Idle, -0.2),
                (Reports, 0.3),
                (Brevity, -1.0),
            ]),
            close: 0.035,
        },
        Ranking::Meaning => Calibration {
            bias: -2.8,
            share: 0.56,
            features: Vector::of(&[
                (Meaning, 4.2),
                (QueryCover, 0.9),
                (BestMessage, 0.4),
                (Idle, -0.22),
                (Reports, 0.3),
                (Brevity, -0.5),
            ]),
            close: 0.05,
        },
        Ranking::Failure => Calibration {
            bias: -0.85,
            share: 1.6,
            features: Vector::of(&[
                (QueryCover, 0.3),
                (PairCover, 0.3),
                (TitleCover, 1.1),
                (MessageCover, 0.5),
                (AllMessages, 1.4),
                (BestMessage, 0.2),
                (TopFrame, 0.7),
                (BothFrames, -0.4),
                (RareTerms, 0.4),
                (Length, -1.0),
                (Idle, -0.3),
                (ClosedFor, -0.2),
                (Reports, 0.6),
            ]),
            close: 0.0,
        },
    }
}
