//! Learns from the input which grams are rare. What it learns changes speed, never results.

use super::pass::hash;

const CELLS: usize = 1 << 17;

/// Approximate counts of the grams of each width in use.
#[derive(Default)]
pub struct Sample {
    counts: Vec<(usize, Vec<u16>)>,
    bytes: usize,
}

fn cell(bytes: &[u8], width: usize) -> usize {
    (hash(bytes, width) >> (32 - CELLS.ilog2())) as usize
}

impl Sample {
    /// Old counts fade at this size, so that the sample follows the input and no count overflows.
    const FADE_AT: usize = 1 << 20;

    pub fn new(widths: impl IntoIterator<Item = usize>) -> Self {
        Self { counts: widths.into_iter().map(|width| (width, Vec::new())).collect(), bytes: 0 }
    }

    pub fn add(&mut self, text: &[u8]) {
        self.bytes += text.len();
        let fade = self.bytes > Self::FADE_AT;
        for (width, counts) in &mut self.counts {
            counts.resize(CELLS, 0);
            if fade {
                counts.iter_mut().for_each(|count| *count /= 2);
            }
            for window in text.array_windows::<8>() {
                let count = &mut counts[cell(window, *width)];
                *count = count.saturating_add(1);
            }
        }
        self.bytes /= if fade { 2 } else { 1 };
    }

    pub fn has(&self, width: usize) -> bool {
        self.counts.iter().any(|(counted, _)| *counted == width)
    }

    /// How often the gram of `width` bytes at the start of `bytes` was seen.
    pub fn count(&self, bytes: &[u8], width: usize) -> u32 {
        let counts = self.counts.iter().find(|(counted, _)| *counted == width);
        counts.and_then(|(_, counts)| counts.get(cell(bytes, width))).map_or(0, |&count| count.into())
    }
}
