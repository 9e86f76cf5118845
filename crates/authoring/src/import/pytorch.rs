//! pytorch's log classifier: Rust regexes, line by line.
//!
//! The classifier's code, not its rule file, drops some lines first. The signatures pass over them too.

use std::path::Path;

use bugsig_core::Error;
use bugsig_core::signature::Pattern;
use serde_json::json;

use super::dialect::{Dialect, translate};
use super::files::{self, invalid, line_at};
use super::rule::{Clauses, Rule};
use super::spanning::on_one_line;

/// What the runner prints after any failure: a sample line, and a regex for all such lines.
const BOILERPLATE: [(&str, &str); 4] = [
    (
        "##[error]Process completed with exit code 1.",
        r"^##\[error\]Process completed with exit code [0-9]+\.?$",
    ),
    (
        "##[error][OSDC] Step script exited with code 1",
        r"\[OSDC\] Step (script exited|cancelled by GitHub Actions)",
    ),
    (
        "##[error]Executing the custom container implementation failed.",
        r"^##\[error\]Executing the custom container implementation failed",
    ),
    (
        "##[error]TypeError: Cannot read properties of null (reading 'jobPod')",
        r"^##\[error\]TypeError: Cannot read properties of null \(reading .jobPod.\)",
    ),
];
/// The lines around sccache's own log, which repeats errors from probing the compiler.
const SCCACHE_START: &str = "=================== sccache compilation log ===================";
const SCCACHE_END: &str =
    "=========== If your build fails, please take a look at the log above for possible reasons ===========";

pub fn read(path: &Path) -> Result<Vec<Rule>, Error> {
    let content = files::read(path)?;
    let table: toml::Table = content.parse().map_err(|fault: toml::de::Error| {
        let line = line_at(&content, fault.span().unwrap_or_default().start);
        let message = fault.message();
        invalid(path, format!("invalid TOML at line {line}: {message}; correct it, or check --from"))
    })?;
    let entries = table.get("rule").and_then(toml::Value::as_array).into_iter().flatten();
    Ok(entries.map(|entry| rule(path, entry)).collect())
}

/// What holds for many rules, and is said once.
pub fn caveat(rules: &[Rule]) -> Option<&'static str> {
    let mut regexes = rules.iter().filter_map(|rule| rule.ways.first()?.first()?["regex"].as_str());
    let has_shorthand =
        |regex: &str| [r"\d", r"\w", r"\s", r"\b"].iter().any(|class| regex.to_lowercase().contains(class));
    regexes
        .any(has_shorthand)
        .then_some(r"\d, \w, \s and \b know all of Unicode in the classifier, and only ASCII in bugsig")
}

fn rule(path: &Path, entry: &toml::Value) -> Rule {
    let field = |key| entry.get(key).and_then(toml::Value::as_str);
    let mut rule = Rule::new(path, field("name").map(str::to_owned));
    if let Some(pattern) = field("pattern") {
        let regex = translate(pattern, Dialect::Rust, &mut rule).and_then(on_one_line);
        rule.add(pattern, regex.map(|regex| vec![clauses(&regex)]));
    }
    rule
}

fn clauses(regex: &str) -> Clauses {
    let pattern = Pattern::regex(regex, false).ok();
    let exclusions: Vec<_> = (BOILERPLATE.iter())
        .filter(|(sample, _)| pattern.as_ref().is_some_and(|pattern| pattern.is_match(sample)))
        .map(|(_, lines)| format!("!self.text.matches({})", json!(lines)))
        .collect();
    let exclusions = (!exclusions.is_empty()).then(|| exclusions.join(" &&\n"));
    // A hit is outside sccache's log if no such log starts before it, or none since one ended.
    vec![
        json!({"name": "hit", "regex": regex, "where": exclusions}),
        json!({"name": "since", "any": [
            {"regex": regex, "same": ["file", "line"]},
            {"text": SCCACHE_END, "same": "file", "before": "hit"},
        ]}),
        json!({"not": {
            "text": SCCACHE_START, "same": "file", "before": "hit",
            "where": "since.line == hit.line || self.line > since.line",
        }}),
    ]
}
