//! Answers the question of a change's author: did I break this?

use super::{Fact, Failure, HistoryStatus, Kind, Report, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Probably,
    ProbablyNot,
    CannotTell,
}

/// The failures of a change's jobs, counted by what is known of each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blame {
    /// No other change had them, and their job passes on the base branch.
    pub new: usize,
    pub also_on_base: usize,
    pub flakes: usize,
    pub undecided: usize,
    /// Failed jobs that were not read in full, or show no failure.
    pub unread_jobs: usize,
    pub base: Option<String>,
}

impl Blame {
    /// `None` stands for a failed job that could not be read.
    pub fn of<'a>(reports: impl IntoIterator<Item = Option<&'a Report>>) -> Self {
        let mut blame = Self::default();
        for report in reports {
            match report {
                Some(report) if report.verdict == Verdict::Passed => {}
                Some(report) => blame.add(report),
                None => blame.unread_jobs += 1,
            }
        }
        blame
    }

    /// One new failure is enough to blame a change. To clear it, every failure needs another explanation.
    pub fn answer(&self) -> Answer {
        if self.new > 0 {
            Answer::Probably
        } else if self.undecided + self.unread_jobs == 0 {
            Answer::ProbablyNot
        } else {
            Answer::CannotTell
        }
    }

    fn add(&mut self, report: &Report) {
        let base = report.run.fact(Fact::Base);
        self.base = self.base.take().or(base.map(str::to_owned));
        self.unread_jobs += usize::from(!report.problems.is_empty() || report.failures.is_empty());
        // A mistyped host name looks like a network flake, until it fails again.
        let is_first_attempt = report.run.fact(Fact::Attempt).is_none_or(|attempt| attempt == "1");
        for failure in &report.failures {
            let history = failure.history.as_ref();
            let status = history.map(|history| history.status);
            let count = if failure.guess || history.is_some_and(|history| history.is_only_in_change) {
                &mut self.undecided
            } else if failure.quarantined
                || status == Some(HistoryStatus::Flaky)
                || (is_first_attempt && has_only_passing_causes(failure, report))
            {
                &mut self.flakes
            } else if status == Some(HistoryStatus::Broken) && base.is_some() {
                &mut self.also_on_base
            } else if history.is_some_and(|history| history.passes_on_base) {
                &mut self.new
            } else {
                &mut self.undecided
            };
            *count += 1;
            self.undecided += failure.beside.len();
        }
    }
}

/// Whether it is explained, and only by causes that another attempt can get past.
pub fn has_only_passing_causes(failure: &Failure, report: &Report) -> bool {
    let mut causes =
        report.matched(Kind::Cause).filter(|cause| failure.explained_by.contains(&cause.signature));
    failure.is_explained() && causes.all(|cause| cause.retry)
}
