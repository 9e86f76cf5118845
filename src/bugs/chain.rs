//! Follows duplicate marks, which may lead in a circle or to a bug that is not stored.

use std::collections::{HashMap, HashSet};

use super::Shelf;
use crate::model::bug::Bug;
use crate::store::Failure;

pub struct Chain {
    /// From the first bug on, each once.
    pub bugs: Vec<Bug>,
    /// The bug that the last one's mark returns to.
    pub cycle_start: Option<usize>,
    /// The id in the last one's mark, if no such bug is known.
    pub missing: Option<String>,
}

impl Chain {
    /// The last known bug. In a cycle it is the oldest, wherever the cycle was entered.
    pub fn original(&self) -> &Bug {
        let last = self.bugs.len() - 1;
        let ends = self.bugs[self.cycle_start.unwrap_or(last)..].iter();
        ends.min_by_key(|bug| (bug.created.is_none(), bug.created, &bug.id)).unwrap_or(&self.bugs[last])
    }
}

impl Shelf<'_> {
    pub(super) fn chain(self, first: Bug) -> Result<Chain, Failure> {
        let mut places = HashMap::from([(first.id.clone(), 0)]);
        let mut chain = Chain { bugs: vec![first], cycle_start: None, missing: None };
        while let Some(id) = chain.bugs.last().and_then(|bug| bug.duplicate_of.clone()) {
            let Some((_, next)) = self.find_typed(&id)? else {
                return Ok(Chain { missing: Some(id), ..chain });
            };
            if let Some(place) = places.insert(next.id.clone(), chain.bugs.len()) {
                return Ok(Chain { cycle_start: Some(place), ..chain });
            }
            chain.bugs.push(next);
        }
        Ok(chain)
    }

    /// Its duplicates and theirs.
    pub(super) fn duplicates(self, id: &str) -> Result<Vec<Bug>, Failure> {
        let Some(stored) = self.stored else { return Ok(Vec::new()) };
        let (mut found, mut waiting) = (Vec::new(), vec![id.to_owned()]);
        let mut seen = HashSet::from([id.to_owned()]);
        while let Some(original) = waiting.pop() {
            for (_, bug) in stored.duplicates_of(&original)? {
                if seen.insert(bug.id.clone()) {
                    waiting.push(bug.id.clone());
                    found.push(bug);
                }
            }
        }
        Ok(found)
    }
}
