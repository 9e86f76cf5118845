//! Lists the quarantines, and sets and lifts those of labels.

use askama::Template;
use axum::Form;
use axum::extract::Path;
use bugsig_app::history::labels::DATABASE;
use bugsig_app::operations::quarantines::{ListedQuarantine, State, quarantines};
use bugsig_app::{Filter, Label, LabelRequest};
use bugsig_core::model::Failure;
use jiff::civil::Date;

use super::address::{Address, given};
use super::filters::FilterForm;
use super::lists::FailureRows;
use super::view::{View, Visit, redirect};
use super::wording::{Count, Moment, brief};
use crate::reply::{Refusal, Reply};

const LIFTED: &str = "none";

#[derive(Template)]
#[template(path = "pages/quarantines.html")]
struct QuarantinesPage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    /// Each with the page of one of its failures, if it is a label's. Any other is changed in its file.
    quarantines: Vec<(ListedQuarantine, Option<Address>)>,
    candidates: FailureRows<'a>,
}

pub fn list(view: &View) -> Reply {
    view.filtered("Quarantines", &[], draw)
}

fn draw(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let address = &view.address;
    let all = quarantines(view.history()?, filter)?;
    let with_page = |own: ListedQuarantine| {
        let label =
            view.app.catalog().find(&own.quarantine.signature).filter(|own| own.file.name == DATABASE);
        (own, label.and_then(|label| Some(address.under("/failures", label.fingerprints.first()?))))
    };
    let quarantines = all.quarantines.into_iter().map(with_page).collect();
    let candidates = FailureRows { address, failures: all.candidates };
    view.page("Quarantines", QuarantinesPage { address, form, quarantines, candidates })
}

/// On a failure's page.
#[derive(Template)]
#[template(path = "pages/quarantine_form.html")]
pub struct QuarantineForm {
    action: Address,
    owner: String,
    until: Option<Date>,
}

impl QuarantineForm {
    pub fn new(page: &Address, failure: &Failure, label: Option<&Label>) -> Self {
        let owner = label.and_then(|label| label.owner.clone()).unwrap_or_else(|| failure.owners.join(" "));
        Self { action: page.join("quarantine"), owner, until: label.and_then(|label| label.quarantine) }
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Entered {
    owner: String,
    until: String,
    /// Whether the form is on the list of quarantines.
    from_list: bool,
}

pub async fn change(visit: Visit, Path(name): Path<String>, Form(entered): Form<Entered>) -> Reply {
    visit
        .show_slowly(move |view, _| {
            let (fingerprint, done) = if entered.until == LIFTED {
                (view.app.lift_quarantine(&name)?, "lifted")
            } else {
                (set(view, &name, &entered)?, "quarantined")
            };
            let failure = view.address.under("/failures", fingerprint);
            redirect(&if entered.from_list {
                view.address.to("/quarantines")
            } else {
                failure.with("done", done)
            })
        })
        .await
}

/// Returns the failure's fingerprint.
fn set(view: &View, name: &str, entered: &Entered) -> Result<String, Refusal> {
    let latest = view.history()?.latest_failure(name)?;
    let request = LabelRequest {
        owner: given(&entered.owner),
        quarantine: Some(entered.until.clone()),
        retry: view.app.is_retried(&latest.report.failures[latest.index]).then_some(true),
        ..LabelRequest::default()
    };
    Ok(view.app.label(name, &request)?.fingerprint)
}
