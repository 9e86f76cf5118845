//! What is breaking, how often, and since when.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::model::REPORT_SCHEMA;
use crate::store::Store;
use crate::store::history::{self, Filter, Match, StoredRun};
use crate::{Catalog, Error};

const MOST_PERIODS: i64 = 30;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// A signature is silent when the history goes on for this long after its last match.
const SILENCE: SignedDuration = SignedDuration::from_hours(14 * 24);

#[derive(Serialize)]
pub struct Stats {
    schema: u32,
    pub runs: u64,
    /// Runs that are not known to have passed.
    pub failures: u64,
    pub passing_runs: u64,
    /// Failures with the verdict `known`.
    pub explained: u64,
    pub partly_explained: u64,
    pub share_explained: Option<f64>,
    /// Equal spans of time from the first run to the last.
    pub periods: Vec<Period>,
    pub period_hours: i64,
    /// The most frequent first.
    pub signatures: Vec<SignatureStats>,
    /// The ids of those that matched after their fix.
    pub regressions: Vec<String>,
    pub silent: Vec<Silent>,
    /// Signatures of the catalog that match no recorded run.
    pub never_seen: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Period {
    pub start: Timestamp,
    pub runs: u64,
    pub failures: u64,
    pub explained: u64,
    pub partly_explained: u64,
}

#[derive(Serialize)]
pub struct SignatureStats {
    pub signature: String,
    pub title: String,
    pub kind: String,
    pub runs: u64,
    pub passing_runs: u64,
    pub share_of_failures: Option<f64>,
    pub share_of_passing_runs: Option<f64>,
    /// Runs in which it matched after its fix.
    pub regressions: u64,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
    pub jobs: BTreeSet<String>,
    /// Its runs in each of the periods.
    pub trend: Vec<u64>,
}

#[derive(Serialize)]
pub struct Silent {
    pub signature: String,
    pub last_seen: Timestamp,
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn has_passed(run: &StoredRun) -> bool {
    run.verdict == "passed"
}

/// Periods of whole hours or days, which start at midnight UTC.
struct Calendar {
    start: i64,
    length: i64,
    count: usize,
}

impl Calendar {
    /// `runs` are newest first.
    fn of(runs: &[StoredRun]) -> Self {
        let [last, first] =
            [runs.first(), runs.last()].map(|run| run.map_or(0, |run| run.started.as_second()));
        let unit = if last - first < (MOST_PERIODS - 1) * HOUR { HOUR } else { DAY };
        let start = first - first.rem_euclid(unit);
        let length = unit * (1 + (last - start) / unit / MOST_PERIODS);
        Self {
            start,
            length,
            count: if runs.is_empty() { 0 } else { 1 + ((last - start) / length) as usize },
        }
    }

    fn period(&self, run: &StoredRun) -> usize {
        ((run.started.as_second() - self.start) / self.length) as usize
    }
}

pub fn stats(store: Option<&Store>, filter: &Filter, catalog: &Catalog) -> Result<Stats, Error> {
    let ever = Filter { since: None, ..filter.clone() };
    let read = |store: &Store| {
        store.read(|database| {
            Ok((
                history::runs(database, filter, 0, usize::MAX)?,
                history::matches(database, filter)?,
                history::last_seen(database, &ever)?,
            ))
        })
    };
    let (runs, matches, last_seen) = store.map(read).transpose()?.unwrap_or_default();
    let calendar = Calendar::of(&runs);
    let empty = |index| {
        let start =
            Timestamp::from_second(calendar.start + index as i64 * calendar.length).unwrap_or_default();
        Period { start, runs: 0, failures: 0, explained: 0, partly_explained: 0 }
    };
    let mut periods: Vec<Period> = (0..calendar.count).map(empty).collect();
    for run in &runs {
        let period = &mut periods[calendar.period(run)];
        period.runs += 1;
        period.failures += u64::from(!has_passed(run));
        period.explained += u64::from(run.verdict == "known");
        period.partly_explained += u64::from(run.verdict == "partly-known");
    }
    let total = |count: fn(&Period) -> u64| periods.iter().map(count).sum::<u64>();
    let (failures, explained, partly_explained) =
        (total(|p| p.failures), total(|p| p.explained), total(|p| p.partly_explained));
    let passing_runs = runs.len() as u64 - failures;
    let signatures = by_signature(&runs, &matches, &calendar, failures, passing_runs);
    let last_seen: BTreeMap<_, _> = last_seen.into_iter().collect();
    let has_stopped = |last: Timestamp| {
        runs.first()
            .is_some_and(|newest| newest.started.duration_since(last) >= SILENCE || filter.since > Some(last))
    };
    let silent = last_seen
        .iter()
        .filter(|(_, last)| has_stopped(**last))
        .map(|(id, last)| Silent { signature: id.clone(), last_seen: *last });
    Ok(Stats {
        schema: REPORT_SCHEMA,
        runs: runs.len() as u64,
        share_explained: share(explained, failures),
        period_hours: calendar.length / HOUR,
        regressions: signatures
            .iter()
            .filter(|stats| stats.regressions > 0)
            .map(|stats| stats.signature.clone())
            .collect(),
        silent: silent.collect(),
        never_seen: catalog
            .sorted()
            .iter()
            .map(|signature| &signature.id)
            .filter(|id| !last_seen.contains_key(*id))
            .cloned()
            .collect(),
        failures,
        passing_runs,
        explained,
        partly_explained,
        periods,
        signatures,
    })
}

fn by_signature(
    runs: &[StoredRun],
    matches: &[Match],
    calendar: &Calendar,
    failures: u64,
    passing_runs: u64,
) -> Vec<SignatureStats> {
    let runs: HashMap<i64, &StoredRun> = runs.iter().map(|run| (run.id, run)).collect();
    let mut groups: BTreeMap<&str, Vec<(&StoredRun, &Match)>> = BTreeMap::new();
    for found in matches {
        groups.entry(&found.signature).or_default().extend(runs.get(&found.run).map(|run| (*run, found)));
    }
    let summarise = |group: &Vec<(&StoredRun, &Match)>| {
        let (newest, latest) = group.iter().max_by_key(|(run, _)| (run.started, run.id))?;
        let passing = group.iter().filter(|(run, _)| has_passed(run)).count() as u64;
        let mut trend = vec![0; calendar.count];
        group.iter().for_each(|(run, _)| trend[calendar.period(run)] += 1);
        Some(SignatureStats {
            signature: latest.signature.clone(),
            title: latest.title.clone(),
            kind: latest.kind.clone(),
            runs: group.len() as u64,
            passing_runs: passing,
            share_of_failures: share(group.len() as u64 - passing, failures),
            share_of_passing_runs: share(passing, passing_runs),
            regressions: group.iter().filter(|(_, found)| found.has_come_back).count() as u64,
            first_seen: group.iter().map(|(run, _)| run.started).min()?,
            last_seen: newest.started,
            jobs: group.iter().filter_map(|(run, _)| run.job.clone()).collect(),
            trend,
        })
    };
    let mut all: Vec<_> = groups.values().filter_map(summarise).collect();
    all.sort_by_key(|stats| std::cmp::Reverse(stats.runs));
    all
}
