//! How often a test, a failure or a cause fails where nothing was broken, and the CI time that it takes.

use std::collections::HashMap;

use bugsig_core::Error;
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Subject, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cost {
    /// The share of its jobs' runs that had it, from 0 to 1, without the runs in which it was `broken`.
    pub rate: f64,
    /// The time of the runs that it failed. A run with no `duration` counts for nothing.
    pub minutes: f64,
}

/// What the marks of a topic count, for each name that has any.
pub fn times_by_name(store: &Store, topic: Topic, filter: &Filter) -> Result<HashMap<String, u64>, Error> {
    let totals = store.totals(topic, None, filter, &[By::Name])?;
    Ok(totals.into_iter().map(|total| (total.name, total.times)).collect())
}

/// The same for one name.
pub fn times_of(store: &Store, topic: Topic, name: &str, filter: &Filter) -> Result<u64, Error> {
    Ok(store.total(topic, Some(name), filter)?.map_or(0, |total| total.times))
}

/// `runs` had it, out of `runs_of_jobs`, and in `broken` of them it was broken.
pub fn rate(runs: u64, runs_of_jobs: u64, broken: u64) -> f64 {
    runs.saturating_sub(broken) as f64 / runs_of_jobs.saturating_sub(broken).max(1) as f64
}

impl Cost {
    /// `runs` had it, out of `runs_of_jobs`.
    pub fn find(
        store: &Store,
        (subject, name): (Subject, &str),
        filter: &Filter,
        runs: u64,
        runs_of_jobs: u64,
    ) -> Result<Self, Error> {
        let times = |topic| times_of(store, topic, name, filter);
        let rate = rate(runs, runs_of_jobs, times(subject.broken())?);
        Ok(Self { rate, minutes: (times(subject.seconds())? as f64 / 6.0).round() / 10.0 })
    }

    /// Such as `30%`, or `0.4%`.
    pub fn percent(&self) -> String {
        let percent = 100.0 * self.rate;
        format!("{percent:.*}%", usize::from(percent > 0.0 && percent < 9.95))
    }
}
