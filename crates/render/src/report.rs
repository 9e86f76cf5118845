//! A report for a terminal.

use bugsig_core::model::{Finding, Problem, Report, Similar, Verdict};
use bugsig_core::text::words::{counted, one_line, shortened};

use super::sections::{Item, Numbered, Section, Topic, one_match, sections, unfolded_sections};
use super::wording::{bug_line, headline, last_parts, reasons, summary};
use super::{Page, style};

/// How many items of a long section are shown, unless all are asked for.
const FOLD_AFTER: usize = 10;
const MESSAGE_CHARACTERS: usize = 400;
const LINE_CHARACTERS: usize = 200;

pub fn text(report: &Report, verbose: bool) -> Page {
    let mut page = Page::default();
    let colour = match report.verdict {
        Verdict::Passed | Verdict::Known => style::GOOD,
        Verdict::PartlyKnown => style::WARNING,
        Verdict::Unknown => style::BAD,
    };
    page.add(colour, report.verdict.as_str().to_uppercase());
    page.line(style::BOLD, format!(": {}", headline(report)));
    page.line(style::DIM, summary(report));
    for own in if verbose { unfolded_sections(report) } else { sections(report) } {
        section(&mut page, &own, verbose);
    }
    page
}

pub fn problems(page: &mut Page, problems: &[Problem], verbose: bool) {
    if !problems.is_empty() {
        let items = problems.iter().map(Item::Problem).collect();
        section(page, &Section { topic: Topic::Problems, items }, verbose);
    }
}

fn section(page: &mut Page, Section { topic, items }: &Section, verbose: bool) {
    page.heading(topic.heading());
    let shown = if verbose { items.len() } else { items.len().min(FOLD_AFTER) };
    for item in &items[..shown] {
        match *item {
            Item::Failure(numbered) => failure(page, numbered, verbose),
            Item::Finding(own) => finding(page, own, *topic, verbose),
            Item::Similar(bug) => similar_bug(page, 2, bug),
            Item::Problem(own) => problem(page, own),
        }
    }
    if shown < items.len() {
        page.line(style::DIM, format!("  and {} more; --verbose shows all", items.len() - shown));
    }
}

fn failure(page: &mut Page, numbered: Numbered, verbose: bool) {
    let Numbered { number, failure, .. } = numbered;
    let [most_of_message, most_of_line] =
        if verbose { [usize::MAX; 2] } else { [MESSAGE_CHARACTERS, LINE_CHARACTERS] };
    if number > 1 {
        page.end();
    }
    page.plain(format!("{number:3}. ")).line(style::BAD, shortened(&failure.text, most_of_message));
    for (label, text) in numbered.details() {
        page.add(style::DIM, format!("     {label}: ")).line(style::PLACE, shortened(&text, most_of_line));
    }
    if verbose || numbered.is_in_full() {
        for (line, is_why) in numbered.excerpt() {
            let line = format!("     {} {}", if is_why { '>' } else { '│' }, shortened(line, most_of_line));
            page.line(if is_why { style::BOLD } else { style::DIM }, line.trim_end());
        }
    }
    for note in numbered.plain_notes() {
        page.paragraph(5, &note);
    }
    if !failure.similar.is_empty() {
        page.plain(format!("     {}:", Topic::Similar.heading())).end();
    }
    for bug in &failure.similar {
        similar_bug(page, 7, bug);
    }
    // With a history, the notes give it.
    if failure.history.is_none() {
        page.line(style::DIM, format!("     Fingerprint: {}", failure.fingerprint));
    }
}

fn finding(page: &mut Page, finding: &Finding, topic: Topic, verbose: bool) {
    let emphasis = match topic {
        Topic::Causes => style::BOLD,
        Topic::Undecided => style::WARNING,
        _ => style::PLAIN,
    };
    page.plain("  ").add(emphasis, &finding.signature).plain(format!(": {} ", finding.title));
    page.add(style::DIM, format!("({})", counted(finding.hits, "hit")));
    if finding.has_come_back() {
        page.add(style::BAD, " REGRESSION: this should have been fixed");
    }
    page.end();
    if let Some(reason) = &finding.reason {
        page.paragraph(4, reason);
    }
    let is_in_full = verbose || topic == Topic::Causes;
    for bug in finding.bugs.iter().filter(|_| is_in_full || topic == Topic::Symptoms) {
        page.plain(format!("    {}", bug_line(bug))).end();
    }
    if let Some(workaround) = finding.workaround.as_ref().filter(|_| is_in_full) {
        page.paragraph(4, &format!("Workaround: {workaround}"));
    }
    evidence(page, finding, topic, verbose);
}

fn evidence(page: &mut Page, finding: &Finding, topic: Topic, verbose: bool) {
    let shown = match topic {
        _ if verbose => finding.evidence.iter().collect(),
        Topic::Causes => one_match(finding),
        _ => finding.evidence.iter().take(1).collect(),
    };
    for hit in shown {
        match topic {
            _ if verbose => page.whole_evidence(4, hit),
            Topic::Symptoms | Topic::Noise => {
                page.line(style::DIM, format!("    {}:{}", last_parts(&hit.file), hit.line))
            }
            _ => page.evidence(4, hit),
        };
    }
}

pub fn similar(page: &mut Page, bugs: &[Similar]) {
    for bug in bugs {
        similar_bug(page, 2, bug);
    }
}

fn similar_bug(page: &mut Page, indent: usize, bug: &Similar) {
    let indent = " ".repeat(indent);
    page.plain(&indent).add(style::BOLD, &bug.id).plain(format!(" {}", one_line(&bug.title)));
    page.line(style::DIM, bug.status.as_ref().map_or(String::new(), |status| format!(" [{status}]")));
    if let Some(url) = &bug.url {
        page.plain(format!("{indent}  ")).line(style::PLACE, url);
    }
    for reason in reasons(bug) {
        page.plain(format!("{indent}  ")).line(style::DIM, reason);
    }
}

fn problem(page: &mut Page, problem: &Problem) {
    page.plain("  ");
    if !problem.message.starts_with(&problem.file) {
        page.add(style::PLACE, format!("{}: ", problem.file));
    }
    page.plain(one_line(&problem.message)).end();
}
