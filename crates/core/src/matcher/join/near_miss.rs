//! Says why a clause that has hits still fails.

use super::choices::Chooser;
use super::fit::{Fit, Misfit};
use super::table::{Chosen, HitId, Table};
use crate::log::mask::mask;
use crate::matcher::hit::Hit;
use crate::signature::Order;

const MOST_TRIED: usize = 2000;

/// The hit of the clause after `chosen` that came closest, and what is wrong with it.
pub fn near_miss<'a>(chooser: &Chooser<'a>, chosen: &Chosen) -> Option<(&'a Hit, String)> {
    let table = &chooser.table;
    let clause = chosen.len();
    let is_negated = table.signature.clauses[clause].negated;
    let mut closest: Option<(HitId, Misfit)> = None;
    let mut fitting = None;
    for index in 0..table.hits[clause].len().min(MOST_TRIED) {
        let id = HitId { clause, index };
        match chooser.fit(id, chosen) {
            Fit::No(misfit) if closest.is_none_or(|(_, best)| misfit > best) => closest = Some((id, misfit)),
            Fit::No(_) => {}
            Fit::Unknown(_) if is_negated => {}
            Fit::Yes | Fit::Unknown(_) => {
                fitting = Some(table.hit(id));
                break;
            }
        }
    }
    if !is_negated
        && fitting.is_none()
        && let Some((id, misfit)) = closest
    {
        return Some((table.hit(id), mask(&what_is_wrong(table, id, misfit, chosen))));
    }
    let hit = fitting.or(table.tallies[clause].first.first())?;
    if is_negated {
        return Some((hit, "`not` forbids this hit".to_owned()));
    }
    let needed =
        table.signature.clauses[clause].count.at_least.max(table.branch(clause, hit.branch).count.at_least);
    Some((hit, format!("too few hits fit, or they lie too far apart; `count` asks for {needed}")))
}

fn what_is_wrong(table: &Table, id: HitId, misfit: Misfit, chosen: &Chosen) -> String {
    let branch = table.branch(id.clause, table.hit(id).branch);
    match misfit {
        Misfit::Key(position) => {
            let key = &branch.same[position];
            let own = shown(table, Some(id), key);
            let earlier = shown(table, table.provider(key, chosen), key);
            format!("its {key} is {own}, and the earlier hit's is {earlier}")
        }
        Misfit::Order(position) => {
            let order = &branch.orders[position];
            format!("it is not {} `{}`", order.relation.key(), anchor_name(table, order))
        }
        Misfit::Distance(position) => {
            format!("it is too far from `{}`", anchor_name(table, &branch.orders[position]))
        }
        Misfit::Condition(position) => {
            format!("this condition is false for it: {}", branch.conditions[position].source.trim())
        }
    }
}

fn shown(table: &Table, id: Option<HitId>, key: &str) -> String {
    id.and_then(|id| table.value(id, key)).map_or("none".to_owned(), |value| format!("`{value}`"))
}

fn anchor_name<'a>(table: &Table<'a>, order: &Order) -> &'a str {
    table.signature.clauses[order.clause].name.as_deref().unwrap_or_default()
}
