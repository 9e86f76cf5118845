//! Recorded runs, for a terminal.

use jiff::Timestamp;

use super::{Page, report, style};
use crate::history::Listing;
use crate::history::stats::{SignatureStats, Stats};
use crate::history::unknown::Unknown;
use crate::text::words::{counted, share, shortened};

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
    let mut page = Page::default();
    let rows: Vec<_> = listing
        .runs
        .iter()
        .map(|run| vec![minute(&run.started), run.verdict.clone(), run.source.clone(), run.labels.join(" ")])
        .collect();
    match listing.total as usize - rows.len() {
        _ if listing.total == 0 => page.plain(NO_RUNS).end(),
        0 => page.table(&["STARTED (UTC)", "VERDICT", "SOURCE", "LABELS"], &rows),
        more => page
            .table(&["STARTED (UTC)", "VERDICT", "SOURCE", "LABELS"], &rows)
            .line(style::DIM, format!("and {more} more; raise --limit")),
    };
    page
}

pub fn stats(stats: &Stats) -> Page {
    let mut page = Page::default();
    let Some(first) = stats.periods.first() else {
        page.plain(NO_RUNS).end();
        return page;
    };
    page.line(
        style::BOLD,
        format!(
            "{} since {}, {} of them passed",
            counted(stats.runs, "run"),
            day(&first.start),
            stats.passing_runs
        ),
    );
    let (explained, partly) =
        (share(stats.explained, stats.failures), share(stats.partly_explained, stats.failures));
    page.plain(format!(
        "Of {}, {explained} are explained and {partly} partly",
        counted(stats.failures, "failure")
    ))
    .end()
    .end();
    let row = |own: &SignatureStats| {
        let shares =
            [share(own.runs - own.passing_runs, stats.failures), share(own.passing_runs, stats.passing_runs)];
        let times = [day(&own.first_seen), day(&own.last_seen), sparkline(&own.trend), jobs(&own.jobs)];
        [own.signature.clone(), own.kind.clone(), own.runs.to_string()]
            .into_iter()
            .chain(shares)
            .chain(times)
            .collect()
    };
    let header = ["SIGNATURE", "KIND", "RUNS", "OF FAILURES", "OF PASSING", "FIRST", "LAST", "TREND", "JOBS"];
    page.table(&header, &stats.signatures.iter().map(row).collect::<Vec<_>>());
    if !stats.regressions.is_empty() {
        page.heading("Fixed bugs that came back");
    }
    for own in stats.signatures.iter().filter(|own| own.regressions > 0) {
        page.plain("  ")
            .add(style::BAD, &own.signature)
            .plain(format!(" in {}", counted(own.regressions, "run")))
            .end();
    }
    if !stats.silent.is_empty() {
        page.heading("Signatures that no longer fire");
    }
    for silent in &stats.silent {
        page.plain(format!("  {}, last seen {}", silent.signature, day(&silent.last_seen))).end();
    }
    if !stats.never_seen.is_empty() {
        page.end().line(
            style::DIM,
            format!(
                "{} of the catalog never fired; --format json lists them",
                counted(stats.never_seen.len(), "signature")
            ),
        );
    }
    page
}

pub fn unknown(unknown: &Unknown) -> Page {
    let mut page = Page::default();
    let rest = if unknown.total > unknown.clusters.len() {
        format!("; these are the largest {}", unknown.clusters.len())
    } else {
        String::new()
    };
    page.line(
        style::BOLD,
        format!(
            "{} in {}{rest}",
            counted(unknown.failures, "unexplained failure"),
            counted(unknown.total, "cluster")
        ),
    );
    for cluster in &unknown.clusters {
        page.end()
            .add(style::WARNING, counted(cluster.runs, "run"))
            .line(style::BOLD, format!(": {}", cluster.text));
        page.plain(format!("  Seen {} to {}", day(&cluster.first_seen), day(&cluster.last_seen)));
        page.plain(if cluster.jobs.is_empty() {
            String::new()
        } else {
            format!(" in {}", jobs(&cluster.jobs))
        })
        .end();
        cluster
            .tests
            .iter()
            .take(2)
            .for_each(|test| _ = page.plain(format!("  Test: {}", shortened(test, 200))).end());
        let example = &cluster.example;
        page.plain(format!("  Example: {}", example.source)).end().quote(
            4,
            &example.file,
            example.line,
            &example.text,
            &(0..0),
        );
        report::similar(&mut page, &cluster.similar);
        page.plain("  Draft: ").line(style::PLACE, &cluster.command);
    }
    page
}
