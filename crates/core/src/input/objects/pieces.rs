//! Parses the pieces that a clause or a fact can need, and hands their objects to the sink.

use std::sync::Arc;

use serde_json::Value;

use super::placement::Placement;
use super::{Split, has};
use crate::input::facts;
use crate::input::fault::Fault;
use crate::input::inventory::Lost;
use crate::input::object::Object;
use crate::input::source::{Location, Source};
use crate::input::workers::Worker;
use crate::model::ProblemCode;
use crate::text::words::byte_size;
use crate::text::yaml;

/// A parsed object takes about this many times the memory of its text.
const GROWTH: usize = 8;
/// About what one parsed value takes, however short its text.
const VALUE_BYTES: usize = 256;
/// A watch wraps each object: `{"type": "ADDED", "object": {...}}`.
const WATCH_TYPES: [&str; 3] = ["ADDED", "MODIFIED", "DELETED"];

#[derive(Default)]
pub struct PieceReader {
    source: Arc<Source>,
    is_json: bool,
    /// Whether trouble is worth a problem: the file is one of objects, and none was reported yet.
    pub reports_trouble: bool,
    max_held: usize,
    /// The API server leaves `kind` out of a list's items. This is empty for a plain `List`.
    item_kind: Option<String>,
    /// Items whose list has not given its kind yet, each with its line.
    waiting: Vec<(u64, Vec<u8>)>,
    waiting_bytes: usize,
    objects_read: u64,
}

struct ParseError {
    /// Counted from the piece's first line.
    lines_in: u64,
    message: String,
}

impl PieceReader {
    pub fn new(source: &Arc<Source>, is_json: bool, reports_trouble: bool, max_held: usize) -> Self {
        Self { source: source.clone(), is_json, reports_trouble, max_held, ..Self::default() }
    }

    pub fn largest_piece(&self) -> usize {
        self.max_held / GROWTH
    }

    pub fn take(&mut self, split: Split, worker: &mut Worker) {
        match split {
            Split::Piece { text, line, kind: None, in_list: true } if has(text, "metadata") => {
                self.take_item(text, line, worker);
            }
            Split::Piece { text, line, kind, .. } => self.read(text, line, kind, worker),
            Split::ListKind(kind) => {
                self.item_kind = kind.map(|kind| kind.strip_suffix("List").unwrap_or_default().to_owned());
                self.waiting_bytes = 0;
                for (line, text) in std::mem::take(&mut self.waiting) {
                    self.read_item(&text, line, worker);
                }
            }
            Split::TooLarge { line } => {
                let size = byte_size(self.largest_piece() as u64);
                let message = format!(
                    "the object at line {line} is over {size} and was not parsed; raise --max-parsed"
                );
                self.report(ProblemCode::Limit, message, worker);
            }
            Split::Malformed { line } => {
                let message = format!("invalid JSON at line {line}; objects there were not read, only lines");
                self.report(ProblemCode::Malformed, message, worker);
            }
        }
    }

    fn take_item(&mut self, text: &[u8], line: u64, worker: &mut Worker) {
        if self.item_kind.is_some() {
            self.read_item(text, line, worker);
        } else if self.waiting_bytes > self.max_held {
            self.take(Split::TooLarge { line }, worker);
        } else {
            self.waiting_bytes += text.len();
            self.waiting.push((line, text.to_owned()));
        }
    }

    fn read_item(&mut self, text: &[u8], line: u64, worker: &mut Worker) {
        let kind = self.item_kind.clone().filter(|kind| !kind.is_empty());
        self.read(text, line, kind.as_deref(), worker);
    }

    fn report(&mut self, code: ProblemCode, message: String, worker: &mut Worker) {
        if std::mem::take(&mut self.reports_trouble) {
            worker.inventory.report(&self.source, Lost::Objects, Fault::new(code, message));
        }
    }

    /// `kind` is `None` if the splitter saw none, as in YAML's flow style or a watch's event.
    fn read(&mut self, text: &[u8], line: u64, kind: Option<&str>, worker: &mut Worker) {
        let is_watch_event = kind.is_none()
            && has(text, "object")
            && WATCH_TYPES.iter().any(|word| has(text, word))
            && has(text, "kind");
        if !is_watch_event && !self.needs_parsing(text, kind, worker) {
            return;
        }
        match self.parse(&String::from_utf8_lossy(text)) {
            Ok(value) => self.offer(value, line, kind, worker),
            Err(ParseError { lines_in, message }) if kind.is_some() || is_watch_event => {
                let at = line + lines_in;
                let message =
                    format!("the object at line {line} was not read, only its lines: {message} (line {at})");
                self.report(ProblemCode::Malformed, message, worker);
            }
            Err(_) => {}
        }
    }

    /// A Pod that is needed only for its node is placed here, without parsing, where that can be done.
    fn needs_parsing(&self, text: &[u8], kind: Option<&str>, worker: &mut Worker) -> bool {
        match kind {
            None => !self.is_json && has(text, "kind") && (has(text, "{") || has(text, "\"kind\"")),
            Some(kind) if facts::KINDS.contains(&kind) || worker.sink.wants_object(kind, text) => true,
            Some("Pod") if worker.sink.wants_nodes() => {
                let placement =
                    if self.is_json { Placement::in_json(text) } else { Placement::in_yaml(text) };
                let Some(placement) = placement else { return has(text, "nodeName") };
                place_pod(placement, worker);
                false
            }
            Some(kind) => kind.ends_with("List"),
        }
    }

    fn parse(&self, text: &str) -> Result<Value, ParseError> {
        if !self.is_json {
            return match yaml::parse(text, 0..text.len()) {
                Ok(root) => Ok(root.map(|root| root.to_json()).unwrap_or_default()),
                Err(error) => {
                    let lines_in =
                        text.bytes().take(error.offset).filter(|&byte| byte == b'\n').count() as u64;
                    Err(ParseError { lines_in, message: error.message })
                }
            };
        }
        if memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes()).count() > self.max_held / VALUE_BYTES {
            let message = "it has too many values; raise --max-parsed".into();
            return Err(ParseError { lines_in: 0, message });
        }
        serde_json::from_str(text).map_err(|error| {
            // Skipping a value has no limit on its depth, so only depth can make the difference.
            let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
            let message =
                if is_valid { "it nests too deeply, or has a value out of range" } else { "invalid JSON" };
            ParseError { lines_in: error.line().saturating_sub(1) as u64, message: message.into() }
        })
    }

    /// `value` is an object, a list of them, or a watch's event. `kind` stands in where it has none of its own.
    fn offer(&mut self, mut value: Value, line: u64, kind: Option<&str>, worker: &mut Worker) {
        if let Value::Array(items) = value {
            for item in items {
                self.offer(item, line, kind, worker);
            }
            return;
        }
        if value["type"].as_str().is_some_and(|word| WATCH_TYPES.contains(&word))
            && value["object"].is_object()
        {
            return self.offer(value["object"].take(), line, None, worker);
        }
        let Some(kind) = value["kind"].as_str().or(kind).filter(|_| value.is_object()).map(str::to_owned)
        else {
            return;
        };
        if let Some(item_kind) = kind.strip_suffix("List").filter(|_| value["items"].is_array()) {
            return self.offer(value["items"].take(), line, Some(item_kind), worker);
        }
        worker.inventory.claims.read_object(&self.source, &kind, &value);
        self.objects_read += 1;
        let object = Object::new(kind, value, line, self.objects_read);
        if object.kind == "Pod"
            && let Location { namespace, pod: Some(name), node: Some(node), .. } = object.location()
        {
            place_pod(Placement { namespace: namespace.unwrap_or_default(), name, node }, worker);
        }
        worker.sink.object(&self.source, object);
    }
}

fn place_pod(pod: Placement, worker: &mut Worker) {
    worker.inventory.place_pod((pod.namespace, pod.name), Some(Location::short_host(&pod.node)));
}
