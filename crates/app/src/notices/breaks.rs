//! Tells when a job breaks on a branch, and when it passes again. Jobs that break alike are one breakage.

use bugsig_core::Error;
use bugsig_core::model::blame::has_only_passing_causes;
use bugsig_core::model::{Failure, JobKey, Report, Verdict};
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
    /// That of their first failure. `None` if that is only a guess, which no other job can share.
    fingerprint: Option<String>,
    /// Each with the time of its latest failure.
    failing: Vec<(JobKey, Timestamp)>,
    repaired: Vec<JobKey>,
}

impl Breakage {
    /// A job that was renamed or removed never passes again, so one that has stopped failing does not count.
    fn is_going_on(&self) -> bool {
        self.failing.iter().any(|(_, time)| Timestamp::now().duration_since(*time) <= DAY)
    }
}

struct Branch<'a> {
    store: &'a Store,
    subject: String,
    breakages: Vec<Breakage>,
}

pub fn note(store: &Store, run: &StoredRun, report: &Report) -> Result<(), Error> {
    let Some(name) = run.branch.as_deref().filter(|_| run.change.is_none()) else { return Ok(()) };
    let subject = json!(["branch", run.job.project, name]).to_string();
    let breakages = store.told(&subject)?.and_then(|json| serde_json::from_str(&json).ok());
    let mut branch = Branch { store, subject, breakages: breakages.unwrap_or_default() };
    let told = branch.find(&run.job);
    if told.is_none() && run.verdict == Verdict::Passed {
        return Ok(());
    }
    let now = (Timestamp::MAX, RunId::MAX);
    let mut attempts = store.branch_attempts(&run.job, Some(name), now, ATTEMPTS_TO_TRY[0])?;
    attempts.retain(|attempt| !attempt.was_aborted());
    // A run that arrives late does not tell how the branch is now.
    if !attempts.last().is_some_and(|latest| latest.has_run(|id| *id == run.id)) {
        return Ok(());
    }
    match told {
        None => branch.add_failure(run, report, &attempts)?,
        Some(place) if is_repaired(&attempts) => branch.add_pass(place, run)?,
        Some(_) if run.verdict == Verdict::Passed => return Ok(()),
        Some((breakage, job)) => branch.breakages[breakage].failing[job].1 = run.started,
    }
    store.set_told(&branch.subject, &json!(branch.breakages).to_string())
}

/// The legs of a matrix arrive one by one, so the first to pass says nothing of the others.
fn is_repaired(attempts: &[Attempt]) -> bool {
    match attempts {
        [.., earlier, latest] => {
            let is_rerun = earlier.first().url == latest.first().url;
            latest.has_passed() && (is_rerun || latest.legs.len() >= earlier.legs.len())
        }
        _ => attempts.iter().all(Attempt::has_passed),
    }
}

/// A flake that the attempt before had too is no longer taken for one.
fn is_known_flake(failure: &Failure, report: &Report) -> bool {
    failure.is_flaky() || (has_only_passing_causes(failure, report) && !failure.is_broken())
}

impl Branch<'_> {
    /// The place of the job's breakage, and its own place in that.
    fn find(&self, job: &JobKey) -> Option<(usize, usize)> {
        let place = |breakage: &Breakage| breakage.failing.iter().position(|(own, _)| own == job);
        self.breakages.iter().enumerate().find_map(|(index, breakage)| Some((index, place(breakage)?)))
    }

    fn add_failure(&mut self, run: &StoredRun, report: &Report, attempts: &[Attempt]) -> Result<(), Error> {
        let mut report = report.clone();
        add_history(self.store, &mut report, Some(run))?;
        let real = report.failures.iter().filter(|failure| !is_known_flake(failure, &report));
        let failures: Vec<FailureLine> = real.map(FailureLine::from).collect();
        if report.is_let_through() || (failures.is_empty() && !report.failures.is_empty()) {
            return Ok(());
        }
        let fingerprint =
            failures.first().filter(|first| !first.guess).map(|first| first.fingerprint.clone());
        let topic = format!("{} {}", self.subject, json!(fingerprint));
        let is_alike = |own: &&mut Breakage| own.fingerprint == fingerprint && own.is_going_on();
        let failing = (run.job.clone(), run.started);
        if let Some(alike) = self.breakages.iter_mut().filter(|own| own.fingerprint.is_some()).find(is_alike)
        {
            alike.failing.push(failing);
            return outbox::add_job(self.store, &topic, &run.job);
        }
        self.breakages.push(Breakage { fingerprint, failing: vec![failing], repaired: Vec::new() });
        let mut notice = Notice::of_run(Event::Broken, run, failures);
        if let Some(streak) = Streak::of(attempts, |attempt| !attempt.has_passed(), Attempt::has_passed) {
            notice.last_good = streak.last_good_commit();
            notice.comparison = streak.comparison();
            notice.first_bad = streak.first_bad.commit;
        }
        outbox::add(self.store, &topic, &notice)
    }

    fn add_pass(&mut self, (index, job): (usize, usize), run: &StoredRun) -> Result<(), Error> {
        let breakage = &mut self.breakages[index];
        breakage.repaired.insert(0, breakage.failing.remove(job).0);
        if breakage.is_going_on() {
            return Ok(());
        }
        let jobs = std::mem::take(&mut breakage.repaired);
        self.breakages.retain(|own| !own.failing.is_empty());
        outbox::add(self.store, "", &Notice { jobs, ..Notice::of_run(Event::Repaired, run, Vec::new()) })
    }
}
