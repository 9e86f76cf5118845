//! Turns a regex's texts, and the gaps between them, into clauses.

use serde_json::{Value, json};

use super::rule::{Clauses, any};

const MOST_TEXTS: usize = 20;

/// Part of a regex that only passes over text: line breaks and wildcards.
#[derive(Clone, Default)]
pub struct Gap {
    /// How many line breaks it crosses.
    pub fewest: u32,
    pub most: u32,
    /// What it matches when it crosses none.
    pub filler: String,
    /// Whether the text before it must end a line, and the text after it start one.
    pub ends_line: bool,
    pub starts_line: bool,
}

impl Gap {
    pub fn then(&self, next: &Self) -> Self {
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
pub enum Piece {
    Text { source: String, flags: String },
    Gap(Gap),
}

fn crosses_any_lines(piece: &Piece) -> bool {
    matches!(piece, Piece::Gap(gap) if gap.filler == ".*" && gap.most > 0)
}

/// A `^` or `$` that stands among wildcards would make a clause that every line matches.
fn without_lone_anchors(pieces: &[Piece]) -> Vec<Piece> {
    let mut kept = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let source = if let Piece::Text { source, .. } = piece { source } else { "" };
        match (pieces[..at].last().map(crosses_any_lines), source, pieces.get(at + 1).map(crosses_any_lines))
        {
            (None, "^", Some(true)) | (Some(true), "$", None) => {}
            (Some(true), "^" | "$", Some(true)) => {
                kept.push(Piece::Gap(Gap { fewest: 1, most: 1, ..Gap::default() }))
            }
            _ => kept.push(piece.clone()),
        }
    }
    kept
}

/// Joins neighbouring texts that have the same flags.
fn with_joined_texts(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut joined: Vec<Piece> = Vec::new();
    for piece in pieces {
        match (joined.last_mut(), piece) {
            (Some(Piece::Text { source, flags }), Piece::Text { source: more, flags: own })
                if *flags == own =>
            {
                *source += &more
            }
            (_, piece) => joined.push(piece),
        }
    }
    joined
}

/// Texts with a gap before each, and one after the last.
#[derive(Default)]
struct Chain {
    gaps: Vec<Gap>,
    texts: Vec<String>,
}

impl Chain {
    fn new(pieces: &[Piece]) -> Self {
        let mut chain = Self::default();
        let mut pending: Option<Gap> = None;
        for piece in with_joined_texts(without_lone_anchors(pieces)) {
            match (piece, pending.take()) {
                (Piece::Text { source, flags }, gap) => {
                    let text = if flags.contains('i') { format!("(?:{flags}{source})") } else { source };
                    chain.push(gap.unwrap_or_default(), text);
                }
                // Two line breaks in a row enclose an empty line.
                (Piece::Gap(next), Some(gap)) if gap.starts_line && next.ends_line => {
                    chain.gaps.push(gap);
                    chain.texts.push(String::new());
                    pending = Some(next);
                }
                (Piece::Gap(next), Some(gap)) => pending = Some(gap.then(&next)),
                (Piece::Gap(next), None) => pending = Some(next),
            }
        }
        chain.gaps.push(pending.unwrap_or_default());
        chain
    }

    fn push(&mut self, gap: Gap, text: String) {
        match self.texts.last_mut() {
            Some(last) if gap.most == 0 => *last += &(gap.filler + &text),
            _ => {
                self.gaps.push(gap);
                self.texts.push(text);
            }
        }
    }

    /// Matches a line that holds the texts from `first` to `last`, at the right distance from the text before them.
    fn branch(&self, first: usize, last: usize, reach: u32) -> Value {
        let gap = &self.gaps[first];
        let mut regex = String::from(if gap.starts_line && (first > 0 || gap.fewest > 0) { "^" } else { "" });
        regex += &self.texts[first];
        for at in first + 1..=last {
            regex += &self.gaps[at].filler;
            regex += &self.texts[at];
        }
        if self.gaps[last + 1].ends_line {
            regex.push('$');
        }
        let mut branch = json!({"regex": regex});
        if first > 0 {
            branch["after"] = format!("part{first}").into();
            branch["within"] = format!("{} lines", gap.most.min(reach)).into();
            if gap.fewest > 1 {
                branch["where"] = format!("self.line - part{first}.line >= {}", gap.fewest).into();
            }
        }
        branch
    }
}

/// A clause for each text, named `part` and its number. A gap of no stated length crosses at most `reach` lines.
///
/// A gap may also cross no line. So for `a(?s).*b`, the clause for `b` is either `a.*b`, or `b` on a later line.
pub fn chain(pieces: &[Piece], reach: u32) -> Result<Clauses, String> {
    let chain = Chain::new(pieces);
    if chain.texts.is_empty() {
        return Err("it matches any log".into());
    }
    if chain.texts.len() > MOST_TEXTS || chain.gaps.iter().any(|gap| gap.ends_line && gap.fewest == 0) {
        return Err("it spans lines in a way that clauses cannot follow".into());
    }
    let mut clauses = Vec::new();
    for last in 0..chain.texts.len() {
        let earliest = (1..=last).rfind(|&at| chain.gaps[at].fewest > 0).unwrap_or(0);
        let mut clause = any((earliest..=last).map(|first| chain.branch(first, last, reach)).collect());
        if last + 1 < chain.texts.len() {
            clause["name"] = format!("part{}", last + 1).into();
        }
        clauses.push(clause);
    }
    Ok(clauses)
}
