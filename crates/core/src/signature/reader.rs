//! Reads typed values from a YAML tree, and collects every mistake instead of stopping at the first.

use std::sync::Arc;

use super::keys::Key;
use super::prepared::Regexes;
use super::{Code, Diagnostic, Pattern, SourceFile, Syntax};
use crate::text::words::{advice, closest};
use crate::text::yaml::Node;

/// For all regexes of one signature together.
const MOST_STATES: u64 = 2_000_000;

pub struct Reader<'f> {
    pub file: &'f Arc<SourceFile>,
    pub errors: Vec<Diagnostic>,
    /// The size of the signature's regexes so far.
    pub states: u64,
    /// The keys that a misspelt one was probably meant to be. Their absence needs no error of its own.
    pub meant_keys: Vec<&'static str>,
    /// For a prepared file. The tests have found those valid, so what is slow to check is left until it is used.
    pub prepared: Option<Regexes<'static>>,
}

impl Reader<'_> {
    pub fn error(&mut self, code: Code, node: &Node, message: impl Into<String>) -> &mut Diagnostic {
        self.errors.push_mut(Diagnostic::error(code, message, self.file, node.span.clone()))
    }

    /// Reports an error with its remedy, and gives no value.
    pub fn refuse<T>(
        &mut self,
        code: Code,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.error(code, node, message).help(help);
        None
    }

    /// The entries of a map whose keys are all different.
    pub fn entries<'n, 'a>(&mut self, node: &'n Node<'a>, what: &str) -> Option<&'n [(Node<'a>, Node<'a>)]> {
        let Some(entries) = node.entries() else {
            let message = format!("{what} must be a map");
            return self.refuse(Code::WrongType, node, message, "write it as `key: value`");
        };
        let mut keys: Vec<&Node> = entries.iter().map(|(key, _)| key).collect();
        keys.sort_by_key(|key| key.text());
        for pair in keys.windows(2).filter(|pair| pair[0].text() == pair[1].text()) {
            let message = format!("`{}` is given twice", pair[1].text().unwrap_or_default());
            self.error(Code::DuplicateKey, pair[1], message)
                .help("remove one; in `match`, start each clause with `- `");
        }
        Some(entries)
    }

    /// Checks that `node` is a map with only these keys.
    pub fn check_keys(&mut self, node: &Node, what: &str, keys: &[Key]) -> Option<()> {
        for (key, _) in self.entries(node, what)? {
            let name = key.text().unwrap_or_default();
            if keys.iter().all(|known| known.name != name) {
                let names: Vec<_> = keys.iter().map(|known| known.name).collect();
                self.meant_keys.extend(closest(name, names.iter().copied()));
                self.error(Code::UnknownKey, key, format!("{what} has no key `{name}`"))
                    .help(advice(name, &names));
            }
        }
        Some(())
    }

    pub fn required<'n, 'a>(&mut self, map: &'n Node<'a>, key: &str) -> Option<&'n Node<'a>> {
        if map.get(key).is_none() && !self.meant_keys.contains(&key) {
            let first_key = map.entries().and_then(<[_]>::first).map_or(map, |(key, _)| key);
            self.error(Code::MissingKey, first_key, format!("`{key}` is missing"))
                .help(format!("add `{key}:` with a value"));
        }
        map.get(key)
    }

    pub fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        node.text()
            .or_else(|| self.refuse(Code::WrongType, node, "expected a string", "put it in single quotes"))
    }

    pub fn string(&mut self, node: Option<&Node>) -> Option<String> {
        self.text(node?).map(str::to_owned)
    }

    /// Reads each string of a list, or one string.
    pub fn each<T>(
        &mut self,
        node: Option<&Node>,
        mut read: impl FnMut(&mut Self, &Node, &str) -> Option<T>,
    ) -> Vec<T> {
        self.items(node, |reader, item| reader.text(item).and_then(|text| read(reader, item, text)))
    }

    /// Reads each item of a list, or one item.
    pub fn items<T>(
        &mut self,
        node: Option<&Node>,
        mut read: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Vec<T> {
        node.map(Node::one_or_many).unwrap_or_default().iter().filter_map(|item| read(self, item)).collect()
    }

    pub fn strings(&mut self, node: Option<&Node>) -> Vec<String> {
        self.each(node, |_, _, text| Some(text.to_owned()))
    }

    /// Reads each entry of a map from any name to a value.
    pub fn map<T>(
        &mut self,
        parent: &Node,
        key: &str,
        mut read: impl FnMut(&mut Self, &Node, &str, &Node) -> Option<T>,
    ) -> Vec<T> {
        let entries =
            parent.get(key).and_then(|node| self.entries(node, &format!("`{key}`"))).unwrap_or_default();
        entries
            .iter()
            .filter_map(|(name, value)| self.text(name).and_then(|text| read(self, name, text, value)))
            .collect()
    }

    pub fn integer(&mut self, node: Option<&Node>) -> Option<i64> {
        let node = node?;
        self.text(node)?
            .parse()
            .ok()
            .or_else(|| self.refuse(Code::WrongType, node, "expected a whole number", "write digits only"))
    }

    pub fn flag(&mut self, node: Option<&Node>) -> Option<bool> {
        let node = node?;
        let flag = self.text(node)?.to_ascii_lowercase().parse().ok();
        flag.or_else(|| self.refuse(Code::WrongType, node, "expected a boolean", "write `true` or `false`"))
    }

    /// The value that stands at the same position as the word that `node` holds.
    pub fn choice<T: Copy, const N: usize>(
        &mut self,
        node: Option<&Node>,
        words: [&str; N],
        values: [T; N],
    ) -> Option<T> {
        let node = node?;
        let text = self.text(node)?;
        match words.iter().position(|word| *word == text) {
            Some(position) => Some(values[position]),
            None => {
                let message = format!("`{text}` is not allowed here");
                self.refuse(Code::UnknownValue, node, message, advice(text, &words))
            }
        }
    }

    fn prepared_pattern(&mut self, source: &str, syntax: Syntax, ignore_case: bool) -> Option<Pattern> {
        let regexes = self.prepared.as_mut().filter(|_| syntax != Syntax::Text)?;
        let place =
            regexes.iter().position(|(written, folds, _)| (*written, *folds) == (source, ignore_case))?;
        Some(Pattern::analysed(source, syntax, ignore_case, regexes.swap_remove(place).2))
    }

    pub fn pattern(&mut self, node: &Node, syntax: Syntax, ignore_case: bool) -> Option<Pattern> {
        let source = self.text(node)?;
        if source.is_empty() {
            let message = "an empty pattern would match everything";
            return self.refuse(Code::EmptyPattern, node, message, "write the text to look for");
        }
        if self.states > MOST_STATES {
            let message = "the signature's regexes are too large together";
            return self.refuse(Code::InvalidRegex, node, message, "use `+` in place of large repeat counts");
        }
        if let Some(pattern) = self.prepared_pattern(source, syntax, ignore_case) {
            return Some(pattern);
        }
        let fault = match Pattern::new(source, syntax, ignore_case) {
            Ok(pattern) => {
                self.states = self.states.saturating_add(pattern.states);
                return Some(pattern);
            }
            Err(fault) => fault,
        };
        // Finding out that a regex is too large takes time too.
        self.states += MOST_STATES / 20;
        // Point inside the pattern where the file holds it unescaped.
        let written = self.file.text.get(node.span.clone()).unwrap_or_default();
        let start = written.find(source).map(|at| node.span.start + at);
        let error = self.error(Code::InvalidRegex, node, format!("invalid regex: {fault}"));
        if let Some(start) = start {
            error.span = start + fault.span.start..start + fault.span.end;
        }
        error.help(fault.help);
        None
    }
}
