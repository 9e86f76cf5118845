//! Tells what a person wrote from what a program printed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::analyzer::is_stop_word;
use super::trace::Trace;

/// How many lines decide what a long text is.
const LINES_READ: usize = 500;
/// A text of at most this many lines is a person's, unless it has an error or a frame.
const LINES_OF_A_NOTE: usize = 50;
const SHORTEST_SENTENCE: usize = 5;
/// Less output than this is a stray line, and no failure.
const LEAST_PRINTED_WORDS: usize = 5;

/// The two are ranked with different weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum QueryKind {
    /// A person's report, which may quote an error.
    Prose,
    /// A program's output alone.
    Failure,
}

impl QueryKind {
    pub fn of(title: &str, body: &str) -> Self {
        let lines: Vec<&str> = body.lines().filter(|line| !line.trim().is_empty()).take(LINES_READ).collect();
        let has_no_error = lines.len() <= LINES_OF_A_NOTE && Trace::in_text(body).is_empty();
        if !title.trim().is_empty() || has_no_error || is_written(&lines) {
            Self::Prose
        } else {
            Self::Failure
        }
    }
}

/// Logs have sentences too, but seldom first, in the first person, or as a fifth of their words.
fn is_written(lines: &[&str]) -> bool {
    let mut words = 0;
    let mut words_in_sentences = 0;
    for (number, line) in lines.iter().enumerate() {
        let count = line.split_whitespace().count();
        words += count;
        if is_sentence(line) {
            if number == 0 || line.split([' ', '\'', '’']).any(|word| ["I", "my", "My"].contains(&word)) {
                return true;
            }
            words_in_sentences += count;
        }
    }
    words_in_sentences * 5 >= words
}

/// Mostly plain words, some of them common ones, with no tag such as `error:` or `[INFO]` in front.
pub fn is_sentence(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.len() < SHORTEST_SENTENCE
        || !is_plain_word(words[0])
        || words[..2].iter().any(|word| word.ends_with(':'))
    {
        return false;
    }
    let plain = words.iter().filter(|word| is_plain_word(word)).count();
    let common = words.iter().filter(|word| is_stop_word(&word.to_lowercase())).count();
    let is_shouted = words[0].len() > 3 && !words[0].contains(char::is_lowercase);
    !is_shouted && plain * 4 >= words.len() * 3 && common * 6 >= words.len()
}

fn is_plain_word(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ',', ';', ':', '!', '?']);
    word.chars().all(|c| c.is_alphabetic() || "-'’".contains(c))
}

/// What a CI job would have had of this report: its frames, and its error lines that no person wrote.
pub fn failure_in(body: &str) -> Option<String> {
    let printed = body.lines().filter(|line| !is_sentence(line) && is_printed(line));
    let printed = printed.collect::<Vec<_>>().join("\n");
    (printed.split_whitespace().count() >= LEAST_PRINTED_WORDS).then_some(printed)
}

/// A line of code may name an error too, but no message follows a colon in it.
fn is_printed(line: &str) -> bool {
    let trace = Trace::in_text(line);
    !trace.frames().is_empty()
        || (!trace.messages().is_empty() && (line.contains(": ") || line.starts_with('[')))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = "java.io.IOException: The pool is closed to all of the clients\n\
                         \tat shop.Pool.take(Pool.java:12)\n\tat shop.Cart.save(Cart.java:80)";

    #[test]
    fn a_report_that_quotes_an_error_is_prose() {
        let long_trace = format!("{TRACE}\n").repeat(30);
        for body in [
            "gizmo leaks",
            "Steps:\n1. add item\n2. open basket\nBasket overcharges a penny",
            "The upload failed after the volume was resized.",
            &format!("Saving a cart fails when the shop is busy:\n{long_trace}"),
            &format!("{long_trace}Since Monday I get this on every save."),
        ] {
            assert_eq!(QueryKind::of("", body), QueryKind::Prose, "{body}");
        }
        assert_eq!(QueryKind::of("Carts are lost", TRACE), QueryKind::Prose);
    }

    #[test]
    fn a_program_s_output_is_a_failure() {
        for body in [TRACE, "error: the lock is held by another process", &"[INFO] a\n".repeat(60)] {
            assert_eq!(QueryKind::of("", body), QueryKind::Failure, "{body}");
        }
        assert_eq!(
            failure_in(&format!("It failed with this when I saved:\n{TRACE}\nAny idea?")).unwrap(),
            TRACE
        );
    }
}
