//! The pages. Templates escape all text, and every link to another site passes through `href`.

mod address;
mod bugs;
mod changes;
mod chart;
mod failure;
mod failures;
mod filing;
mod filters;
mod labelling;
mod lists;
mod log;
mod origin;
mod overview;
mod playground;
mod quarantines;
mod runs;
mod search;
mod sign_in;
mod signatures;
mod tests;
mod totals;
mod triage;
mod view;
mod wording;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path};
use axum::response::Redirect;
use axum::routing::{MethodRouter, get, post};
use serde::de::DeserializeOwned;
pub use view::error;
use view::{View, Visit};

use crate::reply::Reply;
use crate::state::Server;

pub fn style() -> String {
    [bugsig_render::html::STYLE, include_str!("../../templates/pages/style.css")].concat()
}

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/overview", page(overview::show))
        .route("/failures", page(failures::list))
        .route("/unknown", page(failures::list))
        .route("/failures/{fingerprint}", page_of(failure::show))
        .route("/failures/{fingerprint}/label", get(labelling::preview).post(labelling::save))
        .route("/failures/{fingerprint}/unlabel", post(labelling::undo))
        .route("/failures/{fingerprint}/file", page_of(filing::preview).post(filing::submit))
        .route("/failures/{fingerprint}/quarantine", post(quarantines::change))
        .route("/quarantines", page(quarantines::list))
        .route("/changes", page(changes::list))
        .route("/changes/{number}", page_of(changes::one))
        .route("/tests", page(tests::list))
        .route("/test", page(tests::one))
        .route("/runs", page(runs::list))
        .route("/runs/{id}", page_of(runs::one))
        .route("/runs/{id}/log", page(log::show))
        .route("/search", get(search::show))
        .route("/", page(triage::form))
        .route("/triage", post(triage::submit).get(async || Redirect::to("/")))
        .route("/triage/{key}/{job}", page_of(triage::result))
        .route("/triage/{key}/{job}/log", page(log::show))
        .route("/signatures", page(signatures::list))
        .route("/signatures/{id}", page_of(signatures::one))
        .route("/playground", get(playground::open).post(playground::submit))
        .route("/playground/download", post(playground::download))
        .route("/bugs", page(bugs::search))
        .route("/bugs/{*id}", page_of(bugs::one))
        .route(
            "/login",
            post(sign_in::sign_in).get(async || Redirect::to("/")).layer(DefaultBodyLimit::max(16 << 10)),
        )
        .route("/logout", post(sign_in::sign_out))
        .route("/assets/drop.js", script(include_str!("../../templates/pages/drop.js")))
        .route(crate::access::PAGE_SCRIPT, script(include_str!("../../templates/pages/page.js")))
}

/// A page that is quick to draw.
fn page(draw: fn(&View) -> Reply) -> MethodRouter<Arc<Server>> {
    get(move |visit: Visit| visit.show(draw))
}

/// The same, for a page of the thing that its path names.
fn page_of<T: DeserializeOwned + Send + 'static>(draw: fn(&View, T) -> Reply) -> MethodRouter<Arc<Server>> {
    get(move |visit: Visit, Path(name): Path<T>| visit.show(move |view| draw(view, name)))
}

fn script(source: &'static str) -> MethodRouter<Arc<Server>> {
    get(async move || ([("content-type", "text/javascript")], source))
}
