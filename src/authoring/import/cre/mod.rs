//! Prequel's CREs: sets and sequences of terms within a window, in the logs of one source.

mod examples;
mod jq;
mod term;
mod timing;

use std::path::Path;

use serde_json::{Value, json};

use super::files::{self, go_yaml, invalid};
use super::rule::{Clauses, Rule, items, joined, text, texts};
use super::spanning::{self, Search};
use crate::Error;
use crate::matcher::Verdict;
use examples::Trial;
use term::Body;

pub const CAVEAT: &str =
    "each `event.source` became `files` globs on the program's name; check them against your logs' paths";
/// How many lines stand in for a window where lines have no time.
const UNTIMED_REACH: usize = 100;
/// How far apart the parts of one message of several lines may lie.
const MESSAGE_REACH: u32 = 20;

/// `path` is a rule file, or a folder with such files at any depth.
pub fn read(path: &Path) -> Result<Vec<Rule>, Error> {
    if !path.is_dir() {
        return read_file(path);
    }
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut rules = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let file = entry.map_err(|fault| invalid(path, fault))?.into_path();
        if file.is_file()
            && file
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
        {
            // One broken file does not hold back the others.
            rules.extend(read_file(&file).unwrap_or_else(|error| {
                let name = file.file_stem().map(|stem| stem.to_string_lossy().into_owned());
                let reason = error.to_string().replace(&format!("{}: ", file.display()), "");
                vec![Rule { notes: vec![reason], ..Rule::new(&file, name) }]
            }));
        }
    }
    Ok(rules)
}

fn read_file(path: &Path) -> Result<Vec<Rule>, Error> {
    let documents = go_yaml(&files::read(path)?).map_err(|fault| invalid(path, fault))?;
    let named = documents.iter().filter_map(|document| document["terms"].as_object()).flatten();
    let named: Value = named.map(|(name, term)| (name, term.clone())).collect();
    let entries = documents.iter().flat_map(|document| items(&document["rules"]));
    let is_cre = |entry: &&Value| entry.get("cre").or(entry.get("rule")).is_some();
    Ok(entries.filter(is_cre).map(|entry| rule(path, entry, &named)).collect())
}

fn rule(path: &Path, entry: &Value, named: &Value) -> Rule {
    let cre = &entry["cre"];
    let sections = [("", "description"), ("Cause:\n", "cause"), ("Impact:\n", "impact")];
    let sections =
        sections.iter().filter_map(|(heading, key)| Some(format!("{heading}{}", text(&cre[key])?.trim())));
    let mut rule = Rule {
        title: text(&cre["title"]),
        description: Some(sections.collect::<Vec<_>>().join("\n\n")),
        workaround: text(&cre["mitigation"]),
        references: texts(&cre["references"]),
        ..Rule::new(path, text(&cre["id"]).or(text(&entry["metadata"]["id"])))
    };
    rule.labels.extend([texts(&cre["category"]), texts(&cre["tags"])].concat());
    match convert(entry, named, &mut rule) {
        Ok(()) => rule,
        Err(reason) => Rule { ways: Vec::new(), notes: vec![reason], ..rule },
    }
}

fn convert(entry: &Value, named: &Value, rule: &mut Rule) -> Result<(), String> {
    let body = Body::read(entry, named, rule)?;
    let mut within = body.window.map(timing::written);
    let mut trial = Trial::new(timing::clauses(&body, &within)?)?;
    // The rule's own log shows how this source writes its times and its messages.
    if body.negated.is_empty() && matches!(trial.on_own_log(rule), Some(Verdict::Inconclusive(_))) {
        rule.note(format!(
            "bugsig reads no times in its test.log, so the window is now {UNTIMED_REACH} lines"
        ));
        within = Some(format!("{UNTIMED_REACH} lines"));
        trial = Trial::new(timing::clauses(&body, &within)?)?;
    }
    if matches!(trial.on_own_log(rule), Some(Verdict::NotMatched(_)))
        && let Ok(folded) = folded(body, &within).and_then(Trial::new)
        && folded.on_own_log(rule) == Some(Verdict::Matched)
    {
        rule.note(format!(
            "it needs lines that preq joins into one message, so wildcards now pass {MESSAGE_REACH} lines"
        ));
        trial = folded;
    }
    if trial.is_generic() {
        rule.note("its text is short or generic, and `files` does not guard a log that is named or piped in");
    }
    trial.finish(rule);
    Ok(())
}

/// preq appends lines with no time to the line before. Here the start of a regex takes the term's place,
/// and further clauses look for the rest of it.
fn folded(mut body: Body, within: &Option<String>) -> Result<Clauses, String> {
    let mut rests = Vec::new();
    for (position, term) in body.terms.iter_mut().enumerate() {
        let Some(regex) = term.clause["regex"].as_str() else { continue };
        let search =
            Search { part: &format!("term{}_part", position + 1), flags: "(?s)", reach: MESSAGE_REACH };
        if let [parts] = &spanning::ways(regex, &search, &mut Rule::default())?[..]
            && parts.len() > 1
        {
            rests.extend(parts.iter().map(|part| joined(part, &json!({"files": term.clause["files"]}))));
            term.clause["regex"] = parts[0]["regex"].clone();
        }
    }
    Ok([timing::clauses(&body, within)?, rests].concat())
}
