//! One line, test or object that a clause matched.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::input::{Inventory, Location, Object, Source, StreamId};
use crate::log::mask::{self, Masked, mask_path};
use crate::log::time::Stamp;
use crate::model::Evidence;
use crate::signature::Match;
use crate::text::words::shortened;

pub const MOST_EVIDENCE: usize = 100;
const EVIDENCE_CHARACTERS: usize = 2000;
/// Kept on each side of a match: enough for the evidence.
const CONTEXT_BYTES: usize = 2600;

#[derive(Clone, Debug)]
pub struct Hit {
    pub source: Arc<Source>,
    pub branch: usize,
    /// The line within its file or its test's output; 0 for a test itself.
    pub row: u64,
    /// Orders the hits of one stream, and tells them apart.
    pub offset: u64,
    pub text: Box<str>,
    pub(super) span: Range<u32>,
    /// The secrets in `text` that only what was around it gives away.
    pub(super) secrets: Box<[Range<usize>]>,
    pub captures: Box<[(Arc<str>, Box<str>)]>,
    pub stamp: Option<Stamp>,
    /// The host of a journal line.
    pub host: Option<Box<str>>,
    pub is_object: bool,
    /// Left out of a hit that is kept only as evidence.
    pub object: Option<Arc<Object>>,
}

/// Orders hits as the run does. Two hits with the same place are the same line, test or object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub stream: StreamId,
    pub row: u64,
    pub offset: u64,
    pub is_object: bool,
}

impl Place {
    /// Whether it is a line of a test's output that the file's own lines hold too.
    pub fn is_copy_in(self, source: &Source) -> bool {
        source.is_copy && self.row > 0
    }
}

impl Hit {
    pub fn new(source: &Arc<Source>, branch: usize, text: &str, found: Match, keep_whole: bool) -> Self {
        let context = if keep_whole { text.len() } else { CONTEXT_BYTES };
        let start = text.floor_char_boundary(found.span.start.saturating_sub(context));
        let end = text.ceil_char_boundary(found.span.end.min(found.span.start + context) + context);
        let is_cut = end - start < text.len();
        Self {
            source: source.clone(),
            branch,
            row: 0,
            offset: 0,
            text: text[start..end].into(),
            span: (found.span.start - start) as u32..(found.span.end.min(end) - start) as u32,
            secrets: if is_cut { mask::secrets_in_part(text, start..end).into() } else { Box::default() },
            captures: found.captures.into(),
            stamp: None,
            host: None,
            is_object: false,
            object: None,
        }
    }

    /// Notes what the lines around this one, which lies at `bounds` of `block`, show to be secret in it.
    pub(super) fn note_neighbours(&mut self, block: &[u8], bounds: Range<usize>) {
        if !self.secrets.is_empty() || !mask::needs_neighbours(&self.text) {
            return;
        }
        let above = &block[bounds.start.saturating_sub(mask::REACH)..bounds.start];
        let below = &block[bounds.end..block.len().min(bounds.end + mask::REACH)];
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let above = above.rsplit(is_break).filter(|line| !line.is_empty()).map(String::from_utf8_lossy);
        let below = below.split(is_break).filter(|line| !line.is_empty()).map(String::from_utf8_lossy);
        self.secrets = mask::secrets_between(above, &self.text, below).into();
    }

    pub fn place(&self) -> Place {
        Place { stream: self.source.id, row: self.row, offset: self.offset, is_object: self.is_object }
    }

    pub fn line(&self) -> u64 {
        self.source.line.unwrap_or(self.row)
    }

    pub fn capture(&self, name: &str) -> Option<&str> {
        self.captures.iter().find(|(own, _)| **own == *name).map(|(_, value)| &**value)
    }

    pub fn location(&self, inventory: &Inventory) -> Location {
        let of_file = self.source.location();
        if let Some(object) = &self.object {
            let own = object.location();
            return Location { node: own.node.or(of_file.node), ..own };
        }
        let mut location = of_file;
        if location.node.is_none()
            && let Some(pod) = location.namespace.clone().zip(location.pod.clone())
        {
            location.node = inventory.pod_nodes.get(&pod).cloned().flatten();
        }
        location.node = location.node.or_else(|| self.host.as_deref().map(Location::short_host));
        location
    }

    /// About how much memory it holds. Equal input gives equal figures.
    pub(super) fn weight(&self) -> usize {
        let captures: usize = self.captures.iter().map(|(_, value)| 64 + value.len()).sum();
        size_of::<Self>()
            + 32
            + self.text.len()
            + captures
            + self.object.as_ref().map_or(0, |object| json_weight(&object.value))
    }

    pub fn to_evidence(&self, clause: usize) -> Evidence {
        let masked = Masked::knowing(&self.text, &self.secrets);
        let (text, span) =
            around_match(masked.text(), masked.moved(self.span.start as usize..self.span.end as usize));
        let mut captures = BTreeMap::new();
        for (name, value) in &self.captures {
            captures
                .insert(name.to_string(), shortened(&masked.piece(value), EVIDENCE_CHARACTERS).into_owned());
        }
        Evidence { file: mask_path(&self.source.path), line: self.line(), text, clause, captures, span }
    }
}

/// As much of `text` as evidence may have, with the match in its middle. `bytes` becomes a range of characters.
///
/// Of 5,000 characters with a match at 3000..3100, those at 2050..4050 are kept, and the match is at 950..1050.
fn around_match(text: String, bytes: Range<usize>) -> (String, Range<usize>) {
    let start = text[..text.floor_char_boundary(bytes.start)].chars().count();
    let length = text.get(bytes).map_or(0, |matched| matched.chars().count());
    let surplus = text.chars().count().saturating_sub(EVIDENCE_CHARACTERS);
    if surplus == 0 {
        return (text, start..start + length);
    }
    let lead = EVIDENCE_CHARACTERS.saturating_sub(length) / 2;
    let skipped = start.saturating_sub(lead).min(surplus);
    let span = start - skipped..(start - skipped + length).min(EVIDENCE_CHARACTERS);
    (text.chars().skip(skipped).take(EVIDENCE_CHARACTERS).collect(), span)
}

fn json_weight(value: &serde_json::Value) -> usize {
    use serde_json::Value;
    size_of::<Value>()
        + match value {
            Value::String(text) => 16 + text.len(),
            Value::Array(items) => items.iter().map(json_weight).sum(),
            Value::Object(map) => map.iter().map(|(key, value)| 64 + key.len() + json_weight(value)).sum(),
            _ => 0,
        }
}
