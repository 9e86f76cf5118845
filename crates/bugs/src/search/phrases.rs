//! The quoted parts of a search, which a document must hold word for word.

use bugsig_core::Error;
use regex::{Regex, RegexBuilder};

use super::analyzer::plain_words;
use super::document::Document;
use super::links::decode_links;

const LONGEST_PHRASE: usize = 100;

#[derive(Default)]
pub struct Phrases {
    patterns: Vec<Regex>,
    plain_words: String,
}

impl Phrases {
    /// A quotation mark that is never closed starts no phrase.
    pub fn quoted_in(typed: &str) -> Result<Self, Error> {
        let pieces: Vec<_> = typed.split(['"', '“', '”']).collect();
        let mut phrases = Self::default();
        for quoted in pieces[..pieces.len() - 1].iter().skip(1).step_by(2) {
            phrases.add(quoted)?;
        }
        Ok(phrases)
    }

    pub fn whole(typed: &str) -> Result<Self, Error> {
        let mut phrases = Self::default();
        phrases.add(typed)?;
        Ok(phrases)
    }

    /// Letter case and what stands between the words do not count: `"timed out"` is in `Timed-out`.
    fn add(&mut self, phrase: &str) -> Result<(), Error> {
        let words: Vec<String> = plain_words(phrase).collect();
        if words.is_empty() {
            return Ok(());
        }
        for word in words.iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic())) {
            self.plain_words.extend([word, " "]);
        }
        let escaped: Vec<String> = words.iter().map(|word| regex::escape(word)).collect();
        let pattern = RegexBuilder::new(&escaped.join(r"[^\pL\pN]+")).case_insensitive(true).build();
        match pattern {
            Ok(pattern) if words.len() <= LONGEST_PHRASE => self.patterns.push(pattern),
            _ => {
                let advice = "shorten it, or ask for the bugs that are like the whole text";
                return Err(Error::Invalid(format!("a phrase may have {LONGEST_PHRASE} words; {advice}")));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Those words that give the same term wherever they stand, so that the index can be asked for them.
    pub fn plain_words(&self) -> &str {
        &self.plain_words
    }

    pub fn are_all_in(&self, document: Document) -> bool {
        let texts: Vec<_> = document.texts().into_iter().map(|(_, text)| decode_links(text)).collect();
        self.patterns.iter().all(|pattern| texts.iter().any(|text| holds_as_words(text, pattern)))
    }
}

/// `to be` is not in `into bed`.
fn holds_as_words(text: &str, pattern: &Regex) -> bool {
    let mut from = 0;
    while let Some(found) = pattern.find_at(text, from) {
        if !text[..found.start()].ends_with(is_in_word) && !text[found.end()..].starts_with(is_in_word) {
            return true;
        }
        from = text.ceil_char_boundary(found.start() + 1);
    }
    false
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !super::analyzer::is_unspaced(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_whole_words_in_a_row() {
        for (typed, body, wanted) in [
            (r#""to be""#, "It used TO, be so", true),
            (r#""to be""#, "into bed, to bed", false),
            (r#""a a""#, "aa a a", true),
            (r#""max age" and "崩溃""#, "MAX_AGE 程序崩溃了", true),
            (r#""max age" and "gone""#, "max age", false),
        ] {
            let document = Document { title: "", body, comments: &[] };
            assert_eq!(Phrases::quoted_in(typed).unwrap().are_all_in(document), wanted, "{typed} in {body}");
        }
        assert!(Phrases::quoted_in(r#"5" disk"#).unwrap().is_empty());
        assert!(Phrases::whole(&"word ".repeat(101)).is_err());
    }
}
