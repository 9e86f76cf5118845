//! Reads a CRE's set or sequence, and turns each term into a clause.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::import::dialect::{Dialect, translate};
use crate::import::rule::{Rule, items, joined, text};
use crate::import::spanning::on_one_line;

pub struct Body {
    pub is_sequence: bool,
    pub window: Option<SignedDuration>,
    pub terms: Vec<Term>,
    pub negated: Vec<Negated>,
}

pub struct Term {
    pub clause: Value,
    pub count: usize,
}

pub struct Negated {
    pub clause: Value,
    pub anchor: usize,
    pub slide: SignedDuration,
    pub window: SignedDuration,
    /// Otherwise the window is longer by the time from the first hit to the last.
    pub is_absolute: bool,
}

impl Body {
    pub fn read(entry: &Value, named: &Value, rule: &mut Rule) -> Result<Self, String> {
        let (body, listed) =
            set_or_sequence(&entry["rule"]).ok_or("it has neither a `set` nor a `sequence`")?;
        if !items(&body["correlations"]).is_empty() {
            return Err(
                "its `correlations` need fields that a log file does not have; write it with `same`".into()
            );
        }
        let mut reader = Reader { named, rule };
        let is_sequence = entry["rule"]["sequence"].is_object();
        let mut terms: Vec<Term> = Vec::new();
        for written in listed {
            let (clause, options) = reader.term(written, body)?;
            let count = number(&options, "count")?.max(1);
            // A repeated term needs that many lines.
            let from = if is_sequence { terms.len().saturating_sub(1) } else { 0 };
            match terms[from..].iter_mut().find(|term| term.clause == clause) {
                Some(term) => term.count = term.count.saturating_add(count),
                None => terms.push(Term { clause, count }),
            }
        }
        if terms.is_empty() {
            return Err("it has no term that must be present".into());
        }
        let mut negated = Vec::new();
        for written in items(&body["negate"]) {
            let (clause, options) = reader.term(written, body)?;
            negated.push(Negated {
                clause,
                anchor: number(&options, "anchor")?,
                slide: duration(&options, "slide")?,
                window: duration(&options, "window")?,
                is_absolute: text(&options["absolute"]).is_some_and(|flag| flag.eq_ignore_ascii_case("true")),
            });
        }
        let window = Some(duration(body, "window")?).filter(|window| !window.is_zero());
        if window.is_none() && (terms.len() > 1 || terms[0].count > 1) {
            rule.note(
                "it has no `window`, which preq requires of several terms; they may now lie any time apart",
            );
        }
        Ok(Self { is_sequence, window, terms, negated })
    }
}

/// The body and its positive terms.
fn set_or_sequence(holder: &Value) -> Option<(&Value, &[Value])> {
    let (key, list) =
        [("sequence", "order"), ("set", "match")].into_iter().find(|(key, _)| holder[key].is_object())?;
    Some((&holder[key], items(&holder[key][list])))
}

fn number(options: &Value, key: &str) -> Result<usize, String> {
    text(&options[key])
        .map_or(Ok(0), |text| text.parse().map_err(|_| format!("`{key}: {text}` is not a whole number")))
}

fn duration(options: &Value, key: &str) -> Result<SignedDuration, String> {
    let Some(text) = text(&options[key]).filter(|text| text != "0") else { return Ok(SignedDuration::ZERO) };
    let length = bugsig_core::log::time::duration(text.trim_start_matches('-'));
    let signed = length.map(|length| if text.starts_with('-') { -length } else { length });
    signed.ok_or_else(|| format!("`{key}: {text}` is not a duration like 30s"))
}

fn as_map(term: &Value) -> Value {
    if term.is_object() { term.clone() } else { json!({"value": term}) }
}

struct Reader<'a> {
    named: &'a Value,
    rule: &'a mut Rule,
}

impl Reader<'_> {
    /// A term as a map. A plain value that names an entry of `terms` stands for that entry.
    fn resolved(&self, written: &Value) -> Value {
        let mut term = as_map(written);
        let Some(definition) = term["value"].as_str().and_then(|name| self.named.get(name)) else {
            return term;
        };
        if let Some(keys) = term.as_object_mut() {
            keys.remove("value");
        }
        joined(&as_map(definition), &term)
    }

    /// The term's clause, and the keys that it was written with.
    fn term(&mut self, written: &Value, body: &Value) -> Result<(Value, Value), String> {
        let mut term = self.resolved(written);
        let mut source = text(&body["event"]["source"]);
        if let Some((inner, listed)) = set_or_sequence(&term.clone()) {
            let ([only], []) = (listed, items(&inner["negate"])) else {
                return Err("it nests a set or a sequence of several terms, and clauses do not nest".into());
            };
            source = text(&inner["event"]["source"]).or(source);
            term = joined(&term, &self.resolved(only));
        }
        if let Some(field) = text(&term["field"]) {
            return Err(format!("a term reads the event's field `{field}`; write it as an `object` clause"));
        }
        let mut clause = match ["value", "regex", "jq"].map(|key| text(&term[key])) {
            [Some(value), None, None] => json!({"text": value}),
            [None, Some(regex), None] => {
                let translated = translate(&regex, Dialect::Go, self.rule).and_then(on_one_line);
                json!({"regex": translated.map_err(|reason| format!("the regex `{regex}`: {reason}"))?})
            }
            [None, None, Some(query)] => jq_clause(&query, self.rule)?,
            _ => return Err("a term needs exactly one of `value`, `regex` and `jq`".into()),
        };
        if let Some(name) = source.and_then(|source| program(&source)) {
            clause["files"] = json!([format!("*{name}*"), format!("*{name}*/")]);
        }
        Ok((clause, term))
    }
}

/// The part of an event source that the paths of its logs contain, as a glob.
fn program(source: &str) -> Option<String> {
    let mut name = source;
    for prefix in ["cre.", "prequel.", "log.", "config."] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    // A name of three words or more is a description, which no path would contain whole.
    if name.matches('-').count() > 1 {
        name = name.split('-').next()?;
    }
    let parts = name.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|part| !part.is_empty());
    Some(parts.collect::<Vec<_>>().join("*")).filter(|glob| !glob.is_empty())
}

/// How deeply the objects that come before a field may nest.
const DEEPEST: usize = 5;

/// For the `jq` terms that a regex can stand for: fields of a JSON line that equal constants.
fn jq_clause(query: &str, rule: &mut Rule) -> Result<Value, String> {
    let query = query.trim();
    let tests = query.strip_prefix("select(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(query);
    let regexes: Option<Vec<_>> = tests.split(" and ").map(equality).collect();
    let Some([first, others @ ..]) = regexes.as_deref() else {
        return Err(format!("the jq term `{query}` is more than `.field == constant` tests joined by `and`"));
    };
    rule.note(format!(
        "a jq term became a regex, which misses a field that follows objects nested over {DEEPEST} deep"
    ));
    let others: Vec<_> = others.iter().map(|regex| format!("self.text.matches({})", json!(regex))).collect();
    Ok(json!({"regex": first, "where": (!others.is_empty()).then(|| others.join(" && "))}))
}

fn equality(test: &str) -> Option<String> {
    let (path, constant) = test.split_once("==")?;
    let keys: Vec<_> = path.trim().strip_prefix('.')?.split('.').collect();
    let is_key = |key: &&str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // Writers of JSON differ on how to spell other values.
    let has_one_spelling = match serde_json::from_str(constant).ok()? {
        Value::String(text) => text.chars().all(|c| matches!(c, ' '..='~') && !"\"\\<>&".contains(c)),
        other => other.is_boolean() || other.is_i64(),
    };
    // Whole strings and whole objects are passed over, so that a key is found at its own level only.
    let flat = r#"[^"{}]|"(?:[^"\\]|\\.)*""#;
    let passed = (0..DEEPEST).fold(format!("(?:{flat})*"), |inner, _| format!(r"(?:{flat}|\{{{inner}\}})*"));
    let path: String = keys.iter().map(|key| format!(r#"\s*\{{{passed}"{key}"\s*:"#)).collect();
    let value = regex_syntax::escape(constant.trim()).replace('/', r"\\?/");
    (has_one_spelling && keys.iter().all(is_key)).then(|| format!(r"^{path}\s*{value}\s*[,}}]"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_source_names_a_program() {
        for (source, wanted) in [
            ("cre.log.ledger", Some("ledger")),
            ("cre.log.ledger.sync-agent", Some("ledger*sync-agent")),
            ("cre.log.ledger-db", Some("ledger-db")),
            ("cre.log.ledger-on-bare-metal", Some("ledger")),
            ("*", None),
        ] {
            assert_eq!(super::program(source).as_deref(), wanted);
        }
    }
}
