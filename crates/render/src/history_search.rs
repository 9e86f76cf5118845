//! What `history search` found, for a terminal.

use bugsig_app::history::search::{Hit, SearchedRuns};
use bugsig_core::text::words::{counted, share, shortened};

use super::failure_history::job_table;
use super::history::{day, minute};
use super::{Page, style};

const CONTEXT_CHARACTERS: usize = 200;

pub fn results(results: &SearchedRuns) -> Page {
    let mut page = Page::default();
    let runs = counted(results.runs, "run");
    let headline = match results.first_seen.zip(results.last_seen) {
        Some((first, last)) => {
            let matched = results.matched;
            let share = share(matched, results.runs);
            format!("Found in {matched} of {runs} ({share}), from {} to {}", day(&first), day(&last))
        }
        None => format!("Found in none of {runs}"),
    };
    page.line(style::BOLD, headline);
    if results.runs_without_text > 0 {
        let runs = counted(results.runs_without_text, "run");
        page.line(style::DIM, format!("Not searched: {runs} with no kept text"));
    }
    if results.runs_with_partial_text > 0 {
        let runs = counted(results.runs_with_partial_text, "run");
        page.line(style::DIM, format!("Searched in part: {runs} with more text than --max-text"));
    }
    if results.matched > 0 {
        job_table(page.end(), &results.jobs);
    }
    for hits in results.hits.chunk_by(|a, b| a.run == b.run) {
        hits_of_run(&mut page, hits);
    }
    let unlisted = results.lines.saturating_sub(results.hits.len() as u64);
    if unlisted > 0 {
        page.end().line(style::DIM, format!("and {}; raise --limit", counted(unlisted, "more line")));
    }
    page
}

fn hits_of_run(page: &mut Page, hits: &[Hit]) {
    let first = &hits[0];
    let place = first.url.as_ref().unwrap_or(&first.source);
    page.heading(format!("Run {}, {}, {place}", first.run, minute(&first.started)));
    for hit in hits {
        let test = hit
            .test
            .as_ref()
            .map_or(String::new(), |test| format!(" in {}", shortened(test, CONTEXT_CHARACTERS)));
        page.plain("  ").line(style::PLACE, format!("{}:{}{test}", hit.file, hit.line));
        context(page, &hit.before);
        let [before, matched, after] = super::wording::around(&hit.text, &hit.span, CONTEXT_CHARACTERS);
        page.plain("  > ").plain(before).add(style::BAD, matched).plain(after).end();
        context(page, &hit.after);
    }
}

fn context(page: &mut Page, lines: &[String]) {
    for line in lines {
        page.line(style::DIM, format!("    {}", shortened(line, CONTEXT_CHARACTERS)));
    }
}
