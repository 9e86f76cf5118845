//! A YAML tree that keeps every scalar as written, with its place in the text.
//!
//! Deserializers lose both: they read `4.10` as the number 4.1, and stop at the first mistake.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const DEEPEST: usize = 128;
/// How much aliases may add to a document, in bytes of text.
const ALIAS_BUDGET: usize = 1 << 20;
const MOST_NODES: usize = 500_000;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Node<'a> {
    #[serde(borrow)]
    pub content: Content<'a>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Content<'a> {
    Scalar {
        #[serde(borrow)]
        text: Cow<'a, str>,
        quoted: bool,
    },
    List(Vec<Node<'a>>),
    Map(Vec<(Node<'a>, Node<'a>)>),
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct YamlError {
    pub offset: usize,
    pub kind: YamlErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum YamlErrorKind {
    /// The document is too deep or too large, perhaps through its aliases.
    Limit,
    UnknownEscape,
    Syntax,
}

/// The byte range of each document, so that a mistake in one does not hide the others.
pub fn documents(text: &str) -> Vec<Range<usize>> {
    let is_marker = |at: &usize| text.as_bytes().get(at + 3).is_none_or(u8::is_ascii_whitespace);
    let markers =
        memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|newline| newline + 1).filter(is_marker);
    // A `%YAML` directive belongs to the document after it.
    let after_directive =
        |at: &usize| text[..*at].lines().next_back().is_some_and(|line| line.starts_with('%'));
    let mut starts: Vec<usize> = [0].into_iter().chain(markers.filter(|at| !after_directive(at))).collect();
    starts.push(text.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Parses the one document in `text[range]`. Spans count from the start of `text`.
pub fn parse(text: &str, range: Range<usize>) -> Result<Option<Node<'_>>, YamlError> {
    let parser = Parser::new_from_str(&text[range.clone()]);
    let mut builder =
        Builder { parser, base: range.start, anchors: HashMap::new(), weight: 0, aliased: 0, nodes: 0 };
    let root = builder.node(0)?;
    match builder.node(0)? {
        Some(extra) if !extra.is_null() => Err(error(extra.span.start, "start each document with `---`")),
        _ => Ok(root.filter(|root| !root.is_null())),
    }
}

fn error(offset: usize, message: &str) -> YamlError {
    YamlError { offset, kind: YamlErrorKind::Syntax, message: message.to_owned() }
}

fn limit(offset: usize, message: &str) -> YamlError {
    YamlError { kind: YamlErrorKind::Limit, ..error(offset, message) }
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    base: usize,
    anchors: HashMap<usize, (Node<'a>, usize)>,
    /// The approximate size of all that has been built.
    weight: usize,
    aliased: usize,
    nodes: usize,
}

impl<'a> Builder<'a> {
    /// The next node, or `None` at the end of its parent.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'a>>, YamlError> {
        let (event, place) = loop {
            match self.parser.next_event() {
                None | Some(Ok((Event::StreamEnd { .. }, _))) => return Ok(None),
                Some(Ok((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _))) => return Ok(None),
                Some(Ok(pair)) if pair.0.is_node() => break pair,
                Some(Ok(_)) => {}
                Some(Err(fault)) => {
                    let kind = match fault.kind() {
                        ErrorKind::RecursionLimitExceeded => YamlErrorKind::Limit,
                        ErrorKind::UnknownQuotedScalarEscape => YamlErrorKind::UnknownEscape,
                        _ => YamlErrorKind::Syntax,
                    };
                    let offset = self.base + fault.marker().byte_offset().unwrap_or(0);
                    return Err(YamlError { offset, kind, message: fault.info() });
                }
            }
        };
        let within = place.byte_range().unwrap_or_default();
        let mut span = self.base + within.start..self.base + within.end;
        self.nodes += 1;
        if depth > DEEPEST || self.nodes > MOST_NODES {
            return Err(limit(span.start, "the document is nested too deeply or has too many values"));
        }
        let anchor = event.anchor_id();
        let weight_before = self.weight;
        self.weight += 16;
        let content = match event {
            Event::Scalar { value, style, tag, .. } => {
                self.weight += value.len();
                let quoted = !matches!(style, ScalarStyle::Plain { .. }) || tag.is_some();
                Content::Scalar { text: value, quoted }
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span.start)?,
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(item) = self.node(depth + 1)? {
                    span.end = span.end.max(item.span.end);
                    items.push(item);
                }
                Content::List(items)
            }
            _ => {
                let mut entries = Vec::new();
                while let Some(key) = self.node(depth + 1)? {
                    let value =
                        self.node(depth + 1)?.ok_or_else(|| error(key.span.start, "a value is missing"))?;
                    span.end = span.end.max(value.span.end);
                    entries.push((key, value));
                }
                Content::Map(merged(entries))
            }
        };
        let node = Node { content, span };
        if let Some(anchor) = anchor {
            self.charge(self.weight - weight_before, node.span.start)?;
            self.anchors.insert(anchor, (node.clone(), self.weight - weight_before));
        }
        Ok(Some(node))
    }

    fn alias(&mut self, anchor: usize, offset: usize) -> Result<Content<'a>, YamlError> {
        let (node, weight) =
            self.anchors.get(&anchor).cloned().ok_or_else(|| error(offset, "an alias contains itself"))?;
        self.weight += weight;
        self.charge(weight, offset)?;
        Ok(node.content)
    }

    fn charge(&mut self, weight: usize, offset: usize) -> Result<(), YamlError> {
        self.aliased += weight;
        if self.aliased > ALIAS_BUDGET {
            Err(limit(offset, "aliases expand to more than 1 MB"))
        } else {
            Ok(())
        }
    }
}

/// Applies `<<` keys: a map's own entries win over merged ones.
fn merged<'a>(mut entries: Vec<(Node<'a>, Node<'a>)>) -> Vec<(Node<'a>, Node<'a>)> {
    let Some(at) = entries.iter().position(|(key, _)| key.text() == Some("<<")) else { return entries };
    let (_, value) = entries.remove(at);
    for (key, value) in value.one_or_many().iter().flat_map(|map| map.entries().unwrap_or_default()) {
        if entries.iter().all(|(own, _)| own.text() != key.text()) {
            entries.push((key.clone(), value.clone()));
        }
    }
    entries
}

impl<'a> Node<'a> {
    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, quoted: false } if matches!(&**text, "" | "~" | "null"))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[(Node<'a>, Node<'a>)]> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        let (_, value) = self.entries()?.iter().find(|(name, _)| name.text() == Some(key))?;
        (!value.is_null()).then_some(value)
    }

    /// A list's items, or the node itself.
    pub fn one_or_many(&self) -> &[Node<'a>] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A number that would not print as it was written (`4.10`, `007`) stays a string.
    pub fn to_json(&self) -> Value {
        match &self.content {
            _ if self.is_null() => Value::Null,
            Content::Scalar { text, quoted: false } => match &**text {
                "true" | "True" => Value::Bool(true),
                "false" | "False" => Value::Bool(false),
                text => match text.parse::<serde_json::Number>() {
                    Ok(number) if number.to_string() == text => Value::Number(number),
                    _ => text.into(),
                },
            },
            Content::Scalar { text, .. } => text.as_ref().into(),
            Content::List(items) => items.iter().map(Node::to_json).collect(),
            Content::Map(entries) => {
                entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), value.to_json())).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn json_of(text: &str) -> Result<Value, YamlError> {
        Ok(parse(text, 0..text.len())?.unwrap().to_json())
    }

    #[test]
    fn scalars_keep_their_spelling() {
        assert_eq!(
            json_of("[4.10, 4.1, 7, '7', no, true, ~]").unwrap(),
            json!(["4.10", 4.1, 7, "7", "no", true, null])
        );
    }

    #[test]
    fn aliases_expand_within_a_budget() {
        let merged = json_of("a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}").unwrap();
        assert_eq!(merged["b"], json!({"x": 1, "y": 2}));
        let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
        let bomb = format!("a0: &a0 x\n{}", levels.collect::<String>());
        assert!(json_of(&bomb).unwrap_err().message.contains("aliases"));
    }

    #[test]
    fn spans_count_from_the_start_of_the_file() {
        let text = "é: 1\n---\nkey: value\n----: 2\n";
        let ranges = documents(text);
        assert_eq!(ranges.len(), 2);
        let root = parse(text, ranges[1].clone()).unwrap().unwrap();
        assert_eq!(&text[root.get("key").unwrap().span.clone()], "value");
    }
}
