//! Lists the failures of a period: all, or those that are unexplained, new, growing or flaky.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use bugsig_core::Error;
use bugsig_core::model::JobKey;
use bugsig_store::Store;
use bugsig_store::history::{By, FailureGroup, FailureLine, Filter, Subject};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::{Cost, times_by_name};
use super::spread::{Calendar, calendar, trend};
use super::status::flaky_fingerprints;

/// What counts as recent when the whole history is asked for.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A failure is growing if its share of the runs has doubled, and it is in this many.
const FEWEST_TO_GROW: u64 = 3;

/// Which failures to list.
#[derive(Clone, Copy, PartialEq)]
pub enum Which {
    All,
    Unexplained,
    New,
    Growing,
    Flaky,
}

impl Which {
    pub const ALL: [Self; 5] = [Self::All, Self::Unexplained, Self::New, Self::Growing, Self::Flaky];
}

pub struct FailureList<'a> {
    store: &'a Store,
    filter: &'a Filter,
    calendar: Calendar,
    /// A failure is new if no run had it before this.
    pub recent_start: Timestamp,
    /// All runs of the two periods that are compared.
    recent_runs: u64,
    earlier_runs: u64,
    groups: Vec<FailureGroup>,
    flaky: HashSet<String>,
    runs_by_job: BTreeMap<JobKey, u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListedFailure {
    /// As its latest run has it.
    #[serde(flatten)]
    pub example: FailureLine,
    pub runs: u64,
    #[serde(flatten)]
    pub cost: Cost,
    pub is_unexplained: bool,
    pub is_new: bool,
    pub is_growing: bool,
    pub is_flaky: bool,
    /// Whether its latest run was aborted.
    #[serde(default)]
    pub was_aborted: bool,
    #[schemars(with = "String")]
    pub last_seen: Timestamp,
    pub jobs: BTreeSet<String>,
    /// Its runs in equal spans of the selected period.
    pub trend: Vec<u64>,
}

impl<'a> FailureList<'a> {
    /// The selected period is compared with one of the same length before it.
    pub fn new(store: &'a Store, filter: &'a Filter) -> Result<Self, Error> {
        let scope = filter.scope();
        let newest = store.time_span(&scope)?.map_or(Timestamp::now(), |(_, last)| last);
        let recent_start = filter.since.unwrap_or(before(newest, RECENT));
        let earlier_start = before(recent_start, newest.duration_since(recent_start).abs());
        let runs_since = |start| store.count_runs(&Filter { since: Some(start), ..scope.clone() });
        let recent_runs = runs_since(recent_start)?;
        let latest_of_all = store.runs(&Filter::default(), 0, 1)?.pop().map_or(newest, |run| run.started);
        let mut groups = store.failure_groups(filter, earlier_start, recent_start)?;
        let seconds = times_by_name(store, Subject::Failure.seconds(), filter)?;
        groups.sort_by_key(|group| Reverse(seconds.get(&group.fingerprint).copied().unwrap_or(0)));
        Ok(Self {
            store,
            filter,
            calendar: calendar(store, filter)?,
            recent_start,
            recent_runs,
            earlier_runs: runs_since(earlier_start)?.saturating_sub(recent_runs),
            groups,
            runs_by_job: store.count_runs_by_job(&Filter { since: filter.since, ..scope })?,
            flaky: flaky_fingerprints(store, filter, latest_of_all)?,
        })
    }

    pub fn count(&self, which: Which) -> u64 {
        self.groups.iter().filter(|group| self.is(group, which)).count() as u64
    }

    /// The one that took most time first, and then the one with most runs.
    pub fn page(&self, which: Which, skip: usize, limit: usize) -> Result<Vec<ListedFailure>, Error> {
        let mut failures = Vec::new();
        for group in self.groups.iter().filter(|group| self.is(group, which)).skip(skip).take(limit) {
            failures.extend(self.described(group)?);
        }
        Ok(failures)
    }

    fn is(&self, group: &FailureGroup, which: Which) -> bool {
        match which {
            Which::All => true,
            Which::Unexplained => group.is_unexplained,
            Which::New => group.is_new,
            Which::Growing => !group.is_new && self.has_doubled(group),
            Which::Flaky => self.flaky.contains(&group.fingerprint),
        }
    }

    fn has_doubled(&self, group: &FailureGroup) -> bool {
        self.earlier_runs > 0
            && group.recent_runs >= FEWEST_TO_GROW
            && group.recent_runs * self.earlier_runs >= 2 * group.earlier_runs * self.recent_runs
    }

    /// `None` if its runs were pruned meanwhile.
    fn described(&self, group: &FailureGroup) -> Result<Option<ListedFailure>, Error> {
        let own = Filter { fingerprint: Some(group.fingerprint.clone()), ..self.filter.clone() };
        let Some(latest) = self.store.runs(&own, 0, 1)?.pop() else { return Ok(None) };
        let Some(example) = self.store.failure_line(latest.id, &own)? else { return Ok(None) };
        let by_job = self.store.run_totals(&own, &[By::Job])?;
        let runs_of_jobs = by_job.iter().filter_map(|total| self.runs_by_job.get(&total.job)).sum();
        let subject = (Subject::Failure, group.fingerprint.as_str());
        Ok(Some(ListedFailure {
            cost: Cost::find(self.store, subject, self.filter, group.runs, runs_of_jobs)?,
            example,
            runs: group.runs,
            is_unexplained: group.is_unexplained,
            is_new: group.is_new,
            is_growing: self.is(group, Which::Growing),
            is_flaky: self.is(group, Which::Flaky),
            was_aborted: latest.was_aborted,
            last_seen: latest.started,
            jobs: by_job.into_iter().filter_map(|total| total.job.job).collect(),
            trend: trend(self.store, &own, &self.calendar)?,
        }))
    }
}

fn before(time: Timestamp, duration: SignedDuration) -> Timestamp {
    time.checked_sub(duration).unwrap_or(Timestamp::MIN)
}
