//! Looks for a few literals at 32 positions at once, as the algorithm Teddy does.
//!
//! The literals are spread over eight buckets, which are the bits of a byte. Six tables of 16 bytes say which buckets
//! allow each value of the low four bits of six bytes in a row. One vector instruction looks 32 bytes up in such
//! a table. Upper and lower case have the same low bits.

use multiversion::multiversion;
use multiversion::target::{match_target, target_cfg_f};

use super::gram::{Literal, hash};
use super::pass::{Candidate, SLICE, Slice, set_bits};
use super::sample::Sample;

const WINDOW: usize = 6;
/// Enough for a sieve that has only the literals that are too short to hash.
const SHORT_WINDOW: usize = 4;
const BUCKETS: usize = 8;
const LANES: usize = 32;
const STRETCHES: usize = SLICE / LANES;

type Tables = [[u8; 16]; WINDOW];
/// Where a stretch starts, and a bit for each of its positions.
type Leads = (u32, u32);

/// Without vector instructions it is slower than any other search.
#[multiversion(targets("x86_64+avx2"))]
pub fn is_fast() -> bool {
    target_cfg_f!(target_feature = "avx2")
}

pub struct Sieve {
    tables: Tables,
    is_short: bool,
    /// Each literal with its tag, and where in it the window starts.
    buckets: [Vec<(Literal, u32, usize)>; BUCKETS],
}

impl Sieve {
    pub fn new(mut literals: Vec<(&Literal, u32)>, sample: &Sample) -> Self {
        let is_short = literals.iter().all(|(literal, _)| literal.bytes.len() <= SHORT_WINDOW);
        let mut sieve = Self { tables: Tables::default(), is_short, buckets: Default::default() };
        // A short literal lets any byte follow it, which should spoil as few buckets as possible.
        literals.sort_by_key(|(literal, _)| literal.bytes.len());
        for (place, &(literal, tag)) in literals.iter().enumerate() {
            let bucket = place * BUCKETS / literals.len();
            let offset = rarest_window(&literal.bytes, sample);
            for (table, at) in sieve.tables.iter_mut().zip(offset..) {
                match literal.bytes.get(at) {
                    Some(byte) => table[usize::from(byte & 15)] |= 1 << bucket,
                    None => table.iter_mut().for_each(|buckets| *buckets |= 1 << bucket),
                }
            }
            sieve.buckets[bucket].push((literal.clone(), tag, offset));
        }
        sieve
    }

    /// Adds the candidates whose window starts in the slice.
    pub fn find(&self, slice: &Slice, found: &mut Vec<Candidate>) {
        let mut leads = [(0, 0); STRETCHES];
        let sift = if self.is_short { sift::<SHORT_WINDOW> } else { sift::<WINDOW> };
        let count =
            sift(&self.tables, &slice.padded[..slice.length.next_multiple_of(LANES) + WINDOW], &mut leads);
        for &(start, mask) in &leads[..count] {
            for lane in set_bits(mask) {
                self.compare(slice, start as usize + lane, found);
            }
        }
    }

    fn compare(&self, slice: &Slice, at: usize, found: &mut Vec<Candidate>) {
        for bucket in set_bits(buckets_at(&self.tables, &slice.padded[at..]).into()) {
            for &(ref literal, tag, offset) in &self.buckets[bucket] {
                let start = (slice.start + at).wrapping_sub(offset);
                if literal.is_at(slice.text, start) {
                    found.push((start, tag));
                }
            }
        }
    }
}

fn rarest_window(literal: &[u8], sample: &Sample) -> usize {
    let count = |offset: usize| sample.of_width(4).get(hash(&literal[offset..], 4));
    let offsets = 0..literal.len().saturating_sub(WINDOW - 1);
    offsets.min_by_key(|&offset| count(offset) + count(offset + WINDOW - 4)).unwrap_or(0)
}

/// The buckets that allow the window at the start of `text`.
fn buckets_at(tables: &Tables, text: &[u8]) -> u8 {
    tables.iter().zip(text).fold(u8::MAX, |buckets, (table, byte)| buckets & table[usize::from(byte & 15)])
}

/// Lists the stretches of 32 positions in which some bucket allows a window, and returns how many there are.
/// The tables after the first `USED` must allow everything.
#[multiversion(targets("x86_64+avx2"))]
fn sift<const USED: usize>(tables: &Tables, text: &[u8], leads: &mut [Leads; STRETCHES]) -> usize {
    let tables = *tables;
    let mut count = 0;
    for start in (0..text.len().saturating_sub(LANES + WINDOW - 1)).step_by(LANES) {
        let Some(text) = text[start..].first_chunk() else { break };
        let mask = match_target! {
            "x86_64+avx2" => mask_with_avx2::<USED>(&tables, text),
            _ => portable_mask(&tables, text),
        };
        if mask != 0 {
            leads[count] = (start as u32, mask);
            count += 1;
        }
    }
    count
}

fn portable_mask(tables: &Tables, text: &[u8; LANES + WINDOW]) -> u32 {
    (0..LANES).fold(0, |mask, at| mask | u32::from(buckets_at(tables, &text[at..]) != 0) << at)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn mask_with_avx2<const USED: usize>(tables: &Tables, text: &[u8; LANES + WINDOW]) -> u32 {
    use std::arch::x86_64::*;
    let quarter = |bytes: &[u8], number: usize| i64::from_le_bytes(bytes.as_chunks().0[number]);
    let mut buckets = _mm256_set1_epi8(-1);
    for (offset, table) in tables[..USED].iter().enumerate() {
        let text = &text[offset..];
        let table = _mm256_broadcastsi128_si256(_mm_set_epi64x(quarter(table, 1), quarter(table, 0)));
        let bytes =
            _mm256_setr_epi64x(quarter(text, 0), quarter(text, 1), quarter(text, 2), quarter(text, 3));
        let allowed = _mm256_shuffle_epi8(table, _mm256_and_si256(bytes, _mm256_set1_epi8(15)));
        buckets = _mm256_and_si256(buckets, allowed);
    }
    !_mm256_movemask_epi8(_mm256_cmpeq_epi8(buckets, _mm256_setzero_si256())).cast_unsigned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(100))]
        #[test]
        fn the_vector_path_equals_the_portable_one(mut tables: Tables, text: [u8; LANES + WINDOW], is_short: bool) {
            let mut leads = [(0, 0); STRETCHES];
            if is_short {
                tables[SHORT_WINDOW..].fill([u8::MAX; 16]);
                sift::<SHORT_WINDOW>(&tables, &text, &mut leads);
            } else {
                sift::<WINDOW>(&tables, &text, &mut leads);
            }
            prop_assert_eq!(leads[0], (0, portable_mask(&tables, &text)));
        }
    }
}
