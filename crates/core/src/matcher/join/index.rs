//! Narrows a branch's hits to those that may fit: by hashing on `same` here, and by order in `ordered`.
//!
//! It may offer too many, since `fit` has the last word, but never too few.

use foldhash::HashMap;
use jiff::Timestamp;

use super::ordered::{Candidates, OrderLookup};
use super::table::{Chosen, HitId, NO_TEST, Symbol, Table, UNKNOWN};
use crate::signature::Branch;

pub struct Index<'a> {
    clause: usize,
    branch: &'a Branch,
    by_key: HashMap<Box<[Symbol]>, Bucket>,
    /// The hits for which a key is unknown.
    unkeyed: Bucket,
    all: Bucket,
}

impl<'a> Index<'a> {
    pub fn new(table: &Table<'a>, clause: usize, branch_number: usize) -> Self {
        let branch = table.branch(clause, branch_number);
        let mut by_key: HashMap<Box<[Symbol]>, Bucket> = HashMap::default();
        let mut unkeyed = Bucket::default();
        let mut all = Bucket::default();
        for (index, hit) in table.hits[clause].iter().enumerate() {
            if hit.branch != branch_number {
                continue;
            }
            let key: Box<[Symbol]> =
                branch.same.iter().map(|key| table.symbol(HitId { clause, index }, key)).collect();
            if !key.contains(&NO_TEST) {
                let bucket =
                    if key.contains(&UNKNOWN) { &mut unkeyed } else { by_key.entry(key).or_default() };
                bucket.hits.push(index as u32);
                all.hits.push(index as u32);
            }
        }
        if !branch.orders.is_empty() {
            for bucket in by_key.values_mut().chain([&mut unkeyed, &mut all]) {
                bucket.add_timeline(table, clause);
            }
        }
        Self { clause, branch, by_key, unkeyed, all }
    }

    /// With `doubtful`, also the hits for which something that is needed is unknown.
    pub fn candidates<'t>(&'t self, table: &'t Table, chosen: &Chosen, doubtful: bool) -> Candidates<'t> {
        let key: Box<[Symbol]> = self.branch.same.iter().map(|key| table.wanted(key, chosen)).collect();
        let buckets = if key.contains(&NO_TEST) {
            [None, None]
        } else if key.contains(&UNKNOWN) {
            [doubtful.then_some(&self.all), None]
        } else {
            [self.by_key.get(&key), doubtful.then_some(&self.unkeyed)]
        };
        let lookup = OrderLookup::new(table, self.clause, self.branch, chosen, doubtful);
        Box::new(buckets.into_iter().flatten().flat_map(move |bucket| lookup.candidates(bucket)))
    }
}

/// Looking at this many hits is quicker than narrowing them.
const FEW: usize = 4;

/// Hits of one branch that agree on `same`, sorted in the two ways that an order can be measured.
#[derive(Default)]
pub struct Bucket {
    /// In the order of the run, so that each stream's hits stand together.
    pub hits: Vec<u32>,
    /// `None` if there is no order to look up, or too few hits for that to pay.
    pub timeline: Option<Box<Timeline>>,
}

pub struct Timeline {
    pub timed: Vec<TimedHit>,
    pub untimed: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct TimedHit {
    pub time: Timestamp,
    pub hit: u32,
    /// The position of the next entry from another stream. With the streams `A A A B A` these are `3 3 3 4 5`,
    /// so a search that does not want A passes its first three hits in one step.
    pub next_of_other_stream: u32,
}

impl Bucket {
    fn add_timeline(&mut self, table: &Table, clause: usize) {
        if self.hits.len() <= FEW {
            return;
        }
        let mut timed = Vec::new();
        let mut untimed = Vec::new();
        for &hit in &self.hits {
            match table.time(HitId { clause, index: hit as usize }) {
                Some(time) => timed.push(TimedHit { time, hit, next_of_other_stream: 0 }),
                None => untimed.push(hit),
            }
        }
        timed.sort_unstable_by_key(|entry| (entry.time, entry.hit));
        let hits = &table.hits[clause];
        let mut end = 0;
        for run in timed.chunk_by_mut(|a, b| hits[a.hit as usize].source.id == hits[b.hit as usize].source.id)
        {
            end += run.len() as u32;
            for entry in run {
                entry.next_of_other_stream = end;
            }
        }
        self.timeline = Some(Box::new(Timeline { timed, untimed }));
    }
}
