//! One failure: what it looks like, where and when it happens, and what can be done about it.

use askama::Template;
use bugsig_app::history::cost::Cost;
use bugsig_app::{Filter, Label, LatestFailure};
use bugsig_core::model::{BugRef, Failure, Finding};
use bugsig_render::html::{ServedLinks, bug_href};
use bugsig_render::sections::Numbered;
use jiff::Timestamp;

use super::address::Address;
use super::chart::Chart;
use super::filters::FilterForm;
use super::lists::{JobList, RunList};
use super::origin::Links;
use super::quarantines::QuarantineForm;
use super::view::View;
use super::wording::{Count, Moment, brief, searchable};
use crate::reply::Reply;

#[derive(Template)]
#[template(path = "pages/failure.html")]
struct FailurePage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    latest: &'a LatestFailure,
    failure: &'a Failure,
    numbered: Numbered<'a>,
    links: Links,
    causes: Vec<&'a Finding>,
    label: Option<Label>,
    quarantine: QuarantineForm,
    /// In the whole history.
    all_runs: u64,
    explained_runs: u64,
    first_seen: Timestamp,
    /// In the selected runs.
    cost: Cost,
    chart: Chart,
    jobs: JobList<'a>,
    runs: RunList<'a>,
}

impl FailurePage<'_> {
    fn bug_href(&self, bug: &BugRef) -> String {
        bug_href(bug, Some(&self.links))
    }

    /// What the change that led here did.
    fn notice(&self) -> Option<&'static str> {
        match self.address.get("done") {
            "labelled" if self.label.is_some() => {
                Some("The label is saved. It explains this failure in past and future runs.")
            }
            "unlabelled" if self.label.is_none() => Some("The label is removed, from its runs too."),
            "quarantined" => Some("The quarantine is set."),
            "lifted" => Some("The quarantine is lifted."),
            _ => None,
        }
    }
}

pub fn show(view: &View, name: String) -> Reply {
    let latest = view.history()?.latest_failure(&name)?;
    view.filtered("Failure", &[], |view, filter, form| draw(view, filter, form, &latest))
}

fn draw(view: &View, filter: &Filter, form: &FilterForm, latest: &LatestFailure) -> Reply {
    let history = view.history()?;
    let numbered = Numbered::of(&latest.report, latest.index);
    let failure = numbered.failure;
    let ever = Filter { fingerprint: Some(failure.fingerprint.clone()), ..Filter::default() };
    let filter = Filter { fingerprint: ever.fingerprint.clone(), ..filter.clone() };
    let spread = history.spread(&filter)?;
    let explains_it = |finding: &&Finding| failure.explained_by.contains(&finding.signature);
    let label = history.label_of(&failure.fingerprint)?;
    let page = FailurePage {
        address: &view.address,
        form,
        latest,
        failure,
        numbered,
        links: Links::of_run(&view.address, &latest.run),
        causes: latest.report.findings.iter().filter(explains_it).collect(),
        quarantine: QuarantineForm::new(&view.address, failure, label.as_ref()),
        label,
        all_runs: history.count_runs(&ever)?,
        explained_runs: history.count_explained(&failure.fingerprint)?,
        cost: history.cost_of_failure(&failure.fingerprint, &filter, &spread.jobs)?,
        first_seen: history.first_seen(&ever)?.unwrap_or(latest.run.started),
        chart: Chart::of_runs("Runs that had it", &spread.calendar, &spread.trend),
        jobs: JobList::new(view, spread.jobs)?,
        runs: RunList::new(view, &filter)?,
    };
    view.page(&brief(&failure.text), page)
}
