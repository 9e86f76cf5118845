//! Turns text into terms: stems of words, identifiers both whole and split, and versions.

use std::sync::Mutex;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use super::links::decode_links;

/// A longer word is encoded data.
const LONGEST_WORD: usize = 100;
const LONGEST_CODE: usize = 10;
const NUMBER_SEPARATORS: &[u8] = b".:-";
const MOST_REMEMBERED: usize = 200_000;
/// About 2 MB.
const MOST_LEFT_OVER: usize = 10_000;
/// Sorted.
const STOP_WORDS: [&str; 84] = [
    "a", "about", "also", "am", "an", "and", "any", "are", "as", "at", "be", "because", "been", "being",
    "but", "by", "can", "could", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her",
    "here", "his", "how", "i", "if", "in", "into", "is", "it", "its", "just", "ll", "me", "my", "of", "on",
    "or", "our", "please", "re", "s", "she", "should", "so", "some", "such", "t", "than", "thanks", "that",
    "the", "their", "them", "then", "there", "these", "they", "this", "those", "to", "too", "us", "ve",
    "very", "was", "we", "were", "what", "when", "where", "which", "will", "with", "would", "you", "your",
];

#[derive(Clone)]
pub struct Term {
    pub text: String,
    /// A whole identifier, whose parts follow it.
    pub is_compound: bool,
}

impl Term {
    /// Someone may search for it as an error code. In a pasted report it is more often a port or a process.
    pub fn is_long_number(&self) -> bool {
        self.text.len() > 4 && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub struct Analyzer {
    stemmer: Stemmer,
    /// Stemming is the slow part, and most words come again.
    remembered: HashMap<Box<str>, Vec<Term>>,
}

/// What the last analyzer remembered. The next query meets the same documents.
static LEFT_OVER: Mutex<Option<HashMap<Box<str>, Vec<Term>>>> = Mutex::new(None);

impl Drop for Analyzer {
    fn drop(&mut self) {
        if self.remembered.len() <= MOST_LEFT_OVER
            && let Ok(mut left_over) = LEFT_OVER.try_lock()
        {
            *left_over = Some(std::mem::take(&mut self.remembered));
        }
    }
}

impl Analyzer {
    pub fn new() -> Self {
        let left_over = LEFT_OVER.try_lock().ok().and_then(|mut left_over| left_over.take());
        Self { stemmer: Stemmer::create(Algorithm::English), remembered: left_over.unwrap_or_default() }
    }

    /// Visits each word as it is written, with its terms. A stop word has none.
    pub fn analyze(&mut self, text: &str, mut visit: impl FnMut(&str, &[Term])) {
        if self.remembered.len() > MOST_REMEMBERED {
            self.remembered.clear();
        }
        for word in words(&decode_links(text)).filter(|word| word.len() <= LONGEST_WORD) {
            if let Some(terms) = self.remembered.get(word) {
                visit(word, terms);
            } else {
                let terms = self.terms(word);
                visit(word, &terms);
                self.remembered.insert(word.into(), terms);
            }
        }
    }

    fn terms(&self, word: &str) -> Vec<Term> {
        if word.bytes().all(|byte| byte.is_ascii_digit() || NUMBER_SEPARATORS.contains(&byte)) {
            let is_kept = is_version(word) || is_code(word);
            return Vec::from_iter(is_kept.then(|| Term { text: word.to_owned(), is_compound: false }));
        }
        if let Some(digits) = hexadecimal_digits(word) {
            let term = Term { text: word.to_ascii_lowercase(), is_compound: false };
            return Vec::from_iter((!is_address(digits)).then_some(term));
        }
        if is_generated(word) {
            return Vec::new();
        }
        let parts = parts(word);
        let mut terms = Vec::new();
        if parts.len() > 1 {
            terms.extend(self.stemmed(&word.replace('_', ""), true));
        }
        for part in parts {
            let is_long_number = part.len() > 4 && part.starts_with(char::is_numeric);
            if !is_long_number {
                terms.extend(self.stemmed(part, false));
            }
        }
        terms
    }

    /// `None` for a stop word.
    fn stemmed(&self, word: &str, is_compound: bool) -> Option<Term> {
        let word = word.to_lowercase();
        (!is_stop_word(&word)).then(|| Term { text: self.stemmer.stem(&word).into_owned(), is_compound })
    }
}

pub fn is_stop_word(lower_case: &str) -> bool {
    STOP_WORDS.binary_search(&lower_case).is_ok()
}

/// Such as `1.4.2`. An address has more parts, and a time has colons.
fn is_version(number: &str) -> bool {
    number.split('.').count() <= 3 && number.split('.').all(|part| part.len() <= 4 && is_code(part))
}

fn is_code(number: &str) -> bool {
    number.len() <= LONGEST_CODE && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// `/home/a/app.js:3` becomes `app.js:3`. A link stays whole, and one slash makes no path, as in `read/write`.
pub fn without_folders(word: &str) -> &str {
    match word.rsplit_once(['/', '\\']) {
        Some((folders, name)) if folders.contains(['/', '\\']) && !is_link(word) => name,
        _ => word,
    }
}

fn is_link(word: &str) -> bool {
    word.contains("http://") || word.contains("https://")
}

/// Lower-case runs of letters and digits, as a plain search engine sees text.
pub fn plain_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// These scripts put no spaces between words, so each character is one. Pairs of them score later.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Runs of letters, digits and `_`. A number runs on over `.`, `:` and `-`, as versions, addresses and times do.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = text.chars().next()?;
        let (word, rest) = text.split_at(word_length(text, first).max(number_length(text.as_bytes())));
        text = rest;
        Some(word)
    })
}

fn word_length(text: &str, first: char) -> usize {
    if is_unspaced(first) {
        return first.len_utf8();
    }
    text.find(|c: char| !(c.is_alphanumeric() || c == '_') || is_unspaced(c)).unwrap_or(text.len())
}

/// The length of the number at the start: 3 for `1.4.`, and 0 for `v1`.
fn number_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match text[length..] {
            [b'0'..=b'9', ..] => length += 1,
            [separator, b'0'..=b'9', ..] if NUMBER_SEPARATORS.contains(&separator) => length += 2,
            _ => return length,
        }
    }
}

fn hexadecimal_digits(word: &str) -> Option<&str> {
    let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))?;
    digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(digits)
}

/// Short numbers are flags and codes, and so are Windows' errors, such as `0x80070005` and `0xC0000005`.
fn is_address(digits: &str) -> bool {
    let is_windows_error =
        digits.len() == 8 && ["800", "c000", "C000"].iter().any(|start| digits.starts_with(start));
    digits.len() > 4 && !is_windows_error
}

/// Hashes and random names differ in every report.
fn is_generated(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_hex = bytes.iter().all(u8::is_ascii_hexdigit) && bytes.iter().any(u8::is_ascii_digit);
    let switches =
        bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    (is_hex && bytes.len() >= 7) || switches >= 5
}

/// `HTTPClient_v2` is `HTTP`, `Client`, `v` and `2`.
fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let characters: Vec<_> = piece.char_indices().collect();
        let mut start = 0;
        for (index, pair) in characters.windows(2).enumerate() {
            let ((_, before), (at, here)) = (pair[0], pair[1]);
            // The `s` of `URLs` starts no word.
            let rest = &characters[index + 2..];
            let starts_word =
                rest.first().is_some_and(|(_, c)| c.is_lowercase()) && !matches!(rest, [(_, 's')]);
            if before.is_numeric() != here.is_numeric()
                || (here.is_uppercase() && (before.is_lowercase() || starts_word))
            {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn terms(text: &str) -> Vec<String> {
        let mut all = Vec::new();
        Analyzer::new().analyze(text, |_, terms| all.extend(terms.iter().map(|term| term.text.clone())));
        all
    }

    #[test]
    fn identifiers_are_kept_whole_and_split() {
        assert!(STOP_WORDS.is_sorted());
        assert_eq!(
            terms("The HTTPClient crashes in 1.4.2."),
            ["httpclient", "http", "client", "crash", "1.4.2"]
        );
        assert_eq!(terms("max_age URLs 崩溃"), ["maxag", "max", "age", "url", "崩", "溃"]);
    }

    #[test]
    fn what_differs_in_every_report_is_dropped() {
        assert_eq!(
            terms("2020-09-29 10:11:35.849 10.0.0.7:2380 55cc1518dab92a20 0xc004228107 1653075468500 503"),
            ["503"]
        );
    }

    #[test]
    fn an_address_is_dropped_and_a_code_is_kept() {
        assert_eq!(terms("0x3048e987 0x8c6d7a0 0X0804A3F2 0xdeadbeef 0x7ffee3b4"), [""; 0]);
        assert_eq!(terms("0x80070005 0xC0000005 0x1F"), ["0x80070005", "0xc0000005", "0x1f"]);
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(300))]
        #[test]
        fn a_term_is_one_word(text in "([aZ09_.:%+?=İé崩 -]|://|\\PC){0,40}") {
            prop_assert!(terms(&text).iter().all(|term| !term.is_empty() && !term.contains(char::is_whitespace)));
        }
    }
}
