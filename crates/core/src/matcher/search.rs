//! Finds, for every line of a block, the patterns that match it.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::experience::Experience;
use super::line::Line;
use super::pattern_set::{PatternSet, RouteId};
use super::routing::Checks;
use crate::input::Block;
use crate::log::line;
use crate::prefilter::{Candidate, Room, SLICE};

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
    experience: Experience,
    room: Box<Room>,
    candidates: Vec<Candidate>,
    /// The routes to try on the current line, each with where its literal was found.
    queue: Vec<Candidate>,
    routes: Vec<RouteState<'a>>,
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
        let spare = set.spares.lock().pop();
        Self {
            set,
            experience: spare.unwrap_or_else(|| Experience::new(set)),
            room: Room::new(),
            candidates: Vec::new(),
            queue: Vec::new(),
            routes: (0..set.route_count() as RouteId).map(|route| RouteState::new(set, route)).collect(),
            matched: Vec::new(),
            costs: vec![(0, Duration::ZERO); if profile { set.pattern_count() } else { 0 }],
        }
    }

    /// Calls `on_match` for each line that some pattern matches, in order, with the patterns' ids in order.
    pub fn search<'t>(&mut self, block: &'t Block, mut on_match: impl FnMut(&Line<'t>, &[usize])) {
        let text = block.text();
        self.experience.learn(self.set, text);
        let Experience { prefilter, sample, .. } = &mut self.experience;
        let prefilter = prefilter.take().unwrap_or_else(|| self.set.prefilter(sample));
        let mut candidates = std::mem::take(&mut self.candidates);
        let mut line_starts = line::all(text).map(|bounds| bounds.start).peekable();
        let mut current: Option<Range<usize>> = None;
        for start in (0..text.len()).step_by(SLICE) {
            prefilter.find(text, start, &mut self.room, &mut candidates);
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
        self.experience.prefilter = Some(prefilter);
        self.candidates = candidates;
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
        let decided =
            checks.get_or_insert_with(|| Checks::new(self.set, route, &self.experience.sample)).decide(line);
        decided.unwrap_or_else(|| line.matches(self.experience.pattern_to_run(self.set, id)))
    }
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        self.set.spares.lock().push(std::mem::take(&mut self.experience));
    }
}
