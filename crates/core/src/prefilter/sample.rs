//! Learns from the input which grams are rare. What it learns changes speed, never results.

use super::gram::hash;

const CELLS: usize = 1 << 17;
/// Old counts fade at this size, so that the sample follows the input.
const FADE_AT: usize = 512 << 10;

/// Approximate counts of the grams of each width in use.
#[derive(Default)]
pub struct Sample {
    counts: Vec<(usize, Vec<u16>)>,
    bytes: usize,
}

fn cell(hash: u32) -> usize {
    (hash >> (32 - CELLS.ilog2())) as usize
}

impl Sample {
    pub fn new(widths: impl IntoIterator<Item = usize>) -> Self {
        Self { counts: widths.into_iter().map(|width| (width, Vec::new())).collect(), bytes: 0 }
    }

    pub fn add(&mut self, text: &[u8]) {
        self.bytes += text.len();
        let fade = self.bytes > FADE_AT;
        for (width, counts) in &mut self.counts {
            counts.resize(CELLS, 0);
            if fade {
                // Rounded up, since a gram that was seen once is a worse choice than one that never was.
                counts.iter_mut().for_each(|count| *count -= *count / 2);
            }
            for window in text.array_windows::<8>() {
                let count = &mut counts[cell(hash(window, *width))];
                *count = count.saturating_add(1);
            }
        }
        self.bytes /= if fade { 2 } else { 1 };
    }

    pub fn of_width(&self, width: usize) -> Counts<'_> {
        Counts(self.counts.iter().find(|(counted, _)| *counted == width).map_or(&[], |(_, counts)| counts))
    }
}

#[derive(Clone, Copy)]
pub struct Counts<'a>(&'a [u16]);

impl Counts<'_> {
    /// How often a gram with this hash was seen.
    pub fn get(self, hash: u32) -> u32 {
        self.0.get(cell(hash)).map_or(0, |&count| count.into())
    }
}
