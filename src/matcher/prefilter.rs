//! Finds thousands of literals in one pass.
//!
//! It hashes the gram at every fourth byte of the text into one table. Wherever a literal lies, one of
//! four alignments puts a gram of it on such a byte, so the table holds four grams for each literal:
//! the rarest for each alignment. Literals too short for that get a pass with a smaller stride, or a
//! search of their own if they are few.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem::Finder;

use super::sample::{FOLD, Sample, multiplier, word};
use crate::signature::Literal;

/// With more literals than this, four-byte grams meet too many words, and long literals get wider ones.
const MANY_LITERALS: usize = 400;
/// Positions are tested in groups that cover this many bytes, with one branch for each group.
const GROUP: usize = 64;
/// Grams are taken from this much of a literal.
const LONGEST_SEARCHED: usize = 1000;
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

/// The gram widths that literals of these lengths may use, and that are worth sampling.
pub fn widths(lengths: impl Iterator<Item = usize>, literals: usize) -> BTreeSet<usize> {
    lengths.map(|length| Shape::for_length(length, literals).width).filter(|width| *width > 1).collect()
}

/// Estimates how much work searching for `literal` causes.
pub fn cost(literal: &Literal, literals: usize, sample: &Sample) -> u64 {
    let shape = Shape::for_length(literal.bytes.len(), literals);
    let seen: u64 = shape.grams(&literal.bytes, sample).map(|(count, _)| u64::from(count)).sum();
    let for_another_pass =
        if sample.has(shape.width) && shape.stride > 1 { 0 } else { 1 << (40 - shape.width) };
    for_another_pass + 4 * seen / shape.stride as u64 + 8 * (8 - shape.width as u64)
}

/// Where a literal starts, and the tag that the literal was given.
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
                prefilter.passes.push(Pass::new(shape, group, sample));
            }
        }
        prefilter
    }

    /// Adds the candidates that have a gram in `range`, which starts at a multiple of [`GROUP`].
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

struct Entry {
    hash: u64,
    /// A second gram, as far from the first as the literal allows. It rejects most false leads
    /// without a look at the literal itself.
    probe: u32,
    literal: u32,
    offset: u16,
    probe_offset: u16,
}

struct Pass<'a> {
    shape: Shape,
    /// 1 where some entry's hash starts with the index.
    table: Vec<u8>,
    /// Sorted by hash. The hash is one-to-one, so equal hashes are equal grams.
    entries: Vec<Entry>,
    literals: Vec<(&'a Literal, u32)>,
    /// The first entry for each value of the hash's top bits.
    buckets: Vec<u32>,
    bucket_shift: u32,
}

impl<'a> Pass<'a> {
    fn new(shape: Shape, literals: Vec<(&'a Literal, u32)>, sample: &Sample) -> Self {
        let mut entries = Vec::with_capacity(literals.len() * shape.stride);
        for ((literal, _), index) in literals.iter().zip(0..) {
            let bytes = &literal.bytes[..literal.bytes.len().min(LONGEST_SEARCHED)];
            entries.extend(shape.grams(bytes, sample).map(|(_, offset)| {
                let probe_offset =
                    if 2 * offset + shape.width < bytes.len() { bytes.len().saturating_sub(4) } else { 0 };
                Entry {
                    hash: word(&bytes[offset..]).wrapping_mul(multiplier(shape.width)),
                    probe: word(&bytes[probe_offset..]) as u32,
                    literal: index,
                    offset: offset as u16,
                    probe_offset: probe_offset as u16,
                }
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
        Self { shape, table, entries, literals, buckets, bucket_shift }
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
            let start = position.wrapping_sub(entry.offset.into());
            let probed =
                text.get(start.wrapping_add(entry.probe_offset.into())..).and_then(<[u8]>::first_chunk);
            let passes_probe =
                probed.is_some_and(|bytes| u32::from_le_bytes(*bytes) | FOLD as u32 == entry.probe);
            // A literal of fewer than four bytes has no room for a probe.
            if (entry.hash == hash) & (passes_probe | (self.shape.stride == 1)) {
                let (Literal { bytes, folded }, tag) = self.literals[entry.literal as usize];
                let stored = text.get(start..).and_then(|rest| rest.get(..bytes.len())).unwrap_or_default();
                if if *folded { stored.eq_ignore_ascii_case(bytes) } else { stored == bytes } {
                    found.push((start, tag));
                }
            }
        }
    }
}
