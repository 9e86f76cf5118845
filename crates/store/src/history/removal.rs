//! Removes runs or their text.

use bugsig_core::Error;
use bugsig_core::text::words::counted;
use jiff::Timestamp;

use super::runs::RunId;
use crate::connection::Fault;
use crate::value::{Row, params};
use crate::{Store, stopped_after};

/// Others may record between these batches.
const MOST_RUNS_PER_TRANSACTION: usize = 200;
/// A batch needs room on the disk, so it grows by one run only when this many have made some.
const RUNS_PER_GROWTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Pruned {
    Runs,
    TextOnly,
}

impl Pruned {
    /// As in "removed the text of 2 runs".
    pub fn of(self, runs: usize) -> String {
        match self {
            Self::Runs => counted(runs, "run"),
            Self::TextOnly => format!("the text of {}", counted(runs, "run")),
        }
    }

    /// The runs that have something to lose, up to a place.
    fn runs_up_to(self) -> String {
        let has_text = if self == Self::TextOnly { "AND kept_text <> 'none'" } else { "" };
        format!("runs WHERE (time, id) <= (?1, ?2) {has_text}")
    }
}

/// A run's time and id, which order the runs.
type Place = (i64, RunId);
const BEFORE_ALL: Place = (i64::MIN, RunId::MIN);

fn place(row: &Row) -> Result<Place, Fault> {
    Ok((row.get(0)?, row.get(1)?))
}

impl Store {
    pub fn remove_run(&self, id: RunId) -> Result<(), Error> {
        self.atomically(|| {
            let run = self.counted_run(id)?;
            self.remove_marks(&run.run, None)?;
            self.execute("DELETE FROM runs WHERE id = ?1", params![id])?;
            self.review_flakes(&run)
        })
    }

    /// Takes what is from before `cutoff`, oldest first, but never of the newest `keep` runs, and frees the disk.
    /// Returns of how many runs.
    pub fn prune(&self, what: Pruned, cutoff: Timestamp, keep: usize) -> Result<usize, Error> {
        let mut count = 0;
        match self.prune_in_steps(what, self.last_to_prune(cutoff, keep)?, &mut count) {
            Err(error) if count > 0 => Err(stopped_after(&format!("removing {}", what.of(count)), error)),
            result => result.map(|()| count),
        }
    }

    /// What [`Store::prune`] would return.
    pub fn count_to_prune(&self, what: Pruned, cutoff: Timestamp, keep: usize) -> Result<usize, Error> {
        let (time, id) = self.last_to_prune(cutoff, keep)?;
        let count =
            self.select_number(&format!("SELECT count(*) FROM {}", what.runs_up_to()), params![time, id])?;
        Ok(count as usize)
    }

    fn last_to_prune(&self, cutoff: Timestamp, keep: usize) -> Result<Place, Error> {
        let sql = "SELECT time, id FROM runs ORDER BY time DESC, id DESC LIMIT 1 OFFSET ?1";
        let newest_unkept = self.select(sql, params![keep], place)?.pop().unwrap_or(BEFORE_ALL);
        Ok(newest_unkept.min((cutoff.as_second(), RunId::MIN)))
    }

    fn prune_in_steps(&self, what: Pruned, end: Place, count: &mut usize) -> Result<(), Error> {
        let runs = what.runs_up_to();
        let sql = format!("SELECT time, id FROM {runs} AND (time, id) > (?3, ?4) ORDER BY time, id LIMIT ?5");
        let mut done = BEFORE_ALL;
        loop {
            // Before the first batch too, since earlier removals may have left room.
            self.explained(self.connection.release_some_space())?;
            let size = MOST_RUNS_PER_TRANSACTION.min(1 + *count / RUNS_PER_GROWTH);
            let batch = self.atomically(|| {
                let batch = self.select(&sql, params![end.0, end.1, done.0, done.1, size], place)?;
                batch.iter().try_for_each(|&(_, id)| match what {
                    Pruned::Runs => self.remove_run(id),
                    Pruned::TextOnly => self.drop_text(id),
                })?;
                Ok(batch)
            })?;
            let Some(&last) = batch.last() else { return self.explained(self.connection.release_space()) };
            done = last;
            *count += batch.len();
        }
    }
}
