//! The `jq` terms that a regex can stand for: fields of a JSON line that equal constants.

use serde_json::{Value, json};

use crate::authoring::import::rule::Rule;

/// How deeply the objects that come before a field may nest.
const DEEPEST: usize = 5;

pub fn clause(query: &str, rule: &mut Rule) -> Result<Value, String> {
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
