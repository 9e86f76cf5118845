//! Decides a signature from the hits of its clauses.
//!
//! The search for one hit per clause runs up to twice. The first time it takes only what is certain;
//! if that finds a match, the signature matched. The second time it also takes what may be true; a match
//! then is inconclusive, and the first doubt on the way is the reason.

mod choices;
mod conditions;
mod count;
mod coverage;
mod decision;
mod fit;
mod index;
mod near_miss;
mod ordered;
mod search;
mod table;

use std::sync::atomic::Ordering;

use choices::Chooser;
pub use decision::{Decision, Verdict};
use search::{Mode, Searched, search};
pub use table::Collected;
use table::Table;

use super::tally::Spelling;
use crate::input::Options;

/// Listing every hit that takes part is a courtesy, so it gets only about this many steps per hit.
const LISTING_STEPS: u64 = 100;

pub fn decide<'a>(collected: Collected<'a>, options: &Options) -> Decision<'a> {
    if collected.signature.ruled_out_by(collected.facts).is_some() {
        return Decision::without_hits(Verdict::OutOfScope);
    }
    // A label has no clauses.
    if collected.tallies.first().is_none_or(|first| first.count == 0) {
        return Decision::without_hits(Verdict::NotMatched(0));
    }
    let mut decision = decide_on(Table::new(collected, Spelling::AsStored), options);
    if collected.tallies.iter().any(|tally| tally.keeps_both_spellings()) {
        let in_tests = decide_on(Table::new(collected, Spelling::TestOutput), options);
        match (&decision.verdict, &in_tests.verdict) {
            (Verdict::Matched, Verdict::Matched) => decision.rows.extend(in_tests.rows),
            (_, Verdict::Matched) => decision = in_tests,
            _ => {}
        }
    }
    decision
}

fn decide_on<'a>(table: Table<'a>, options: &Options) -> Decision<'a> {
    let chooser = Chooser::new(table);
    let table = &chooser.table;
    let steps = if options.progress.cancelled.load(Ordering::Relaxed) { 0 } else { options.max_steps };
    let mut certain = search(&chooser, Mode::Certain, steps);
    if certain.is_match {
        let is_cut_short = certain.is_cut_short || chooser.conditions.was_too_costly.get();
        mark_all_ways(&chooser, &mut certain, steps);
        return Decision { is_cut_short, ..Decision::with_hits(table, Verdict::Matched, &certain) };
    }
    let possible = search(&chooser, Mode::Possible, if certain.is_cut_short { 0 } else { steps });
    let is_cut_short = chooser.conditions.was_too_costly.get();
    match possible.doubt.clone() {
        Some((_, reason)) if table.tallies[0].overflowed => Decision::unjoined(table, reason),
        Some((clause, reason)) => Decision {
            undecided_clause: Some(clause),
            is_cut_short,
            ..Decision::with_hits(table, Verdict::Inconclusive(reason), &possible)
        },
        None if possible.is_cut_short => {
            let reason = format!(
                "joining its hits takes more than {} steps; add `same`, `within` or `files`, simplify `where`, or \
                 raise --max-steps",
                options.max_steps
            );
            Decision { is_cut_short: true, ..Decision::unjoined(table, reason) }
        }
        None => Decision {
            near_miss: near_miss::near_miss(&chooser, &possible.furthest),
            ..Decision::without_hits(Verdict::NotMatched(possible.furthest.len()))
        },
    }
}

/// The certain search stops at one hit of each later clause. The others that fit are evidence too.
fn mark_all_ways(chooser: &Chooser, certain: &mut Searched, steps: u64) {
    let table = &chooser.table;
    let clauses = &table.signature.clauses;
    if !(1..clauses.len()).any(|clause| table.keeps_hits(clause) && !clauses[clause].negated) {
        return;
    }
    let kept: usize = table.hits.iter().map(Vec::len).sum();
    let all = search(chooser, Mode::Exhaustive, steps.min(100_000 + LISTING_STEPS * kept as u64));
    for (mark, other) in certain.marks.iter_mut().flatten().zip(all.marks.iter().flatten()) {
        *mark |= other;
    }
}
