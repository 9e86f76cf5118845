//! Bugzilla's XML export. Each bug is reshaped into REST JSON, so that one parser decides what it means.

use quick_xml::events::{BytesStart, Event};
use serde_json::{Value, json};

use super::lines::Lines;
use super::{Context, Hints, Refusal, Sink, bugzilla};
use crate::text::xml::{attribute, text_of};

/// Elements of a bug, and their keys in the REST API.
const KEYS: [(&str, &str); 15] = [
    ("bug_id", "id"),
    ("short_desc", "summary"),
    ("creation_ts", "creation_time"),
    ("delta_ts", "last_change_time"),
    ("bug_status", "status"),
    ("resolution", "resolution"),
    ("dup_id", "dupe_of"),
    ("component", "component"),
    ("version", "version"),
    ("target_milestone", "target_milestone"),
    ("target_release", "target_release"),
    ("cf_fixed_in", "cf_fixed_in"),
    ("cf_last_closed", "cf_last_closed"),
    ("cf_last_resolved", "cf_last_resolved"),
    ("group", "groups"),
];
const DEEPEST: usize = 64;
const REMEDY: &str = "export the bugs again";

pub(super) fn read(lines: &mut Lines, outer: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
    let place = lines.place;
    let mut xml = quick_xml::Reader::from_reader(lines);
    xml.config_mut().expand_empty_elements = true;
    let (mut hints, mut buffer) = (Hints::clone(outer.hints), Vec::new());
    let (mut open, mut text, mut bug) = (Vec::<String>::new(), String::new(), Value::Null);
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer).map_err(|error| match error {
            quick_xml::Error::Io(error) => error.to_string(),
            error => format!("the XML is malformed ({error}); {REMEDY}"),
        })?;
        match &event {
            Event::Start(element) => {
                let name = element.local_name().as_ref().to_owned();
                match (open.len(), name.as_str()) {
                    (0, "bugzilla") => hints.url = outer.hints.url.clone().or_else(|| site(element)),
                    (0, other) => return Err(not_an_export(other)),
                    (DEEPEST.., _) => return Err(format!("the XML nests too deeply; {REMEDY}")),
                    (1, "bug") => bug = json!({"comments": [], "error": attribute(element, "error")}),
                    (2, "long_desc") => {
                        let is_private = attribute(element, "isprivate").is_some_and(|flag| flag == "1");
                        bug["comments"]
                            .as_array_mut()
                            .into_iter()
                            .for_each(|all| all.push(json!({"is_private": is_private})));
                    }
                    _ => {}
                }
                open.push(name);
                text.clear();
            }
            Event::End(_) => {
                let name = open.pop().unwrap_or_default();
                if open.len() == 1 && name == "bug" {
                    let mut context = Context::new(&hints);
                    finish(bug.take(), &mut context, sink)?;
                    context.notes.into_iter().for_each(|note| outer.note(note));
                } else if name == "attachment" {
                    place.end_record();
                } else {
                    set(&mut bug, open.last().map_or("", String::as_str), &name, &text);
                }
            }
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof => return Err(format!("the XML ends early; {REMEDY}")),
            _ => text += &text_of(&event).unwrap_or_default(),
        }
    }
}

fn site(root: &BytesStart) -> Option<String> {
    super::fields::filled(&attribute(root, "urlbase")?)
}

fn not_an_export(root: &str) -> Refusal {
    match root.to_lowercase().as_str() {
        "html" => format!("it is a web page, perhaps a login page; log in and {REMEDY}"),
        "rss" => "it is Jira's XML or a feed; export CSV or JSON instead".to_owned(),
        _ => format!("its root is <{root}>, and that of a Bugzilla export is <bugzilla>"),
    }
}

fn set(bug: &mut Value, parent: &str, element: &str, text: &str) {
    if parent == "long_desc"
        && let Some(comment) = bug["comments"].as_array_mut().and_then(|all| all.last_mut())
    {
        match element {
            "thetext" => comment["text"] = text.trim_matches('\n').into(),
            "comment_count" => comment["count"] = text.trim().parse::<u64>().ok().into(),
            _ => {}
        }
    } else if let Some((_, key)) = KEYS.iter().find(|(own, _)| parent == "bug" && *own == element) {
        bug[key] = match (*key, bug[key].as_str()) {
            ("groups", _) => json!([text]),
            (_, Some(earlier)) => format!("{earlier}, {text}").into(),
            (_, None) => text.trim().into(),
        };
    }
}

fn finish(bug: Value, context: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
    match bug["error"].as_str() {
        Some(error) => {
            let number = bug["id"].as_str().unwrap_or("without a number");
            context.note(format!("bug {number} was skipped: the export says {error}"));
            Ok(())
        }
        None => sink(bugzilla::record(&bug, context)?),
    }
}
