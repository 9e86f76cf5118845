//! Finds thousands of literals in one pass.
//!
//! It hashes the gram at every fourth byte of the text into one table. Wherever a literal lies, one of
//! four alignments puts a gram of it on such a byte, so the table holds four grams for each literal:
//! the rarest for each alignment. Literals too short for that get a pass with a smaller stride, or a
//! search of their own if they are few.

use std::ops::Range;

use memchr::memmem::Finder;

use super::sample::{FOLD, Sample, multiplier, word};
use crate::signature::Literal;

/// With more literals than this, four-byte grams meet too many words, and long literals get wider ones.
const MANY_LITERALS: usize = 400;
/// Positions are tested in groups that cover this many bytes, with one branch for each group.
const GROUP: usize = 64;
const TABLE_SIZES: [usize; 3] = [1 << 15, 1 << 17, 1 << 20];

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    width: usize,
    stride: usize,
}

impl Shape {
    fn for_length(length: usize, literals: usize) -> Self {
        let (width, stride) = match length {
            11.. if literals > MANY_LITERALS => (8, 4),
            7.. => (4, 4),
            4.. => (3, 2),
            2.. => (2, 1),
            _ => (1, 1),
        };
        Self { width, stride }
    }

    /// The offset of the rarest gram of `literal` for each alignment, with its count.
    fn grams<'a>(self, literal: &'a [u8], sample: &'a Sample) -> impl Iterator<Item = (u32, usize)> + 'a {
        (0..self.stride).filter_map(move |alignment| {
            let offsets = (alignment..=literal.len() - self.width).step_by(self.stride);
            offsets.map(|offset| (sample.count(&literal[offset..], self.width), offset)).min()
        })
    }
}

/// The gram widths that a set of this many literals uses, and so must be sampled.
pub fn widths(literals: usize) -> impl Iterator<Item = usize> {
    [3, 4].into_iter().chain((literals > MANY_LITERALS).then_some(8))
}

/// Estimates how much work searching for `literal` causes.
pub fn cost(literal: &Literal, literals: usize, sample: &Sample) -> u64 {
    let shape = Shape::for_length(literal.bytes.len(), literals);
    let seen: u64 = shape.grams(&literal.bytes, sample).map(|(count, _)| u64::from(count)).sum();
    let for_another_pass = [1 << 40, 1 << 24, 400, 0][shape.width.min(4) - 1];
    for_another_pass + 4 * seen / shape.stride as u64 + u64::from(shape.width < 8)
}

/// A position inside a literal that was found, and the tag that the literal was given.
pub type Candidate = (usize, u32);

#[derive(Default)]
pub struct Prefilter<'a> {
    passes: Vec<Pass<'a>>,
    needles: Vec<(Finder<'static>, u32)>,
}

impl<'a> Prefilter<'a> {
    /// `expected` is the number that [`cost`] was given.
    pub fn new(mut literals: Vec<(&'a Literal, u32)>, expected: usize, sample: &Sample) -> Self {
        let mut prefilter = Self::default();
        while let Some((first, _)) = literals.first() {
            let shape = Shape::for_length(first.bytes.len(), expected);
            let group: Vec<_> = literals
                .extract_if(.., |(literal, _)| Shape::for_length(literal.bytes.len(), expected) == shape)
                .collect();
            // One SIMD search costs about half of a pass at a stride of four.
            if group.iter().map(|(literal, _)| 1usize << cased_bytes(literal).count().min(8)).sum::<usize>()
                <= 8 / shape.stride
            {
                let needles = group.iter().flat_map(|(literal, tag)| {
                    spellings(literal).into_iter().map(|text| (Finder::new(&text).into_owned(), *tag))
                });
                prefilter.needles.extend(needles);
            } else {
                prefilter.passes.push(Pass::new(shape, &group, sample));
            }
        }
        prefilter
    }

    /// Adds the candidates whose position lies in `range`, which starts at a multiple of [`GROUP`].
    pub fn find(&self, text: &[u8], range: Range<usize>, found: &mut Vec<Candidate>) {
        for pass in &self.passes {
            match pass.shape.stride {
                4 => pass.find_by_size::<4>(text, range.clone(), found),
                2 => pass.find_by_size::<2>(text, range.clone(), found),
                _ => pass.find_by_size::<1>(text, range.clone(), found),
            }
        }
        for (needle, tag) in &self.needles {
            let end = text.len().min(range.end + needle.needle().len() - 1);
            found.extend(needle.find_iter(&text[range.start..end]).map(|at| (range.start + at, *tag)));
        }
    }
}

fn cased_bytes(literal: &Literal) -> impl Iterator<Item = usize> {
    (0..literal.bytes.len()).filter(|&at| literal.folded && literal.bytes[at].is_ascii_alphabetic())
}

fn spellings(literal: &Literal) -> Vec<Vec<u8>> {
    let mut all = vec![literal.bytes.clone()];
    for at in cased_bytes(literal) {
        all.extend_from_within(..);
        let half = all.len() / 2;
        all[half..].iter_mut().for_each(|spelling| spelling[at].make_ascii_uppercase());
    }
    all
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    hash: u64,
    literal: &'a Literal,
    offset: u32,
    tag: u32,
}

struct Pass<'a> {
    shape: Shape,
    /// 1 where some entry's hash starts with the index.
    table: Vec<u8>,
    /// Sorted by hash. The hash is one-to-one, so equal hashes are equal grams.
    entries: Vec<Entry<'a>>,
    /// The first entry for each value of the hash's top bits.
    buckets: Vec<u32>,
    bucket_shift: u32,
}

impl<'a> Pass<'a> {
    fn new(shape: Shape, literals: &[(&'a Literal, u32)], sample: &Sample) -> Self {
        let mut entries = Vec::with_capacity(literals.len() * shape.stride);
        for &(literal, tag) in literals {
            entries.extend(shape.grams(&literal.bytes, sample).map(|(_, offset)| {
                let hash = word(&literal.bytes[offset..]).wrapping_mul(multiplier(shape.width));
                Entry { hash, literal, offset: offset as u32, tag }
            }));
        }
        entries.sort_unstable_by_key(|entry| entry.hash);
        let size = TABLE_SIZES.into_iter().find(|size| entries.len() * 40 <= *size).unwrap_or(TABLE_SIZES[2]);
        let bucket_count = (2 * entries.len()).next_power_of_two();
        let (mut table, mut buckets, bucket_shift) =
            (vec![0; size], vec![0; bucket_count + 1], 64 - bucket_count.ilog2());
        for entry in &entries {
            table[(entry.hash >> (64 - size.ilog2())) as usize] = 1;
            buckets[(entry.hash >> bucket_shift) as usize + 1] += 1;
        }
        for index in 1..buckets.len() {
            buckets[index] += buckets[index - 1];
        }
        Self { shape, table, entries, buckets, bucket_shift }
    }

    /// A table whose size is a constant needs no bounds check.
    fn find_by_size<const STRIDE: usize>(
        &self,
        text: &[u8],
        range: Range<usize>,
        found: &mut Vec<Candidate>,
    ) {
        if let Ok(table) = self.table.as_slice().try_into() {
            self.find::<STRIDE, { TABLE_SIZES[0] }>(table, text, range, found);
        } else if let Ok(table) = self.table.as_slice().try_into() {
            self.find::<STRIDE, { TABLE_SIZES[1] }>(table, text, range, found);
        } else if let Ok(table) = self.table.as_slice().try_into() {
            self.find::<STRIDE, { TABLE_SIZES[2] }>(table, text, range, found);
        }
    }

    #[inline(never)]
    fn find<const STRIDE: usize, const SIZE: usize>(
        &self,
        table: &[u8; SIZE],
        text: &[u8],
        range: Range<usize>,
        found: &mut Vec<Candidate>,
    ) {
        let multiplier = multiplier(self.shape.width);
        let mut padded = [0; GROUP + 8];
        for start in range.step_by(GROUP) {
            let window = match text[start..].first_chunk::<{ GROUP + 8 }>() {
                Some(window) => window,
                None => {
                    padded[..text.len() - start].copy_from_slice(&text[start..]);
                    &padded
                }
            };
            let hash_at = |at: usize| {
                let bytes = window[at..].first_chunk().copied().unwrap_or_default();
                (u64::from_le_bytes(bytes) | FOLD).wrapping_mul(multiplier)
            };
            let mut marks = 0u64;
            for step in (0..GROUP / STRIDE).rev() {
                marks = marks
                    .wrapping_mul(2)
                    .wrapping_add(table[(hash_at(step * STRIDE) >> (64 - SIZE.ilog2())) as usize].into());
            }
            while marks != 0 {
                let at = marks.trailing_zeros() as usize * STRIDE;
                marks &= marks - 1;
                self.confirm(hash_at(at), text, start + at, found);
            }
        }
    }

    #[inline]
    fn confirm(&self, hash: u64, text: &[u8], position: usize, found: &mut Vec<Candidate>) {
        let bucket = (hash >> self.bucket_shift) as usize;
        for entry in &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize] {
            if entry.hash == hash
                && let Some(start) = position.checked_sub(entry.offset as usize)
                && let Some(stored) = text.get(start..start + entry.literal.bytes.len())
                && if entry.literal.folded {
                    stored.eq_ignore_ascii_case(&entry.literal.bytes)
                } else {
                    stored == entry.literal.bytes
                }
            {
                found.push((position, entry.tag));
            }
        }
    }
}
