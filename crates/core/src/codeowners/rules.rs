//! Reads a CODEOWNERS file, by GitHub's rules or by GitLab's.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::text::regex;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    GitHub,
    GitLab,
}

struct Rule {
    pattern: GlobSet,
    owners: Vec<String>,
    /// GitLab's `!path`.
    is_exclusion: bool,
}

/// In each section, the last rule that matches counts. GitHub has only one section.
#[derive(Default)]
struct Section {
    name: String,
    rules: Vec<Rule>,
}

pub struct Rules {
    sections: Vec<Section>,
    /// The numbers of the lines that could not be read.
    pub bad_lines: Vec<usize>,
}

impl Rules {
    /// A file with sections is GitLab's, whatever `dialect` says.
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let heading = regex!(r"^\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?$");
        let has_sections = text.lines().any(|line| heading.is_match(line.trim()));
        let dialect = if has_sections { Dialect::GitLab } else { dialect };
        let mut rules = Self { sections: vec![Section::default()], bad_lines: Vec::new() };
        let mut section = 0;
        let mut default_owners = Vec::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if let Some(found) = heading.captures(line) {
                section = rules.section_called(&found[1].to_lowercase());
                default_owners = owners(found.get(2).map_or("", |rest| rest.as_str()));
            } else if !line.is_empty() && !line.starts_with('#') {
                match Rule::parse(line, dialect, &default_owners) {
                    Some(rule) => rules.sections[section].rules.push(rule),
                    None => rules.bad_lines.push(number),
                }
            }
        }
        rules
    }

    fn section_called(&mut self, name: &str) -> usize {
        self.sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
            self.sections.push(Section { name: name.to_owned(), rules: Vec::new() });
            self.sections.len() - 1
        })
    }

    /// `path` starts at the repository's root.
    pub fn owners_of(&self, path: &str) -> Vec<String> {
        let mut all: Vec<String> = Vec::new();
        for section in &self.sections {
            let matching: Vec<&Rule> =
                section.rules.iter().filter(|rule| rule.pattern.is_match(path)).collect();
            let last = matching.last().filter(|_| matching.iter().all(|rule| !rule.is_exclusion));
            for owner in last.iter().flat_map(|rule| &rule.owners) {
                if !all.contains(owner) {
                    all.push(owner.clone());
                }
            }
        }
        all
    }
}

fn owners(text: &str) -> Vec<String> {
    let words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
    words.filter(|word| word.contains('@')).map(str::to_owned).collect()
}

impl Rule {
    fn parse(line: &str, dialect: Dialect, default_owners: &[String]) -> Option<Self> {
        let (written, rest) = line.split_at(regex!(r"^(?:\\.|\S)+").find(line)?.end());
        let is_exclusion = written.starts_with('!');
        if is_exclusion && dialect == Dialect::GitHub {
            return None;
        }
        let mut pattern = GlobSetBuilder::new();
        for glob in globs(written.trim_start_matches('!'), dialect) {
            pattern.add(GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build().ok()?);
        }
        let owners =
            Some(owners(rest)).filter(|owners| !owners.is_empty()).unwrap_or_else(|| default_owners.to_vec());
        Some(Self { pattern: pattern.build().ok()?, owners, is_exclusion })
    }
}

/// `docs/api` starts at the root on GitHub, and in any folder on GitLab. On GitHub it may also name a folder, with
/// all that is in it, while `docs/*` does not reach into the folders under `docs`.
fn globs(written: &str, dialect: Dialect) -> Vec<String> {
    let mut path = written.trim_matches('/').to_owned();
    if dialect == Dialect::GitHub {
        path = regex!(r"[\[\]{}]")
            .replace_all(&path.replace("\\[", "[").replace("\\]", "]"), r"\$0")
            .into_owned();
    }
    if path.is_empty() {
        return vec!["**".to_owned()];
    }
    if !written.starts_with('/') && (dialect == Dialect::GitLab || !path.contains('/')) {
        path = format!("**/{path}");
    }
    let inside = format!("{path}/**");
    if written.ends_with('/') {
        vec![inside]
    } else if dialect == Dialect::GitLab || written.ends_with("/*") {
        vec![path]
    } else {
        vec![path, inside]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(text: &str, dialect: Dialect, cases: &[(&str, &str)]) {
        let rules = Rules::parse(text, dialect);
        for (path, wanted) in cases {
            assert_eq!(rules.owners_of(path).join(" "), *wanted, "{path}");
        }
    }

    #[test]
    fn on_github_the_last_match_counts() {
        let text = "* @all\r\n*.js @web # why\n/build/logs/ @ops\ndocs/* docs@example.com\napps/ @apps\n/apps/free\n\
                    src/cart @cart @pay\nmy\\ files/ @files\n/pages/[id]/ @routes\n";
        let cases = [
            ("a/b.py", "@all"),
            ("a/b.js", "@web"),
            ("build/logs/x/y.js", "@ops"),
            ("docs/a.md", "docs@example.com"),
            ("docs/api/a.md", "@all"),
            ("x/apps/a.py", "@apps"),
            ("apps/free/a.py", ""),
            ("src/cart/a.py", "@cart @pay"),
            ("x/src/cart/a.py", "@all"),
            ("my files/a", "@files"),
            ("pages/[id]/a.ts", "@routes"),
        ];
        check(text, Dialect::GitHub, &cases);
    }

    #[test]
    fn on_gitlab_each_section_counts() {
        let text = "* @all\n[Tests][2] @qa\ntests/\n!tests/old/\n^[Cart]\nsrc/cart/ @cart\n[tests]\ntests/e2e/ @e2e\n";
        let cases = [
            ("tests/a.py", "@all @qa"),
            ("tests/old/a.py", "@all"),
            ("tests/e2e/a.py", "@all @e2e"),
            ("x/src/cart/a.py", "@all @cart"),
        ];
        check(text, Dialect::GitHub, &cases);
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(200))]
        #[test]
        fn an_owner_is_a_word_of_the_file(text in r"([a/*!#^\[\]\\{ é]{0,6}( @[ab])?\n){0,5}", path in "[a/]{1,5}") {
            for owner in Rules::parse(&text, Dialect::GitHub).owners_of(&path) {
                prop_assert!(owner.contains('@') && text.contains(&owner));
            }
        }
    }
}
