//! The one place that decides whether a failure is broken, flaky, seen or new.

use std::collections::HashSet;

use bugsig_core::Error;
use bugsig_core::model::{HistoryStatus, Occurrence};
use bugsig_store::Store;
use bugsig_store::history::{Cutoff, Filter, Topic};
use jiff::{SignedDuration, Timestamp};

/// A failure that has not flaked for this long is no longer flaky.
const FLAKY_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A flake that has failed this often on one commit is a real failure there.
pub const TOO_OFTEN: u64 = 2;
/// A commit that is reverted also comes and goes, so once is not enough.
pub const COMINGS_AND_GOINGS: u64 = 2;

/// What the earlier runs show of one occurrence.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// A step's last words are no evidence that two runs failed alike.
    pub is_guess: bool,
    /// How many of the job's latest attempts on the base branch have it, in a row.
    pub streak: u64,
    pub flake: Option<Flake>,
    pub failures_on_commit: u64,
    /// Whether a branch, or another change, had it.
    pub is_seen_elsewhere: bool,
}

impl Evidence {
    /// A test that flaked last week, and failed in main's latest run, is still flaky: one failure is what a flake
    /// looks like. Once the run before has it too, it is broken.
    pub fn status(self) -> HistoryStatus {
        let attempts_to_be_broken = if self.flake.is_some() { 2 } else { 1 };
        if !self.is_guess && self.streak >= attempts_to_be_broken {
            HistoryStatus::Broken
        } else if !self.is_guess && self.flake.is_some() && self.failures_on_commit < TOO_OFTEN {
            HistoryStatus::Flaky
        } else if self.is_seen_elsewhere {
            HistoryStatus::Seen
        } else {
            HistoryStatus::New
        }
    }
}

/// How a failure has flaked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flake {
    Rerun,
    Retried,
    CameAndWent,
}

impl Flake {
    pub fn look_up(store: &Store, from: Cutoff, occurrence: &Occurrence) -> Result<Option<Self>, Error> {
        let since = earliest_flake(from.before.0);
        Ok(if store.has_mark_since(from, Topic::Rerun, occurrence, since)? {
            Some(Self::Rerun)
        } else if store.has_mark_since(from, Topic::Retried, occurrence, since)? {
            Some(Self::Retried)
        } else {
            (store.comings_and_goings(from, occurrence, since)? >= COMINGS_AND_GOINGS)
                .then_some(Self::CameAndWent)
        })
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Rerun => "a job that had it then got through on the same commit",
            Self::Retried => "a retry within a run got past this error",
            Self::CameAndWent => "it has twice failed a single run of a branch",
        }
    }
}

fn earliest_flake(now: Timestamp) -> Timestamp {
    now.checked_sub(FLAKY_FOR).unwrap_or(Timestamp::MIN)
}

/// The fingerprints of the selected runs' failures that have flaked by `now`.
pub fn flaky_fingerprints(store: &Store, filter: &Filter, now: Timestamp) -> Result<HashSet<String>, Error> {
    let flaked = store.flaked_among(filter, earliest_flake(now), COMINGS_AND_GOINGS)?;
    Ok(flaked.iter().map(|occurrence| occurrence.fingerprint().to_owned()).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(200))]
        #[test]
        fn nothing_is_excused_without_evidence(
            is_guess: bool,
            streak in 0..4u64,
            has_flaked: bool,
            failures_on_commit in 0..4u64,
            is_seen_elsewhere: bool,
        ) {
            let flake = has_flaked.then_some(Flake::Rerun);
            match (Evidence { is_guess, streak, flake, failures_on_commit, is_seen_elsewhere }).status() {
                HistoryStatus::Broken => prop_assert!(!is_guess && streak > u64::from(has_flaked)),
                HistoryStatus::Flaky => prop_assert!(!is_guess && has_flaked && failures_on_commit < 2 && streak < 2),
                other => prop_assert_eq!(other == HistoryStatus::Seen, is_seen_elsewhere),
            }
        }
    }
}
