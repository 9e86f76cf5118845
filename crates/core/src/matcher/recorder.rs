//! Decides whether a match is a new hit of its clause, and tallies it.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::hit::{Hit, Place};
use super::needs::selects;
use super::routing::{Routing, Target};
use super::tally::{Sighting, Tallies};
use crate::failure::Suspect;
use crate::input::{Source, StreamId};
use crate::signature::{Branch, Form, Signature};

pub struct Recorder<'a> {
    signatures: &'a [Signature],
    pub routing: &'a Routing,
    pub tallies: Tallies<'a>,
    /// The file that `selections` is about.
    file: StreamId,
    /// Whether each branch's `files` select that file.
    selections: HashMap<Target, bool>,
    /// The branches that have a hit on the current line, sorted. A long line spans several windows.
    pub hit_here: Vec<Target>,
}

impl<'a> Recorder<'a> {
    pub fn new(signatures: &'a [Signature], routing: &'a Routing, tallies: Tallies<'a>) -> Self {
        Self {
            signatures,
            routing,
            tallies,
            file: StreamId::default(),
            selections: HashMap::default(),
            hit_here: Vec::new(),
        }
    }

    pub fn branch(&self, target: Target) -> &'a Branch {
        let (signature, clause) = self.routing.owners[target.slot];
        &self.signatures[signature].clauses[clause].branches[target.branch]
    }

    /// `build` is called only if the hit will be remembered.
    pub fn record(
        &mut self,
        target: Target,
        source: &Source,
        place: Place,
        build: impl FnOnce() -> Option<Hit>,
    ) {
        let needs = self.routing.needs[target.slot];
        if needs.has_files && !self.is_selected(target, source) {
            return;
        }
        let Err(at) = self.hit_here.binary_search(&target) else { return };
        // The other branches of the clause would stand right beside this one.
        let neighbours = &self.hit_here[at.saturating_sub(1)..self.hit_here.len().min(at + 1)];
        let is_new = neighbours.iter().all(|other| other.slot != target.slot);
        self.hit_here.insert(at, target);
        let sighting =
            Sighting { place, is_new, is_joined: needs.is_joined, is_copy: place.is_copy_in(source) };
        self.tallies.add(target.slot, sighting, build);
    }

    /// Offers a failure that was found in the run to the `failure` clauses.
    pub fn failure(&mut self, source: &Arc<Source>, step: Option<&str>, failure: Suspect) {
        self.hit_here.clear();
        let text = LazyCell::new(|| failure.whole_message());
        for &target in &self.routing.failures {
            if let Form::Failure(form) = &self.branch(target).form
                && form.selects(failure.subject(), failure.tool(), step)
                && form.message.may_match(&text)
                && let Some(found) = form.message.find(&text)
            {
                let hit = Hit { row: failure.row(), ..Hit::new(source, target.branch, &text, found, true) };
                self.record(target, source, hit.place(), || Some(hit));
            }
        }
    }

    fn is_selected(&mut self, target: Target, source: &Source) -> bool {
        if self.file != source.id.file() {
            self.file = source.id.file();
            self.selections.clear();
        }
        let branch = self.branch(target);
        *self.selections.entry(target).or_insert_with(|| selects(branch, source))
    }
}
