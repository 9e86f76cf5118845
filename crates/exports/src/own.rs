//! Our own JSON: what `bugs export` writes. Text and ids are kept as given.

use bugsig_core::model::bug::{Bug, Record};
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::context::{Context, Refusal};
use super::dates::{self, DateOrder};

/// Unknown keys are ignored, and no key is required.
pub fn bug_from_json(mut json: Value) -> Result<Bug, Refusal> {
    take_bug(&mut json, None)
}

pub(super) fn record(mut json: Value, context: &mut Context) -> Result<Record, Refusal> {
    let bug = take_bug(&mut json, context.hints.date_order)?;
    for (key, value) in [("id", &bug.id), ("title", &bug.title)] {
        if value.trim().is_empty() {
            return Err(format!("a bug has no `{key}`; each needs an `id` and a `title`"));
        }
    }
    for (key, _) in json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        context.note(format!("the key `{key}` was ignored; `bugsig bugs export` shows the keys of a bug"));
    }
    Ok(Record { bug, ..Record::default() })
}

/// Takes the bug's own keys out of `json`.
fn take_bug(json: &mut Value, order: Option<DateOrder>) -> Result<Bug, Refusal> {
    let object =
        json.as_object_mut().ok_or("a bug is a JSON object, such as {\"id\": \"X-1\", \"title\": \"…\"}")?;
    let mut fields = Fields(object);
    Ok(Bug {
        id: fields.text("id")?,
        title: fields.text("title")?,
        body: fields.text("body")?,
        comments: fields.list("comments")?,
        created: fields.time("created", order)?,
        updated: fields.time("updated", order)?,
        closed: fields.time("closed", order)?,
        status: fields.optional("status")?,
        resolution: fields.optional("resolution")?,
        duplicate_of: fields.optional("duplicate_of")?,
        component: fields.optional("component")?,
        version: fields.optional("version")?,
        fix_versions: fields.list("fix_versions")?,
        url: fields.optional("url")?,
    })
}

struct Fields<'a>(&'a mut Map<String, Value>);

impl Fields<'_> {
    fn take(&mut self, key: &str) -> Value {
        self.0.get_mut(key).map(Value::take).unwrap_or_default()
    }

    fn text(&mut self, key: &str) -> Result<String, Refusal> {
        Ok(text(key, self.take(key))?.unwrap_or_default())
    }

    fn optional(&mut self, key: &str) -> Result<Option<String>, Refusal> {
        Ok(Some(self.text(key)?).filter(|text| !text.trim().is_empty()))
    }

    fn time(&mut self, key: &str, order: Option<DateOrder>) -> Result<Option<Timestamp>, Refusal> {
        self.optional(key)?.map(|text| dates::time_in_order(&text, order)).transpose()
    }

    fn list(&mut self, key: &str) -> Result<Vec<String>, Refusal> {
        match self.take(key) {
            Value::Array(items) => items.into_iter().filter_map(|item| text(key, item).transpose()).collect(),
            single => text(key, single).map(Vec::from_iter),
        }
    }
}

fn text(key: &str, value: Value) -> Result<Option<String>, Refusal> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Number(number) if !number.is_f64() => Ok(Some(number.to_string())),
        // 4.10 would become 4.1.
        _ => Err(format!("`{key}` must be text; put it in quotes")),
    }
}
