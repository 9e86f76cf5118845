//! Gives a run its marks, and takes them away. Nothing else changes that table, so its totals stay true.

use std::collections::BTreeMap;

use bugsig_core::Error;
use bugsig_core::model::{Occurrence, Report, Status, Verdict};

use super::runs::{COLUMN_COUNT, COLUMNS, Completeness, RunId, StoredRun, no_such_run, stored_run};
use crate::Store;
use crate::connection::Fault;
use crate::sql::key;
use crate::value::{Row, ToValue, Value, owned, params};

/// How often a run has each name of each topic.
#[derive(Default)]
pub struct Marks(BTreeMap<(Topic, String), i64>);

impl Marks {
    pub fn add(&mut self, topic: Topic, name: &str, times: i64) {
        *self.0.entry((topic, key(name).into_owned())).or_default() += times;
    }

    /// Those that need no report.
    pub fn of_any(CountedRun { run, .. }: &CountedRun) -> Self {
        let mut marks = Self::default();
        marks.add(Topic::Run, "", 1);
        match run.kept_text {
            Completeness::None => {}
            Completeness::Part => marks.add(Topic::Text, "part", 1),
            Completeness::Whole => marks.add(Topic::Text, "whole", 1),
        }
        if run.was_aborted {
            marks.add(Topic::Aborted, "", 1);
        } else if run.change.is_none() {
            marks.add(Topic::Branch, run.branch.as_deref().unwrap_or_default(), 1);
        }
        marks
    }

    pub fn of(counted_run: &CountedRun, report: &Report) -> Self {
        let mut marks = Self::of_any(counted_run);
        // An aborted run is no failure to explain.
        let has_failed = report.verdict != Verdict::Passed && !counted_run.run.was_aborted;
        if has_failed && report.verdict == Verdict::Unknown && report.failures.is_empty() {
            marks.add(Topic::Silent, "", 1);
        }
        for label in &report.labels {
            marks.add(Topic::Label, label, 1);
        }
        for found in report.findings.iter().filter(|finding| finding.status == Status::Matched) {
            marks.add(Topic::Match, &found.signature, 1);
            if counted_run.run.was_aborted || (found.recovered && has_failed) {
                marks.add(Topic::RecoveredMatch, &found.signature, 1);
            }
            if found.regression {
                marks.add(Topic::MatchInFixedVersion, &found.signature, 1);
            }
        }
        for failure in &report.failures {
            marks.add(Topic::Failure, &failure.fingerprint, 1);
            marks.add(Topic::Occurrence, &Occurrence::of(failure, &report.run).0, i64::from(!failure.guess));
            if has_failed && !failure.is_explained() {
                marks.add(Topic::Unexplained, &failure.fingerprint, 1);
            }
        }
        for flake in report.flakes.iter().filter(|flake| !flake.guess) {
            marks.add(Topic::Retried, &Occurrence::of(flake, &report.run).0, 1);
        }
        marks.add_tests(report);
        if has_failed {
            marks.add_costs(report);
        }
        // A job that is read from its link has failed, whatever a quarantine would have allowed.
        if report.is_let_through() && !report.run.is_whole_job() {
            report.quarantines.iter().for_each(|own| marks.add(Topic::LetThrough, &own.signature, 1));
        }
        marks
    }

    fn add_costs(&mut self, report: &Report) {
        let seconds = report.run.seconds();
        for failure in &report.failures {
            let test = failure.test_id.iter().map(|id| (Subject::Test, id));
            let causes = failure.explained_by.iter().map(|id| (Subject::Cause, id));
            for (subject, name) in test.chain(causes).chain([(Subject::Failure, &failure.fingerprint)]) {
                let name = key(name).into_owned();
                if let Some(seconds) = seconds {
                    self.0.insert((subject.seconds(), name.clone()), seconds);
                }
                if failure.is_broken() {
                    self.0.insert((subject.broken(), name), 1);
                }
            }
        }
    }

    fn add_tests(&mut self, report: &Report) {
        let mut has_failed: BTreeMap<&str, bool> = BTreeMap::new();
        // Reports of earlier releases have only the names.
        let old_flakes = report.tests.flakes.iter().filter(|_| report.flakes.is_empty());
        let flakes = report.flakes.iter().flat_map(|flake| &flake.test_id).chain(old_flakes);
        has_failed.extend(flakes.map(|id| (id.as_str(), false)));
        has_failed
            .extend(report.failures.iter().filter_map(|failure| Some((failure.test_id.as_deref()?, true))));
        for (id, has_failed) in has_failed {
            self.add(Topic::Test, id, has_failed.into());
            if !has_failed {
                self.add(Topic::FlakyTest, id, 1);
            }
        }
    }
}

/// A run, with what decides which totals its marks belong to and what it says of the runs around it.
#[derive(Clone)]
pub struct CountedRun {
    pub run: StoredRun,
    pub(super) identity: String,
    /// The same for all legs of one attempt.
    pub(super) attempt: String,
    pub(super) tests: u64,
    pub(super) has_failed_test: bool,
}

pub(super) const COUNTED_RUN: &str = "runs.identity, runs.attempt, runs.tests, runs.has_failed_test";

/// From [`COLUMNS`] and then [`COUNTED_RUN`].
pub(super) fn counted_run(row: &Row) -> Result<CountedRun, Fault> {
    Ok(CountedRun {
        run: stored_run(row)?,
        identity: row.get(COLUMN_COUNT)?,
        attempt: row.get(COLUMN_COUNT + 1)?,
        tests: row.get(COLUMN_COUNT + 2)?,
        has_failed_test: row.get(COLUMN_COUNT + 3)?,
    })
}

impl Store {
    pub(super) fn counted_run(&self, id: RunId) -> Result<CountedRun, Error> {
        let sql = format!("SELECT {COLUMNS}, {COUNTED_RUN} FROM runs WHERE id = ?1");
        self.select_first(&sql, params![id], counted_run)?.ok_or_else(|| no_such_run(&id.to_string()))
    }

    /// The names of those that count anything.
    pub fn mark_names(&self, run: RunId, topic: Topic) -> Result<Vec<String>, Error> {
        let sql = "SELECT name FROM marks WHERE run = ?1 AND topic = ?2 AND times > 0";
        self.select(sql, params![run, topic], |row| row.get(0))
    }

    pub(super) fn add_marks(&self, run: &StoredRun, marks: &Marks) -> Result<(), Error> {
        let mut rows = Vec::new();
        for ((topic, name), times) in &marks.0 {
            self.ledger.borrow_mut().count(run, *topic as i64, name, *times, 1);
            rows.push(owned(params![run.id, topic, name, run.started, times]));
        }
        self.insert("marks", &rows, "")
    }

    /// Those of one topic, or all.
    pub(super) fn remove_marks(&self, run: &StoredRun, topic: Option<Topic>) -> Result<(), Error> {
        let of_topic = topic.map_or(String::new(), |topic| format!("AND topic = {}", topic as i64));
        let sql = format!("DELETE FROM marks WHERE run = ?1 {of_topic} RETURNING topic, name, times");
        self.each_row(&sql, params![run.id], |row| {
            self.ledger.borrow_mut().count(run, row.get(0)?, row.get(1)?, row.get(2)?, -1);
            Ok(())
        })
    }
}

/// What runs are found and counted by. A run has at most one mark for each topic and name.
/// Databases hold these numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// Every run has this, with an empty name.
    Run = 1,
    /// It has kept text. The name is `whole` or `part`.
    Text = 2,
    Label = 3,
    /// A signature matched. This and the next two are named by its id.
    Match = 4,
    /// The run did not pass, and not for this match: it got past it, or was aborted.
    RecoveredMatch = 5,
    /// The run's version should have had the fix.
    MatchInFixedVersion = 6,
    /// This and the next are named by a fingerprint, and count how often the run has it.
    Failure = 7,
    Unexplained = 8,
    /// A test did not simply pass. This and the next two are named by its id.
    /// It counts 1 if it failed, and 0 if it was flaky within the run.
    Test = 10,
    FlakyTest = 11,
    /// It had failed in an earlier run on the same commit, and this run got through without that.
    TestPassedOnRerun = 12,
    /// It tells the state of the branch with this name: it is no run of a change, and was not aborted.
    Branch = 13,
    /// It did not pass, and shows neither a failure nor a cause. The name is empty.
    Silent = 14,
    /// The name is empty.
    Aborted = 15,
    /// The run has it. This and the rest are named by an `Occurrence`. A guess counts 0.
    Occurrence = 16,
    /// A retry within the run got past it.
    Retried = 17,
    /// An earlier run on the same commit had it, and this one got through without it.
    Rerun = 18,
    /// The run before this one on its branch had it, and neither this one nor the one before that.
    CameAndWent = 19,
    /// The quarantine of the signature with this id let the run through.
    LetThrough = 20,
    /// It failed the run. These three count the run's seconds.
    TestSeconds = 21,
    FailureSeconds = 22,
    CauseSeconds = 23,
    /// The run had it while it was `broken`.
    BrokenTest = 24,
    BrokenFailure = 25,
    BrokenCause = 26,
    /// As `CameAndWent`, for the test with this id, unless this run is a rerun.
    TestCameAndWent = 27,
}

/// What has a rate and a cost.
#[derive(Clone, Copy)]
pub enum Subject {
    Test,
    Failure,
    Cause,
}

impl Subject {
    pub fn seconds(self) -> Topic {
        match self {
            Self::Test => Topic::TestSeconds,
            Self::Failure => Topic::FailureSeconds,
            Self::Cause => Topic::CauseSeconds,
        }
    }

    pub fn broken(self) -> Topic {
        match self {
            Self::Test => Topic::BrokenTest,
            Self::Failure => Topic::BrokenFailure,
            Self::Cause => Topic::BrokenCause,
        }
    }
}

impl ToValue for Topic {
    fn to_value(&self) -> Value<'_> {
        Value::Integer(*self as i64)
    }
}
