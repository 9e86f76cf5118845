//! Joins again the records that CRI and GitLab split over several lines.

use memchr::memchr_iter;

use super::escapes::{CARET, ESC};
use super::line::{self, JOINED, Piece};

/// How many lines from the end a GitLab record may stand and still be waiting for its next piece.
const OPEN_LINES: usize = 8;
/// More streams than this are not a real log; the oldest is forgotten.
const MOST_STREAMS: usize = 16;

/// What one quick pass over a block finds.
#[derive(Debug, Default, PartialEq)]
pub struct Survey {
    pub newlines: u64,
    /// A byte occurs that may start an escape sequence.
    pub has_escapes: bool,
    pub has_nuls: bool,
    /// CRI's `stdout P` or GitLab's `Z 01O+` occurs.
    pub has_pieces: bool,
}

/// Written without branches over fixed-size lanes, so that the compiler turns it into SIMD.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn survey(text: &[u8]) -> Survey {
    const LANES: usize = 32;
    /// A mark is suspected from its last byte and the one this far before it: `d....P` or `Z....+`.
    const REACH: usize = 5;
    let mut found = Survey::default();
    let head = text.len().min(REACH);
    let whole = (text.len() - head) / LANES * LANES;
    for start in (0..whole).step_by(LANES * 64) {
        let end = whole.min(start + LANES * 64);
        let lanes = |shift: usize| text[start + shift..end + shift].as_chunks::<LANES>().0;
        let (mut newlines, mut escapes, mut marks) = ([0u8; LANES], [0u8; LANES], [0u8; LANES]);
        let mut least = [u8::MAX; LANES];
        for (far, bytes) in lanes(0).iter().zip(lanes(REACH)) {
            for lane in 0..LANES {
                let far = far[lane];
                let byte = bytes[lane];
                newlines[lane] += u8::from(byte == b'\n');
                escapes[lane] |= all_ones_if((byte == ESC) | (byte == CARET));
                least[lane] = least[lane].min(byte);
                marks[lane] |=
                    all_ones_if(((byte == b'P') & (far == b'd')) | ((byte == b'+') & (far == b'Z')));
            }
        }
        found.newlines += newlines.iter().map(|&count| u64::from(count)).sum::<u64>();
        found.has_escapes |= escapes != [0; LANES];
        found.has_nuls |= least.iter().fold(u8::MAX, |one, other| one.min(*other)) == 0;
        found.has_pieces = found.has_pieces || (marks != [0; LANES] && has_mark(&text[start..end + REACH]));
    }
    for &byte in text[..head].iter().chain(&text[head + whole..]) {
        found.newlines += u64::from(byte == b'\n');
        found.has_escapes |= byte == ESC || byte == CARET;
        found.has_nuls |= byte == 0;
    }
    found.has_pieces |= has_mark(&text[whole..]);
    found
}

/// What a SIMD comparison gives, so that it needs no conversion.
#[inline(always)]
fn all_ones_if(condition: bool) -> u8 {
    0u8.wrapping_sub(condition.into())
}

fn has_mark(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'P', b'+', text).any(|at| {
        matches!(
            text[..=at],
            [.., b'd', b'o', b'u', b't', b' ', b'P']
                | [.., b'd', b'e', b'r', b'r', b' ', b'P']
                | [.., b'Z', b' ', _, _, b'O' | b'E', b'+']
        )
    })
}

struct Row<'a> {
    start: usize,
    text: &'a [u8],
    prefix_length: usize,
    /// The row at which this row's record starts.
    head: usize,
}

/// Groups rows into records, and returns the heads of the records that may go on after `text`.
fn rows(text: &[u8]) -> (Vec<Row<'_>>, Vec<usize>) {
    let mut rows: Vec<Row> = Vec::new();
    let mut streams: Vec<(&[u8], usize, Piece)> = Vec::new();
    let mut start = 0;
    for stored in text.split_inclusive(|&byte| byte == b'\n') {
        let text = stored.strip_suffix(b"\n").unwrap_or(stored);
        let mut row = Row { start, text, prefix_length: 0, head: rows.len() };
        if let Some(prefix) =
            line::transport(line::without_bom(text)).filter(|prefix| !prefix.stream.is_empty())
        {
            row.prefix_length = prefix.length + text.len() - line::without_bom(text).len();
            let earlier = streams.iter().position(|(stream, ..)| *stream == prefix.stream);
            if let Some((_, last, piece)) = earlier.map(|at| streams.remove(at))
                && (piece == Piece::Unfinished || prefix.piece == Piece::Continuation)
            {
                row.head = rows[last].head;
            }
            streams.drain(..streams.len().saturating_sub(MOST_STREAMS));
            streams.push((prefix.stream, rows.len(), prefix.piece));
        }
        start += stored.len();
        rows.push(row);
    }
    let is_open = |stream: &[u8], last: usize, piece| {
        piece == Piece::Unfinished || (!stream.starts_with(b"std") && last + OPEN_LINES >= rows.len())
    };
    let open = streams.iter().filter(|(stream, last, piece)| is_open(stream, *last, *piece));
    let heads = open.map(|(_, last, _)| rows[*last].head).collect();
    (rows, heads)
}

/// Whether the last line of `text` is GitLab's, whose next line may continue it.
pub fn ends_in_gitlab_line(text: &[u8]) -> bool {
    let start = memchr_iter(b'\n', text).nth_back(1).map_or(0, |end| end + 1);
    line::transport(&text[start..]).is_some_and(|prefix| prefix.stream.len() == 3)
}

/// The length of the longest start of `text` that cuts no record in two.
///
/// Of the lines `stderr P`, `stdout P` and `stderr F`, the second is unfinished. A cut before it would part the
/// other two, so the length is 0.
pub fn complete_length(text: &[u8]) -> usize {
    let (rows, open) = rows(text);
    let Some(mut cut) = open.into_iter().min() else { return text.len() };
    for (index, row) in rows.iter().enumerate().rev() {
        if index >= cut {
            cut = cut.min(row.head);
        }
    }
    rows[cut].start
}

/// Moves every piece to the line where its record starts, leaving [`JOINED`] in its place.
pub fn join(text: &[u8]) -> Vec<u8> {
    let (rows, _) = rows(text);
    let mut pieces: Vec<Vec<&[u8]>> = vec![Vec::new(); rows.len()];
    for (index, row) in rows.iter().enumerate() {
        pieces[row.head].push(if row.head == index { row.text } else { &row.text[row.prefix_length..] });
    }
    let mut joined = Vec::with_capacity(text.len() + 1);
    for record in pieces {
        if record.is_empty() {
            joined.push(JOINED);
        }
        // In a file saved with CRLF, a return between two pieces is not the program's.
        let last = record.len().saturating_sub(1);
        for (index, piece) in record.into_iter().enumerate() {
            let is_line_end = index < last && text.ends_with(b"\r\n");
            joined.extend_from_slice(piece.strip_suffix(b"\r").filter(|_| is_line_end).unwrap_or(piece));
        }
        joined.push(b'\n');
    }
    joined
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn log(records: &[&str]) -> String {
        records.iter().map(|record| format!("2025-12-01T10:00:00.123456Z {record}\n")).collect()
    }

    fn joined_lines(text: &str) -> Vec<(u64, String)> {
        assert!(survey(text.as_bytes()).has_pieces);
        let joined = join(text.as_bytes());
        line::numbered(&joined, 1).map(|(n, line)| (n, String::from_utf8_lossy(line).into_owned())).collect()
    }

    #[test]
    fn pieces_join_within_their_stream() {
        let cri = log(&["stdout P quo", "stderr F other", "stdout P ta ", "stdout F hit", "stdout F end"]);
        assert_eq!(joined_lines(&cri), [(1, "quota hit".into()), (2, "other".into()), (5, "end".into())]);
        let gitlab = log(&["01O quo", "01E other", "01O+ta"]);
        assert_eq!(joined_lines(&gitlab), [(1, "quota".into()), (2, "other".into())]);
        assert_eq!(joined_lines(&gitlab.replace('\n', "\r\n")), joined_lines(&gitlab));
    }

    #[test]
    fn an_open_record_is_held_back() {
        let text = log(&["stdout F a", "stderr P b", "stdout P c", "stderr F d"]);
        assert_eq!(complete_length(text.as_bytes()), log(&["stdout F a"]).len());
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(200))]
        #[test]
        fn the_survey_agrees_with_a_plain_search(text in "([a\n]{0,90}(\x1b|\\^|\0|stderr P|00Z 01E\\+)?){0,3}") {
            let wanted = Survey {
                newlines: text.matches('\n').count() as u64,
                has_escapes: text.contains(['\x1b', '^']),
                has_nuls: text.contains('\0'),
                has_pieces: text.contains(['P', '+']),
            };
            prop_assert_eq!(survey(text.as_bytes()), wanted);
        }
    }
}
