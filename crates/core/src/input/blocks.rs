//! Cuts a stream into cleaned blocks of whole lines.

use std::io::Read;

use memchr::{memchr2, memrchr};

use crate::log::time::Stamp;
use crate::log::{escapes, line, records};

/// From 128 KiB on, glibc starts a buffer 16 bytes into a page. AMD's Zen 3 takes three times as long to read into that.
pub const BLOCK_BYTES: usize = 120 << 10;
/// A longer line is scanned in windows of this size.
pub const LONGEST_LINE: usize = 16 << 20;
/// How much of one window the next repeats, and so the longest match that is sure to be found there.
pub const OVERLAP: usize = 64 << 10;

/// Lines with escapes removed and split records joined. Transport prefixes are still there.
#[derive(Debug, Default)]
pub struct Block {
    pub(super) buffer: Vec<u8>,
    length: usize,
    pub first_line: u64,
    /// Orders the blocks of one stream.
    pub offset: u64,
    /// The time of the last line before this block that had one, if the sink wants times.
    pub time_before: Option<Stamp>,
    /// For a window of a very long line: how many bytes repeat the window before.
    pub repeated: usize,
    /// For a window of a very long line: whether the line goes on.
    pub unfinished: bool,
}

impl Block {
    /// Lines that are clean already.
    pub(super) fn of_lines(text: Vec<u8>, first_line: u64, offset: u64) -> Self {
        Self { length: text.len(), buffer: text, first_line, offset, ..Self::default() }
    }

    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// The text without the byte-order mark, and without what repeats the block before.
    pub(super) fn new_text(&self) -> &[u8] {
        let text = self.text().get(self.repeated..).unwrap_or_default();
        if self.offset == 0 { line::without_bom(text) } else { text }
    }

    pub fn is_window(&self) -> bool {
        self.repeated > 0 || self.unfinished
    }
}

/// The start of a stream, read ahead to see what it is.
pub struct Head {
    pub buffer: Vec<u8>,
    pub length: usize,
}

impl Head {
    /// `reader` must report its faults some other way: here they only end the stream.
    pub fn read(reader: &mut dyn Read, mut buffer: Vec<u8>) -> Self {
        let length = fill(reader, &mut buffer, 0);
        Self { buffer, length }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

fn fill(reader: &mut dyn Read, buffer: &mut [u8], mut filled: usize) -> usize {
    while filled < buffer.len()
        && let Ok(count @ 1..) = reader.read(&mut buffer[filled..])
    {
        filled += count;
    }
    filled
}

/// Where blocks are cut depends on the bytes alone, never on how reads happen to split them.
pub struct Blocks<'r> {
    reader: &'r mut dyn Read,
    head: Option<Head>,
    /// Read, and not yet part of a block.
    rest: Vec<u8>,
    ended: bool,
    wants_time: bool,
    /// What is known of the next block before it is read. It has no text.
    next: Block,
}

impl<'r> Blocks<'r> {
    pub fn new(head: Head, reader: &'r mut dyn Read, wants_time: bool) -> Self {
        let ended = head.length < head.buffer.len();
        let next = Block { first_line: 1, ..Block::default() };
        Self { reader, head: Some(head), rest: Vec::new(), ended, wants_time, next }
    }

    /// `spare` supplies a buffer when one is needed.
    pub fn next(&mut self, spare: impl FnOnce() -> Vec<u8>) -> Option<Block> {
        let (mut buffer, mut filled) = match self.head.take() {
            Some(head) => (head.buffer, head.length),
            None if self.ended && self.rest.is_empty() => return None,
            None => {
                let mut buffer = spare();
                let needed = (2 * self.rest.len()).min(LONGEST_LINE).max(self.rest.len());
                buffer.resize(buffer.len().max(needed), 0);
                buffer[..self.rest.len()].copy_from_slice(&self.rest);
                (buffer, self.rest.len())
            }
        };
        let (cut, unfinished, survey) = loop {
            if !self.ended {
                filled = fill(self.reader, &mut buffer, filled);
                self.ended = filled < buffer.len();
            }
            match self.cut(&buffer[..filled]) {
                Some(found) => break found,
                None => buffer.resize((2 * buffer.len()).min(LONGEST_LINE), 0),
            }
        };
        let repeated = if unfinished { OVERLAP.min(cut) } else { 0 };
        self.rest.clear();
        self.rest.extend_from_slice(&buffer[cut - repeated..filled]);
        let mut block = Block { buffer, length: cut, unfinished, ..self.next };
        if survey.has_nuls {
            block.length = escapes::drop_nuls(&mut block.buffer[..block.length]);
        }
        if survey.has_escapes {
            block.length = escapes::strip(&mut block.buffer[..block.length]);
        }
        if survey.has_pieces && !block.is_window() {
            let joined = records::join(block.text());
            block.buffer.resize(block.buffer.len().max(joined.len()), 0);
            block.buffer[..joined.len()].copy_from_slice(&joined);
            block.length = joined.len();
        }
        self.next.first_line += survey.newlines;
        self.next.offset += cut as u64 + 1;
        self.next.repeated = repeated;
        if self.wants_time && block.repeated == 0 && !(self.ended && self.rest.is_empty()) {
            self.next.time_before = line::last_stamp(block.text()).or(block.time_before);
        }
        Some(block)
    }

    /// Where the block ends and whether that is in mid-line, or `None` if it needs more bytes.
    fn cut(&self, text: &[u8]) -> Option<(usize, bool, records::Survey)> {
        let at = |cut: usize, unfinished| Some((cut, unfinished, records::survey(&text[..cut])));
        if self.next.repeated > 0 {
            return match memchr2(b'\n', b'\r', text) {
                Some(end) => at(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 }, false),
                None => at(text.len(), !self.ended),
            };
        }
        if self.ended {
            return at(text.len(), false);
        }
        let can_grow = text.len() < LONGEST_LINE;
        // A return in the last two bytes may be half of a line end.
        let last_return = || memrchr(b'\r', &text[..text.len().saturating_sub(2)]).filter(|_| !can_grow);
        let Some(end) = memrchr(b'\n', text).or_else(last_return) else {
            return if can_grow { None } else { at(text.len(), true) };
        };
        let lines = &text[..=end];
        let survey = records::survey(lines);
        if !(records::ends_in_gitlab_line(lines) || survey.has_pieces) {
            return Some((lines.len(), false, survey));
        }
        match records::complete_length(lines) {
            0 if can_grow => None,
            0 => at(lines.len(), false),
            complete => at(complete, false),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn lines_read(text: &str, buffer_bytes: usize) -> Vec<(u64, Vec<u8>)> {
        let mut reader = text.as_bytes();
        let head = Head::read(&mut reader, vec![0; buffer_bytes]);
        let mut blocks = Blocks::new(head, &mut reader, false);
        let mut lines = Vec::new();
        while let Some(block) = blocks.next(|| vec![0; buffer_bytes]) {
            lines.extend(
                line::numbered(block.text(), block.first_line).map(|(number, line)| (number, line.to_vec())),
            );
        }
        lines
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(400))]
        #[test]
        fn the_block_size_changes_no_line(
            text in prop_oneof![
                "((a|bb|\x1b\\[1m){0,9}(\n|\r\n|\r)){0,30}x?",
                "(2024-05-01T12:00:00Z std(out|err) [PF] [ab]{0,5}\n){0,20}",
                "(2024-05-01T12:00:00Z 01O[ +][ab]{0,5}\n){0,20}",
            ],
            size in 8usize..200,
        ) {
            prop_assert_eq!(lines_read(&text, size), lines_read(&text, BLOCK_BYTES));
        }
    }
}
