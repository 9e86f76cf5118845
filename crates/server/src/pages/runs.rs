//! The list of recorded runs, and one run.

use askama::Template;
use bugsig_app::history::stats::Stats;
use bugsig_app::{Filter, RunId, StoredRun};
use bugsig_core::Report;

use super::address::Address;
use super::chart::Chart;
use super::filters::{Field, FilterForm, Input};
use super::lists::{Pager, RunList};
use super::origin::Links;
use super::totals::{self, Causes, Totals};
use super::view::View;
use super::wording::{Moment, brief};
use crate::reply::Reply;

const FLAKES: usize = 20;
const VERDICTS: [(&str, &str); 5] = [
    ("", "any"),
    ("unknown", "unknown"),
    ("partly-known", "partly-known"),
    ("known", "known"),
    ("passed", "passed"),
];
const FIELDS: [Field; 2] = [
    Field { name: "verdict", label: "Verdict", input: Input::Choice(&VERDICTS) },
    Field { name: "label", label: "Label", input: Input::Text },
];

#[derive(Template)]
#[template(path = "pages/runs.html")]
struct RunsPage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    stats: &'a Stats,
    totals: Totals<'a>,
    chart: Chart,
    causes: Causes<'a>,
    runs: RunList<'a>,
}

pub fn list(view: &View) -> Reply {
    view.filtered("Runs", &FIELDS, draw_list)
}

fn draw_list(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let stats = view.history()?.stats(filter)?;
    let page = RunsPage {
        address: &view.address,
        form,
        stats: &stats,
        totals: Totals::new(view, filter, &stats)?,
        chart: totals::chart(&stats),
        causes: Causes::new(view, filter, &stats)?,
        runs: RunList::new(view, filter)?,
    };
    view.page("Runs", page)
}

#[derive(Template)]
#[template(path = "pages/run.html")]
struct RunPage<'a> {
    address: &'a Address,
    run: &'a StoredRun,
    report: Report,
    links: Links,
    flakes: Vec<(String, Option<String>)>,
    flakes_pager: Pager,
}

pub fn one(view: &View, id: RunId) -> Reply {
    let run = &view.history()?.run(&id.to_string())?;
    let address = &view.address;
    let report = view.history()?.review(run)?;
    let (flakes, flakes_pager) = Pager::new(view, "offset", FLAKES, "flaky test")?.cut(flakes(&report));
    let links = Links { has_text: view.history()?.has_text(run.id)?, ..Links::of_run(address, run) };
    view.page(&format!("Run {id}"), RunPage { address, run, report, links, flakes, flakes_pager })
}

/// Each flaky test's id, with its error if that is known. Reports of earlier releases have only names.
fn flakes(report: &Report) -> Vec<(String, Option<String>)> {
    if report.flakes.is_empty() {
        return report.tests.flakes.iter().map(|name| (name.clone(), None)).collect();
    }
    let with_error = |flake: &bugsig_core::Failure| {
        Some((flake.test_id.clone()?, (!flake.guess).then(|| flake.text.clone())))
    };
    report.flakes.iter().filter_map(with_error).collect()
}
