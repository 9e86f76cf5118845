//! GitHub Actions annotations.

use super::report::one_match;
use super::{bug_state, defused, headline};
use crate::model::{Finding, Kind, Report, Verdict};
use crate::text::words::{inert, shortened};

/// The runner cuts a message at 4,096 characters.
const MESSAGE_CHARACTERS: usize = 4000;

/// A step shows this many annotations of each level.
const MOST_PER_LEVEL: usize = 10;

/// One workflow command on one line, whatever the text holds.
pub fn annotation(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let escape = |text: &str| {
        text.split('\n').map(|line| defused(&inert(line)).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
    };
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", escape(value).replace(':', "%3A").replace(',', "%2C"))
    };
    format!(
        "::{level} {}::{}\n",
        properties.iter().map(property).collect::<Vec<_>>().join(","),
        escape(&shortened(message, MESSAGE_CHARACTERS))
    )
}

/// A title and a message.
type Note = (String, String);

fn of_finding(finding: &Finding) -> Note {
    let lead = if finding.reason.is_some() {
        "Cannot tell: "
    } else if finding.has_come_back() {
        "Regression: "
    } else {
        ""
    };
    let bugs = finding
        .bugs
        .iter()
        .map(|bug| format!("Bug: {} {}", bug.url.as_ref().unwrap_or(&bug.id), bug_state(bug)));
    let workaround = finding.workaround.iter().map(|text| format!("Workaround: {text}"));
    let evidence = one_match(finding).iter().map(|hit| {
        format!("{}:{}: {}", hit.file, hit.line, super::around(&hit.text, &hit.span, 300).concat())
    });
    let lines = [finding.title.clone()]
        .into_iter()
        .chain(finding.reason.clone())
        .chain(bugs)
        .chain(workaround)
        .chain(evidence);
    (format!("{lead}{}", finding.signature), lines.collect::<Vec<_>>().join("\n"))
}

/// Evidence lies in artifacts and not in the repository, so no annotation names a file.
pub fn reports(reports: &[Report]) -> String {
    let (mut errors, mut warnings, mut notices) =
        (Vec::<Note>::new(), Vec::<Note>::new(), Vec::<Note>::new());
    for report in reports {
        notices.push((
            format!("bugsig: {}", report.verdict),
            format!("{}: {}", report.run.source, headline(report)),
        ));
        if report.verdict == Verdict::Passed { &mut warnings } else { &mut errors }
            .extend(report.matched(Kind::Cause).map(of_finding));
        warnings.extend(
            report
                .tests
                .unexplained()
                .map(|test| (format!("Unexplained: {}", shortened(&test.name, 200)), test.message.clone())),
        );
        warnings.extend(
            report.unexplained.iter().map(|line| {
                ("Unexplained".to_owned(), format!("{}:{}: {}", line.file, line.line, line.text))
            }),
        );
        warnings.extend(
            report
                .problems
                .iter()
                .map(|problem| ("Not read".to_owned(), format!("{}: {}", problem.file, problem.message))),
        );
        notices.extend(report.inconclusive().chain(report.matched(Kind::Symptom)).map(of_finding));
    }
    let of_level = |(level, mut notes): (&str, Vec<Note>)| {
        if notes.len() > MOST_PER_LEVEL {
            let rest: Vec<_> = notes
                .drain(MOST_PER_LEVEL - 1..)
                .map(|(title, message)| {
                    shortened(&format!("{title}: {message}").replace('\n', " "), 120).into_owned()
                })
                .collect();
            notes.push((format!("and {} more", rest.len()), rest.join("\n")));
        }
        notes
            .into_iter()
            .map(|(title, message)| annotation(level, &[("title", title)], &message))
            .collect::<String>()
    };
    [("error", errors), ("warning", warnings), ("notice", notices)].into_iter().map(of_level).collect()
}
