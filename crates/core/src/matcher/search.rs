//! Finds, for every line of a block, the patterns that match it.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::line::Line;
use super::pattern_set::{PatternSet, RouteId};
use super::routing::Checks;
use crate::input::Block;
use crate::log::line;
use crate::prefilter::{Candidate, Prefilter, SLICE, Sample};
use crate::signature::Pattern;

/// Less input than this is scanned sooner than it is learnt from.
const WORTH_LEARNING: u64 = 48 << 10;
const SAMPLE_PIECE: usize = 128;
/// Building the prefilter takes about as long as scanning this many bytes for each route.
const REBUILD_BYTES: u64 = 1000;
/// After this many lines, a regex is worth compiling again for speed.
const HEAVY_USE: u32 = 300;

/// What trying a route needs, in one place: a route is met so seldom that each look-up waits for the memory.
struct RouteState<'a> {
    pattern: u32,
    is_plain: bool,
    is_queued: bool,
    /// Built when it is first tried.
    checks: Option<Checks<'a>>,
}

pub struct Searcher<'a> {
    set: &'a PatternSet,
    prefilter: Option<Prefilter>,
    sample: Sample,
    bytes_seen: u64,
    relearn_at: u64,
    candidates: Vec<Candidate>,
    /// The routes to try on the current line, each with where its literal was found.
    queue: Vec<Candidate>,
    routes: Vec<RouteState<'a>>,
    /// For each pattern, how often its regex has run, and this thread's own copy of a heavily used one.
    uses: Vec<(u32, Option<Box<Pattern>>)>,
    matched: Vec<usize>,
    /// For each pattern, how many lines it was tried on and for how long. Empty unless profiling.
    pub costs: Vec<(u64, Duration)>,
}

impl RouteState<'_> {
    fn new(set: &PatternSet, route: RouteId) -> Self {
        let id = set.pattern_id(route);
        Self { pattern: id as u32, is_plain: set.pattern(id).is_plain(), is_queued: false, checks: None }
    }
}

impl<'a> Searcher<'a> {
    pub fn new(set: &'a PatternSet, profile: bool) -> Self {
        Self {
            set,
            prefilter: None,
            sample: set.plan.sample(),
            bytes_seen: 0,
            relearn_at: WORTH_LEARNING,
            candidates: Vec::new(),
            queue: Vec::new(),
            routes: (0..set.route_count() as RouteId).map(|route| RouteState::new(set, route)).collect(),
            uses: std::iter::repeat_with(|| (0, None)).take(set.pattern_count()).collect(),
            matched: Vec::new(),
            costs: vec![(0, Duration::ZERO); if profile { set.pattern_count() } else { 0 }],
        }
    }

    /// Calls `on_match` for each line that some pattern matches, in order, with the patterns' ids in order.
    pub fn search<'t>(&mut self, block: &'t Block, mut on_match: impl FnMut(&Line<'t>, &[usize])) {
        let text = block.text();
        self.learn(text);
        let mut prefilter = self.prefilter.take().unwrap_or_else(|| self.set.prefilter(&self.sample));
        let mut candidates = std::mem::take(&mut self.candidates);
        let mut line_starts = line::all(text).map(|bounds| bounds.start).peekable();
        let mut current: Option<Range<usize>> = None;
        for start in (0..text.len()).step_by(SLICE) {
            prefilter.find(text, start, &mut candidates);
            while !self.set.unfiltered.is_empty()
                && let Some(line_start) = line_starts.next_if(|&line_start| line_start < start + SLICE)
            {
                candidates.extend(self.set.unfiltered.iter().map(|&route| (line_start, route)));
            }
            candidates.sort_unstable_by_key(|(position, _)| *position);
            for (position, route) in candidates.drain(..) {
                let is_on_next_line = current.as_ref().is_none_or(|bounds| position > bounds.end);
                if is_on_next_line && let Some(finished) = current.replace(line::around(text, position)) {
                    self.try_queue(block, finished, &mut on_match);
                }
                if !std::mem::replace(&mut self.routes[route as usize].is_queued, true) {
                    self.queue.push((position, route));
                }
            }
        }
        if let Some(last) = current {
            self.try_queue(block, last, &mut on_match);
        }
        self.prefilter = Some(prefilter);
        self.candidates = candidates;
    }

    /// Samples ever more thinly, and has the prefilter rebuilt each time the input has grown eightfold.
    ///
    /// A small catalog takes a piece every 512 bytes at first, every 8 KiB once it has seen 1 MiB, and every 256 KiB
    /// from about 24 MiB on. So each doubling of the input adds about as much to the sample.
    fn learn(&mut self, text: &[u8]) {
        let before = self.bytes_seen;
        self.bytes_seen += text.len() as u64;
        if self.bytes_seen >= WORTH_LEARNING {
            // Few literals have little to gain from a large sample.
            let pieces_per_doubling = (self.set.route_count() as u64).clamp(192, 2048);
            let spacing =
                (before / pieces_per_doubling).clamp(4 * SAMPLE_PIECE as u64, 256 << 10).next_power_of_two();
            let first = (before.next_multiple_of(spacing) - before) as usize;
            for start in (first..text.len()).step_by(spacing as usize) {
                self.sample.add(&text[start..text.len().min(start + SAMPLE_PIECE)]);
            }
        }
        if self.bytes_seen >= self.relearn_at {
            let worth_a_rebuild = REBUILD_BYTES * self.set.route_count() as u64;
            self.relearn_at = self.bytes_seen + (7 * self.bytes_seen).max(worth_a_rebuild).min(256 << 20);
            self.prefilter = None;
        }
    }

    /// Tries the queued routes on the line that is stored at `bounds`.
    fn try_queue<'t>(
        &mut self,
        block: &'t Block,
        bounds: Range<usize>,
        on_match: &mut impl FnMut(&Line<'t>, &[usize]),
    ) {
        let line = Line::new(block, bounds);
        self.queue.sort_unstable_by_key(|(_, route)| *route);
        self.matched.clear();
        for index in 0..self.queue.len() {
            let (position, route) = self.queue[index];
            let own = &mut self.routes[route as usize];
            own.is_queued = false;
            let id = own.pattern as usize;
            if self.matched.last() == Some(&id) {
                continue;
            }
            let started = (!self.costs.is_empty()).then(Instant::now);
            let is_sure = own.is_plain && line.includes(position);
            if is_sure || self.matches(&line, route, id) {
                self.matched.push(id);
            }
            if let Some(started) = started {
                self.costs[id].0 += 1;
                self.costs[id].1 += started.elapsed();
            }
        }
        self.queue.clear();
        if !self.matched.is_empty() {
            on_match(&line, &self.matched);
        }
    }

    fn matches(&mut self, line: &Line, route: RouteId, id: usize) -> bool {
        let checks = &mut self.routes[route as usize].checks;
        let decided = checks.get_or_insert_with(|| Checks::new(self.set, route, &self.sample)).decide(line);
        decided.unwrap_or_else(|| line.matches(self.pattern_to_run(id)))
    }

    fn pattern_to_run(&mut self, id: usize) -> &Pattern {
        let (uses, own_copy) = &mut self.uses[id];
        *uses = uses.saturating_add(1);
        if *uses == HEAVY_USE {
            *own_copy = self.set.pattern(id).for_heavy_use().map(Box::new);
        }
        own_copy.as_deref().unwrap_or(self.set.pattern(id))
    }
}
