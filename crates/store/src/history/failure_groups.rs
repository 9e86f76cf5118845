//! The failures of a period by fingerprint, with the counts that tell a new or a growing one.

use bugsig_core::Error;
use bugsig_core::model::Failure;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filter::{Bindings, Filter, Selection};
use super::marks::Topic;
use super::runs::RunId;
use super::totals::source;
use crate::Store;
use crate::connection::Fault;
use crate::ledger::EVER;
use crate::value::{Row, params};

pub struct FailureGroup {
    pub fingerprint: String,
    /// The selected runs that have it.
    pub runs: u64,
    pub is_unexplained: bool,
    pub recent_runs: u64,
    pub earlier_runs: u64,
    /// Whether no run of the selected project had it before the recent period.
    pub is_new: bool,
}

/// What a list shows of a failure.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct FailureLine {
    pub fingerprint: String,
    pub test: Option<String>,
    pub text: String,
    pub guess: bool,
    #[serde(default)]
    pub is_explained: bool,
    #[serde(default)]
    pub owners: Vec<String>,
}

impl From<&Failure> for FailureLine {
    fn from(failure: &Failure) -> Self {
        Self {
            fingerprint: failure.fingerprint.clone(),
            test: failure.test.clone(),
            text: failure.text.clone(),
            guess: failure.guess,
            is_explained: failure.is_explained(),
            owners: failure.owners.clone(),
        }
    }
}

const LINES_OF_RUN: &str =
    "SELECT fingerprint, test, text, is_guess, is_explained, owners FROM run_failures WHERE run = ?1";

fn failure_line(row: &Row) -> Result<FailureLine, Fault> {
    Ok(FailureLine {
        fingerprint: row.get(0)?,
        test: row.get(1)?,
        text: row.get(2)?,
        guess: row.get(3)?,
        is_explained: row.get(4)?,
        owners: serde_json::from_str(row.get(5)?).unwrap_or_default(),
    })
}

impl Store {
    /// The one with most runs first. The earlier period ends where the recent one starts.
    pub fn failure_groups(
        &self,
        filter: &Filter,
        earlier_start: Timestamp,
        recent_start: Timestamp,
    ) -> Result<Vec<FailureGroup>, Error> {
        self.settle_totals()?;
        let bindings = &mut Bindings::default();
        let since = |start| Filter { since: Some(start), ..filter.clone() };
        let columns = [
            ("size", selected(filter, bindings)),
            ("unexplained", source(Topic::Unexplained, None, filter, &[], bindings)),
            ("recent", source(Topic::Failure, None, &since(recent_start), &[], bindings)),
            ("both_periods", source(Topic::Failure, None, &since(earlier_start), &[], bindings)),
        ];
        let mut parts = Vec::new();
        let mut sums = Vec::new();
        for (part, (column, rows)) in columns.iter().enumerate() {
            parts.push(format!("SELECT {part} AS part, name, runs, last_time FROM {rows}"));
            sums.push(format!(
                "CAST(sum(CASE WHEN part = {part} THEN runs ELSE 0 END) AS BIGINT) AS {column}"
            ));
        }
        let parts = parts.join(" UNION ALL ");
        let sums = sums.join(", ");
        let project =
            Filter { project: filter.project.clone(), ..Filter::default() }.job_and_verdict(bindings);
        let sql = format!(
            "SELECT name, size, unexplained, recent, both_periods - recent, \
                 NOT EXISTS (SELECT 1 FROM totals WHERE totals.name = summed.name AND topic = {} AND span = {EVER} \
                             AND branch = '' AND start = 0 AND first_time < {} AND {project}) \
             FROM (SELECT name, {sums}, max(last_time) AS last_seen FROM ({parts}) AS parts GROUP BY name) AS summed \
             WHERE size > 0 ORDER BY size DESC, last_seen DESC, name",
            Topic::Failure as i64,
            bindings.add(recent_start)
        );
        self.select(&sql, &bindings.values(), |row| {
            Ok(FailureGroup {
                fingerprint: row.get(0)?,
                runs: row.get(1)?,
                is_unexplained: row.get(2)?,
                recent_runs: row.get(3)?,
                earlier_runs: row.get(4)?,
                is_new: row.get(5)?,
            })
        })
    }

    /// A run's first failure that has the filter's fingerprint and test.
    pub fn failure_line(&self, run: RunId, filter: &Filter) -> Result<Option<FailureLine>, Error> {
        let sql = format!(
            "{LINES_OF_RUN} AND fingerprint = coalesce(?2, fingerprint) \
             AND coalesce(test_id, '') = coalesce(?3, test_id, '') ORDER BY position"
        );
        self.select_first(&sql, params![run, filter.fingerprint, filter.test], failure_line)
    }

    /// A run's first `limit` failures.
    pub fn failure_lines(&self, run: RunId, limit: usize) -> Result<Vec<FailureLine>, Error> {
        self.select(&format!("{LINES_OF_RUN} ORDER BY position LIMIT ?2"), params![run, limit], failure_line)
    }
}

/// With a test in the filter, only the failures of that test, and not all those of its runs.
fn selected(filter: &Filter, bindings: &mut Bindings) -> String {
    let Some(test) = &filter.test else { return source(Topic::Failure, None, filter, &[], bindings) };
    let Selection { tables, tests, time, id } = filter.selection(None, bindings);
    format!(
        "(SELECT fingerprint AS name, 1 AS runs, {time} AS last_time FROM {tables} CROSS JOIN run_failures \
         WHERE {tests} AND run_failures.run = {id} AND test_id = {}) AS counted",
        bindings.add(test)
    )
}
