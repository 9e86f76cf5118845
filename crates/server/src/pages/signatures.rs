//! The catalog, and one signature.

use std::collections::{BTreeMap, HashMap};

use askama::Template;
use bugsig_app::Filter;
use bugsig_bugs::Shown;
use bugsig_core::model::BugRef;
use bugsig_core::signature::Signature;
use bugsig_core::text::yaml_writer;
use serde_json::Value;

use super::address::Address;
use super::chart::Chart;
use super::filters::{Field, FilterForm, Input};
use super::lists::{JobList, Pager, RunList};
use super::view::{View, redirect};
use super::wording::Count;
use crate::reply::{Refusal, Reply};

const SIGNATURES: usize = 40;
const FIELDS: [Field; 1] = [Field {
    name: "q",
    label: "A message, or words of a title, description, label or bug",
    input: Input::Search,
}];

#[derive(Template)]
#[template(path = "pages/signatures.html")]
struct SignaturesPage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    /// Those of the listed signatures, each with how many have it.
    labels: BTreeMap<&'a str, usize>,
    /// Each with the number of its runs.
    signatures: Vec<(&'a Signature, u64)>,
    pager: Pager,
}

pub fn list(view: &View) -> Reply {
    view.filtered("Signatures", &FIELDS, draw_list)
}

fn draw_list(view: &View, filter: &Filter, form: &FilterForm) -> Reply {
    let stats = view.history()?.stats(&filter.scope())?;
    let runs: HashMap<_, _> = stats.signatures.iter().map(|own| (&own.signature, own.runs)).collect();
    let mut all = Vec::new();
    let mut labels = BTreeMap::new();
    for signature in view.app.catalog().sorted() {
        let has_label = filter.label.as_ref().is_none_or(|label| signature.labels.contains(label));
        if has_label && signature.is_found_by(view.address.get("q")) {
            all.push((signature, runs.get(&signature.id).copied().unwrap_or(0)));
            signature.labels.iter().for_each(|label| *labels.entry(label.as_str()).or_default() += 1);
        }
    }
    all.sort_by_key(|(_, runs)| std::cmp::Reverse(*runs));
    let (signatures, pager) = Pager::new(view, "offset", SIGNATURES, "signature")?.cut(all);
    view.page("Signatures", SignaturesPage { address: &view.address, form, labels, signatures, pager })
}

#[derive(Template)]
#[template(path = "pages/signature.html")]
struct SignaturePage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    signature: &'a Signature,
    is_disabled: bool,
    /// Each with what the database has of it.
    bugs: Vec<(&'a BugRef, Option<Shown>)>,
    chart: Chart,
    jobs: JobList<'a>,
    runs: RunList<'a>,
}

impl SignaturePage<'_> {
    fn clauses(&self) -> String {
        let json = self.signature.to_json();
        let rule = ["match", "fingerprints"]
            .into_iter()
            .filter_map(|key| Some((key.to_owned(), json.get(key)?.clone())));
        yaml_writer::document(&Value::Object(rule.collect()))
    }

    /// As they were written.
    fn fixed_in(&self) -> String {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match &self.signature.to_json()["fixed_in"] {
            Value::Array(versions) => versions.iter().map(text).collect::<Vec<_>>().join(", "),
            version => text(version),
        }
    }
}

pub fn one(view: &View, id: String) -> Reply {
    match view.app.catalog().get(&id) {
        Ok(signature) => {
            view.filtered(&id, &[], |view, filter, form| draw_one(view, filter, form, signature))
        }
        Err(error) => {
            // A report from another machine may name a signature that this server does not have.
            let its_runs = Filter { signature: Some(id.clone()), ..Filter::default() };
            if view.history()?.count_runs(&its_runs)? == 0 {
                return Err(Refusal::not_found(error));
            }
            redirect(&view.address.to("/runs").with("signature", &id))
        }
    }
}

fn draw_one(view: &View, filter: &Filter, form: &FilterForm, signature: &Signature) -> Reply {
    let filter = Filter { signature: Some(signature.id.clone()), ..filter.clone() };
    let spread = view.history()?.spread(&filter)?;
    let mut bugs = Vec::new();
    for bug in &signature.bugs {
        bugs.push((bug, view.app.library()?.show(&bug.id)?));
    }
    let page = SignaturePage {
        address: &view.address,
        form,
        signature,
        is_disabled: view.app.catalog().is_disabled(&signature.id),
        bugs,
        chart: Chart::of_runs("Runs that it matched", &spread.calendar, &spread.trend),
        jobs: JobList::new(view, spread.jobs)?,
        runs: RunList::new(view, &filter)?,
    };
    view.page(&signature.id, page)
}
