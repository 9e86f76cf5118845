//! A report as JUnit XML, which Jenkins, GitLab and Spyglass display. Each run is a suite.

use super::report::{one_match, summary};
use super::{bug_state, headline};
use crate::model::{Finding, Kind, Report, Status, Verdict};
use crate::text::words::{counted, inert};

struct Case {
    class: String,
    name: String,
    /// The element that marks it, with its message; none for a case that passes.
    outcome: Option<(&'static str, String)>,
    lines: Vec<String>,
}

/// Character references also keep a runner that reads standard output from finding a command.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(inert(text)).replace("::", ":&#58;").replace("##", "#&#35;")
}

fn of_finding(finding: &Finding, run_passed: bool) -> Case {
    let outcome = match (finding.status, finding.kind) {
        (Status::Inconclusive, _) => Some(("skipped", finding.reason.clone().unwrap_or_default())),
        (_, Kind::Cause) if !run_passed => Some(("failure", finding.title.clone())),
        _ => None,
    };
    let regression = if finding.has_come_back() { ", a regression" } else { "" };
    let mut lines = vec![format!("{} ({}{regression})", finding.title, counted(finding.hits, "hit"))];
    lines.extend(
        finding.bugs.iter().map(|bug| {
            format!("Bug: {} {} {}", bug.id, bug.url.as_deref().unwrap_or_default(), bug_state(bug))
        }),
    );
    lines.extend(
        finding.workaround.iter().map(|text| format!("Workaround: {}", crate::text::words::one_line(text))),
    );
    lines.extend(one_match(finding).iter().map(|hit| format!("{}:{}: {}", hit.file, hit.line, hit.text)));
    Case { class: finding.kind.to_string(), name: finding.signature.clone(), outcome, lines }
}

fn cases(report: &Report) -> Vec<Case> {
    let mut lines = vec![format!("{}: {}", report.verdict, headline(report)), summary(report)];
    lines.extend(report.tests.unexplained().map(|test| format!("Unexplained test: {}", test.name)));
    lines.extend(report.unexplained.iter().map(|line| format!("{}:{}: {}", line.file, line.line, line.text)));
    lines.extend(report.similar.iter().map(|bug| format!("Similar bug: {} {}", bug.id, bug.title)));
    let outcome = matches!(report.verdict, Verdict::Unknown | Verdict::PartlyKnown)
        .then(|| ("failure", headline(report)));
    let mut cases = vec![Case {
        class: "verdict".into(),
        name: "every failure has a known cause".into(),
        outcome,
        lines,
    }];
    cases
        .extend(report.findings.iter().map(|finding| of_finding(finding, report.verdict == Verdict::Passed)));
    cases.extend(report.problems.iter().map(|problem| Case {
        class: "problem".into(),
        name: problem.file.clone(),
        outcome: Some(("skipped", problem.message.clone())),
        lines: Vec::new(),
    }));
    cases
}

fn suite(report: &Report, name: &str) -> String {
    let cases = cases(report);
    let count = |element| {
        cases.iter().filter(|case| case.outcome.as_ref().is_some_and(|(own, _)| *own == element)).count()
    };
    let (tests, failures, skipped) = (cases.len(), count("failure"), count("skipped"));
    let mut xml = format!(
        "  <testsuite name=\"{}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n",
        escaped(name)
    );
    for case in &cases {
        let text = case.lines.iter().map(|line| escaped(line.trim_end())).collect::<Vec<_>>().join("\n");
        let body = match &case.outcome {
            Some((element, message)) => {
                format!("<{element} message=\"{}\">{text}</{element}>", escaped(message))
            }
            None => format!("<system-out>{text}</system-out>"),
        };
        xml += &format!(
            "    <testcase classname=\"bugsig.{}\" name=\"{}\" time=\"0\">{body}</testcase>\n",
            case.class,
            escaped(&case.name)
        );
    }
    xml + "  </testsuite>\n"
}

pub fn reports(reports: &[Report]) -> String {
    let name = |report: &Report| {
        if reports.len() == 1 { "bugsig".to_owned() } else { format!("bugsig {}", report.run.source) }
    };
    let suites: String = reports.iter().map(|report| suite(report, &name(report))).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bugsig\">\n{suites}</testsuites>\n"
    )
}
