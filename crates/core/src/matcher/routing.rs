//! Which branches of which clauses each line, failure, test and object is offered to.

use std::sync::Arc;

use foldhash::HashMap;

use super::line::{Line, LiteralFinder};
use super::needs::{Needs, uses_attribute};
use super::objects::WordFilter;
use super::pattern_set::{PatternSet, RouteId};
use crate::prefilter::Sample;
use crate::signature::{Branch, Factor, Form, Pattern, Signature, Syntax};

/// One branch of one clause. A clause's slot is its number among all the clauses of the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub slot: usize,
    pub branch: usize,
}

#[derive(Debug, Default)]
pub struct Routing {
    /// For each slot, its signature and its position there.
    pub owners: Vec<(usize, usize)>,
    /// For each slot.
    pub needs: Vec<Needs>,
    /// The slot of each signature's first clause.
    pub first_slots: Vec<usize>,
    /// For each pattern, the branches that use it.
    pub users: Vec<Vec<Target>>,
    /// The line branches whose hits need their time.
    pub timed_lines: Vec<Target>,
    pub failures: Vec<Target>,
    pub tests: Vec<Target>,
    /// By kind.
    pub objects: HashMap<String, Vec<(Target, WordFilter)>>,
    pub wants_nodes: bool,
}

/// Numbers the patterns by their source, syntax and `ignore_case`, so that equal ones are searched for once.
type PatternIds<'a> = HashMap<(&'a str, Syntax, bool), usize>;

impl Routing {
    pub fn new(signatures: &[Signature]) -> (Self, PatternSet) {
        let mut routing = Self::default();
        let mut patterns = Vec::new();
        let mut ids = PatternIds::default();
        ids.reserve(signatures.len());
        for (index, signature) in signatures.iter().enumerate() {
            routing.first_slots.push(routing.owners.len());
            routing.wants_nodes |= uses_attribute(signature, "node");
            for (position, clause) in signature.clauses.iter().enumerate() {
                let slot = routing.owners.len();
                routing.owners.push((index, position));
                routing.needs.push(Needs::of(signature, position));
                for (number, branch) in clause.branches.iter().enumerate() {
                    routing.add(Target { slot, branch: number }, branch, &mut patterns, &mut ids);
                }
            }
        }
        (routing, PatternSet::new(patterns))
    }

    fn add<'a>(
        &mut self,
        target: Target,
        branch: &'a Branch,
        patterns: &mut Vec<Arc<Pattern>>,
        ids: &mut PatternIds<'a>,
    ) {
        match &branch.form {
            Form::Line(pattern) => {
                let key = (pattern.source.as_str(), pattern.syntax, pattern.ignore_case);
                let id = *ids.entry(key).or_insert(patterns.len());
                if id == patterns.len() {
                    patterns.push(pattern.clone());
                    self.users.push(Vec::new());
                }
                self.users[id].push(target);
                if self.needs[target.slot].time {
                    self.timed_lines.push(target);
                }
            }
            Form::Failure(_) => self.failures.push(target),
            Form::Test { .. } => self.tests.push(target),
            Form::Object(form) => {
                self.objects.entry(form.kind.clone()).or_default().push((target, WordFilter::new(form)));
            }
        }
    }
}

/// Decides most lines by a route's literals, which spares running its regex, and often compiling it.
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
        let chain = self.chain.as_ref()?;
        (!line.is_cut()).then(|| line.holds_in_order(chain))
    }
}

/// The regex is quicker than many searches, or than one that nearly always succeeds.
fn is_worth_checking(factor: &Factor) -> bool {
    factor.len() <= 8 && factor.iter().all(|literal| literal.bytes.len() > 1)
}
