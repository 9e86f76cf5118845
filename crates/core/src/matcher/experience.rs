//! What a thread has learnt of the input. It changes speed, never results, and serves the next scan too.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::pattern_set::PatternSet;
use crate::prefilter::{Prefilter, Sample};
use crate::signature::Pattern;

/// Less input than this is scanned sooner than it is learnt from.
const WORTH_LEARNING: u64 = 48 << 10;
const SAMPLE_PIECE: usize = 128;
/// Building the prefilter takes about as long as scanning this many bytes for each route.
const REBUILD_BYTES: u64 = 1000;
/// After this many lines, a regex is worth compiling again for speed.
const HEAVY_USE: u32 = 300;

#[derive(Default)]
pub struct Experience {
    /// `None` until it is needed, and when it is due to be rebuilt.
    pub prefilter: Option<Prefilter>,
    pub sample: Sample,
    bytes_seen: u64,
    relearn_at: u64,
    /// For each pattern, how often its regex has run, and this thread's own copy of a heavily used one.
    uses: Vec<(u32, Option<Box<Pattern>>)>,
}

impl Experience {
    pub fn new(set: &PatternSet) -> Self {
        let uses = std::iter::repeat_with(|| (0, None)).take(set.pattern_count()).collect();
        Self { sample: set.plan.sample(), relearn_at: WORTH_LEARNING, uses, ..Self::default() }
    }

    /// Samples ever more thinly, and has the prefilter rebuilt each time the input has grown eightfold.
    ///
    /// A small catalog takes a piece every 512 bytes at first, every 8 KiB once it has seen 1 MiB, and every 256 KiB
    /// from about 24 MiB on. So each doubling of the input adds about as much to the sample.
    pub fn learn(&mut self, set: &PatternSet, text: &[u8]) {
        let before = self.bytes_seen;
        self.bytes_seen += text.len() as u64;
        if self.bytes_seen >= WORTH_LEARNING {
            // Few literals have little to gain from a large sample.
            let pieces_per_doubling = (set.route_count() as u64).clamp(192, 2048);
            let spacing =
                (before / pieces_per_doubling).clamp(4 * SAMPLE_PIECE as u64, 256 << 10).next_power_of_two();
            let first = (before.next_multiple_of(spacing) - before) as usize;
            for start in (first..text.len()).step_by(spacing as usize) {
                self.sample.add(&text[start..text.len().min(start + SAMPLE_PIECE)]);
            }
        }
        if self.bytes_seen >= self.relearn_at {
            let worth_a_rebuild = REBUILD_BYTES * set.route_count() as u64;
            self.relearn_at = self.bytes_seen + (7 * self.bytes_seen).max(worth_a_rebuild).min(256 << 20);
            self.prefilter = None;
        }
    }

    pub fn pattern_to_run<'a>(&'a mut self, set: &'a PatternSet, id: usize) -> &'a Pattern {
        let (uses, own_copy) = &mut self.uses[id];
        *uses = uses.saturating_add(1);
        if *uses == HEAVY_USE {
            *own_copy = set.pattern(id).for_heavy_use().map(Box::new);
        }
        own_copy.as_deref().unwrap_or(set.pattern(id))
    }
}

/// Those that no scan is using.
#[derive(Default)]
pub struct Spares(Mutex<Vec<Experience>>);

impl Spares {
    pub fn lock(&self) -> MutexGuard<'_, Vec<Experience>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Spares {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Spares")
    }
}
