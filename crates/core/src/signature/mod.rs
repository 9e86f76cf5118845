//! Signatures and extractors: their file format, loading and validation.

mod builtin;
mod catalog;
mod clause;
mod condition;
mod diagnostic;
mod evaluator;
mod extractor;
mod globs;
pub mod keys;
mod last_good;
mod listing;
mod parse;
mod parse_clause;
mod parse_modifiers;
mod pattern;
mod reader;
mod search;

use std::ops::Range;
use std::sync::Arc;

use bugsig_signature::{analysis, chain, literals, prepared, regex_tree};
pub use builtin::extractors as builtin_extractors;
pub use catalog::{Builtin, Catalog};
pub use clause::{
    Branch, Clause, Count, FailureForm, Field, Form, ObjectForm, Order, Relation, Subject, Wanted, Within,
};
pub use condition::Condition;
pub use diagnostic::{Code, Diagnostic, Severity, SourceFile};
pub use evaluator::{EvaluationError, Evaluator};
pub use extractor::{ExpectedFailure, Extent, Extractor, ExtractorExample, FailureKind};
use jiff::civil::Date;
pub use last_good::LastGoodFiles;
pub use listing::SignatureList;
pub use literals::{Alternative, Factor, Literal, required as required_literals};
pub use parse::is_valid_id;
pub use pattern::{Groups, Match, Pattern, Syntax};

use crate::model::{BugRef, Fact, Facts, Finding, Kind, Status, Version, VersionRange};
use crate::text::yaml;

/// What every hit may have besides its captures.
pub const ATTRIBUTES: [&str; 10] =
    ["file", "line", "text", "time", "node", "namespace", "pod", "container", "test", "object"];

/// How one known bug shows in a run.
#[derive(Debug)]
pub struct Signature {
    pub id: String,
    pub title: String,
    pub kind: Kind,
    pub clauses: Vec<Clause>,
    pub bugs: Vec<BugRef>,
    pub description: Option<String>,
    pub workaround: Option<String>,
    pub references: Vec<String>,
    pub labels: Vec<String>,
    pub priority: i64,
    pub retry: bool,
    /// Whether it is reported only for failures that no other cause explains.
    pub is_fallback: bool,
    pub owner: Option<String>,
    /// Its last day.
    pub quarantine: Option<Date>,
    /// The failures that it explains, if it is a label. It then has no clauses.
    pub fingerprints: Vec<String>,
    /// Whether it has the `fingerprint` that labels of release 0.2 had, which no longer means anything.
    pub has_old_fingerprint: bool,
    pub explains: Vec<Pattern>,
    pub retold_as: Vec<Pattern>,
    pub applies: Vec<Scope>,
    pub fixed_in: Vec<Version>,
    pub examples: Vec<Example>,
    /// The codes of warnings that the author accepts.
    pub allowed: Vec<String>,
    pub file: Arc<SourceFile>,
    /// Its YAML document, within the file.
    pub span: Range<usize>,
    pub id_span: Range<usize>,
}

impl Signature {
    pub fn is_label(&self) -> bool {
        !self.fingerprints.is_empty()
    }

    /// What a report says of it, before any hit is added.
    pub fn finding(&self, status: Status, facts: &Facts) -> Finding {
        Finding {
            signature: self.id.clone(),
            title: self.title.clone(),
            kind: self.kind,
            status,
            recovered: false,
            retry: self.retry,
            owner: self.owner.clone(),
            quarantine: self.quarantine,
            regression: status == Status::Matched && self.is_regression(facts),
            reason: None,
            labels: self.labels.clone(),
            workaround: self.workaround.clone(),
            bugs: self.bugs.clone(),
            hits: 0,
            evidence: Vec::new(),
        }
    }

    /// The first fact that is known and outside the signature's scope.
    pub fn ruled_out_by(&self, facts: &Facts) -> Option<&Scope> {
        self.applies.iter().find(|scope| facts.get(&scope.fact).is_some_and(|value| scope.excludes(value)))
    }

    pub fn is_regression(&self, facts: &Facts) -> bool {
        Fact::Version
            .of(facts)
            .and_then(Version::parse)
            .is_some_and(|version| version.has_fix(&self.fixed_in))
    }

    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.clauses.iter().flat_map(|clause| &clause.branches)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.branches().flat_map(|branch| branch.form.patterns()).chain(&self.explains).chain(&self.retold_as)
    }

    pub fn yaml(&self) -> &str {
        self.file.document(&self.span)
    }

    /// The signature with the keys of its YAML.
    pub fn to_json(&self) -> serde_json::Value {
        let root = yaml::parse(&self.file.text, self.span.clone()).ok().flatten();
        let mut json = root.map(|root| root.to_json()).unwrap_or_default();
        // `id: 404` is a string too.
        json["id"] = self.id.as_str().into();
        json
    }
}

/// The values of one fact for which a signature applies.
#[derive(Debug)]
pub struct Scope {
    pub fact: String,
    pub values: Vec<String>,
    /// The same values, for a fact that is a version.
    ranges: Option<Vec<VersionRange>>,
}

impl Scope {
    fn excludes(&self, value: &str) -> bool {
        match &self.ranges {
            Some(ranges) => {
                Version::parse(value).is_some_and(|v| !ranges.iter().any(|range| range.contains(&v)))
            }
            None => self.values.iter().all(|allowed| allowed.to_lowercase() != value.to_lowercase()),
        }
    }
}

/// A signature's own test.
#[derive(Debug)]
pub struct Example {
    pub name: String,
    pub expect: Answer,
    pub log: Option<String>,
    pub files: Vec<(String, String)>,
    pub facts: Facts,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Match,
    NoMatch,
    Inconclusive,
}

impl Answer {
    pub fn as_str(self) -> &'static str {
        keys::ANSWERS[self as usize]
    }
}
