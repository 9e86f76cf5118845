//! Bugzilla, Jira, GitHub and their exports, each yielding bugs.

pub mod bugzilla;
mod bugzilla_xml;
mod columns;
mod context;
mod dates;
pub mod fields;
pub mod github;
pub mod jira;
mod jira_text;
mod json;
mod layout;
mod lines;
mod own;
mod row;
mod table;
mod thread;

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
pub use columns::Column;
use context::Sink;
pub use context::{Context, Hints, Refusal};
pub use dates::{DateOrder, time};
use lines::{Lines, Position};
pub use own::bug_from_json;

/// A tracker's address as it is stored: without a final slash, and with no room for a credential.
pub fn base_address(text: &str) -> Result<String, Refusal> {
    let url = url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("--url must be an address such as https://tracker.example.com")?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err("--url must have no user and no query; tokens are taken from the environment".to_owned());
    }
    Ok(format!("{}{}", url.origin().ascii_serialization(), url.path()).trim_end_matches('/').to_owned())
}

/// `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read>, Error> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    let file = if path.is_dir() { Err(std::io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    Ok(Box::new(file.map_err(|source| Error::Read { path: path.to_owned(), source })?))
}

/// Hands `sink` each bug of an export, whose format is told from its content, and returns the warnings.
pub fn read(content: impl Read, name: &str, hints: &Hints, sink: &mut Sink) -> Result<Vec<String>, Error> {
    let place = Position::default();
    let mut context = Context::new(hints);
    let mut count = 0;
    let (mut lines, head) = Lines::open(content, hints, &place).map_err(|error| place.refuse(name, error))?;
    let sink: &mut Sink = &mut |mut record| {
        count += 1;
        record.is_restricted &= !hints.include_private;
        sink(record).map(|()| place.end_record())
    };
    let start = head.trim_start();
    let result = if json::is_json(start) {
        json::read(&mut lines, &mut context, sink)
    } else if start.starts_with('<') {
        bugzilla_xml::read(&mut lines, &mut context, sink)
    } else if let Some(layout) = layout::Layout::recognise(&head, name, hints).filter(|_| hints.id.is_none())
    {
        table::read(&mut lines, layout, &mut context, sink)
    } else {
        thread::read(&mut lines, name, &mut context).and_then(&mut *sink)
    };
    result.map_err(|refusal| place.refuse(name, refusal))?;
    if count == 0 {
        context.note("it holds no bugs");
    }
    Ok(context.notes.into_iter().map(|note| format!("{name}: {note}")).collect())
}

/// Hands `sink` each bug of a file of our own JSON, which need have no id.
pub fn read_drafts(
    content: impl Read,
    name: &str,
    hints: &Hints,
    mut sink: impl FnMut(Bug) -> Result<(), Refusal>,
) -> Result<(), Error> {
    let place = Position::default();
    let (lines, _) = Lines::open(content, hints, &place).map_err(|error| place.refuse(name, error))?;
    for line in lines.lines() {
        let line = line.map_err(|error| place.refuse(name, error))?;
        if !line.trim().is_empty() {
            let json = serde_json::from_str(line.trim()).map_err(|error| json::explain(&error, &place));
            json.and_then(bug_from_json)
                .and_then(&mut sink)
                .map_err(|refusal| place.refuse(name, refusal))?;
        }
        place.end_record();
    }
    Ok(())
}

/// The text of a report or a log.
pub fn read_text(content: impl Read, name: &str, hints: &Hints) -> Result<String, Error> {
    let place = Position::default();
    let mut text = String::new();
    let (mut lines, _) = Lines::open(content, hints, &place).map_err(|error| place.refuse(name, error))?;
    lines.read_to_string(&mut text).map_err(|error| place.refuse(name, error))?;
    Ok(text)
}

/// Pairs of ids, one pair to a line. A header is a pair that names no bug.
pub fn read_marks(content: impl Read, name: &str) -> Result<Vec<(String, String)>, Error> {
    let text = read_text(content, name, &Hints::default())?;
    let mut pairs = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let cells = line.split(layout::SEPARATORS.map(char::from)).map(|cell| cell.trim().trim_matches('"'));
        match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
            [] => {}
            [one, other] => pairs.push((one.to_owned(), other.to_owned())),
            _ => {
                return Err(Error::Invalid(format!(
                    "{name}:{number}: expected two ids with a tab or a comma between"
                )));
            }
        }
    }
    Ok(pairs)
}

/// The bugs of an export in any format. The tests and the fuzz target start here.
pub fn parse(export: &[u8]) -> Result<Vec<Bug>, Error> {
    let mut bugs = Vec::new();
    read(export, "1.txt", &Hints::default(), &mut |record| {
        bugs.push(record.bug);
        Ok(())
    })?;
    Ok(bugs)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    static SAMPLES: include_dir::Dir =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../tests/fixtures/bugs");

    proptest! {
        #![proptest_config(bugsig_testing::seeded(600))]
        #[test]
        fn a_damaged_export_is_read_or_refused_by_name(
            sample in prop::sample::select(SAMPLES.files().collect::<Vec<_>>()),
            edits in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[\"<>{}\\[\\],;:\n\r&é0 -]{0,3}"), 1..4),
        ) {
            let mut bytes = sample.contents().to_vec();
            for (at, length, text) in edits {
                let start = at.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + length), text.bytes());
            }
            match parse(&bytes) {
                Ok(bugs) => prop_assert!(bugs.iter().all(|bug| !bug.id.is_empty())),
                Err(error) => prop_assert!(error.to_string().starts_with("1.txt:"), "{}", error),
            }
        }

        #[test]
        fn what_is_exported_reads_back(title in "\\S\\PC{0,20}", body in "(\\PC|\r|\n){0,40}", seconds in 0i64..4_000_000_000) {
            let created = jiff::Timestamp::from_second(seconds).ok();
            let bug = Bug { id: "X-1".into(), title, comments: vec![body.clone()], body, created, ..Bug::default() };
            prop_assert_eq!(parse(&serde_json::to_vec(&bug).unwrap()).unwrap(), [bug]);
        }
    }
}
