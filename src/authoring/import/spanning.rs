//! Cuts a regex that is matched against a whole log into clauses that each match one line.

use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::{Hir, HirKind, Look};
use serde_json::json;

use super::line_breaks::{are_all_breaks, characters, fits_one_line, has, meaning};
use super::rule::{Clauses, Rule, any};
use crate::signature::Pattern;
use crate::text::words::shortened;

const MOST_PIECES: usize = 20;

/// How a peer applies a regex to a log.
pub struct Search<'a> {
    /// What the clauses are named, before their numbers.
    pub part: &'a str,
    /// The flags that are on from the start.
    pub flags: &'static str,
    /// How many lines a gap of no stated length may cross.
    pub reach: u32,
}

/// Part of a regex that only passes over text: line breaks and wildcards.
#[derive(Clone, Default)]
struct Gap {
    /// How many line breaks it crosses.
    fewest: u32,
    most: u32,
    /// What it matches when it crosses none.
    filler: String,
    /// Whether the text before it must end a line, and the text after it start one.
    ends_line: bool,
    starts_line: bool,
}

impl Gap {
    fn then(&self, next: &Self) -> Self {
        Self {
            fewest: self.fewest.saturating_add(next.fewest),
            most: self.most.saturating_add(next.most),
            filler: format!("{}{}", self.filler, next.filler),
            ends_line: self.ends_line,
            starts_line: next.starts_line && (next.fewest > 0 || self.starts_line || self.most == 0),
        }
    }
}

#[derive(Clone)]
enum Piece {
    Text { source: String, flags: String },
    Gap(Gap),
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
    let (mut cutter, mut flags) = (Cutter { regex, search, rule }, String::new());
    let chains = alternatives.iter().map(|tree| chain(cutter.pieces(tree, &mut flags)?, search));
    chains.collect()
}

struct Cutter<'a> {
    regex: &'a str,
    search: &'a Search<'a>,
    rule: &'a mut Rule,
}

impl Cutter<'_> {
    fn written(&self, span: &ast::Span) -> &str {
        &self.regex[span.start.offset..span.end.offset]
    }

    /// `flags` holds the flag groups that apply so far.
    fn pieces(&mut self, tree: &Ast, flags: &mut String) -> Result<Vec<Piece>, String> {
        let source = self.written(tree.span()).to_owned();
        match tree {
            Ast::Flags(_) => {
                *flags += &source;
                return Ok(Vec::new());
            }
            Ast::Concat(concat) => {
                let parts = concat.asts.iter().map(|part| self.pieces(part, flags));
                return Ok(parts.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect());
            }
            _ => {}
        }
        let hir = meaning(&format!("{}{flags}", self.search.flags), &source)?;
        let all = characters(&hir);
        let is_all_breaks = are_all_breaks(&all);
        let matches =
            |text| Pattern::regex(&format!("^(?:{source})$"), false).is_ok_and(|whole| whole.is_match(text));
        let shown = shortened(&source, 30);
        if let Some(gap) = wildcard(&hir) {
            return Ok(vec![Piece::Gap(gap)]);
        } else if is_all_breaks
            && !has(&all, '\n')
            && matches("\r")
            && self.regex[tree.span().end.offset..].starts_with(r"\n")
        {
            // The CR of a CRLF.
            return Ok(Vec::new());
        } else if is_all_breaks && (matches("\n") || matches("\r")) && !matches("") {
            if matches("\n\n") {
                self.rule.note(format!("`{shown}` now stands for one line break, and passes no empty line"));
            }
            let gap = Gap { fewest: 1, most: 1, ends_line: true, starts_line: true, ..Gap::default() };
            return Ok(vec![Piece::Gap(gap)]);
        }
        match (tree, hir.kind()) {
            _ if !has(&all, '\n') || matches!(tree, Ast::Dot(_)) => {}
            (Ast::Group(group), _) => {
                let own = group.flags().filter(|own| !own.items.is_empty());
                let own = own.map(|own| format!("(?{})", self.written(&own.span))).unwrap_or_default();
                if !matches!(*group.ast, Ast::Alternation(_)) {
                    return self.pieces(&group.ast, &mut format!("{flags}{own}"));
                }
                self.keep_on_one_line(&hir, &shown)?;
            }
            (Ast::Repetition(repetition), HirKind::Repetition(bounds))
                if matches!(*repetition.ast, Ast::Group(_)) =>
            {
                if let [Piece::Gap(first), Piece::Gap(last)] = &self.pieces(&repetition.ast, flags)?[..]
                    && first.fewest + last.fewest == 1
                {
                    let once = first.then(last);
                    let most = once.most.saturating_mul(bounds.max.unwrap_or(u32::MAX));
                    return Ok(vec![Piece::Gap(Gap {
                        fewest: bounds.min,
                        most,
                        filler: String::new(),
                        ..once
                    })]);
                }
                self.keep_on_one_line(&hir, &shown)?;
            }
            _ => self.keep_on_one_line(&hir, &shown)?,
        }
        Ok(vec![Piece::Text { source, flags: flags.clone() }])
    }

    fn keep_on_one_line(&mut self, hir: &Hir, shown: &str) -> Result<(), String> {
        if !fits_one_line(hir) {
            return Err(format!("`{shown}` spans lines in a way that clauses cannot follow"));
        }
        self.rule.note(format!("`{shown}` could also match a line break, and now stays within one line"));
        Ok(())
    }
}

/// A `^` or `$` that stands among wildcards would make a clause that every line matches.
fn without_lone_anchors(pieces: &[Piece]) -> Vec<Piece> {
    let is_wildcard = |piece: &Piece| matches!(piece, Piece::Gap(gap) if gap.filler == ".*" && gap.most > 0);
    let replacement = |(at, piece): (usize, &Piece)| {
        let Piece::Text { source, .. } = piece else { return Some(piece.clone()) };
        match (pieces[..at].last().map(is_wildcard), source.as_str(), pieces.get(at + 1).map(is_wildcard)) {
            (None, "^", Some(true)) | (Some(true), "$", None) => None,
            (Some(true), "^" | "$", Some(true)) => {
                Some(Piece::Gap(Gap { fewest: 1, most: 1, ..Gap::default() }))
            }
            _ => Some(piece.clone()),
        }
    };
    pieces.iter().enumerate().filter_map(replacement).collect()
}

/// Alternates gaps and texts, with a gap at either end.
fn alternated(pieces: Vec<Piece>) -> (Vec<Gap>, Vec<String>) {
    let (mut gaps, mut texts) = (Vec::new(), Vec::<String>::new());
    let mut pending: Option<Gap> = None;
    let runs = pieces.chunk_by(
        |a, b| matches!((a, b), (Piece::Text { flags: a, .. }, Piece::Text { flags: b, .. }) if a == b),
    );
    for run in runs {
        let text = match &run[0] {
            Piece::Gap(next) => {
                pending = Some(match pending {
                    // Two line breaks in a row enclose an empty line.
                    Some(gap) if gap.starts_line && next.ends_line => {
                        gaps.push(gap);
                        texts.push(String::new());
                        next.clone()
                    }
                    Some(gap) => gap.then(next),
                    None => next.clone(),
                });
                continue;
            }
            Piece::Text { flags, .. } => {
                let sources =
                    run.iter().map(|piece| if let Piece::Text { source, .. } = piece { source } else { "" });
                let source: String = sources.collect();
                if flags.contains('i') { format!("(?:{flags}{source})") } else { source }
            }
        };
        match (pending.take().unwrap_or_default(), texts.last_mut()) {
            (gap, Some(last)) if gap.most == 0 => *last += &(gap.filler + &text),
            (gap, _) => {
                gaps.push(gap);
                texts.push(text);
            }
        }
    }
    gaps.push(pending.unwrap_or_default());
    (gaps, texts)
}

/// A clause for each text. Its branches are the runs of texts up to it that may share a line.
fn chain(pieces: Vec<Piece>, search: &Search) -> Result<Clauses, String> {
    let Search { part, reach, .. } = *search;
    let (gaps, texts) = alternated(without_lone_anchors(&pieces));
    if texts.is_empty() {
        return Err("it matches any log".into());
    }
    if texts.len() > MOST_PIECES || gaps.iter().any(|gap| gap.ends_line && gap.fewest == 0) {
        return Err("it spans lines in a way that clauses cannot follow".into());
    }
    let branch = |first: usize, last: usize| {
        let gap = &gaps[first];
        let start = if gap.starts_line && (first > 0 || gap.fewest > 0) { "^" } else { "" };
        let rest: String = (first + 1..=last).map(|at| format!("{}{}", gaps[at].filler, texts[at])).collect();
        let end = if gaps[last + 1].ends_line { "$" } else { "" };
        let mut branch = json!({"regex": format!("{start}{}{rest}{end}", texts[first])});
        if first > 0 {
            branch["after"] = format!("{part}{first}").into();
            branch["within"] = format!("{} lines", gap.most.min(reach)).into();
            if gap.fewest > 1 {
                branch["where"] = format!("self.line - {part}{first}.line >= {}", gap.fewest).into();
            }
        }
        branch
    };
    let clause = |last: usize| {
        let earliest = (1..=last).rev().find(|&at| gaps[at].fewest > 0).unwrap_or(0);
        let mut clause = any((earliest..=last).map(|first| branch(first, last)).collect());
        if last + 1 < texts.len() {
            clause["name"] = format!("{part}{}", last + 1).into();
        }
        clause
    };
    Ok((0..texts.len()).map(clause).collect())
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Kind;
    use crate::{Run, Status, Triage};

    proptest! {
        #![proptest_config(crate::seeded(150))]
        #[test]
        fn clauses_match_the_logs_that_the_regex_does(
            regex in r"[ab]((\.\*|\(\?s:\.\*\)|\\n|\\n\\n|\.\*\\r\?\\n|\\n\.\*\\n|\(\.\*\\n\)\{0,2\}|\[\\s\\S\]\+|\(\.\|\\n\)\*|\(\?ms:\.\*\$\.\*\))[ab]){1,3}",
            logs in prop::collection::vec("[ab][ab\n]{0,9}\n", 8),
        ) {
            let mut rule = Rule { name: "x".into(), ..Rule::default() };
            let ways = ways(&regex, &Search { part: "part", flags: "", reach: 100 }, &mut rule).unwrap();
            let yaml = rule.yaml("x", Kind::Symptom, None, &ways[0]);
            let triage = Triage::new(super::super::rule::load(&yaml).unwrap());
            let whole = regex::Regex::new(&regex).unwrap();
            for log in logs {
                let report = triage.scan(Run::of_text("log", &log)).unwrap();
                let matched = report.findings.iter().any(|finding| finding.status == Status::Matched);
                prop_assert_eq!(matched, whole.is_match(&log), "{:?}\n{}", log, yaml);
            }
        }
    }
}
