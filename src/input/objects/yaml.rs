//! Splits block-style YAML into documents and list items by indentation.

use memchr::{memchr, memchr_iter};

use super::Found;

#[derive(Default)]
pub struct Splitter {
    largest: usize,
    /// From the start of the open piece, or else from the first line not yet looked at.
    held: Vec<u8>,
    position: usize,
    line: u64,
    /// The indentation of the document's own keys.
    root_indent: Option<usize>,
    list: List,
    /// The indentation of the open piece's own keys.
    key_indent: Option<usize>,
    /// The offset and line of the open piece.
    start: Option<(usize, u64)>,
    kind: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    No,
    /// After `items:`, before the first dash.
    Opening,
    /// With the indentation of its dashes.
    Items(usize),
    Closed,
}

fn indentation(line: &[u8]) -> usize {
    line.iter().take_while(|&&byte| byte == b' ').count()
}

/// The plain or quoted scalar after `key` on one line.
fn value_of<'a>(key: &str, content: &'a [u8]) -> Option<&'a str> {
    let value = str::from_utf8(content.strip_prefix(key.as_bytes())?).ok()?;
    Some(value.split(" #").next()?.trim().trim_matches(['"', '\'']))
}

/// Whether a file of any name starts like a Kubernetes object.
pub fn opens_object(start: &[u8]) -> bool {
    let mut lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first =
        lines.find(|line| !matches!(line, [] | [b'#' | b'%', ..] | [b'-', b'-', b'-'])).unwrap_or_default();
    let first = first.strip_prefix(b"- ").unwrap_or(first);
    ["apiVersion: ", "kind: ", "items:"].iter().any(|key| first.starts_with(key.as_bytes()))
}

impl Splitter {
    pub fn new(largest: usize) -> Self {
        Self { largest, line: 1, ..Self::default() }
    }

    pub fn feed(&mut self, text: &[u8], take: &mut dyn FnMut(Found)) {
        let mut held = std::mem::take(&mut self.held);
        held.extend_from_slice(text);
        let from = self.position;
        for end in memchr_iter(b'\n', &held[from..]).map(|length| from + length) {
            // Most lines lie deep inside an object, and one byte tells so.
            let deep = self.key_indent.is_some_and(|keys| {
                held[self.position..end]
                    .get(..=keys)
                    .is_some_and(|start| start.iter().all(|&byte| byte == b' '))
            });
            if !deep {
                self.look_at(&held[..end], take);
            }
            (self.position, self.line) = (end + 1, self.line + 1);
        }
        if let Some((_, line)) = self.start.take_if(|(start, _)| held.len() - *start > self.largest) {
            take(Found::TooLarge { line });
        }
        if held.len() - self.position > self.largest {
            self.position = held.len();
        }
        let done = self.start.map_or(self.position, |(start, _)| start);
        held.drain(..done);
        self.position -= done;
        self.start = self.start.map(|(_, line)| (0, line));
        self.held = held;
    }

    /// YAML has no mark at its end, so it always seems complete.
    pub fn finish(mut self, take: &mut dyn FnMut(Found)) -> bool {
        self.feed(if self.position < self.held.len() { b"\n---\n" } else { b"---\n" }, take);
        true
    }

    /// `held` ends with the line at `position`.
    fn look_at(&mut self, held: &[u8], take: &mut dyn FnMut(Found)) {
        let mut indent = indentation(&held[self.position..]);
        let mut content = held[self.position + indent..].trim_ascii_end();
        if matches!(content, [] | [b'#', ..]) || (indent == 0 && content[0] == b'%') {
            return;
        }
        if indent == 0 && matches!(content, b"---" | b"..." | [b'-', b'-', b'-', b' ', ..]) {
            self.end_piece(held, take);
            take(Found::ListKind(None));
            (self.root_indent, self.list) = (None, List::No);
            if !content.contains(&b'{') {
                return;
            }
        }
        let is_dash = matches!(content, b"-" | [b'-', b' ', ..]);
        if self.root_indent.is_none() {
            self.root_indent = Some(indent);
            self.list = if is_dash { List::Opening } else { List::No };
            (self.start, self.key_indent) =
                (Some((self.position, self.line)).filter(|_| !is_dash), Some(indent).filter(|_| !is_dash));
        }
        if is_dash && (self.list == List::Opening || self.list == List::Items(indent)) {
            self.end_piece(held, take);
            (self.list, self.start) = (List::Items(indent), Some((self.position, self.line)));
            let gap = 1 + indentation(&content[1..]);
            (indent, content) = (indent + gap, &content[gap..]);
        } else if Some(indent) == self.root_indent {
            if matches!(self.list, List::Opening | List::Items(_)) {
                self.end_piece(held, take);
                self.list = List::Closed;
            }
            if let Some(kind) = value_of("kind:", content) {
                take(Found::ListKind(Some(kind)));
            } else if value_of("items:", content) == Some("") {
                (self.list, self.start, self.key_indent, self.kind) = (List::Opening, None, None, None);
            }
        }
        if self.start.is_some() && !content.is_empty() && *self.key_indent.get_or_insert(indent) == indent {
            self.kind = value_of("kind:", content)
                .map(|kind| kind.trim_end_matches(',').to_owned())
                .or(self.kind.take());
        }
    }

    fn end_piece(&mut self, held: &[u8], take: &mut dyn FnMut(Found)) {
        let kind = self.kind.take();
        self.key_indent = None;
        if let Some((start, line)) = self.start.take() {
            take(Found::Piece {
                text: &held[start..self.position],
                line,
                kind: kind.as_deref(),
                in_list: self.list != List::No,
            });
        }
    }
}

/// A Pod's namespace, name and node, if each stands plainly on a line of its own.
pub fn placement(mut text: &[u8]) -> Option<[String; 3]> {
    let (mut key_indent, mut section, mut child_indent) = (None, &b""[..], None);
    let (mut namespace, mut name, mut node) = (None, None, None);
    while let Some(end) = memchr(b'\n', text).filter(|_| namespace.and(name).and(node).is_none()) {
        let line = &text[..end];
        text = &text[end + 1..];
        let indent =
            line.iter().take_while(|&&byte| byte == b' ' || (byte == b'-' && key_indent.is_none())).count();
        let content = line[indent..].trim_ascii_end();
        if matches!(content, [] | [b'#', ..]) {
            continue;
        }
        if indent == *key_indent.get_or_insert(indent) {
            (section, child_indent) = (content, None);
        } else if indent == *child_indent.get_or_insert(indent) {
            match section {
                b"metadata:" => {
                    (namespace, name) =
                        (value_of("namespace:", content).or(namespace), value_of("name:", content).or(name))
                }
                b"spec:" => node = value_of("nodeName:", content).or(node),
                _ => {}
            }
        }
    }
    let values = [namespace?, name?, node?];
    values
        .iter()
        .all(|value| value.starts_with(|c: char| c.is_ascii_alphanumeric()))
        .then(|| values.map(str::to_owned))
}
