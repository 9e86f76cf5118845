//! Recognises a results file by how it starts.

use std::io::BufRead;

use quick_xml::events::Event;

use super::attempts::Results;
use super::{ctrf, cucumber, go, json, junit, nunit, tap, trx, xml, xunit};
use crate::input::fault::Fault;
use crate::input::source::Source;
use crate::log::{escapes, line};
use crate::model::ProblemCode;

/// How much of a file is searched for the marks of a format that is not XML.
const START_BYTES: usize = 8 << 10;
/// OpenShift's files whose cases are job steps.
const WRAPPER_FILES: [&str; 2] = ["junit_operator.xml", "junit_install.xml"];
/// A job may save an earlier scan's report among its artifacts. That one's failures are not new ones.
const OWN_REPORT: &[u8] = br#"<testsuites name="bugsig">"#;

/// Reads all that it can, and returns why the rest could not be read.
pub type ReadDocument = fn(&mut dyn BufRead, &mut Results) -> Result<(), Fault>;

pub enum Format {
    /// Only the text of its failed tests is searched.
    JUnit(ReadDocument),
    /// Other XML or JSON. Its own lines are searched too.
    Document(ReadDocument),
    Lines(Box<dyn LineFormat>),
}

impl Format {
    pub fn recognise(head: &[u8], source: &Source) -> Option<Self> {
        let head = line::without_bom(head).trim_ascii_start();
        let mut start = head[..head.len().min(START_BYTES)].to_vec();
        let length = escapes::strip(&mut start);
        let start = String::from_utf8_lossy(&start[..length]);
        // A report that was redirected to its file may follow the runner's banner.
        if (head.starts_with(b"<") || source.has_extension(&["xml", "trx"]))
            && let Some(root) = xml_root(head)
        {
            return Self::of_xml(&root, &start);
        }
        if go::recognise(&start) {
            Some(Self::Lines(Box::<go::GoTest>::default()))
        } else if tap::recognise(&start) {
            Some(Self::Lines(Box::<tap::Tap>::default()))
        } else {
            Self::of_json(&start).map(Self::Document)
        }
    }

    fn of_xml(root: &str, start: &str) -> Option<Self> {
        Some(Self::Document(match root {
            _ if junit::ROOTS.contains(&root) => return Some(Self::JUnit(xml::read::<junit::JUnit>)),
            "TestRun" => xml::read::<trx::Trx>,
            "test-run" => xml::read::<nunit::NUnit>,
            "test-results" if start.contains("<test-suite") => xml::read::<nunit::NUnit>,
            // Maven and Windows have files with these roots too.
            "assemblies" | "assembly" if start.contains(" total=") || start.contains("<test ") => {
                xml::read::<xunit::XUnit>
            }
            _ => return None,
        }))
    }

    fn of_json(start: &str) -> Option<ReadDocument> {
        let has_all = |keys: &[&str]| keys.iter().all(|key| start.contains(&format!("\"{key}\"")));
        let is_ctrf = || {
            has_all(&["reportFormat", "CTRF"])
                || has_all(&["results", "summary", "tests", "pending", "other"])
                || has_all(&["results", "tool", "summary", "tests"])
        };
        if start.starts_with('{') && is_ctrf() {
            Some(|input, results| json::read(input, &ctrf::KEYS, ctrf::read_test, results))
        } else if start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
            && has_all(&["elements"])
            && (has_all(&["keyword"]) || has_all(&["result", "status", "match"]))
        {
            Some(|input, results| json::read(input, &[], cucumber::read_feature, results))
        } else {
            None
        }
    }
}

fn xml_root(head: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(head);
    let mut reader = quick_xml::Reader::from_str(&text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => return Some(root.local_name().as_ref().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// A file that was not recognised must not pass in silence if it was meant to hold results.
pub fn check_name(head: &[u8], source: &Source) -> Result<(), Fault> {
    let name = source.name().to_ascii_lowercase();
    let is_meant = source.has_extension(&["trx"])
        || (source.has_extension(&["xml"]) && (name.contains("junit") || name.starts_with("test-")));
    let is_cut_root = line::without_bom(head).starts_with(b"<")
        && memchr::memmem::find(&head[..head.len().min(256)], b"<testsuite").is_some();
    if (is_meant || is_cut_root) && xml_root(head).is_none() {
        let what = if head.trim_ascii().is_empty() { "it is empty" } else { "it holds no whole XML element" };
        let message = format!("no test results were read, because {what}; check the step that writes it");
        return Err(Fault::new(ProblemCode::Malformed, message));
    }
    Ok(())
}

/// Whether every case of the file only says that something failed which is reported elsewhere.
pub fn is_wrapper_file(head: &[u8], source: &Source) -> bool {
    WRAPPER_FILES.iter().any(|name| source.name().starts_with(name))
        || memchr::memmem::find(&head[..head.len().min(128)], OWN_REPORT).is_some()
}

/// A format that is read line by line, and that other programs' output may interrupt.
pub trait LineFormat {
    /// Returns whether the line is part of the results. Any other line is a line of the job's log.
    fn read_line(&mut self, number: u64, text: &str, results: &mut Results) -> bool;

    fn finish(&mut self, results: &mut Results) -> Result<(), Fault>;
}
