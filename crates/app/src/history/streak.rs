//! Since when a job has failed on a branch, and the commits between which that began.

use bugsig_core::model::run_link;
use bugsig_store::history::{Attempt, StoredRun};
use jiff::Timestamp;

/// A branch that has been broken for longer is followed back no further. The first few settle most cases.
pub const ATTEMPTS_TO_TRY: [usize; 2] = [8, 200];

/// The latest attempts of a job that all went wrong.
pub struct Streak {
    pub attempts: u64,
    /// A run of the earliest of them.
    pub first_bad: StoredRun,
    /// `None` if no attempt that was looked at is good.
    pub last_good: Option<StoredRun>,
}

impl Streak {
    /// `attempts` are oldest first. `None` unless the latest that was not aborted is bad. Further back, one that is
    /// neither good nor bad says nothing:
    ///
    /// ```text
    /// passed   has it   did not compile   has it   aborted
    /// ^ last good
    ///          ^ first bad, of 2
    /// ```
    pub fn of(
        attempts: &[Attempt],
        is_bad: impl Fn(&Attempt) -> bool,
        is_good: impl Fn(&Attempt) -> bool,
    ) -> Option<Self> {
        let mut latest_first =
            attempts.iter().rev().filter(|attempt| is_bad(attempt) || !attempt.was_aborted());
        let latest = latest_first.next().filter(|attempt| is_bad(attempt))?;
        let mut streak = Self { attempts: 1, first_bad: latest.first().clone(), last_good: None };
        for attempt in latest_first {
            if is_bad(attempt) {
                streak.attempts += 1;
                streak.first_bad = attempt.first().clone();
            } else if is_good(attempt) {
                streak.last_good = Some(attempt.first().clone());
                break;
            }
        }
        Some(streak)
    }

    pub fn since(&self) -> Timestamp {
        self.first_bad.started
    }

    pub fn last_good_commit(&self) -> Option<String> {
        self.last_good.as_ref()?.commit.clone()
    }

    /// A link to what changed between the two commits.
    pub fn comparison(&self) -> Option<String> {
        let StoredRun { url, commit, .. } = &self.first_bad;
        run_link::comparison(url.as_ref()?, &self.last_good_commit()?, commit.as_ref()?)
    }
}
