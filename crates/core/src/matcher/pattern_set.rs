//! All line patterns of a catalog, and the literals by which each is looked for.

use std::sync::Arc;

use super::experience::Spares;
use crate::prefilter::{Plan, Prefilter, Sample};
use crate::signature::{Alternative, Factor, Literal, Pattern};

/// Numbers one alternative of one pattern: `disk is full|out of stock` has two. The prefilter's tags are these.
pub type RouteId = u32;

#[derive(Debug)]
struct Route {
    pattern: u32,
    alternative: u32,
}

#[derive(Debug)]
pub struct PatternSet {
    patterns: Vec<Arc<Pattern>>,
    routes: Vec<Route>,
    /// The routes with no literal, which every line must try.
    pub unfiltered: Vec<RouteId>,
    pub plan: Plan,
    pub spares: Spares,
}

impl PatternSet {
    pub fn new(patterns: Vec<Arc<Pattern>>) -> Self {
        let mut routes = Vec::new();
        let mut unfiltered = Vec::new();
        for (pattern, id) in patterns.iter().zip(0..) {
            for (factors, alternative) in pattern.required.iter().zip(0..) {
                if factors.is_empty() {
                    unfiltered.push(routes.len() as RouteId);
                }
                routes.push(Route { pattern: id, alternative });
            }
        }
        // The first factor is the longest. A shorter one is chosen only if it fits the same plan.
        let longest =
            patterns.iter().flat_map(|pattern| &pattern.required).filter_map(|factors| factors.first());
        let plan = Plan::new(longest.flatten());
        Self { patterns, routes, unfiltered, plan, spares: Spares::default() }
    }

    pub fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    pub fn route_count(&self) -> usize {
        self.routes.len()
    }

    pub fn pattern(&self, id: usize) -> &Pattern {
        &self.patterns[id]
    }

    pub fn pattern_id(&self, route: RouteId) -> usize {
        self.routes[route as usize].pattern as usize
    }

    pub fn alternative(&self, route: RouteId) -> &Alternative {
        let Route { pattern, alternative } = self.routes[route as usize];
        &self.patterns[pattern as usize].required[alternative as usize]
    }

    pub fn chain(&self, route: RouteId) -> Option<&[Literal]> {
        let Route { pattern, alternative } = self.routes[route as usize];
        self.patterns[pattern as usize].chain(alternative as usize).map(Vec::as_slice)
    }

    pub fn cost(&self, factor: &Factor, sample: &Sample) -> u64 {
        factor.iter().map(|literal| self.plan.cost(literal, sample)).sum()
    }

    /// Looks for each route by the factor that the sample makes cheapest. `error: .* is corrupt` needs both of its
    /// literals, and in a log full of errors the second leads to far fewer lines.
    pub fn prefilter(&self, sample: &Sample) -> Prefilter {
        let mut literals = Vec::with_capacity(self.routes.len());
        for route in 0..self.routes.len() as RouteId {
            let cheapest = match &self.alternative(route)[..] {
                [only] => Some(only),
                several => several.iter().min_by_key(|factor| self.cost(factor, sample)),
            };
            for literal in cheapest.into_iter().flatten() {
                literals.push((literal, route));
            }
        }
        Prefilter::new(literals, self.plan, sample)
    }
}
