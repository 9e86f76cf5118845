//! The figures of `bugs evaluate` and `bugs tune`, for a terminal.

use bugsig_bugs::{Evaluation, Figures, Tuned, Tuning};
use bugsig_core::text::words::counted;

use super::{Page, style};

pub fn evaluation(evaluation: &Evaluation) -> Page {
    let mut page = Page::default();
    let queries = counted(evaluation.queries, "duplicate");
    let bugs = counted(evaluation.bugs, "bug");
    page.line(style::BOLD, format!("{queries} among {bugs}, replayed in time order"));
    if evaluation.undated > 0 {
        page.line(style::DIM, format!("{} without a date took no part", counted(evaluation.undated, "bug")));
    }
    if evaluation.is_tuned {
        page.line(
            style::DIM,
            "The weights were learned from some of these links; `bugs tune` tests them on others",
        );
    }
    let mut rows = vec![row("bugsig", &evaluation.bugsig), row("plain BM25", &evaluation.bm25)];
    if let Some(figures) = &evaluation.failures {
        rows.push(row(&format!("bugsig, by the errors alone of {}", evaluation.failure_queries), figures));
    }
    page.end().table(&["METHOD", "RECALL@1", "RECALL@5", "RECALL@10", "MRR"], &rows);
    page
}

pub fn tuned(tuned: &Tuned) -> Page {
    let mut page = Page::default();
    tuning(&mut page, "Reports in prose", &tuned.prose, tuned.least_links);
    page.end();
    tuning(&mut page, "Failures", &tuned.failures, tuned.least_links);
    page
}

fn tuning(page: &mut Page, heading: &str, tuning: &Tuning, least_links: usize) {
    page.add(style::BOLD, format!("{heading}: "));
    let links = tuning.links;
    let Some(trial) = &tuning.trial else {
        page.plain(format!("too few duplicate links ({links} of the {least_links} needed)"));
        page.plain(", so nothing changed").end();
        return;
    };
    page.plain(format!("learned from {} links", trial.learned_from));
    page.plain(format!(", and tested on the {} later ones", trial.tested_on)).end();
    let rows = [row("current", &trial.before), row("learned", &trial.after)];
    page.table(&["WEIGHTS", "RECALL@1", "RECALL@5", "RECALL@10", "MRR"], &rows);
    if tuning.kept {
        page.plain("The learned weights are kept. `bugsig bugs tune --reset` drops them.").end();
    } else {
        page.plain("The learned weights did no better, so nothing changed.").end();
    }
}

fn row(name: &str, figures: &Figures) -> Vec<String> {
    let numbers = [figures.recall_at_1, figures.recall_at_5, figures.recall_at_10, figures.mrr];
    [name.to_owned()].into_iter().chain(numbers.map(|number| format!("{number:.3}"))).collect()
}
