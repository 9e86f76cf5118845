//! One pass of the prefilter: the innermost loop of a scan.
//!
//! It works on a slice in three tight loops, none of which waits on a branch of another: hash every
//! gram (SIMD), look each hash up in a table, and confirm the few that are in it.

use super::sample::Sample;
use crate::signature::Literal;

/// A slice and its hashes stay in the first-level cache.
pub const SLICE: usize = 4 << 10;
const WORDS: usize = SLICE / 4;
/// A table has this many slots for each entry, so that few grams are in it by chance.
const SLOTS_PER_ENTRY: usize = 48;
const TINY: usize = 1 << 13;
const SMALL: usize = 1 << 15;
const MEDIUM: usize = 1 << 18;
const LARGE: usize = 1 << 21;
/// Grams are taken from this much of a literal.
const LONGEST_SEARCHED: usize = 1000;
/// Setting this bit in every byte folds ASCII case. It also merges some punctuation, which is harmless.
const FOLD: u32 = 0x2020_2020;

/// Where a literal starts, and the tag that it was given.
pub type Candidate = (usize, u32);

/// Grams of `width` bytes, taken at every `stride` bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub stride: usize,
}

impl Shape {
    /// The count and offset of the rarest gram of `literal`, for each alignment.
    pub fn grams<'a>(self, literal: &'a [u8], sample: &'a Sample) -> impl Iterator<Item = (u32, usize)> + 'a {
        (0..self.stride).filter_map(move |alignment| {
            let offsets = (alignment..=literal.len().min(LONGEST_SEARCHED) - self.width).step_by(self.stride);
            offsets.map(|offset| (sample.count(&literal[offset..], self.width), offset)).min()
        })
    }
}

/// One for each half of a gram. A shift drops the bytes that are beyond its width.
fn multipliers(width: usize) -> [u32; 2] {
    [0x9e37_79b1 << (32 - 8 * width.min(4)), if width > 4 { 0x85eb_ca6b } else { 0 }]
}

#[inline(always)]
fn folded(bytes: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*bytes) | FOLD
}

/// The word at `offset`, padded if the bytes end sooner.
#[inline]
fn word(bytes: &[u8], offset: usize) -> u32 {
    let padded = || std::array::from_fn(|at| bytes.get(offset + at).copied().unwrap_or(0));
    folded(&bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(padded))
}

#[inline]
pub fn hash(bytes: &[u8], width: usize) -> u32 {
    let [first, second] = multipliers(width);
    word(bytes, 0).wrapping_mul(first).wrapping_add(word(bytes, 4).wrapping_mul(second))
}

/// Writes the table index of the gram at every fourth byte.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn hash_all(text: &[u8], width: usize, shift: u32, indices: &mut [u32]) {
    let [first, second] = multipliers(width);
    let words = text.as_chunks::<4>().0;
    if second == 0 {
        indices
            .iter_mut()
            .zip(words)
            .for_each(|(index, word)| *index = folded(word).wrapping_mul(first) >> shift);
    } else {
        for ((index, low), high) in indices.iter_mut().zip(words).zip(&words[1..]) {
            *index = folded(low).wrapping_mul(first).wrapping_add(folded(high).wrapping_mul(second)) >> shift;
        }
    }
}

pub struct Scratch {
    indices: [u32; WORDS],
    /// The words whose hash is in the table.
    leads: Leads,
    padded: [u8; SLICE + 16],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { indices: [0; WORDS], leads: [0; 2 * WORDS], padded: [0; SLICE + 16] }
    }
}

/// The set of the entries' hashes. Its size is a constant, which spares the bounds checks.
enum Table {
    /// A byte for each slot is the quickest to test.
    Tiny(Box<[u8; TINY]>),
    Small(Box<[u8; SMALL]>),
    /// A bit for each slot keeps a larger table in the cache.
    Medium(Box<[u32; MEDIUM / 32]>),
    Large(Box<[u32; LARGE / 32]>),
}

type Leads = [u16; 2 * WORDS];

impl Table {
    /// The table, and how far to shift a hash to get its slot.
    fn new(entries: &[Entry]) -> (Self, u32) {
        let slots = [TINY, SMALL, MEDIUM]
            .into_iter()
            .find(|slots| entries.len() * SLOTS_PER_ENTRY <= *slots)
            .unwrap_or(LARGE);
        let shift = 32 - slots.ilog2();
        let mut table = match slots {
            TINY => Self::Tiny(Box::new([0; _])),
            SMALL => Self::Small(Box::new([0; _])),
            MEDIUM => Self::Medium(Box::new([0; _])),
            _ => Self::Large(Box::new([0; _])),
        };
        for slot in entries.iter().map(|entry| (entry.hash >> shift) as usize) {
            match &mut table {
                Self::Tiny(bytes) => bytes[slot] = 1,
                Self::Small(bytes) => bytes[slot] = 1,
                Self::Medium(words) => words[slot / 32] |= 1 << (slot % 32),
                Self::Large(words) => words[slot / 32] |= 1 << (slot % 32),
            }
        }
        (table, shift)
    }

    /// Lists the positions of the slots that are set, and returns how many there are.
    fn look_up(&self, slots: &[[u32; 16]], leads: &mut Leads) -> usize {
        match self {
            Self::Tiny(bytes) => look_up_bytes(bytes, slots, leads),
            Self::Small(bytes) => look_up_bytes(bytes, slots, leads),
            Self::Medium(words) => look_up_bits(words, slots, leads),
            Self::Large(words) => look_up_bits(words, slots, leads),
        }
    }
}

/// Few literals give few leads, so most groups are passed over with one predictable branch.
#[inline(never)]
fn look_up_bytes<const SIZE: usize>(table: &[u8; SIZE], slots: &[[u32; 16]], leads: &mut Leads) -> usize {
    let mut count = 0;
    for (group, first) in slots.iter().zip((0u16..).step_by(16)) {
        if group.iter().fold(0, |any, &slot| any | table[slot as usize % SIZE]) != 0 {
            for (&slot, word) in group.iter().zip(first..) {
                leads[count % leads.len()] = word;
                count += usize::from(table[slot as usize % SIZE]);
            }
        }
    }
    count
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn look_up_bits<const SIZE: usize>(table: &[u32; SIZE], slots: &[[u32; 16]], leads: &mut Leads) -> usize {
    let mut count = 0;
    for (group, first) in slots.iter().zip((0u16..).step_by(16)) {
        for (&slot, word) in group.iter().zip(first..) {
            leads[count % leads.len()] = word;
            count += (table[slot as usize / 32 % SIZE].wrapping_shr(slot) & 1) as usize;
        }
    }
    count
}

struct Entry {
    hash: u32,
    /// A second gram, at the far end of the literal. It rejects most false leads without a look at the literal.
    probe: u32,
    literal: u32,
    offset: u16,
    probe_offset: u16,
}

pub struct Pass<'a> {
    shape: Shape,
    table: Table,
    table_shift: u32,
    /// Sorted by hash.
    entries: Vec<Entry>,
    /// The first entry for each value of the hash's top bits.
    buckets: Vec<u32>,
    bucket_shift: u32,
    literals: Vec<(&'a Literal, u32)>,
}

impl<'a> Pass<'a> {
    pub fn new(shape: Shape, literals: Vec<(&'a Literal, u32)>, sample: &Sample) -> Self {
        let mut entries = Vec::with_capacity(literals.len() * shape.stride);
        for ((literal, _), index) in literals.iter().zip(0..) {
            let bytes = &literal.bytes[..literal.bytes.len().min(LONGEST_SEARCHED)];
            entries.extend(shape.grams(bytes, sample).map(|(_, offset)| {
                let probe_offset =
                    if 2 * offset + shape.width < bytes.len() { bytes.len().saturating_sub(4) } else { 0 };
                let (hash, probe) = (hash(&bytes[offset..], shape.width), word(bytes, probe_offset));
                Entry {
                    hash,
                    probe,
                    literal: index,
                    offset: offset as u16,
                    probe_offset: probe_offset as u16,
                }
            }));
        }
        entries.sort_unstable_by_key(|entry| entry.hash);
        let (table, table_shift) = Table::new(&entries);
        let bucket_count = (4 * entries.len()).next_power_of_two();
        let (mut buckets, bucket_shift) = (vec![0; bucket_count + 1], 32 - bucket_count.ilog2());
        for entry in &entries {
            buckets[(entry.hash >> bucket_shift) as usize + 1] += 1;
        }
        for index in 1..buckets.len() {
            buckets[index] += buckets[index - 1];
        }
        Self { shape, table, table_shift, entries, buckets, bucket_shift, literals }
    }

    /// Adds the candidates that have a gram in the slice at `start`.
    pub fn find(&self, text: &[u8], start: usize, scratch: &mut Scratch, found: &mut Vec<Candidate>) {
        let Scratch { indices, leads, padded } = scratch;
        let slice = text.get(start..start + padded.len()).unwrap_or_else(|| {
            // Whatever is left in the rest of the buffer can only cause false leads.
            padded[..text.len() - start].copy_from_slice(&text[start..]);
            padded
        });
        let indices = &mut indices[..(text.len() - start).min(SLICE).div_ceil(64) * 16];
        for phase in (0..4).step_by(self.shape.stride) {
            hash_all(&slice[phase..], self.shape.width, self.table_shift, indices);
            let count = self.table.look_up(indices.as_chunks().0, leads);
            for at in leads[..count].iter().map(|&word| phase + 4 * usize::from(word)) {
                self.confirm(hash(&slice[at..at + 8], self.shape.width), text, start + at, found);
            }
        }
    }

    #[inline(always)]
    fn confirm(&self, hash: u32, text: &[u8], position: usize, found: &mut Vec<Candidate>) {
        let bucket = (hash >> self.bucket_shift) as usize;
        for entry in &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize] {
            let start = position.wrapping_sub(entry.offset.into());
            let probed =
                text.get(start.wrapping_add(entry.probe_offset.into())..).and_then(<[u8]>::first_chunk);
            // A literal of fewer than four bytes has no room for a probe.
            if (entry.hash == hash)
                & (probed.is_some_and(|bytes| folded(bytes) == entry.probe) | (self.shape.stride == 1))
            {
                let (Literal { bytes, folded }, tag) = self.literals[entry.literal as usize];
                let stored = text.get(start..).and_then(|rest| rest.get(..bytes.len())).unwrap_or_default();
                if if *folded { stored.eq_ignore_ascii_case(bytes) } else { stored == bytes } {
                    found.push((start, tag));
                }
            }
        }
    }
}
