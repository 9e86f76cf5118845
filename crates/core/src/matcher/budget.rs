//! How much memory the hits that joins keep may take. What overflows does not depend on the order of the hits.

use std::sync::atomic::{AtomicUsize, Ordering};

/// What all threads have kept.
pub struct Budget {
    /// Each with whether it is a `context` clause's.
    by_slot: Vec<(AtomicUsize, bool)>,
    /// Of all `context` clauses. No more than `most` is counted for each.
    context: AtomicUsize,
    /// For one slot.
    most: usize,
}

impl Budget {
    pub fn new(are_context: impl Iterator<Item = bool>, most: usize) -> Self {
        let by_slot = are_context.map(|is_context| (AtomicUsize::new(0), is_context)).collect();
        Self { by_slot, context: AtomicUsize::new(0), most }
    }

    pub fn slots(&self) -> usize {
        self.by_slot.len()
    }

    pub fn spend(&self, slot: usize, bytes: usize) {
        let (kept, is_context) = &self.by_slot[slot];
        let before = kept.fetch_add(bytes, Ordering::Relaxed);
        if *is_context {
            self.context.fetch_add(bytes.min(self.most.saturating_sub(before)), Ordering::Relaxed);
        }
    }

    /// Many signatures have a generic line such as `FAILED` for their context, and a flood of those would be kept
    /// for each. So once such clauses have taken too much together, each gets only a quarter.
    pub fn is_exceeded(&self, slot: usize) -> bool {
        let (kept, is_context) = &self.by_slot[slot];
        let is_flooded = *is_context && self.context.load(Ordering::Relaxed) / 3 > self.most / 2;
        kept.load(Ordering::Relaxed) > if is_flooded { self.most / 4 } else { self.most }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn exceeded(hits: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
        let budget = Budget::new([true, true, true, false].into_iter(), 100);
        for (slot, bytes) in hits {
            if !budget.is_exceeded(slot) {
                budget.spend(slot, bytes);
            }
        }
        (0..4).map(|slot| budget.is_exceeded(slot)).collect()
    }

    #[test]
    fn a_flood_costs_only_the_large_context_clauses() {
        assert_eq!(exceeded([(0, 100), (1, 40), (2, 5), (3, 100)].into_iter()), [false; 4]);
        assert_eq!(exceeded([(0, 100), (1, 60), (2, 25), (3, 100)].into_iter()), [true, true, false, false]);
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(300))]
        #[test]
        fn the_order_does_not_matter(hits in prop::collection::vec((0..4usize, 1..40usize), 0..20)) {
            prop_assert_eq!(exceeded(hits.iter().copied()), exceeded(hits.iter().rev().copied()));
        }
    }
}
