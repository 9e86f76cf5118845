//! Bugzilla's XML export. Each bug is reshaped into REST JSON, so that one parser decides what it means.

use bugsig_core::text::xml::{attribute, text_of};
use quick_xml::events::{BytesStart, Event};
use serde_json::{Value, json};

use super::bugzilla;
use super::context::{Context, Hints, Refusal, Sink};
use super::fields::filled;
use super::lines::Lines;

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

#[derive(Default)]
struct Export {
    /// The user's hints, with the export's own address if they gave none.
    hints: Hints,
    /// The names of the open elements.
    open: Vec<String>,
    text: String,
    bug: Value,
}

pub(super) fn read(lines: &mut Lines, context: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
    let place = lines.place;
    let mut xml = quick_xml::Reader::from_reader(lines);
    xml.config_mut().expand_empty_elements = true;
    let mut export = Export { hints: context.hints.clone(), ..Export::default() };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => export.open_element(&element, context.hints)?,
            Ok(Event::End(_)) => match export.open.pop().unwrap_or_default().as_str() {
                "bug" if export.open.len() == 1 => export.end_bug(context, sink)?,
                // An attachment is not kept, so it does not count toward the size of its bug.
                "attachment" => place.end_record(),
                name => {
                    set(&mut export.bug, export.open.last().map_or("", String::as_str), name, &export.text)
                }
            },
            Ok(Event::Eof) if export.open.is_empty() => return Ok(()),
            Ok(Event::Eof) => return Err(format!("the XML ends early; {REMEDY}")),
            Ok(event) => export.text += &text_of(&event).unwrap_or_default(),
            Err(quick_xml::Error::Io(error)) => return Err(error.to_string()),
            Err(error) => return Err(format!("the XML is malformed ({error}); {REMEDY}")),
        }
    }
}

impl Export {
    fn open_element(&mut self, element: &BytesStart, given: &Hints) -> Result<(), Refusal> {
        let name = element.local_name().as_ref().to_owned();
        match (self.open.len(), name.as_str()) {
            (0, "bugzilla") => {
                self.hints.url = given.url.clone().or_else(|| filled(&attribute(element, "urlbase")?))
            }
            (0, other) => return Err(not_an_export(other)),
            (DEEPEST.., _) => return Err(format!("the XML nests too deeply; {REMEDY}")),
            (1, "bug") => self.bug = json!({"comments": [], "error": attribute(element, "error")}),
            (2, "long_desc") if let Some(comments) = self.bug["comments"].as_array_mut() => {
                let is_private = attribute(element, "isprivate").is_some_and(|flag| flag == "1");
                comments.push(json!({"is_private": is_private}));
            }
            _ => {}
        }
        self.open.push(name);
        self.text.clear();
        Ok(())
    }

    fn end_bug(&mut self, context: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
        let bug = self.bug.take();
        if let Some(error) = bug["error"].as_str() {
            let number = bug["id"].as_str().unwrap_or("without a number");
            context.note(format!("bug {number} was skipped: the export says {error}"));
            return Ok(());
        }
        let mut with_site = Context::new(&self.hints);
        sink(bugzilla::record(&bug, &mut with_site)?)?;
        for note in with_site.notes {
            context.note(note);
        }
        Ok(())
    }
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
