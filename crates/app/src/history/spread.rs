//! When and where the runs of a failure, a test or a signature happened, beside all runs.

use std::cmp::Reverse;

use bugsig_core::{Error, Verdict};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Topic, Total};
use jiff::Timestamp;

use super::jobs::{JobShare, job_shares};
use crate::Snapshot;

pub struct Spread {
    pub calendar: Calendar,
    /// The selected runs in each period.
    pub trend: Vec<u64>,
    /// The jobs that have a selected run, the one with most first.
    pub jobs: Vec<JobShare>,
}

/// It spans all runs of the filter's scope, so that it shows when something began and when it stopped.
pub fn calendar(store: &Store, filter: &Filter) -> Result<Calendar, Error> {
    let span = store.time_span(&filter.scope())?;
    Ok(Calendar::spanning(span.into_iter().flat_map(|(first, last)| [first, last])))
}

pub fn trend(store: &Store, filter: &Filter, calendar: &Calendar) -> Result<Vec<u64>, Error> {
    Ok(calendar.runs(&store.run_totals(filter, &[calendar.periods()])?))
}

impl Snapshot {
    pub fn spread(&self, filter: &Filter) -> Result<Spread, Error> {
        let store = &self.store;
        let mut jobs =
            job_shares(store.count_runs_by_job(&filter.scope())?, &store.run_totals(filter, &[By::Job])?);
        jobs.retain(|job| job.matched > 0);
        jobs.sort_by_key(|job| Reverse(job.matched));
        let calendar = calendar(store, filter)?;
        Ok(Spread { trend: trend(store, filter, &calendar)?, calendar, jobs })
    }

    /// The trend of the runs that a signature matched, and that neither passed nor got past the match.
    pub fn trend_of_cause(&self, id: &str, filter: &Filter, calendar: &Calendar) -> Result<Vec<u64>, Error> {
        let failed = |topic| -> Result<Vec<u64>, Error> {
            let mut totals =
                self.store.totals(topic, Some(id), filter, &[calendar.periods(), By::Verdict])?;
            totals.retain(|total| total.verdict != Some(Verdict::Passed));
            Ok(calendar.runs(&totals))
        };
        let matched = failed(Topic::Match)?;
        let recovered = failed(Topic::RecoveredMatch)?;
        Ok(matched.into_iter().zip(recovered).map(|(all, recovered)| all.saturating_sub(recovered)).collect())
    }
}

const MOST_PERIODS: i64 = 30;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// Divides a span of time into equal periods of whole hours or days, for a trend. Days start at midnight UTC.
pub struct Calendar {
    start: i64,
    length: i64,
    count: usize,
}

impl Calendar {
    /// From 14:20 to 17:05 there are four periods of an hour, from 14:00. From 1 to 31 March there are sixteen of
    /// two days, since 31 would be too many. It has no periods if there are no times.
    pub fn spanning(times: impl Iterator<Item = Timestamp> + Clone) -> Self {
        let seconds = times.map(Timestamp::as_second);
        let (Some(first), Some(last)) = (seconds.clone().min(), seconds.max()) else {
            return Self { start: 0, length: HOUR, count: 0 };
        };
        let unit = if last - first < (MOST_PERIODS - 1) * HOUR { HOUR } else { DAY };
        let start = first - first.rem_euclid(unit);
        let length = unit * (1 + (last - start) / unit / MOST_PERIODS);
        Self { start, length, count: 1 + ((last - start) / length) as usize }
    }

    pub fn period_hours(&self) -> i64 {
        self.length / HOUR
    }

    pub fn starts(&self) -> impl Iterator<Item = Timestamp> {
        (0..self.count as i64)
            .map(|index| Timestamp::from_second(self.start + index * self.length).unwrap_or_default())
    }

    /// The index of the period of one of its times.
    pub fn period(&self, time: Timestamp) -> usize {
        ((time.as_second() - self.start) / self.length) as usize
    }

    /// Counts apart each of its periods.
    pub fn periods(&self) -> By {
        By::Period { start: self.start, seconds: self.length }
    }

    /// A trend, from totals by its periods.
    pub fn runs(&self, totals: &[Total]) -> Vec<u64> {
        self.counts(totals.iter().map(|total| (total.period, total.runs)))
    }

    /// A trend, from periods and their counts.
    pub fn counts(&self, periods: impl IntoIterator<Item = (usize, u64)>) -> Vec<u64> {
        let mut counts = vec![0; self.count];
        for (period, count) in periods {
            if let Some(own) = counts.get_mut(period) {
                *own += count;
            }
        }
        counts
    }
}
