//! The search for bugs, and one bug.

use askama::Template;
use axum::http::StatusCode;
use bugsig_app::operations::ShowBug;
use bugsig_bugs::{Filters, Listed, Paging, SearchResults, Shown};
use bugsig_core::Error;
use bugsig_core::model::BugRef;
use bugsig_core::signature::Signature;

use super::address::{Address, given};
use super::lists::Pager;
use super::view::View;
use super::wording::{Count, Moment};
use crate::reply::{Refusal, Reply};

const RESULTS: usize = 25;
const FILTERS: [&str; 2] = ["status", "component"];

#[derive(Template)]
#[template(path = "pages/bugs.html")]
struct BugsPage<'a> {
    address: &'a Address,
    found: Option<SearchResults>,
    pager: Pager,
    hindrances: Vec<ExcludingFilters>,
}

/// Filters that exclude every bug that has the words.
struct ExcludingFilters {
    filters: String,
    /// The address without them, and how many bugs that lists.
    without: Address,
    bugs: usize,
}

pub fn search(view: &View) -> Reply {
    let address = &view.address;
    let pager = Pager::new(view, "offset", RESULTS, "bug")?;
    if address.get("q").trim().is_empty() {
        return view.page("Bugs", BugsPage { address, found: None, pager, hindrances: Vec::new() });
    }
    let found = find(view, address, Paging { offset: pager.offset, limit: pager.length })?;
    let hindrances = if found.total == 0 { hindrances(view)? } else { Vec::new() };
    let pager = pager.of(found.total as u64);
    view.page("Bugs", BugsPage { address, found: Some(found), pager, hindrances })
}

fn find(view: &View, address: &Address, paging: Paging) -> Result<SearchResults, Error> {
    let [status, component] = FILTERS.map(|name| Vec::from_iter(given(address.get(name))));
    view.app.library()?.search(address.get("q"), &Filters { status, component }, paging)
}

/// Each filter that is to blame on its own, or else both together.
fn hindrances(view: &View) -> Result<Vec<ExcludingFilters>, Error> {
    let mut found = Vec::new();
    for names in [&FILTERS[..1], &FILTERS[1..], &FILTERS] {
        let are_set = names.iter().all(|name| !view.address.get(name).is_empty());
        if !are_set || (names.len() > 1 && !found.is_empty()) {
            continue;
        }
        let mut without = view.address.clone();
        let mut filters = Vec::new();
        for name in names {
            filters.push(format!("the {name} “{}”", view.address.get(name)));
            without = without.filtered(name, "");
        }
        let bugs = find(view, &without, Paging { offset: 0, limit: 0 })?.total;
        if bugs > 0 {
            found.push(ExcludingFilters { filters: filters.join(" or "), without, bugs });
        }
    }
    Ok(found)
}

#[derive(Template)]
#[template(path = "pages/bug.html")]
struct BugPage<'a> {
    address: &'a Address,
    shown: Shown,
    duplicates: Vec<Listed>,
    pager: Pager,
    comments: Vec<String>,
    comments_pager: Pager,
}

/// A bug that signatures name, and that the database does not have.
#[derive(Template)]
#[template(path = "pages/unsynced_bug.html")]
struct UnsyncedPage<'a> {
    address: &'a Address,
    bug: &'a BugRef,
    signatures: Vec<&'a Signature>,
}

pub fn one(view: &View, id: String) -> Reply {
    let mut shown = match view.ask(ShowBug { id: id.clone() }) {
        Err(refusal) if refusal.status == StatusCode::NOT_FOUND => return draw_unsynced(view, &id, refusal),
        answer => answer?,
    };
    let all = std::mem::take(&mut shown.duplicates);
    let (duplicates, pager) = Pager::new(view, "offset", RESULTS, "duplicate")?.cut(all);
    let all = std::mem::take(&mut shown.bug.comments);
    let (comments, comments_pager) = Pager::new(view, "comments_offset", RESULTS, "comment")?.cut(all);
    view.page(&id, BugPage { address: &view.address, shown, duplicates, pager, comments, comments_pager })
}

fn draw_unsynced(view: &View, id: &str, not_found: Refusal) -> Reply {
    let mut signatures = view.app.catalog().sorted();
    signatures.retain(|signature| signature.bugs.iter().any(|bug| bug.id == id));
    let mut bugs = signatures.iter().copied().flat_map(|signature| &signature.bugs);
    let bug = bugs.find(|bug| bug.id == id).ok_or(not_found)?;
    view.page(id, UnsyncedPage { address: &view.address, bug, signatures })
}
