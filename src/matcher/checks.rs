//! Decides most lines by a route's literals, which spares running its regex, and often compiling it.

use super::line::{Line, LiteralFinder};
use super::pattern_set::{PatternSet, RouteId};
use crate::prefilter::Sample;
use crate::signature::Factor;

pub struct Checks<'a> {
    /// The rarest comes last, since it is probably the one that the prefilter has found.
    factors: Box<[Vec<LiteralFinder<'a>>]>,
    chain: Option<Box<[LiteralFinder<'a>]>>,
}

impl<'a> Checks<'a> {
    pub fn new(set: &'a PatternSet, route: RouteId, sample: &Sample) -> Self {
        let all = set.alternative(route);
        let mut factors: Vec<&Factor> =
            all.iter().filter(|factor| all.len() > 1 && is_worth_checking(factor)).collect();
        factors.sort_by_cached_key(|factor| set.cost(factor, sample));
        if !factors.is_empty() {
            factors.rotate_left(1);
        }
        Self {
            factors: factors.iter().map(|factor| factor.iter().map(LiteralFinder::new).collect()).collect(),
            chain: set.chain(route).map(|chain| chain.iter().map(LiteralFinder::new).collect()),
        }
    }

    /// Whether the route matches the line, or `None` if only its regex can tell.
    #[inline]
    pub fn decide(&self, line: &Line) -> Option<bool> {
        if !self.factors.iter().all(|factor| factor.iter().any(|literal| line.holds(literal))) {
            return Some(false);
        }
        Some(line.holds_in_order(self.chain.as_ref().filter(|_| !line.is_cut())?))
    }
}

/// The regex is quicker than many searches, or than one that nearly always succeeds.
fn is_worth_checking(factor: &Factor) -> bool {
    factor.len() <= 8 && factor.iter().all(|literal| literal.bytes.len() > 1)
}
