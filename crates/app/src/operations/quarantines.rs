//! What is in quarantine, which quarantines to lift, and which flakes deserve one.

use bugsig_core::model::quarantine::{Quarantine, today};
use bugsig_core::model::{Failure, REPORT_SCHEMA};
use bugsig_core::signature::Signature;
use bugsig_core::{Error, Options};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Topic};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Operation, RunSelection};
use crate::history::failure_list::{FailureList, ListedFailure, Which};
use crate::{App, Snapshot};

/// A failure may be gone once its jobs have run this often, over this long, without it.
const QUIET_RUNS: u64 = 10;
const QUIET_TIME: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Without `--since`, flakes are looked for this far back from the latest run.
const CANDIDATES_SINCE: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_CANDIDATES: usize = 10;
/// How many of the costliest flakes are looked at for those.
const FLAKES_TO_TRY: usize = 200;

/// List the quarantines, those to lift, and the flakes that deserve one
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ListQuarantines {
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Quarantines {
    schema: u32,
    /// The one that ends first is first.
    pub quarantines: Vec<ListedQuarantine>,
    /// Flaky failures of tests that no quarantine has, the costliest first.
    pub candidates: Vec<ListedFailure>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListedQuarantine {
    #[serde(flatten)]
    pub quarantine: Quarantine,
    pub title: String,
    /// How many of the selected runs it let through.
    pub let_through: u64,
    /// When the latest run with its failure started.
    #[schemars(with = "Option<String>")]
    pub last_seen: Option<Timestamp>,
    pub state: State,
}

/// The first that holds.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Its last day has passed.
    Ended,
    /// The history has no run with its failure.
    NeverSeen,
    /// Its jobs have run ten times, over a week or more, without its failure. Lift it.
    Gone,
    /// Its failure was `broken` in the latest run that had it, so it may hide a real break.
    Broken,
    Occurs,
}

impl Operation for ListQuarantines {
    type Response = Quarantines;
    const PATH: &str = "quarantines";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        quarantines(&app.snapshot()?, &self.runs.filter())
    }
}

pub fn quarantines(Snapshot { app, store }: &Snapshot, filter: &Filter) -> Result<Quarantines, Error> {
    let mut quarantines = Vec::new();
    for signature in &app.catalog().signatures {
        quarantines.extend(listed(store, signature, filter)?);
    }
    quarantines.sort_by_key(|own| (own.quarantine.until, own.quarantine.signature.clone()));
    Ok(Quarantines { schema: REPORT_SCHEMA, quarantines, candidates: candidates(app, store, filter)? })
}

/// The signatures whose quarantine has not ended.
pub fn open(app: &App) -> impl Iterator<Item = &Signature> {
    app.catalog().signatures.iter().filter(|own| own.quarantine >= Some(today()))
}

fn listed(store: &Store, signature: &Signature, filter: &Filter) -> Result<Option<ListedQuarantine>, Error> {
    let Some((until, owner)) = signature.quarantine.zip(signature.owner.clone()) else { return Ok(None) };
    let id = Some(signature.id.as_str());
    let mut by_job = store.totals(Topic::Match, id, filter, &[By::Job])?;
    // A label in a file has matched none of the runs that were recorded without it.
    for fingerprint in &signature.fingerprints {
        by_job.extend(store.totals(Topic::Failure, Some(fingerprint), filter, &[By::Job])?);
    }
    let last_seen = by_job.iter().map(|total| total.last).max();
    let state = match last_seen {
        _ if until < today() => State::Ended,
        None => State::NeverSeen,
        Some(last) => {
            let since =
                Filter { since: last.checked_add(SignedDuration::from_secs(1)).ok(), ..filter.clone() };
            let mut later = store.totals(Topic::Run, None, &since, &[By::Job])?;
            later.retain(|runs| by_job.iter().any(|own| own.job == runs.job));
            let is_long = later.iter().any(|runs| runs.last.duration_since(last) >= QUIET_TIME);
            if is_long && later.iter().map(|runs| runs.runs).sum::<u64>() >= QUIET_RUNS {
                State::Gone
            } else if store.total(Topic::BrokenCause, id, filter)?.is_some_and(|broken| broken.last == last) {
                State::Broken
            } else {
                State::Occurs
            }
        }
    };
    Ok(Some(ListedQuarantine {
        quarantine: Quarantine { signature: signature.id.clone(), owner, until },
        title: signature.title.clone(),
        let_through: store.total(Topic::LetThrough, id, filter)?.map_or(0, |total| total.runs),
        last_seen,
        state,
    }))
}

fn candidates(app: &App, store: &Store, filter: &Filter) -> Result<Vec<ListedFailure>, Error> {
    let Some((_, latest)) = store.time_span(filter)? else { return Ok(Vec::new()) };
    let filter =
        Filter { since: filter.since.or(latest.checked_sub(CANDIDATES_SINCE).ok()), ..filter.clone() };
    let held = Vec::from_iter(open(app));
    let is_free = |failure: &&Failure| {
        !held.iter().any(|own| {
            failure.explained_by.contains(&own.id) || own.fingerprints.contains(&failure.fingerprint)
        })
    };
    let mut candidates = Vec::new();
    for flake in FailureList::new(store, &filter)?.page(Which::Flaky, 0, FLAKES_TO_TRY)? {
        let fingerprint = &flake.example.fingerprint;
        let runs = store.runs(&Filter { fingerprint: Some(fingerprint.clone()), ..filter.clone() }, 0, 1)?;
        let Some(report) = runs.first().map(|run| store.intact_report(run.id)).transpose()?.flatten() else {
            continue;
        };
        if report
            .failure(fingerprint)
            .filter(is_free)
            .is_some_and(|own| own.test.is_some() && !own.guess && !own.is_broken())
        {
            candidates.push(flake);
        }
        if candidates.len() == MOST_CANDIDATES {
            break;
        }
    }
    Ok(candidates)
}
