//! Our own JSON: what `bugs export` writes. Text and ids are kept as given.

use serde_json::Value;

use super::{Context, DateOrder, Refusal, dates};
use crate::model::bug::{Bug, Record};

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
    note_other_keys(&json, context);
    Ok(Record { bug, ..Record::default() })
}

fn note_other_keys(rest: &Value, context: &mut Context) {
    for (key, _) in rest.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        context.note(format!("the key `{key}` was ignored; `bugsig bugs export` shows the keys of a bug"));
    }
}

fn take_bug(json: &mut Value, order: Option<DateOrder>) -> Result<Bug, Refusal> {
    let object =
        json.as_object_mut().ok_or("a bug is a JSON object, such as {\"id\": \"X-1\", \"title\": \"…\"}")?;
    let mut take = |key: &str| object.get_mut(key).map(Value::take).unwrap_or_default();
    let [comments, fix_versions] = ["comments", "fix_versions"].map(|key| match take(key) {
        Value::Array(items) => items.into_iter().filter_map(|item| text(key, item).transpose()).collect(),
        single => text(key, single).map(Vec::from_iter),
    });
    let [id, title, body] =
        ["id", "title", "body"].map(|key| text(key, take(key)).map(Option::unwrap_or_default));
    let mut optional = |key| text(key, take(key)).map(|text| text.filter(|text| !text.trim().is_empty()));
    let [created, updated, closed] = ["created", "updated", "closed"]
        .map(|key| optional(key)?.map(|text| dates::time_in_order(&text, order)).transpose());
    Ok(Bug {
        id: id?,
        title: title?,
        body: body?,
        comments: comments?,
        created: created?,
        updated: updated?,
        closed: closed?,
        status: optional("status")?,
        resolution: optional("resolution")?,
        duplicate_of: optional("duplicate_of")?,
        component: optional("component")?,
        version: optional("version")?,
        fix_versions: fix_versions?,
        url: optional("url")?,
    })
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
