//! Makes a run that can be scanned again out of what was stored of it.
//!
//! Every line stands at the number that it had, behind blank lines where text is missing. Without kept text,
//! the excerpts of the report's failures stand in.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor, Read};

use bugsig_core::Run;
use bugsig_core::input::{Body, Case, Outcome};
use bugsig_core::model::Report;
use bugsig_core::model::kept::{Chunk, KeptText};

/// Text to put at each line number.
type Pieces = BTreeMap<u64, String>;

/// Blank lines cost little, but a report from elsewhere may name any line.
const LAST_LINE: u64 = 1 << 30;

pub fn rebuild(report: &Report, text: &KeptText) -> Run {
    let mut run = Run::new(report.run.source.clone());
    run.restore_facts(report.run.facts.clone());
    let results = results_files(report, text);
    for (file, (is_named, pieces)) in logs(report, text) {
        match is_named {
            _ if results.contains_key(file) => {}
            true => run.add_pasted(file, Padded::new(pieces)),
            false => run.add_file(file, Padded::new(pieces)),
        }
    }
    for (file, cases) in results {
        run.add(file, Body::Tests(cases));
    }
    run
}

fn logs<'a>(report: &'a Report, text: &'a KeptText) -> BTreeMap<&'a str, (bool, Pieces)> {
    let mut logs: BTreeMap<&str, (bool, Pieces)> = BTreeMap::new();
    for chunk in text.chunks.iter().filter(|chunk| chunk.test_line.is_none()) {
        let (_, pieces) = logs.entry(&chunk.file).or_insert((chunk.is_named, Pieces::new()));
        pieces.entry(chunk.first_line).or_default().push_str(&chunk.text);
    }
    for failure in &report.failures {
        let (_, pieces) = logs.entry(&failure.file).or_default();
        let before = pieces.range(..=failure.line).next_back();
        if before.is_none_or(|(first, text)| first + text.lines().count() as u64 <= failure.line) {
            pieces.entry(failure.excerpt.line).or_insert_with(|| format!("{}\n", failure.excerpt.text));
        }
    }
    logs
}

/// The failed tests of each results file.
fn results_files<'a>(report: &'a Report, text: &KeptText) -> BTreeMap<&'a str, Vec<Case>> {
    let mut outputs: HashMap<(&str, &str), String> = HashMap::new();
    for Chunk { file, test, text, .. } in &text.chunks {
        if let Some(test) = test {
            outputs.entry((file, test)).or_default().push_str(text);
        }
    }
    let mut files: BTreeMap<&str, Vec<Case>> = BTreeMap::new();
    for test in &report.tests.failures {
        let output = outputs.get(&(test.file.as_str(), test.name.as_str())).unwrap_or(&test.message);
        // The kept text is the failure's own and then what the test printed, which explains nothing.
        let is_whole = !test.message.ends_with('…');
        let (failure, printed) = if is_whole { (&test.message, output.as_str()) } else { (output, "") };
        files.entry(&test.file).or_default().push(Case {
            name: test.name.clone(),
            class: test.class.clone(),
            outcome: Outcome::Failed,
            line: test.line,
            is_wrapper: test.wrapper,
            failure: failure.clone(),
            output: printed.to_owned(),
            ..Case::default()
        });
    }
    files
}

/// Reads the pieces, each after as many newlines as bring it to its line.
struct Padded {
    pieces: std::collections::btree_map::IntoIter<u64, String>,
    /// The line at which the current piece ends.
    line: u64,
    current: io::Chain<io::Take<io::Repeat>, Cursor<String>>,
}

impl Padded {
    fn new(pieces: Pieces) -> Self {
        Self {
            pieces: pieces.into_iter(),
            line: 1,
            current: io::repeat(b'\n').take(0).chain(Cursor::default()),
        }
    }
}

impl Read for Padded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let Some((first_line, text)) = self.pieces.next() else { return Ok(0) };
            let padding = first_line.min(LAST_LINE).saturating_sub(self.line);
            self.line += padding + text.matches('\n').count() as u64;
            self.current = io::repeat(b'\n').take(padding).chain(Cursor::new(text));
        }
    }
}

#[cfg(test)]
mod tests {
    use bugsig_core::{Catalog, Triage};

    use super::*;

    #[test]
    fn a_test_that_only_wraps_a_step_is_still_no_failure() {
        let triage = Triage::new(Catalog::new());
        let results = |name| {
            format!(r#"<testsuite><testcase name="{name}"><failure>no</failure></testcase></testsuite>"#)
        };
        let mut run = Run::new("run");
        run.add_file("junit_operator.xml", Cursor::new(results("Run multi-stage test test phase")));
        run.add_file("junit_e2e.xml", Cursor::new(results("pays")));
        let stored = triage.label(run).unwrap();
        let again = triage.label(rebuild(&stored, &KeptText::NONE)).unwrap();
        assert_eq!([stored.failures.len(), again.failures.len()], [1, 1]);
    }

    #[test]
    fn the_odd_facts_of_a_stored_report_are_not_refused() {
        let triage = Triage::new(Catalog::new());
        let mut stored = triage.label(Run::of_text("log", "KeyError: 'tax'\n")).unwrap();
        stored.run.facts.extend([("result".into(), "red".into()), ("started".into(), "soon".into())]);
        let mut run = rebuild(&stored, &KeptText::NONE);
        run.add_file("more.log", &b"done\n"[..]);
        assert_eq!(triage.label(run).unwrap().run.facts, stored.run.facts);
    }
}
