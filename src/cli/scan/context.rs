//! Records what the failed jobs of a linked run are judged by: its passing jobs, and the runs before it.
//! Their reports are not shown, and trouble with them is only a warning.

use std::path::PathBuf;
use std::sync::Arc;

use bugsig_core::model::RunResult;
use bugsig_core::{Error, Options};
use bugsig_services::ci::{CiRun, Wanted};
use bugsig_services::runs::LinkedJob;

use super::Args;
use super::engine::Engine;
use crate::cli::output;
use crate::cli::runs::{Plan, Reading, Target};

pub struct Context<'a> {
    pub args: &'a Args,
    pub engine: &'a mut Engine,
    pub options: &'a Options,
    /// Why recording has stopped.
    pub unrecorded: Option<Error>,
}

impl Context<'_> {
    pub fn record(&mut self, plan: &Plan) {
        for run in &plan.ci_runs {
            if let Err(error) = self.record_passing_jobs(run) {
                output::warning(format!("the history lacks some jobs that passed: {error}"));
            }
            if let Err(error) = self.backfill(run.as_ref()) {
                output::warning(format!("the history lacks some earlier runs: {error}"));
            }
        }
    }

    fn record_passing_jobs(&mut self, run: &Arc<dyn CiRun>) -> anyhow::Result<()> {
        if self.args.selection.all_jobs {
            return Ok(());
        }
        let mut plan = Plan::default();
        for job in run.passing_jobs()? {
            plan.targets.push(Target::Passed(LinkedJob { run: run.clone(), job }));
        }
        self.record_new(plan, &self.args.reporting.reading)
    }

    /// Only a failure is looked up in the history, so a run that passed spends no requests on it.
    fn backfill(&mut self, run: &dyn CiRun) -> anyhow::Result<()> {
        let Args { backfill, selection, reporting, .. } = self.args;
        let reading = &reporting.reading;
        let has_failure = run.jobs().iter().any(|job| job.outcome == RunResult::Failed);
        if *backfill == 0 || !has_failure || reading.must_spare_requests() {
            return Ok(());
        }
        let mut links = Vec::new();
        for listed in run.neighbours(*backfill)? {
            let link = PathBuf::from(&listed.link);
            if !links.contains(&link) && !self.engine.has_latest_attempt(&listed)? {
                links.push(link);
            }
        }
        self.record_new(selection.plan(&links, Wanted::EveryAttempt, reading)?, &reading.without_facts())
    }

    fn record_new(&mut self, mut plan: Plan, reading: &Reading) -> anyhow::Result<()> {
        plan.skip_recorded(|url| self.engine.is_recorded(url))?;
        reading.scan_each(
            &plan,
            self.options,
            |run, options| self.engine.scan(run, options),
            |(scanned, _)| {
                self.unrecorded = self.unrecorded.take().or(scanned.unrecorded);
                Ok(())
            },
        )
    }
}
