//! Failures, by fingerprint.

use std::collections::BTreeSet;

use bugsig_core::Error;

use super::filter::Filter;
use super::marks::Topic;
use super::runs::{RunId, StoredRun};
use crate::Store;
use crate::ledger::EVER;
use crate::value::params;

/// One failure of one run.
pub struct RunFailure {
    pub run: StoredRun,
    pub is_explained: bool,
    pub guess: bool,
    pub test: Option<String>,
    pub file: String,
    pub line: u64,
    pub text: String,
}

impl Store {
    /// In the order of `runs`.
    pub fn failures_in(&self, runs: &[StoredRun], fingerprint: &str) -> Result<Vec<RunFailure>, Error> {
        let sql = "SELECT is_explained, test, file, line, text, is_guess FROM run_failures \
                   WHERE run = ?1 AND fingerprint = ?2 ORDER BY position";
        let mut all = Vec::new();
        for run in runs {
            all.extend(self.select(sql, params![run.id, fingerprint], |row| {
                Ok(RunFailure {
                    run: run.clone(),
                    is_explained: row.get(0)?,
                    test: row.get(1)?,
                    file: row.get(2)?,
                    line: row.get(3)?,
                    text: row.get(4)?,
                    guess: row.get(5)?,
                })
            })?);
        }
        Ok(all)
    }

    /// Those of the newest `most_runs` runs that have the failure. Newest first, and those of one run together.
    pub fn failures(&self, fingerprint: &str, most_runs: usize) -> Result<Vec<RunFailure>, Error> {
        let runs = self.runs_with(Topic::Failure, fingerprint, &Filter::default(), 0, most_runs)?;
        self.failures_in(&runs, fingerprint)
    }

    /// How many runs have the failure, with a cause that explains it.
    pub fn count_explained(&self, fingerprint: &str) -> Result<u64, Error> {
        let sql = "SELECT count(DISTINCT marks.run) FROM marks CROSS JOIN run_failures WHERE marks.name = ?1 \
                   AND marks.topic = ?2 AND run_failures.run = marks.run AND fingerprint = ?1 AND is_explained";
        Ok(self.select_number(sql, params![fingerprint, Topic::Failure])? as u64)
    }

    /// Those of recorded failures and of labels. The first two are enough to tell whether `start` names one.
    pub fn fingerprints_starting_with(&self, start: &str) -> Result<BTreeSet<String>, Error> {
        let recorded = format!(
            "totals WHERE topic = {} AND span = {EVER} AND branch = '' AND start = 0 AND",
            Topic::Failure as i64
        );
        let mut found = self.names_starting_with(start, "name", &recorded)?;
        found.extend(self.names_starting_with(start, "fingerprint", "labelled WHERE")?);
        Ok(found)
    }

    /// The same for the fingerprints of earlier releases.
    pub fn old_fingerprints_starting_with(&self, start: &str) -> Result<BTreeSet<String>, Error> {
        self.names_starting_with(start, "old_name", "old_fingerprints WHERE")
    }

    fn names_starting_with(&self, start: &str, column: &str, from: &str) -> Result<BTreeSet<String>, Error> {
        let sql = format!("SELECT DISTINCT {column} FROM {from} {column} >= ?1 ORDER BY 1 LIMIT 2");
        let next: Vec<String> = self.select(&sql, params![start], |row| row.get(0))?;
        Ok(next.into_iter().filter(|name| name.starts_with(start)).collect())
    }

    /// What the failures with a fingerprint of an earlier release have now, the most frequent first.
    pub fn successors_of(&self, old: &str) -> Result<Vec<String>, Error> {
        let sql =
            "SELECT new_name FROM old_fingerprints WHERE old_name = ?1 ORDER BY failures DESC, new_name";
        self.select(sql, params![old], |row| row.get(0))
    }

    /// The runs that have a failure whose own line `is_wanted`. They need not have kept any text.
    pub fn runs_with_failure_text(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<RunId>, Error> {
        let mut runs = Vec::new();
        self.each_row("SELECT run, text FROM run_failures", params![], |row| {
            if is_wanted(row.get(1)?) {
                runs.push(row.get(0)?);
            }
            Ok(())
        })?;
        Ok(runs)
    }
}
