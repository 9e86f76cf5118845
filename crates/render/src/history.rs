//! Recorded runs, for a terminal.

use bugsig_app::history::listing::Listing;
use bugsig_app::history::show::ShownRun;
use bugsig_app::history::stats::{SignatureStats, Stats};
use bugsig_app::history::test_stats::WorstTests;
use bugsig_app::{Completeness, StoredRun};
use bugsig_core::text::words::{counted, share, shortened};
use jiff::Timestamp;

use super::{Page, report, style};

const NO_RUNS: &str = "No recorded run is selected. Record one with `bugsig scan --record`.";
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn day(time: &Timestamp) -> String {
    time.strftime("%F").to_string()
}

pub fn minute(time: &Timestamp) -> String {
    time.strftime("%F %R").to_string()
}

pub fn sparkline(counts: &[u64]) -> String {
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    counts
        .iter()
        .map(|&count| if count == 0 { '·' } else { BARS[((count * 8).div_ceil(most) - 1) as usize] })
        .collect()
}

pub fn jobs(jobs: &std::collections::BTreeSet<String>) -> String {
    let named = jobs.iter().take(2).map(|job| shortened(job, 70)).collect::<Vec<_>>().join(", ");
    if jobs.len() > 2 { format!("{named} and {} more", jobs.len() - 2) } else { named }
}

pub fn list(listing: &Listing) -> Page {
    if listing.total == 0 {
        return Page::sentence(NO_RUNS);
    }
    let mut page = Page::default();
    run_table(&mut page, &listing.runs);
    more(&mut page, listing.total as usize, listing.runs.len());
    page
}

/// Its verdict, unless it was aborted and so needs none.
pub fn outcome(run: &StoredRun) -> &'static str {
    if run.was_aborted { "aborted" } else { run.verdict.as_str() }
}

pub fn run_table(page: &mut Page, runs: &[StoredRun]) {
    let mut rows = Vec::new();
    for run in runs {
        let started = minute(&run.started);
        let place = run.url.as_ref().unwrap_or(&run.source).clone();
        rows.push(vec![run.id.to_string(), started, outcome(run).to_owned(), place, run.labels.join(" ")]);
    }
    page.table(&["RUN", "STARTED (UTC)", "VERDICT", "SOURCE", "LABELS"], &rows);
}

pub fn more(page: &mut Page, total: usize, listed: usize) {
    if total > listed {
        page.line(style::DIM, format!("and {} more; raise --limit", total - listed));
    }
}

pub fn run(run: &ShownRun, verbose: bool) -> Page {
    let mut page = report::text(&run.report, verbose);
    page.heading(format!("Facts of run {}", run.id));
    for (name, value) in &run.report.run.facts {
        page.plain(format!("  {name}: {value}")).end();
    }
    let text = match run.kept_text {
        Completeness::None => "None of its text is kept",
        Completeness::Part => "Part of its text is kept",
        Completeness::Whole => "Its text is kept",
    };
    page.line(style::DIM, format!("  {text}"));
    page
}

pub fn tests(worst: &WorstTests) -> Page {
    if worst.total == 0 {
        return Page::sentence("No test failed or flaked in the selected runs.");
    }
    let mut page = Page::default();
    let mut rows = Vec::new();
    for test in &worst.tests {
        let counts = [test.failed, test.flakes, test.runs_of_jobs];
        let mut row = vec![format!("{:.0}", test.cost.minutes), test.cost.percent()];
        row.extend(counts.map(|count| count.to_string()));
        row.extend([day(&test.last_seen), shortened(&test.name, 200).into_owned()]);
        rows.push(row);
    }
    page.table(&["MINUTES", "RATE", "FAILED", "FLAKED", "OF RUNS", "LAST", "TEST"], &rows);
    more(&mut page, worst.total, rows.len());
    page
}

pub fn stats(stats: &Stats) -> Page {
    let Some(first) = stats.periods.first() else { return Page::sentence(NO_RUNS) };
    let mut page = Page::default();
    let runs = counted(stats.runs, "run");
    let since = day(&first.start);
    page.line(style::BOLD, format!("{runs} since {since}, {} of them passed", stats.passing_runs));
    let failures = counted(stats.failures, "failure");
    let explained = share(stats.explained, stats.failures);
    let partly = share(stats.partly_explained, stats.failures);
    page.plain(format!("Of {failures}, {explained} are explained and {partly} partly")).end().end();
    let rows: Vec<_> = stats.signatures.iter().map(|own| signature_row(own, stats)).collect();
    let header = [
        "SIGNATURE",
        "KIND",
        "MINUTES",
        "RATE",
        "RUNS",
        "OF FAILURES",
        "OF PASSING",
        "FIRST",
        "LAST",
        "TREND",
        "JOBS",
    ];
    page.table(&header, &rows);
    if !stats.regressions.is_empty() {
        page.heading("Fixed bugs that came back");
    }
    for own in stats.signatures.iter().filter(|own| own.regressions > 0) {
        let runs = counted(own.regressions, "run");
        page.plain("  ").add(style::BAD, &own.signature).plain(format!(" in {runs}")).end();
    }
    if !stats.silent.is_empty() {
        page.heading("Signatures that no longer fire");
    }
    for silent in &stats.silent {
        page.plain(format!("  {}, last seen {}", silent.signature, day(&silent.last_seen))).end();
    }
    if !stats.never_seen.is_empty() {
        let signatures = counted(stats.never_seen.len(), "signature");
        page.end();
        page.line(style::DIM, format!("{signatures} of the catalog never fired; --format json lists them"));
    }
    page
}

fn signature_row(own: &SignatureStats, stats: &Stats) -> Vec<String> {
    vec![
        own.signature.clone(),
        own.kind.to_string(),
        format!("{:.0}", own.cost.minutes),
        own.cost.percent(),
        own.runs.to_string(),
        share(own.failed_runs, stats.failures),
        share(own.passing_runs, stats.passing_runs),
        day(&own.first_seen),
        day(&own.last_seen),
        sparkline(&own.trend),
        jobs(&own.jobs),
    ]
}
