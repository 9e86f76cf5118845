//! Matches `object` clauses, first on an object's unparsed text and then on its fields.

use memchr::memmem;

use super::Target;
use crate::input::Object;
use crate::signature::{Alternative, Found, ObjectForm, Wanted};

#[derive(Debug)]
pub struct ObjectClause {
    pub target: Target,
    /// For each field, lower-case words: an object that matches has all the words of one alternative.
    words: Vec<Vec<Vec<String>>>,
}

/// The words that JSON and YAML write as they are, however they fold and escape what lies between.
fn words(text: &[u8]) -> impl Iterator<Item = String> {
    let words = text.split(|byte| !byte.is_ascii_alphabetic() && !b"-_".contains(byte));
    words.filter(|word| word.len() > 2).map(|word| String::from_utf8_lossy(word).to_ascii_lowercase())
}

fn words_of_regex(alternative: &Alternative) -> Vec<String> {
    alternative.iter().filter(|factor| factor.len() == 1).flat_map(|factor| words(&factor[0].bytes)).collect()
}

impl ObjectClause {
    pub fn new(target: Target, form: &ObjectForm) -> Self {
        let of_field = |wanted: &Wanted| match wanted {
            Wanted::Equal(text) => vec![words(text.as_bytes()).collect()],
            Wanted::Matching(pattern) => pattern.required.iter().map(words_of_regex).collect(),
        };
        // An item may get its kind from its list, and a null may be written as nothing.
        let is_written =
            |word: &String| !form.kind.to_ascii_lowercase().contains(word) && !"null".contains(word);
        let mut words: Vec<Vec<Vec<String>>> =
            form.fields.iter().map(|field| of_field(&field.wanted)).collect();
        words.iter_mut().flatten().for_each(|all| all.retain(is_written));
        Self { target, words }
    }

    pub fn may_match(&self, lower_case: &[u8]) -> bool {
        let has = |word: &String| memmem::find(lower_case, word.as_bytes()).is_some();
        self.words.iter().all(|field| field.iter().any(|alternative| alternative.iter().all(has)))
    }
}

/// Whether an escape may hide part of a word: `\u0041`, `\x41`, or a backslash that folds a line.
pub fn may_hide_words(text: &[u8]) -> bool {
    memchr::memchr_iter(b'\\', text).any(|at| {
        matches!(
            text[at + 1..],
            [b'\n' | b'\r' | b'x', ..]
                | [b'u', b'0', b'0', b'4'..=b'7', ..]
                | [b'u', b'0', b'0', b'2', b'd' | b'D', ..]
        )
    })
}

/// If every field holds: a line that describes the object, with the last field's value as the match.
pub fn describe_match(form: &ObjectForm, object: &Object) -> Option<(String, Found)> {
    let values = form.fields.iter().map(|field| field.find(&object.value)).collect::<Option<Vec<_>>>()?;
    let mut text = object.describe();
    let mut found = Found { span: 0..object.kind.len(), captures: Vec::new() };
    for (field, value) in form.fields.iter().zip(values) {
        if value.len() < 4 || !text.contains(&value) {
            text = format!("{text}, {}={value}", field.path.last()?);
        }
        found.span = text.rfind(&value).map_or(found.span, |start| start..start + value.len());
        if let Wanted::Matching(pattern) = &field.wanted {
            found.captures.extend(pattern.find(&value)?.captures);
        }
    }
    Some((text, found))
}
