//! The clauses of a signature, with every `any` flattened into branches.

use std::ops::Range;
use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::Value;

use super::globs::Globs;
use super::{Condition, Pattern};

#[derive(Debug)]
pub struct Clause {
    pub name: Option<String>,
    pub negated: bool,
    /// Whether its hits only say that the rest applies, and so explain no failure.
    pub is_context: bool,
    /// One, unless the clause is an `any`.
    pub branches: Vec<Branch>,
    pub count: Count,
    pub span: Range<usize>,
}

impl Clause {
    pub fn has_capture(&self, name: &str) -> bool {
        self.branches.iter().any(|branch| branch.form.has_capture(name))
    }
}

/// One way for a clause to get a hit, with its own modifiers and those of every `any` around it.
#[derive(Debug)]
pub struct Branch {
    pub form: Form,
    /// Each of these must select the file.
    pub files: Vec<Globs>,
    pub same: Vec<String>,
    pub orders: Vec<Order>,
    pub conditions: Vec<Condition>,
    pub count: Count,
    /// The pattern or kind, in the signature's file.
    pub span: Range<usize>,
}

impl Branch {
    /// Whether an order or a condition names the earlier `clause`, which stands at `position`.
    pub fn looks_at(&self, position: usize, clause: &Clause) -> bool {
        let is_read = |name| self.conditions.iter().any(|condition| condition.reads.contains_key(name));
        self.orders.iter().any(|order| order.clause == position) || clause.name.iter().any(is_read)
    }

    pub fn globs(&self) -> Vec<&str> {
        self.files.iter().flat_map(|globs| &globs.written).map(String::as_str).collect()
    }
}

#[derive(Debug)]
pub enum Form {
    Line(Arc<Pattern>),
    Failure(Box<FailureForm>),
    Test { name: Pattern, flaky: bool },
    Object(ObjectForm),
}

impl Form {
    pub fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Line(pattern) => vec![pattern],
            Self::Failure(failure) => [&failure.message].into_iter().chain(&failure.step).collect(),
            Self::Test { name, .. } => vec![name],
            Self::Object(object) => object.fields.iter().filter_map(Field::pattern).collect(),
        }
    }

    pub fn has_capture(&self, name: &str) -> bool {
        self.patterns().iter().any(|pattern| pattern.captures.iter().any(|capture| **capture == *name))
    }
}

#[derive(Debug)]
pub struct FailureForm {
    pub message: Pattern,
    /// An empty list allows any, here and in `tools`.
    pub subjects: Vec<Subject>,
    pub tools: Vec<String>,
    pub step: Option<Pattern>,
}

/// What a failure is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Test,
    /// A compiler's or linter's error.
    Code,
    Step,
}

impl FailureForm {
    pub fn selects(&self, subject: Subject, tool: Option<&str>, step: Option<&str>) -> bool {
        (self.subjects.is_empty() || self.subjects.contains(&subject))
            && (self.tools.is_empty() || self.tools.iter().any(|own| Some(own.as_str()) == tool))
            && self
                .step
                .as_ref()
                .is_none_or(|own| step.is_some_and(|name| own.may_match(name) && own.is_match(name)))
    }
}

#[derive(Debug)]
pub struct ObjectForm {
    pub kind: String,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub path: Vec<String>,
    pub wanted: Wanted,
}

#[derive(Debug)]
pub enum Wanted {
    Equal(String),
    Matching(Pattern),
}

impl Field {
    fn pattern(&self) -> Option<&Pattern> {
        match &self.wanted {
            Wanted::Equal(_) => None,
            Wanted::Matching(pattern) => Some(pattern),
        }
    }

    /// The text of every scalar at this field's path. A list stands for each of its elements.
    pub fn values(&self, object: &Value) -> Vec<String> {
        let mut found = Vec::new();
        collect_values(object, &self.path, &mut found);
        found
    }

    /// The first value that satisfies this field.
    pub fn find(&self, object: &Value) -> Option<String> {
        self.values(object).into_iter().find(|value| match &self.wanted {
            Wanted::Equal(wanted) => value == wanted,
            Wanted::Matching(pattern) => pattern.is_match(value),
        })
    }
}

fn collect_values(value: &Value, path: &[String], found: &mut Vec<String>) {
    match (value, path) {
        (Value::Array(items), _) => {
            for item in items {
                collect_values(item, path, found);
            }
        }
        (Value::Object(map), [key, rest @ ..]) if let Some(inner) = map.get(key) => {
            collect_values(inner, rest, found)
        }
        (Value::String(text), []) => found.push(text.clone()),
        (Value::Number(_) | Value::Bool(_) | Value::Null, []) => found.push(value.to_string()),
        _ => {}
    }
}

/// How a hit must lie relative to the hit of an earlier clause.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub relation: Relation,
    pub clause: usize,
    pub within: Option<Within>,
}

impl Order {
    /// Any order may have to compare two files, unless it counts lines.
    pub fn may_go_by_time(&self) -> bool {
        !matches!(self.within, Some(Within::Lines(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    After,
    Before,
    Near,
}

impl Relation {
    /// The modifier's key in YAML.
    pub fn key(self) -> &'static str {
        match self {
            Self::After => "after",
            Self::Before => "before",
            Self::Near => "near",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Within {
    Time(SignedDuration),
    Lines(u64),
}

impl Within {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.strip_suffix("lines").or_else(|| text.strip_suffix("line")) {
            Some(number) => number.trim().parse().ok().map(Self::Lines),
            None => crate::log::time::duration(text).map(Self::Time),
        }
    }
}

/// How many hits are needed, and how close together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub at_least: usize,
    pub burst: Option<Within>,
}

impl Count {
    pub const ONE: Self = Self { at_least: 1, burst: None };
}
