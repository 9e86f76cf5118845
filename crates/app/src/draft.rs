//! Drafts a signature from all runs of a recorded failure, and tries signatures on the history.

use bugsig_authoring::backtest::Backtest;
use bugsig_authoring::draft::Draft;
use bugsig_authoring::teach::Lesson;
use bugsig_core::model::{Problem, ProblemCode, Report};
use bugsig_core::{Catalog, Error, Options, Triage, Verdict};
use bugsig_store::Store;
use bugsig_store::history::{Completeness, Filter, StoredRun};

use super::App;
use crate::history::listing::find_fingerprint;
use crate::history::relabel::relabelled;
use crate::history::show::latest_reports;
use crate::history::trial::{Trial, runs_to_try, try_on};

/// The lines around a failure are compared in this many of its latest runs.
const EXCERPTS: usize = 20;

impl App {
    /// Tries the one signature of its catalog on what was kept of the selected runs.
    pub fn backtest(&self, name: &str, filter: &Filter) -> Result<Backtest, Error> {
        let store = &self.history()?;
        let options = Options { threads: 1, ..self.triage.options.clone() };
        let mut backtest = Backtest::new(name);
        let mut partly_kept = 0;
        store.snapshot(|| {
            store.each_batch_of_runs(filter, |runs| {
                for run in runs {
                    partly_kept += u64::from(run.kept_text != Completeness::Whole);
                    match self.tried_on(store, run, &options) {
                        Ok(report) => backtest.add(report),
                        Err(Error::Damaged(why)) => backtest.problems.push(unread(run, why)),
                        Err(error) => return Err(error),
                    }
                }
                Ok(())
            })
        })?;
        backtest.partly_kept = partly_kept;
        Ok(backtest)
    }

    fn tried_on(&self, store: &Store, run: &StoredRun, options: &Options) -> Result<Report, Error> {
        let mut old = store.report(run.id)?;
        old.findings.clear();
        let mut report = relabelled(&old, &store.text(run.id)?, &self.triage, options)?;
        report.run.source = format!("run {}", run.id);
        report.problems.clear();
        Ok(report)
    }

    /// The YAML of the broadest draft to which the history has no objection, or else of the broadest of all.
    /// `name` is a fingerprint, or its start.
    pub fn draft_from_history(&self, name: &str, draft: &Draft) -> Result<(String, Trial), Error> {
        let store = &self.history()?;
        let options = Options { threads: 1, ..self.triage.options.clone() };
        store.snapshot(|| {
            let fingerprint = find_fingerprint(store, name)?;
            let undrafted = |reason: &str| {
                Error::Invalid(format!(
                    "no signature can be drafted for {fingerprint}: {reason}. Draft from another line of its log with \
                     --line, or label it with `bugsig history label {fingerprint}`"
                ))
            };
            let failures = store.failures(&fingerprint, usize::MAX)?;
            let lines: Vec<&str> = failures.iter().map(|failure| failure.text.as_str()).collect();
            let mut own_runs: Vec<_> = failures.iter().map(|failure| failure.run.clone()).collect();
            own_runs.dedup_by_key(|run| run.id);
            let reports = latest_reports(store, &own_runs, EXCERPTS)?;
            let lesson = Lesson::new(&fingerprint, &lines, &reports).map_err(|reason| undrafted(&reason))?;
            let runs = runs_to_try(store, &own_runs, &lesson.regex(), &options)?;

            let mut chosen = None;
            for yaml in lesson.drafts(draft) {
                let mut catalog = Catalog::of_draft(&yaml)?;
                catalog.extractors.clone_from(&self.catalog().extractors);
                let triage = Triage::with_options(catalog, options.clone());
                let trial = try_on(store, &runs, &fingerprint, &triage, &options)?;
                if trial.objections.is_empty() {
                    chosen = Some((yaml, trial));
                    break;
                }
                chosen.get_or_insert((yaml, trial));
            }
            let (yaml, mut trial) = chosen.ok_or_else(|| undrafted("its lines have no fixed words"))?;
            trial.tried_on = store.count_runs(&Filter::default())?;
            trial.tried_on_passing = store.count_runs(&Filter { verdict: Some(Verdict::Passed), ..Filter::default() })?;
            Ok((yaml, trial))
        })
    }
}

fn unread(run: &StoredRun, why: String) -> Problem {
    Problem::new(&format!("run {}", run.id), ProblemCode::Unreadable.as_str(), why)
}
