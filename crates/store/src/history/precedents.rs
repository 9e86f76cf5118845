//! What the runs before one run say about its failures.

use std::collections::{BTreeMap, HashSet};

use bugsig_core::Error;
use bugsig_core::model::{Fact, JobKey, Occurrence, RunSummary};
use jiff::{SignedDuration, Timestamp};

use super::attempts::Attempt;
use super::filter::{Bindings, Filter};
use super::marks::Topic;
use super::runs::{Place, RunId};
use super::totals::{By, source};
use super::writer::attempt_column;
use crate::Store;
use crate::sql::{JobColumns, key};
use crate::value::{Params, params};

/// The moment from which one looks back.
#[derive(Clone, Copy)]
pub struct Cutoff {
    /// Only runs before this count.
    pub before: Place,
    /// The record of the run that looks back, which never counts.
    pub own: Option<RunId>,
}

/// The earlier runs that had a failure.
pub struct Sightings {
    pub runs_by_job: BTreeMap<JobKey, u64>,
    /// Whether one of them was not a run of the change that was asked about.
    pub is_seen_elsewhere: bool,
    pub first: Timestamp,
    pub last: Timestamp,
}

/// The queries here take the cutoff as `?1` to `?3`, and a mark as `?4` and `?5`.
const IS_EARLIER_MARK: &str =
    "marks.name = ?5 AND marks.topic = ?4 AND (marks.time, marks.run) < (?1, ?2) AND marks.run <> ?3";

impl Cutoff {
    fn with<T>(self, topic: Topic, Occurrence(name): &Occurrence, ask: impl FnOnce(Params) -> T) -> T {
        ask(params![self.before.0, self.before.1, self.own.unwrap_or(RunId::MIN), topic, name])
    }
}

impl Store {
    pub fn sightings(
        &self,
        from: Cutoff,
        occurrence: &Occurrence,
        change: Option<&str>,
    ) -> Result<Option<Sightings>, Error> {
        from.with(Topic::Occurrence, occurrence, |values| {
            let time = |order| {
                let sql = format!("SELECT time FROM marks WHERE {IS_EARLIER_MARK} ORDER BY time {order}");
                self.select_first(&sql, values, |row| row.get(0))
            };
            let Some(first) = time("ASC")? else { return Ok(None) };
            let elsewhere = format!(
                "SELECT 1 FROM marks CROSS JOIN runs WHERE {IS_EARLIER_MARK} AND id = run AND coalesce(change <> ?6, TRUE)"
            );
            Ok(Some(Sightings {
                runs_by_job: self.earlier_runs_by_job(from, occurrence, values)?,
                is_seen_elsewhere: self.exists(&elsewhere, &[values, params![change.map(key)]].concat())?,
                first,
                last: time("DESC")?.unwrap_or(first),
            }))
        })
    }

    /// All runs less those that are not earlier, since few come after a run that is being scanned.
    fn earlier_runs_by_job(
        &self,
        from: Cutoff,
        Occurrence(name): &Occurrence,
        values: Params,
    ) -> Result<BTreeMap<JobKey, u64>, Error> {
        let since = |since| Filter { since, ..Filter::default() };
        let by_job = |filter| self.totals(Topic::Occurrence, Some(name), &filter, &[By::Job]);
        let mut runs: BTreeMap<_, _> =
            by_job(since(None))?.into_iter().map(|all| (all.job, all.runs)).collect();
        let next_second = from.before.0.checked_add(SignedDuration::from_secs(1)).unwrap_or(Timestamp::MAX);
        let same_second_or_own = "SELECT project, workflow, job FROM runs WHERE id IN (\
            SELECT run FROM marks WHERE name = ?5 AND topic = ?4 AND time = ?1 AND run >= ?2 \
            UNION SELECT run FROM marks WHERE run = ?3 AND topic = ?4 AND name = ?5 AND time <= ?1)";
        let single = self.select(same_second_or_own, values, |row| Ok((JobColumns::read(row, 0)?, 1)))?;
        let later = by_job(since(Some(next_second)))?.into_iter().map(|total| (total.job, total.runs));
        for (job, not_earlier) in later.chain(single) {
            runs.entry(job).and_modify(|count| *count = count.saturating_sub(not_earlier));
        }
        runs.retain(|_, count| *count > 0);
        Ok(runs)
    }

    /// About `count` of the latest attempts of a run's job on `branch`, without the run's own. Oldest first.
    pub fn earlier_attempts(
        &self,
        from: Cutoff,
        run: &RunSummary,
        branch: &str,
        count: usize,
    ) -> Result<Vec<Attempt>, Error> {
        let mut attempts = self.branch_attempts(&run.job(), Some(branch), from.before, count + 1)?;
        let own = attempt_column(run);
        for attempt in &mut attempts {
            attempt.legs.retain(|leg| leg.run.place() < from.before && Some(leg.run.id) != from.own);
        }
        attempts.retain(|attempt| !attempt.legs.is_empty() && Some(attempt.key()) != own.as_deref());
        Ok(attempts)
    }

    /// Moves the cutoff back to the first leg of the run's attempt. Its other legs cannot show that it passed.
    pub fn before_attempt(&self, from: Cutoff, run: &RunSummary) -> Result<Cutoff, Error> {
        let Some(attempt) = attempt_column(run) else { return Ok(from) };
        let sql = "SELECT time, id FROM runs WHERE attempt = ?1";
        let legs: Vec<Place> = self.select(sql, params![attempt], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(Cutoff { before: legs.into_iter().fold(from.before, Ord::min), ..from })
    }

    /// Those of these attempts' runs that have the failure.
    pub fn runs_having(
        &self,
        occurrence: &Occurrence,
        attempts: &[Attempt],
    ) -> Result<HashSet<RunId>, Error> {
        let times = || attempts.iter().flat_map(|attempt| &attempt.legs).map(|leg| leg.run.started);
        let sql = "SELECT run FROM marks WHERE name = ?1 AND topic = ?2 AND time BETWEEN ?3 AND ?4";
        let Some((first, last)) = times().min().zip(times().max()) else { return Ok(HashSet::new()) };
        let runs =
            self.select(sql, params![occurrence.0, Topic::Occurrence, first, last], |row| row.get(0))?;
        Ok(HashSet::from_iter(runs))
    }

    /// Whether an earlier run since this time has the mark.
    pub fn has_mark_since(
        &self,
        from: Cutoff,
        topic: Topic,
        occurrence: &Occurrence,
        since: Timestamp,
    ) -> Result<bool, Error> {
        let sql = format!("SELECT 1 FROM marks WHERE {IS_EARLIER_MARK} AND time >= ?6");
        from.with(topic, occurrence, |values| self.exists(&sql, &[values, params![since]].concat()))
    }

    /// How often it came and went since this time, in the job and on the branch where it did so most.
    pub fn comings_and_goings(
        &self,
        from: Cutoff,
        occurrence: &Occurrence,
        since: Timestamp,
    ) -> Result<u64, Error> {
        let marks = format!("{IS_EARLIER_MARK} AND time >= ?6");
        let sql = format!("{} ORDER BY 1 DESC LIMIT 1", counts_by_job_and_branch(&marks));
        from.with(Topic::CameAndWent, occurrence, |values| {
            Ok(self.select_number(&sql, &[values, params![since]].concat())? as u64)
        })
    }

    /// The selected runs' failures that have flaked since this time, or came and went at least that often.
    pub fn flaked_among(
        &self,
        filter: &Filter,
        since: Timestamp,
        times: u64,
    ) -> Result<Vec<Occurrence>, Error> {
        self.settle_totals()?;
        let mut bindings = Bindings::default();
        let selected = source(Topic::Occurrence, None, filter, &[], &mut bindings);
        let [rerun, retried, came_and_went] =
            [Topic::Rerun, Topic::Retried, Topic::CameAndWent].map(|topic| {
                format!(
                    "marks.name = own.name AND topic = {} AND time >= {}",
                    bindings.add(topic),
                    bindings.add(since)
                )
            });
        let sql = format!(
            "SELECT name FROM (SELECT DISTINCT name FROM {selected}) AS own \
             WHERE EXISTS (SELECT 1 FROM marks WHERE {rerun}) OR EXISTS (SELECT 1 FROM marks WHERE {retried}) \
             OR EXISTS ({} HAVING count(*) >= {})",
            counts_by_job_and_branch(&came_and_went),
            bindings.add(times)
        );
        self.select(&sql, &bindings.values(), |row| row.get(0).map(Occurrence))
    }

    /// How many earlier runs on the run's commit had it, up to `most`.
    pub fn failures_on_commit(
        &self,
        from: Cutoff,
        occurrence: &Occurrence,
        run: &RunSummary,
        most: u64,
    ) -> Result<u64, Error> {
        let Some(commit) = run.fact(Fact::Commit) else { return Ok(0) };
        let sql = format!(
            "SELECT count(*) FROM (SELECT 1 FROM runs CROSS JOIN marks \
             WHERE commit_id = ?6 AND marks.run = runs.id AND {IS_EARLIER_MARK} LIMIT ?7) AS failed"
        );
        from.with(Topic::Occurrence, occurrence, |values| {
            Ok(self.select_number(&sql, &[values, params![key(commit), most]].concat())? as u64)
        })
    }

    /// Whether a later run of its job on its commit has this mark of getting through.
    pub fn has_passed_later(&self, run: RunId, topic: Topic, name: &str) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM runs AS own CROSS JOIN runs CROSS JOIN marks \
                   WHERE own.id = ?1 AND runs.commit_id = own.commit_id AND runs.job = own.job \
                   AND runs.workflow = own.workflow AND runs.project = own.project \
                   AND coalesce(runs.change, '') = coalesce(own.change, '') \
                   AND (runs.time, runs.id) > (own.time, own.id) \
                   AND marks.run = runs.id AND marks.topic = ?2 AND marks.name = ?3";
        self.exists(sql, params![run, topic, key(name)])
    }
}

/// Counts the latest marks that pass the test.
fn counts_by_job_and_branch(test: &str) -> String {
    format!(
        "SELECT count(*) FROM (SELECT run FROM marks WHERE {test} ORDER BY time DESC LIMIT 200) AS latest \
         CROSS JOIN runs WHERE id = run GROUP BY branch, workflow, job"
    )
}
