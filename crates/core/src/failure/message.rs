//! Which lines are a failure's own message, and whether one message tells of another.

use super::frames::is_frame;
use super::line::{Line, Rows};
use super::role::role;
use super::sighting::Sighting;
use crate::log::carrier;
use crate::text::regex;

/// A message that runs on for longer is a dump.
const MOST_LINES: usize = 50;
/// A shorter text, such as `read: connection reset by peer`, is found in the messages of unrelated errors.
const SHORTEST_REPEAT: usize = 35;

/// The lines of its message and of that message's causes.
///
/// ```text
/// ____ test_price ____
/// >   fetch("connection reset")     source, which does not count
/// E   OSError: connection reset     a cause of the message
/// E   KeyError: 'tax'               the message
/// ---- Captured stderr ----
/// curl: (28) Failed to connect      what it merely printed
/// ```
pub fn rows(sighting: &Sighting) -> Vec<Rows> {
    let Sighting { kind, line, first, last, .. } = *sighting;
    let mut rows = Vec::from_iter(line.original().map(|original| original.number..=original.number));
    if kind.is_test() {
        let report = first.through(last).take_while(|own| own.start <= line.start || !starts_output(*own));
        // In a log, only its indentation, a mark or a trace below it shows where a message ends.
        let is_bounded = sighting.tool.is_none()
            || line.indent() > first.indent()
            || line.starts_with("E ")
            || line.body(last).any(is_frame);
        for start in [line].into_iter().chain(report.filter(|own| is_cause(*own)).take(MOST_LINES)) {
            let end = if is_bounded { end_of_tests_message(start, last) } else { start.last_nested() };
            let end = if end.start > last.start { last } else { end };
            rows.push(start.number..=end.number.max(start.number));
        }
        if gives_up_without_message(first, line) {
            rows.push(last.number..=last.number);
        }
    } else if sighting.tool.is_some() {
        rows.push(first.number..=last.number.max(line.number));
    } else {
        let below = line.following().next().filter(|_| line.text.ends_with(':'));
        let details = below.unwrap_or(line).last_while(|own| own.indent() > line.indent() || is_link(own));
        rows.push(line.number..=details.number);
    }
    rows
}

/// A test whose source says `assert False` checks nothing. It has just printed why it gives up.
fn gives_up_without_message(first: Line, why: Line) -> bool {
    why.matches(regex!(r"^E +assert False$"))
        && first.through(why).any(|source| source.matches(regex!(r"^>.*\bassert False$")))
}

fn end_of_tests_message<'a>(start: Line<'a>, last: Line<'a>) -> Line<'a> {
    // pytest marks every line of a message, and Go indents all but the first.
    let is_marked = start.starts_with("E ") || start.matches(regex!(r"^\S+\.go:\d+: "));
    let least_indent = start.indent() + usize::from(is_marked);
    let goes_on = |line: &Line| {
        line.indent() >= least_indent
            && !is_frame(*line)
            && !starts_output(*line)
            && !line.matches(regex!(r"^(?:> *)?\d+ *\||^[-=_─⎯]{3}|^note: |^stack backtrace:"))
    };
    start.body(last).take(MOST_LINES).take_while(goes_on).last().unwrap_or(start)
}

/// The heading under which a runner shows what a test printed.
pub fn starts_output(line: Line) -> bool {
    line.matches(regex!(r"(?i)^\W*(?:captured |begin captured|standard (?:output|error)|std(?:out|err)\W*$)"))
}

/// Whether the line gives the cause of the error above it.
pub fn is_link(line: Line) -> bool {
    link_text(line).is_some()
}

/// The cause that such a line gives.
pub fn link_text(line: Line<'_>) -> Option<&str> {
    let labels = ["Caused by:", "caused by:", "[cause]:", "Cause:", "---> ", "├─▶", "╰─▶"];
    let text = line.trimmed().trim_start_matches("# ");
    labels.iter().find_map(|label| text.strip_prefix(label)).map(str::trim)
}

/// Python prints a cause first, and then says what came of it.
pub fn tells_of_handling(line: Line) -> bool {
    line.starts_with_any(&["During handling of the above", "The above exception was"])
}

pub fn is_handled(line: Line) -> bool {
    line.following().next().is_some_and(tells_of_handling) && !is_frame(line)
}

fn is_cause(line: Line) -> bool {
    line.starts_with("E  ") || is_link(line) || is_handled(line)
}

/// Whether `later` repeats `error`, or complains of the very address or archive that `error` names.
///
/// `error: cannot open go.tgz` retells `timed out on https://a.io/go.tgz`, since it names the same archive.
/// `error: https://a.io/go.tgz not found` does not, since this time the server answered.
pub fn retells(error: &str, later: &str) -> bool {
    let error = carrier::strip(error).trim();
    // Wrappers put their own words before an error, so its end is what they repeat.
    let ends = error.rmatch_indices(": ").map(|(colon, _)| &error[colon + 2..]).chain([error]);
    let mut long_ends = ends.filter(|end| end.len() >= SHORTEST_REPEAT);
    if error == later || long_ends.next().is_some_and(|end| later.contains(end)) {
        return true;
    }
    let names = regex!(
        r#"https?://[^\s/]+/[^\s"'`<>()\[\]]*\w|\w[\w.+-]*\.(?:tar\.\w+|tgz|zip|whl|jar|deb|rpm|gem)\b"#
    );
    // A server that refuses an address has answered, so that is another error than failing to reach it.
    let is_refusal = regex!(
        r"(?i)\b4(?:0[0-4]|10)\b|not found|denied|forbidden|unauthori[sz]ed|authentication|failed to push"
    );
    let is_named_later = |name: &str| {
        let file = name.rsplit('/').next();
        let mut named = names.find_iter(later).map(|own| own.as_str());
        named.any(|own| {
            Some(own) == file || (own == name && is_refusal.is_match(later) == is_refusal.is_match(error))
        })
    };
    names.find_iter(error).any(|name| is_named_later(name.as_str()))
        && role(Line::first_of(later)).is_alarming()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_retells_an_error_by_its_words_or_by_what_was_to_be_fetched() {
        let error = "error: GET https://example.com/dl/shop-1.2.tgz: connection reset";
        for (later, wanted) in [
            ("Error: install: GET https://example.com/dl/shop-1.2.tgz: connection reset", true),
            ("tar: shop-1.2.tgz: Cannot open: No such file or directory", true),
            ("could not install https://example.com/dl/shop-1.2.tgz", true),
            ("Downloading https://example.com/dl/shop-1.2.tgz", false),
            ("could not install https://example.com/dl/cart-1.2.tgz", false),
            ("reading https://example.com/dl/shop-1.2.tgz: 404 Not Found", false),
            ("Error: there is no installer", false),
        ] {
            assert_eq!(retells(error, later), wanted, "{later}");
        }
    }
}
