//! Marks the runs that show that an earlier failure went away by itself. Runs arrive in any order.
//!
//! ```text
//! on one commit   failed  passed            the pass gets `Rerun`
//! on one branch   passed  failed  passed    the last gets `CameAndWent`
//! ```
//!
//! The later run has the mark, so that a scan that looks only at earlier runs knows only what was known then.

use std::collections::BTreeSet;

use bugsig_core::Error;
use bugsig_core::model::{Occurrence, Verdict};

use super::attempts::{Attempt, Series, Side};
use super::marks::{CountedRun, Marks, Topic};
use crate::Store;

/// How many attempts back a failure is looked for.
const REACH: usize = 6;

impl Store {
    /// Call it when a run has joined or left its job's runs.
    pub(super) fn review_flakes(&self, changed: &CountedRun) -> Result<(), Error> {
        let run = &changed.run;
        if let Some(commit) = &run.commit {
            self.review(changed, Series::Commit(commit))?;
        }
        if let Some(branch) = run.branch.as_deref().filter(|_| run.change.is_none()) {
            self.review(changed, Series::Branch(Some(branch)))?;
        }
        Ok(())
    }

    fn review(&self, changed: &CountedRun, series: Series) -> Result<(), Error> {
        let job = &changed.run.job;
        let place = changed.run.place();
        let mut attempts = self.attempts(job, series, Side::Before, place, REACH + 1)?;
        let later = self.attempts(job, series, Side::After, place, REACH + 1)?;
        attempts.retain(|attempt| later.iter().all(|own| own.key() != attempt.key()));
        attempts.extend(later);
        if changed.run.verdict == Verdict::Passed && attempts.iter().all(Attempt::has_passed) {
            return Ok(());
        }
        attempts.sort_by_key(|attempt| attempt.first().place());
        let is_affected =
            |attempt: &Attempt| attempt.key() == changed.attempt || attempt.first().place() >= place;
        let start = attempts.iter().position(is_affected).unwrap_or(attempts.len());
        for index in (start..attempts.len()).take(REACH + 1) {
            let earlier = &attempts[index.saturating_sub(REACH)..index];
            let witness = &attempts[index];
            if let Series::Commit(_) = series {
                for (own, topic) in
                    [(Topic::Occurrence, Topic::Rerun), (Topic::Test, Topic::TestPassedOnRerun)]
                {
                    self.set_marks(witness, topic, &self.got_past(earlier, witness, own)?)?;
                }
            } else {
                let mut failures = self.came_and_went(earlier, witness, Topic::Occurrence)?;
                failures.retain(|name| Occurrence(name.clone()).is_of_test());
                self.set_marks(witness, Topic::CameAndWent, &failures)?;
                let commit = &witness.first().commit;
                let is_rerun = commit.is_some() && earlier.iter().any(|own| own.first().commit == *commit);
                let tests = if failures.is_empty() || is_rerun {
                    Vec::new()
                } else {
                    self.came_and_went(earlier, witness, Topic::Test)?
                };
                self.set_marks(witness, Topic::TestCameAndWent, &tests)?;
            }
        }
        Ok(())
    }

    /// What failed since the last pass on this commit, and not in `witness`.
    ///
    /// If tests A and B fail, and a rerun of as many tests fails only B, the rerun got past A. One that stopped at
    /// B, with fewer tests, got past nothing.
    fn got_past(&self, earlier: &[Attempt], witness: &Attempt, topic: Topic) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        // A change is built merged into its base, and its branch is not.
        let alike = earlier.iter().filter(|attempt| attempt.first().change == witness.first().change);
        for attempt in alike.rev().take_while(|attempt| !attempt.has_passed()) {
            if witness.has_got_as_far_as(attempt) {
                names.extend(
                    self.failed_in(attempt, topic)?.difference(&self.failed_in(witness, topic)?).cloned(),
                );
            }
        }
        Ok(names)
    }

    /// What failed in the attempt before `witness`, and in neither of its neighbours.
    fn came_and_went(
        &self,
        earlier: &[Attempt],
        witness: &Attempt,
        topic: Topic,
    ) -> Result<Vec<String>, Error> {
        let mut telling =
            earlier.iter().rev().filter(|attempt| attempt.has_reached_tests() || attempt.has_failed_test());
        let (Some(middle), Some(first)) = (telling.next(), telling.next()) else { return Ok(Vec::new()) };
        if !first.has_reached_tests() || !witness.has_reached_tests() {
            return Ok(Vec::new());
        }
        let mut names = self.failed_in(middle, topic)?;
        for neighbour in [first, witness] {
            if !names.is_empty() {
                names = &names - &self.failed_in(neighbour, topic)?;
            }
        }
        Ok(Vec::from_iter(names))
    }

    fn failed_in(&self, attempt: &Attempt, topic: Topic) -> Result<BTreeSet<String>, Error> {
        let mut names = BTreeSet::new();
        for leg in attempt.failed_legs() {
            names.extend(self.mark_names(leg.id, topic)?);
        }
        Ok(names)
    }

    /// The last leg gets them.
    fn set_marks(&self, attempt: &Attempt, topic: Topic, names: &[String]) -> Result<(), Error> {
        let mut marks = Marks::default();
        for name in names {
            marks.add(topic, name, 1);
        }
        for leg in &attempt.legs {
            self.remove_marks(&leg.run, Some(topic))?;
        }
        attempt.legs.last().map_or(Ok(()), |last| self.add_marks(&last.run, &marks))
    }
}
