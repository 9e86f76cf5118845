//! Cuts a regex that is matched against a whole log into clauses that each match one line.
//!
//! `failed:\n(.*\n){0,3}quota` has the pieces `failed:`, a gap of one to four line breaks, and `quota`. It becomes
//! `failed:$`, and then `^quota` after that and within 4 lines.

use bugsig_core::signature::Pattern;
use bugsig_core::text::words::shortened;
use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};
use serde_json::json;

use super::gaps::{Gap, Piece, chain};
use super::rule::{Clauses, Rule};

/// How a peer applies a regex to a log.
pub struct Search {
    /// The flags that are on from the start.
    pub flags: &'static str,
    /// How many lines a gap of no stated length may cross.
    pub reach: u32,
}

/// The ways in which `regex` is found in a log.
pub fn ways(regex: &str, search: &Search, rule: &mut Rule) -> Result<Vec<Clauses>, String> {
    let tree = ast::parse::Parser::new().parse(regex).map_err(|fault| fault.kind().to_string())?;
    let whole = meaning(search.flags, regex)?;
    let anchors = whole.properties().look_set();
    if anchors.contains(Look::Start) || anchors.contains(Look::End) {
        rule.note("an anchor that stood for an end of the whole log now stands for an end of any line");
    }
    if !has(&characters(&whole), '\n') {
        return Ok(vec![vec![json!({"regex": regex})]]);
    }
    let alternatives = match &tree {
        Ast::Alternation(alternation) => &alternation.asts[..],
        one => std::slice::from_ref(one),
    };
    let mut cutter = Cutter { regex, search, rule };
    let mut flags = String::new();
    let mut ways = Vec::new();
    for alternative in alternatives {
        ways.push(chain(&cutter.pieces(alternative, &mut flags)?, search.reach)?);
    }
    Ok(ways)
}

struct Cutter<'a> {
    regex: &'a str,
    search: &'a Search,
    rule: &'a mut Rule,
}

impl Cutter<'_> {
    fn written(&self, span: &ast::Span) -> &str {
        &self.regex[span.start.offset..span.end.offset]
    }

    /// `flags` holds the flag groups that apply so far.
    fn pieces(&mut self, tree: &Ast, flags: &mut String) -> Result<Vec<Piece>, String> {
        match tree {
            Ast::Flags(_) => {
                *flags += self.written(tree.span());
                Ok(Vec::new())
            }
            Ast::Concat(concat) => {
                let mut pieces = Vec::new();
                for part in &concat.asts {
                    pieces.extend(self.pieces(part, flags)?);
                }
                Ok(pieces)
            }
            _ => self.pieces_of_one(tree, flags),
        }
    }

    fn pieces_of_one(&mut self, tree: &Ast, flags: &mut String) -> Result<Vec<Piece>, String> {
        let source = self.written(tree.span()).to_owned();
        let hir = meaning(&format!("{}{flags}", self.search.flags), &source)?;
        if let Some(gap) = wildcard(&hir) {
            return Ok(vec![Piece::Gap(gap)]);
        }
        if let Some(pieces) = self.line_break(tree, &hir, &source) {
            return Ok(pieces);
        }
        if has(&characters(&hir), '\n') && !matches!(tree, Ast::Dot(_)) {
            if let Some(pieces) = self.pieces_inside(tree, &hir, flags)? {
                return Ok(pieces);
            }
            self.keep_on_one_line(&hir, &shortened(&source, 30))?;
        }
        Ok(vec![Piece::Text { source, flags: flags.clone() }])
    }

    /// The gap for a line break in any spelling. The CR of a CRLF has no piece.
    fn line_break(&mut self, tree: &Ast, hir: &Hir, source: &str) -> Option<Vec<Piece>> {
        let all = Some(characters(hir)).filter(are_all_breaks)?;
        let whole = Pattern::regex(&format!("^(?:{source})$"), false).ok()?;
        if !has(&all, '\n') && whole.is_match("\r") && self.regex[tree.span().end.offset..].starts_with(r"\n")
        {
            return Some(Vec::new());
        }
        if !(whole.is_match("\n") || whole.is_match("\r")) || whole.is_match("") {
            return None;
        }
        if whole.is_match("\n\n") {
            let shown = shortened(source, 30);
            self.rule.note(format!("`{shown}` now stands for one line break, and passes no empty line"));
        }
        let gap = Gap { fewest: 1, most: 1, ends_line: true, starts_line: true, ..Gap::default() };
        Some(vec![Piece::Gap(gap)])
    }

    /// Follows line breaks into a group, or into repeated whole lines such as `(.*\n){0,3}`.
    fn pieces_inside(
        &mut self,
        tree: &Ast,
        hir: &Hir,
        flags: &mut String,
    ) -> Result<Option<Vec<Piece>>, String> {
        match (tree, hir.kind()) {
            (Ast::Group(group), _) if !matches!(*group.ast, Ast::Alternation(_)) => {
                let mut inner_flags = flags.clone();
                if let Some(own) = group.flags().filter(|own| !own.items.is_empty()) {
                    inner_flags += &format!("(?{})", self.written(&own.span));
                }
                self.pieces(&group.ast, &mut inner_flags).map(Some)
            }
            (Ast::Repetition(repetition), HirKind::Repetition(bounds))
                if matches!(*repetition.ast, Ast::Group(_)) =>
            {
                let [Piece::Gap(first), Piece::Gap(last)] = &self.pieces(&repetition.ast, flags)?[..] else {
                    return Ok(None);
                };
                let once = first.then(last);
                let most = once.most.saturating_mul(bounds.max.unwrap_or(u32::MAX));
                let repeated = Gap { fewest: bounds.min, most, filler: String::new(), ..once };
                Ok((once.fewest == 1).then(|| vec![Piece::Gap(repeated)]))
            }
            _ => Ok(None),
        }
    }

    fn keep_on_one_line(&mut self, hir: &Hir, shown: &str) -> Result<(), String> {
        if !fits_one_line(hir) {
            return Err(format!("`{shown}` spans lines in a way that clauses cannot follow"));
        }
        self.rule.note(format!("`{shown}` could also match a line break, and now stays within one line"));
        Ok(())
    }
}

/// `.*`, or any spelling of the same that also crosses lines.
fn wildcard(hir: &Hir) -> Option<Gap> {
    fn is_one_character(hir: &Hir) -> bool {
        match hir.kind() {
            HirKind::Class(_) => true,
            HirKind::Capture(_) | HirKind::Alternation(_) => hir.kind().subs().iter().all(is_one_character),
            _ => are_all_breaks(&characters(hir)),
        }
    }
    let repeat = match hir.kind() {
        HirKind::Capture(group) => return wildcard(&group.sub),
        HirKind::Repetition(repeat) if repeat.max.is_none() && is_one_character(&repeat.sub) => repeat,
        _ => return None,
    };
    let mut missing = characters(hir);
    missing.negate();
    let most = if has(&missing, '\n') { 0 } else { u32::MAX };
    let filler = match repeat.min {
        0 => ".*",
        1 if most > 0 => ".+",
        _ => return None,
    };
    are_all_breaks(&missing).then(|| Gap { most, filler: filler.into(), ..Gap::default() })
}

/// Refuses a regex that no single line can match.
pub fn on_one_line(regex: String) -> Result<String, String> {
    match fits_one_line(&meaning("", &regex)?) {
        true => Ok(regex),
        false => Err("it needs a line break, and is matched line by line".into()),
    }
}

fn meaning(flags: &str, source: &str) -> Result<Hir, String> {
    regex_syntax::parse(&format!("{flags}{source}")).map_err(|_| format!("`{source}` is invalid"))
}

fn is_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn has(class: &ClassUnicode, c: char) -> bool {
    class.iter().any(|range| (range.start()..=range.end()).contains(&c))
}

/// Every character that can be part of a match.
fn characters(hir: &Hir) -> ClassUnicode {
    match hir.kind() {
        HirKind::Literal(text) => {
            ClassUnicode::new(String::from_utf8_lossy(&text.0).chars().map(|c| ClassUnicodeRange::new(c, c)))
        }
        HirKind::Class(Class::Unicode(class)) => class.clone(),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class().unwrap_or_else(ClassUnicode::empty),
        other => ClassUnicode::new(other.subs().iter().flat_map(|sub| characters(sub).ranges().to_vec())),
    }
}

fn fits_one_line(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(text) => !text.0.contains(&b'\n'),
        HirKind::Class(_) => !has(&characters(hir), '\n') || !are_all_breaks(&characters(hir)),
        HirKind::Repetition(repeat) if repeat.min == 0 => true,
        HirKind::Alternation(branches) => branches.iter().any(fits_one_line),
        other => other.subs().iter().all(fits_one_line),
    }
}

fn are_all_breaks(class: &ClassUnicode) -> bool {
    class.iter().flat_map(|range| range.start()..=range.end()).all(is_break)
}

#[cfg(test)]
mod tests {
    use bugsig_core::model::Kind;
    use bugsig_core::{Run, Status, Triage};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(150))]
        #[test]
        fn clauses_match_the_logs_that_the_regex_does(
            regex in r"[ab]((\.\*|\(\?s:\.\*\)|\\n|\\n\\n|\.\*\\r\?\\n|\\n\.\*\\n|\(\.\*\\n\)\{0,2\}|\[\\s\\S\]\+|\(\.\|\\n\)\*|\(\?ms:\.\*\$\.\*\))[ab]){1,3}",
            logs in prop::collection::vec("[ab][ab\n]{0,9}\n", 8),
        ) {
            let mut rule = Rule { name: "x".into(), ..Rule::default() };
            let ways = ways(&regex, &Search { flags: "", reach: 100 }, &mut rule).unwrap();
            let yaml = rule.yaml("x", Kind::Symptom, None, &ways[0]);
            let triage = Triage::new(super::super::rule::load(&yaml).unwrap());
            let whole = regex::Regex::new(&regex).unwrap();
            for log in logs {
                let report = triage.label(Run::of_text("log", &log)).unwrap();
                let matched = report.findings.iter().any(|finding| finding.status == Status::Matched);
                prop_assert_eq!(matched, whole.is_match(&log), "{:?}\n{}", log, yaml);
            }
        }
    }
}
