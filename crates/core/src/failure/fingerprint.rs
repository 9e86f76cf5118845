//! A name for a failure that is the same in every run that has it, from a log or from a results file.
//!
//! Fingerprints are stored. A change here needs a new `FINGERPRINT_VERSION` and a migration.

use super::essence::{essence, is_assertion, is_time_out, is_wordless};
use super::traits::Traits;
use crate::log::shape::shape;
use crate::text::fnv1a;

/// What a fingerprint is made of.
pub struct Parts<'a> {
    pub message: &'a str,
    pub traits: &'a Traits,
    pub test_id: Option<&'a str>,
    /// Whether the test died or hung, so that the message is not its own.
    pub has_died: bool,
    /// The file of a compile or lint error.
    pub source_file: Option<&'a str>,
}

/// The test is part of it only if the message is vague or not the test's own. Ten tests that fail in one place
/// with `the orders table is locked` share a fingerprint. Ten with `expected 1 to equal 2` have ten.
pub fn of(Parts { message, traits, test_id, has_died, source_file }: Parts) -> String {
    // One runner prints `Error: ` before a message where another does not.
    let labels = if test_id.is_some() { &["Caused by: ", "Error: "][..] } else { &["Caused by: "] };
    let unlabelled =
        |text| labels.iter().fold(text, |own: &str, label| own.strip_prefix(label).unwrap_or(own));
    let [message, cause] = [message, &traits.cause].map(unlabelled).map(essence);
    let innermost = if cause.is_empty() { &message } else { &cause };
    // A time-out's frames only show where it happened to wait.
    let is_time_out = is_time_out(&message) || is_time_out(&cause);
    let place = if is_time_out && test_id.is_some() { String::new() } else { shape(&traits.place) };
    let is_vague = is_time_out || is_assertion(innermost) || (place.is_empty() && is_wordless(innermost));
    let test = test_id.filter(|_| has_died || is_vague);
    let file = source_file.and_then(|file| file.rsplit(['/', '\\']).next());
    let [message, cause] = [&message, &cause].map(|text| in_singular(text));
    let mut parts = vec![&*message, &place, test.unwrap_or_default(), file.unwrap_or_default()];
    parts.extend(Some(&*cause).filter(|cause| !message.ends_with(cause)));
    parts.extend(traits.details.iter().map(String::as_str));
    hash(&parts)
}

/// The same fingerprint, for one step only.
pub fn in_step(fingerprint: &str, step: &str) -> String {
    hash(&[fingerprint, &essence(step)])
}

/// `* vulnerabilities were found` and `* vulnerability was found` become one text.
fn in_singular(essence: &str) -> String {
    const WORDS_AFTER_COUNT: usize = 4;
    let mut words = Vec::new();
    let mut since_count = WORDS_AFTER_COUNT;
    for word in essence.split(' ') {
        let bare = word.trim_end_matches(|c: char| c.is_ascii_punctuation());
        let stem = match bare {
            _ if since_count >= WORDS_AFTER_COUNT => bare,
            "is" | "are" | "was" | "were" | "has" | "have" => "",
            _ => ["ies", "es", "s", "y", "e"].iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare),
        };
        words.push(format!("{stem}{}", &word[bare.len()..]));
        since_count = if word == "*" { 0 } else { since_count + 1 };
    }
    words.join(" ")
}

fn hash(parts: &[&str]) -> String {
    let hash = fnv1a(&parts.join("\n"));
    format!("{:012x}", (hash ^ hash >> 48) & 0xffff_ffff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_test(message: &str, test: &str) -> String {
        of(Parts {
            message,
            traits: &Traits::default(),
            test_id: Some(test),
            has_died: false,
            source_file: None,
        })
    }

    #[test]
    fn a_test_counts_only_beside_a_message_that_says_nothing() {
        for (message, is_shared) in [
            ("assert False", false),
            ("assert user.is_admin is False", false),
            ("AssertionError: expected 1 to equal 2", false),
            ("total = 3, want 4", false),
            ("Error: timed out after 5000ms", false),
            ("java.util.concurrent.TimeoutException: ", false),
            ("the replicas were not ready after 30s", false),
            ("java.lang.NullPointerException", false),
            ("sqlite3.OperationalError: database is locked", true),
            ("Failed: DID NOT RAISE <class 'ValueError'>", false),
            ("mismatch in output", false),
            ("KeyError: 'tax'", true),
            ("cache 1 is stale", true),
        ] {
            assert_eq!(of_test(message, "a") == of_test(message, "b"), is_shared, "{message}");
        }
    }

    #[test]
    fn a_count_s_plural_splits_no_failure() {
        for (one, many) in [
            ("error: 1 vulnerability found!", "error: 5 vulnerabilities found!"),
            ("1 broken link was found", "2 broken links were found"),
            ("found 1 error in the page", "found 3 errors in the page"),
        ] {
            assert_eq!(of_test(one, "a"), of_test(many, "a"), "{one}");
        }
    }
}
