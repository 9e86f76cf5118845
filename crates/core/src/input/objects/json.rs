//! Splits JSON into objects by counting brackets. It finds its way back after anything that is not JSON,
//! so it also picks objects out of prose.

use memchr::{memchr, memchr_iter, memchr3};

use super::Split;

/// The depth of a list's items: `{"items": [{`.
const ITEM_DEPTH: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Key {
    Kind,
    Items,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Splitter {
    largest: usize,
    /// From the start of the open piece, or else from the first byte not yet looked at.
    held: Vec<u8>,
    position: usize,
    line: u64,
    depth: usize,
    /// The last byte that was not white space.
    previous: u8,
    key: Key,
    is_list: bool,
    in_items: bool,
    /// The offset and line of the open piece.
    start: Option<(usize, u64)>,
    kind: Option<String>,
}

/// Whether the byte may be part of a number, `true`, `false` or `null`, or stand between two values.
fn is_in_scalar_or_between(byte: u8) -> bool {
    matches!(byte, b':' | b',' | b'0'..=b'9') || b"-+.Etruefalsn".contains(&byte)
}

impl Splitter {
    pub fn new(largest: usize) -> Self {
        Self { largest, line: 1, ..Self::default() }
    }

    pub fn feed(&mut self, text: &[u8], take: &mut dyn FnMut(Split)) {
        self.held.extend_from_slice(text);
        while self.position < self.held.len() && self.step(take) {}
        if let Some((_, line)) = self.start.take_if(|(start, _)| self.held.len() - *start > self.largest) {
            take(Split::TooLarge { line });
        }
        if self.held.len() - self.position > self.largest {
            // No object has a string this long.
            (self.position, self.depth) = (self.held.len(), 0);
        }
        let done = self.start.map_or(self.position, |(start, _)| start);
        self.held.drain(..done);
        self.position -= done;
        self.start = self.start.map(|(_, line)| (0, line));
    }

    /// Whether the JSON was complete.
    pub fn finish(self, take: &mut dyn FnMut(Split)) -> bool {
        take(Split::ListKind(None));
        self.depth == 0
    }

    /// Consumes one token, or returns false if it needs more input.
    fn step(&mut self, take: &mut dyn FnMut(Split)) -> bool {
        let rest = &self.held[self.position..];
        if self.depth == 0 {
            let skipped = memchr(b'{', rest).unwrap_or(rest.len());
            self.line += memchr_iter(b'\n', &rest[..skipped]).count() as u64;
            self.position += skipped;
            if skipped < rest.len() {
                (self.is_list, self.in_items) = (false, false);
                self.open(b'{');
            }
            return true;
        }
        match rest[0] {
            b' ' | b'\t' | b'\r' => {
                self.position += rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count()
            }
            b'\n' => (self.line, self.position) = (self.line + 1, self.position + 1),
            // Text copied from a web page is indented with no-break spaces.
            0xc2 if rest.starts_with("\u{a0}".as_bytes()) => {
                self.held[self.position..self.position + 2].fill(b' ');
            }
            b'"' => return self.string(take),
            bracket @ (b'{' | b'[') if matches!(self.previous, b':' | b'[' | b',') => self.open(bracket),
            b'}' | b']' => self.close(take),
            byte if self.previous != b'{' && is_in_scalar_or_between(byte) => {
                (self.previous, self.position) = (byte, self.position + 1);
            }
            _ => self.give_up(take),
        }
        true
    }

    fn give_up(&mut self, take: &mut dyn FnMut(Split)) {
        take(Split::Malformed { line: self.line });
        take(Split::ListKind(None));
        (self.depth, self.start) = (0, None);
    }

    /// Whether the innermost open bracket may be that of a piece. In `{"items": [{"spec": {}}]}` that is the
    /// item's, and in a document without `items` it is the outermost.
    fn at_piece_level(&self) -> bool {
        if self.is_list { self.in_items && self.depth == ITEM_DEPTH } else { self.depth == 1 }
    }

    fn open(&mut self, bracket: u8) {
        self.depth += 1;
        if bracket == b'[' && self.depth == 2 && self.key == Key::Items {
            (self.is_list, self.in_items, self.start) = (true, true, None);
        } else if bracket == b'{' && self.at_piece_level() {
            (self.start, self.kind) = (Some((self.position, self.line)), None);
        }
        (self.previous, self.position) = (bracket, self.position + 1);
    }

    fn close(&mut self, take: &mut dyn FnMut(Split)) {
        (self.previous, self.position) = (b'}', self.position + 1);
        if self.at_piece_level()
            && let Some((start, line)) = self.start.take()
        {
            let text = &self.held[start..self.position];
            let piece = Split::Piece { text, line, kind: self.kind.as_deref(), in_list: self.is_list };
            take(if text.len() > self.largest { Split::TooLarge { line } } else { piece });
        }
        self.depth -= 1;
        self.in_items &= self.depth > 1;
        if self.depth == 0 {
            take(Split::ListKind(None));
        }
    }

    fn string(&mut self, take: &mut dyn FnMut(Split)) -> bool {
        let start = self.position + 1;
        let mut end = start;
        loop {
            let Some(length) = self.held.get(end..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest)) else {
                return false;
            };
            end += length;
            match self.held[end] {
                b'"' => break,
                b'\\' if self.held.get(end + 1) != Some(&b'\n') => end += 2,
                _ => {
                    self.position = start;
                    self.give_up(take);
                    return true;
                }
            }
        }
        let content = &self.held[start..end];
        if self.previous != b':' {
            self.key = match content {
                b"kind" => Key::Kind,
                b"items" => Key::Items,
                _ => Key::Other,
            };
        } else if self.key == Key::Kind {
            let kind = String::from_utf8_lossy(content);
            if self.depth == 1 {
                take(Split::ListKind(Some(&kind)));
            }
            if self.at_piece_level() {
                self.kind = Some(kind.into_owned());
            }
        }
        (self.previous, self.position) = (b'"', end + 1);
        true
    }
}
