//! Drafts a signature from the failure in a run.

use bugsig_core::log::mask::{mask_with_addresses, start_of};
use bugsig_core::log::shape::{self, Piece};
use bugsig_core::matcher::Verdict;
use bugsig_core::model::{Kind, Report};
use bugsig_core::signature::Pattern;
use bugsig_core::text::words::shortened;
use bugsig_core::text::yaml_writer;
use bugsig_core::{Catalog, Error, Options, Run, Triage};
use serde_json::{Value, json};

use super::subject::{Subject, TestMark};

/// A longer pattern only gives the next occurrence more ways to differ.
const PATTERN_CHARACTERS: usize = 240;
const EXAMPLE_CHARACTERS: usize = 1000;
const TITLE_CHARACTERS: usize = 90;

/// Escapes only what is special, so that the message stays readable.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\.+*?()|[]{}^$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The line with all that varies left open.
pub fn pattern(line: &str) -> Result<Pattern, Error> {
    let masked = example_text(line);
    let pieces = shape::pieces(&masked);
    let says_something =
        |piece: &Piece| matches!(piece, Piece::Fixed(text) if text.contains(char::is_alphabetic));
    let first = pieces.iter().position(says_something);
    let last = pieces.iter().rposition(says_something);
    let mut regex = String::new();
    let mut plain = Some(String::new());
    let mut room = PATTERN_CHARACTERS;
    for piece in first.zip(last).map_or(&[][..], |(first, last)| &pieces[first..=last]) {
        match piece {
            _ if room == 0 => break,
            Piece::Variable(variable) => {
                regex += variable;
                plain = None;
            }
            Piece::Fixed(text) => {
                let kept: String = text.chars().take(room).collect();
                room -= kept.chars().count();
                regex += &escaped(kept.trim_end_matches('…'));
                plain = plain.map(|plain| plain + kept.trim_end_matches('…'));
            }
        }
    }
    let built = match plain.as_deref().map(str::trim) {
        Some("") => {
            return Err(Error::Invalid(format!(
                "`{}` has no fixed words to match; choose another line with --line",
                shortened(&masked, 80)
            )));
        }
        Some(text) if !text.contains('\\') => Pattern::text(text, false),
        _ => Pattern::regex(regex.trim(), false),
    };
    built.map_err(|error| Error::Invalid(format!("cannot make a pattern of the line: {error}")))
}

fn longest_fixed_text(line: &str) -> Result<Pattern, Error> {
    let masked = example_text(line);
    let pieces = shape::pieces(&masked);
    let fixed =
        pieces.iter().filter_map(|piece| if let Piece::Fixed(text) = piece { Some(*text) } else { None });
    pattern(fixed.max_by_key(|text| text.len()).unwrap_or_default())
}

fn example_text(line: &str) -> String {
    shortened(mask_with_addresses(start_of(line, 8 * EXAMPLE_CHARACTERS)).trim(), EXAMPLE_CHARACTERS)
        .into_owned()
}

pub struct Draft<'a> {
    pub id: &'a str,
    pub title: Option<&'a str>,
    pub kind: Kind,
    pub bugs: &'a [String],
    /// Where the editor finds the JSON Schema.
    pub schema: Option<&'a str>,
}

impl Draft<'_> {
    pub fn yaml(&self, subject: &Subject) -> Result<String, Error> {
        self.matching(subject, &pattern(&subject.text)?)
    }

    /// A draft that matches the run which `subject` is from. A masked secret, a cut line or a test's name far
    /// above its error may keep the fullest from doing so, and then a plainer one is taken.
    pub fn for_run(
        &self,
        subject: &Subject,
        options: &Options,
        run: &dyn Fn() -> Result<Run, Error>,
    ) -> Result<String, Error> {
        let alone = Subject { neighbour: subject.neighbour.clone(), ..Subject::of_line(&subject.text) };
        let [whole, words] = [pattern(&subject.text)?, longest_fixed_text(&subject.text)?];
        for (subject, message) in [(subject, &whole), (subject, &words), (&alone, &whole), (&alone, &words)] {
            let yaml = self.matching(subject, message)?;
            let drafted = Triage::with_options(Catalog::of_draft(&yaml)?, options.clone());
            let scan = drafted.read(run()?, options)?;
            if drafted.matcher.decide(0, &scan, options).verdict == Verdict::Matched {
                return Ok(yaml);
            }
        }
        let place = format!("{}:{}", subject.file, subject.line);
        Err(Error::Invalid(format!("no pattern of {place} matches that line; choose another with --line")))
    }

    pub(super) fn matching(&self, subject: &Subject, message: &Pattern) -> Result<String, Error> {
        let title = self.title.map_or_else(|| title(&subject.text), str::to_owned);
        let head = json!({"id": self.id, "title": title, "kind": self.kind, "bugs": self.bugs});
        let rule = rule(subject, message)?;
        Ok(format!(
            "{}{}# description: What goes wrong, and why.\n# workaround: What to do about it.\n# references: Where the message is documented.\n{}",
            self.schema.map_or(String::new(), |schema| format!("# yaml-language-server: $schema={schema}\n")),
            yaml_writer::document(&head),
            yaml_writer::document(&rule),
        ))
    }
}

/// For a signature of this line.
pub fn title(line: &str) -> String {
    shortened(&shape::shape(&example_text(line)), TITLE_CHARACTERS).into_owned()
}

fn clause(pattern: &Pattern) -> Value {
    json!({pattern.syntax.key(): pattern.source})
}

/// The draft's `match` and `examples`.
fn rule(subject: &Subject, message: &Pattern) -> Result<Value, Error> {
    let line = example_text(&subject.text);
    let mut example = json!({"name": "the failure as first seen", "expect": "match", "origin": "real"});
    let mut clauses = vec![clause(message)];
    match &subject.test {
        None => example["log"] = line.into(),
        Some(TestMark::Heading(heading)) => {
            clauses.insert(0, clause(&pattern(heading.trim_matches(['_', ' ']))?));
            clauses[0]["name"] = "test".into();
            (clauses[1]["near"], clauses[1]["within"]) = ("test".into(), "40 lines".into());
            example["log"] = format!("{}\n{line}", example_text(heading)).into();
        }
        Some(TestMark::Name(name)) => {
            clauses.insert(0, json!({"test": format!("^{}$", escaped(name))}));
            clauses[1]["same"] = "test".into();
            let [name, line] = [name, &line].map(|text| quick_xml::escape::escape(text.as_str()));
            let results = format!(
                "<testsuite><testcase name=\"{name}\"><failure>{line}</failure></testcase></testsuite>"
            );
            example["files"] = json!({"junit.xml": results});
        }
    }
    let mut examples = vec![example];
    if let Some(log) = subject.neighbour.as_deref().map(example_text).filter(|text| !message.is_match(text)) {
        examples.push(
            json!({"name": "another line of that log", "expect": "no-match", "origin": "real", "log": log}),
        );
    }
    Ok(json!({"match": clauses, "examples": examples}))
}

/// The YAML of a draft that nobody has named. `None` if the line says nothing of its own.
pub fn offer(subject: &Subject) -> Option<String> {
    let id = shape::slug(&shape::shape(&subject.text));
    let draft = Draft { id: &id, title: None, kind: Kind::Cause, bugs: &[], schema: None };
    draft.yaml(subject).ok().filter(|_| !subject.is_wrap_up())
}

/// For the first failure that a report leaves unexplained, with that failure's number.
pub fn offer_for(report: &Report) -> Option<(usize, String)> {
    let mut unexplained = (1..).zip(&report.failures).filter(|(_, failure)| !failure.is_explained());
    unexplained.find_map(|(number, failure)| Some((number, offer(&Subject::of_failure(failure, report))?)))
}
