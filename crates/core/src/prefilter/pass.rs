//! One pass of hashed grams.
//!
//! Whether a gram leads to a literal cannot be predicted, and a wrongly predicted branch costs as much as testing
//! a dozen grams. So a slice goes through short loops that hardly branch, each of which lists the work of the next:
//! test every gram against a table, list the leads, probe the literals that they lead to, and compare the few left.

use super::gram::{Literal, hash};
use super::sample::Sample;
use super::table::{LONGEST_SEARCHED, Shape, Table};

const WORDS: usize = SLICE / 4;
/// Room for a lead at every second byte, and to spare.
const ROOM: usize = SLICE;

pub struct Scratch {
    keys: [[u32; 8]; WORDS / 8],
    /// Where in the slice the grams stand that are in the table.
    leads: [u16; ROOM],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { keys: [[0; 8]; WORDS / 8], leads: [0; ROOM] }
    }
}

/// One gram of one literal.
#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u32,
    literal: u32,
    /// Up to eight bytes from the end of the literal that is far from the gram, and the bits of them that count.
    /// They reject most false leads without a look at the literal.
    probe: u64,
    probe_mask: u64,
    /// Both count from the gram.
    to_start: i16,
    to_probe: i16,
    /// Whether the next entry is in the same bucket.
    has_next: bool,
}

impl Entry {
    fn new(literal: &Literal, index: u32, offset: isize, width: usize) -> Self {
        let bytes = &literal.bytes[..literal.bytes.len().min(LONGEST_SEARCHED)];
        let is_in_first_half = 2 * offset + (width as isize) < bytes.len() as isize;
        let probe_offset = if is_in_first_half { bytes.len().saturating_sub(8) } else { 0 };
        let (mut probe, mut mask) = ([0; 8], [0; 8]);
        for (at, byte) in bytes[probe_offset..].iter().take(8).enumerate() {
            mask[at] = if literal.folded { !0x20 } else { 0xff };
            probe[at] = byte & mask[at];
        }
        Self {
            literal: index,
            probe: u64::from_le_bytes(probe),
            probe_mask: u64::from_le_bytes(mask),
            to_start: -offset as i16,
            to_probe: (probe_offset as isize - offset) as i16,
            ..Self::default()
        }
    }

    #[inline(always)]
    fn may_fit(&self, text: &[u8], position: usize) -> bool {
        let probed =
            text.get(position.wrapping_add_signed(self.to_probe.into())..).and_then(<[u8]>::first_chunk);
        probed.is_none_or(|bytes| u64::from_le_bytes(*bytes) & self.probe_mask == self.probe)
    }
}

pub struct Pass {
    shape: Shape,
    table: Table,
    /// Sorted by bucket, which is the top bits of the hash.
    entries: Vec<Entry>,
    /// The first entry of each bucket. An empty bucket has some other one's.
    buckets: Vec<u32>,
    bucket_shift: u32,
    literals: Vec<(Literal, u32)>,
}

impl Pass {
    pub fn new(shape: Shape, literals: Vec<(&Literal, u32)>, sample: &Sample) -> Self {
        let mut grams = Vec::with_capacity(literals.len() * shape.stride);
        // A short literal has hundreds of hashes, so only these numbers are sorted: a hash, and its gram's place.
        let mut keys = Vec::new();
        for ((literal, _), index) in literals.iter().zip(0..) {
            for (_, offset) in shape.grams(&literal.bytes, sample) {
                let place = grams.len() as u64;
                shape
                    .hashes(&literal.bytes, offset)
                    .for_each(|hash| keys.push(u64::from(hash) << 32 | place));
                grams.push(Entry::new(literal, index, offset, shape.width));
            }
        }
        keys.sort_unstable();
        let mut entries = Vec::from_iter(
            keys.iter().map(|&key| Entry { hash: (key >> 32) as u32, ..grams[key as u32 as usize] }),
        );
        let table = Table::new(entries.iter().map(|entry| entry.hash));
        let mut buckets = vec![0; (4 * entries.len()).next_power_of_two()];
        let bucket_shift = 32 - buckets.len().ilog2();
        let mut next_bucket = None;
        for (place, entry) in entries.iter_mut().enumerate().rev() {
            let bucket = (entry.hash >> bucket_shift) as usize;
            entry.has_next = next_bucket.replace(bucket) == Some(bucket);
            buckets[bucket] = place as u32;
        }
        let literals = literals.into_iter().map(|(literal, tag)| (literal.clone(), tag)).collect();
        Self { shape, table, entries, buckets, bucket_shift, literals }
    }

    /// Adds the candidates that have a gram in the slice.
    pub fn find(&self, slice: &Slice, scratch: &mut Scratch, found: &mut Vec<Candidate>) {
        let mut count = 0;
        for phase in (0..4).step_by(self.shape.stride) {
            let (keys, mut masks) = (&mut scratch.keys[..slice.length.div_ceil(32)], [0; WORDS / 8]);
            self.table.test(&slice.padded[phase..], self.shape.width, keys, &mut masks);
            count = list_leads(&masks, phase as u16, &mut scratch.leads, count);
        }
        for leads in scratch.leads[..count].chunks(32) {
            let mut promising = 0;
            for &lead in leads.iter().rev() {
                let first = &self.entries[self.bucket(self.hash_at(slice, lead))];
                let may_fit = first.may_fit(slice.text, slice.start + usize::from(lead));
                promising = 2 * promising + u32::from(may_fit | first.has_next);
            }
            for place in set_bits(promising) {
                self.compare(slice, leads[place], found);
            }
        }
    }

    #[inline(always)]
    fn hash_at(&self, slice: &Slice, lead: u16) -> u32 {
        hash(&slice.padded[usize::from(lead) % SLICE..][..8], self.shape.width)
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        self.buckets[(hash >> self.bucket_shift) as usize] as usize
    }

    #[inline(never)]
    fn compare(&self, slice: &Slice, lead: u16, found: &mut Vec<Candidate>) {
        let hash = self.hash_at(slice, lead);
        let position = slice.start + usize::from(lead);
        for entry in &self.entries[self.bucket(hash)..] {
            if (entry.hash == hash) & entry.may_fit(slice.text, position) {
                let (ref literal, tag) = self.literals[entry.literal as usize];
                let start = position.wrapping_add_signed(entry.to_start.into());
                if literal.is_at(slice.text, start) {
                    found.push((start, tag));
                }
            }
            if !entry.has_next {
                break;
            }
        }
    }
}

/// Adds the position of each word whose bit is set after the first `count` leads, and returns their new count.
#[multiversion::multiversion(targets("x86_64+bmi1+popcnt"))]
fn list_leads(masks: &[u8; WORDS / 8], phase: u16, leads: &mut [u16; ROOM], mut count: usize) -> usize {
    for (bytes, first) in masks.as_chunks().0.iter().zip((phase..).step_by(4 * 64)) {
        let mut mask = u64::from_le_bytes(*bytes);
        let mut next = count;
        count += mask.count_ones() as usize;
        // Writing four whether or not there are that many spares a branch for each.
        loop {
            for lead in &mut leads[next..next + 4] {
                *lead = first + 4 * mask.trailing_zeros() as u16;
                mask &= mask.wrapping_sub(1);
            }
            next += 4;
            if mask == 0 {
                break;
            }
        }
    }
    count
}

/// A slice and what is worked out from it stay in the first-level cache.
pub const SLICE: usize = 4 << 10;
/// With room for a gram or a window that starts at the last byte.
pub const PADDED: usize = SLICE + 16;

/// Where a literal starts, and the tag that it was given.
pub type Candidate = (usize, u32);

/// The part of a text that is searched at a time.
pub struct Slice<'a> {
    /// The whole text, since a literal may begin before the slice and end after it.
    pub text: &'a [u8],
    pub start: usize,
    pub length: usize,
    /// From `start` on. Whatever follows the end of the text here can only cause false leads.
    pub padded: &'a [u8; PADDED],
}

impl<'a> Slice<'a> {
    pub fn new(text: &'a [u8], start: usize, room: &'a mut [u8; PADDED]) -> Self {
        let rest = &text[start..];
        let padded = rest.first_chunk().unwrap_or_else(|| {
            room[..rest.len()].copy_from_slice(rest);
            room
        });
        Self { text, start, length: rest.len().min(SLICE), padded }
    }
}

pub fn set_bits(mask: u32) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|mask| *mask != 0).map(|mask| mask.trailing_zeros() as usize)
}
