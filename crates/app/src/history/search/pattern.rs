//! What a search looks for, with the syntax and the smart case of ripgrep.

use bugsig_core::Error;
use bugsig_core::log::line;
use regex::{Regex, RegexBuilder};
use regex_syntax::ast::{self, Ast, ClassSetItem};
use serde::{Deserialize, Serialize};

use crate::history::grams::Needed;

#[derive(Clone, Copy, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Case {
    /// Ignored, unless the pattern has a capital letter.
    #[default]
    Smart,
    Ignore,
    Exact,
}

pub struct SearchPattern {
    regex: Regex,
    /// Whether it can match a part of a line and not the line, as `^error` does.
    is_anchored: bool,
    pub needed: Needed,
}

impl SearchPattern {
    /// Text as people paste it, whose spaces may differ from the log's.
    pub fn pasted(text: &str) -> Result<Self, Error> {
        Self::new(
            &Vec::from_iter(text.split_whitespace().map(regex::escape)).join(r"\s+"),
            false,
            Case::Smart,
        )
    }

    pub fn new(pattern: &str, is_fixed: bool, case: Case) -> Result<Self, Error> {
        if pattern.is_empty() {
            return Err(Error::Invalid("the pattern is empty; give some words of the message".to_owned()));
        }
        let source = if is_fixed { regex::escape(pattern) } else { pattern.to_owned() };
        let syntax = ast::parse::Parser::new().parse(&source).map_err(|error| bad(pattern, error.kind()))?;
        let ignores_case = match case {
            Case::Smart => ast::visit(&syntax, FindCapital).is_ok(),
            Case::Ignore => true,
            Case::Exact => false,
        };
        let mut translator =
            regex_syntax::hir::translate::TranslatorBuilder::new().case_insensitive(ignores_case).build();
        let hir = translator.translate(&source, &syntax).map_err(|error| bad(pattern, error.kind()))?;
        let regex = RegexBuilder::new(&source).case_insensitive(ignores_case).build();
        Ok(Self {
            regex: regex.map_err(|error| bad(pattern, error))?,
            is_anchored: hir.properties().look_set().contains_anchor(),
            needed: Needed::of(&hir),
        })
    }

    /// A line matches as it is stored, or as a signature sees it: without the CI's time before it, and in parts
    /// that end at a carriage return.
    pub fn is_match(&self, stored: &str) -> bool {
        self.regex.is_match(stored)
            || (self.is_anchored && parts(stored).any(|part| self.regex.is_match(part)))
    }

    /// The part of a line to show, and the bytes of it that match.
    pub fn shown<'a>(&self, stored: &'a str) -> (&'a str, std::ops::Range<usize>) {
        for part in parts(stored).chain([stored]) {
            if let Some(found) = self.regex.find(part) {
                return (part, found.range());
            }
        }
        (parts(stored).last().unwrap_or_default(), 0..0)
    }
}

fn parts(stored: &str) -> impl Iterator<Item = &str> {
    line::numbered(stored.as_bytes(), 1).filter_map(|(_, part)| str::from_utf8(part).ok())
}

fn bad(pattern: &str, reason: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "`{pattern}` is not a regex that can be used: {reason}; to search for this very text, add -F"
    ))
}

/// Fails at the first capital letter that stands for itself, as that of `Error` does and that of `\W` does not.
struct FindCapital;

impl ast::Visitor for FindCapital {
    type Output = ();
    type Err = ();

    fn finish(self) -> Result<(), ()> {
        Ok(())
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), ()> {
        match node {
            Ast::Literal(literal) if literal.c.is_uppercase() => Err(()),
            _ => Ok(()),
        }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), ()> {
        match item {
            ClassSetItem::Literal(literal) if literal.c.is_uppercase() => Err(()),
            ClassSetItem::Range(range) if range.start.c.is_uppercase() || range.end.c.is_uppercase() => {
                Err(())
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(pattern: &str, line: &str) -> bool {
        SearchPattern::new(pattern, false, Case::Smart).unwrap().is_match(line)
    }

    #[test]
    fn only_a_capital_letter_makes_case_count() {
        assert!(finds(r"disk\Wfull", "DISK FULL"));
        assert!(!finds("Disk", "DISK") && !finds("[A-C]", "b"));
    }

    #[test]
    fn an_anchor_holds_before_and_behind_a_prefix() {
        let line = "2026-03-01T02:00:00Z 50%\rerror: gone\r";
        assert!(finds("^2026", line) && finds("^50%$", line) && finds("^error: gone$", line));
        assert!(!finds("^gone", line));
    }
}
