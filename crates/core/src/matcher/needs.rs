//! Works out what a scan must remember of a clause's hits.

use crate::input::Source;
use crate::signature::{ATTRIBUTES, Branch, Clause, Count, Order, Signature, Within};

#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// Whether all its hits must be kept. For any other clause, counting them is enough.
    pub is_joined: bool,
    pub has_files: bool,
    pub time: bool,
    /// Whether a hit must keep its whole line.
    pub text: bool,
}

impl Needs {
    pub fn of(signature: &Signature, position: usize) -> Self {
        let clause = &signature.clauses[position];
        Self {
            is_joined: clause.count.burst.is_some()
                || clause.branches.iter().any(chooses_among_hits)
                || (!clause.negated && is_looked_back_at(signature, position)),
            has_files: clause.branches.iter().any(|branch| !branch.files.is_empty()),
            time: uses_attribute(signature, "time")
                || measures_time(clause)
                || is_timed_from(signature, position),
            text: uses_attribute(signature, "text"),
        }
    }
}

/// Whether the branch's `files` take in this file.
pub fn selects(branch: &Branch, source: &Source) -> bool {
    branch.files.iter().all(|globs| source.is_selected_by(|path| globs.selects(path)))
}

pub fn uses_attribute(signature: &Signature, attribute: &str) -> bool {
    signature.branches().any(|branch| {
        branch.same.iter().any(|key| key == attribute)
            || branch.conditions.iter().any(|condition| condition.needs(attribute))
    })
}

fn chooses_among_hits(branch: &Branch) -> bool {
    !branch.same.is_empty()
        || !branch.orders.is_empty()
        || !branch.conditions.is_empty()
        || branch.count != Count::ONE
}

/// Whether a later clause names this one, or may compare a key with it.
fn is_looked_back_at(signature: &Signature, position: usize) -> bool {
    let clause = &signature.clauses[position];
    let mut later = signature.clauses[position + 1..].iter().flat_map(|later| &later.branches);
    later.any(|branch| {
        branch.looks_at(position, clause)
            || branch.same.iter().any(|key| ATTRIBUTES.contains(&key.as_str()) || clause.has_capture(key))
    })
}

fn is_timed_burst(count: Count) -> bool {
    matches!(count.burst, Some(Within::Time(_)))
}

fn measures_time(clause: &Clause) -> bool {
    let is_timed = |own: &Branch| is_timed_burst(own.count) || own.orders.iter().any(Order::may_go_by_time);
    is_timed_burst(clause.count) || clause.branches.iter().any(is_timed)
}

fn is_timed_from(signature: &Signature, position: usize) -> bool {
    let mut orders = signature.branches().flat_map(|branch| &branch.orders);
    orders.any(|order| order.clause == position && order.may_go_by_time())
}
