//! The attempts of one job in their order, on a branch or on a commit.

use std::collections::{BTreeMap, HashSet};

use bugsig_core::Error;
use bugsig_core::model::{JobKey, Verdict};

use super::marks::{COUNTED_RUN, CountedRun, counted_run};
use super::runs::{COLUMNS, Place, RunId, StoredRun};
use crate::Store;
use crate::sql::{JobColumns, key};
use crate::value::params;

/// How many runs are looked at for each attempt that is wanted, and then how many more if that was too few.
const LEGS: [usize; 3] = [2, 16, 256];

#[derive(Clone, Copy)]
pub(super) enum Series<'a> {
    /// Its own runs, and not those of changes. `None` for the runs that name no branch.
    Branch(Option<&'a str>),
    Commit(&'a str),
    Change(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
}

/// One time that a job ran: a run, or all legs of a matrix.
pub struct Attempt {
    /// At least one, the earliest first.
    pub legs: Vec<CountedRun>,
}

impl Attempt {
    pub fn first(&self) -> &StoredRun {
        &self.legs[0].run
    }

    pub(super) fn key(&self) -> &str {
        &self.legs[0].attempt
    }

    pub fn has_passed(&self) -> bool {
        self.legs.iter().all(|leg| leg.run.verdict == Verdict::Passed)
    }

    /// Being aborted is no failure.
    pub fn failed_legs(&self) -> impl Iterator<Item = &StoredRun> {
        self.legs
            .iter()
            .filter(|leg| leg.run.verdict != Verdict::Passed && !leg.run.was_aborted)
            .map(|leg| &leg.run)
    }

    /// Whether it passed, but ran fewer legs than failed in `earlier`. The others may still fail.
    pub fn is_partial_rerun_of(&self, earlier: &Self) -> bool {
        self.has_passed()
            && (&self.first().url, &self.first().commit) == (&earlier.first().url, &earlier.first().commit)
            && self.legs.len() < earlier.failed_legs().count()
    }

    pub fn was_aborted(&self) -> bool {
        !self.has_passed() && self.failed_legs().next().is_none()
    }

    /// Whether every leg passed or got as far as its tests. Any other attempt says nothing of a failure that it lacks.
    pub fn has_reached_tests(&self) -> bool {
        self.legs
            .iter()
            .all(|leg| leg.run.verdict == Verdict::Passed || (leg.has_failed_test && !leg.run.was_aborted))
    }

    pub fn has_failed_test(&self) -> bool {
        self.legs.iter().any(|leg| leg.has_failed_test && !leg.run.was_aborted)
    }

    /// Whether it passed, or ran all the tests of `earlier`. A runner that stops at its first failure runs fewer.
    pub fn has_got_as_far_as(&self, earlier: &Self) -> bool {
        let tests = |attempt: &Self| attempt.legs.iter().map(|leg| leg.tests).sum::<u64>();
        let has_run_its_tests = self.has_reached_tests() && (1..=tests(self)).contains(&tests(earlier));
        (self.has_passed() || has_run_its_tests) && !self.is_partial_rerun_of(earlier)
    }

    pub fn has_run(&self, is_wanted: impl Fn(&RunId) -> bool) -> bool {
        self.legs.iter().any(|leg| is_wanted(&leg.run.id))
    }
}

impl Store {
    /// Those before `place` that tell the state of a branch. A rerun of an outdated commit does not.
    ///
    /// Of attempts on the commits `a b a b c`, the second on `a` is left out, since the branch was at `b` by then.
    pub fn branch_attempts(
        &self,
        job: &JobKey,
        branch: Option<&str>,
        place: Place,
        count: usize,
    ) -> Result<Vec<Attempt>, Error> {
        let mut attempts = self.attempts(job, Series::Branch(branch), Side::Before, place, count)?;
        attempts.dedup_by(|later, earlier| later.is_partial_rerun_of(earlier));
        let mut commits = HashSet::new();
        let mut head = None;
        attempts.retain(|attempt| {
            let Some(commit) = &attempt.first().commit else { return true };
            if commits.insert(commit.clone()) {
                head = Some(commit.clone());
            }
            head.as_ref() == Some(commit)
        });
        Ok(attempts)
    }

    /// The legs that tell how a job stands on a change, whose newest run this is. A rerun of only some failed legs
    /// leaves the attempt before it standing.
    pub fn standing_legs(&self, newest: &StoredRun) -> Result<Vec<StoredRun>, Error> {
        let series = Series::Change(newest.change.as_deref().unwrap_or_default());
        let mut attempts =
            self.attempts(&newest.job, series, Side::Before, (newest.started, RunId::MAX), 8)?;
        attempts.retain(|attempt| attempt.first().commit == newest.commit);
        attempts.dedup_by(|later, earlier| later.is_partial_rerun_of(earlier));
        let legs = attempts.pop().map(|latest| latest.legs.into_iter().map(|leg| leg.run).collect());
        Ok(legs.unwrap_or_else(|| vec![newest.clone()]))
    }

    /// About `count` of those that have a leg on this side of `place`, or all if there are fewer. Oldest first.
    pub(super) fn attempts(
        &self,
        job: &JobKey,
        series: Series,
        side: Side,
        place: Place,
        count: usize,
    ) -> Result<Vec<Attempt>, Error> {
        let (of_series, name) = match series {
            Series::Branch(Some(branch)) => ("branch = ?7 AND change IS NULL", branch),
            Series::Branch(None) => ("branch IS NULL AND change IS NULL AND ?7 = ''", ""),
            Series::Commit(commit) => ("commit_id = ?7", commit),
            Series::Change(change) => ("change = ?7", change),
        };
        let (sign, order) = if side == Side::Before { ("<", "DESC") } else { (">=", "ASC") };
        let sql = format!(
            "SELECT {COLUMNS}, {COUNTED_RUN} FROM (SELECT DISTINCT attempt FROM (\
                 SELECT attempt FROM runs WHERE {of_series} AND project = ?1 AND workflow = ?2 AND job = ?3 \
                 AND (time, id) {sign} (?4, ?5) ORDER BY time {order}, id {order} LIMIT ?6) AS near) AS wanted \
             CROSS JOIN runs WHERE runs.attempt = wanted.attempt"
        );
        let JobColumns { project, workflow, job } = JobColumns::of(job);
        let mut attempts = Vec::new();
        for rows in LEGS.map(|legs| legs * count) {
            let values = params![project, workflow, job, place.0, place.1, rows, key(name)];
            let legs = self.select(&sql, values, counted_run)?;
            let is_all = legs.len() < rows;
            attempts = grouped(legs);
            if is_all || attempts.len() >= count {
                break;
            }
        }
        Ok(attempts)
    }
}

fn grouped(mut legs: Vec<CountedRun>) -> Vec<Attempt> {
    legs.sort_by_key(|leg| leg.run.place());
    let mut by_key: BTreeMap<String, Vec<CountedRun>> = BTreeMap::new();
    for leg in legs {
        by_key.entry(leg.attempt.clone()).or_default().push(leg);
    }
    let mut attempts: Vec<Attempt> = by_key.into_values().map(|legs| Attempt { legs }).collect();
    attempts.sort_by_key(|attempt| attempt.first().place());
    attempts
}
