//! OpenShift Hive's install log regexes: RE2 without case, on the whole log.

use std::path::Path;

use bugsig_core::Error;
use serde_json::Value;

use super::dialect::{Dialect, translate};
use super::files::{self, go_yaml, invalid};
use super::rule::{Rule, items, text, texts};
use super::spanning::{self, Search};

const SEARCH: Search = Search { flags: "(?i)", reach: 1_000_000 };

pub fn read(path: &Path) -> Result<Vec<Rule>, Error> {
    let documents = go_yaml(&files::read(path)?).map_err(|fault| invalid(path, fault))?;
    let mut objects: Vec<&Value> = (documents.iter())
        .flat_map(|document| [document, &document["objects"], &document["items"]])
        .flat_map(items)
        .collect();
    // Hive tries the additional ConfigMap last.
    objects.sort_by_key(|object| object["metadata"]["name"] == "additional-install-log-regexes");
    let mut rules = Vec::new();
    for object in objects {
        if object.get("searchRegexStrings").is_some() {
            rules.push(rule(path, object));
        }
        for key in ["regexes", "additionalRegexes"] {
            let Some(list) = object["data"][key].as_str() else { continue };
            let lists =
                go_yaml(list).map_err(|fault| invalid(path, format!("within `data.{key}`: {fault}")))?;
            rules.extend(lists.iter().flat_map(items).map(|entry| rule(path, entry)));
        }
    }
    Ok(rules)
}

fn rule(path: &Path, entry: &Value) -> Rule {
    let name = text(&entry["name"]);
    let reason = text(&entry["installFailingReason"]);
    let mut rule = Rule {
        title: text(&entry["installFailingMessage"]),
        labels: Vec::from_iter(reason.clone().or(name.clone())),
        ..Rule::new(path, name.or(reason))
    };
    for pattern in texts(&entry["searchRegexStrings"]) {
        let regex = translate(&pattern, Dialect::Go, &mut rule);
        let ways = regex.and_then(|regex| spanning::ways(&regex, &SEARCH, &mut rule));
        rule.add(&pattern, ways);
    }
    rule.ways.iter_mut().flatten().for_each(|clause| clause["ignore_case"] = true.into());
    rule
}
