//! Failures over time, for a terminal.

use bugsig_app::history::jobs::JobShare;
use bugsig_app::history::show::ShownFailure;
use bugsig_app::history::unknown::{Cluster, Unknown};
use bugsig_core::model::GUESS;
use bugsig_core::text::words::{counted, share, shortened};

use super::history::{day, jobs, minute, run_table, sparkline};
use super::{Page, report, style};

const TESTS_OF_CLUSTER: usize = 2;

pub fn unknown(unknown: &Unknown) -> Page {
    let mut page = Page::default();
    let failures = counted(unknown.failures, "unexplained failure");
    let clusters = counted(unknown.total, "cluster");
    page.add(style::BOLD, format!("{failures} in {clusters}"));
    if unknown.total > unknown.clusters.len() {
        page.add(style::BOLD, format!("; these are the largest {}", unknown.clusters.len()));
    }
    page.end();
    for cluster in &unknown.clusters {
        overview(page.end(), cluster);
        let example = &cluster.example;
        page.plain(format!("  Example: run {}, {}", example.run, example.source)).end();
        page.quote(4, &example.file, example.line, &example.text, &(0..0));
        if example.guess {
            page.line(style::WARNING, format!("  {GUESS}"));
        }
        report::similar(&mut page, &cluster.similar);
        page.plain("  Label: ").line(style::PLACE, format!("bugsig history label {}", cluster.fingerprint));
    }
    page
}

fn overview(page: &mut Page, cluster: &Cluster) {
    page.add(style::WARNING, counted(cluster.runs, "run")).line(style::BOLD, format!(": {}", cluster.text));
    page.plain(format!("  Seen {} to {}", day(&cluster.first_seen), day(&cluster.last_seen)));
    if !cluster.jobs.is_empty() {
        page.plain(format!(" in {}", jobs(&cluster.jobs)));
    }
    page.end();
    for test in cluster.tests.iter().take(TESTS_OF_CLUSTER) {
        page.plain(format!("  Test: {}", shortened(test, 200))).end();
    }
}

pub fn failure(shown: &ShownFailure, verbose: bool) -> Page {
    let mut page = Page::default();
    let cluster = &shown.cluster;
    overview(&mut page, cluster);
    if let (Some(first), Some(last)) = (shown.trend.first(), shown.trend.last()) {
        let counts: Vec<u64> = shown.trend.iter().map(|period| period.runs).collect();
        page.plain(format!("  Trend: {} {} {}", day(&first.start), sparkline(&counts), day(&last.start)))
            .end();
    }
    match shown.latest.as_ref().map(|failure| &failure.explained_by[..]) {
        Some(causes @ [_, ..]) => page.plain(format!("  Explained by {}", causes.join(", "))).end(),
        _ => page
            .plain("  Label: ")
            .line(style::PLACE, format!("bugsig history label {}", cluster.fingerprint)),
    };
    if let Some(failure) = &shown.latest {
        page.heading(format!("The latest, in {}:{}", failure.file, failure.line));
        for line in failure.excerpt.text.lines() {
            page.plain(format!("  {}", shortened(line, 300))).end();
        }
        if failure.guess {
            page.line(style::WARNING, format!("  {GUESS}"));
        }
    }
    if !cluster.similar.is_empty() {
        report::similar(page.heading("Similar bugs (suggestions, not labels)"), &cluster.similar);
    }
    job_table(page.end(), &shown.job_shares);
    let runs = if verbose { &shown.all_runs } else { &cluster.recent_runs };
    run_table(page.end(), runs);
    if (runs.len() as u64) < cluster.runs {
        let option = if verbose { "a higher --limit" } else { "--verbose" };
        page.line(style::DIM, format!("and {} more; {option} lists them", cluster.runs - runs.len() as u64));
    }
    page
}

/// The jobs that have a match.
pub fn job_table(page: &mut Page, jobs: &[JobShare]) {
    let mut rows = Vec::new();
    for job in jobs.iter().filter(|job| job.matched > 0) {
        let [first, last] =
            [job.first_seen, job.last_seen].map(|time| time.as_ref().map(minute).unwrap_or_default());
        let name = shortened(&job.job.to_string(), 100).into_owned();
        let runs = format!("{} of {}", job.matched, job.runs);
        rows.push(vec![name, runs, share(job.matched, job.runs), first, last]);
    }
    page.table(&["JOB", "RUNS", "SHARE", "FIRST (UTC)", "LAST"], &rows);
}
