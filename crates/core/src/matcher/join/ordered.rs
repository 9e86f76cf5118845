//! Finds by bisection the hits of a bucket that may lie `after`, `before` or `near` earlier hits.
//!
//! Within one stream, position gives the order. Between streams, only time can. So for `after: first`, where `first`
//! is line 70 of `a.log` at 12:00, the candidates are the hits of `a.log` past line 70, and those of any other
//! stream from 12:00 on. Each of the two is one slice of a sorted list.

use std::iter;
use std::ops::Range;

use jiff::SignedDuration;

use super::index::{Bucket, TimedHit, Timeline};
use super::table::{Chosen, HitId, Table};
use crate::input::StreamId;
use crate::matcher::hit::{Hit, Place};
use crate::signature::{Branch, Form, Order, Relation, Within};

pub type Candidates<'t> = Box<dyn Iterator<Item = usize> + 't>;

/// An order, with the earlier hit that it measures from.
struct Anchor {
    order: Order,
    id: HitId,
}

pub struct OrderLookup<'t, 'a> {
    table: &'t Table<'a>,
    hits: &'t [&'a Hit],
    /// The orders that narrow. The first decides how.
    anchors: Vec<Anchor>,
    /// The stream in which position gives the order. Objects have no position.
    stream: Option<StreamId>,
    doubtful: bool,
}

fn listed(hits: &[u32]) -> impl Iterator<Item = usize> {
    hits.iter().map(|&hit| hit as usize)
}

fn overlap(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

impl<'t, 'a> OrderLookup<'t, 'a> {
    pub fn new(
        table: &'t Table<'a>,
        clause: usize,
        branch: &Branch,
        chosen: &Chosen,
        doubtful: bool,
    ) -> Self {
        let mut anchors = Vec::new();
        for &order in &branch.orders {
            anchors.extend(HitId::chosen_for(order.clause, chosen).map(|id| Anchor { order, id }));
        }
        let is_object = matches!(branch.form, Form::Object(_));
        let first = anchors.first().map(|anchor| table.hit(anchor.id));
        let stream = first.filter(|hit| !is_object && !hit.is_object).map(|hit| hit.source.id);
        // Several orders narrow together only if they all divide the hits the same way.
        let mut anchor_hits = anchors.iter().map(|anchor| table.hit(anchor.id));
        if !anchor_hits.all(|hit| !hit.is_object && Some(hit.source.id) == stream) {
            anchors.truncate(1);
        }
        Self { table, hits: &table.hits[clause], anchors, stream, doubtful }
    }

    pub fn candidates(&self, bucket: &'t Bucket) -> Candidates<'t> {
        let (Some(timeline), Some(first)) = (&bucket.timeline, self.anchors.first()) else {
            return Box::new(listed(&bucket.hits));
        };
        let by_position = self.by_position(&bucket.hits);
        match first.order.within {
            Some(Within::Lines(_)) if self.stream.is_some() => Box::new(listed(by_position)),
            Some(Within::Lines(_)) => Box::new(listed(&bucket.hits)),
            _ if self.table.time(first.id).is_some() => self.around_time(timeline, by_position, first),
            // From a hit with no time, no distance in time is certain, and no order in another stream.
            Some(Within::Time(_)) if !self.doubtful => Box::new(iter::empty()),
            _ => Box::new(listed(by_position).chain(self.doubtful_in_other_streams(&bucket.hits))),
        }
    }

    fn around_time(&self, timeline: &'t Timeline, by_position: &'t [u32], first: &Anchor) -> Candidates<'t> {
        // Times may go backwards within a stream, so this slice, which has that stream too, goes by distance alone.
        let nearby = self.by_time(&timeline.timed, false);
        if first.order.within.is_some() && nearby.len() < by_position.len() {
            let timed = timeline.timed[nearby].iter().map(|entry| entry.hit as usize);
            return Box::new(timed.chain(listed(if self.doubtful { &timeline.untimed } else { &[] })));
        }
        let timed = self.timed_in_other_streams(&timeline.timed, self.by_time(&timeline.timed, true));
        Box::new(listed(by_position).chain(timed).chain(self.doubtful_in_other_streams(&timeline.untimed)))
    }

    fn timed_in_other_streams(
        &self,
        timed: &'t [TimedHit],
        mut range: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<'t, 'a> {
        let hits = self.hits;
        let stream = self.stream;
        iter::from_fn(move || {
            while !range.is_empty() {
                let entry = timed[range.start];
                if Some(hits[entry.hit as usize].source.id) != stream {
                    range.start += 1;
                    return Some(entry.hit as usize);
                }
                range.start = entry.next_of_other_stream as usize;
            }
            None
        })
    }

    fn doubtful_in_other_streams(&self, hits: &'t [u32]) -> impl Iterator<Item = usize> + use<'t> {
        let hits = if self.doubtful { hits } else { &[] };
        let own = self.in_stream(hits);
        listed(&hits[..own.start]).chain(listed(&hits[own.end..]))
    }

    fn in_stream(&self, hits: &[u32]) -> Range<usize> {
        let Some(stream) = self.stream else { return 0..0 };
        let start = hits.partition_point(|&hit| self.hits[hit as usize].source.id < stream);
        start..hits.partition_point(|&hit| self.hits[hit as usize].source.id <= stream)
    }

    /// The hits of the anchors' stream that lie on the right side of each, and close enough in lines.
    fn by_position(&self, hits: &'t [u32]) -> &'t [u32] {
        let mut range = self.in_stream(hits);
        for anchor in &self.anchors {
            let (first, last) = allowed_places(anchor.order, self.table.hit(anchor.id).place());
            let start = hits.partition_point(|&hit| self.hits[hit as usize].place() < first);
            let end = hits.partition_point(|&hit| self.hits[hit as usize].place() <= last);
            range = overlap(range, start..end);
        }
        &hits[range]
    }

    /// The hits that are close enough in time to each anchor and, if `is_directed`, on the right side of it.
    fn by_time(&self, timed: &[TimedHit], is_directed: bool) -> Range<usize> {
        let mut range = 0..timed.len();
        for Anchor { order, id } in &self.anchors {
            let Some(time) = self.table.time(*id) else { continue };
            let reach =
                if let Some(Within::Time(reach)) = order.within { reach } else { SignedDuration::MAX };
            let (back, ahead) = match order.relation {
                Relation::After if is_directed => (SignedDuration::ZERO, reach),
                Relation::Before if is_directed => (reach, SignedDuration::ZERO),
                _ => (reach, reach),
            };
            let start = timed.partition_point(|entry| time.duration_since(entry.time) > back);
            let end = timed.partition_point(|entry| entry.time.duration_since(time) <= ahead);
            range = overlap(range, start..end);
        }
        range
    }
}

/// The first and the last place in the anchor's stream that the order allows.
fn allowed_places(order: Order, anchor: Place) -> (Place, Place) {
    let lines = if let Some(Within::Lines(lines)) = order.within { lines } else { u64::MAX };
    let earliest = Place { row: anchor.row.saturating_sub(lines), offset: 0, is_object: false, ..anchor };
    let latest = Place { row: anchor.row.saturating_add(lines), offset: u64::MAX, is_object: true, ..anchor };
    match order.relation {
        Relation::After => (anchor, latest),
        Relation::Before => (earliest, anchor),
        Relation::Near => (earliest, latest),
    }
}
