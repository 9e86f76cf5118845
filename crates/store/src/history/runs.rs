//! Reads runs and their reports.

use std::collections::HashSet;

use bugsig_core::Error;
use bugsig_core::model::{JobKey, Report, Verdict};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::filter::{Bindings, Filter, Selection};
use super::marks::Topic;
use crate::Store;
use crate::connection::Fault;
use crate::sql::{JobColumns, key};
use crate::value::{Row, params};

pub type RunId = i64;

/// How much of the text of a job's logs and failed tests was kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Completeness {
    None,
    Part,
    Whole,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct StoredRun {
    pub id: RunId,
    pub source: String,
    pub url: Option<String>,
    #[serde(flatten)]
    pub job: JobKey,
    pub verdict: Verdict,
    pub labels: Vec<String>,
    /// The `started` fact, else when the run was first recorded.
    #[schemars(with = "String")]
    pub started: Timestamp,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub change: Option<String>,
    pub kept_text: Completeness,
    #[serde(default)]
    pub was_aborted: bool,
}

/// The names that recent runs have, for a form to offer.
pub struct Choices {
    pub projects: Vec<String>,
    pub jobs: Vec<String>,
    pub branches: Vec<String>,
}

/// A run's time and id, which order the runs.
pub type Place = (Timestamp, RunId);

impl StoredRun {
    pub fn place(&self) -> Place {
        (self.started, self.id)
    }
}

pub(super) const COLUMNS: &str = "runs.id, runs.source, runs.url, runs.project, runs.workflow, runs.job, \
    runs.verdict, runs.labels, runs.time, runs.branch, runs.commit_id, runs.change, runs.kept_text, runs.result";
pub(super) const COLUMN_COUNT: usize = 14;
const RUNS_PER_BATCH: usize = 500;
/// Jobs and branches that none of this many latest runs has are no longer in use.
const RECENT_RUNS: usize = 5000;

pub(super) fn stored_run(row: &Row) -> Result<StoredRun, Fault> {
    Ok(StoredRun {
        id: row.get(0)?,
        source: row.get(1)?,
        url: row.get(2)?,
        job: JobColumns::read(row, 3)?,
        verdict: row.word(6)?,
        labels: serde_json::from_str(row.get(7)?).unwrap_or_default(),
        started: row.get(8)?,
        branch: row.get(9)?,
        commit: row.get(10)?,
        change: row.get(11)?,
        kept_text: row.word(12)?,
        was_aborted: row.get::<Option<&str>>(13)? == Some("aborted"),
    })
}

impl Store {
    pub fn has_runs(&self) -> Result<bool, Error> {
        self.exists("SELECT 1 FROM runs", params![])
    }

    /// Newest first.
    pub fn runs(&self, filter: &Filter, skip: usize, limit: usize) -> Result<Vec<StoredRun>, Error> {
        self.newest(None, filter, skip, limit)
    }

    /// Those of them that have a mark.
    pub fn runs_with(
        &self,
        topic: Topic,
        name: &str,
        filter: &Filter,
        skip: usize,
        limit: usize,
    ) -> Result<Vec<StoredRun>, Error> {
        self.newest(Some((topic, name)), filter, skip, limit)
    }

    fn newest(
        &self,
        mark: Option<(Topic, &str)>,
        filter: &Filter,
        skip: usize,
        limit: usize,
    ) -> Result<Vec<StoredRun>, Error> {
        let mut bindings = Bindings::default();
        let Selection { tables, tests, time, id } = filter.selection(mark, &mut bindings);
        let limit = bindings.add(limit);
        let skip = bindings.add(skip);
        let sql = format!(
            "SELECT {COLUMNS} FROM {tables} WHERE {tests} ORDER BY {time} DESC, {id} DESC LIMIT {limit} OFFSET {skip}"
        );
        self.select(&sql, &bindings.values(), stored_run)
    }

    /// Gives `visit` all selected runs, newest first and a few at a time.
    pub fn each_batch_of_runs(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(&[StoredRun]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut end = (Timestamp::MAX, RunId::MAX);
        loop {
            let mut bindings = Bindings::default();
            let Selection { tables, tests, time, id } = filter.selection(None, &mut bindings);
            let sql = format!(
                "SELECT {COLUMNS} FROM {tables} WHERE {tests} AND ({time}, {id}) < ({}, {}) \
                 ORDER BY {time} DESC, {id} DESC LIMIT {RUNS_PER_BATCH}",
                bindings.add(end.0),
                bindings.add(end.1)
            );
            let runs = self.select(&sql, &bindings.values(), stored_run)?;
            let Some(last) = runs.last() else { return Ok(()) };
            end = last.place();
            visit(&runs)?;
        }
    }

    pub fn run(&self, id: RunId) -> Result<Option<StoredRun>, Error> {
        self.select_first(&format!("SELECT {COLUMNS} FROM runs WHERE id = ?1"), params![id], stored_run)
    }

    pub fn run_with_identity(&self, identity: &str) -> Result<Option<StoredRun>, Error> {
        self.select_first(
            &format!("SELECT {COLUMNS} FROM runs WHERE identity = ?1"),
            params![key(identity)],
            stored_run,
        )
    }

    /// The attempts and the jobs that share a link, newest first.
    pub fn runs_with_url(&self, url: &str) -> Result<Vec<StoredRun>, Error> {
        let bare = url.trim_end_matches('/');
        let sql = format!(
            "SELECT {COLUMNS} FROM runs WHERE substr(url, 1, 500) IN (substr(?1, 1, 500), substr(?2, 1, 500)) \
             AND url IN (?1, ?2)"
        );
        // Asked to sort them, a database may walk all runs by time.
        let mut runs = self.select(&sql, params![bare, format!("{bare}/")], stored_run)?;
        runs.sort_by_key(|run| std::cmp::Reverse(run.place()));
        Ok(runs)
    }

    pub fn latest_run_from(&self, source: &str) -> Result<Option<StoredRun>, Error> {
        let sql = format!(
            "SELECT {COLUMNS} FROM runs WHERE substr(source, 1, 500) = substr(?1, 1, 500) \
             AND substr(source, 501) = substr(?1, 501) ORDER BY time DESC, id DESC"
        );
        self.select_first(&sql, params![source], stored_run)
    }

    pub fn report(&self, id: RunId) -> Result<Report, Error> {
        let sql = "SELECT report FROM run_reports WHERE run = ?1";
        let packed = self.select_first(sql, params![id], |row| Ok(row.bytes(0).to_owned()))?;
        let packed = packed.ok_or_else(|| no_such_run(&id.to_string()))?;
        let json = zstd::decode_all(&packed[..]).map_err(|error| damaged("report", id, error))?;
        serde_json::from_slice(&json).map_err(|error| damaged("report", id, error))
    }

    /// `None` if it is damaged.
    pub fn intact_report(&self, id: RunId) -> Result<Option<Report>, Error> {
        match self.report(id) {
            Err(Error::Damaged(_)) => Ok(None),
            report => report.map(Some),
        }
    }

    pub fn choices(&self, limit: usize) -> Result<Choices, Error> {
        Ok(Choices {
            projects: self.recent_values("project", limit)?,
            jobs: self.recent_values("job", limit)?,
            branches: self.recent_values("branch", limit)?,
        })
    }

    /// The latest run of each of the changes that recent runs are of, newest first.
    pub fn recent_changes(&self, filter: &Filter, limit: usize) -> Result<Vec<StoredRun>, Error> {
        let mut seen = HashSet::new();
        let mut runs = self.runs(filter, 0, RECENT_RUNS)?;
        runs.retain(|run| run.change.is_some() && seen.insert((run.job.project.clone(), run.change.clone())));
        runs.truncate(limit);
        Ok(runs)
    }

    /// The most frequent first.
    fn recent_values(&self, column: &str, limit: usize) -> Result<Vec<String>, Error> {
        let sql = format!(
            "SELECT {column} FROM (SELECT {column} FROM runs ORDER BY time DESC, id DESC LIMIT ?1) AS recent \
             WHERE {column} <> '' GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?2"
        );
        self.select(&sql, params![RECENT_RUNS, limit], |row| row.get(0))
    }
}

pub fn no_such_run(name: &str) -> Error {
    Error::NotFound(format!("no run has the id, link or path `{name}`"))
}

pub(super) fn damaged(part: &str, id: RunId, cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!(
        "the stored {part} of run {id} is damaged ({cause}); record the run again, or remove it with \
         `bugsig history remove {id}`"
    ))
}
