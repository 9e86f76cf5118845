//! Tells when a job breaks on a branch, and when it passes again. Jobs that break alike are one breakage.

use std::collections::BTreeSet;

use bugsig_core::Error;
use bugsig_core::model::blame::has_only_passing_causes;
use bugsig_core::model::{Failure, JobKey, Occurrence, Report, Verdict};
use bugsig_store::Store;
use bugsig_store::history::{Attempt, FailureLine, RunId, StoredRun};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{DAY, Event, Notice, outbox};
use crate::history::precedent::add_history;
use crate::history::streak::{ATTEMPTS_TO_TRY, Streak};

/// The jobs of a branch that one notice told of.
#[derive(Serialize, Deserialize)]
struct Breakage {
    /// Those of the failures that it told of, without guesses.
    fingerprints: BTreeSet<String>,
    /// Each with the time of its latest failure.
    failing: Vec<(JobKey, Timestamp)>,
    repaired: Vec<JobKey>,
}

impl Breakage {
    /// A job that was renamed or removed never passes again, so one that has stopped failing does not count.
    fn is_going_on(&self) -> bool {
        self.failing.iter().any(|(_, time)| Timestamp::now().duration_since(*time) <= DAY)
    }

    /// Returns the time of the job's latest failure, if it was one of these.
    fn remove(&mut self, job: &JobKey) -> Option<Timestamp> {
        self.failing.extract_if(.., |(own, _)| own == job).next().map(|(_, time)| time)
    }
}

/// A branch, as a run of it is recorded.
struct Branch<'a> {
    store: &'a Store,
    subject: String,
    breakages: Vec<Breakage>,
    run: &'a StoredRun,
    /// Those of the run's job, oldest first.
    attempts: Vec<Attempt>,
}

pub fn note(store: &Store, run: &StoredRun, report: &Report) -> Result<(), Error> {
    let Some(name) = run.branch.as_deref().filter(|_| run.change.is_none()) else { return Ok(()) };
    let subject = json!(["branch", run.job.project, name]).to_string();
    let breakages: Vec<Breakage> =
        store.told(&subject)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let is_green = run.verdict == Verdict::Passed || report.is_let_through();
    if is_green && breakages.is_empty() {
        return Ok(());
    }
    let now = (Timestamp::MAX, RunId::MAX);
    let mut attempts = store.branch_attempts(&run.job, Some(name), now, ATTEMPTS_TO_TRY[0])?;
    attempts.retain(|attempt| !attempt.was_aborted());
    // A run that arrives late does not tell how the branch is now.
    if !attempts.last().is_some_and(|latest| latest.has_run(|id| *id == run.id)) {
        return Ok(());
    }
    let mut branch = Branch { store, subject, breakages, run, attempts };
    if !is_green {
        branch.add_failure(report)?;
    } else if branch.are_all_legs_green() {
        branch.add_pass()?;
    }
    branch.breakages.retain(|own| !own.failing.is_empty());
    store.set_told(&branch.subject, &json!(branch.breakages).to_string())
}

/// A flake that the attempt before had too is no longer taken for one.
fn is_known_flake(failure: &Failure, report: &Report) -> bool {
    failure.is_flaky() || (has_only_passing_causes(failure, report) && !failure.is_broken())
}

impl Branch<'_> {
    /// The legs of a matrix arrive one by one, so the first to pass says nothing of the others.
    fn are_all_legs_green(&self) -> bool {
        let Some((latest, earlier)) = self.attempts.split_last() else { return false };
        let since_pass = &earlier[earlier.iter().rposition(Attempt::has_passed).unwrap_or(0)..];
        let is_rerun = earlier.last().is_some_and(|before| before.first().url == latest.first().url);
        latest.failed_legs().all(|leg| leg.id == self.run.id)
            && (is_rerun || since_pass.iter().all(|before| before.legs.len() <= latest.legs.len()))
    }

    /// Whether the job has not passed since it failed at `time`. Not every pass is noted as it is recorded.
    fn has_failed_since(&self, time: Timestamp) -> bool {
        let mut streak = self.attempts.iter().rev().take_while(|attempt| !attempt.has_passed());
        streak.any(|attempt| attempt.first().started <= time)
    }

    fn add_failure(&mut self, report: &Report) -> Result<(), Error> {
        let mut report = report.clone();
        add_history(self.store, &mut report, Some(self.run))?;
        let real = Vec::from_iter(report.failures.iter().filter(|failure| !is_known_flake(failure, &report)));
        if real.is_empty() && !report.failures.is_empty() {
            return Ok(());
        }
        let sure = real.iter().filter(|failure| !failure.guess);
        let fingerprints = BTreeSet::from_iter(sure.map(|failure| failure.fingerprint.clone()));
        let failing = (self.run.job.clone(), self.run.started);
        if let Some(own) = self.leave_breakage(&fingerprints) {
            self.breakages[own].failing.push(failing);
            return Ok(());
        }
        let is_alike = |own: &&mut Breakage| {
            own.is_going_on() && !fingerprints.is_empty() && fingerprints.is_subset(&own.fingerprints)
        };
        if let Some(alike) = self.breakages.iter_mut().find(is_alike) {
            alike.failing.push(failing);
            return outbox::add_job(self.store, &topic(&self.subject, &alike.fingerprints), &self.run.job);
        }
        let mut notice =
            Notice::of_run(Event::Broken, self.run, real.iter().copied().map(FailureLine::from).collect());
        if let Some(streak) = self.streak(real.first().map(|first| Occurrence::of(first, &report.run)))? {
            notice.last_good = streak.last_good_commit();
            notice.comparison = streak.comparison();
            notice.first_bad = streak.first_bad.commit;
        }
        outbox::add(self.store, &topic(&self.subject, &fingerprints), &notice)?;
        self.breakages.push(Breakage { fingerprints, failing: vec![failing], repaired: Vec::new() });
        Ok(())
    }

    /// Takes the job out of its breakage, and returns the place of that if the job is still broken in that way.
    /// The legs of one attempt are, however they differ.
    fn leave_breakage(&mut self, fingerprints: &BTreeSet<String>) -> Option<usize> {
        let mut breakages = self.breakages.iter_mut().enumerate();
        let (place, time) = breakages.find_map(|(place, own)| Some((place, own.remove(&self.run.job)?)))?;
        let is_other_leg = self.attempts.last().is_some_and(|latest| latest.first().started <= time);
        let is_same =
            fingerprints.is_empty() || !fingerprints.is_disjoint(&self.breakages[place].fingerprints);
        (self.has_failed_since(time) && (is_same || is_other_leg)).then_some(place)
    }

    /// The attempts that have this failure. One that failed in another way tells nothing of where it began.
    fn streak(&self, failure: Option<Occurrence>) -> Result<Option<Streak>, Error> {
        let having = failure.map(|failure| self.store.runs_having(&failure, &self.attempts)).transpose()?;
        let is_bad = |attempt: &Attempt| match &having {
            Some(runs) => attempt.has_run(|id| runs.contains(id)),
            None => !attempt.has_passed(),
        };
        Ok(Streak::of(&self.attempts, is_bad, Attempt::has_passed))
    }

    fn add_pass(&mut self) -> Result<(), Error> {
        for breakage in &mut self.breakages {
            if breakage.remove(&self.run.job).is_none() {
                continue;
            }
            breakage.repaired.insert(0, self.run.job.clone());
            if !breakage.is_going_on() {
                let jobs = std::mem::take(&mut breakage.repaired);
                outbox::add(
                    self.store,
                    "",
                    &Notice { jobs, ..Notice::of_run(Event::Repaired, self.run, Vec::new()) },
                )?;
            }
        }
        Ok(())
    }
}

fn topic(subject: &str, fingerprints: &BTreeSet<String>) -> String {
    json!([subject, fingerprints]).to_string()
}
