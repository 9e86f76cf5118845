//! How one tool reports a failure, as a YAML document describes it. `failure::described` reads logs by it.

use std::ops::Range;
use std::sync::Arc;

use super::reader::Reader;
use super::{Code, Pattern, SourceFile, Syntax, keys};
use crate::text::words::advice;
use crate::text::yaml::Node;

#[derive(Debug)]
pub struct Extractor {
    pub tool: String,
    pub kind: FailureKind,
    pub failure: Vec<Pattern>,
    pub extent: Extent,
    pub continues: Vec<Pattern>,
    pub ends_before: Vec<Pattern>,
    pub heading: Vec<Pattern>,
    pub starts_after: Vec<Pattern>,
    pub reason: Vec<Pattern>,
    pub passed: Vec<Pattern>,
    pub retries: bool,
    pub summary: Vec<Pattern>,
    pub examples: Vec<ExtractorExample>,
    pub file: Arc<SourceFile>,
    /// Its YAML document, within the file.
    pub span: Range<usize>,
    pub tool_span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    Test,
    Code,
    Crash,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Line,
    Indented,
    Paragraph,
}

#[derive(Debug)]
pub struct ExtractorExample {
    pub name: String,
    pub log: String,
    pub failures: Vec<ExpectedFailure>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub struct ExpectedFailure {
    pub text: Option<String>,
    pub test: Option<String>,
    pub source: Option<String>,
}

impl Extractor {
    /// A file that has only `failure` right is still meant to be one, and gets advice as such.
    pub(super) fn is_meant_by(root: &Node) -> bool {
        root.get("extractor").is_some() || (root.get("failure").is_some() && root.get("id").is_none())
    }

    /// A tool may have several. A team's take the place of all the built-in ones of their name.
    pub fn replaces(&self, other: &Self) -> bool {
        other.file.builtin && !self.file.builtin && other.tool == self.tool
    }

    /// The patterns of the lines that it must be shown.
    pub fn wanted_lines(&self) -> impl Iterator<Item = &Pattern> {
        self.failure.iter().chain(&self.passed).chain(&self.summary)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let of_report = [&self.continues, &self.ends_before, &self.heading, &self.starts_after, &self.reason];
        self.wanted_lines().chain(of_report.into_iter().flatten())
    }

    pub fn yaml(&self) -> &str {
        self.file.document(&self.span)
    }
}

impl Reader<'_> {
    pub(super) fn extractor(&mut self, root: &Node, span: Range<usize>) -> Option<Extractor> {
        self.check_keys(root, "an extractor", keys::EXTRACTOR)?;
        let [name, failure] = ["extractor", "failure"].map(|key| self.required(root, key));
        let tool = self.string(name).map(|tool| tool.trim().to_owned());
        for node in [name, failure].into_iter().flatten() {
            let is_empty = node.text().map_or(node.one_or_many().is_empty(), |text| text.trim().is_empty());
            if is_empty {
                return self.refuse(
                    Code::MissingValue,
                    node,
                    "this has no value",
                    "write one in single quotes",
                );
            }
        }
        self.strings(root.get("references"));
        let passed = self.with_groups(root.get("passed"), &["test", "suite"]);
        let kinds = [FailureKind::Test, FailureKind::Code, FailureKind::Crash, FailureKind::Error];
        let extent = [Extent::Line, Extent::Indented, Extent::Paragraph];
        Some(Extractor {
            kind: self.choice(root.get("kind"), keys::FAILURE_KINDS, kinds).unwrap_or(FailureKind::Test),
            failure: self.with_groups(failure, &["text", "test", "suite", "file", "line"]),
            extent: self.choice(root.get("extent"), keys::EXTENTS, extent).unwrap_or(Extent::Line),
            continues: self.with_groups(root.get("continues"), &[]),
            ends_before: self.with_groups(root.get("ends_before"), &[]),
            heading: self.with_groups(root.get("heading"), &["test", "suite", "file", "line"]),
            starts_after: self.with_groups(root.get("starts_after"), &[]),
            reason: self.with_groups(root.get("reason"), &["text", "file", "line"]),
            retries: self.retries(root.get("retries"), &passed).unwrap_or(false),
            passed,
            summary: self.with_groups(root.get("summary"), &["count"]),
            examples: self.items(root.get("examples"), Self::extractor_example),
            file: self.file.clone(),
            span,
            tool_span: name?.span.clone(),
            tool: tool?,
        })
    }

    fn with_groups(&mut self, node: Option<&Node>, groups: &[&str]) -> Vec<Pattern> {
        self.each(node, |reader, node, _| {
            let pattern = reader.pattern(node, Syntax::Regex, false)?;
            let Some(name) = pattern.captures.iter().find(|name| !groups.contains(&name.as_ref())) else {
                return Some(pattern);
            };
            let help =
                if groups.is_empty() { "write it as (?:...)".to_owned() } else { advice(name, groups) };
            reader.refuse(Code::UnknownName, node, format!("a group `{name}` means nothing here"), help)
        })
    }

    fn retries(&mut self, node: Option<&Node>, passed: &[Pattern]) -> Option<bool> {
        let retries = self.flag(node)?;
        let names_test = |pattern: &Pattern| pattern.captures.iter().any(|name| **name == *"test");
        if retries && !passed.iter().any(names_test) {
            let message = "nothing tells which test passed on a retry";
            return self.refuse(Code::MissingValue, node?, message, "add `passed` with a group `test`");
        }
        Some(retries)
    }

    fn extractor_example(&mut self, node: &Node) -> Option<ExtractorExample> {
        self.check_keys(node, "an example", keys::EXTRACTOR_EXAMPLE)?;
        let [log, failures] = ["log", "failures"].map(|key| self.required(node, key));
        self.choice(node.get("origin"), keys::ORIGINS, keys::ORIGINS);
        Some(ExtractorExample {
            name: self.string(node.get("name")).unwrap_or_else(|| "unnamed".to_owned()),
            failures: self.items(failures, Self::expected_failure),
            span: node.get("name").or(failures)?.span.clone(),
            log: self.string(log)?,
        })
    }

    fn expected_failure(&mut self, node: &Node) -> Option<ExpectedFailure> {
        self.check_keys(node, "a failure", keys::EXPECTED_FAILURE)?;
        let [text, test, source] = ["text", "test", "source"].map(|key| self.string(node.get(key)));
        Some(ExpectedFailure { text, test, source })
    }
}
