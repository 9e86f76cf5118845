//! An export a line at a time, with `\n` line ends, so that an error can name its place.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use bugsig_core::Error;
use bugsig_core::text::reader;
use bugsig_core::text::words::byte_size;

use super::context::Hints;

/// Enough to hold the header of a CSV with thousands of columns.
const HEAD_BYTES: u64 = 256 << 10;

#[derive(Default)]
pub struct Position {
    /// The line that was last handed out.
    pub line: Cell<u64>,
    /// The line to name in an error, where that is not the last one read.
    pub blamed: Cell<Option<u64>>,
    record_bytes: Cell<u64>,
}

impl Position {
    pub fn end_record(&self) {
        self.record_bytes.set(0);
        self.blamed.set(None);
    }

    pub fn refuse(&self, name: &str, reason: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("{name}:{}: {reason}", self.blamed.get().unwrap_or(self.line.get()).max(1)))
    }
}

pub struct Lines<'a> {
    text: Box<dyn BufRead + 'a>,
    pub place: &'a Position,
    max_record: u64,
    /// A line, or a part of a long one.
    piece: Vec<u8>,
    consumed: usize,
    /// The start of a character that the last piece ended in.
    unfinished: Vec<u8>,
}

impl<'a> Lines<'a> {
    /// Also returns how the text starts.
    pub fn open(content: impl Read + 'a, hints: &Hints, place: &'a Position) -> io::Result<(Self, String)> {
        let mut text = reader::open(content, hints.encoding)?;
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let start = String::from_utf8_lossy(&head).replace("\r\n", "\n").replace('\r', "\n");
        let text = Box::new(io::Cursor::new(head).chain(text));
        let max_record = hints.max_record;
        let lines = Self { text, place, max_record, piece: Vec::new(), consumed: 0, unfinished: Vec::new() };
        Ok((lines, start))
    }

    fn check_encoding(&mut self) -> io::Result<()> {
        self.unfinished.extend(&self.piece);
        let whole = match str::from_utf8(&self.unfinished) {
            Ok(text) => text.len(),
            Err(error) if error.error_len().is_none() && !self.piece.is_empty() => error.valid_up_to(),
            Err(_) => {
                self.place.blamed.set(None);
                return Err(io::Error::other(
                    "this is not UTF-8; name the file's encoding with --encoding, such as windows-1252",
                ));
            }
        };
        self.unfinished.drain(..whole);
        Ok(())
    }

    fn read_piece(&mut self) -> io::Result<()> {
        let available = self.text.fill_buf()?;
        let Some(end) = memchr::memchr2(b'\n', b'\r', available) else {
            self.piece.extend(available);
            self.text.consume(self.piece.len());
            return Ok(());
        };
        let is_return = available[end] == b'\r';
        self.piece.extend(&available[..end]);
        self.piece.push(b'\n');
        self.text.consume(end + 1);
        if is_return && self.text.fill_buf()?.starts_with(b"\n") {
            self.text.consume(1);
        }
        Ok(())
    }

    fn next_piece(&mut self) -> io::Result<()> {
        let starts_line = self.piece.last().is_none_or(|byte| *byte == b'\n');
        self.piece.clear();
        self.consumed = 0;
        self.read_piece()?;
        self.place.line.update(|line| line + u64::from(starts_line && !self.piece.is_empty()));
        self.place.record_bytes.update(|bytes| bytes + self.piece.len() as u64);
        if self.place.record_bytes.get() > self.max_record {
            let limit = byte_size(self.max_record);
            return Err(io::Error::other(format!("one record is larger than {limit}; raise --max-record")));
        }
        self.check_encoding()
    }
}

impl BufRead for Lines<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.piece.len() {
            self.next_piece()?;
        }
        Ok(&self.piece[self.consumed..])
    }

    fn consume(&mut self, length: usize) {
        self.consumed += length;
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
