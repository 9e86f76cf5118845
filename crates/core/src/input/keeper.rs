//! Collects the text of a job's own logs and failed tests while they are read, up to a limit.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use super::blocks::Block;
use super::source::{Source, StreamId};
use crate::log::line::{self, JOINED, Piece};
use crate::log::mask::{self, Masked, mask, mask_path};
use crate::model::kept::{Chunk, KeptText};

/// A search unpacks whole chunks, and a longer one has a smaller index for its size.
const CHUNK_BYTES: usize = 512 << 10;
/// What a block counts beside its text, so that the limit also bounds a run of countless tiny files.
const BLOCK_OVERHEAD: usize = 512;

/// Over the limit, the longest log loses its middle first: a log starts with what was run, and ends with why
/// it failed.
#[derive(Debug)]
pub struct Keeper {
    limit: usize,
    streams: Mutex<Streams>,
}

#[derive(Debug, Default)]
struct Streams {
    by_id: BTreeMap<StreamId, Stream>,
    by_size: BTreeSet<(usize, StreamId)>,
    bytes: usize,
    has_dropped: bool,
}

#[derive(Debug, Default)]
struct Stream {
    source: Arc<Source>,
    blocks: VecDeque<KeptBlock>,
    bytes: usize,
    is_whole: bool,
}

#[derive(Debug)]
struct KeptBlock {
    first_line: u64,
    /// The end of the block before it, if that was dropped. It may name a secret that this one starts with.
    dropped_end: Option<Vec<u8>>,
    text: Vec<u8>,
}

impl Keeper {
    pub fn new(limit: usize) -> Self {
        Self { limit, streams: Mutex::default() }
    }

    /// The blocks of one source must arrive in order.
    pub(super) fn add(&self, source: &Arc<Source>, block: &Block) {
        let text = block.new_text().to_owned();
        let kept = KeptBlock { first_line: block.first_line, dropped_end: None, text };
        let mut streams = self.streams.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Stream { source: source.clone(), is_whole: block.offset == 0, ..Stream::default() };
        let mut stream = streams.take(source.id).unwrap_or_else(new);
        stream.bytes += kept.text.len() + BLOCK_OVERHEAD;
        stream.blocks.push_back(kept);
        streams.put(stream);
        while streams.bytes > self.limit {
            streams.shorten_longest();
        }
    }

    pub fn finish(&self, threads: usize) -> KeptText {
        let streams = std::mem::take(&mut *self.streams.lock().unwrap_or_else(PoisonError::into_inner));
        let all: Vec<Stream> = streams.by_id.into_values().collect();
        let chunks = crate::parallel::map(&all, threads, Stream::chunks).into_iter().flatten().collect();
        KeptText { chunks, is_whole: !streams.has_dropped }
    }
}

impl Streams {
    fn take(&mut self, id: StreamId) -> Option<Stream> {
        let stream = self.by_id.remove(&id)?;
        self.by_size.remove(&(stream.bytes, id));
        self.bytes -= stream.bytes;
        Some(stream)
    }

    fn put(&mut self, stream: Stream) {
        if !stream.blocks.is_empty() {
            self.bytes += stream.bytes;
            self.by_size.insert((stream.bytes, stream.source.id));
            self.by_id.insert(stream.source.id, stream);
        }
    }

    fn shorten_longest(&mut self) {
        let longest = self.by_size.last().map(|(_, id)| *id);
        let Some(mut stream) = longest.and_then(|id| self.take(id)) else { return };
        let index = usize::from(stream.blocks.len() > 2);
        if let Some(dropped) = stream.blocks.remove(index) {
            stream.bytes -= dropped.text.len() + BLOCK_OVERHEAD;
            if let Some(next) = stream.blocks.get_mut(index) {
                next.dropped_end =
                    Some(dropped.text[dropped.text.len().saturating_sub(mask::REACH)..].to_vec());
            }
        }
        stream.is_whole = false;
        self.has_dropped = true;
        self.put(stream);
    }
}

impl Stream {
    fn chunks(&self) -> Vec<Chunk> {
        let blocks: Vec<&KeptBlock> = self.blocks.iter().collect();
        let mut chunks = Vec::new();
        for stretch in blocks.chunk_by(|_, next| next.dropped_end.is_none()) {
            let text = masked_text(stretch);
            let mut first_line = stretch[0].first_line;
            let mut rest = text.as_str();
            while !rest.is_empty() {
                let least = rest.floor_char_boundary(CHUNK_BYTES);
                let end = rest[least..].find('\n').map_or(rest.len(), |end| least + end + 1);
                let chunk = Chunk {
                    file: mask_path(&self.source.path),
                    is_named: self.source.named.is_some(),
                    is_whole: self.is_whole,
                    test: self.source.test.as_deref().map(mask),
                    test_line: self.source.line,
                    first_line,
                    text: rest[..end].to_owned(),
                };
                rest = &rest[end..];
                first_line = chunk.end_line();
                chunks.push(chunk);
            }
        }
        chunks
    }
}

/// Consecutive blocks are masked as one text, since a secret and its name may lie in two.
fn masked_text(blocks: &[&KeptBlock]) -> String {
    let mut whole =
        String::from_utf8_lossy(blocks[0].dropped_end.as_deref().unwrap_or_default()).into_owned();
    let start = whole.len();
    let bytes = blocks.iter().map(|block| &block.text[..]).collect::<Vec<_>>().concat();
    whole += &without_marks_of_joining(&String::from_utf8_lossy(&bytes));
    Masked::part(&whole, start..whole.len()).text()
}

/// The pieces of a split record are one line by now, and a later reading must not join that with the next.
fn without_marks_of_joining(text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&JOINED) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for row in text.split_inclusive('\n') {
        match line::transport(row.as_bytes()) {
            Some(prefix) if prefix.piece == Piece::Unfinished => plain += &row.replacen(" P", " F", 1),
            _ => plain += row.trim_start_matches(char::from(JOINED)),
        }
    }
    plain.into()
}
