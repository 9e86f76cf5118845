//! Labels failures by their fingerprints, in past runs too, and takes labels back.

use std::collections::BTreeSet;

use bugsig_authoring::draft;
use bugsig_core::log::shape;
use bugsig_core::model::{Failure, Kind, REPORT_SCHEMA, quarantine};
use bugsig_core::signature::is_valid_id;
use bugsig_core::text::yaml_writer;
use bugsig_core::{Catalog, Error, units};
use bugsig_store::history::{Filter, RunId};
use bugsig_store::{Store, StoredLabel};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::App;
use crate::history::labels::{Labelled, apply_stored};
use crate::history::listing::find_fingerprints;

/// Others may record between these batches.
const RUNS_PER_TRANSACTION: usize = 200;

// What is not given stays as the failure's earlier label had it.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LabelRequest {
    /// More failures for the same label
    #[arg(value_name = "MORE")]
    pub fingerprints: Vec<String>,
    /// A bug that it is; repeatable
    #[arg(long = "bug", value_name = "ID")]
    pub bugs: Vec<String>,
    /// Drop the bugs that the label has
    #[arg(long = "replace-bugs")]
    pub replaces_bugs: bool,
    /// Running the job again is the right response
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub retry: Option<bool>,
    /// Who looks after it
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
    /// Let it block no run for this long, such as 14d, or until this day. `none` lifts that. It needs an owner
    #[arg(long, value_name = "UNTIL")]
    pub quarantine: Option<String>,
    /// The label's id. With that of another label, the failures join it [default: words of the message]
    #[arg(long)]
    pub id: Option<String>,
    /// The label's title [default: the message]
    #[arg(long)]
    pub title: Option<String>,
    /// Show the label and count its runs, and store nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// The JSON of `history unlabel`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unlabelled {
    schema: u32,
    pub fingerprint: String,
    /// The id of the label that it had.
    pub signature: String,
    /// How many runs have the failure.
    pub runs: usize,
}

/// What a person says of some failures.
#[derive(Clone, Default)]
pub struct Label {
    pub id: String,
    pub title: String,
    pub bugs: Vec<String>,
    pub retry: bool,
    pub owner: Option<String>,
    pub quarantine: Option<Date>,
    fingerprints: BTreeSet<String>,
}

impl Label {
    fn read(StoredLabel { id, fingerprints, yaml }: StoredLabel) -> Self {
        let bare = Self {
            title: id.clone(),
            id,
            fingerprints: BTreeSet::from_iter(fingerprints),
            ..Self::default()
        };
        let Some(signature) = Catalog::of_draft(&yaml).ok().and_then(|mut own| own.signatures.pop()) else {
            return bare;
        };
        // A link says which site a bug is on, and its id may not.
        let bugs = signature.bugs.into_iter().map(|bug| bug.url.unwrap_or(bug.id)).collect();
        Self {
            title: signature.title,
            bugs,
            retry: signature.retry,
            owner: signature.owner,
            quarantine: signature.quarantine,
            ..bare
        }
    }

    fn stored(&self) -> Result<StoredLabel, Error> {
        let Self { id, title, bugs, retry, owner, quarantine, fingerprints } = self;
        let yaml = yaml_writer::document(&json!({
            "id": id, "title": title, "kind": Kind::Cause, "bugs": bugs, "retry": retry.then_some(true),
            "owner": owner, "quarantine": quarantine, "fingerprints": fingerprints,
        }));
        Catalog::of_draft(&yaml).map_err(|error| Error::Invalid(format!("nothing was labelled: {error}")))?;
        Ok(StoredLabel { id: id.clone(), fingerprints: fingerprints.iter().cloned().collect(), yaml })
    }

    fn add_bugs(&mut self, bugs: &[String]) {
        for bug in bugs {
            if !self.bugs.contains(bug) {
                self.bugs.push(bug.clone());
            }
        }
    }
}

impl App {
    /// `name` is a fingerprint, or its start.
    pub fn label(&self, name: &str, request: &LabelRequest) -> Result<Labelled, Error> {
        let store = &self.history()?;
        let draft = || {
            let mut named = Vec::new();
            for name in [name].into_iter().chain(request.fingerprints.iter().map(String::as_str)) {
                named.extend(find_fingerprints(store, name)?);
            }
            let earlier = labels_of(store, &named)?;
            let label = self.edited(store, &named, &earlier, request)?.stored()?;
            let labelled = Labelled {
                schema: REPORT_SCHEMA,
                fingerprint: named.swap_remove(0),
                runs: runs_with(store, &label.fingerprints, &[])?,
                fingerprints: label.fingerprints.clone(),
                signature: label.id.clone(),
                yaml: label.yaml.clone(),
                is_stored: !request.dry_run,
            };
            Ok((labelled, label, earlier))
        };
        if request.dry_run {
            return store.snapshot(draft).map(|(labelled, ..)| labelled);
        }
        self.change_labels(store, || {
            let (labelled, label, mut earlier) = draft()?;
            earlier.extend(store.label(&label.id)?.map(Label::read));
            let replaced = take_from(store, earlier, &label.fingerprints)?;
            store.insert_label(&label)?;
            Ok((labelled, label.fingerprints, replaced))
        })
    }

    /// Takes one failure out of its label. `name` is a fingerprint, its start, or the id of a label to remove whole.
    pub fn unlabel(&self, name: &str) -> Result<Unlabelled, Error> {
        let store = &self.history()?;
        self.change_labels(store, || {
            let named = match store.label(name)? {
                Some(label) => label.fingerprints,
                None => find_fingerprints(store, name)?,
            };
            let replaced = take_from(store, labels_of(store, &named)?, &named)?;
            let (Some(fingerprint), Some(signature)) = (named.first().cloned(), replaced.first().cloned())
            else {
                return Err(Error::Invalid(format!(
                    "{name} has no label; a signature can be disabled instead"
                )));
            };
            let runs = runs_with(store, &named, &[])?.len();
            Ok((Unlabelled { schema: REPORT_SCHEMA, fingerprint, signature, runs }, named, replaced))
        })
    }

    /// A label that says nothing else goes too, or the failure would stay `known`. Returns the fingerprint.
    pub fn lift_quarantine(&self, name: &str) -> Result<String, Error> {
        let store = &self.history()?;
        let named = find_fingerprints(store, name)?;
        let usual_title = self.new_label(store, &named[0])?.title;
        match labels_of(store, &named)?.first() {
            None => return Err(Error::NotFound(format!("{name} is not in the quarantine of a label"))),
            Some(label) if label.bugs.is_empty() && !label.retry && label.title == usual_title => {
                self.unlabel(&label.id)?;
            }
            Some(_) => {
                self.label(
                    name,
                    &LabelRequest { quarantine: Some("none".to_owned()), ..LabelRequest::default() },
                )?;
            }
        }
        Ok(named[0].clone())
    }

    /// Whether its causes all ask for a retry. A new label that does not would take that away.
    pub fn is_retried(&self, failure: &Failure) -> bool {
        let mut causes = failure.explained_by.iter().map(|id| self.catalog().find(id));
        failure.is_explained() && causes.all(|cause| cause.is_some_and(|cause| cause.retry))
    }

    /// The label with the id that is asked for, else the first that these failures have, else a new one.
    fn edited(
        &self,
        store: &Store,
        named: &[String],
        earlier: &[Label],
        request: &LabelRequest,
    ) -> Result<Label, Error> {
        let joined = request.id.as_ref().map(|id| store.label(id)).transpose()?.flatten().map(Label::read);
        let mut label = match joined.or(earlier.first().cloned()) {
            Some(label) => label,
            None => self.new_label(store, &named[0])?,
        };
        if let Some(id) = request.id.as_ref().filter(|id| **id != label.id) {
            if !is_valid_id(id) {
                return Err(Error::Invalid(format!(
                    "`{id}` is not a valid id; use lower-case letters, digits and `-`"
                )));
            }
            if self.catalog().knows(id) {
                return Err(Error::Invalid(format!("another signature has the id `{id}`; choose another")));
            }
            label.id = id.clone();
        }
        label.fingerprints.extend(named.iter().cloned());
        label.title = request.title.clone().unwrap_or(label.title);
        label.retry = request.retry.unwrap_or(label.retry);
        label.owner = request.owner.clone().or(label.owner).filter(|owner| !owner.trim().is_empty());
        if let Some(until) = &request.quarantine {
            label.quarantine = last_day(until)?;
        }
        if label.quarantine.is_some() && label.owner.is_none() {
            return Err(Error::Invalid("a quarantine needs an owner; name who will mend the bug".to_owned()));
        }
        earlier.iter().for_each(|other| label.add_bugs(&other.bugs));
        if request.replaces_bugs {
            label.bugs.clear();
        }
        label.add_bugs(&request.bugs);
        Ok(label)
    }

    fn new_label(&self, store: &Store, fingerprint: &str) -> Result<Label, Error> {
        let latest = store.failures(fingerprint, 1)?.into_iter().next();
        let title =
            latest.map(|failure| draft::title(&failure.text)).filter(|title| !title.trim().is_empty());
        let title = title.unwrap_or_else(|| format!("Failure {fingerprint}"));
        let mut id = shape::slug(&title);
        if self.catalog().knows(&id) || store.label(&id)?.is_some() {
            id = format!("{id}-{fingerprint}");
        }
        Ok(Label { id, title, ..Label::default() })
    }

    /// `change` stores labels, and gives its answer, the fingerprints that it touched and the ids that it replaced.
    /// The newest of their runs are relabelled in its transaction, so doing it again finishes what a kill left.
    /// A run that is recorded after that transaction takes the labels itself.
    fn change_labels<T>(
        &self,
        store: &Store,
        change: impl FnOnce() -> Result<(T, Vec<String>, Vec<String>), Error>,
    ) -> Result<T, Error> {
        let relabel = |runs: &[RunId], replaced: &[String]| {
            runs.iter().try_for_each(|&run| self.relabel_run(store, run, replaced))
        };
        let (answer, older, replaced) = store.atomically(|| {
            let (answer, fingerprints, replaced) = change()?;
            let mut runs = runs_with(store, &fingerprints, &replaced)?;
            let older = runs.split_off(runs.len().min(RUNS_PER_TRANSACTION));
            relabel(&runs, &replaced)?;
            Ok((answer, older, replaced))
        })?;
        for batch in older.chunks(RUNS_PER_TRANSACTION) {
            store.atomically(|| relabel(batch, &replaced))?;
        }
        Ok(answer)
    }

    fn relabel_run(&self, store: &Store, run: RunId, replaced: &[String]) -> Result<(), Error> {
        let mut report = match store.report(run) {
            Err(Error::Damaged(_) | Error::NotFound(_)) => return Ok(()),
            report => report?,
        };
        replaced.iter().for_each(|id| report.remove_finding(id));
        report.decide();
        apply_stored(store, &mut report, self.catalog())?;
        store.replace_report(run, &report)
    }
}

/// `until` is a date, a length of time from today, or `none`.
fn last_day(until: &str) -> Result<Option<Date>, Error> {
    if until == "none" {
        return Ok(None);
    }
    let today = quarantine::today();
    let from_length =
        || today.checked_add(units::lifetime(until).ok().filter(|length| length.as_secs() >= 86_400)?).ok();
    match until.trim().parse().ok().or_else(from_length) {
        Some(day) if (today..=quarantine::latest_end()).contains(&day) => Ok(Some(day)),
        _ => Err(Error::Invalid(format!(
            "a quarantine cannot last until `{until}`; give a length from 1d to 90d, a day from {today} to {}, or `none`",
            quarantine::latest_end()
        ))),
    }
}

/// In the order of their fingerprints, each once.
pub(super) fn labels_of(store: &Store, fingerprints: &[String]) -> Result<Vec<Label>, Error> {
    let mut labels: Vec<Label> = Vec::new();
    for fingerprint in fingerprints {
        for id in store.labels_of(fingerprint)? {
            if labels.iter().all(|label| label.id != id) {
                labels.extend(store.label(&id)?.map(Label::read));
            }
        }
    }
    Ok(labels)
}

/// Takes these fingerprints out of the labels, and removes those that have none left. Returns their ids.
fn take_from(store: &Store, labels: Vec<Label>, fingerprints: &[String]) -> Result<Vec<String>, Error> {
    let disabled = store.disabled_signatures()?;
    let mut ids = Vec::new();
    for mut label in labels {
        store.remove_label(&label.id)?;
        label.fingerprints.retain(|own| !fingerprints.contains(own));
        if !label.fingerprints.is_empty() {
            store.insert_label(&label.stored()?)?;
            store.set_enabled(&label.id, !disabled.contains(&label.id))?;
        }
        ids.push(label.id);
    }
    Ok(ids)
}

/// The runs that have one of these failures, or that one of these signatures matched. The last recorded first.
fn runs_with(store: &Store, fingerprints: &[String], signatures: &[String]) -> Result<Vec<RunId>, Error> {
    let failing =
        fingerprints.iter().map(|own| Filter { fingerprint: Some(own.clone()), ..Filter::default() });
    let matched = signatures.iter().map(|id| Filter { signature: Some(id.clone()), ..Filter::default() });
    let mut ids = BTreeSet::new();
    for filter in failing.chain(matched) {
        ids.extend(store.runs(&filter, 0, usize::MAX)?.iter().map(|run| run.id));
    }
    Ok(ids.into_iter().rev().collect())
}
