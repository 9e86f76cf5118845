//! A line of a log from which one can walk to its neighbours, so that an extractor needs no state.

use std::ops::{Range, RangeInclusive};

use memchr::{memchr_iter, memmem};
use regex::{Captures, Regex};

use crate::log::{carrier, line};

/// No rule needs more of a line than this.
const LONGEST_TEXT: usize = 4000;
/// How many lines a walk covers.
const REACH: usize = 2000;
/// An extractor can look this far before and after the line that it is given.
pub const REACH_BYTES: usize = 192 << 10;
/// Lines that only steer a CI's viewer.
const VIEWER_MARKS: [&str; 5] = ["[Pipeline] ", "##[endgroup]", "##[debug]", "^^^ +++", "\u{1b}"];
/// The same, and they stick to output that lacks its last newline. A `_` joins the halves of each.
const TRAILING_MARKS: [(&str, &str); 3] = [("section", "end:"), ("travis", "time:"), ("travis", "fold:")];

/// The numbers of consecutive lines.
pub type Rows = RangeInclusive<u64>;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The program's own text, with its indentation.
    pub text: &'a str,
    /// As `grep -n` counts, so the pieces of a line that carriage returns rewrite share one number.
    pub number: u64,
    /// Where it is stored in `log`, with its prefixes.
    pub start: usize,
    pub end: usize,
    log: &'a str,
}

impl<'a> Line<'a> {
    /// The line that holds the byte at `position` of `log`.
    pub fn at(log: &'a str, position: usize, number: u64) -> Self {
        let Range { start, end } = line::around(log.as_bytes(), position);
        Self { text: own_text(&log[start..end]), number, start, end, log }
    }

    pub fn first_of(log: &'a str) -> Self {
        Self::at(log, 0, 1)
    }

    /// The line that holds the byte at `position`, which is not before this line.
    pub fn forward_to(self, position: usize) -> Self {
        if (self.start..self.end).contains(&position) {
            return self;
        }
        let line = Self::at(self.log, position, self.number);
        let passed = &self.log.as_bytes()[self.start..line.start.max(self.start)];
        Self { number: self.number + line::newlines(passed), ..line }
    }

    /// The same line with no neighbours.
    pub fn alone(self) -> Self {
        Self::at(self.stored(), 0, self.number)
    }

    /// With its prefixes.
    pub fn stored(self) -> &'a str {
        self.log[self.start..self.end].trim_ascii_end()
    }

    /// Where the next line starts.
    pub fn after(self) -> usize {
        let rest = &self.log[self.end..];
        let returns = rest.bytes().take(2).take_while(|&byte| byte == b'\r').count();
        self.end + if rest[returns..].starts_with('\n') { returns + 1 } else { returns.min(1) }
    }

    pub fn next(self) -> Option<Self> {
        let start = Some(self.after()).filter(|&start| start < self.log.len())?;
        Some(Self::at(self.log, start, self.number + u64::from(self.log.as_bytes()[start - 1] == b'\n')))
    }

    pub fn previous(self) -> Option<Self> {
        let before = &self.log[..self.start];
        let Some(line) = before.strip_suffix('\n') else {
            return Some(Self::at(self.log, before.len().checked_sub(1)?, self.number));
        };
        let line = line.strip_suffix("\r\r").or(line.strip_suffix('\r')).unwrap_or(line);
        Some(Self::at(self.log, line.len(), self.number.saturating_sub(1)))
    }

    /// This line and all after it, blank ones too.
    pub fn onwards(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |line| line.next())
    }

    /// The lines after this one, but for blank ones.
    pub fn following(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.next(), |line| line.next()).take(REACH).filter(|line| !line.is_blank())
    }

    /// The lines before this one, nearest first, but for blank ones.
    pub fn preceding(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.previous(), |line| line.previous())
            .take(REACH)
            .filter(|line| !line.is_blank())
    }

    /// This line, and then the [`Self::preceding`] ones.
    pub fn backwards(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::once(self).chain(self.preceding())
    }

    /// The later lines that hold `part`. It is much faster than a walk to a line that may be far away.
    pub fn following_with(self, part: &str) -> impl Iterator<Item = Self> {
        let log = &self.log.as_bytes()[..self.log.len().min(self.end + REACH_BYTES)];
        let next = move |line: &Self| {
            Some(line.forward_to(line.end + memmem::find(log.get(line.end..)?, part.as_bytes())?))
        };
        std::iter::successors(next(&self), next)
    }

    /// The earlier lines that hold `part`, nearest first.
    pub fn preceding_with(self, part: &str) -> impl Iterator<Item = Self> {
        let log = self.log.as_bytes();
        let limit = self.start.saturating_sub(REACH_BYTES);
        let previous = move |line: &Self| {
            let position = limit + memmem::rfind(log.get(limit..line.start)?, part.as_bytes())?;
            let number = line.number.saturating_sub(line::newlines(&log[position..line.start]));
            Some(Self::at(line.log, position, number))
        };
        std::iter::successors(previous(&self), previous)
    }

    /// This line and those after it, up to and with `last`.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> + Clone {
        std::iter::once(self).chain(self.following().take_while(move |line| line.start <= last.start))
    }

    /// The lines after this one, up to and with `last`.
    pub fn body(self, last: Self) -> impl Iterator<Item = Self> + Clone {
        self.through(last).skip(1)
    }

    /// The end of the run of following lines that `belongs` accepts.
    pub fn last_while(self, belongs: impl Fn(Self) -> bool) -> Self {
        self.following().take_while(|line| belongs(*line)).last().unwrap_or(self)
    }

    /// The last line before the next one that `ends` finds.
    pub fn last_before(self, ends: &Regex) -> Self {
        self.last_while(|line| !ends.is_match(line.text))
    }

    /// The last of the following lines that are indented further.
    pub fn last_nested(self) -> Self {
        self.last_while(|line| line.indent() > self.indent())
    }

    /// BuildKit ends by repeating the failed step's `#7 0.149 text` as `0.149 text`. This finds the first of the two.
    pub fn original(self) -> Option<Self> {
        let prefix = self.stored().strip_suffix(self.text)?;
        let (transport, seconds) = prefix.trim_end().rsplit_once(' ').unwrap_or(("", prefix.trim_end()));
        if !seconds.contains('.') || seconds.parse::<f64>().is_err() || transport.contains('#') {
            return None;
        }
        let repeated = format!(" {seconds} {}", self.text);
        self.preceding_with(&repeated).next()
    }

    /// Whether the CI system was told that this line is an error.
    pub fn is_annotated_error(self) -> bool {
        let prefix = self.stored().strip_suffix(self.text).unwrap_or(self.stored());
        prefix.contains("##[error]") || prefix.contains("::error")
    }

    pub fn trimmed(self) -> &'a str {
        self.text.trim()
    }

    pub fn is_blank(self) -> bool {
        self.trimmed().is_empty()
    }

    pub fn indent(self) -> usize {
        self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    pub fn starts_with(self, start: &str) -> bool {
        self.trimmed().starts_with(start)
    }

    pub fn starts_with_any(self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.starts_with(start))
    }

    pub fn contains_any(self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.text.contains(part))
    }

    /// Whether `regex` is found in the trimmed text.
    pub fn matches(self, regex: &Regex) -> bool {
        regex.is_match(self.trimmed())
    }

    /// The groups of `regex` in the trimmed text. One that takes no part is empty.
    pub fn groups<const N: usize>(self, regex: &Regex) -> Option<[&'a str; N]> {
        let found: Captures = regex.captures(self.trimmed())?;
        Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |group| group.as_str())))
    }
}

fn own_text(stored: &str) -> &str {
    let text = &stored[stored.len() - line::own_text(stored.as_bytes()).len()..];
    let text = carrier::strip(&text[..text.floor_char_boundary(LONGEST_TEXT)]);
    let text = &text[..trailing_mark(text).unwrap_or(text.len())];
    if VIEWER_MARKS.iter().any(|mark| text.starts_with(mark)) { "" } else { text.trim_end() }
}

/// Every line comes here, and each mark has a `_`, which is far quicker to find.
fn trailing_mark(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr_iter(b'_', bytes).find_map(|at| {
        let is_here = |(head, tail): &&(&str, &str)| {
            bytes[at + 1..].starts_with(tail.as_bytes()) && bytes[..at].ends_with(head.as_bytes())
        };
        TRAILING_MARKS.iter().find(is_here).map(|(head, _)| at - head.len())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(500))]
        #[test]
        fn a_walk_in_either_direction_numbers_lines_as_the_matcher_does(log in "([aé]{1,3}(\n|\n\n|\r\n|\r|\r\r\n)){0,9}b") {
            let wanted = line::numbered(log.as_bytes(), 1).filter(|(_, text)| !text.is_empty());
            let wanted: Vec<_> = wanted.map(|(number, text)| (number, str::from_utf8(text).unwrap())).collect();
            let first = Line::first_of(&log);
            let last = first.last_while(|_| true);
            let forward: Vec<_> = first.through(last).map(|line| (line.number, line.text)).collect();
            let mut backward: Vec<_> = last.backwards().map(|line| (line.number, line.text)).collect();
            backward.reverse();
            prop_assert_eq!(&forward, &wanted);
            prop_assert_eq!(&backward, &wanted);
            let mut with_a: Vec<_> = wanted.iter().filter(|(_, text)| text.contains('a')).copied().collect();
            with_a.reverse();
            prop_assert_eq!(&last.preceding_with("a").map(|line| (line.number, line.text)).collect::<Vec<_>>()[..], &with_a[usize::from(last.text.contains('a'))..]);
            with_a.reverse();
            prop_assert_eq!(&first.following_with("a").map(|line| (line.number, line.text)).collect::<Vec<_>>()[..], &with_a[usize::from(first.text.contains('a'))..]);
        }
    }
}
