//! The hits of one signature, with the attributes that its join compares.

use std::cell::Cell;

use foldhash::HashMap;
use jiff::Timestamp;

use crate::input::Inventory;
use crate::log::time::{self, Stamp};
use crate::matcher::hit::Hit;
use crate::matcher::needs::Needs;
use crate::matcher::tally::{Spelling, Tally};
use crate::model::Facts;
use crate::signature::{ATTRIBUTES, Branch, Count, Signature};

/// Stands for the value of a key. Equal values have equal symbols.
pub type Symbol = u32;
pub const UNKNOWN: Symbol = 0;
/// The `test` of a hit outside any test, which equals nothing.
pub const NO_TEST: Symbol = 1;

/// For each clause so far, the index of its chosen hit. `None` if it has none to offer.
pub type Chosen = [Option<usize>];

/// One of the hits that a clause has kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct HitId {
    pub clause: usize,
    pub index: usize,
}

impl HitId {
    pub fn chosen_for(clause: usize, chosen: &Chosen) -> Option<Self> {
        Some(Self { clause, index: chosen[clause]? })
    }
}

/// What a scan found for one signature. The slices have an entry for each clause.
#[derive(Clone, Copy)]
pub struct Collected<'a> {
    pub signature: &'a Signature,
    pub needs: &'a [Needs],
    pub tallies: &'a [Tally],
    pub inventory: &'a Inventory,
    pub facts: &'a Facts,
}

pub struct Table<'a> {
    pub signature: &'a Signature,
    pub needs: &'a [Needs],
    pub tallies: &'a [Tally],
    pub inventory: &'a Inventory,
    pub facts: &'a Facts,
    /// Every name in a `same` of the signature.
    pub keys: Vec<&'a str>,
    /// For each clause, in the order of the run.
    pub hits: Vec<Vec<&'a Hit>>,
    times: Vec<Vec<Option<Timestamp>>>,
    /// For each clause, one symbol for each key of each hit.
    symbols: Vec<Vec<Symbol>>,
    pub steps_left: Cell<u64>,
}

impl<'a> Table<'a> {
    pub fn new(collected: Collected<'a>, spelling: Spelling) -> Self {
        let Collected { signature, needs, tallies, inventory, facts } = collected;
        let mut keys: Vec<&str> =
            signature.branches().flat_map(|branch| &branch.same).map(String::as_str).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut hits = Vec::new();
        for (clause, tally) in signature.clauses.iter().zip(tallies) {
            // One hit in either spelling is enough to break a plain `not`.
            let takes_both = clause.negated && clause.count == Count::ONE;
            hits.push(if takes_both { tally.kept.iter().collect() } else { tally.kept_in(spelling) });
        }
        let times = times_of(&hits, facts);
        let symbols = Vec::new();
        let steps_left = Cell::new(0);
        let mut table =
            Self { signature, needs, tallies, inventory, facts, keys, hits, times, symbols, steps_left };
        table.symbols = table.all_symbols();
        table
    }

    fn all_symbols(&self) -> Vec<Vec<Symbol>> {
        let mut known = HashMap::default();
        let mut symbols = vec![Vec::new(); self.hits.len()];
        for (clause, hits) in self.hits.iter().enumerate() {
            for index in 0..hits.len() {
                for key in &self.keys {
                    symbols[clause].push(self.intern(HitId { clause, index }, key, &mut known));
                }
            }
        }
        symbols
    }

    fn intern(&self, id: HitId, key: &str, known: &mut HashMap<String, Symbol>) -> Symbol {
        let source = &self.hit(id).source;
        let value = match key {
            "test" if source.test.is_none() => return NO_TEST,
            // Tests of one name in different classes or files are different tests.
            "test" => Some(format!("{:?}", source.id)),
            _ => self.value(id, key),
        };
        let next = NO_TEST + 1 + known.len() as Symbol;
        value.map_or(UNKNOWN, |value| *known.entry(value).or_insert(next))
    }

    pub fn hit(&self, id: HitId) -> &'a Hit {
        self.hits[id.clause][id.index]
    }

    pub fn time(&self, id: HitId) -> Option<Timestamp> {
        self.times[id.clause][id.index]
    }

    pub fn branch(&self, clause: usize, branch: usize) -> &'a Branch {
        &self.signature.clauses[clause].branches[branch]
    }

    /// An attribute or capture, as text.
    pub fn value(&self, id: HitId, name: &str) -> Option<String> {
        let hit = self.hit(id);
        match name {
            "file" => Some(hit.source.path.to_string()),
            "line" => Some(hit.line().to_string()),
            "text" => Some(hit.text.to_string()),
            "time" => self.time(id).map(|time| time.to_string()),
            "node" => hit.location(self.inventory).node,
            "namespace" => hit.location(self.inventory).namespace,
            "pod" => hit.location(self.inventory).pod,
            "container" => hit.location(self.inventory).container,
            "test" => hit.source.test.clone(),
            "object" => hit.object.as_ref().map(|object| object.value.to_string()),
            capture => hit.capture(capture).map(str::to_owned),
        }
    }

    pub fn symbol(&self, id: HitId, key: &str) -> Symbol {
        match self.keys.iter().position(|own| *own == key) {
            Some(position) => self.symbols[id.clause][id.index * self.keys.len() + position],
            None => UNKNOWN,
        }
    }

    /// The nearest earlier hit that has `key`: an attribute that is known for it, or a capture of its clause.
    ///
    /// For `same: node` on clause 2, that is the hit of clause 1. If its node is unknown, it is that of clause 0.
    pub fn provider(&self, key: &str, chosen: &Chosen) -> Option<HitId> {
        let is_attribute = ATTRIBUTES.contains(&key);
        for (position, clause) in self.signature.clauses[..chosen.len()].iter().enumerate().rev() {
            let id = HitId::chosen_for(position, chosen);
            let has_key = if is_attribute {
                id.is_some_and(|id| self.symbol(id, key) > NO_TEST)
            } else {
                clause.has_capture(key)
            };
            if has_key && !clause.negated {
                return id;
            }
        }
        None
    }

    /// The value that `same` asks for.
    pub fn wanted(&self, key: &str, chosen: &Chosen) -> Symbol {
        match self.provider(key, chosen) {
            Some(id) => self.symbol(id, key),
            None if key == "test" && self.has_every_hit(chosen) => NO_TEST,
            None => UNKNOWN,
        }
    }

    fn has_every_hit(&self, chosen: &Chosen) -> bool {
        chosen.iter().zip(&self.signature.clauses).all(|(index, clause)| index.is_some() || clause.negated)
    }

    pub fn keeps_hits(&self, clause: usize) -> bool {
        self.needs[clause].is_joined && !self.tallies[clause].overflowed
    }

    /// Whether any steps are left after these.
    pub fn spend(&self, steps: u64) -> bool {
        self.steps_left.update(|left| left.saturating_sub(steps));
        self.steps_left.get() > 0
    }
}

/// A stamp without a year takes it from the run's start, or else from the latest hit that has one.
fn times_of(hits: &[Vec<&Hit>], facts: &Facts) -> Vec<Vec<Option<Timestamp>>> {
    let mut latest = None;
    for hit in hits.iter().flatten() {
        if let Some(Stamp::Dated(time)) = hit.stamp {
            latest = latest.max(Some(time));
        }
    }
    let run_time = crate::model::Fact::Started.of(facts).and_then(time::moment).or(latest);
    hits.iter().map(|of_clause| of_clause.iter().map(|hit| hit.stamp?.resolve(run_time)).collect()).collect()
}
