//! Prequel's CREs: sets and sequences of terms within a window, in the logs of one source.

mod examples;
mod jq;
mod term;
mod timing;

use std::path::Path;

use serde_json::Value;

use super::files::{self, go_yaml, invalid};
use super::rule::{Rule, items, text, texts};
use crate::Error;
use term::Body;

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
    let clauses = timing::clauses(&body, body.window.map(timing::written))?;
    let mut trial = examples::Trial::new(clauses)?;
    // The rule's own log shows whether bugsig can read the times that this source writes.
    if body.negated.is_empty() && trial.lacks_times(rule) {
        let reach = format!("{} lines", timing::UNTIMED_REACH);
        rule.note(format!("bugsig reads no times in its test.log, so the window is now {reach}"));
        trial = examples::Trial::new(timing::clauses(&body, Some(reach))?)?;
    }
    if trial.is_generic() {
        rule.note("its text is short or generic, and only `files` keeps it from other logs; a log named on the command line or piped in passes `files`");
    }
    trial.finish(rule);
    Ok(())
}
