//! Converts other tools' rules to signatures. A rule keeps its meaning, or is named with the reason.

mod cre;
mod dialect;
mod files;
mod gaps;
mod hive;
mod jenkins;
mod pytorch;
mod rule;
mod sippy;
mod spanning;
mod translator;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use bugsig_core::Error;
use bugsig_core::model::Kind;
pub use files::write;
use rule::Rule;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Hive,
    Pytorch,
    Cre,
    Sippy,
    Jenkins,
}

#[derive(Default)]
pub struct Imported {
    /// How many rules were read.
    pub rules: usize,
    pub signatures: Vec<Converted>,
    /// Rules that have no signature.
    pub refused: Vec<Remark>,
    /// Where a signature differs from its rule.
    pub warnings: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Converted {
    pub id: String,
    pub rule: String,
    #[serde(skip)]
    yaml: String,
}

#[derive(Serialize)]
pub struct Remark {
    pub file: String,
    /// `None` if it is about all the rules of the file.
    pub rule: Option<String>,
    pub reason: String,
}

impl Remark {
    fn about(rule: &Rule, reason: String) -> Self {
        Self { file: rule.file.display().to_string(), rule: Some(rule.name.clone()), reason }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", self.file)?;
        self.rule.iter().try_for_each(|rule| write!(formatter, "`{rule}`: "))?;
        formatter.write_str(&self.reason)
    }
}

/// Reads the rules at `path`. Every signature in the result loads, and its id is unique among them.
pub fn import(peer: Peer, path: &Path, kind: Kind) -> Result<Imported, Error> {
    let (prefix, rules, expected) = match peer {
        Peer::Hive => ("hive", hive::read(path)?, "a ConfigMap with `data.regexes`"),
        Peer::Pytorch => ("pytorch", pytorch::read(path)?, "TOML with `[[rule]]` tables"),
        Peer::Cre => ("cre", cre::read(path)?, "YAML with a `rules` list, or a folder of such files"),
        Peer::Sippy => ("sippy", sippy::read(path)?, "the JSON array from /api/jobs/symptoms"),
        Peer::Jenkins => {
            ("jenkins", jenkins::read(path)?, "build-failure-analyzer.xml with a local knowledge base")
        }
    };
    if rules.is_empty() {
        return Err(files::invalid(path, format!("there are no {prefix} rules here; give {expected}")));
    }
    let mut imported = Imported { rules: rules.len(), ..Imported::default() };
    let caveat = match peer {
        Peer::Pytorch => pytorch::caveat(&rules),
        Peer::Cre => Some(cre::CAVEAT),
        _ => None,
    };
    if let Some(reason) = caveat {
        let file = path.display().to_string();
        imported.warnings.push(Remark { file, rule: None, reason: reason.into() });
    }
    let is_ranked = matches!(peer, Peer::Hive | Peer::Pytorch);
    let mut taken = HashSet::new();
    for (position, mut rule) in rules.into_iter().enumerate() {
        if rule.name.trim().is_empty() {
            rule.name = format!("rule {}", position + 1);
        }
        let priority = is_ranked.then_some(imported.rules - position);
        match convert(&rule, prefix, kind, priority, &mut taken) {
            Ok(signatures) => {
                imported.signatures.extend(signatures);
                imported.warnings.extend(rule.notes.iter().map(|note| Remark::about(&rule, note.clone())));
            }
            Err(reason) => imported.refused.push(Remark::about(&rule, format!("not imported: {reason}"))),
        }
    }
    Ok(imported)
}

/// The rule's signatures, or why it has none. `taken` has the ids so far.
fn convert(
    rule: &Rule,
    prefix: &str,
    kind: Kind,
    priority: Option<usize>,
    taken: &mut HashSet<String>,
) -> Result<Vec<Converted>, String> {
    let mut signatures = Vec::new();
    for clauses in rule.match_lists() {
        let id = unique_id(prefix, &rule.name, taken);
        let yaml = rule.yaml(&id, kind, priority, &clauses);
        rule::load(&yaml)?;
        signatures.push(Converted { id, rule: rule.name.clone(), yaml });
    }
    if signatures.is_empty() {
        return Err(if rule.notes.is_empty() {
            "it has no pattern".to_owned()
        } else {
            rule.notes.join("; ")
        });
    }
    Ok(signatures)
}

/// The prefix keeps an imported signature from replacing a built-in one.
///
/// With the prefix `cre`, `AWSQuotaHit` becomes `cre-aws-quota-hit`, and a second one `cre-aws-quota-hit-2`.
fn unique_id(prefix: &str, name: &str, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 80;
    let letters: Vec<char> = name.chars().take(LONGEST).collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let follows_lower = at > 0 && letters[at - 1].is_ascii_lowercase();
        let leads_lower = letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_lower || leads_lower) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let words = spaced.split_whitespace().skip_while(|word| *word == prefix);
    let stem = [prefix].into_iter().chain(words).collect::<Vec<_>>().join("-");
    let mut id = stem.clone();
    let mut copy = 1;
    while !taken.insert(id.clone()) {
        copy += 1;
        id = format!("{stem}-{copy}");
    }
    id
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_valid_and_unique() {
        let mut taken = HashSet::new();
        let ids = ["AWSQuotaHit", "aws quota (hit)", "CRE-2031-0001", "磁盘", "../x"]
            .map(|name| unique_id("cre", name, &mut taken));
        assert_eq!(ids, ["cre-aws-quota-hit", "cre-aws-quota-hit-2", "cre-2031-0001", "cre", "cre-x"]);
    }
}
