//! Files a failure as a bug in the tracker that the server was started with.

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::http::StatusCode;
use bugsig_app::file::{Destination, Duplicate, FileOutcome, FileRequest, Filed};
use bugsig_services::http::Client;

use super::address::{Address, given};
use super::view::{View, Visit};
use crate::reply::{Refusal, Reply};

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct BugForm {
    title: String,
    component: String,
    force: bool,
}

#[derive(Template)]
#[template(path = "pages/file.html")]
struct FilePage<'a> {
    /// That of the failure.
    back: Address,
    destination: Option<&'a Destination>,
    filed: Filed,
    component: &'a str,
    refusal: Option<Refusal>,
}

pub fn preview(view: &View, name: String) -> Reply {
    draw(view, file(view, &name, &BugForm::default(), false)?, "", None)
}

/// It answers with the outcome itself. Sending it again is harmless, since a failure is filed only once.
pub async fn submit(visit: Visit, Path(name): Path<String>, Form(entered): Form<BugForm>) -> Reply {
    visit
        .show_slowly(move |view, _| match file(view, &name, &entered, true) {
            Ok(filed) => draw(view, filed, &entered.component, None),
            Err(refusal) => {
                draw(view, file(view, &name, &entered, false)?, &entered.component, Some(refusal))
            }
        })
        .await
}

fn file(view: &View, name: &str, entered: &BugForm, submit: bool) -> Result<Filed, Refusal> {
    let settings = &view.server.settings;
    let request = FileRequest {
        destination: settings.tracker.clone(),
        component: given(&entered.component),
        title: given(&entered.title),
        submit,
        force: entered.force,
    };
    Ok(view.app.file(name, request, &Client::new(settings.timeout))?)
}

fn draw(view: &View, filed: Filed, component: &str, refusal: Option<Refusal>) -> Reply {
    let status = refusal.as_ref().map_or(StatusCode::OK, |refusal| refusal.status);
    let back = view.address.under("/failures", &filed.fingerprint);
    let destination = view.server.settings.tracker.as_ref();
    view.page_with(status, "File a bug", FilePage { back, destination, filed, component, refusal })
}
