//! The list of failures.

use askama::Template;
use bugsig_app::Filter;
use bugsig_app::history::failure_list::Which;
use bugsig_core::text::words::advice;
use jiff::Timestamp;

use super::address::Address;
use super::filters::FilterForm;
use super::lists::{FailureRows, Pager};
use super::totals::silent_runs;
use super::view::View;
use super::wording::{Count, Moment};
use crate::reply::{Refusal, Reply};

const FAILURES: usize = 20;

/// The words for one selection of failures.
pub struct Tab {
    /// The value of the parameter `show`.
    pub word: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
}

impl Tab {
    pub fn of(which: Which) -> Self {
        let (word, name, meaning) = match which {
            Which::All => ("all", "All", "Each failure once, whichever runs had it"),
            Which::Unexplained => ("unexplained", "Unexplained", "No known cause explains them"),
            Which::New => ("new", "New", "No earlier run had them"),
            Which::Growing => ("growing", "Growing", "At least twice as frequent as in the period before"),
            Which::Flaky => ("flaky", "Flaky", "They went away by themselves in the last 90 days"),
        };
        Self { word, name, meaning }
    }
}

#[derive(Template)]
#[template(path = "pages/failures.html")]
struct FailuresPage<'a> {
    address: &'a Address,
    title: &'a str,
    form: &'a FilterForm<'a>,
    /// Each with its count.
    tabs: [(Tab, u64); 5],
    chosen: Tab,
    recent_start: Timestamp,
    silent: u64,
    rows: FailureRows<'a>,
    pager: Pager,
}

pub fn list(view: &View) -> Reply {
    view.filtered("Failures", &[], draw)
}

fn which(address: &Address) -> Result<Which, Refusal> {
    let words = Which::ALL.map(|which| Tab::of(which).word);
    match address.get("show") {
        "" if address.path == "/unknown" => Ok(Which::Unexplained),
        "" => Ok(Which::All),
        typed => match words.iter().position(|word| *word == typed) {
            Some(index) => Ok(Which::ALL[index]),
            None => Err(Refusal::bad_request(format!("`show`: {}", advice(typed, &words)))),
        },
    }
}

fn draw(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let address = &view.address;
    let which = which(address)?;
    let all = view.history()?.failures(filter)?;
    let pager = Pager::new(view, "offset", FAILURES, "failure")?.of(all.count(which));
    let title = if which == Which::Unexplained { "Unknown failures" } else { "Failures" };
    let page = FailuresPage {
        address,
        title,
        form,
        tabs: Which::ALL.map(|which| (Tab::of(which), all.count(which))),
        chosen: Tab::of(which),
        recent_start: all.recent_start,
        silent: silent_runs(view, filter)?,
        rows: FailureRows { address, failures: all.page(which, pager.offset, pager.length)? },
        pager,
    };
    view.page(title, page)
}
