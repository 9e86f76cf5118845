//! What is breaking, how often, and since when.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use bugsig_core::Error;
use bugsig_core::model::{Kind, REPORT_SCHEMA, Verdict};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Subject, Topic, Total};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::Cost;
use super::spread::Calendar;
use crate::Snapshot;

/// A signature is silent when the history goes on for this long after its last match.
const SILENCE: SignedDuration = SignedDuration::from_hours(14 * 24);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Stats {
    schema: u32,
    pub runs: u64,
    /// Runs that are not known to have passed, and were not aborted.
    pub failures: u64,
    pub passing_runs: u64,
    #[serde(default)]
    pub aborted_runs: u64,
    /// Failures with the verdict `known`.
    pub explained: u64,
    pub partly_explained: u64,
    pub share_explained: Option<f64>,
    /// Equal spans of time from the first run to the last.
    pub periods: Vec<Period>,
    pub period_hours: i64,
    /// The one with most `minutes` first, and then the one with most `failed_runs`.
    pub signatures: Vec<SignatureStats>,
    /// The ids of those that matched after their fix.
    pub regressions: Vec<String>,
    pub silent: Vec<Silent>,
    /// Signatures of the catalog that match no recorded run.
    pub never_seen: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    #[schemars(with = "String")]
    pub start: Timestamp,
    pub runs: u64,
    #[serde(default)]
    pub aborted: u64,
    pub failures: u64,
    pub explained: u64,
    pub partly_explained: u64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignatureStats {
    pub signature: String,
    pub title: String,
    pub kind: Kind,
    pub runs: u64,
    pub passing_runs: u64,
    /// Runs that did not pass, and did not recover from it.
    pub failed_runs: u64,
    #[serde(flatten)]
    pub cost: Cost,
    pub share_of_failures: Option<f64>,
    pub share_of_passing_runs: Option<f64>,
    /// Runs in which it matched after its fix.
    pub regressions: u64,
    #[schemars(with = "String")]
    pub first_seen: Timestamp,
    #[schemars(with = "String")]
    pub last_seen: Timestamp,
    pub jobs: BTreeSet<String>,
    /// Its runs in each of the periods.
    pub trend: Vec<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Silent {
    pub signature: String,
    #[schemars(with = "String")]
    pub last_seen: Timestamp,
}

impl Snapshot {
    pub fn stats(&self, filter: &Filter) -> Result<Stats, Error> {
        let store = &self.store;
        let all = store.total(Topic::Run, None, filter)?;
        let calendar = Calendar::spanning(all.iter().flat_map(|all| [all.first, all.last]));
        let mut total = Period::default();
        let mut periods: Vec<Period> =
            calendar.starts().map(|start| Period { start, ..Period::default() }).collect();
        for runs in store.totals(Topic::Run, None, filter, &[calendar.periods(), By::Verdict])? {
            total.count(&runs);
            if let Some(period) = periods.get_mut(runs.period) {
                period.count(&runs);
            }
        }
        for runs in store.totals(Topic::Aborted, None, filter, &[calendar.periods(), By::Verdict])? {
            total.set_aside(&runs);
            if let Some(period) = periods.get_mut(runs.period) {
                period.set_aside(&runs);
            }
        }
        let passing_runs = total.runs - total.failures - total.aborted;
        let mut by_id = matched_signatures(store, filter, &calendar)?;
        add_exceptions(store, filter, &mut by_id)?;
        add_jobs_and_costs(store, filter, &mut by_id)?;
        let mut signatures: Vec<SignatureStats> = by_id.into_values().collect();
        for own in &mut signatures {
            own.share_of_failures = share(own.failed_runs, total.failures);
            own.share_of_passing_runs = share(own.passing_runs, passing_runs);
        }
        signatures.sort_by_key(|own| Reverse((own.failed_runs, own.runs)));
        signatures.sort_by(|one, other| other.cost.minutes.total_cmp(&one.cost.minutes));

        // The totals over all time tell only jobs and verdicts apart. Any other filter would read the whole history.
        let ever = Filter { verdict: filter.verdict, ..filter.jobs() };
        let ever = store.totals(Topic::Match, None, &ever, &[By::Name])?;
        let last_matches: BTreeMap<String, Timestamp> =
            ever.into_iter().map(|own| (own.name, own.last)).collect();
        let regressed = signatures.iter().filter(|own| own.regressions > 0);
        let ids = self.app.catalog().sorted().into_iter().map(|signature| &signature.id);
        Ok(Stats {
            schema: REPORT_SCHEMA,
            runs: total.runs,
            failures: total.failures,
            passing_runs,
            aborted_runs: total.aborted,
            explained: total.explained,
            partly_explained: total.partly_explained,
            share_explained: share(total.explained, total.failures),
            periods,
            period_hours: calendar.period_hours(),
            regressions: regressed.map(|own| own.signature.clone()).collect(),
            silent: all.map(|all| silent(&last_matches, all.last, filter)).unwrap_or_default(),
            never_seen: ids.filter(|id| !last_matches.contains_key(*id)).cloned().collect(),
            signatures,
        })
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn silent(last_matches: &BTreeMap<String, Timestamp>, newest: Timestamp, filter: &Filter) -> Vec<Silent> {
    let mut silent = Vec::new();
    for (signature, &last_seen) in last_matches {
        if newest.duration_since(last_seen) >= SILENCE || filter.since > Some(last_seen) {
            silent.push(Silent { signature: signature.clone(), last_seen });
        }
    }
    silent
}

impl Period {
    /// Adds runs that have one verdict.
    fn count(&mut self, &Total { verdict, runs, .. }: &Total) {
        self.runs += runs;
        self.failures += if verdict == Some(Verdict::Passed) { 0 } else { runs };
        self.explained += if verdict == Some(Verdict::Known) { runs } else { 0 };
        self.partly_explained += if verdict == Some(Verdict::PartlyKnown) { runs } else { 0 };
    }

    /// Takes runs that were counted, and were aborted, out of the failures.
    fn set_aside(&mut self, &Total { verdict, runs, .. }: &Total) {
        self.aborted += runs;
        self.failures -= runs;
        self.explained -= if verdict == Some(Verdict::Known) { runs } else { 0 };
        self.partly_explained -= if verdict == Some(Verdict::PartlyKnown) { runs } else { 0 };
    }
}

type ById = BTreeMap<String, SignatureStats>;

fn matched_signatures(store: &Store, filter: &Filter, calendar: &Calendar) -> Result<ById, Error> {
    let mut totals: BTreeMap<String, Vec<Total>> = BTreeMap::new();
    for total in store.totals(Topic::Match, None, filter, &[By::Name, By::Verdict, calendar.periods()])? {
        totals.entry(total.name.clone()).or_default().push(total);
    }
    let mut by_id = ById::new();
    for (id, totals) in totals {
        let Some((title, kind)) = store.latest_heading(&id)? else { continue };
        by_id.insert(id.clone(), SignatureStats::of(id, title, kind, &totals, calendar));
    }
    Ok(by_id)
}

fn add_jobs_and_costs(store: &Store, filter: &Filter, by_id: &mut ById) -> Result<(), Error> {
    let runs_by_job = store.count_runs_by_job(filter)?;
    let mut runs_of_jobs: BTreeMap<String, u64> = BTreeMap::new();
    for total in store.totals(Topic::Match, None, filter, &[By::Name, By::Job])? {
        *runs_of_jobs.entry(total.name.clone()).or_default() += runs_by_job.get(&total.job).unwrap_or(&0);
        by_id.entry(total.name).and_modify(|own| own.jobs.extend(total.job.job));
    }
    for (id, own) in by_id {
        let all = runs_of_jobs.get(id).copied().unwrap_or(0);
        own.cost = Cost::find(store, (Subject::Cause, id), filter, own.failed_runs, all)?;
    }
    Ok(())
}

/// Counts the matches that a run recovered from, and those that came after their fix.
fn add_exceptions(store: &Store, filter: &Filter, by_id: &mut ById) -> Result<(), Error> {
    for total in store.totals(Topic::RecoveredMatch, None, filter, &[By::Name])? {
        by_id.entry(total.name).and_modify(|own| own.failed_runs -= total.runs);
    }
    for total in store.totals(Topic::MatchInFixedVersion, None, filter, &[By::Name])? {
        by_id.entry(total.name).and_modify(|own| own.regressions += total.runs);
    }
    // One cause may name several fixed bugs.
    let mut after_fix = HashSet::new();
    for fix in bugsig_bugs::fixes(store)? {
        after_fix.extend(store.matches_after_fix(&fix.named, fix.time, filter)?);
    }
    for (_, id) in after_fix {
        by_id.entry(id).and_modify(|own| own.regressions += 1);
    }
    Ok(())
}

impl SignatureStats {
    /// `totals` are by verdict and period.
    fn of(signature: String, title: String, kind: Kind, totals: &[Total], calendar: &Calendar) -> Self {
        let runs = totals.iter().map(|total| total.runs).sum();
        let passing = totals.iter().filter(|total| total.verdict == Some(Verdict::Passed));
        let passing_runs = passing.map(|total| total.runs).sum();
        Self {
            signature,
            title,
            kind,
            runs,
            passing_runs,
            failed_runs: runs - passing_runs,
            cost: Cost::default(),
            share_of_failures: None,
            share_of_passing_runs: None,
            regressions: 0,
            first_seen: totals.iter().map(|total| total.first).min().unwrap_or_default(),
            last_seen: totals.iter().map(|total| total.last).max().unwrap_or_default(),
            jobs: BTreeSet::new(),
            trend: calendar.runs(totals),
        }
    }
}
