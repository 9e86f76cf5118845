//! Streams the bugs out of JSON: lines of it, arrays, or the pages of an API one after another.

use std::collections::BTreeMap;
use std::fmt;
use std::io::BufReader;

use bugsig_core::model::bug::Record;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::context::{Context, Refusal, Sink};
use super::lines::{Lines, Position};
use super::{bugzilla, fields, github, jira, own};

/// A thread may start with `[sig-etcd]`, which is no JSON.
pub(super) fn is_json(head: &str) -> bool {
    let inner = head.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    inner.starts_with(['{', ']']) || inner.is_empty()
}

pub(super) fn read(lines: &mut Lines, context: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
    let place = lines.place;
    let mut reader = Reader { context, sink, place, github_comments: BTreeMap::new(), refusal: None };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(lines));
    // `end` fails for as long as another value follows.
    while let Err(more) = json.end() {
        let result = if more.is_io() { Err(more) } else { (&mut reader).deserialize(&mut json) };
        result.map_err(|error| reader.refusal.take().unwrap_or_else(|| explain(&error, place)))?;
    }
    for comments in reader.github_comments.values() {
        (reader.sink)(github::comments_record(comments)?)?;
    }
    Ok(())
}

pub(super) fn explain(error: &serde_json::Error, place: &Position) -> Refusal {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    if error.is_io() {
        return message.to_owned();
    }
    // The parser may have read on past the line that is to blame.
    let seen = match place.blamed.get() {
        Some(start) if start < place.line.get() => format!(", seen at line {}", place.line.get()),
        _ => String::new(),
    };
    format!("the JSON is cut or malformed ({message}{seen}); correct it, or export the file again")
}

struct Reader<'a, 'b> {
    context: &'a mut Context<'b>,
    sink: &'a mut Sink<'a>,
    place: &'a Position,
    /// By issue. A file of comments is applied once all of them are known.
    github_comments: BTreeMap<String, Vec<Value>>,
    refusal: Option<Refusal>,
}

impl Reader<'_, '_> {
    /// Tells whose JSON an object is.
    fn records(&mut self, object: Value) -> Result<Vec<Record>, Refusal> {
        let has = |key| object.get(key).is_some();
        let record = if has("fields") || (has("self") && !has("title")) {
            jira::record(&object, self.context)?
        } else if has("number")
            && (has("html_url") || has("url") || !object["id"].is_string() || has("state"))
        {
            return github::record(&object, self.context).map(Vec::from_iter);
        } else if let Some(issue) = object["issue_url"].as_str() {
            self.github_comments.entry(issue.to_owned()).or_default().push(object);
            return Ok(Vec::new());
        } else if has("title") {
            own::record(object, self.context)?
        } else if let Some(threads) = object["bugs"].as_object() {
            return threads
                .iter()
                .map(|(id, thread)| bugzilla::comments_record(id, thread, self.context))
                .collect();
        } else if object["id"].is_number() && (has("summary") || has("resolution") || has("dupe_of")) {
            bugzilla::record(&object, self.context)?
        } else if has("startAt") && has("comments") {
            return Err("these Jira comments do not name their issue's key; export the issues with the \
                        field `comment`, or use `bugsig bugs sync`"
                .to_owned());
        } else if let Some(message) = fields::name(fields::either(&object, &["message", "errorMessages"])) {
            return Err(format!("it is a tracker's error reply ({message}); export the bugs again"));
        } else {
            own::record(object, self.context)?
        };
        Ok(vec![record])
    }

    fn accept<E: de::Error>(&mut self, object: Value) -> Result<(), E> {
        let stored =
            self.records(object).and_then(|records| records.into_iter().try_for_each(&mut *self.sink));
        stored.map(|()| self.place.end_record()).map_err(|refusal| E::custom(self.refusal.insert(refusal)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a bug, or a list of bugs")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.place.blamed.set(Some(self.place.line.get()));
        let mut object = Map::new();
        let mut is_page = false;
        while let Some(key) = entries.next_key::<String>()? {
            let may_be_page =
                matches!(key.as_str(), "bugs" | "issues" | "items") && !object.contains_key("id");
            let value = match may_be_page {
                true => entries.next_value_seed(BugList(self))?,
                false => Some(entries.next_value()?),
            };
            is_page |= value.is_none();
            object.extend(value.map(|value| (key, value)));
        }
        if is_page { Ok(()) } else { self.accept(object.into()) }
    }
}

/// The value under `bugs`: a list, which is streamed, or Bugzilla's comments by bug, which are returned.
struct BugList<'r, 'a, 'b>(&'r mut Reader<'a, 'b>);

impl<'de> DeserializeSeed<'de> for BugList<'_, '_, '_> {
    type Value = Option<Value>;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for BugList<'_, '_, '_> {
    type Value = Option<Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of bugs")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        self.0.visit_seq(items).map(|()| None)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        de::Deserialize::deserialize(de::value::MapAccessDeserializer::new(entries)).map(Some)
    }
}
