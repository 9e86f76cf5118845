//! The history as of one moment, so that all parts of a page agree.

use bugsig_bugs as bugs;
use bugsig_core::model::kept::KeptText;
use bugsig_core::model::{Failure, Similar};
use bugsig_core::{Error, Report};
use bugsig_store::Store;
use bugsig_store::history::{
    Choices, ChunkKey, FailureLine, Filter, Names, RunId, StoredRun, Subject, Topic,
};
use jiff::Timestamp;

use super::label::{Label, labels_of};
use super::{App, BUGS_LIKE_A_FAILURE, SIMILAR_BUGS};
use crate::history::broken::{self, Broken};
use crate::history::cost::Cost;
use crate::history::failure_list::FailureList;
use crate::history::jobs::JobShare;
use crate::history::listing::{self, Listing};
use crate::history::spread::{self, Calendar};
use crate::history::test_stats::{self, Order, TestStats, WorstTests};
use crate::history::{overview, precedent};

/// The questions that only a snapshot asks are beside their answers, in `history`.
pub struct Snapshot {
    pub(crate) app: App,
    pub(crate) store: Store,
}

/// A failure in the newest run that has it.
pub struct LatestFailure {
    pub run: StoredRun,
    pub report: Report,
    /// Among the report's failures.
    pub index: usize,
    pub similar: Vec<Similar>,
}

impl App {
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let store = self.history()?;
        store.begin_snapshot()?;
        Ok(Snapshot { app: self.clone(), store })
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.store.roll_back();
    }
}

/// Runs.
impl Snapshot {
    pub fn has_runs(&self) -> Result<bool, Error> {
        self.store.has_runs()
    }

    pub fn count_runs(&self, filter: &Filter) -> Result<u64, Error> {
        self.store.count_runs(filter)
    }

    pub fn runs(&self, filter: &Filter, skip: usize, limit: usize) -> Result<Listing, Error> {
        listing::list(&self.store, filter, skip, limit)
    }

    /// The run that has `skip` newer ones.
    pub fn nth_run(&self, filter: &Filter, skip: usize) -> Result<Option<StoredRun>, Error> {
        Ok(self.store.runs(filter, skip, 1)?.pop())
    }

    /// `name` is its id, link or path.
    pub fn run(&self, name: &str) -> Result<StoredRun, Error> {
        listing::find_run(&self.store, name)
    }

    /// The report and the text, as they were stored.
    pub fn kept(&self, run: RunId) -> Result<(Report, KeptText), Error> {
        Ok((self.store.report(run)?, self.store.text(run)?))
    }

    /// A run's report with the history and the similar bugs that a scan would give it now. A report that was made
    /// elsewhere has neither, and one that was recorded out of order knows too little.
    pub fn review(&self, run: &StoredRun) -> Result<Report, Error> {
        let mut report = self.store.report(run.id)?;
        precedent::add_history(&self.store, &mut report, Some(run))?;
        precedent::add_what_came_later(&self.store, &mut report, run.id)?;
        self.app.add_bugs(&mut report, SIMILAR_BUGS)?;
        Ok(report)
    }

    /// A run of results files alone, none of whose tests failed, has none.
    pub fn has_text(&self, run: RunId) -> Result<bool, Error> {
        Ok(self.store.chunk(ChunkKey { run, position: 0 })?.is_some())
    }

    pub fn choices(&self, most: usize) -> Result<Choices, Error> {
        self.store.choices(most)
    }
}

/// Failures and tests.
impl Snapshot {
    /// The failure that the filter asks for, or else the run's first.
    pub fn failure_line(&self, run: RunId, filter: &Filter) -> Result<Option<FailureLine>, Error> {
        self.store.failure_line(run, filter)
    }

    pub fn failures<'a>(&'a self, filter: &'a Filter) -> Result<FailureList<'a>, Error> {
        FailureList::new(&self.store, filter)
    }

    /// `name` is its fingerprint, or the start of that.
    pub fn latest_failure(&self, name: &str) -> Result<LatestFailure, Error> {
        let fingerprint = listing::find_fingerprint(&self.store, name)?;
        let vanished = || Error::NotFound(format!("no recorded run has the failure {fingerprint}"));
        let filter = Filter { fingerprint: Some(fingerprint.clone()), ..Filter::default() };
        let run = self.nth_run(&filter, 0)?.ok_or_else(vanished)?;
        let report = self.review(&run)?;
        let index =
            report.failures.iter().position(|own| own.fingerprint == fingerprint).ok_or_else(vanished)?;
        let failure = &report.failures[index];
        let similar =
            self.app.bugs_like(&bugs::query_text(failure), &failure.explained_by, BUGS_LIKE_A_FAILURE)?;
        Ok(LatestFailure { run, report, index, similar })
    }

    /// `jobs` are the selected runs of the jobs that had it.
    pub fn cost_of_failure(
        &self,
        fingerprint: &str,
        filter: &Filter,
        jobs: &[JobShare],
    ) -> Result<Cost, Error> {
        let (runs, runs_of_jobs) =
            (jobs.iter().map(|job| job.matched).sum(), jobs.iter().map(|job| job.runs).sum());
        Cost::find(&self.store, (Subject::Failure, fingerprint), &filter.scope(), runs, runs_of_jobs)
    }

    pub fn count_explained(&self, fingerprint: &str) -> Result<u64, Error> {
        self.store.count_explained(fingerprint)
    }

    /// How a test that a retry got past had failed.
    pub fn flake(&self, run: RunId, test: &str) -> Result<Option<Failure>, Error> {
        let flakes = self.store.intact_report(run)?.map(|report| report.flakes).unwrap_or_default();
        Ok(flakes.into_iter().find(|flake| flake.test_id.as_deref() == Some(test)))
    }

    /// Whether the test passed when the run's job ran again.
    pub fn has_passed_on_rerun(&self, run: RunId, test: &str) -> Result<bool, Error> {
        self.store.has_passed_later(run, Topic::TestPassedOnRerun, test)
    }

    pub fn label_of(&self, fingerprint: &str) -> Result<Option<Label>, Error> {
        Ok(labels_of(&self.store, &[fingerprint.to_owned()])?.into_iter().next())
    }

    /// Those whose name has `containing`, the worst first.
    pub fn tests(
        &self,
        containing: Option<String>,
        only_flaky: bool,
        order: Order,
        filter: &Filter,
        skip: usize,
        limit: usize,
    ) -> Result<WorstTests, Error> {
        let also_under: &[Topic] = if only_flaky {
            &[Topic::FlakyTest, Topic::TestPassedOnRerun, Topic::TestCameAndWent]
        } else {
            &[]
        };
        test_stats::worst_tests(&self.store, &Names { containing, also_under }, order, filter, skip, limit)
    }

    pub fn test(&self, name: &str, filter: &Filter) -> Result<TestStats, Error> {
        let runs_by_job = self.store.count_runs_by_job(filter)?;
        Ok(TestStats::find(&self.store, name, filter, &runs_by_job)?.unwrap_or_default())
    }
}

/// Trends.
impl Snapshot {
    pub fn broken(&self, filter: &Filter, skip: usize, limit: usize) -> Result<Broken, Error> {
        broken::broken(&self.store, filter, skip, limit)
    }

    pub fn count_notices(&self) -> Result<i64, Error> {
        self.store.count_notices()
    }

    pub fn first_seen(&self, filter: &Filter) -> Result<Option<Timestamp>, Error> {
        Ok(self.store.time_span(filter)?.map(|(first, _)| first))
    }

    pub fn start_of_latest_week(&self, filter: &Filter) -> Result<Timestamp, Error> {
        overview::latest_week(&self.store, filter)
    }

    pub fn calendar(&self, filter: &Filter) -> Result<Calendar, Error> {
        spread::calendar(&self.store, filter)
    }

    pub fn trend(&self, filter: &Filter, calendar: &Calendar) -> Result<Vec<u64>, Error> {
        spread::trend(&self.store, filter, calendar)
    }
}
