//! Finds the few lines of a log that a CI's or a tool's rules need to look at.

use std::sync::{Arc, OnceLock};

use super::toolbox::{Owner, Toolbox};
use crate::prefilter::{Plan, Prefilter, Room, SLICE};

/// A log must be this long before learning its rare grams pays.
const WORTH_LEARNING: usize = 2 << 20;
const SAMPLE_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub struct Cue {
    /// Where its last byte is. A cue may start with the line break before its line.
    pub position: usize,
    /// Where several rules want one line, the lowest is asked first.
    pub rank: u32,
    pub owner: Owner,
}

/// A toolbox's prefilters, which all scans of a process share.
#[derive(Default)]
pub struct Prefilters {
    first: OnceLock<Prefilter>,
    /// From the first long log.
    learnt: OnceLock<Prefilter>,
}

pub struct CueFinder {
    toolbox: Arc<Toolbox>,
    room: Box<Room>,
    bytes_seen: usize,
}

impl CueFinder {
    pub fn new(toolbox: Arc<Toolbox>) -> Self {
        Self { toolbox, room: Room::new(), bytes_seen: 0 }
    }

    /// The cues of `text`, in order.
    pub fn find(&mut self, text: &str) -> Vec<Cue> {
        let text = text.as_bytes();
        let Prefilters { first, learnt } = &self.toolbox.prefilters;
        self.bytes_seen += text.len();
        if self.bytes_seen >= WORTH_LEARNING {
            learnt.get_or_init(|| prefilter(&self.toolbox, &text[..text.len().min(SAMPLE_BYTES)]));
        }
        let prefilter = learnt.get().unwrap_or_else(|| first.get_or_init(|| prefilter(&self.toolbox, b"")));
        let mut found = Vec::new();
        for start in (0..text.len()).step_by(SLICE) {
            prefilter.find(text, start, &mut self.room, &mut found);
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
