//! Keeps the table `totals` in step with the table `marks`.
//!
//! A transaction gathers its changes in memory and writes each total once. In PostgreSQL, a row that is updated
//! again and again within one transaction gets slower each time.

use std::collections::BTreeMap;

use bugsig_core::Error;

use super::Store;
use super::history::StoredRun;
use super::sql::JobColumns;
use super::value::{Value, borrowed, owned, params};

pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;
/// The span of the totals over all time, which start at 0.
pub const EVER: i64 = 0;
const MOST_CHANGES: usize = 50_000;

const ADD: &str = "ON CONFLICT (topic, span, branch, start, name, project, workflow, job, verdict) DO UPDATE SET \
    runs = totals.runs + excluded.runs, times = totals.times + excluded.times, \
    first_time = CASE WHEN excluded.first_time < totals.first_time \
        THEN excluded.first_time ELSE totals.first_time END, \
    last_time = CASE WHEN excluded.last_time > totals.last_time \
        THEN excluded.last_time ELSE totals.last_time END";
const IS_SAME: &str = "topic = ?1 AND span = ?2 AND branch = ?3 AND start = ?4 AND name = ?5 \
    AND project = ?6 AND workflow = ?7 AND job = ?8 AND verdict = ?9";
const OWN_MARKS: &str = "SELECT marks.time FROM marks CROSS JOIN runs \
    WHERE marks.name = ?5 AND marks.topic = ?1 AND marks.time BETWEEN totals.first_time AND totals.last_time \
    AND runs.id = marks.run AND runs.project = ?6 AND runs.workflow = ?7 AND runs.job = ?8 AND runs.verdict = ?9 \
    AND (?3 = '' OR runs.branch = ?3 AND runs.change IS NULL) ORDER BY marks.time";

#[derive(Default)]
pub struct Ledger(BTreeMap<Key, Change>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    topic: i64,
    span: i64,
    branch: String,
    start: i64,
    name: String,
    job: JobColumns,
    verdict: &'static str,
}

impl Key {
    fn values(&self) -> Vec<Value<'static>> {
        let Self { topic, span, branch, start, name, job, verdict } = self;
        owned(params![topic, span, branch, start, name, job.project, job.workflow, job.job, verdict])
    }
}

struct Change {
    runs: i64,
    times: i64,
    first: i64,
    last: i64,
    has_removal: bool,
}

impl Ledger {
    /// Counts a mark of `run` in, with a `sign` of 1, or out, with -1.
    ///
    /// A mark of a run of `main` at 14:20 changes six totals: those of the hour from 14:00, of that day and of all
    /// time, each for all runs and for `main`. A run of a change counts only for all runs, since changes have
    /// countless branches.
    pub fn count(&mut self, run: &StoredRun, topic: i64, name: &str, times: i64, sign: i64) {
        let time = run.started.as_second();
        let verdict = run.verdict.as_str();
        let own_branch = run.branch.as_deref().filter(|_| run.change.is_none());
        for branch in [""].into_iter().chain(own_branch) {
            for span in [HOUR, DAY, EVER] {
                let start = if span == EVER { 0 } else { time - time.rem_euclid(span) };
                let job = JobColumns::of(&run.job);
                let key = Key { topic, span, branch: branch.into(), start, name: name.into(), job, verdict };
                let unchanged = Change { runs: 0, times: 0, first: time, last: time, has_removal: false };
                let change = self.0.entry(key).or_insert(unchanged);
                change.runs += sign;
                change.times += sign * times;
                change.first = change.first.min(time);
                change.last = change.last.max(time);
                change.has_removal |= sign < 0;
            }
        }
    }
}

impl Store {
    /// Bounds the memory of a long transaction. Call it between runs, when their marks are whole.
    pub(super) fn settle_totals_if_many(&self) -> Result<(), Error> {
        let are_many = self.ledger.borrow().0.len() > MOST_CHANGES;
        if are_many { self.settle_totals() } else { Ok(()) }
    }

    pub(super) fn settle_totals(&self) -> Result<(), Error> {
        let Ledger(changes) = self.ledger.take();
        let mut rows = Vec::new();
        for (key, Change { runs, times, first, last, .. }) in &changes {
            rows.push([key.values(), owned(params![runs, times, first, last])].concat());
        }
        self.insert("totals", &rows, ADD)?;
        changes.iter().filter(|(_, change)| change.has_removal).try_for_each(|(key, _)| self.shrink(key))
    }

    /// A total that has lost marks may be empty now, or have lost its first or last one.
    fn shrink(&self, key: &Key) -> Result<(), Error> {
        let own = key.values();
        let values = &borrowed(&own);
        if self.execute(&format!("DELETE FROM totals WHERE {IS_SAME} AND runs <= 0"), values)? == 0 {
            let times = format!("first_time = ({OWN_MARKS} LIMIT 1), last_time = ({OWN_MARKS} DESC LIMIT 1)");
            self.execute(&format!("UPDATE totals SET {times} WHERE {IS_SAME}"), values)?;
        }
        Ok(())
    }
}
