//! Makes all that repeats the reports anew: the columns of runs, their failures, their marks and the totals.

use std::sync::OnceLock;

use bugsig_core::Error;
use bugsig_core::model::Report;

use super::marks::{Marks, Topic};
use super::runs::{COLUMNS, RunId, StoredRun, stored_run};
use crate::Store;
use crate::value::params;

const RUNS_PER_QUERY: usize = 1000;
const RUNS_PER_NOTICE: usize = 20_000;

static PROGRESS: OnceLock<fn(usize, usize)> = OnceLock::new();

/// Any command may meet a database that needs an upgrade. `tell` then gets the runs that are done, and all runs.
pub fn report_rebuilds_to(tell: fn(usize, usize)) {
    PROGRESS.get_or_init(|| tell);
}

impl Store {
    /// It is one transaction. Returns how many runs there are.
    pub fn rebuild(&self) -> Result<usize, Error> {
        self.atomically(|| self.rebuild_with(|_, _| Ok(())))
    }

    /// `change` may alter each report first.
    pub(crate) fn rebuild_with(
        &self,
        mut change: impl FnMut(RunId, &mut Report) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        for table in ["totals", "marks"] {
            self.execute(&format!("DELETE FROM {table}"), params![])?;
        }
        let all = self.select_number("SELECT count(*) FROM runs", params![])? as usize;
        let mut done = 0;
        self.each_run("TRUE", |run| {
            if let Some(tell) = PROGRESS.get().filter(|_| all > RUNS_PER_QUERY && done % RUNS_PER_NOTICE == 0)
            {
                tell(done, all);
            }
            done += 1;
            match self.report(run.id) {
                Ok(mut report) => change(run.id, &mut report).and_then(|()| self.rewrite_run(&run, &report)),
                Err(Error::Damaged(_) | Error::NotFound(_)) => self.count_damaged_run(&run),
                Err(error) => Err(error),
            }
        })?;
        self.each_run("verdict <> 'passed'", |run| {
            self.review_flakes(&self.counted_run(run.id)?)?;
            self.settle_totals_if_many()
        })?;
        Ok(all)
    }

    fn each_run(
        &self,
        test: &str,
        mut visit: impl FnMut(StoredRun) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let sql = format!("SELECT {COLUMNS} FROM runs WHERE id > ?1 AND {test} ORDER BY id LIMIT ?2");
        let mut last = RunId::MIN;
        loop {
            let runs = self.select(&sql, params![last, RUNS_PER_QUERY], stored_run)?;
            let Some(end) = runs.last() else { return Ok(()) };
            last = end.id;
            runs.into_iter().try_for_each(&mut visit)?;
        }
    }

    /// The run stays listed and counted, and is named as damaged when someone asks for its report.
    fn count_damaged_run(&self, run: &StoredRun) -> Result<(), Error> {
        self.execute("UPDATE runs SET attempt = identity WHERE id = ?1", params![run.id])?;
        let counted_run = self.counted_run(run.id)?;
        let mut marks = Marks::of_any(&counted_run);
        for label in &run.labels {
            marks.add(Topic::Label, label, 1);
        }
        self.each_row("SELECT signature FROM run_matches WHERE run = ?1", params![run.id], |row| {
            row.get(0).map(|signature| marks.add(Topic::Match, signature, 1))
        })?;
        self.add_marks(&counted_run.run, &marks)
    }
}
