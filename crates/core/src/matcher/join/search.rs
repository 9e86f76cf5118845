//! The depth-first search for one hit per clause.

use foldhash::HashMap;

use super::choices::Chooser;
use super::fit::Doubt;
use super::table::{Chosen, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Takes only what is known, and one way to complete each hit of the first clause.
    Certain,
    /// As `Certain`, but follows every way, to mark all the hits that take part.
    Exhaustive,
    /// Also takes what may be true.
    Possible,
}

#[derive(Default)]
pub struct Searched {
    pub is_match: bool,
    /// For each clause and hit, whether it is part of a match.
    pub marks: Vec<Vec<bool>>,
    /// The hits of the first match.
    pub first_match: Vec<Option<usize>>,
    /// The earliest doubt about the first match, with its clause.
    pub doubt: Option<(usize, String)>,
    /// The hits chosen before the furthest clause that was reached.
    pub furthest: Vec<Option<usize>>,
    /// Whether the steps ran out.
    pub is_cut_short: bool,
}

struct Search<'s, 'a> {
    chooser: &'s Chooser<'a>,
    mode: Mode,
    /// The hits on the way to the clause that is being tried.
    chosen: Vec<Option<usize>>,
    /// For each clause.
    memos: Vec<Memo<'a>>,
    result: Searched,
    /// Whether the first match has been followed back to the first clause.
    is_doubt_settled: bool,
}

pub fn search(chooser: &Chooser, mode: Mode, steps: u64) -> Searched {
    let table = &chooser.table;
    table.steps_left.set(steps);
    let marks = table.hits.iter().map(|hits| vec![false; hits.len()]).collect();
    let mut search = Search {
        chooser,
        mode,
        chosen: Vec::new(),
        memos: (0..table.hits.len()).map(|from| Memo::new(table, from)).collect(),
        result: Searched { marks, ..Searched::default() },
        is_doubt_settled: false,
    };
    let is_match = search.rest_holds();
    Searched { is_match, is_cut_short: table.steps_left.get() == 0, ..search.result }
}

impl Search<'_, '_> {
    /// Whether the clauses after `chosen` can all hold.
    fn rest_holds(&mut self) -> bool {
        let table = &self.chooser.table;
        let clause = self.chosen.len();
        if !table.spend(1) {
            return false;
        }
        let Some(memo) = self.memos.get(clause) else {
            if self.result.first_match.is_empty() {
                self.result.first_match.clone_from(&self.chosen);
            }
            return true;
        };
        let situation = memo.situation(table, &self.chosen);
        if let Some(situation) = &situation
            && let Some(&holds) = memo.answers.get(situation)
        {
            return holds;
        }
        if clause > self.result.furthest.len() {
            self.result.furthest.clone_from(&self.chosen);
        }
        let holds =
            if table.signature.clauses[clause].negated { self.try_absence() } else { self.try_hits() };
        let answers = &mut self.memos[clause].answers;
        if let Some(situation) = situation
            && answers.len() < MOST_ANSWERS
        {
            answers.insert(situation, holds);
        }
        holds
    }

    /// Whether the rest holds with this hit for the next clause. If so, `doubt` may be asked why that is not certain.
    fn rest_holds_with(&mut self, hit: Option<usize>, doubt: impl FnOnce(&Self) -> Option<String>) -> bool {
        self.chosen.push(hit);
        let holds = self.rest_holds();
        self.chosen.pop();
        if holds && self.mode == Mode::Possible && !self.is_doubt_settled {
            // The way back passes the clauses from last to first, so the earliest doubt stays.
            if let Some(reason) = doubt(self) {
                self.result.doubt = Some((self.chosen.len(), reason));
            }
            self.is_doubt_settled = self.chosen.is_empty();
        }
        holds
    }

    /// A clause that is not joined has only a count.
    fn has_enough_unjoined(&self) -> bool {
        let table = &self.chooser.table;
        let clause = self.chosen.len();
        !table.needs[clause].is_joined
            && table.tallies[clause].count >= table.signature.clauses[clause].count.at_least as u64
    }

    fn try_hits(&mut self) -> bool {
        let chooser = self.chooser;
        let clause = self.chosen.len();
        if self.has_enough_unjoined() {
            return self.rest_holds_with(None, |_| None);
        }
        let mut holds = false;
        for choice in chooser.choices(&self.chosen, self.mode == Mode::Possible) {
            if self.rest_holds_with(Some(choice.id.index), |search| Some(search.reason(&choice.doubt?))) {
                holds = true;
                self.result.marks[clause][choice.id.index] = true;
                if clause > 0 && self.mode != Mode::Exhaustive {
                    break;
                }
            }
        }
        // A signature is never inconclusive for want of its first hit, unless that was seen and could not be kept.
        let may_be_unseen = clause > 0 || chooser.table.tallies[0].overflowed;
        if !holds
            && self.mode == Mode::Possible
            && may_be_unseen
            && let Some(reason) = chooser.blind_spot(&self.chosen)
        {
            return self.rest_holds_with(None, |_| Some(reason));
        }
        holds
    }

    /// Why a hit of the next clause is in doubt. If a file is missing too, that is the more useful thing to say.
    fn reason(&self, doubt: &Doubt) -> String {
        let clause = self.chosen.len();
        self.chooser.blind_spot(&self.chosen).filter(|_| clause > 0).unwrap_or_else(|| doubt.reason(clause))
    }

    fn try_absence(&mut self) -> bool {
        let chooser = self.chooser;
        let clause = self.chosen.len();
        if self.has_enough_unjoined() {
            return false;
        }
        if self.mode != Mode::Possible {
            let is_surely_absent = chooser.choices(&self.chosen, true).next().is_none()
                && chooser.blind_spot(&self.chosen).is_none();
            return is_surely_absent && self.rest_holds_with(None, |_| None);
        }
        if chooser.choices(&self.chosen, false).next().is_some() {
            return false;
        }
        let doubt = match chooser.choices(&self.chosen, true).next() {
            Some(choice) => Some(choice.doubt.unwrap_or(Doubt::Time).reason(clause)),
            None => chooser.blind_spot(&self.chosen),
        };
        self.rest_holds_with(None, |_| doubt)
    }
}

const MOST_ANSWERS: usize = 200_000;

/// The chosen hits and the symbols that an answer depends on.
type Situation = Box<[u32]>;

/// Remembers whether the clauses from some point on can hold.
///
/// That depends only on what those clauses look at. If clause 2 has `same: node` and no order, then a thousand ways to
/// choose hits for clauses 0 and 1 on one node all lead to the same answer, and clause 2 is searched once.
struct Memo<'a> {
    /// The earlier clauses that it or a later one names.
    named: Vec<usize>,
    /// The keys in the `same` of it or a later one.
    keys: Vec<&'a str>,
    answers: HashMap<Situation, bool>,
}

impl<'a> Memo<'a> {
    fn new(table: &Table<'a>, from: usize) -> Self {
        let (earlier, later) = table.signature.clauses.split_at(from);
        let branches: Vec<_> = later.iter().flat_map(|clause| &clause.branches).collect();
        let mut named: Vec<usize> = (0..from).collect();
        named.retain(|&position| branches.iter().any(|branch| branch.looks_at(position, &earlier[position])));
        let mut keys = table.keys.clone();
        keys.retain(|key| branches.iter().any(|branch| branch.same.iter().any(|own| own == key)));
        Self { named, keys, answers: HashMap::default() }
    }

    /// `None` if it cannot come again: each hit of the first clause is tried once.
    fn situation(&self, table: &Table, chosen: &Chosen) -> Option<Situation> {
        if chosen.len() <= 1 && self.named.len() == chosen.len() {
            return None;
        }
        let hits = self.named.iter().map(|&clause| chosen[clause].map_or(u32::MAX, |index| index as u32));
        Some(hits.chain(self.keys.iter().map(|key| table.wanted(key, chosen))).collect())
    }
}
