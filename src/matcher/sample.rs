//! Learns from the input which grams are rare. What it learns changes speed, never results.

const CELLS: usize = 1 << 17;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// Setting this bit in every byte folds ASCII case. It also merges some punctuation, which is harmless.
pub const FOLD: u64 = 0x2020_2020_2020_2020;

/// Hashes the first `width` bytes of a word: the multiplier's shift drops the others.
pub fn multiplier(width: usize) -> u64 {
    MULTIPLIER << (64 - 8 * width)
}

/// Up to eight bytes as a folded word.
pub fn word(bytes: &[u8]) -> u64 {
    let padded = bytes
        .first_chunk::<8>()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
    u64::from_le_bytes(padded) | FOLD
}

/// Approximate counts of the grams of each width in use.
#[derive(Default)]
pub struct Sample {
    counts: Vec<(usize, Vec<u16>)>,
    bytes: usize,
}

fn cell(word: u64, width: usize) -> usize {
    (word.wrapping_mul(multiplier(width)) >> (64 - CELLS.ilog2())) as usize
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
                let count = &mut counts[cell(u64::from_le_bytes(*window) | FOLD, *width)];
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
        counts.and_then(|(_, counts)| counts.get(cell(word(bytes), width))).map_or(0, |&count| count.into())
    }
}
