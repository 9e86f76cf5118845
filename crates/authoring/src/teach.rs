//! Drafts a signature from all the recorded occurrences of one failure.

use bugsig_core::model::{Failure, Report};
use bugsig_core::signature::{Pattern, Syntax};
use bugsig_core::{Error, failure};

use super::draft::{self, Draft, escaped};
use super::specificity::is_specific;
use super::subject::{Subject, TestMark};

/// Occurrences of one fingerprint differ only in what varies, so more wordings than this are no one message.
const MOST_WORDINGS: usize = 8;
const MOST_FRAMES: usize = 3;

/// What the occurrences of a failure have in common.
pub struct Lesson {
    message: Pattern,
    /// The newest occurrence, as each draft sees it: the broadest first. Never empty.
    subjects: Vec<Subject>,
}

impl Lesson {
    /// `lines` are the lines of all occurrences, and `reports` those of the latest. An error is the reason that
    /// nothing can be drafted.
    pub fn new(fingerprint: &str, lines: &[&str], reports: &[Report]) -> Result<Self, String> {
        let failures: Vec<&Failure> =
            reports.iter().filter_map(|report| report.failure(fingerprint)).collect();
        let (Some(newest), Some(report)) = (failures.first(), reports.first()) else {
            return Err("none of its reports can be read".to_owned());
        };
        let broadest = Subject::of_failure(newest, report);
        if broadest.is_wrap_up() && broadest.test.is_none() {
            return Err(format!("`{}` only says that something failed", newest.text));
        }
        let message = common_pattern(&newest.text, lines)?;
        let needs_its_test = newest.test.is_some() && failure::says_nothing(&failure::essence(&newest.text));
        let mut subjects = Vec::new();
        if broadest.test.is_some() || (is_specific(&message) && !needs_its_test) {
            subjects.push(broadest);
        }
        for mark in marks(&failures, report) {
            subjects.push(Subject { test: Some(mark), ..Subject::of_failure(newest, report) });
        }
        if subjects.is_empty() {
            return Err(format!("`{}` says too little to tell it from other failures", newest.text));
        }
        Ok(Self { message, subjects })
    }

    /// What every draft needs a line to match.
    pub fn regex(&self) -> String {
        as_regex(&self.message)
    }

    /// Each is narrower than the first.
    pub fn drafts(&self, draft: &Draft) -> Vec<String> {
        let mut drafts = Vec::new();
        for subject in &self.subjects {
            drafts.extend(draft.matching(subject, &self.message));
        }
        // Another failure's line may start with this one's.
        if let Ok(to_the_end) = Pattern::regex(&format!(r"(?:{})\s*$", self.regex()), false) {
            drafts.extend(draft.matching(&self.subjects[0], &to_the_end));
        }
        drafts
    }
}

fn as_regex(pattern: &Pattern) -> String {
    if pattern.syntax == Syntax::Text { escaped(&pattern.source) } else { pattern.source.clone() }
}

/// The pattern of the newest line, with that of each other line that it does not match.
fn common_pattern(newest: &str, lines: &[&str]) -> Result<Pattern, String> {
    let no_words = |_: Error| format!("`{newest}` has no fixed words to match");
    let mut wordings = vec![draft::pattern(without_thread(newest)).map_err(no_words)?];
    for line in lines {
        if !wordings.iter().any(|wording| wording.is_match(line)) {
            wordings.push(draft::pattern(without_thread(line)).map_err(no_words)?);
        }
        if wordings.len() > MOST_WORDINGS {
            return Err("its occurrences differ too much for one pattern".to_owned());
        }
    }
    if wordings.len() == 1 {
        return Ok(wordings.remove(0));
    }
    let alternatives: Vec<String> = wordings.iter().map(as_regex).collect();
    Pattern::regex(&alternatives.join("|"), false).map_err(|error| error.to_string())
}

/// A panic is the same failure on any thread, and its fingerprint says so too.
fn without_thread(line: &str) -> &str {
    let panic = line.find("panicked at '").filter(|_| line.trim_start().starts_with("thread '"));
    &line[panic.unwrap_or(0)..]
}

/// What else than its message makes a fingerprint, and all occurrences have: a frame of the project's own code,
/// the source file, or the test. Any other line near it would only fit the draft to these few runs.
fn marks(failures: &[&Failure], report: &Report) -> Vec<TestMark> {
    let newest = failures[0];
    let mut lines: Vec<(u64, &str)> = (newest.excerpt.line..).zip(newest.excerpt.text.lines()).collect();
    lines.retain(|(_, line)| {
        !line.contains(&newest.text) && names_own_code(line, newest) && is_in_all(line, failures)
    });
    lines.sort_by_key(|(number, _)| number.abs_diff(newest.line));
    let mut marks: Vec<TestMark> =
        lines.iter().take(MOST_FRAMES).map(|(_, line)| TestMark::Heading(line.trim().to_owned())).collect();
    if let Some(result) = report.result_of(newest)
        && failures.iter().all(|failure| failure.test_id == newest.test_id)
    {
        marks.push(TestMark::Name(result.name.clone()));
    }
    marks
}

fn names_own_code(line: &str, failure: &Failure) -> bool {
    failure::frames(line).iter().any(|frame| frame.is_own())
        || failure.location.as_ref().is_some_and(|location| line.contains(&location.file))
}

fn is_in_all(line: &str, failures: &[&Failure]) -> bool {
    let Ok(pattern) = draft::pattern(line) else { return false };
    failures.iter().all(|failure| failure.excerpt.text.lines().any(|own| pattern.is_match(own)))
}
