//! The depth-first search for one hit per clause.

use foldhash::{HashMap, HashSet};

use super::fit::{Doubt, Fit};
use super::table::{Chosen, Table};
use crate::signature::{Count, Within};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Takes only what is known, and one way to complete each hit of the first clause.
    Certain,
    /// As `Certain`, but follows every way, to mark all the hits that take part.
    Exhaustive,
    /// Also takes what may be true.
    Possible,
}

/// Hits that fit, or may.
type Fitting<'t> = Box<dyn Iterator<Item = (usize, Option<Doubt>)> + 't>;

pub struct Search<'t, 'a> {
    table: &'t Table<'a>,
    mode: Mode,
    /// For each clause, the results of the search from there on, by all that those results depend on.
    memo: Vec<HashMap<Box<[u32]>, bool>>,
    /// For each clause, the earlier clauses and the keys that it or a later one looks at.
    dependencies: Vec<(Vec<usize>, Vec<&'a str>)>,
    is_match: bool,
    /// For each clause and hit, whether it is part of a match.
    pub marks: Vec<Vec<bool>>,
    /// The first match.
    pub witness: Vec<Option<usize>>,
    /// The earliest doubt about the first match, with its clause.
    pub doubt: Option<(usize, String)>,
    is_doubt_settled: bool,
    /// The furthest clause that failed, with the hits chosen before it.
    pub furthest: (usize, Vec<Option<usize>>),
    pub is_cut_short: bool,
}

impl<'t, 'a> Search<'t, 'a> {
    pub fn run(table: &'t Table<'a>, mode: Mode, steps: u64) -> Self {
        let clauses = &table.signature.clauses;
        let dependencies = (0..clauses.len()).map(|from| {
            let later = || crate::matcher::branches(&clauses[from..]);
            let named = (0..from)
                .filter(|&earlier| later().any(|branch| branch.looks_at(earlier, &clauses[earlier])));
            let keys = table
                .keys
                .iter()
                .copied()
                .filter(|key| later().any(|branch| branch.same.iter().any(|own| own == key)));
            (named.collect(), keys.collect())
        });
        let mut search = Self {
            table,
            mode,
            memo: vec![HashMap::default(); clauses.len()],
            dependencies: dependencies.collect(),
            is_match: false,
            marks: table.tallies.iter().map(|tally| vec![false; tally.kept.len()]).collect(),
            witness: Vec::new(),
            doubt: None,
            is_doubt_settled: false,
            furthest: (0, Vec::new()),
            is_cut_short: false,
        };
        table.steps_left.set(steps);
        search.is_match = search.solve(&mut Vec::new());
        search.is_cut_short = !table.spend(0);
        search
    }

    pub fn is_match(&self) -> bool {
        self.is_match
    }

    /// Whether the clauses after `chosen` can all hold.
    fn solve(&mut self, chosen: &mut Vec<Option<usize>>) -> bool {
        let (table, clause) = (self.table, chosen.len());
        if !table.spend(1) {
            return false;
        }
        let Some((named, keys)) = self.dependencies.get(clause) else {
            if self.witness.is_empty() {
                self.witness.clone_from(chosen);
            }
            return true;
        };
        // A result that depends on the hit just chosen will not be asked for again.
        let state: Option<Box<[u32]>> = (named.len() < clause || clause > 1).then(|| {
            let hits = named.iter().map(|&earlier| chosen[earlier].map_or(u32::MAX, |index| index as u32));
            hits.chain(keys.iter().map(|key| table.wanted(key, chosen))).collect()
        });
        if let Some(&known) = state.as_ref().and_then(|state| self.memo[clause].get(state)) {
            return known;
        }
        if clause > self.furthest.0 {
            self.furthest = (clause, chosen.clone());
        }
        let holds =
            if table.signature.clauses[clause].negated { self.absent(chosen) } else { self.present(chosen) };
        if let Some(state) = state.filter(|_| self.memo[clause].len() < Self::MOST_MEMOS) {
            self.memo[clause].insert(state, holds);
        }
        holds
    }

    const MOST_MEMOS: usize = 200_000;

    fn then(
        &mut self,
        chosen: &mut Vec<Option<usize>>,
        hit: Option<usize>,
        doubt: impl FnOnce() -> Option<String>,
    ) -> bool {
        chosen.push(hit);
        let holds = self.solve(chosen);
        chosen.pop();
        if holds && self.mode == Mode::Possible && !self.is_doubt_settled {
            self.doubt = doubt().map(|reason| (chosen.len(), reason)).or(self.doubt.take());
            self.is_doubt_settled = chosen.is_empty();
        }
        holds
    }

    fn has_enough(&self, clause: usize) -> bool {
        !self.table.slots[clause].is_joined
            && self.table.tallies[clause].count >= self.table.signature.clauses[clause].count.at_least as u64
    }

    fn present(&mut self, chosen: &mut Vec<Option<usize>>) -> bool {
        let (table, clause) = (self.table, chosen.len());
        if self.has_enough(clause) {
            return self.then(chosen, None, || None);
        }
        let mut holds = false;
        for (hit, doubt) in fitting(table, chosen, self.mode == Mode::Possible) {
            let before = chosen.clone();
            // A missing file is the more useful thing to say.
            let reason = || {
                doubt.map(|doubt| {
                    table
                        .blind_spot(clause, &before)
                        .filter(|_| clause > 0)
                        .unwrap_or_else(|| doubt.reason(clause))
                })
            };
            if self.then(chosen, Some(hit), reason) {
                (holds, self.marks[clause][hit]) = (true, true);
                if clause > 0 && self.mode != Mode::Exhaustive {
                    break;
                }
            }
        }
        let may_be_unseen =
            self.mode == Mode::Possible && !holds && (clause > 0 || table.tallies[0].overflowed);
        match may_be_unseen.then(|| table.blind_spot(clause, chosen)).flatten() {
            Some(reason) => self.then(chosen, None, || Some(reason)),
            None => holds,
        }
    }

    fn absent(&mut self, chosen: &mut Vec<Option<usize>>) -> bool {
        let (table, clause) = (self.table, chosen.len());
        if self.has_enough(clause)
            || (self.mode == Mode::Possible && fitting(table, chosen, false).next().is_some())
        {
            return false;
        }
        let doubt = match fitting(table, chosen, true).next() {
            Some(_) if self.mode != Mode::Possible => return false,
            Some((_, doubt)) => Some(doubt.unwrap_or(Doubt::Time).reason(clause)),
            None => table.blind_spot(clause, chosen),
        };
        (self.mode == Mode::Possible || doubt.is_none()) && self.then(chosen, None, || doubt)
    }
}

/// The hits of the next clause that fit `chosen`, if there are as many as it needs.
fn fitting<'t>(table: &'t Table, chosen: &Chosen, doubtful: bool) -> Fitting<'t> {
    let clause = chosen.len();
    let own = &table.signature.clauses[clause];
    let chosen = chosen.to_vec();
    let hits = own.branches.iter().enumerate().flat_map(move |(index, branch)| {
        let candidates =
            table.index(clause, index).candidates(table, &chosen, doubtful).take_while(|_| table.spend(1));
        let chosen = chosen.clone();
        let fits = candidates.filter_map(move |hit| match table.fit(clause, hit, &chosen) {
            Fit::Yes => Some((hit, None)),
            Fit::Unknown(doubt) if doubtful => Some((hit, Some(doubt))),
            _ => None,
        });
        counted(table, clause, Box::new(fits), branch.count, doubtful)
    });
    // Two branches may hit one line, which counts once.
    let mut seen = HashSet::default();
    let is_counted = own.branches.len() > 1 && own.count != Count::ONE;
    let distinct = hits.filter(move |(hit, _)| !is_counted || seen.insert(table.hit(clause, *hit).place()));
    counted(table, clause, Box::new(distinct), own.count, doubtful)
}

fn counted<'t>(
    table: &'t Table,
    clause: usize,
    mut hits: Fitting<'t>,
    count: Count,
    doubtful: bool,
) -> Fitting<'t> {
    if count == Count::ONE {
        return hits;
    }
    let mut enough: Vec<_> =
        hits.by_ref().take(if count.burst.is_some() { usize::MAX } else { count.at_least }).collect();
    if let Some(within) = count.burst {
        enough = in_bursts(table, clause, enough, count.at_least, within, doubtful);
    }
    if enough.len() < count.at_least {
        return Box::new(std::iter::empty());
    }
    // If it takes a doubtful hit to make the count, every hit is in doubt.
    let shared = enough.iter().find_map(|(_, doubt)| doubt.clone());
    Box::new(enough.into_iter().chain(hits).map(move |(hit, doubt)| (hit, doubt.or(shared.clone()))))
}

/// The hits that lie in some span with at least `needed` of them.
fn in_bursts(
    table: &Table,
    clause: usize,
    hits: Vec<(usize, Option<Doubt>)>,
    needed: usize,
    within: Within,
    doubtful: bool,
) -> Vec<(usize, Option<Doubt>)> {
    let time = |hit: usize| table.times[clause][hit];
    let by_time = matches!(within, Within::Time(_));
    let (mut hits, untimed): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|(hit, _)| !by_time || time(*hit).is_some());
    hits.sort_by_key(|(hit, _)| (time(*hit).filter(|_| by_time), *hit));
    let is_close =
        |first: usize, last: usize| match (within, table.hit(clause, first), table.hit(clause, last)) {
            (Within::Lines(lines), first, last) => {
                first.source.id == last.source.id && last.row - first.row <= lines
            }
            (Within::Time(reach), ..) => {
                time(first).zip(time(last)).is_some_and(|(first, last)| last.duration_since(first) <= reach)
            }
        };
    // Hits with no time may belong to any span.
    let untimed: Vec<_> =
        untimed.into_iter().filter(|_| doubtful).map(|(hit, _)| (hit, Some(Doubt::Time))).collect();
    let needed = needed.saturating_sub(untimed.len()).max(1);
    let (mut members, mut taken_to) = (untimed, 0);
    for (start, span) in
        hits.windows(needed).enumerate().filter(|(_, span)| is_close(span[0].0, span[needed - 1].0))
    {
        members.extend_from_slice(&span[taken_to.max(start) - start..]);
        taken_to = start + needed;
    }
    members.sort_by_key(|(hit, _)| *hit);
    members
}
