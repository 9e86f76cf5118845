//! A peer's rule on its way to becoming signatures.

use std::path::{Path, PathBuf};

use bugsig_core::Catalog;
use bugsig_core::model::Kind;
use bugsig_core::text::words::{inert, one_line, shortened};
use bugsig_core::text::yaml_writer;
use serde_json::{Value, json};

/// Clauses that must all hold, with the keys of their YAML.
pub type Clauses = Vec<Value>;

#[derive(Default)]
pub struct Rule {
    pub file: PathBuf,
    /// What its author calls it.
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub workaround: Option<String>,
    pub references: Vec<String>,
    pub labels: Vec<String>,
    pub versions: Vec<String>,
    /// The rule holds when any of these does. With none, it is refused.
    pub ways: Vec<Clauses>,
    pub examples: Vec<Value>,
    /// What was not carried over, and why.
    pub notes: Vec<String>,
}

impl Rule {
    pub fn new(file: &Path, name: Option<String>) -> Self {
        let labels = Vec::from_iter(name.clone());
        Self { file: file.to_owned(), name: name.unwrap_or_default(), labels, ..Self::default() }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds the ways in which `pattern` holds, or notes why it has none.
    pub fn add(&mut self, pattern: &str, ways: Result<Vec<Clauses>, String>) {
        match ways {
            Ok(ways) => self.ways.extend(ways),
            Err(reason) => {
                self.note(format!("the pattern `{}` is left out: {reason}", shortened(pattern, 60)))
            }
        }
    }

    /// The `match` of each signature. Ways of one clause share an `any`; a longer one needs its own signature.
    pub fn match_lists(&self) -> Vec<Clauses> {
        let (short, long): (Vec<_>, Vec<_>) = self.ways.iter().cloned().partition(|way| way.len() == 1);
        let shared = (!short.is_empty()).then(|| vec![any(short.concat())]);
        shared.into_iter().chain(long).collect()
    }

    pub fn yaml(&self, id: &str, kind: Kind, priority: Option<usize>, clauses: &[Value]) -> String {
        let mut labels: Vec<&str> = Vec::new();
        for label in self.labels.iter().map(|label| label.trim()).filter(|label| !label.is_empty()) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        let document = json!({
            "id": id,
            "title": one_line(&prose(&self.title).unwrap_or_else(|| self.name.clone())),
            "kind": kind,
            "priority": priority,
            "labels": labels,
            "description": prose(&self.description),
            "workaround": prose(&self.workaround),
            "references": self.references,
            "applies": (!self.versions.is_empty()).then(|| json!({"version": self.versions})),
            "match": clauses,
            "examples": self.examples,
        });
        let comments = self.notes.iter().map(|note| format!("# Import warning: {}\n", inert(note)));
        comments.collect::<String>() + &yaml_writer::document(&document)
    }
}

fn prose(text: &Option<String>) -> Option<String> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// A catalog of the one signature in `yaml`, or why it does not load.
pub fn load(yaml: &str) -> Result<Catalog, String> {
    let mut catalog = Catalog::new();
    catalog.add_yaml("imported", yaml);
    let Some(error) = catalog.errors.first() else { return Ok(catalog) };
    let culprit = shortened(yaml.get(error.span.clone()).unwrap_or_default(), 60);
    Err(format!("its signature would not load, at `{}`: {}", one_line(&culprit), error.message))
}

pub fn any(mut branches: Vec<Value>) -> Value {
    if branches.len() == 1 { branches.remove(0) } else { json!({"any": branches}) }
}

/// The keys of `first`, then those of `second`.
pub fn joined(first: &Value, second: &Value) -> Value {
    let entries = [first, second].into_iter().filter_map(Value::as_object).flatten();
    Value::Object(entries.map(|(key, value)| (key.clone(), value.clone())).collect())
}

/// A field that holds a string, unless it is empty.
pub fn text(field: &Value) -> Option<String> {
    field.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// A list's items, or the field itself.
pub fn items(field: &Value) -> &[Value] {
    match field {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

pub fn texts(field: &Value) -> Vec<String> {
    items(field).iter().filter_map(text).collect()
}
