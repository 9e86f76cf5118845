//! Narrows a branch's hits to those that may fit, by hashing on `same` and bisecting on order.
//!
//! It may offer too many, since `fit` has the last word, but never too few.

use std::ops::Range;

use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};

use super::table::{Chosen, NO_TEST, Symbol, Table, UNKNOWN};
use crate::signature::{Form, Order, Relation, Within};

pub type Candidates<'t> = Box<dyn Iterator<Item = usize> + 't>;

pub struct Index {
    clause: usize,
    branch: usize,
    by_key: HashMap<Box<[Symbol]>, Bucket>,
    /// The hits that lack a key.
    unkeyed: Bucket,
    all: Bucket,
}

#[derive(Default)]
struct Bucket {
    /// In the order of the run, so that each stream's hits stand together.
    hits: Vec<u32>,
    times: Option<Box<Times>>,
}

struct Times {
    /// Each with the position of the next entry from another stream.
    sorted: Vec<(Timestamp, u32, u32)>,
    untimed: Vec<u32>,
}

impl Index {
    pub fn new(table: &Table, clause: usize, branch: usize) -> Self {
        let mut index = Self {
            clause,
            branch,
            by_key: HashMap::default(),
            unkeyed: Bucket::default(),
            all: Bucket::default(),
        };
        let own = table.branch(clause, branch);
        for (hit, _) in table.tallies[clause].kept.iter().enumerate().filter(|(_, hit)| hit.branch == branch)
        {
            let key: Box<[Symbol]> = own.same.iter().map(|key| table.symbol(clause, hit, key)).collect();
            if !key.contains(&NO_TEST) {
                index.all.hits.push(hit as u32);
                if key.contains(&UNKNOWN) {
                    &mut index.unkeyed
                } else {
                    index.by_key.entry(key).or_default()
                }
                .hits
                .push(hit as u32);
            }
        }
        if !own.orders.is_empty() {
            index
                .by_key
                .values_mut()
                .chain([&mut index.unkeyed, &mut index.all])
                .for_each(|bucket| bucket.sort_times(table, clause));
        }
        index
    }

    /// With `doubtful`, also the hits for which something that is needed is unknown.
    pub fn candidates<'t>(&'t self, table: &'t Table, chosen: &Chosen, doubtful: bool) -> Candidates<'t> {
        let branch = table.branch(self.clause, self.branch);
        let key: Box<[Symbol]> = branch.same.iter().map(|key| table.wanted(key, chosen)).collect();
        let buckets = match (key.contains(&UNKNOWN), doubtful) {
            _ if key.contains(&NO_TEST) => [None, None],
            (true, _) => [doubtful.then_some(&self.all), None],
            (false, _) => [self.by_key.get(&key), doubtful.then_some(&self.unkeyed)],
        };
        let anchors: Vec<(Order, usize)> =
            branch.orders.iter().filter_map(|order| Some((*order, chosen[order.clause]?))).collect();
        let query = Query {
            table,
            clause: self.clause,
            is_object: matches!(branch.form, Form::Object(_)),
            anchors,
            doubtful,
        };
        Box::new(buckets.into_iter().flatten().flat_map(move |bucket| query.run(bucket)))
    }
}

impl Bucket {
    /// Looking at this many hits is quicker than narrowing them.
    const FEW: usize = 4;

    fn sort_times(&mut self, table: &Table, clause: usize) {
        if self.hits.len() <= Self::FEW {
            return;
        }
        let time = |hit: u32| table.times[clause][hit as usize];
        let stream = |hit: u32| table.hit(clause, hit as usize).source.id;
        let mut sorted: Vec<_> = self.hits.iter().filter_map(|&hit| Some((time(hit)?, hit, 0))).collect();
        sorted.sort_unstable();
        for at in (0..sorted.len()).rev() {
            let same_stream = sorted.get(at + 1).filter(|next| stream(next.1) == stream(sorted[at].1));
            sorted[at].2 = same_stream.map_or(at as u32 + 1, |next| next.2);
        }
        let untimed = self.hits.iter().copied().filter(|&hit| time(hit).is_none()).collect();
        self.times = Some(Box::new(Times { sorted, untimed }));
    }
}

struct Query<'t, 'a> {
    table: &'t Table<'a>,
    clause: usize,
    is_object: bool,
    /// Each order with the hit that it measures from.
    anchors: Vec<(Order, usize)>,
    doubtful: bool,
}

fn listed(hits: &[u32]) -> impl Iterator<Item = usize> {
    hits.iter().map(|&hit| hit as usize)
}

fn overlap(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

impl<'t> Query<'t, '_> {
    fn run(&self, bucket: &'t Bucket) -> Candidates<'t> {
        let (Some(times), Some(&(first, first_hit))) = (&bucket.times, self.anchors.first()) else {
            return Box::new(listed(&bucket.hits));
        };
        let (table, clause) = (self.table, self.clause);
        let anchor = table.hit(first.clause, first_hit);
        let is_positional = |(order, hit): &(Order, usize)| {
            let other = table.hit(order.clause, *hit);
            !self.is_object && !other.is_object && other.source.id == anchor.source.id
        };
        let stream = is_positional(&self.anchors[0]).then_some(anchor.source.id);
        // Several orders narrow together only if they all divide the hits the same way.
        let alike = if stream.is_some() && self.anchors.iter().all(is_positional) {
            &self.anchors[..]
        } else {
            &self.anchors[..1]
        };
        let in_stream = |hits: &[u32]| {
            let before = |inclusive| {
                hits.partition_point(|&hit| {
                    stream.is_some_and(|stream| {
                        table.hit(clause, hit as usize).source.id.cmp(&stream) as i8 <= inclusive
                    })
                })
            };
            before(-1)..before(0)
        };
        let by_position = alike.iter().fold(in_stream(&bucket.hits), |range, anchor| {
            overlap(range, self.by_position(&bucket.hits, anchor))
        });
        let own = listed(&bucket.hits[by_position.clone()]);
        if matches!(first.within, Some(Within::Lines(_))) && !self.is_object {
            return Box::new(own);
        }
        let outside = |hits: &'t [u32]| {
            let inside = in_stream(hits);
            listed(&hits[..inside.start]).chain(listed(&hits[inside.end..])).take(if self.doubtful {
                usize::MAX
            } else {
                0
            })
        };
        if matches!(first.within, Some(Within::Lines(_))) {
            return Box::new(listed(&bucket.hits));
        }
        if table.times[first.clause][first_hit].is_none() {
            let needs_time = first.within.is_some() && !self.doubtful;
            return Box::new(own.take(if needs_time { 0 } else { usize::MAX }).chain(outside(&bucket.hits)));
        }
        let by_time = |directed| {
            alike.iter().fold(0..times.sorted.len(), |range, anchor| {
                overlap(range, self.by_time(&times.sorted, anchor, directed))
            })
        };
        let nearby = by_time(false);
        if first.within.is_some() && nearby.len() < by_position.len() {
            let untimed = listed(&times.untimed).take(if self.doubtful { usize::MAX } else { 0 });
            return Box::new(times.sorted[nearby].iter().map(|entry| entry.1 as usize).chain(untimed));
        }
        let Range { start: mut at, end } = by_time(true);
        let in_other_streams = std::iter::from_fn(move || {
            while at < end {
                let (_, hit, next_other) = times.sorted[at];
                if Some(table.hit(clause, hit as usize).source.id) != stream {
                    at += 1;
                    return Some(hit as usize);
                }
                at = next_other as usize;
            }
            None
        });
        Box::new(own.chain(in_other_streams).chain(outside(&times.untimed)))
    }

    fn by_position(&self, hits: &[u32], (order, anchor): &(Order, usize)) -> Range<usize> {
        let (stream, row, offset, _) = self.table.hit(order.clause, *anchor).place();
        let lines = if let Some(Within::Lines(lines)) = order.within { lines } else { u64::MAX };
        let from =
            if order.relation == Relation::After { (row, offset) } else { (row.saturating_sub(lines), 0) };
        let to = if order.relation == Relation::Before {
            (row, offset)
        } else {
            (row.saturating_add(lines), u64::MAX)
        };
        let place = |hit: &u32| self.table.hit(self.clause, *hit as usize).place();
        hits.partition_point(|hit| place(hit) < (stream, from.0, from.1, false))
            ..hits.partition_point(|hit| place(hit) <= (stream, to.0, to.1, true))
    }

    /// Without `directed`, only the distance counts: within a stream, position gives the direction.
    fn by_time(
        &self,
        sorted: &[(Timestamp, u32, u32)],
        (order, anchor): &(Order, usize),
        directed: bool,
    ) -> Range<usize> {
        let Some(time) = self.table.times[order.clause][*anchor] else { return 0..sorted.len() };
        let reach = if let Some(Within::Time(reach)) = order.within { reach } else { SignedDuration::MAX };
        let reach_unless =
            |relation| if directed && order.relation == relation { SignedDuration::ZERO } else { reach };
        let start =
            sorted.partition_point(|entry| time.duration_since(entry.0) > reach_unless(Relation::After));
        start..sorted.partition_point(|entry| entry.0.duration_since(time) <= reach_unless(Relation::Before))
    }
}
