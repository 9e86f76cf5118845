//! A set of grams' hashes, against which a slice's grams are tested without a branch: the innermost loop of a scan.

use multiversion::multiversion;
use multiversion::target::match_target;

use super::gram::{folded, hash, multipliers, word};
use super::sample::Sample;

/// An index of 16 bits needs no bounds check. A small table uses only the first words, and stays in the cache.
const MOST_WORDS: usize = 1 << 16;
const SMALL_WORDS: usize = 1 << 12;
/// Where in a key the numbers of its two bits stand. Its upper half is the index of their word.
const BIT_FIELDS: [i32; 2] = [11, 6];

/// A Bloom filter in which each hash sets two bits of one word.
pub struct Table {
    words: Box<[u32; MOST_WORDS]>,
    /// Turns a hash into a key.
    shift: u32,
}

impl Table {
    pub fn new(hashes: impl ExactSizeIterator<Item = u32>) -> Self {
        // Two words for each hash let about one gram in 300 through by chance.
        let wanted = (8 * hashes.len()).min(SMALL_WORDS).max(2 * hashes.len());
        let shift = (MOST_WORDS / wanted.next_power_of_two().min(MOST_WORDS)).ilog2();
        // Unlike `Box::new`, this leaves the unused pages untouched.
        let mut words: Box<[u32; MOST_WORDS]> = vec![0; MOST_WORDS].try_into().expect("the length is right");
        for key in hashes.map(|hash| hash >> shift) {
            words[(key >> 16) as usize] |= bits(key);
        }
        Self { words, shift }
    }

    /// Sets a bit in `masks` for each of the grams at every fourth byte of `text` that may be in the set.
    /// `keys` is room for one key a gram.
    pub fn test(&self, text: &[u8], width: usize, keys: &mut [[u32; 8]], masks: &mut [u8]) {
        write_keys(text, width, self.shift, keys.as_flattened_mut());
        test_keys(&self.words, keys, masks);
    }
}

/// Counted from the top, where a vector instruction can collect them.
fn bits(key: u32) -> u32 {
    let [first, second] = BIT_FIELDS.map(|field| 0x8000_0000 >> (key >> field & 31));
    first | second
}

#[multiversion(targets("x86_64+avx2"))]
fn write_keys(text: &[u8], width: usize, shift: u32, keys: &mut [u32]) {
    let [first, second] = multipliers(width);
    let words = text.as_chunks::<4>().0;
    if second == 0 {
        for (key, word) in keys.iter_mut().zip(words) {
            *key = folded(word).wrapping_mul(first) >> shift;
        }
    } else {
        for ((key, low), high) in keys.iter_mut().zip(words).zip(&words[1..]) {
            *key = folded(low).wrapping_mul(first).wrapping_add(folded(high).wrapping_mul(second)) >> shift;
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn test_keys(table: &[u32; MOST_WORDS], keys: &[[u32; 8]], masks: &mut [u8]) {
    for (keys, mask) in keys.iter().zip(masks) {
        let words = keys.map(|key| table[(key >> 16) as usize]);
        *mask = match_target! {
            "x86_64+avx2" => mask_with_avx2(keys, &words),
            _ => portable_mask(keys, &words),
        };
    }
}

/// A bit for each of the words that has both bits of its key.
fn portable_mask(keys: &[u32; 8], words: &[u32; 8]) -> u8 {
    (0..8).fold(0, |mask, lane| mask | u8::from(bits(keys[lane]) & !words[lane] == 0) << lane)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn mask_with_avx2(keys: &[u32; 8], words: &[u32; 8]) -> u8 {
    use std::arch::x86_64::*;
    let load = |lanes: &[u32; 8]| {
        let [a, b, c, d, e, f, g, h] = lanes.map(u32::cast_signed);
        _mm256_setr_epi32(a, b, c, d, e, f, g, h)
    };
    let keys = load(keys);
    let words = load(words);
    let on_top = |field| _mm256_sllv_epi32(words, _mm256_and_si256(field, _mm256_set1_epi32(31)));
    let first = on_top(_mm256_srli_epi32::<{ BIT_FIELDS[0] }>(keys));
    let second = on_top(_mm256_srli_epi32::<{ BIT_FIELDS[1] }>(keys));
    _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(first, second))) as u8
}

/// Grams are taken from this much of a literal.
pub const LONGEST_SEARCHED: usize = 1000;

/// Chooses the grams by which a literal is looked for: `width` bytes, at every `stride` bytes. The stride is 2 or 4.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub stride: usize,
}

/// How often the sample has a gram, and where in its literal it starts.
pub type Gram = (u32, isize);

impl Shape {
    /// The rarest gram of `literal` for each alignment. Where a short literal has no whole gram, one that sticks
    /// out by a byte is taken.
    ///
    /// With a width and a stride of 4, `panic` has the whole grams `pani` and `anic`. The other two alignments get
    /// `?pan` and `nic?`, where `?` is any byte.
    pub fn grams(self, literal: &[u8], sample: &Sample) -> impl Iterator<Item = Gram> + use<> {
        const NONE: Gram = (u32::MAX, 0);
        let counts = sample.of_width(self.width);
        let alignment = |offset: isize| offset as usize & (self.stride - 1);
        let last = literal.len().min(LONGEST_SEARCHED) as isize - self.width as isize;
        let mut rarest = [NONE; 4];
        for offset in 0..=last {
            let gram = (counts.get(hash(&literal[offset as usize..], self.width)), offset);
            rarest[alignment(offset)] = gram.min(rarest[alignment(offset)]);
        }
        let has_whole_gram = rarest.map(|gram| gram != NONE);
        for offset in [-1, last + 1].into_iter().filter(|offset| !has_whole_gram[alignment(*offset)]) {
            let gram = (self.hashes(literal, offset).map(|hash| counts.get(hash)).sum(), offset);
            rarest[alignment(offset)] = gram.min(rarest[alignment(offset)]);
        }
        rarest.into_iter().take(self.stride)
    }

    /// The hash of the gram at `offset`, or one for each byte that may stand beside the literal.
    pub fn hashes(self, literal: &[u8], offset: isize) -> impl Iterator<Item = u32> {
        let is_whole = offset >= 0 && offset as usize + self.width <= literal.len();
        let whole = is_whole.then(|| hash(&literal[offset as usize..], self.width));
        // Only a gram of four bytes ever sticks out, and a hash of those is one product.
        let (known, shift) = match usize::try_from(offset) {
            Ok(start) => (word(literal, start), 24),
            Err(_) => (word(literal, 0) << 8, 0),
        };
        // The bytes that have the folding bit.
        let neighbours = (0..if is_whole { 0 } else { 128 })
            .map(|number: u32| (number & 0x60) << 1 | 0x20 | number & 0x1f);
        whole
            .into_iter()
            .chain(neighbours.map(move |byte| (known | byte << shift).wrapping_mul(multipliers(4)[0])))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(50))]
        #[test]
        fn the_vector_path_equals_the_portable_one(keys: [u32; 8], word: u32) {
            let mut masks = [0];
            test_keys(vec![word; MOST_WORDS][..].try_into().unwrap(), &[keys], &mut masks);
            prop_assert_eq!(masks, [portable_mask(&keys, &[word; 8])]);
        }
    }
}
