//! A report as JUnit XML, which Jenkins, GitLab and Spyglass display. Each run is a suite.

use bugsig_core::model::{Finding, Report};
use bugsig_core::text::words::{counted, inert, shortened};

use super::sections::{Item, Numbered, Topic, unfolded_sections};
use super::wording::{finding_lines, headline, similar_line, summary};

const NAME_CHARACTERS: usize = 200;

#[derive(PartialEq)]
enum CaseResult {
    Passed,
    /// With a message.
    Failed(String),
    Skipped(String),
}

struct Case {
    class: String,
    name: String,
    outcome: CaseResult,
    lines: Vec<String>,
}

pub fn reports(reports: &[Report]) -> String {
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bugsig\">\n".to_owned();
    for report in reports {
        let name =
            if reports.len() == 1 { "bugsig".to_owned() } else { format!("bugsig {}", report.run.source) };
        xml += &suite(&name, &cases(report));
    }
    xml + "</testsuites>\n"
}

fn cases(report: &Report) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut verdict = of_verdict(report);
    for section in unfolded_sections(report) {
        for item in section.items {
            match item {
                Item::Failure(numbered) => cases.push(of_failure(numbered, report.is_let_through())),
                Item::Finding(finding) => {
                    let fails = section.topic == Topic::Causes && report.blocking;
                    cases.push(of_finding(finding, fails));
                }
                Item::Similar(bug) => verdict.lines.push(similar_line(bug)),
                Item::Problem(problem) => {
                    let outcome = CaseResult::Skipped(problem.message.clone());
                    cases.push(Case {
                        class: "problem".into(),
                        name: problem.file.clone(),
                        outcome,
                        lines: Vec::new(),
                    });
                }
            }
        }
    }
    cases.insert(report.failures.len(), verdict);
    cases
}

fn of_verdict(report: &Report) -> Case {
    Case {
        class: "verdict".into(),
        name: "every failure has a known cause".into(),
        outcome: if report.verdict.is_unexplained() {
            CaseResult::Failed(headline(report))
        } else {
            CaseResult::Passed
        },
        lines: vec![format!("{}: {}", report.verdict, headline(report)), summary(report)],
    }
}

fn of_failure(numbered: Numbered, is_let_through: bool) -> Case {
    let failure = numbered.failure;
    let mut lines: Vec<String> =
        numbered.details().iter().map(|(label, text)| format!("{label}: {text}")).collect();
    lines.extend(failure.excerpt.text.lines().map(|line| format!("│ {line}")));
    lines.extend(numbered.plain_notes());
    lines.extend(failure.similar.iter().map(similar_line));
    Case {
        class: "failure".into(),
        name: shortened(failure.test.as_ref().unwrap_or(&failure.text), NAME_CHARACTERS).into_owned(),
        outcome: if is_let_through {
            CaseResult::Skipped(failure.text.clone())
        } else {
            CaseResult::Failed(failure.text.clone())
        },
        lines,
    }
}

fn of_finding(finding: &Finding, fails: bool) -> Case {
    let outcome = match &finding.reason {
        Some(reason) => CaseResult::Skipped(reason.clone()),
        None if fails => CaseResult::Failed(finding.title.clone()),
        None => CaseResult::Passed,
    };
    let regression = if finding.has_come_back() { ", a regression" } else { "" };
    let recovered = if finding.recovered { ", which the job got past" } else { "" };
    let mut lines =
        vec![format!("{} ({}{recovered}{regression})", finding.title, counted(finding.hits, "hit"))];
    lines.extend(finding_lines(finding));
    Case { class: finding.kind.to_string(), name: finding.signature.clone(), outcome, lines }
}

fn suite(name: &str, cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| matches!(case.outcome, CaseResult::Failed(_))).count();
    let skipped = cases.iter().filter(|case| matches!(case.outcome, CaseResult::Skipped(_))).count();
    let mut xml = format!(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n",
        escaped(name),
        cases.len()
    );
    for case in cases {
        let text = case.lines.iter().map(|line| escaped(line.trim_end())).collect::<Vec<_>>().join("\n");
        let body = match &case.outcome {
            CaseResult::Passed => format!("<system-out>{text}</system-out>"),
            CaseResult::Failed(message) => {
                format!("<failure message=\"{}\">{text}</failure>", escaped(message))
            }
            CaseResult::Skipped(message) => {
                format!("<skipped message=\"{}\">{text}</skipped>", escaped(message))
            }
        };
        let class = &case.class;
        let name = escaped(&case.name);
        xml += &format!(
            "    <testcase classname=\"bugsig.{class}\" name=\"{name}\" time=\"0\">{body}</testcase>\n"
        );
    }
    xml + "  </testsuite>\n"
}

/// Character references also keep a runner that reads standard output from finding a command.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(inert(text)).replace("::", ":&#58;").replace("##", "#&#35;")
}
