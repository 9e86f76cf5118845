//! Finds the few lines of a log that a CI's or a tool's rules need to look at.

use std::sync::LazyLock;

use super::sighting::Extractor;
use super::steps::{SYSTEMS, System};
use super::tools::extractors;
use super::wrap_ups::RUNNER_STARTS;
use super::{general, runner};
use crate::prefilter::{Literal, Plan, Prefilter, SLICE};

/// A log must be this long before learning its rare grams pays.
const WORTH_LEARNING: usize = 1 << 20;
const SAMPLE_BYTES: usize = 32 << 10;

/// Who wants to see the lines that hold a cue.
#[derive(Clone, Copy)]
pub enum Owner {
    System(&'static System),
    Tool(&'static Extractor),
    General,
    /// It may tell that a test runner stopped early.
    Progress,
}

static CUES: LazyLock<Vec<(Literal, Owner)>> = LazyLock::new(|| {
    let literal = |cue: &str| Literal { bytes: cue.into(), folded: false };
    let mut cues = Vec::new();
    for system in SYSTEMS {
        cues.extend(system.cues.iter().map(|cue| (literal(cue), Owner::System(system))));
    }
    for extractor in extractors() {
        cues.extend(extractor.cues.iter().map(|cue| (literal(cue), Owner::Tool(extractor))));
    }
    cues.extend(general::CUES.iter().chain(RUNNER_STARTS).map(|cue| (literal(cue), Owner::General)));
    cues.extend(runner::CUES.iter().map(|cue| (literal(cue), Owner::Progress)));
    cues
});

#[derive(Clone, Copy)]
pub struct Cue {
    /// Where its last byte is. A cue may start with the line break before its line.
    pub position: usize,
    /// Where several rules want one line, the lowest is asked first.
    pub rank: u32,
    pub owner: Owner,
}

pub struct CueFinder {
    prefilter: Prefilter<'static>,
    bytes_seen: usize,
}

impl Default for CueFinder {
    fn default() -> Self {
        Self { prefilter: prefilter(b""), bytes_seen: 0 }
    }
}

impl CueFinder {
    /// The cues of `text`, in order.
    pub fn find(&mut self, text: &str) -> Vec<Cue> {
        let text = text.as_bytes();
        if self.bytes_seen < WORTH_LEARNING && self.bytes_seen + text.len() >= WORTH_LEARNING {
            self.prefilter = prefilter(&text[..text.len().min(SAMPLE_BYTES)]);
        }
        self.bytes_seen += text.len();
        let mut found = Vec::new();
        for start in (0..text.len()).step_by(SLICE) {
            self.prefilter.find(text, start, &mut found);
        }
        let mut cues = Vec::with_capacity(found.len());
        for (start, rank) in found {
            let (literal, owner) = &CUES[rank as usize];
            cues.push(Cue { position: start + literal.bytes.len() - 1, rank, owner: *owner });
        }
        cues.sort_unstable_by_key(|cue| (cue.position, cue.rank));
        cues
    }
}

fn prefilter(sampled: &[u8]) -> Prefilter<'static> {
    let literals = CUES.iter().map(|(literal, _)| literal);
    let plan = Plan::new(literals.clone());
    let mut sample = plan.sample();
    if !sampled.is_empty() {
        sample.add(sampled);
    }
    Prefilter::new(literals.zip(0..).collect(), plan, &sample)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A third would make the prefilter hash twice as many grams on every log.
    #[test]
    fn at_most_two_cues_have_three_or_four_bytes() {
        assert!(CUES.iter().filter(|(literal, _)| (3..=4).contains(&literal.bytes.len())).count() <= 2);
    }
}
