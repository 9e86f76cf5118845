//! Gives a report of an earlier release what today's have: failures, test ids, fingerprints and a project.

use std::collections::HashMap;

use super::candidate::Candidate;
use super::frames::is_frame;
use super::line::Line;
use super::message::is_link;
use super::sighting::Kind;
use super::texts::{self, of_line, of_test};
use crate::model::kept::KeptText;
use crate::model::{FINGERPRINT_VERSION, FailedTest, Failure, Report, Verdict};
use crate::text::regex;

/// `text` is what was kept of its run. Without it, the excerpts must do. Returns each old fingerprint with its new one.
pub fn upgrade_report(report: &mut Report, text: &KeptText) -> Vec<(String, String)> {
    if report.fingerprint_version.replace(FINGERPRINT_VERSION).is_some() {
        return Vec::new();
    }
    report.run.add_project();
    add_failures(report);
    let mut logs = HashMap::new();
    let mut renamed = Vec::new();
    for failure in &mut report.failures {
        let test = report.tests.failures.iter_mut().find(|test| Some(&test.name) == failure.test.as_ref());
        let found = match &test {
            Some(test) if test.file == failure.file => of_failed_test(test, text),
            _ => {
                let in_log =
                    logs.entry(failure.file.clone()).or_insert_with(|| found_in_log(&failure.file, text));
                found_again(failure, in_log)
            }
        };
        let new = found.to_failure(&failure.file, failure.step.as_deref());
        renamed.push((std::mem::replace(&mut failure.fingerprint, new.fingerprint.clone()), new.fingerprint));
        failure.test_id = new.test_id;
        failure.guess = new.guess && !failure.is_explained();
        if let Some(test) = test {
            (test.class, test.test_id) = (found.suite.unwrap_or_default(), failure.test_id.clone());
        }
    }
    renamed
}

/// Release 0.1 had only failed tests and unexplained lines.
fn add_failures(report: &mut Report) {
    if !report.failures.is_empty() || report.verdict == Verdict::Passed {
        return;
    }
    // Its findings did not say whether they ask for a retry, but it had `retry` only if all its causes did.
    for finding in &mut report.findings {
        finding.retry |= report.retry;
    }
    let of_listed = |test: &FailedTest| {
        let mut failure = of_failed_test(test, &KeptText::NONE).to_failure(&test.file, None);
        (failure.line, failure.excerpt.line) = (test.line, test.line);
        Failure { explained_by: test.explained_by.clone(), ..failure }
    };
    let (wrappers, tests): (Vec<_>, Vec<_>) = report.tests.failures.iter().partition(|test| test.wrapper);
    let mut failures: Vec<Failure> = tests.into_iter().map(of_listed).collect();
    // That release listed several closing errors of one failure, the likeliest last.
    failures.extend(report.unexplained.last().map(|line| of_line(&line.file, line.line, &line.text)));
    if failures.is_empty() && report.verdict == Verdict::Unknown {
        failures.extend(wrappers.into_iter().take(1).map(of_listed));
    }
    report.failures = failures;
}

fn of_failed_test(test: &FailedTest, text: &KeptText) -> Candidate {
    let is_own = |file: &str, name: Option<&str>| file == test.file && name == Some(&test.name);
    let chunks = text.chunks.iter().filter(|chunk| is_own(&chunk.file, chunk.test.as_deref()));
    let kept: String = chunks.map(|chunk| chunk.text.as_str()).collect();
    let output = if kept.is_empty() { &test.message } else { &kept };
    let failure = if test.message.ends_with('…') { up_to_end_of_trace(output) } else { &test.message };
    of_test(&class_of(test, failure), &test.name, failure, output, test.wrapper)
}

/// The kept text goes on with what the test printed.
fn up_to_end_of_trace(output: &str) -> &str {
    let lines = Line::first_of(output).following().skip_while(|line| !line.starts_with("at "));
    let mut after_frames = lines.filter(|line| line.preceding().next().is_some_and(is_frame));
    after_frames.find(|line| line.indent() == 0 && !is_link(*line)).map_or(output, |end| &output[..end.start])
}

/// Old reports do not have it. Maven's and Gradle's files are named after it, and a trace may show it.
fn class_of(test: &FailedTest, failure: &str) -> String {
    let method = format!(".{}", test.name.split(['(', '[']).next().unwrap_or_default());
    let of_file = regex!(r"TEST-([\w.$]+)\.xml$").captures(&test.file).map(|found| found[1].to_owned());
    let of_frame = || {
        let frames = texts::frames(failure);
        frames.iter().find_map(|frame| Some(frame.function.strip_suffix(&method)?.to_owned()))
    };
    of_file.or_else(|| python_class(failure)).or_else(of_frame).unwrap_or_default()
}

/// `self = <test_cart.TestTax object>` leaves out the folders that are no packages, and the file's path has them.
fn python_class(failure: &str) -> Option<String> {
    let found = regex!(r"(?m)^self = <([\w.]+)\.(\w+) ").captures(failure)?;
    let module = &found[1];
    let class = &found[2];
    let mut paths = regex!(r"(?m)^(\w\S*)\.py:\d+: ")
        .captures_iter(failure)
        .map(|path| path[1].replace(['/', '\\'], "."));
    let path = paths.find(|path| path.ends_with(&format!(".{module}")));
    Some(format!("{}.{class}", path.as_deref().unwrap_or(module)))
}

fn found_in_log(file: &str, text: &KeptText) -> Vec<Candidate> {
    let chunks: Vec<_> =
        text.chunks.iter().filter(|chunk| chunk.file == file && chunk.test.is_none()).collect();
    let mut found = Vec::new();
    for stretch in chunks.chunk_by(|one, next| one.is_continued_by(next)) {
        let lines: String = stretch.iter().map(|chunk| chunk.text.as_str()).collect();
        found.extend(found_in(&lines, stretch[0].first_line));
    }
    found
}

fn found_in(lines: &str, first_line: u64) -> Vec<Candidate> {
    let steps = texts::steps(lines, first_line);
    steps.into_iter().flat_map(|step| [step.failures, step.passed_over]).flatten().collect()
}

/// The failure as today's rules read it: in its log, else in its excerpt, else in its line alone.
fn found_again(failure: &Failure, in_log: &[Candidate]) -> Candidate {
    let is_it = |found: &Candidate| {
        (found.own.contains(&failure.line) && found.tool.is_some()) || found.line == failure.line
    };
    if let Some(found) =
        in_log.iter().find(|found| found.line == failure.line).or(in_log.iter().find(|own| is_it(own)))
    {
        return found.clone();
    }
    let Failure { excerpt, test, text, .. } = failure;
    let in_excerpt = found_in(&excerpt.text, excerpt.line).into_iter().find(is_it);
    match (in_excerpt, test) {
        (Some(found), None) => found,
        (Some(mut found), Some(_)) if found.kind.is_test() => {
            found.test = test.clone();
            found
        }
        (_, Some(name)) => {
            let from_reason = excerpt.text.find(text).map_or(text.as_str(), |start| &excerpt.text[start..]);
            of_test("", name, from_reason, "", false)
        }
        (None, None) => Candidate::of_line(Kind::ErrorLine, Line::first_of(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_python_class_gets_the_folders_of_its_file() {
        let failure = "self = <test_cart.TestTax object at 0x7f>\n\nE   assert 1 == 2\n\ntests/test_cart.py:4: AssertionError";
        assert_eq!(python_class(failure).unwrap(), "tests.test_cart.TestTax");
        assert_eq!(
            python_class(&failure.replace("<test", "<tests.test")).unwrap(),
            "tests.test_cart.TestTax"
        );
    }
}
