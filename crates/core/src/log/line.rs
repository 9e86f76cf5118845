//! Finds the program's own text in a stored line.

use std::ops::Range;

use memchr::{memchr2, memmem, memrchr2};

use super::escapes::ESC;
use super::time::{self, Stamp};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Stands where a record was joined to an earlier line, so that line numbers stay true.
/// Cleaned text holds no other `ESC`.
pub const JOINED: u8 = ESC;

const LONGEST_GH_COLUMNS: usize = 1000;

/// What a log's carrier put before a line.
pub struct Transport<'a> {
    pub time: &'a [u8],
    /// CRI's or GitLab's name for the stream; empty for other carriers.
    pub stream: &'a [u8],
    pub piece: Piece,
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Whole,
    /// CRI: the stream's next record continues this one.
    Unfinished,
    /// GitLab: this continues the stream's last record.
    Continuation,
}

pub fn transport(line: &[u8]) -> Option<Transport<'_>> {
    let whole = |time, length| Transport { time, stream: b"", piece: Piece::Whole, length };
    if let Some(inner) = line.strip_prefix(b"[") {
        let (time, rest) = inner.split_at(time::rfc3339_length(inner)?);
        return rest.starts_with(b"] ").then(|| whole(time, time.len() + 3));
    }
    let Some(time_length) = time::rfc3339_length(line) else {
        let (_, _, stamped) = gh_columns(line)?;
        let time = &stamped[..time::rfc3339_length(stamped)?];
        return Some(whole(time, line.len().min(line.len() - stamped.len() + time.len() + 1)));
    };
    let (time, rest) = line.split_at(time_length);
    let rest = rest.strip_prefix(b" ")?;
    let (stream, piece, tag_length) = match rest {
        [b's', b't', b'd', b'o', b'u', b't', b' ', tag @ (b'F' | b'P'), after @ ..]
        | [b's', b't', b'd', b'e', b'r', b'r', b' ', tag @ (b'F' | b'P'), after @ ..]
            if matches!(after, [] | [b' ' | b'\n' | b'\r', ..]) =>
        {
            (&rest[..6], if *tag == b'P' { Piece::Unfinished } else { Piece::Whole }, rest.len().min(9))
        }
        [high, low, b'O' | b'E', mark @ (b' ' | b'+'), ..]
            if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
        {
            (&rest[..3], if *mark == b'+' { Piece::Continuation } else { Piece::Whole }, 4)
        }
        _ => return Some(whole(time, time.len() + 1)),
    };
    Some(Transport { time, stream, piece, length: time.len() + 1 + tag_length })
}

/// The job, the step and the rest of a line of `gh run view --log`, which starts with its time.
pub fn gh_columns(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let mut tabs = memchr::memchr_iter(b'\t', &line[..line.len().min(LONGEST_GH_COLUMNS)]);
    let first = tabs.next().filter(|&at| at > 0)?;
    let second = tabs.next()?;
    let stamped = without_bom(&line[second + 1..]);
    let time_length = time::rfc3339_length(stamped)?;
    let is_own_column =
        stamped[time_length - 1] == b'Z' && matches!(stamped.get(time_length), None | Some(b' '));
    is_own_column.then(|| (&line[..first], &line[first + 1..second], stamped))
}

pub fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix(BOM).unwrap_or(line)
}

/// The line without its byte-order mark, transport prefix and GitLab section marker.
pub fn own_text(line: &[u8]) -> &[u8] {
    let line = without_bom(line);
    let line = transport(line).map_or(line, |prefix| without_bom(&line[prefix.length..]));
    if line.starts_with(b"section_") && is_section_marker(line) { &line[line.len()..] } else { line }
}

fn is_section_marker(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"section_start:").or_else(|| line.strip_prefix(b"section_end:"))
    else {
        return false;
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0
        && rest.get(digits) == Some(&b':')
        && !rest.iter().take_while(|&&byte| byte != b'[').any(|&byte| byte == b' ')
}

/// The line that the byte range `bounds` of `text` stores, or `None` if it only carries markers.
pub fn visible(text: &[u8], bounds: Range<usize>) -> Option<&[u8]> {
    let before_return = text.get(bounds.end) == Some(&b'\r');
    let stored = &text[bounds];
    let line = own_text(stored);
    if before_return {
        // Output that lacks its last newline has the marker glued to it.
        let marker = memmem::rfind(stored, b"section_").filter(|&at| is_section_marker(&stored[at..]));
        if let Some(at) = marker {
            return Some(own_text(&stored[..at])).filter(|rest| !rest.is_empty());
        }
    }
    (stored != [JOINED]).then_some(line)
}

/// The bounds of the line around `position`. LF, CRLF and a bare CR all end a line.
pub fn around(text: &[u8], position: usize) -> Range<usize> {
    let start = memrchr2(b'\n', b'\r', &text[..position]).map_or(0, |end| end + 1);
    start..end_of_line(text, position)
}

fn end_of_line(text: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// For long stretches of text, where it is quicker than counting with memchr.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn newlines(text: &[u8]) -> u64 {
    let count =
        |part: &[u8]| u64::from(part.iter().fold(0u8, |count, &byte| count + u8::from(byte == b'\n')));
    let (parts, rest) = text.as_chunks::<128>();
    parts.iter().map(|part| count(part)).sum::<u64>() + count(rest)
}

/// The bounds of every line of `text`.
pub fn all(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|&start| start < text.len())?;
        let end = end_of_line(text, start);
        let returns = text[end..].iter().take(2).take_while(|&&byte| byte == b'\r').count();
        next = end + if text.get(end + returns) == Some(&b'\n') { returns + 1 } else { 1 };
        Some(start..end)
    })
}

/// The number and text of every line, where `text` starts at line `first`.
pub fn numbered(text: &[u8], first: u64) -> impl Iterator<Item = (u64, &[u8])> {
    let mut number = first;
    let mut counted = 0;
    all(text).filter_map(move |bounds| {
        number += memchr::memchr_iter(b'\n', &text[counted..bounds.start]).count() as u64;
        counted = bounds.start;
        Some((number, visible(text, bounds)?))
    })
}

/// The time of one stored line: its transport prefix, else its own timestamp.
pub fn stamp(line: &[u8]) -> Option<Stamp> {
    let line = without_bom(line);
    transport(line)
        .and_then(|prefix| time::dated(prefix.time))
        .map(Stamp::Dated)
        .or_else(|| time::in_line(line))
}

/// The time of the last line of `text` that has one.
pub fn last_stamp(mut text: &[u8]) -> Option<Stamp> {
    loop {
        let end_before = memrchr2(b'\n', b'\r', text);
        if let Some(stamp) = stamp(&text[end_before.map_or(0, |end| end + 1)..]) {
            return Some(stamp);
        }
        text = &text[..end_before?];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<(u64, &str)> {
        numbered(text.as_bytes(), 1).map(|(number, line)| (number, str::from_utf8(line).unwrap())).collect()
    }

    #[test]
    fn one_prefix_is_removed() {
        for stored in [
            "\u{feff}2024-05-01T12:00:00.1234567Z text",
            "2024-05-01T12:00:00+02:00 stderr F text",
            "2025-12-01T10:00:00.123456Z 01O text",
            "build (linux)\tRun make\t\u{feff}2026-03-02T10:00:01.1234567Z text",
            "[2021-09-08T00:21:11.596Z] text",
        ] {
            assert_eq!(own_text(stored.as_bytes()), b"text", "{stored}");
        }
        for kept in ["2024-05-01 12:00:00Z text", "2024-05-01T12:00:00 text", "2024-05-01T12:00:00+0200 text"]
        {
            assert_eq!(own_text(kept.as_bytes()), kept.as_bytes());
        }
        assert_eq!(own_text(b"2024-05-01T12:00:00Z 2024-05-01T12:00:00Z a"), b"2024-05-01T12:00:00Z a");
    }

    #[test]
    fn returns_end_lines_but_do_not_count() {
        assert_eq!(lines("a\r\n\nb\rc\r\r\nd"), [(1, "a"), (2, ""), (3, "b"), (3, "c"), (4, "d")]);
    }

    #[test]
    fn section_markers_are_not_lines() {
        let text = "donesection_end:17:build\rsection_start:18:test[collapsed=true]\rTesting\n";
        assert_eq!(lines(text), [(1, "done"), (1, "Testing")]);
    }
}
