//! What is broken, new, growing and flaky, for a terminal.

use bugsig_app::FailureLine;
use bugsig_app::history::failure_list::ListedFailure;
use bugsig_app::history::overview::{Break, Overview};
use bugsig_core::text::words::{counted, one_line, shortened};

use super::history::{day, jobs, more};
use super::{Page, style};

const FAILURES_OF_JOB: usize = 3;
const LINE_CHARACTERS: usize = 120;

pub fn overview(Overview { since, broken, new, growing, flaky, totals, .. }: &Overview) -> Page {
    let mut page = Page::default();
    page.line(style::BOLD, format!("{} since {}", counted(totals.broken, "broken job"), day(since)));
    for job in broken {
        broken_job(page.end(), job);
    }
    more(&mut page, totals.broken as usize, broken.len());
    for (heading, failures, total) in
        [("New", new, totals.new), ("Growing", growing, totals.growing), ("Flaky", flaky, totals.flaky)]
    {
        if total > 0 {
            page.heading(format!("{heading} failures"));
            failures.iter().for_each(|failure| listed(&mut page, failure));
            more(&mut page, total as usize, failures.len());
        }
    }
    page
}

fn broken_job(page: &mut Page, broken: &Break) {
    let branch = broken.branch.as_ref().map_or(String::new(), |branch| format!(" on {branch}"));
    page.add(style::BAD, format!("{}{branch}", broken.job));
    page.plain(format!(": {} since {}", counted(broken.runs, "run"), day(&broken.since))).end();
    if let Some(commits) = super::sections::commits(&broken.last_good, &broken.first_bad) {
        page.plain(format!("  {commits}")).end();
    }
    if let Some(url) = &broken.comparison {
        page.plain(format!("  What changed: {url}")).end();
    }
    for failure in broken.failures.iter().take(FAILURES_OF_JOB) {
        line(page, failure);
    }
}

pub(super) fn listed(page: &mut Page, failure: &ListedFailure) {
    line(page, &failure.example);
    let runs = counted(failure.runs, "run");
    let place = if failure.jobs.is_empty() { String::new() } else { format!(" of {}", jobs(&failure.jobs)) };
    let minutes = match failure.cost.minutes.round() as u64 {
        0 => String::new(),
        minutes => format!(", {}", counted(minutes, "minute")),
    };
    let rate = failure.cost.percent();
    page.line(
        style::DIM,
        format!("    {runs}{place}, a rate of {rate}{minutes}, last on {}", day(&failure.last_seen)),
    );
}

fn line(page: &mut Page, FailureLine { fingerprint, test, text, guess, .. }: &FailureLine) {
    let test = test.as_ref().map_or(String::new(), |test| format!("{}: ", shortened(test, LINE_CHARACTERS)));
    let guess = if *guess { " (a guess)" } else { "" };
    page.plain("  ").add(style::PLACE, fingerprint);
    page.plain(format!(" {test}{}{guess}", one_line(&shortened(text, LINE_CHARACTERS)))).end();
}
