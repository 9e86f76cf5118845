//! The figures of the selected runs, their chart, and their causes.

use askama::Template;
use bugsig_app::Filter;
use bugsig_app::history::stats::{Period, SignatureStats, Stats};
use bugsig_core::Kind;

use super::address::Address;
use super::chart::Chart;
use super::lists::Pager;
use super::view::View;
use super::wording::{Count, brief};
use crate::reply::Refusal;

const CAUSES: usize = 5;
const SERIES: [(&str, &str); 4] = [
    ("Unexplained", "unknown"),
    ("Partly explained", "partly-known"),
    ("Explained", "plain"),
    ("Passed", "faint"),
];

#[derive(Template)]
#[template(path = "pages/totals.html")]
pub struct Totals<'a> {
    address: &'a Address,
    stats: &'a Stats,
    /// Runs that did not pass, and show neither a failure nor a cause.
    silent: u64,
}

impl<'a> Totals<'a> {
    pub fn new(view: &'a View, filter: &Filter, stats: &'a Stats) -> Result<Self, Refusal> {
        Ok(Self { address: &view.address, stats, silent: silent_runs(view, filter)? })
    }

    fn unexplained(&self) -> u64 {
        self.stats.failures - self.stats.explained
    }
}

pub fn silent_runs(view: &View, filter: &Filter) -> Result<u64, Refusal> {
    Ok(view.history()?.count_runs(&Filter { is_silent: true, ..filter.clone() })?)
}

pub fn chart(stats: &Stats) -> Chart {
    let column = |&Period { start, runs, aborted, failures, explained, partly_explained }: &Period| {
        let unexplained = failures - explained - partly_explained;
        let passed = runs - failures - aborted;
        (start, vec![unexplained, partly_explained, explained, passed])
    };
    Chart::new("Runs over time", &SERIES, stats.period_hours, stats.periods.iter().map(column).collect())
}

#[derive(Template)]
#[template(path = "pages/causes.html")]
pub struct Causes<'a> {
    address: &'a Address,
    /// Each with the trend of the runs that it made fail.
    causes: Vec<(&'a SignatureStats, Vec<u64>)>,
    pager: Pager,
}

impl<'a> Causes<'a> {
    /// Those that came back after their fix are first.
    pub fn new(view: &'a View, filter: &Filter, stats: &'a Stats) -> Result<Self, Refusal> {
        let is_listed =
            |own: &&SignatureStats| own.regressions > 0 || (own.kind == Kind::Cause && own.failed_runs > 0);
        let mut all: Vec<_> = stats.signatures.iter().filter(is_listed).collect();
        all.sort_by_key(|own| own.regressions == 0);
        let (listed, pager) = Pager::new(view, "causes_offset", CAUSES, "cause")?.cut(all);
        let history = view.history()?;
        let calendar = history.calendar(filter)?;
        let mut causes = Vec::new();
        for cause in listed {
            causes.push((cause, history.trend_of_cause(&cause.signature, filter, &calendar)?));
        }
        Ok(Self { address: &view.address, causes, pager })
    }
}
