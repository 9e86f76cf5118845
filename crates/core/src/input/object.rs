//! A parsed Kubernetes object and its attributes.

use jiff::Timestamp;
use serde_json::Value;

use super::source::Location;
use crate::log::time;

/// `events.k8s.io` renamed these. Objects get the `v1` names too, so that one signature covers both.
const EVENT_NAMES: [(&str, &str); 7] = [
    ("regarding", "involvedObject"),
    ("note", "message"),
    ("deprecatedFirstTimestamp", "firstTimestamp"),
    ("deprecatedLastTimestamp", "lastTimestamp"),
    ("deprecatedCount", "count"),
    ("deprecatedSource", "source"),
    ("reportingController", "reportingComponent"),
];

#[derive(Debug)]
pub struct Object {
    pub kind: String,
    pub value: Value,
    pub line: u64,
    /// Tells apart the objects of one file, which may share a line.
    pub number: u64,
}

impl Object {
    pub(super) fn new(kind: String, mut value: Value, line: u64, number: u64) -> Self {
        if let Some(fields) = value.as_object_mut() {
            fields.entry("kind").or_insert_with(|| kind.as_str().into());
            for (new_name, old_name) in EVENT_NAMES.into_iter().filter(|_| kind == "Event") {
                if let Some(renamed) = fields.get(new_name).cloned() {
                    fields.entry(old_name).or_insert(renamed);
                }
            }
        }
        Self { kind, value, line, number }
    }

    fn text(&self, pointer: &str) -> Option<&str> {
        self.value.pointer(pointer)?.as_str().filter(|text| !text.is_empty())
    }

    /// When it was created; for an Event, when it was first seen.
    pub fn time(&self) -> Option<Timestamp> {
        let pointers = ["/firstTimestamp", "/eventTime", "/metadata/creationTimestamp"];
        pointers.iter().find_map(|pointer| time::dated(self.text(pointer)?.as_bytes()))
    }

    pub fn location(&self) -> Location {
        let (kind, subject) = match self.kind.as_str() {
            "Event" => (self.text("/involvedObject/kind"), "/involvedObject"),
            kind => (Some(kind), "/metadata"),
        };
        let name_of = |wanted| self.text(&format!("{subject}/name")).filter(|_| kind == Some(wanted));
        let kubelet = || {
            self.text("/reportingInstance").filter(|_| self.text("/reportingComponent") == Some("kubelet"))
        };
        let node =
            self.text("/source/host").or_else(kubelet).or(self.text("/spec/nodeName")).or(name_of("Node"));
        let container =
            self.text("/involvedObject/fieldPath").and_then(|path| path.split_once('{')?.1.strip_suffix('}'));
        let namespace = self.text(&format!("{subject}/namespace")).or(self.text("/metadata/namespace"));
        Location {
            node: node.map(Location::short_host),
            namespace: namespace.map(str::to_owned),
            pod: name_of("Pod").map(str::to_owned),
            container: container.map(str::to_owned),
        }
    }

    /// `Kind namespace/name`; an Event is named after its subject and followed by its message.
    pub fn describe(&self) -> String {
        let subject = if self.kind == "Event" { self.text("/involvedObject/name") } else { None };
        let path: Vec<_> = [self.text("/metadata/namespace"), subject.or(self.text("/metadata/name"))]
            .into_iter()
            .flatten()
            .collect();
        let mut text = format!("{} {}", self.kind, path.join("/"));
        for part in [self.text("/reason"), self.text("/message")].into_iter().flatten() {
            text = format!("{text}: {part}");
        }
        text
    }
}
