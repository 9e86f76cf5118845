//! How much memory the hits that joins keep may take. What overflows does not depend on the order of the hits.

use std::sync::atomic::{AtomicUsize, Ordering};

/// What all threads have kept.
pub struct Budget {
    by_slot: Vec<AtomicUsize>,
    /// Of each slot, no more than `most` is counted here.
    total: AtomicUsize,
    /// For one slot.
    most: usize,
}

impl Budget {
    pub fn new(slots: usize, most: usize) -> Self {
        Self { by_slot: (0..slots).map(|_| AtomicUsize::new(0)).collect(), total: AtomicUsize::new(0), most }
    }

    pub fn slots(&self) -> usize {
        self.by_slot.len()
    }

    pub fn spend(&self, slot: usize, bytes: usize) {
        let before = self.by_slot[slot].fetch_add(bytes, Ordering::Relaxed);
        self.total.fetch_add(bytes.min(self.most.saturating_sub(before)), Ordering::Relaxed);
    }

    /// Many clauses may match the same flood of lines, so each gets only a quarter once all have taken too much.
    pub fn is_exceeded(&self, slot: usize) -> bool {
        let is_flooded = self.total.load(Ordering::Relaxed) / 3 > self.most / 2;
        self.by_slot[slot].load(Ordering::Relaxed) > if is_flooded { self.most / 4 } else { self.most }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn exceeded(hits: impl Iterator<Item = (usize, usize)>) -> Vec<bool> {
        let budget = Budget::new(4, 100);
        for (slot, bytes) in hits {
            if !budget.is_exceeded(slot) {
                budget.spend(slot, bytes);
            }
        }
        (0..4).map(|slot| budget.is_exceeded(slot)).collect()
    }

    #[test]
    fn a_flood_costs_only_the_large_clauses() {
        assert_eq!(exceeded([(0, 100), (1, 40), (2, 5)].into_iter()), [false; 4]);
        assert_eq!(exceeded([(0, 100), (1, 60), (2, 25)].into_iter()), [true, true, false, false]);
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(300))]
        #[test]
        fn the_order_does_not_matter(hits in prop::collection::vec((0..4usize, 1..40usize), 0..20)) {
            prop_assert_eq!(exceeded(hits.iter().copied()), exceeded(hits.iter().rev().copied()));
        }
    }
}
