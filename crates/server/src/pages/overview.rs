//! The page to open in the morning: what is broken, what is new, and what flakes.

use askama::Template;
use bugsig_app::Filter;
use bugsig_app::history::broken::Broken;
use bugsig_app::history::failure_list::Which;
use bugsig_app::history::stats::Stats;

use super::address::Address;
use super::chart::Chart;
use super::failures;
use super::filters::{FilterForm, latest_week};
use super::lists::{FailureRows, Pager};
use super::totals::{self, Causes, Totals};
use super::view::View;
use super::wording::{Count, Moment, brief};
use crate::reply::Reply;

const BROKEN_JOBS: usize = 6;
const FAILURES: usize = 4;
const MOST_BRANCHES: usize = 8;

#[derive(Template)]
#[template(path = "pages/overview.html")]
struct Overview<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    stats: &'a Stats,
    totals: Totals<'a>,
    chart: Chart,
    broken: Broken,
    broken_pager: Pager,
    /// Each with its count and its first few.
    lists: Vec<(failures::Tab, u64, FailureRows<'a>)>,
    causes: Causes<'a>,
}

pub fn show(view: &View) -> Reply {
    let view = view.since_by_default(|| latest_week(view.history()?, &view.address))?;
    view.filtered("Overview", &[], draw)
}

fn draw(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let history = view.history()?;
    let stats = history.stats(filter)?;
    let address = &view.address;
    let pager = Pager::new(view, "offset", BROKEN_JOBS, "broken job")?;
    let broken = history.broken(filter, pager.offset, pager.length)?;
    let all = history.failures(filter)?;
    let mut lists = Vec::new();
    for which in [Which::New, Which::Growing, Which::Flaky] {
        let rows = FailureRows { address, failures: all.page(which, 0, FAILURES)? };
        lists.push((failures::Tab::of(which), all.count(which), rows));
    }
    let page = Overview {
        address,
        form,
        stats: &stats,
        totals: Totals::new(view, filter, &stats)?,
        chart: totals::chart(&stats),
        broken_pager: pager.of(broken.total),
        broken,
        lists,
        causes: Causes::new(view, filter, &stats)?,
    };
    view.page("Overview", page)
}
