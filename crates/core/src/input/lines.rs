//! Has the lines of one stream matched, while other readers look at them on the way.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use super::blocks::{Block, Blocks, Head, LONGEST_LINE, OVERLAP};
use super::fault::Fault;
use super::inventory::Lost;
use super::source::Source;
use super::workers::Worker;
use crate::model::ProblemCode;
use crate::text::words::byte_size;

pub struct LineScan<'s, 'w> {
    worker: &'s mut Worker<'w>,
    source: &'s Arc<Source>,
    blocks: Blocks<'s>,
    has_long_line: bool,
}

impl<'s, 'w> LineScan<'s, 'w> {
    pub fn new(
        worker: &'s mut Worker<'w>,
        head: Head,
        rest: &'s mut dyn Read,
        source: &'s Arc<Source>,
    ) -> Self {
        let blocks = Blocks::new(head, rest, worker.sink.wants_time(source));
        Self { worker, source, blocks, has_long_line: false }
    }

    /// `inspect` sees each block, in order.
    pub fn run(mut self, mut inspect: impl FnMut(&mut Worker, &Block)) {
        while self.next_block(&mut inspect) {}
    }

    /// Lets a parser read the text, as valid UTF-8. What it leaves unread is still matched.
    pub fn run_with_parser<T>(self, parse: impl FnOnce(&mut dyn BufRead) -> T) -> T {
        let mut text = ScannedText { scan: self, block: Vec::new(), position: 0 };
        let parsed = parse(&mut text);
        text.scan.run(|_, _| {});
        parsed
    }

    /// Returns false at the end.
    fn next_block(&mut self, inspect: impl FnOnce(&mut Worker, &Block)) -> bool {
        let Some(block) = self.blocks.next(|| self.worker.buffer()) else { return false };
        if block.unfinished && !self.has_long_line {
            self.has_long_line = true;
            self.worker.inventory.report(self.source, Lost::Details, long_line(block.first_line));
        }
        inspect(self.worker, &block);
        self.worker.scan(self.source, block);
        true
    }
}

fn long_line(line: u64) -> Fault {
    let longest = byte_size(LONGEST_LINE as u64);
    let overlap = byte_size(OVERLAP as u64);
    let message = format!(
        "line {line} is over {longest} and was scanned in pieces; a match longer than {overlap} may be missed"
    );
    Fault::new(ProblemCode::LongLine, message)
}

struct ScannedText<'s, 'w> {
    scan: LineScan<'s, 'w>,
    block: Vec<u8>,
    position: usize,
}

impl BufRead for ScannedText<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let mut has_more = true;
        while self.position == self.block.len() && has_more {
            self.block.clear();
            self.position = 0;
            has_more = self.scan.next_block(|_, block| {
                self.block.extend_from_slice(String::from_utf8_lossy(block.new_text()).as_bytes());
            });
        }
        Ok(&self.block[self.position..])
    }

    fn consume(&mut self, count: usize) {
        self.position += count;
    }
}

impl Read for ScannedText<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// Whether every line ends in a bare CR. An editor may have added a last LF.
pub fn has_only_returns(head: &[u8]) -> bool {
    let lines = head.strip_suffix(b"\r\n").or(head.strip_suffix(b"\n")).unwrap_or(head);
    memchr::memchr(b'\n', lines).is_none() && memchr::memchr(b'\r', lines).is_some()
}

/// Reads each CR as LF up to the first real LF, after which a CR may be half of a line end.
pub struct AsLineFeeds<R> {
    text: R,
    has_line_feed: bool,
}

impl<R> AsLineFeeds<R> {
    pub fn new(text: R) -> Self {
        Self { text, has_line_feed: false }
    }
}

impl<R: Read> Read for AsLineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        for byte in &mut buffer[..count] {
            self.has_line_feed |= *byte == b'\n';
            if self.has_line_feed {
                break;
            }
            if *byte == b'\r' {
                *byte = b'\n';
            }
        }
        Ok(count)
    }
}
