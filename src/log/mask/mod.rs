//! Hides tokens and passwords before text from a log is shown or stored. No line break is ever hidden.
//!
//! Every excerpt and all kept log text pass through here. So it is one pass over the words, with no regex
//! that a short scan would have to compile.

mod commands;
mod labels;
mod pem;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::ops::Range;

use crate::text::regex;

const MASK: &str = "[masked]";

/// In order, and without overlaps.
fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    pem::find(text, &mut found);
    let mut position = 0;
    while let Some(gap) = text.as_bytes()[position..].iter().position(|&byte| is_in_word(byte)) {
        let start = position + gap;
        let length = text.as_bytes()[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
        position = start + length;
        if let Some(secret) = secret_at(text, start..position) {
            position = position.max(secret.end);
            found.push(secret);
        }
    }
    found.retain(|range| !text[range.clone()].starts_with(MASK));
    found.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in found {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The secret that starts in this word, or that the word announces.
fn secret_at(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (own, after) = (&text[word.clone()], &text[word.end..]);
    if let Some(token) = token_in(text, &word) {
        Some(token)
    } else if after.starts_with("://") {
        commands::in_link(text, word.end + 3)
    } else if own == "tcp" && after.starts_with('(') && text[..word.start].ends_with('@') {
        commands::in_data_source(text, word.start - 1)
    } else if own == "add-mask" && after.starts_with("::") {
        commands::after_add_mask(text, word.end + 2)
    } else if own.starts_with('-') {
        labels::after(text, word.clone()).or_else(|| commands::after_flag(text, word))
    } else {
        labels::after(text, word)
    }
}

/// A token may start the word, or follow a dash or a dot in it.
fn token_in(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    const MOST_PARTS: usize = 8;
    // In escaped text, `\nghp_…` is a line break and a token.
    let is_escaped = text[..word.start].ends_with('\\') && text[word.start..].starts_with(['n', 't']);
    let mut start = word.start + usize::from(is_escaped);
    for _ in 0..MOST_PARTS {
        if !tokens::has_room(text, start) {
            break;
        }
        if let Some(token) = tokens::at(text, start) {
            return Some(token);
        }
        start += text[start..word.end].bytes().position(|byte| matches!(byte, b'-' | b'.'))? + 1;
    }
    None
}

/// Text with its secrets replaced.
pub struct Masked<'a> {
    original: &'a str,
    secrets: Vec<Range<usize>>,
}

impl<'a> Masked<'a> {
    pub fn new(original: &'a str) -> Self {
        Self { original, secrets: secrets(original) }
    }

    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.original.len());
        let mut copied_to = 0;
        for secret in &self.secrets {
            text.push_str(&self.original[copied_to..secret.start]);
            text.push_str(MASK);
            copied_to = secret.end;
        }
        text + &self.original[copied_to..]
    }

    /// Where a byte range of the original lies in the masked text. An end inside a secret takes in its whole mask.
    pub fn moved(&self, range: Range<usize>) -> Range<usize> {
        self.moved_offset(range.start, 0)..self.moved_offset(range.end, MASK.len())
    }

    fn moved_offset(&self, offset: usize, place_in_mask: usize) -> usize {
        let mut moved = offset;
        for secret in self.secrets.iter().take_while(|secret| secret.start < offset) {
            let shown = if offset < secret.end { place_in_mask } else { MASK.len() };
            moved = moved + shown - (offset.min(secret.end) - secret.start);
        }
        moved
    }

    /// A piece of the original, such as a capture, masked even if only its surroundings give it away.
    pub fn piece(&self, piece: &str) -> String {
        let mut shown = piece.to_owned();
        for secret in self.secrets.iter().map(|range| &self.original[range.clone()]) {
            let is_part = piece.len() > 3 && secret.contains(piece);
            shown = if is_part { MASK.to_owned() } else { shown.replace(secret, MASK) };
        }
        mask(&shown)
    }
}

pub fn mask(text: &str) -> String {
    Masked::new(text).text()
}

/// Also hides e-mail addresses, for text that will be committed.
pub fn mask_with_addresses(text: &str) -> String {
    let address = regex!(r"[A-Za-z0-9._%+-]+@(?:[A-Za-z0-9-]+\.)+([A-Za-z]{2,})\b");
    address.replace_all(&mask(text), hidden_if_personal).into_owned()
}

/// A systemd unit (`getty@tty1.service`) and `git@host` are not people.
fn hidden_if_personal(address: &::regex::Captures) -> String {
    let is_unit = ["service", "socket", "scope", "slice", "timer"].contains(&&address[1]);
    if is_unit || address[0].starts_with("git@") { address[0].to_owned() } else { MASK.to_owned() }
}
