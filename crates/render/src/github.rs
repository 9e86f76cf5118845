//! GitHub Actions annotations.

use bugsig_core::model::{Finding, Location, Report};
use bugsig_core::text::regex;
use bugsig_core::text::words::{inert, shortened};

use super::escaping::defused;
use super::sections::{Item, Numbered, Topic, sections};
use super::wording::{finding_lines, headline, similar_line};

/// The runner cuts a message at 4,096 characters.
const MESSAGE_CHARACTERS: usize = 4000;
const TITLE_CHARACTERS: usize = 200;
/// A step shows this many annotations of each level.
const MOST_PER_LEVEL: usize = 10;

/// One workflow command on one line, whatever the text holds.
pub fn annotation(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let mut written = Vec::new();
    for (name, value) in properties {
        written.push(format!("{name}={}", escaped(value).replace(':', "%3A").replace(',', "%2C")));
    }
    format!("::{level} {}::{}\n", written.join(","), escaped(&shortened(message, MESSAGE_CHARACTERS)))
}

fn escaped(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(|line| defused(&inert(line)).replace('%', "%25")).collect();
    lines.join("%0A")
}

struct Note {
    title: String,
    message: String,
    /// A file of the repository, and a line of it.
    place: Option<(String, u64)>,
}

impl Note {
    fn new(title: impl Into<String>, message: String) -> Self {
        Self { title: title.into(), message, place: None }
    }
}

pub fn reports(reports: &[Report]) -> String {
    let [mut errors, mut warnings, mut notices]: [Vec<Note>; 3] = Default::default();
    for report in reports {
        notices.push(Note::new(
            format!("bugsig: {}", report.verdict),
            format!("{}: {}", report.run.source, headline(report)),
        ));
        for section in sections(report) {
            let notes = match section.topic {
                Topic::Failures | Topic::Causes if report.blocking => &mut errors,
                Topic::Failures | Topic::Causes | Topic::Problems => &mut warnings,
                Topic::Recovered | Topic::Undecided | Topic::Symptoms | Topic::Similar => &mut notices,
                Topic::Noise => continue,
            };
            notes.extend(section.items.into_iter().map(note));
        }
    }
    [of_level("error", errors), of_level("warning", warnings), of_level("notice", notices)].concat()
}

fn note(item: Item) -> Note {
    match item {
        Item::Failure(numbered) => of_failure(numbered),
        Item::Finding(finding) => of_finding(finding),
        Item::Similar(bug) => Note::new("Similar bug", similar_line(bug)),
        Item::Problem(problem) => Note::new("Not read", format!("{}: {}", problem.file, problem.message)),
    }
}

/// The excerpt comes last, so that it is what a long message loses.
fn of_failure(numbered: Numbered) -> Note {
    let failure = numbered.failure;
    let mut lines = vec![failure.text.clone()];
    lines.extend(numbered.details().iter().map(|(label, text)| format!("{label}: {text}")));
    lines.extend(numbered.plain_notes());
    lines.extend(failure.similar.iter().map(similar_line));
    lines.extend(numbered.excerpt().iter().map(|(line, _)| format!("│ {line}")));
    let subject = failure.test.as_ref().or(failure.step.as_ref()).unwrap_or(&failure.text);
    let place = failure.location.as_ref().and_then(in_repository);
    Note {
        title: format!("Failed: {}", shortened(subject, TITLE_CHARACTERS)),
        message: lines.join("\n"),
        place,
    }
}

/// A runner checks out into `.../work/REPO/REPO`, and a container mounts that. Other absolute paths are elsewhere.
fn in_repository(location: &Location) -> Option<(String, u64)> {
    let path = location.file.replace('\\', "/");
    let workspace = regex!(r"^(?:\./|/github/workspace/|(?:.*?/_?work|/__w|[A-Za-z]:/a)/[^/]+/[^/]+/)");
    let path = workspace.replace(&path, "");
    let is_inside = !path.starts_with(['/', '<']) && !path.contains(':') && !path.starts_with("../");
    is_inside.then(|| (path.into_owned(), location.line))
}

fn of_finding(finding: &Finding) -> Note {
    let lead = match finding {
        Finding { reason: Some(_), .. } => "Cannot tell: ",
        Finding { recovered: true, .. } => "Got past: ",
        _ if finding.has_come_back() => "Regression: ",
        _ => "",
    };
    let lines = [vec![finding.title.clone()], finding_lines(finding)].concat();
    Note::new(format!("{lead}{}", finding.signature), lines.join("\n"))
}

fn of_level(level: &str, mut notes: Vec<Note>) -> String {
    if notes.len() > MOST_PER_LEVEL {
        let mut rest = Vec::new();
        for Note { title, message, .. } in notes.drain(MOST_PER_LEVEL - 1..) {
            rest.push(shortened(&format!("{title}: {message}").replace('\n', " "), 120).into_owned());
        }
        notes.push(Note::new(format!("and {} more", rest.len()), rest.join("\n")));
    }
    let mut commands = String::new();
    for Note { title, message, place } in notes {
        let mut properties = vec![("title", title)];
        if let Some((file, line)) = place {
            properties.splice(0..0, [("file", file), ("line", line.to_string())]);
        }
        commands += &annotation(level, &properties, &message);
    }
    commands
}
