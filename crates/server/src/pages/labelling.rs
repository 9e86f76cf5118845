//! Labels a failure, after showing which runs it would explain, and takes a label back.

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use bugsig_app::{Filter, LabelRequest, Labelled};
use bugsig_core::Catalog;
use bugsig_core::model::run_link;

use super::address::{Address, given};
use super::lists::RunList;
use super::view::{View, Visit, redirect};
use super::wording::{Count, brief};
use crate::reply::{Refusal, Reply};

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct LabelForm {
    title: String,
    /// Ids or links, with spaces or commas between.
    bug: String,
    retry: bool,
}

impl LabelForm {
    /// `#341` is an issue of the project in which the failure last occurred.
    fn request(&self, view: &View, name: &str) -> LabelRequest {
        let in_project = |bug: String| {
            let link =
                || run_link::issue(&view.history().ok()?.latest_failure(name).ok()?.run.url?, &bug[1..]);
            bug.starts_with('#').then(link).flatten().unwrap_or(bug)
        };
        let bugs = self.bug.split([' ', ',']).filter_map(given).map(in_project).collect();
        LabelRequest { title: given(&self.title), bugs, retry: Some(self.retry), ..LabelRequest::default() }
    }

    /// What a draft says, which includes what the failure's earlier label said.
    fn of_draft(yaml: &str) -> Option<Self> {
        let draft = Catalog::of_draft(yaml).ok()?.signatures.pop()?;
        let bugs: Vec<_> = draft.bugs.into_iter().map(|bug| bug.url.unwrap_or(bug.id)).collect();
        Some(Self { title: draft.title, bug: bugs.join(" "), retry: draft.retry })
    }
}

#[derive(Template)]
#[template(path = "pages/label.html")]
struct LabelPage<'a> {
    /// That of the failure.
    back: Address,
    text: &'a str,
    entered: LabelForm,
    draft: Result<Draft<'a>, Refusal>,
}

struct Draft<'a> {
    labelled: Labelled,
    runs: RunList<'a>,
}

pub async fn preview(visit: Visit, Path(name): Path<String>, Query(entered): Query<LabelForm>) -> Reply {
    visit
        .show_slowly(move |view, _| {
            let latest = view.history()?.latest_failure(&name)?;
            let retry = entered.retry || view.app.is_retried(&latest.report.failures[latest.index]);
            let request =
                LabelRequest { dry_run: true, retry: retry.then_some(true), ..entered.request(view, &name) };
            let labelled = view.app.label(&name, &request).map_err(Refusal::from);
            let drafted = labelled.as_ref().ok().and_then(|labelled| LabelForm::of_draft(&labelled.yaml));
            draw(view, &name, drafted.unwrap_or(entered), labelled)
        })
        .await
}

pub async fn save(visit: Visit, Path(name): Path<String>, Form(entered): Form<LabelForm>) -> Reply {
    visit
        .show_slowly(move |view, _| {
            match view.app.label(&name, &LabelRequest { replaces_bugs: true, ..entered.request(view, &name) })
            {
                Ok(labelled) => {
                    redirect(&view.address.under("/failures", labelled.fingerprint).with("done", "labelled"))
                }
                Err(error) => draw(view, &name, entered, Err(error.into())),
            }
        })
        .await
}

pub async fn undo(visit: Visit, Path(name): Path<String>) -> Reply {
    visit
        .show_slowly(move |view, _| {
            let fingerprint = view.app.unlabel(&name)?.fingerprint;
            redirect(&view.address.under("/failures", fingerprint).with("done", "unlabelled"))
        })
        .await
}

fn draw(view: &View, name: &str, entered: LabelForm, labelled: Result<Labelled, Refusal>) -> Reply {
    let latest = view.history()?.latest_failure(name)?;
    let failure = &latest.report.failures[latest.index];
    let own = Filter { fingerprint: Some(failure.fingerprint.clone()), ..Filter::default() };
    let draft = labelled.and_then(|labelled| Ok(Draft { labelled, runs: RunList::new(view, &own)? }));
    let status = draft.as_ref().map_or_else(|refusal| refusal.status, |_| StatusCode::OK);
    let back = view.address.under("/failures", &failure.fingerprint);
    view.page_with(status, "Label a failure", LabelPage { back, text: &failure.text, entered, draft })
}
