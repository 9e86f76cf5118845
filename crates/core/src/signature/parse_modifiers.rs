//! Reads a clause's modifiers, and checks what they refer to.

use globset::Glob;

use super::globs::Globs;
use super::reader::Reader;
use super::{ATTRIBUTES, Branch, Clause, Code, Condition, Count, Form, Order, Relation, Within};
use crate::text::words::advice;
use crate::text::yaml::Node;

/// The modifiers of one clause and of every `any` around it.
#[derive(Clone, Default)]
pub struct Modifiers<'n, 'a> {
    pub ignore_case: bool,
    /// The innermost `of`, `tool` and `step`, for a `failure`.
    pub selectors: [Option<&'n Node<'a>>; 3],
    files: Vec<Globs>,
    same: Vec<&'n Node<'a>>,
    orders: Vec<(Relation, usize)>,
    within: Option<(Within, &'n Node<'a>)>,
    conditions: Vec<Condition>,
    /// Whether a `count` applies, which gives `within` a meaning without an order.
    is_counted: bool,
}

impl Modifiers<'_, '_> {
    pub fn within(&self) -> Option<Within> {
        self.within.map(|(within, _)| within)
    }
}

impl Reader<'_> {
    /// Adds the modifiers of `node` to those that it inherits.
    pub(super) fn modifiers<'n, 'a>(
        &mut self,
        node: &'n Node<'a>,
        mut all: Modifiers<'n, 'a>,
        earlier: &[Clause],
    ) -> Modifiers<'n, 'a> {
        all.ignore_case = self.flag(node.get("ignore_case")).unwrap_or(all.ignore_case);
        for (selector, key) in all.selectors.iter_mut().zip(["of", "tool", "step"]) {
            *selector = node.get(key).or(*selector);
        }
        all.is_counted |= node.get("count").is_some();
        all.same.extend(node.get("same").map(Node::one_or_many).unwrap_or_default());
        let globs = self.each(node.get("files"), Self::glob);
        if !globs.is_empty() {
            all.files.push(Globs::new(globs));
        }
        for relation in [Relation::After, Relation::Before, Relation::Near] {
            let Some(target) = node.get(relation.key()) else { continue };
            // An order that cannot be resolved is still an order, as far as `within` is concerned.
            let clause = self.text(target).and_then(|name| self.earlier_hit(name, target, earlier));
            all.orders.push((relation, clause.unwrap_or(0)));
        }
        if let Some(node) = node.get("within") {
            all.within = self.distance(node).map(|within| (within, node));
        }
        if let Some(node) = node.get("where") {
            all.conditions.extend(self.condition(node, earlier));
        }
        all
    }

    fn glob(&mut self, node: &Node, text: &str) -> Option<(String, Glob)> {
        match Globs::parse_one(text) {
            Ok(glob) => Some((text.to_owned(), glob)),
            Err(fault) => {
                let message = format!("invalid glob: {}", fault.kind());
                self.refuse(Code::InvalidGlob, node, message, "write it like '**/journal*'")
            }
        }
    }

    fn distance(&mut self, node: &Node) -> Option<Within> {
        let help = "write it like 90s, 5m, 2h or 10 lines";
        let within = self.text(node).and_then(Within::parse);
        within.or_else(|| self.refuse(Code::InvalidDistance, node, "this is not a distance", help))
    }

    /// The position of the clause with this name.
    fn earlier_hit(&mut self, name: &str, node: &Node, earlier: &[Clause]) -> Option<usize> {
        let mut names = Vec::new();
        for (position, clause) in earlier.iter().enumerate().filter(|(_, clause)| !clause.negated) {
            if clause.name.as_deref() == Some(name) {
                return Some(position);
            }
            names.extend(clause.name.as_deref());
        }
        let help = if names.is_empty() {
            format!("give an earlier clause `name: {name}`")
        } else {
            advice(name, &names)
        };
        self.refuse(Code::UnknownName, node, format!("no earlier hit is named `{name}`"), help)
    }

    fn condition(&mut self, node: &Node, earlier: &[Clause]) -> Option<Condition> {
        let source = self.text(node)?;
        if self.prepared.is_some() {
            let hits =
                earlier.iter().filter(|clause| !clause.negated).filter_map(|clause| clause.name.as_deref());
            return Some(Condition::known_to_be_valid(source, &Vec::from_iter(hits.chain(["self", "run"]))));
        }
        let condition = match Condition::parse(source) {
            Ok(condition) => condition,
            Err(fault) => {
                let message = format!("invalid condition: {fault}");
                return self.refuse(
                    Code::InvalidCondition,
                    node,
                    message,
                    "see https://cel.dev for the syntax",
                );
            }
        };
        for name in condition.reads.keys().filter(|name| !matches!(name.as_str(), "self" | "run")) {
            self.earlier_hit(name, node, earlier);
        }
        Some(condition)
    }

    /// `value` is the form's own node.
    pub(super) fn branch(
        &mut self,
        form: Form,
        value: &Node,
        modifiers: Modifiers,
        earlier: &[Clause],
    ) -> Branch {
        if let Some((_, node)) = modifiers.within
            && modifiers.orders.is_empty()
            && !modifiers.is_counted
        {
            self.error(Code::InvalidClause, node, "`within` has nothing to measure")
                .help("add `after`, `before`, `near` or `count`");
        }
        if let Some(node) =
            modifiers.selectors.into_iter().flatten().next().filter(|_| !matches!(form, Form::Failure(_)))
        {
            self.error(
                Code::InvalidClause,
                node,
                "`of`, `tool` and `step` belong to a clause with `failure`",
            )
            .help("move it there");
        }
        let within = modifiers.within();
        let orders = modifiers.orders.iter().map(|&(relation, clause)| Order { relation, clause, within });
        Branch {
            same: modifiers.same.iter().filter_map(|node| self.shared_key(node, &form, earlier)).collect(),
            orders: orders.collect(),
            files: modifiers.files,
            conditions: modifiers.conditions,
            count: Count::ONE,
            span: value.span.clone(),
            form,
        }
    }

    fn shared_key(&mut self, node: &Node, form: &Form, earlier: &[Clause]) -> Option<String> {
        let key = self.text(node)?;
        if earlier.is_empty() {
            let message = "`same` has no earlier clause to compare with";
            return self.refuse(Code::InvalidClause, node, message, "put it on the later clause");
        }
        // A broken clause has no branches, and may have been meant to capture it.
        let is_captured_earlier = earlier
            .iter()
            .any(|clause| !clause.negated && (clause.branches.is_empty() || clause.has_capture(key)));
        let (message, help) = match (form.has_capture(key), is_captured_earlier) {
            _ if ATTRIBUTES.contains(&key) => return Some(key.to_owned()),
            (true, true) => return Some(key.to_owned()),
            (false, false) => {
                (format!("`{key}` is neither an attribute nor a capture"), advice(key, &ATTRIBUTES))
            }
            _ => (
                format!("only one side captures `{key}`"),
                format!("write `(?<{key}>...)` in this regex and in an earlier one"),
            ),
        };
        self.refuse(Code::UnknownName, node, message, help)
    }
}
