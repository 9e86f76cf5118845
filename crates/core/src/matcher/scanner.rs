//! One thread's part of a scan: turns lines, tests and objects into hits.

use std::sync::Arc;

use super::hit::{Hit, Place};
use super::line::Line;
use super::needs::selects;
use super::objects;
use super::pattern_set::PatternSet;
use super::recorder::Recorder;
use super::search::Searcher;
use crate::input::{Block, Object, Outcome, Sink, Source, Test};
use crate::log::line;
use crate::log::time::{self, Stamp};
use crate::signature::{Form, Pattern};

pub struct Scanner<'a> {
    pub searcher: Searcher<'a>,
    pub recorder: Recorder<'a>,
    pub patterns: &'a PatternSet,
}

/// Works out place and time for the few lines of a block that have a hit, in one sweep.
struct Sweep<'t> {
    source: &'t Arc<Source>,
    block: &'t Block,
    /// How far lines have been counted, and the row there.
    counted_to: usize,
    row: u64,
    /// How far times have been looked for, and the last one before there.
    timed_to: usize,
    stamp: Option<Stamp>,
}

impl Sweep<'_> {
    fn place(&mut self, line: &Line) -> Place {
        self.row += line::newlines(&self.block.text()[self.counted_to..line.bounds.start]);
        self.counted_to = line.bounds.start;
        // All windows of a long line share one place.
        let offset = if self.block.is_window() { 0 } else { self.block.offset + line.bounds.start as u64 };
        Place { stream: self.source.id, row: self.row, offset, is_object: false }
    }

    /// The line's own time, or else that of the nearest line before it.
    fn stamp(&mut self, line: &Line) -> Option<Stamp> {
        let starts_line = self.block.repeated == 0;
        if starts_line && self.timed_to < line.bounds.end {
            self.stamp = line::last_stamp(&self.block.text()[self.timed_to..line.bounds.end]).or(self.stamp);
            self.timed_to = line.bounds.end;
        }
        self.stamp
    }

    /// Records a line that the pattern numbered `id` matches, for each branch that uses that pattern.
    fn record(&mut self, recorder: &mut Recorder, line: &Line, place: Place, id: usize, pattern: &Pattern) {
        let routing = recorder.routing;
        let source = self.source;
        for &target in &routing.users[id] {
            let needs = &routing.needs[target.slot];
            recorder.record(target, source, place, || {
                let mut hit = Hit::new(source, target.branch, line.text(), line.find(pattern)?, needs.text);
                (hit.row, hit.offset) = (place.row, place.offset);
                hit.note_neighbours(self.block.text(), line.bounds.clone());
                if needs.time {
                    hit.stamp = self.stamp(line);
                }
                if needs.is_joined {
                    hit.host = time::journal_host(line.text()).map(Box::from);
                }
                Some(hit)
            });
        }
    }
}

impl Sink for Scanner<'_> {
    fn lines(&mut self, source: &Arc<Source>, block: &Block) {
        if block.repeated == 0 {
            self.recorder.hit_here.clear();
        }
        let mut sweep = Sweep {
            source,
            block,
            counted_to: 0,
            row: block.first_line,
            timed_to: 0,
            stamp: block.time_before,
        };
        self.searcher.search(block, |line, ids| {
            if !block.is_window() {
                self.recorder.hit_here.clear();
            }
            let place = sweep.place(line);
            for &id in ids {
                sweep.record(&mut self.recorder, line, place, id, self.patterns.pattern(id));
            }
        });
    }

    fn test(&mut self, source: &Arc<Source>, test: &Test) {
        let recorder = &mut self.recorder;
        recorder.hit_here.clear();
        for &target in &recorder.routing.tests {
            if let Form::Test { name, flaky } = &recorder.branch(target).form
                && *flaky == (test.outcome == Outcome::Flaky)
                && let Some(found) = name.find(&test.name)
            {
                let hit = Hit::new(source, target.branch, &test.name, found, true);
                recorder.record(target, source, hit.place(), || Some(hit));
            }
        }
    }

    fn object(&mut self, source: &Arc<Source>, object: Object) {
        let recorder = &mut self.recorder;
        let object = Arc::new(object);
        // An object may end inside a long line, whose windows share this list.
        let hits_of_line = std::mem::take(&mut recorder.hit_here);
        for &(target, _) in recorder.routing.objects.get(&object.kind).into_iter().flatten() {
            if let Form::Object(form) = &recorder.branch(target).form
                && let Some((text, found)) = objects::describe_match(form, &object)
            {
                let hit = Hit {
                    row: object.line,
                    offset: object.number,
                    stamp: object.time().map(Stamp::Dated),
                    is_object: true,
                    object: Some(object.clone()),
                    ..Hit::new(source, target.branch, &text, found, false)
                };
                recorder.record(target, source, hit.place(), || Some(hit));
            }
        }
        recorder.hit_here = hits_of_line;
    }

    fn wants_time(&self, source: &Source) -> bool {
        self.recorder.routing.timed_lines.iter().any(|&target| selects(self.recorder.branch(target), source))
    }

    fn wants_object(&self, kind: &str, text: &[u8]) -> bool {
        let Some(targets) = self.recorder.routing.objects.get(kind) else { return false };
        let lower_case = text.to_ascii_lowercase();
        targets.iter().any(|(_, filter)| filter.may_match(&lower_case)) || objects::may_hide_words(text)
    }

    fn wants_nodes(&self) -> bool {
        self.recorder.routing.wants_nodes
    }
}
