//! Prequel's CREs: sets and sequences of terms within a window, in the logs of one source.

mod examples;
mod term;
mod timing;

use std::path::Path;

use bugsig_core::{Catalog, Error};
use serde_json::Value;
use term::Body;

use super::files::{self, go_yaml, invalid};
use super::rule::{Rule, items, text, texts};

pub const CAVEAT: &str =
    "each `event.source` became `files` globs on the program's name; check them against your logs' paths";

/// `path` is a rule file, or a folder with such files at any depth.
pub fn read(path: &Path) -> Result<Vec<Rule>, Error> {
    if !path.is_dir() {
        return read_file(path);
    }
    let mut rules = Vec::new();
    for file in Catalog::files_under(path) {
        let file = file.map_err(|fault| invalid(path, fault))?;
        match read_file(&file) {
            Ok(own) => rules.extend(own),
            // One broken file does not hold back the others.
            Err(error) => {
                let name = file.file_stem().map(|stem| stem.to_string_lossy().into_owned());
                let reason = error.to_string().replace(&format!("{}: ", file.display()), "");
                rules.push(Rule { notes: vec![reason], ..Rule::new(&file, name) });
            }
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
    let clauses = Body::read(entry, named, &mut rule).and_then(|body| timing::clauses(&body));
    match clauses.and_then(|clauses| examples::examine(clauses, &mut rule)) {
        Ok(()) => rule,
        Err(reason) => Rule { ways: Vec::new(), notes: vec![reason], ..rule },
    }
}
