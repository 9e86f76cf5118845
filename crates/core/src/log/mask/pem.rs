//! Private keys in PEM form. Each line is masked on its own, so that the text keeps its line numbers.
//!
//! A log or an excerpt may start or end inside a key, so a line of one is also known by its shape alone.

use std::ops::Range;

use memchr::memmem;

use super::MASK;
use super::values::run;

const MARK: &str = "PRIVATE KEY";
/// How OpenSSL, OpenSSH and `base64` wrap their lines.
const WIDTHS: [usize; 3] = [64, 70, 76];
/// Between a key's marks, data this long is not its last line.
const LONG_LINE: usize = 40;
/// An encrypted key has these, and an empty line, before its data.
const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

/// What the lines so far say of the next.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Outside,
    InKey,
    /// After a line that has the shape of a key's.
    AfterData,
    /// In a certificate or a public key.
    InOtherBlock,
}

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let mut full_lines = full_lines(text).peekable();
    if full_lines.peek().is_none() && memmem::find(text.as_bytes(), MARK.as_bytes()).is_none() {
        return;
    }
    let mut place = State::Outside;
    // Data that belongs to a key only if more of one follows.
    let mut undecided: Vec<Range<usize>> = Vec::new();
    let mut line_end = 0;
    for stored in text.split_inclusive(['\n', '\r']) {
        let line = stored.trim_end();
        let start = line_end;
        line_end += stored.len();
        let full: Vec<_> = std::iter::from_fn(|| full_lines.next_if(|data| data.start < line_end)).collect();
        let data = data_in(line);
        let own = &line[data.clone()];
        let data = start + data.start..start + data.end;
        let is_bare = own == line.trim_start();
        if line.contains(MARK) && line.contains("-----") {
            if line.contains("-----END") && !line.contains("-----BEGIN") {
                found.append(&mut undecided);
            }
            found.extend(full);
            place = if find_in_line(line, start, found) { State::InKey } else { State::Outside };
        } else if line.contains("-----BEGIN ") {
            place = if line.contains("-----END") { State::Outside } else { State::InOtherBlock };
        } else if line.is_empty() || (place == State::InOtherBlock && own.len() >= LONG_LINE) {
            continue;
        } else if place == State::InKey && (own.len() >= LONG_LINE || own == MASK) {
            found.extend(full.into_iter().chain([data]));
        } else if !full.is_empty() {
            found.extend(undecided.pop().filter(|above| !is_word(&text[above.clone()])));
            found.extend(full);
            place = if place == State::InKey { place } else { State::AfterData };
        } else if place == State::InKey && HEADERS.iter().any(|header| line.contains(header)) {
            continue;
        } else if matches!(place, State::InKey | State::AfterData)
            && (is_piece(own) || (is_bare && !is_word(own)))
        {
            found.push(data);
            place = if own.len() >= LONG_LINE { place } else { State::Outside };
        } else {
            let follows_data =
                place != State::Outside || undecided.last().is_some_and(|above| above.len() >= LONG_LINE);
            place = State::Outside;
            if own.len() >= LONG_LINE || is_piece(own) || is_bare || (follows_data && !own.is_empty()) {
                undecided.push(data);
                continue;
            }
        }
        undecided.clear();
    }
}

/// Whether the line ends in what may be part of a key. Its last line may be too short to look like one.
pub fn has_data(line: &str) -> bool {
    let data = &line[data_in(line.trim_end())];
    is_piece(data) || (!data.is_empty() && data == line.trim())
}

/// Whether it shows by itself that it is a line of a key.
pub fn is_full_line(line: &str) -> bool {
    full_lines(line).next().is_some()
}

/// Finds keys that stand on one line, as in JSON. Returns whether the last one goes on in the next line.
fn find_in_line(line: &str, line_start: usize, found: &mut Vec<Range<usize>>) -> bool {
    let mut add = |range: Range<usize>| {
        if line[range.clone()].bytes().any(|byte| byte.is_ascii_alphanumeric()) {
            found.push(line_start + range.start..line_start + range.end);
        }
    };
    if let Some(end) = line.find("-----END").filter(|end| !line[..*end].contains("-----BEGIN")) {
        let data = line[..end].bytes().rev().take_while(|&byte| is_base64(byte) || b"=\\".contains(&byte));
        add(end - data.count()..end);
    }
    let mut is_open = false;
    let mut position = 0;
    while let Some(length) = line[position..].find("-----BEGIN ") {
        position += length + "-----BEGIN ".len();
        let kind = run(&line[position..], " ");
        if kind.contains(MARK) {
            let rest = line[position + kind.len()..].trim_start_matches('-');
            let start = line.len() - rest.len();
            let end = rest.find("-----END");
            is_open = end.is_none();
            position = start + end.unwrap_or(rest.len());
            add(start..position);
        }
    }
    is_open
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/'
}

/// The base64 with which a line ends. A log's prefix may stand before it, and a string's end after it.
fn data_in(line: &str) -> Range<usize> {
    let line = line.trim_end_matches(['"', '\'', ',']);
    let line = line.strip_suffix("\\n").unwrap_or(line);
    let length = line.trim_end_matches('=').bytes().rev().take_while(|&byte| is_base64(byte)).count();
    let start = line.strip_suffix(MASK).map_or(line.trim_end_matches('=').len() - length, str::len);
    start..line.len()
}

/// The runs of base64 that have the width and the look of a key's line, wherever they stand.
fn full_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut position = 0;
    let long_runs = std::iter::from_fn(move || {
        loop {
            // Looking from the far end passes over most bytes.
            match bytes.get(position..position + WIDTHS[0])?.iter().rposition(|&byte| !is_base64(byte)) {
                Some(other) => position += other + 1,
                None => {
                    let start = position;
                    position += run(&text[start..], "+/").len();
                    return Some(start..position);
                }
            }
        }
    });
    long_runs.filter_map(|mut data| {
        // A diff's `+`, or the `n` of an escaped line break.
        let has_lead = bytes[data.start] == b'+' || text[..data.start].ends_with('\\');
        data.start += usize::from(has_lead && !WIDTHS.contains(&data.len()));
        let is_of_key = WIDTHS.contains(&data.len())
            && is_random(&text[data.clone()])
            && stands_alone(&text[..data.start], &text[data.end..]);
        is_of_key.then_some(data)
    })
}

/// Whether base64 between these is neither part of a longer word nor called a checksum or an id.
fn stands_alone(before: &str, after: &str) -> bool {
    const NAMES: [&str; 9] =
        ["sha384", "sha-384", "sum", "digest", "hash", "integrity", "etag", "id", "id-2"];
    let joins = |bytes: [Option<u8>; 2]| matches!(bytes, [Some(b'-' | b'_' | b'.' | b'%'), Some(next)] if next.is_ascii_alphanumeric());
    let mut earlier = before.bytes().rev();
    let mut later = after.bytes();
    let name = before.trim_end_matches([' ', ':', '=', '"', '\'', '\\']).as_bytes();
    let is_named = NAMES.iter().any(|known| {
        name.len()
            .checked_sub(known.len())
            .is_some_and(|at| name[at..].eq_ignore_ascii_case(known.as_bytes()))
    });
    // In a key that is all on one line, what stands before may be data that ends like a name.
    let follows_data =
        name.iter().rev().take(LONG_LINE).filter(|&&byte| is_base64(byte)).count() == LONG_LINE;
    !(joins([earlier.next(), earlier.next()])
        || joins([later.next(), later.next()])
        || after.starts_with('=')
        || (is_named && !follows_data))
}

/// Whether it may be a key's last line, or what a cut left of a line.
fn is_piece(data: &str) -> bool {
    let is_padded = data.ends_with('=') && data.len().is_multiple_of(4) && !data.starts_with('=');
    // By chance, or with many zeros, a line of a key does not look random.
    let is_full = WIDTHS.contains(&data.len()) && !data.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_padded || is_full || (data.len() >= 6 && is_random(data))
}

/// Such as `Killed`, `FAILED` or a number, which may be all that a line beside a key says.
fn is_word(data: &str) -> bool {
    let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    kinds.iter().any(|is_of_kind| data.as_bytes().iter().skip(1).all(is_of_kind))
}

/// Hex has one case only, and words, paths and `CamelCase` have long runs of small letters.
fn is_random(data: &str) -> bool {
    let capitals = data.bytes().filter(u8::is_ascii_uppercase).count();
    let small = data.bytes().filter(u8::is_ascii_lowercase).count();
    let small_pairs =
        data.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_lowercase)).count();
    capitals.min(small) * 12 >= data.len() && small_pairs * 8 < data.len() * 3
}
