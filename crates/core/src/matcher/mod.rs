//! Finds the hits of every clause in one pass over a run, then joins them into answers.
//!
//! A [`Matcher`] is compiled once and shared. Each thread has a `Scanner`, which looks for the
//! literals of all patterns at once (`prefilter`), confirms the few lines that have one (`search`) and
//! tallies the hits. When the input ends, `join` decides each signature.

mod budget;
mod experience;
mod hit;
mod join;
mod line;
mod needs;
mod objects;
mod pattern_set;
mod recorder;
mod routing;
mod scanner;
mod search;
mod tally;

use std::time::Duration;

use budget::Budget;
pub use hit::Hit;
use join::Collected;
pub use join::{Decision, Verdict};
use pattern_set::PatternSet;
pub use recorder::Recorder;
use routing::Routing;
use scanner::Scanner;
use search::Searcher;
use tally::{Tallies, Tally};

use crate::input::{self, Inventory, Options, Run, Sink};
use crate::model::Facts;
use crate::signature::Catalog;

#[derive(Debug)]
pub struct Matcher {
    pub catalog: Catalog,
    routing: Routing,
    patterns: PatternSet,
}

/// All that one pass over a run collected.
pub struct Scan {
    pub inventory: Inventory,
    pub facts: Facts,
    /// For each slot.
    tallies: Vec<Tally>,
    /// With [`Options::profile`]: for each signature, how many lines its patterns were tried on and for how long.
    costs: Vec<(u64, Duration)>,
}

impl Matcher {
    pub fn new(catalog: Catalog) -> Self {
        let (routing, patterns) = Routing::new(&catalog.signatures);
        Self { catalog, routing, patterns }
    }

    /// Each thread also feeds a sink from `new_sink`. `conclude` gets those, and records the failures that they found.
    pub fn scan_beside<S: Sink + Send, T>(
        &self,
        run: Run,
        options: &Options,
        new_sink: impl Fn() -> S + Sync,
        conclude: impl FnOnce(Vec<S>, &mut Recorder) -> T,
    ) -> (Scan, T) {
        let clauses = self.catalog.signatures.iter().flat_map(|signature| &signature.clauses);
        let budget = Budget::new(clauses.map(|clause| clause.is_context), options.max_kept);
        let (inventory, pairs) =
            input::read(run.entries, options, || (self.scanner(&budget, options), new_sink()));
        let mut recorders = Vec::new();
        let mut sinks = Vec::new();
        let mut costs = vec![(0, Duration::ZERO); self.catalog.signatures.len()];
        for (scanner, sink) in pairs {
            self.add_costs(&scanner.searcher, &mut costs);
            recorders.push(scanner.recorder);
            sinks.push(sink);
        }
        let mut recorder = recorders.pop().unwrap_or_else(|| self.scanner(&budget, options).recorder);
        let conclusion = conclude(sinks, &mut recorder);
        let tallies = recorders.into_iter().chain([recorder]).map(|own| own.tallies).collect();
        let facts: Facts =
            run.fallback_facts.into_iter().chain(inventory.claims.facts()).chain(run.facts).collect();
        (Scan { inventory, facts, tallies: Tallies::merged(tallies, &budget), costs }, conclusion)
    }

    pub fn wants_failures(&self) -> bool {
        !self.routing.failures.is_empty()
    }

    fn scanner<'a>(&'a self, budget: &'a Budget, options: &Options) -> Scanner<'a> {
        let tallies = Tallies::new(budget);
        Scanner {
            searcher: Searcher::new(&self.patterns, options.profile),
            recorder: Recorder::new(&self.catalog.signatures, &self.routing, tallies),
            patterns: &self.patterns,
        }
    }

    /// A pattern's cost counts for each signature that uses it.
    fn add_costs(&self, searcher: &Searcher, by_signature: &mut [(u64, Duration)]) {
        for (users, (lines, time)) in self.routing.users.iter().zip(&searcher.costs) {
            for target in users {
                let (signature, _) = self.routing.owners[target.slot];
                by_signature[signature].0 += lines;
                by_signature[signature].1 += *time;
            }
        }
    }

    /// Decides the signature at `index` of the catalog.
    pub fn decide<'a>(&'a self, index: usize, scan: &'a Scan, options: &Options) -> Decision<'a> {
        let signature = &self.catalog.signatures[index];
        let first_slot = self.routing.first_slots[index];
        let slots = first_slot..first_slot + signature.clauses.len();
        let needs = &self.routing.needs[slots.clone()];
        let tallies = &scan.tallies[slots];
        let Scan { inventory, facts, .. } = scan;
        join::decide(Collected { signature, needs, tallies, inventory, facts }, options)
    }

    /// How many hits a clause has before any join, and the first of them.
    pub fn hits<'a>(&self, index: usize, clause: usize, scan: &'a Scan) -> (u64, &'a [Hit]) {
        let tally = &scan.tallies[self.routing.first_slots[index] + clause];
        (tally.count, &tally.first)
    }

    /// For each signature, how many lines its patterns were tried on and for how long.
    pub fn costs(&self, scan: &Scan) -> Vec<(u64, Duration)> {
        scan.costs.clone()
    }
}
