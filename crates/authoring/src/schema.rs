//! The JSON Schema of a signature file, for editors.

use bugsig_core::signature::keys::{self, Key, Shape};
use serde_json::{Map, Value, json};

pub fn signature() -> Value {
    let mut clause = object(keys::CLAUSE, &[]);
    clause["oneOf"] = keys::FORMS.iter().map(|form| json!({"required": [form]})).collect();
    let mut signature = object(keys::SIGNATURE, &["id", "title", "kind"]);
    signature["oneOf"] = json!([{"required": ["match"]}, {"required": ["fingerprints"]}]);
    signature["properties"]["id"]["pattern"] = "^[a-z0-9-]+$".into();
    signature["properties"]["examples"]["items"]["required"] = json!(["expect"]);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bugsig signature or extractor",
        "$defs": {"clause": clause},
        "if": {"required": ["extractor"]},
        "then": object(keys::EXTRACTOR, &["extractor", "failure"]),
        "else": signature,
    })
}

fn object(keys: &[Key], required: &[&str]) -> Value {
    let property = |key: &Key| {
        let mut property = of_shape(&key.shape);
        property["description"] = key.meaning.into();
        (key.name.to_owned(), property)
    };
    json!({"type": "object", "additionalProperties": false, "required": required, "properties": keys.iter().map(property).collect::<Map<_, _>>()})
}

fn of_shape(shape: &Shape) -> Value {
    // An editor reads an unquoted 4.6 as a number.
    let text = json!({"type": ["string", "number", "boolean"]});
    let clause = json!({"$ref": "#/$defs/clause"});
    match shape {
        Shape::Text => text,
        Shape::Texts => json!({"anyOf": [text, {"type": "array", "items": text}]}),
        Shape::Integer => json!({"type": "integer"}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Choice(words) => json!({"enum": words}),
        Shape::MapOf(values) => json!({"type": "object", "additionalProperties": of_shape(values)}),
        Shape::FieldValue => {
            json!({"anyOf": [text, {"type": "object", "additionalProperties": false, "required": ["regex"], "properties": {"regex": text}}]})
        }
        Shape::Clause => clause,
        Shape::Clauses => json!({"type": "array", "minItems": 1, "items": clause}),
        Shape::ListOf(keys) => json!({"type": "array", "items": object(keys, &[])}),
    }
}
