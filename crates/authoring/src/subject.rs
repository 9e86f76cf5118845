//! The line that a signature is drafted from: a failure's own, or one that the user chose.

use std::sync::Arc;

use bugsig_core::input::{self, Block, Sink, Source};
use bugsig_core::log::line;
use bugsig_core::model::{Failure, Report};
use bugsig_core::text::words::counted;
use bugsig_core::{Error, Options, Run, failure};

/// What to draft from. With nothing set, the run's first failure is taken.
#[derive(Default)]
pub struct Choice {
    /// Counts the run's failures from 1.
    pub failure: Option<usize>,
    /// The end of a path within the run.
    pub file: Option<String>,
    pub line: Option<u64>,
}

impl Choice {
    fn allows_file(&self, file: &str) -> bool {
        self.file.as_ref().is_none_or(|end| file.ends_with(end))
    }
}

pub struct Subject {
    pub file: String,
    pub line: u64,
    pub text: String,
    /// Another line of the same log, for a `no-match` example.
    pub neighbour: Option<String>,
    /// What tells the failed test from others, where its message does not.
    pub test: Option<TestMark>,
}

pub enum TestMark {
    /// Its name in a results file.
    Name(String),
    /// The line of a log that starts its report.
    Heading(String),
}

impl Subject {
    pub fn of_line(text: &str) -> Self {
        Self { file: String::new(), line: 0, text: text.to_owned(), neighbour: None, test: None }
    }

    pub fn of_failure(failure: &Failure, report: &Report) -> Self {
        let lines = failure.excerpt.text.lines().map(str::trim);
        let others = lines.filter(|line| !line.is_empty() && *line != failure.text);
        let name = failure.test.as_ref().filter(|_| failure::says_nothing(&failure::essence(&failure.text)));
        let test = match (name, report.result_of(failure)) {
            (Some(_), Some(result)) => Some(TestMark::Name(result.name.clone())),
            (Some(name), None) => {
                let own_name = name.rsplit("::").next().unwrap_or(name);
                let heading = others.clone().find(|line| line.contains(own_name));
                heading.map(|line| TestMark::Heading(line.to_owned()))
            }
            (None, _) => None,
        };
        let neighbour = others.rev().find(|line| line.contains(char::is_alphabetic)).map(str::to_owned);
        Self { file: failure.file.clone(), line: failure.line, text: failure.text.clone(), neighbour, test }
    }

    /// A cause drafted from such a line would explain every failure of its job.
    pub fn is_wrap_up(&self) -> bool {
        failure::is_wrap_up(&self.text)
    }
}

/// `run` is read again only for a line that is no failure's.
pub fn choose(report: &Report, run: Run, choice: &Choice, options: &Options) -> Result<Subject, Error> {
    let source = &report.run.source;
    let is_allowed = |failure: &&Failure| {
        choice.allows_file(&failure.file) && choice.line.is_none_or(|line| line == failure.line)
    };
    let failures: Vec<&Failure> = report.failures.iter().filter(is_allowed).collect();
    if let Some(failure) = failures.get(choice.failure.unwrap_or(1).saturating_sub(1)) {
        return Ok(Subject::of_failure(failure, report));
    }
    if let Some(number) = choice.failure {
        let count = counted(failures.len(), "failure");
        return Err(Error::Invalid(format!(
            "{source} has {count}, so there is no failure {number}; `bugsig scan` lists them"
        )));
    }
    let Some(line) = choice.line else {
        return Err(Error::Invalid(format!(
            "no line of {source} reads like a failure; choose one with --line"
        )));
    };
    let mut tests = report.tests.failures.iter();
    if let Some(test) = tests.find(|test| test.line == line && choice.allows_file(&test.file)) {
        let failure = failure::of_test(&test.class, &test.name, &test.message, &test.message, test.wrapper)
            .to_failure(&test.file, None);
        return Ok(Subject { line, ..Subject::of_failure(&failure, report) });
    }
    let (_, finders) = input::read(run.entries, options, || LineFinder { choice, line, found: Vec::new() });
    let found = finders.into_iter().flat_map(|finder| finder.found);
    let nearest = found.min_by_key(|(source, _)| (source.is_cluster_log(), source.depth(), source.id));
    nearest.map(|(_, subject)| subject).ok_or_else(|| {
        Error::Invalid(format!("line {line} of {source} is empty or past its end; in a results file, give the line of a failed test"))
    })
}

/// Finds one line in every file that the choice allows.
struct LineFinder<'a> {
    choice: &'a Choice,
    line: u64,
    found: Vec<(Arc<Source>, Subject)>,
}

impl Sink for LineFinder<'_> {
    fn lines(&mut self, source: &Arc<Source>, block: &Block) {
        if source.id.part > 0 || block.first_line > self.line || !self.choice.allows_file(&source.path) {
            return;
        }
        let lines =
            line::numbered(block.text(), block.first_line).filter(|(_, text)| !text.trim_ascii().is_empty());
        let up_to_line: Vec<_> = lines.take_while(|(number, _)| *number <= self.line).collect();
        let mut nearest_first =
            up_to_line.iter().rev().map(|(number, text)| (*number, String::from_utf8_lossy(text)));
        if let Some((line, text)) = nearest_first.next().filter(|(number, _)| *number == self.line) {
            let neighbour = nearest_first.next().map(|(_, text)| text.into_owned());
            let text = bugsig_core::log::carrier::strip(&text);
            let file = source.path.to_string();
            self.found.push((source.clone(), Subject { file, line, neighbour, ..Subject::of_line(text) }));
        }
    }
}
