//! The tests that fail and flake most, and one test.

use askama::Template;
use bugsig_app::Filter;
use bugsig_app::history::failure_list::Which;
use bugsig_app::history::test_stats::TestStats;

use super::address::{Address, given};
use super::chart::Chart;
use super::filters::{Field, FilterForm, Input};
use super::lists::{FailureRows, JobList, Pager, RunList};
use super::view::View;
use super::wording::{Count, Moment, brief};
use crate::reply::{Refusal, Reply};

const TESTS: usize = 25;
const FAILURES: usize = 10;
const ORDERS: [(&str, &str); 4] =
    [("", "CI time"), ("flakes", "Flakes"), ("rate", "Rate"), ("failures", "Failures")];
const FIELDS: [Field; 3] = [
    Field { name: "q", label: "Part of a test's name", input: Input::Search },
    Field { name: "sort", label: "Most first", input: Input::Choice(&ORDERS) },
    Field { name: "flaky", label: "Only flaky ones", input: Input::Checkbox },
];

#[derive(Template)]
#[template(path = "pages/tests.html")]
struct TestsPage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    /// Each with its trend.
    tests: Vec<(TestStats, Vec<u64>)>,
    pager: Pager,
}

pub fn list(view: &View) -> Reply {
    view.filtered("Tests", &FIELDS, draw_list)
}

fn draw_list(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let history = view.history()?;
    let address = &view.address;
    let pager = Pager::new(view, "offset", TESTS, "test")?;
    let only_flaky = address.has("flaky", "true");
    let order = given(address.get("sort")).map(|word| serde_json::from_value(word.into())).transpose();
    let order = order.map_err(|error| Refusal::bad_request(format!("`sort`: {error}")))?.unwrap_or_default();
    let worst =
        history.tests(given(address.get("q")), only_flaky, order, filter, pager.offset, pager.length)?;
    let calendar = history.calendar(filter)?;
    let mut tests = Vec::new();
    for test in worst.tests {
        let trend = history.trend(&Filter { test: Some(test.name.clone()), ..filter.clone() }, &calendar)?;
        tests.push((test, trend));
    }
    view.page("Tests", TestsPage { address, form, tests, pager: pager.of(worst.total as u64) })
}

#[derive(Template)]
#[template(path = "pages/test.html")]
struct TestPage<'a> {
    name: &'a str,
    form: &'a FilterForm<'a>,
    stats: TestStats,
    chart: Chart,
    jobs: JobList<'a>,
    failures: FailureRows<'a>,
    failures_pager: Pager,
    runs: RunList<'a>,
}

/// A test's name may be any text, so it is a parameter and not part of the path.
pub fn one(view: &View) -> Reply {
    view.filtered("Test", &[], draw_one)
}

fn draw_one(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let history = view.history()?;
    let name = view.address.get("name");
    let ever = Filter { test: Some(name.to_owned()), ..Filter::default() };
    if history.nth_run(&ever, 0)?.is_none() {
        return Err(Refusal::not_found(format!("no recorded run has a test `{name}` that failed or flaked")));
    }
    let stats = history.test(name, filter)?;
    let filter = Filter { test: ever.test, ..filter.clone() };
    let spread = history.spread(&filter)?;
    let failures = history.failures(&filter)?;
    let pager = Pager::new(view, "failures_offset", FAILURES, "failure")?.of(failures.count(Which::All));
    let page = TestPage {
        name,
        form,
        stats,
        chart: Chart::of_runs("Runs in which it failed or flaked", &spread.calendar, &spread.trend),
        jobs: JobList::new(view, spread.jobs)?,
        failures: FailureRows {
            address: &view.address,
            failures: failures.page(Which::All, pager.offset, pager.length)?,
        },
        failures_pager: pager,
        runs: RunList::new(view, &filter)?,
    };
    view.page(&brief(name), page)
}
