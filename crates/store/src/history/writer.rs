//! Stores a run: its report, and the rows that repeat what queries need of it.

use bugsig_core::Error;
use bugsig_core::model::{Fact, Failure, Kind, Report, RunSummary, Status, Verdict};
use bugsig_core::text::fnv1a;
use jiff::Timestamp;

use super::marks::{CountedRun, Marks};
use super::runs::{RunId, StoredRun};
use crate::Store;
use crate::sql::{JobColumns, key};
use crate::value::{Params, owned, params};

const DERIVED_TABLES: [&str; 4] = ["run_reports", "run_matches", "run_bugs", "run_failures"];
const COLUMNS: &str = "identity, source, url, project, workflow, job, attempt, result, branch, commit_id, change, \
                       verdict, labels, tests, has_failed_test, duration, time";
const VALUES: &str = "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17";

/// What a run's row has beside its report.
struct Filed<'a> {
    identity: &'a str,
    source: &'a str,
    /// It stands in for a `started` fact.
    time: Timestamp,
}

impl Store {
    /// `earlier` is a record of the same run that may have another key. Returns the run's id, and whether it
    /// replaced a record. That one's id and text stay.
    pub fn put_run(
        &self,
        report: &Report,
        source: &str,
        earlier: Option<RunId>,
    ) -> Result<(RunId, bool), Error> {
        self.atomically(|| {
            let identity = &report.run_key(source);
            let same = match (self.run_with_identity(identity)?, earlier) {
                (None, Some(id)) => self.run(id)?,
                (same, _) => same,
            };
            if let Some(same) = same {
                let filed = Filed { identity, source, time: same.started };
                self.replace(&self.counted_run(same.id)?, &filed, report)?;
                return Ok((same.id, true));
            }
            let sql = format!("INSERT INTO runs ({COLUMNS}) VALUES ({VALUES}) RETURNING id");
            let run =
                self.save(&sql, &Filed { identity, source, time: Timestamp::now() }, report, params![])?;
            self.review_flakes(&run)?;
            Ok((run.run.id, false))
        })
    }

    /// For a report whose labels have changed.
    pub fn replace_report(&self, id: RunId, report: &Report) -> Result<(), Error> {
        self.atomically(|| {
            let old = self.counted_run(id)?;
            let filed = Filed { identity: &old.identity, source: &old.run.source, time: old.run.started };
            self.replace(&old, &filed, report)
        })
    }

    fn replace(&self, old: &CountedRun, filed: &Filed, report: &Report) -> Result<(), Error> {
        self.remove_marks(&old.run, None)?;
        let new = self.update(old.run.id, filed, report)?;
        self.review_flakes(old)?;
        self.review_flakes(&new)
    }

    /// For a run that has no marks. It keeps its old key if another run has its new one.
    pub(super) fn rewrite_run(&self, run: &StoredRun, report: &Report) -> Result<(), Error> {
        let mut identity = report.run_key(&run.source);
        if self.run_with_identity(&identity)?.is_some() {
            identity = self.counted_run(run.id)?.identity;
        }
        self.update(run.id, &Filed { identity: &identity, source: &run.source, time: run.started }, report)
            .map(drop)
    }

    fn update(&self, id: RunId, filed: &Filed, report: &Report) -> Result<CountedRun, Error> {
        for table in DERIVED_TABLES {
            self.execute(&format!("DELETE FROM {table} WHERE run = ?1"), params![id])?;
        }
        let sql = format!("UPDATE runs SET ({COLUMNS}) = ({VALUES}) WHERE id = ?18 RETURNING id");
        self.save(&sql, filed, report, params![id])
    }

    /// `sql` takes `COLUMNS` and then `more`, and returns the id.
    fn save(&self, sql: &str, filed: &Filed, report: &Report, more: Params) -> Result<CountedRun, Error> {
        let started = report.run.started();
        let JobColumns { project, workflow, job } = JobColumns::of(&report.run.job());
        let fact = |fact| report.run.fact(fact).map(key);
        let values = params![
            key(filed.identity),
            filed.source,
            report.run.fact(Fact::Url),
            project,
            workflow,
            job,
            attempt_column(&report.run).unwrap_or_else(|| key(filed.identity).into_owned()),
            fact(Fact::Result),
            fact(Fact::Branch),
            fact(Fact::Commit),
            fact(Fact::Change),
            report.verdict.as_str(),
            serde_json::json!(report.labels).to_string(),
            report.tests.total,
            report.failures.iter().any(|failure| failure.test_id.is_some()),
            report.run.seconds(),
            started.unwrap_or(filed.time.min(Timestamp::now())),
        ];
        let counted_run = self.counted_run(self.select_number(sql, &[values, more].concat())?)?;
        let run = &counted_run.run;

        self.execute("INSERT INTO run_reports VALUES (?1, ?2)", params![run.id, packed(report)?])?;
        self.insert_matches(run.id, report)?;
        self.insert_failures(run.id, report)?;
        if started.is_some() && report.verdict != Verdict::Passed {
            self.insert_bugs(run, report)?;
        }
        self.add_marks(run, &Marks::of(&counted_run, report))?;
        self.settle_totals_if_many()?;
        Ok(counted_run)
    }

    fn insert_matches(&self, id: RunId, report: &Report) -> Result<(), Error> {
        let mut rows = Vec::new();
        for found in report.findings.iter().filter(|finding| finding.status == Status::Matched) {
            rows.push(owned(params![id, key(&found.signature), found.title, found.kind.as_str()]));
        }
        self.insert("run_matches", &rows, "ON CONFLICT DO NOTHING")
    }

    fn insert_bugs(&self, run: &StoredRun, report: &Report) -> Result<(), Error> {
        let mut rows = Vec::new();
        for cause in report.matched(Kind::Cause) {
            for bug in &cause.bugs {
                rows.push(owned(params![run.id, key(&cause.signature), key(&bug.id), bug.url, run.started]));
            }
        }
        self.insert("run_bugs", &rows, "ON CONFLICT DO NOTHING")
    }

    fn insert_failures(&self, id: RunId, report: &Report) -> Result<(), Error> {
        let mut rows = Vec::new();
        for (position, failure) in report.failures.iter().enumerate() {
            let Failure { fingerprint, guess, test, test_id, file, line, text, .. } = failure;
            let is_explained = failure.is_explained();
            rows.push(owned(params![
                id,
                position,
                fingerprint,
                is_explained,
                guess,
                test,
                test_id,
                file,
                line,
                text,
                serde_json::json!(failure.owners).to_string()
            ]));
        }
        self.insert("run_failures", &rows, "")
    }
}

/// `None` for a run that can have no other legs.
pub(super) fn attempt_column(run: &RunSummary) -> Option<String> {
    run.attempt_key().map(|key| format!("{:016x}", fnv1a(&key)))
}

pub(super) fn packed(report: &Report) -> Result<Vec<u8>, Error> {
    compressed(&serde_json::to_vec(report).map_err(|error| Error::Invalid(error.to_string()))?)
}

pub(crate) fn compressed(json: &[u8]) -> Result<Vec<u8>, Error> {
    let packed = zstd::bulk::compress(json, zstd::DEFAULT_COMPRESSION_LEVEL);
    packed.map_err(|error| Error::Invalid(format!("cannot compress the report: {error}")))
}
