//! The results of `signature explain` and `signature backtest`, for a terminal.

use bugsig_authoring::backtest::{Backtest, Counts};
use bugsig_authoring::explain::{ClauseState, Explanation, SignatureState};
use bugsig_core::text::words::{counted, share};

use super::{Page, report, style};

const MOST_MATCHES: usize = 5;

pub fn explanation(explanation: &Explanation) -> Page {
    let colour = match explanation.status {
        SignatureState::Matched => style::GOOD,
        SignatureState::Inconclusive => style::WARNING,
        SignatureState::NotMatched => style::BAD,
    };
    let mut page = Page::default();
    page.add(style::BOLD, format!("{}: ", explanation.signature)).add(colour, explanation.status.to_string());
    page.plain(explanation.reason.as_ref().map_or(String::new(), |reason| format!("; {reason}"))).end();
    for clause in &explanation.clauses {
        let colour = match clause.result {
            ClauseState::Holds => style::GOOD,
            ClauseState::Fails => style::BAD,
            ClauseState::Undecided => style::WARNING,
            ClauseState::NotReached => style::DIM,
        };
        page.end().plain(format!("Clause {} ", clause.clause)).add(colour, clause.result.to_string());
        page.plain(format!(" ({}): {}", counted(clause.hits, "hit"), clause.description)).end();
        for evidence in clause.evidence.iter().filter(|_| clause.nearest.is_none()) {
            page.evidence(2, evidence);
        }
        match &clause.nearest {
            Some(miss) => page.plain(format!("  Nearest: {}", miss.why)).end().evidence(2, &miss.evidence),
            None if clause.result == ClauseState::Fails => page
                .plain("  Nothing in the run resembles it. Of JUnit files, only failed tests are read.")
                .end(),
            None => &mut page,
        };
    }
    report::problems(&mut page, &explanation.problems, false);
    page
}

pub fn backtest(backtest: &Backtest) -> Page {
    let of = |matched: u64, runs: u64| {
        if runs == 0 { "-".to_owned() } else { format!("{matched} of {runs} ({})", share(matched, runs)) }
    };
    let row = |job: &str, counts: &Counts| {
        let other = counts.runs - counts.failing_runs - counts.passing_runs;
        let matched_other = counts.matched - counts.matched_failing - counts.matched_passing;
        let job = if job.is_empty() { "(no job)" } else { job };
        vec![
            job.to_owned(),
            of(counts.matched_failing, counts.failing_runs),
            of(counts.matched_passing, counts.passing_runs),
            of(matched_other, other),
        ]
    };
    let all = &backtest.all;
    let mut page = Page::default();
    page.line(
        style::BOLD,
        format!("{} matches {} of {}", backtest.signature, all.matched, counted(all.runs, "run")),
    );
    if all.inconclusive > 0 {
        page.line(style::WARNING, format!("It is inconclusive in {}", counted(all.inconclusive, "run")));
    }
    if backtest.partly_kept > 0 {
        let runs = counted(backtest.partly_kept, "run");
        page.line(style::WARNING, format!("Not all text was kept of {runs}, so it may match more"));
    }
    let total = (backtest.jobs.len() > 1).then(|| row("(all)", all));
    let rows: Vec<_> = backtest.jobs.iter().map(|(job, counts)| row(job, counts)).chain(total).collect();
    page.end().table(&["JOB", "FAILING RUNS", "PASSING RUNS", "ABORTED OR NO RESULT"], &rows);
    let mut matches: Vec<_> = backtest.matches.iter().collect();
    matches.sort_by_key(|found| found.result.as_deref() != Some("passed"));
    if !matches.is_empty() {
        page.heading("Matches, those in passing runs first");
    }
    for found in matches.iter().take(MOST_MATCHES) {
        page.plain(format!("  {} ({})", found.source, found.result.as_deref().unwrap_or("no result"))).end();
        found.evidence.iter().for_each(|evidence| _ = page.evidence(4, evidence));
    }
    report::problems(&mut page, &backtest.problems, false);
    page
}
