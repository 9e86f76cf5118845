//! Gathers what earlier runs say of each failure of a report, and puts it in words.

use std::cmp::Reverse;

use bugsig_core::Error;
use bugsig_core::model::{Fact, Failure, History, HistoryStatus, Occurrence, Report, RunSummary};
use bugsig_core::text::words::{counted, shortened};
use bugsig_store::Store;
use bugsig_store::history::{Attempt, Cutoff, RunId, Sightings, StoredRun, Topic};
use jiff::Timestamp;

use super::status::{Evidence, Flake, TOO_OFTEN};
use super::streak::{ATTEMPTS_TO_TRY, Streak};

const MOST_JOBS: usize = 20;
const NAMED_JOBS: usize = 3;
const NAME_CHARACTERS: usize = 70;

/// `own` is the record that this run has already.
pub fn add_history(store: &Store, report: &mut Report, own: Option<&StoredRun>) -> Result<(), Error> {
    if report.failures.is_empty() || !store.has_runs()? {
        return Ok(());
    }
    let before = match (own, report.run.started()) {
        (Some(own), started) if started.is_none_or(|time| time.as_second() == own.started.as_second()) => {
            own.place()
        }
        (_, started) => (started.unwrap_or_else(Timestamp::now), RunId::MAX),
    };
    let from = Cutoff { before, own: own.map(|own| own.id) };
    let before_attempt = store.before_attempt(from, &report.run)?;
    let mut past = Past { store, from, before_attempt, run: &report.run, attempts: Default::default() };
    store.snapshot(|| {
        for failure in &mut report.failures {
            failure.history = Some(past.history_of(failure)?);
        }
        Ok(())
    })
}

/// Adds what later runs showed of a recorded run's failures. One that has flaked since is flaky here too.
pub fn add_what_came_later(store: &Store, report: &mut Report, id: RunId) -> Result<(), Error> {
    let now = Cutoff { before: (Timestamp::now(), RunId::MAX), own: Some(id) };
    for failure in report.failures.iter_mut().filter(|failure| !failure.guess) {
        let occurrence = &Occurrence::of(failure, &report.run);
        let Some(history) = &mut failure.history else { continue };
        if store.has_passed_later(id, Topic::Rerun, &occurrence.0)? {
            history.status = HistoryStatus::Flaky;
            history.summary += ". It passed when run again";
        } else if matches!(history.status, HistoryStatus::New | HistoryStatus::Seen)
            && let Some(flake) = Flake::look_up(store, now, occurrence)?
            && store.failures_on_commit(now, occurrence, &report.run, TOO_OFTEN)? < TOO_OFTEN
        {
            history.status = HistoryStatus::Flaky;
            history.summary += &format!(". It has flaked since: {}", flake.reason());
        }
        if history.status == HistoryStatus::Flaky {
            let seen =
                store.sightings(Cutoff { own: None, ..now }, occurrence, report.run.fact(Fact::Change))?;
            history.is_only_in_change = is_only_in_change(seen.as_ref());
        }
    }
    Ok(())
}

/// The history as one run sees it.
struct Past<'a> {
    store: &'a Store,
    from: Cutoff,
    before_attempt: Cutoff,
    run: &'a RunSummary,
    /// The job's latest attempts on the base branch, for each of [`ATTEMPTS_TO_TRY`]. All failures share them.
    attempts: [Option<Vec<Attempt>>; 2],
}

impl Past<'_> {
    fn history_of(&mut self, failure: &Failure) -> Result<History, Error> {
        let Self { store, from, .. } = *self;
        let occurrence = &Occurrence::of(failure, self.run);
        let seen = store.sightings(from, occurrence, self.run.fact(Fact::Change))?;
        let streak = if seen.is_some() { self.streak(occurrence)? } else { None };
        let flake = Flake::look_up(store, self.before_attempt, occurrence)?;
        let evidence = Evidence {
            is_guess: failure.guess,
            streak: streak.as_ref().map_or(0, |streak| streak.attempts),
            flake,
            failures_on_commit: match flake {
                Some(_) => store.failures_on_commit(from, occurrence, self.run, TOO_OFTEN)?,
                None => 0,
            },
            is_seen_elsewhere: seen.as_ref().is_some_and(|seen| seen.is_seen_elsewhere),
        };
        let status = evidence.status();
        let streak = streak.filter(|_| status == HistoryStatus::Broken);
        Ok(History {
            status,
            runs: seen.as_ref().map_or(0, run_count),
            first_seen: seen.as_ref().map(|seen| seen.first.to_string()),
            last_seen: seen.as_ref().map(|seen| seen.last.to_string()),
            jobs: seen.iter().flat_map(job_names).take(MOST_JOBS).collect(),
            last_good: streak.as_ref().and_then(Streak::last_good_commit),
            first_bad: streak.as_ref().and_then(|streak| streak.first_bad.commit.clone()),
            comparison: streak.as_ref().and_then(Streak::comparison),
            passes_on_base: status == HistoryStatus::New && self.passes_on_base()?,
            is_only_in_change: status == HistoryStatus::Flaky && is_only_in_change(seen.as_ref()),
            summary: match &streak {
                Some(streak) => self.broken(streak),
                None => self.summary(evidence, seen.as_ref()),
            },
        })
    }

    fn base(&self) -> Option<&str> {
        self.run.fact(Fact::Base).or(self.run.fact(Fact::Branch))
    }

    fn passes_on_base(&mut self) -> Result<bool, Error> {
        let Some(base) = self.run.fact(Fact::Base) else { return Ok(false) };
        let attempts = match &mut self.attempts[0] {
            Some(attempts) => attempts,
            known => {
                known.insert(self.store.earlier_attempts(self.from, self.run, base, ATTEMPTS_TO_TRY[0])?)
            }
        };
        Ok(attempts.iter().find(|attempt| !attempt.was_aborted()).is_some_and(Attempt::has_passed))
    }

    fn streak(&mut self, occurrence: &Occurrence) -> Result<Option<Streak>, Error> {
        let Some(branch) = self.base().map(str::to_owned) else { return Ok(None) };
        let mut streak = None;
        for (count, known) in ATTEMPTS_TO_TRY.into_iter().zip(&mut self.attempts) {
            let attempts = match known {
                Some(attempts) => attempts,
                None => known.insert(self.store.earlier_attempts(self.from, self.run, &branch, count)?),
            };
            let having = self.store.runs_having(occurrence, attempts)?;
            let is_good =
                if occurrence.is_of_test() { Attempt::has_reached_tests } else { Attempt::has_passed };
            streak = Streak::of(attempts, |attempt| attempt.has_run(|id| having.contains(id)), is_good);
            let is_settled = match &streak {
                Some(streak) => streak.last_good.is_some(),
                None => !attempts.iter().all(Attempt::was_aborted),
            };
            if is_settled || attempts.len() < count {
                break;
            }
        }
        Ok(streak)
    }

    fn broken(&self, streak: &Streak) -> String {
        let branch = shortened(self.base().unwrap_or_default(), NAME_CHARACTERS);
        let at_least = if streak.attempts >= ATTEMPTS_TO_TRY[1] as u64 { "at least " } else { "" };
        let since = format!("{at_least}{}", self.day(streak.since()));
        let runs = format!("{at_least}{}", counted(streak.attempts, "run"));
        if self.run.fact(Fact::Base).is_some() {
            format!("Also failing on {branch} since {since} ({runs}); this change probably did not cause it")
        } else {
            format!("Failing on {branch} since {since} ({runs} before this one)")
        }
    }

    fn summary(&self, evidence: Evidence, seen: Option<&Sightings>) -> String {
        let status = evidence.status();
        let mut sentences = Vec::new();
        match evidence.flake {
            Some(flake) if status == HistoryStatus::Flaky => {
                sentences.push(format!("Flaky: {}", flake.reason()))
            }
            Some(_) if !evidence.is_guess => {
                sentences.push("It has flaked, but keeps failing on this commit".into())
            }
            _ => {}
        }
        match seen {
            Some(seen) if status != HistoryStatus::New => sentences.push(self.seen(seen)),
            Some(seen) => {
                sentences.push(format!(
                    "New: only this change has had it ({})",
                    counted(run_count(seen), "earlier run")
                ));
            }
            None if sentences.is_empty() => sentences.push("New: no earlier run had it".to_owned()),
            None => {}
        }
        sentences.join(". ")
    }

    fn seen(&self, seen: &Sightings) -> String {
        let [first, last] = [seen.first, seen.last].map(|time| self.day(time));
        let when = if first == last { format!("on {first}") } else { format!("from {first} to {last}") };
        let all = job_names(seen);
        let names: Vec<_> = all.iter().take(NAMED_JOBS).map(|job| shortened(job, NAME_CHARACTERS)).collect();
        let jobs = match all.len() - names.len() {
            _ if names.is_empty() => String::new(),
            0 => format!(", in {}", names.join(", ")),
            more => format!(", in {} and {more} more", names.join(", ")),
        };
        format!("Seen before in {} {when}{jobs}", counted(run_count(seen), "run"))
    }

    /// `20 December`, with the year if that is not the run's.
    fn day(&self, time: Timestamp) -> String {
        let is_same_year = time.strftime("%Y").to_string() == self.from.before.0.strftime("%Y").to_string();
        time.strftime(if is_same_year { "%-d %B" } else { "%-d %B %Y" }).to_string()
    }
}

fn is_only_in_change(seen: Option<&Sightings>) -> bool {
    seen.is_some_and(|seen| !seen.is_seen_elsewhere)
}

fn run_count(seen: &Sightings) -> u64 {
    seen.runs_by_job.values().sum()
}

/// The one with most runs first.
fn job_names(seen: &Sightings) -> Vec<String> {
    let mut by_job = Vec::from_iter(&seen.runs_by_job);
    by_job.sort_by_key(|(_, runs)| Reverse(**runs));
    let mut names = Vec::new();
    for name in by_job.into_iter().filter_map(|(key, _)| key.job.clone()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
