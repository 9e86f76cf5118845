//! Splits block-style YAML into documents and list items by indentation.

use memchr::memchr_iter;

use super::Split;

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
pub fn value_of<'a>(key: &str, content: &'a [u8]) -> Option<&'a str> {
    let value = str::from_utf8(content.strip_prefix(key.as_bytes())?).ok()?;
    Some(value.split(" #").next()?.trim().trim_matches(['"', '\'']))
}

/// Whether a file of any name starts like a Kubernetes object.
pub fn opens_object(start: &[u8]) -> bool {
    let mut lines = start.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
    let first =
        lines.find(|line| !matches!(line, [] | [b'#' | b'%', ..] | [b'-', b'-', b'-'])).unwrap_or_default();
    let first = first.strip_prefix(b"- ").unwrap_or(first);
    let is_watch_event = matches!(first, b"object:" | b"type: ADDED");
    is_watch_event || ["apiVersion: ", "kind: ", "items:"].iter().any(|key| first.starts_with(key.as_bytes()))
}

impl Splitter {
    pub fn new(largest: usize) -> Self {
        Self { largest, line: 1, ..Self::default() }
    }

    pub fn feed(&mut self, text: &[u8], take: &mut dyn FnMut(Split)) {
        let mut held = std::mem::take(&mut self.held);
        held.extend_from_slice(text);
        let from = self.position;
        for end in memchr_iter(b'\n', &held[from..]).map(|length| from + length) {
            if !self.is_deep_inside(&held[self.position..end]) {
                self.look_at(&held[..end], take);
            }
            (self.position, self.line) = (end + 1, self.line + 1);
        }
        if let Some((_, line)) = self.start.take_if(|(start, _)| held.len() - *start > self.largest) {
            take(Split::TooLarge { line });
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
    pub fn finish(mut self, take: &mut dyn FnMut(Split)) -> bool {
        self.feed(if self.position < self.held.len() { b"\n---\n" } else { b"---\n" }, take);
        true
    }

    /// Most lines are indented further than the keys of their piece, and need no closer look.
    fn is_deep_inside(&self, line: &[u8]) -> bool {
        let start = self.key_indent.and_then(|indent| line.get(..=indent));
        start.is_some_and(|start| start.iter().all(|&byte| byte == b' '))
    }

    /// `held` ends with the line at `position`.
    fn look_at(&mut self, held: &[u8], take: &mut dyn FnMut(Split)) {
        let mut indent = indentation(&held[self.position..]);
        let mut content = held[self.position + indent..].trim_ascii_end();
        let is_directive = indent == 0 && content.starts_with(b"%");
        if matches!(content, [] | [b'#', ..]) || is_directive {
            return;
        }
        if indent == 0 && matches!(content, b"---" | b"..." | [b'-', b'-', b'-', b' ', ..]) {
            self.end_document(held, take);
            // A document in flow style may start on the marker's own line.
            if !content.contains(&b'{') {
                return;
            }
        }
        let is_dash = matches!(content, b"-" | [b'-', b' ', ..]);
        if self.root_indent.is_none() {
            self.start_document(indent, is_dash);
        }
        if is_dash && (self.list == List::Opening || self.list == List::Items(indent)) {
            self.end_piece(held, take);
            self.list = List::Items(indent);
            self.start = Some((self.position, self.line));
            // The item's first key follows the dash.
            let gap = 1 + indentation(&content[1..]);
            (indent, content) = (indent + gap, &content[gap..]);
        } else if Some(indent) == self.root_indent {
            self.look_at_root_key(content, held, take);
        }
        if self.start.is_some()
            && !content.is_empty()
            && *self.key_indent.get_or_insert(indent) == indent
            && let Some(kind) = value_of("kind:", content)
        {
            self.kind = Some(kind.trim_end_matches(',').to_owned());
        }
    }

    /// A document is one piece, unless it turns out to be a list.
    fn start_document(&mut self, indent: usize, is_list: bool) {
        self.root_indent = Some(indent);
        if is_list {
            self.list = List::Opening;
        } else {
            self.start = Some((self.position, self.line));
            self.key_indent = Some(indent);
        }
    }

    fn end_document(&mut self, held: &[u8], take: &mut dyn FnMut(Split)) {
        self.end_piece(held, take);
        take(Split::ListKind(None));
        self.root_indent = None;
        self.list = List::No;
    }

    fn look_at_root_key(&mut self, content: &[u8], held: &[u8], take: &mut dyn FnMut(Split)) {
        if matches!(self.list, List::Opening | List::Items(_)) {
            self.end_piece(held, take);
            self.list = List::Closed;
        }
        if let Some(kind) = value_of("kind:", content) {
            take(Split::ListKind(Some(kind)));
        } else if value_of("items:", content) == Some("") {
            self.list = List::Opening;
            (self.start, self.key_indent, self.kind) = (None, None, None);
        }
    }

    fn end_piece(&mut self, held: &[u8], take: &mut dyn FnMut(Split)) {
        let kind = self.kind.take();
        self.key_indent = None;
        if let Some((start, line)) = self.start.take() {
            take(Split::Piece {
                text: &held[start..self.position],
                line,
                kind: kind.as_deref(),
                in_list: self.list != List::No,
            });
        }
    }
}
