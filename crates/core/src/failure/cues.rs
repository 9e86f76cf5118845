//! Finds the few lines of a log that a CI's or a tool's rules need to look at.

use std::sync::Arc;

use super::toolbox::{Owner, Toolbox};
use crate::prefilter::{Plan, Prefilter, SLICE};

/// A log must be this long before learning its rare grams pays.
const WORTH_LEARNING: usize = 1 << 20;
const SAMPLE_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub struct Cue {
    /// Where its last byte is. A cue may start with the line break before its line.
    pub position: usize,
    /// Where several rules want one line, the lowest is asked first.
    pub rank: u32,
    pub owner: Owner,
}

pub struct CueFinder {
    toolbox: Arc<Toolbox>,
    prefilter: Prefilter,
    bytes_seen: usize,
}

impl CueFinder {
    pub fn new(toolbox: Arc<Toolbox>) -> Self {
        Self { prefilter: prefilter(&toolbox, b""), toolbox, bytes_seen: 0 }
    }

    /// The cues of `text`, in order.
    pub fn find(&mut self, text: &str) -> Vec<Cue> {
        let text = text.as_bytes();
        if self.bytes_seen < WORTH_LEARNING && self.bytes_seen + text.len() >= WORTH_LEARNING {
            self.prefilter = prefilter(&self.toolbox, &text[..text.len().min(SAMPLE_BYTES)]);
        }
        self.bytes_seen += text.len();
        let mut found = Vec::new();
        for start in (0..text.len()).step_by(SLICE) {
            self.prefilter.find(text, start, &mut found);
        }
        let mut cues = Vec::with_capacity(found.len());
        for (start, rank) in found {
            let (literal, owner) = &self.toolbox.cues[rank as usize];
            cues.push(Cue { position: start + literal.bytes.len() - 1, rank, owner: *owner });
        }
        cues.sort_unstable_by_key(|cue| (cue.position, cue.rank));
        cues
    }
}

fn prefilter(toolbox: &Toolbox, sampled: &[u8]) -> Prefilter {
    let literals = toolbox.cues.iter().map(|(literal, _)| literal);
    let plan = Plan::new(literals.clone());
    let mut sample = plan.sample();
    if !sampled.is_empty() {
        sample.add(sampled);
    }
    Prefilter::new(literals.zip(0..).collect(), plan, &sample)
}
