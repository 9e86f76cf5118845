//! Finds Kubernetes objects in JSON and YAML.
//!
//! A must-gather holds far more YAML than could be parsed in good time. So a splitter, which only looks
//! at brackets or indentation, cuts the stream into one piece per object and notes its kind, and a piece
//! is parsed only if a clause or a fact can need it.

mod json;
mod pieces;
mod placement;
mod yaml;

use std::sync::Arc;
use std::time::Instant;

use pieces::PieceReader;

use super::blocks::Block;
use super::fault::Fault;
use super::source::Source;
use super::workers::Worker;
use crate::log::line;
use crate::model::ProblemCode;

/// What a splitter comes across.
pub enum Split<'a> {
    /// A document, or an item of a list.
    Piece {
        text: &'a [u8],
        line: u64,
        kind: Option<&'a str>,
        in_list: bool,
    },
    /// The kind of a list, as soon as it is known, or `None` at the list's end.
    ListKind(Option<&'a str>),
    TooLarge {
        line: u64,
    },
    Malformed {
        line: u64,
    },
}

fn has(text: &[u8], word: &str) -> bool {
    memchr::memmem::find(text, word.as_bytes()).is_some()
}

enum Splitter {
    Json(json::Splitter),
    Yaml(yaml::Splitter),
}

pub struct Objects {
    splitter: Splitter,
    reader: PieceReader,
    /// Whether the file is a bug report or a log, where broken JSON is normal.
    pub is_prose: bool,
    /// Whether its lines end in a bare CR, as on the classic Mac.
    has_bare_returns: bool,
}

fn starts_json(start: &[u8], is_named_json: bool) -> bool {
    let opens_object = start.strip_prefix(b"[").unwrap_or(start).trim_ascii_start().starts_with(b"{");
    if is_named_json {
        // A warning or the command itself is often saved with the output.
        (opens_object || has(start, "\n{")) && has(start, "\"")
    } else {
        opens_object && (has(start, "\"apiVersion\"") || has(start, "\"kind\""))
    }
}

impl Objects {
    /// `is_report` says that JSON objects may be pasted among the file's prose.
    pub fn recognise(head: &[u8], source: &Arc<Source>, is_report: bool, max_held: usize) -> Option<Self> {
        let start = line::without_bom(&head[..head.len().min(4096)]).trim_ascii_start();
        let is_named_json = source.has_extension(&["json"]);
        let is_json = starts_json(start, is_named_json);
        let is_yaml = !is_json && (source.has_extension(&["yaml", "yml"]) || yaml::opens_object(start));
        if !(is_json || is_yaml || is_report) {
            return None;
        }
        // JSON that is neither named so nor a list may be a log of JSON lines, which is allowed a broken one.
        let is_data = is_yaml || (is_json && (is_named_json || has(start, "\"items\"")));
        let looks_like_objects = ["apiVersion", "kind", "items"].iter().any(|word| has(start, word));
        let reader = PieceReader::new(source, !is_yaml, is_data && looks_like_objects, max_held);
        let splitter = if is_yaml {
            Splitter::Yaml(yaml::Splitter::new(reader.largest_piece()))
        } else {
            Splitter::Json(json::Splitter::new(reader.largest_piece()))
        };
        let has_bare_returns = is_yaml && has(start, "\r") && !has(start, "\n");
        Some(Self { splitter, reader, is_prose: is_report && !is_data, has_bare_returns })
    }

    pub fn feed(&mut self, block: &Block, worker: &mut Worker) {
        let started = Instant::now();
        let text = block.new_text();
        let take = &mut |split: Split| self.reader.take(split, worker);
        match &mut self.splitter {
            Splitter::Json(splitter) => splitter.feed(text, take),
            Splitter::Yaml(splitter) if self.has_bare_returns => {
                let text: Vec<u8> =
                    text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
                splitter.feed(&text, take);
            }
            Splitter::Yaml(splitter) => splitter.feed(text, take),
        }
        worker.inventory.parsing_time += started.elapsed();
    }

    pub fn finish(mut self, worker: &mut Worker) -> Result<(), Fault> {
        let started = Instant::now();
        let take = &mut |split: Split| self.reader.take(split, worker);
        let is_whole = match self.splitter {
            Splitter::Json(splitter) => splitter.finish(take),
            Splitter::Yaml(splitter) => splitter.finish(take),
        };
        worker.inventory.parsing_time += started.elapsed();
        if is_whole || !self.reader.reports_trouble {
            return Ok(());
        }
        let message = "the JSON ends early; its lines and its whole objects were scanned";
        Err(Fault::new(ProblemCode::Truncated, message))
    }
}
