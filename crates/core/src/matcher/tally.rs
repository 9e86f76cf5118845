//! What is remembered of a clause's hits. It does not depend on the order in which they were found.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::hit::{Hit, MOST_EVIDENCE, Place};
use crate::input::StreamId;

/// The clauses of a large catalog share this much evidence, so that memory does not grow with the input.
const ALL_EVIDENCE: usize = 30_000;
const LEAST_EVIDENCE: usize = 10;
/// A row is small, and each failure that a cause explains needs one.
const ROWS_PER_EVIDENCE: usize = 10;

/// How many of its first hits each of this many clauses keeps.
fn evidence_each(slots: usize) -> usize {
    (ALL_EVIDENCE / slots.max(1)).clamp(LEAST_EVIDENCE, MOST_EVIDENCE)
}

/// Most results files are searched twice. The file's line `{"Output":"panic: boom\n"}` is also the line
/// `panic: boom` of a test's output. `^panic` finds only the second, and `boom` finds both, which must count once.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    AsStored,
    TestOutput,
}

/// A hit before it is built.
pub struct Sighting {
    pub place: Place,
    /// False if another branch of the clause has a hit in the same place.
    pub is_new: bool,
    pub is_joined: bool,
    /// Whether it is in a test's output that the file's own lines hold too.
    pub is_copy: bool,
}

#[derive(Default)]
pub struct Tally {
    pub count: u64,
    /// The first hits in the order of the run.
    pub first: Vec<Hit>,
    /// Where the hits are. Of very many, only the last are listed, and the last of each stream.
    pub rows: Vec<(StreamId, u64)>,
    /// Every hit, for a clause that is joined.
    pub kept: Vec<Hit>,
    /// Whether there were too many to keep.
    pub overflowed: bool,
    /// How many hits are copies, by file. After merging, only the files that have hits in both spellings are left.
    copies: BTreeMap<StreamId, u64>,
}

impl Tally {
    pub fn keeps_both_spellings(&self) -> bool {
        !self.kept.is_empty() && !self.copies.is_empty()
    }

    /// The kept hits. Where a file has some in both spellings, only those in this one.
    pub fn kept_in(&self, spelling: Spelling) -> Vec<&Hit> {
        let mut hits: Vec<&Hit> = self.kept.iter().collect();
        hits.retain(|hit| match spelling {
            Spelling::AsStored => !is_repeat(hit, &self.copies),
            Spelling::TestOutput => !self.copies.contains_key(&hit.source.id),
        });
        hits
    }

    fn count_hit(&mut self, sighting: &Sighting, most_first: usize) {
        let Place { stream, row, .. } = sighting.place;
        self.count += 1;
        if self.rows.len() == self.rows.capacity() {
            self.thin_rows(most_first);
        }
        self.rows.push((stream, row));
        if sighting.is_copy {
            *self.copies.entry(stream.file()).or_default() += 1;
        }
    }

    /// Keeps the last rows, and of each other stream its last. With room for two, `a:1 a:2 b:1 b:2 b:3` become
    /// `a:2 b:2 b:3`.
    fn thin_rows(&mut self, evidence: usize) {
        let most = evidence * ROWS_PER_EVIDENCE;
        let Some(surplus) = self.rows.len().checked_sub(most) else { return };
        self.rows.sort();
        let mut last = self.rows.split_off(surplus);
        self.rows.reverse();
        self.rows.dedup_by_key(|(stream, _)| *stream);
        self.rows.reverse();
        self.rows.pop_if(|(stream, _)| *stream == last[0].0);
        self.rows.append(&mut last);
        self.rows.reserve(self.rows.len() / 2);
    }

    fn insert_first(&mut self, hit: Hit, most_first: usize) {
        self.first.truncate(most_first - 1);
        let before = self.first.iter().rposition(|other| other.place() < hit.place());
        self.first.insert(before.map_or(0, |before| before + 1), Hit { object: None, ..hit });
    }

    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.first.extend(other.first);
        self.rows.extend(other.rows);
        self.kept.extend(other.kept);
        for (file, count) in other.copies {
            *self.copies.entry(file).or_default() += count;
        }
    }

    /// Puts all in the order of the run, once every thread's part is in.
    fn settle(&mut self, most_first: usize) {
        self.first.sort_by_key(Hit::place);
        self.first.truncate(most_first);
        self.thin_rows(most_first);
        if self.overflowed {
            self.kept.clear();
        }
        self.kept.sort_unstable_by_key(|hit| (hit.place(), hit.branch));
        if !self.copies.is_empty() {
            self.rows.sort_unstable();
            self.copies.retain(|file, _| self.rows.binary_search_by_key(file, |(stream, _)| *stream).is_ok());
            self.count -= self.copies.values().sum::<u64>();
            self.first.retain(|hit| !is_repeat(hit, &self.copies));
        }
    }
}

fn is_repeat(hit: &Hit, copies: &BTreeMap<StreamId, u64>) -> bool {
    hit.place().is_copy_in(&hit.source) && copies.contains_key(&hit.source.id.file())
}

/// One thread's tallies, one for each slot.
pub struct Tallies<'a> {
    tallies: Vec<Tally>,
    budget: &'a Budget,
    most_first: usize,
}

impl<'a> Tallies<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let tallies = (0..budget.slots()).map(|_| Tally::default()).collect();
        Self { tallies, budget, most_first: evidence_each(budget.slots()) }
    }

    /// Counts a hit, and builds it only if it will be remembered.
    pub fn add(&mut self, slot: usize, sighting: Sighting, build: impl FnOnce() -> Option<Hit>) {
        let tally = &mut self.tallies[slot];
        if sighting.is_new {
            tally.count_hit(&sighting, self.most_first);
        }
        let last_first = tally.first.get(self.most_first - 1);
        let is_among_first = sighting.is_new && last_first.is_none_or(|last| sighting.place < last.place());
        let is_kept = sighting.is_joined && !tally.overflowed;
        if !is_among_first && !is_kept {
            return;
        }
        let Some(hit) = build() else { return };
        if !is_kept {
            return tally.insert_first(hit, self.most_first);
        }
        if is_among_first {
            tally.insert_first(hit.clone(), self.most_first);
        }
        self.budget.spend(slot, hit.weight());
        tally.overflowed = self.budget.is_exceeded(slot);
        if tally.overflowed {
            tally.kept = Vec::new();
        } else {
            tally.kept.push(hit);
        }
    }

    pub fn merged(parts: Vec<Self>, budget: &Budget) -> Vec<Tally> {
        let mut parts = parts.into_iter().map(|part| part.tallies);
        let mut all = parts.next().unwrap_or_default();
        for part in parts {
            for (whole, tally) in all.iter_mut().zip(part) {
                whole.absorb(tally);
            }
        }
        let most_first = evidence_each(all.len());
        for (slot, tally) in all.iter_mut().enumerate() {
            tally.overflowed = budget.is_exceeded(slot);
            tally.settle(most_first);
        }
        all
    }
}
