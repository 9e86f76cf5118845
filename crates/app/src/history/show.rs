//! One failure with all its runs, or one run.

use bugsig_core::Error;
use bugsig_core::model::{Failure, REPORT_SCHEMA, Report};
use bugsig_store::Store;
use bugsig_store::history::{By, Completeness, Filter, RunId, StoredRun, Topic};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::jobs::{JobShare, job_shares};
use super::listing::find_fingerprint;
use super::spread::Calendar;
use super::unknown::Cluster;

/// A run's report, as of today's bugs.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownRun {
    pub id: RunId,
    pub kept_text: Completeness,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownFailure {
    schema: u32,
    #[serde(flatten)]
    pub cluster: Cluster,
    /// As the newest run that can be read reports it, with its excerpt and what explains it.
    pub latest: Option<Failure>,
    /// Newest first, as many as were asked for.
    pub all_runs: Vec<StoredRun>,
    /// Each job that had it, with its runs since the first sighting.
    pub job_shares: Vec<JobShare>,
    /// Equal spans of time from the first sighting to the newest recorded run.
    pub trend: Vec<TrendPeriod>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TrendPeriod {
    #[schemars(with = "String")]
    pub start: Timestamp,
    /// Those that had the failure.
    pub runs: u64,
}

/// `name` is a fingerprint, or its start. `skip` and `limit` choose among `all_runs`.
pub fn failure(
    store: &Store,
    name: &str,
    filter: &Filter,
    skip: usize,
    limit: usize,
) -> Result<ShownFailure, Error> {
    store.snapshot(|| {
        let fingerprint = find_fingerprint(store, name)?;
        let unselected = || {
            Error::NotFound(format!(
                "none of the selected runs has the failure {fingerprint}; widen the selection"
            ))
        };
        let cluster = Cluster::find(store, Topic::Failure, &fingerprint, filter)?.ok_or_else(unselected)?;
        let totals = |by| store.totals(Topic::Failure, Some(&fingerprint), filter, &[by]);

        let since = Filter { since: Some(cluster.first_seen), ..filter.clone() };
        let mut job_shares = job_shares(store.count_runs_by_job(&since)?, &totals(By::Job)?);
        job_shares.retain(|job| job.matched > 0);
        let newest = store.runs(&since, 0, 1)?.pop().map(|run| run.started);
        let calendar = Calendar::spanning([cluster.first_seen].into_iter().chain(newest));
        let counts = calendar.runs(&totals(calendar.periods())?);
        let latest = latest_reports(store, &cluster.recent_runs, 1)?.pop();
        Ok(ShownFailure {
            schema: REPORT_SCHEMA,
            cluster,
            latest: latest.and_then(|report| report.failure(&fingerprint).cloned()),
            all_runs: store.runs_with(Topic::Failure, &fingerprint, filter, skip, limit)?,
            job_shares,
            trend: calendar.starts().zip(counts).map(|(start, runs)| TrendPeriod { start, runs }).collect(),
        })
    })
}

/// Those of the first `most` runs. Damaged ones are passed over.
pub fn latest_reports(store: &Store, runs: &[StoredRun], most: usize) -> Result<Vec<Report>, Error> {
    let mut reports = Vec::new();
    for run in runs {
        reports.extend(store.intact_report(run.id)?);
        if reports.len() == most {
            break;
        }
    }
    Ok(reports)
}
