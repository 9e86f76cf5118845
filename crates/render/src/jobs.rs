//! The comment on a pull or merge request.

use std::collections::BTreeSet;

use bugsig_core::model::blame::{Answer, Blame};
use bugsig_core::model::rerun::Rerun;
use bugsig_core::model::{Kind, Report};
use bugsig_core::text::words::counted;

use super::escaping::defused;
use super::markdown::{self, LARGEST, code, failure_lines, link, prose};
use super::sections::{Item, sections};
use super::wording::bug_state;

const MOST_BUGS: usize = 5;
const MOST_MENTIONS: usize = 10;
const MOST_GATES: usize = 5;

pub struct JobEntry<'a> {
    pub name: &'a str,
    pub url: &'a String,
    /// `None` if the job could not be read.
    pub report: Option<&'a Report>,
    pub rerun: Option<&'a Rerun>,
}

/// The comment on runs that were read from files.
pub fn comment_of_reports(reports: &[Report]) -> String {
    answer(&Blame::of(reports.iter().map(Some))) + &markdown::reports(reports)
}

/// A last line that notifies the owners of the failures that block. Only a plain `@name` or `@group/team` is taken.
pub fn mentions(reports: &[Report]) -> String {
    let failures = reports.iter().filter(|report| report.blocking).flat_map(|report| &report.failures);
    let words = failures.flat_map(|failure| &failure.owners).flat_map(|owner| owner.split([' ', ',']));
    let is_name = |word: &&str| {
        let name = word.strip_prefix('@').unwrap_or_default();
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
    };
    let names = Vec::from_iter(BTreeSet::from_iter(words.filter(is_name)).into_iter().take(MOST_MENTIONS));
    if names.is_empty() { String::new() } else { format!("\nOwners: {}\n", names.join(" ")) }
}

/// The first line of a comment.
fn answer(blame: &Blame) -> String {
    let (answer, reasons) = did_i_break_this(blame, code);
    let lead = if answer == NO { format!("{answer}.") } else { format!("{answer}:") };
    defused(&format!("**Did I break this? {lead}** {reasons}.\n\n"))
}

const NO: &str = "No";

/// The answer, and the reasons for it. `quoted` is given the name of the base branch.
pub fn did_i_break_this(blame: &Blame, quoted: fn(&str) -> String) -> (&'static str, String) {
    let base = blame.base.as_deref().map_or("the base branch".to_owned(), quoted);
    let mut reasons = Vec::new();
    for (count, noun, rest) in [
        (blame.new, "new failure", format!(" that {base} does not have")),
        (blame.undecided, "failure", " with no evidence either way".to_owned()),
        (blame.unread_jobs, "job", " that could not be read in full".to_owned()),
        (blame.also_on_base, "failure", format!(" that {base} has too")),
        (blame.flakes, "known flake", String::new()),
    ] {
        if count > 0 {
            reasons.push(counted(count, noun) + &rest);
        }
    }
    let answer = match blame.answer() {
        _ if reasons.is_empty() => return (NO, "Nothing failed".to_owned()),
        Answer::Probably => "Probably",
        Answer::ProbablyNot => "Probably not",
        Answer::CannotTell => "Cannot tell",
    };
    (answer, reasons.join(", "))
}

/// Every job gets a summary first. Whole reports follow, as far as there is room.
pub fn comment(failed: &[JobEntry], gates: &[String]) -> String {
    let mut text = answer(&Blame::of(failed.iter().map(|job| job.report)));
    if failed.is_empty() {
        return text + "### bugsig: no job failed in the latest run\n";
    }
    text += &format!("### bugsig: {} failed\n\n", counted(failed.len(), "job"));
    for gate in gates.iter().take(MOST_GATES) {
        text += &defused(&format!("The job {} failed too, but it only sums up the others.\n\n", code(gate)));
    }
    for (index, job) in failed.iter().enumerate() {
        let summary = defused(&summary(job));
        if text.len() + summary.len() > LARGEST {
            return text + &format!("{} more did not fit into this comment.\n", failed.len() - index);
        }
        text += &summary;
    }
    for job in failed {
        let Some(report) = job.report else { continue };
        let whole = markdown::reports(std::slice::from_ref(report));
        let name = defused(&link(job.name, Some(job.url)));
        let details =
            format!("\n<details><summary>Whole report</summary>\n\n{name}\n\n{whole}\n</details>\n");
        if text.len() + details.len() <= LARGEST {
            text += &details;
        }
    }
    text
}

fn summary(job: &JobEntry) -> String {
    let mut lines = match job.report {
        Some(report) => findings(report),
        None => vec!["It could not be read. The log of the job that ran bugsig says why.".to_owned()],
    };
    lines.extend(job.rerun.map(Rerun::to_string));
    let list: String = lines.iter().map(|line| format!("- {line}\n")).collect();
    format!("#### {}\n\n{list}\n", link(job.name, Some(job.url)))
}

/// The first failures, each with what the history knows and its cause or likely bug.
fn findings(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let mut untold = report.failures.len();
    for item in sections(report).into_iter().flat_map(|section| section.items) {
        match item {
            Item::Failure(numbered) if numbered.is_in_full() => {
                lines.push(failure_lines(numbered).join("\n  - "));
                untold -= 1 + numbered.alike().count();
            }
            _ => {}
        }
    }
    if untold > 0 {
        lines.push(format!("and {}", counted(untold, "more failure")));
    }
    for bug in report.matched(Kind::Cause).flat_map(|cause| &cause.bugs).take(MOST_BUGS) {
        lines.push(format!("Bug: {} {}", link(&bug.id, bug.url.as_ref()), prose(&bug_state(bug))));
    }
    if let Some(problem) = report.problems.first() {
        lines.push(format!("Not everything was read: {} {}", code(&problem.file), code(&problem.message)));
    }
    lines
}
