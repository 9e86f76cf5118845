//! The `count` modifier: enough hits, and with `within`, enough of them close together.

use super::fit::Doubt;
use super::table::{HitId, Table};
use crate::signature::{Count, Within};

/// A hit that fits, or that may fit if there is a doubt.
#[derive(Clone)]
pub struct Choice {
    pub id: HitId,
    pub doubt: Option<Doubt>,
}

pub type Choices<'t> = Box<dyn Iterator<Item = Choice> + 't>;

/// All of `choices` if they make the count, else none.
pub fn counted<'t>(table: &Table, mut choices: Choices<'t>, count: Count, doubtful: bool) -> Choices<'t> {
    if count == Count::ONE {
        return choices;
    }
    let enough: Vec<Choice> = match count.burst {
        Some(within) => in_bursts(table, choices.by_ref().collect(), count.at_least, within, doubtful),
        None => choices.by_ref().take(count.at_least).collect(),
    };
    if enough.len() < count.at_least {
        return Box::new(std::iter::empty());
    }
    // If it takes a doubtful hit to make the count, every hit is in doubt.
    let shared = enough.iter().find_map(|choice| choice.doubt.clone());
    let all = enough.into_iter().chain(choices);
    Box::new(all.map(move |own| Choice { doubt: own.doubt.or(shared.clone()), ..own }))
}

/// The hits that lie in some span with at least `needed` of them.
///
/// For 3 within 10 seconds, hits at 0, 4, 9, 12 and 40 have the windows 0-9, 4-12 and 9-40. The first two are short
/// enough, so all but the last hit take part.
fn in_bursts(
    table: &Table,
    choices: Vec<Choice>,
    needed: usize,
    within: Within,
    doubtful: bool,
) -> Vec<Choice> {
    let goes_by_time = matches!(within, Within::Time(_));
    let mut placed = Vec::new();
    let mut members = Vec::new();
    for choice in choices {
        if !goes_by_time || table.time(choice.id).is_some() {
            placed.push(choice);
        } else if doubtful {
            // A hit with no time may belong to any span.
            members.push(Choice { doubt: Some(Doubt::Time), ..choice });
        }
    }
    placed.sort_by_key(|choice| (table.time(choice.id).filter(|_| goes_by_time), choice.id.index));
    let needed = needed.saturating_sub(members.len()).max(1);
    let mut taken_to = 0;
    for (start, window) in placed.windows(needed).enumerate() {
        if is_within(table, window[0].id, window[needed - 1].id, within) {
            members.extend_from_slice(&placed[taken_to.max(start)..start + needed]);
            taken_to = start + needed;
        }
    }
    members.sort_by_key(|choice| choice.id.index);
    members
}

fn is_within(table: &Table, first: HitId, last: HitId, within: Within) -> bool {
    match within {
        Within::Lines(lines) => {
            let first = table.hit(first);
            let last = table.hit(last);
            first.source.id == last.source.id && last.row - first.row <= lines
        }
        Within::Time(reach) => {
            let times = table.time(first).zip(table.time(last));
            times.is_some_and(|(first, last)| last.duration_since(first) <= reach)
        }
    }
}
