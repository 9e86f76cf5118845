//! Finds a pull or merge request by its number, and answers "did I break this?".

use askama::Template;
use axum::http::StatusCode;
use bugsig_app::history::change::ShownChange;
use bugsig_app::{Filter, StoredRun};
use bugsig_core::model::blame::Answer;
use bugsig_render::jobs::did_i_break_this;

use super::address::{Address, given};
use super::filters::filter_of;
use super::origin::Links;
use super::view::{View, redirect};
use super::wording::{Count, Moment, brief};
use crate::reply::{Refusal, Reply};

const CHANGES: usize = 30;

#[derive(Template)]
#[template(path = "pages/changes.html")]
struct ChangesPage<'a> {
    address: &'a Address,
    number: &'a str,
    refusal: Option<Refusal>,
    /// The latest run of each.
    changes: Vec<StoredRun>,
}

pub fn list(view: &View) -> Reply {
    match given(view.address.get("number")) {
        Some(typed) => redirect(&page_of(&view.address, &typed)),
        None => draw_list(view, &of_project(view)?, "", None),
    }
}

/// People type `#341`, or paste the request's link.
fn page_of(here: &Address, typed: &str) -> Address {
    let address = typed.split_once("://").map_or(typed, |(_, address)| address);
    match ["/pull/", "/-/merge_requests/"].into_iter().find_map(|part| address.split_once(part)) {
        Some((repository, rest)) => {
            let project = repository.split_once('/').map_or("", |(_, project)| project);
            here.under("/changes", rest.split(['/', '#', '?']).next().unwrap_or(rest))
                .with("project", project)
        }
        None => here.under("/changes", typed.trim_start_matches(['#', '!'])),
    }
}

/// The answer is about all jobs and all time, whatever else the reader has chosen.
fn of_project(view: &View) -> Result<Filter, Refusal> {
    Ok(Filter { project: filter_of(&view.address)?.project, ..Filter::default() })
}

fn draw_list(view: &View, filter: &Filter, number: &str, refusal: Option<Refusal>) -> Reply {
    let status = refusal.as_ref().map_or(StatusCode::OK, |refusal| refusal.status);
    let changes = view.history()?.changes(filter, CHANGES)?;
    view.page_with(status, "Pull requests", ChangesPage { address: &view.address, number, refusal, changes })
}

#[derive(Template)]
#[template(path = "pages/change.html")]
struct ChangePage<'a> {
    address: &'a Address,
    shown: ShownChange,
    answer: &'static str,
    reasons: String,
    tone: &'static str,
}

pub fn one(view: &View, number: String) -> Reply {
    let filter = Filter { change: Some(number.clone()), ..of_project(view)? };
    let shown = match view.history()?.change(&filter) {
        Ok(shown) => shown,
        Err(error) => return draw_list(view, &filter, &number, Some(error.into())),
    };
    let blame = shown.blame();
    let (answer, reasons) = did_i_break_this(&blame, brief);
    let tone = match blame.answer() {
        Answer::Probably => "error",
        Answer::ProbablyNot => "known",
        Answer::CannotTell => "warning",
    };
    view.page(
        &format!("#{}", brief(&number)),
        ChangePage { address: &view.address, shown, answer, reasons, tone },
    )
}
