//! What `history label` and `relabel` did, for a terminal.

use bugsig_app::history::labels::Labelled;
use bugsig_app::history::relabel::Relabelled;
use bugsig_core::text::words::counted;

use super::{Page, style};

const LISTED: usize = 20;

pub fn labelled(Labelled { fingerprints, signature, yaml, is_stored, runs, .. }: &Labelled) -> Page {
    let mut page = Page::default();
    let verb = if *is_stored { "Labelled" } else { "Would label" };
    let runs = counted(runs.len(), "run");
    page.line(style::BOLD, format!("{verb} {} as {signature}, in {runs}", fingerprints.join(", "))).end();
    for line in yaml.lines() {
        page.plain(format!("  {line}")).end();
    }
    page
}

pub fn relabelled(relabelled: &Relabelled, dry_run: bool) -> Page {
    let mut page = Page::default();
    let verb = if dry_run { "Would change" } else { "Changed" };
    let changed = relabelled.changed.len();
    page.line(style::BOLD, format!("{verb} {changed} of {}", counted(relabelled.runs, "run")));
    for change in relabelled.changed.iter().take(LISTED) {
        page.plain(format!("  Run {}: {} to {}", change.run, change.verdict_before, change.verdict));
        for label in &change.added {
            page.add(style::GOOD, format!(" +{label}"));
        }
        for label in &change.removed {
            page.add(style::BAD, format!(" -{label}"));
        }
        page.end();
    }
    if changed > LISTED {
        page.line(style::DIM, format!("  and {} more; --format json lists them", changed - LISTED));
    }
    if relabelled.runs_without_text > 0 {
        let runs = counted(relabelled.runs_without_text, "run");
        page.line(style::DIM, format!("Of {runs} with no kept text, only the failures' excerpts were tried"));
    }
    page
}
