//! The one place that decides a report's verdict, and all else that follows from its findings and failures.

use std::collections::BTreeSet;

use super::facts::RunResult;
use super::failure::{Excerpt, Failure, Rule};
use super::report::{Finding, Kind, Report, Verdict};
use crate::text::words::shortened;

const UNEXPLAINED_CHARACTERS: usize = 500;

impl Report {
    /// Sets `verdict`, `retry`, `retry_withheld`, `blocking`, the owners, `labels` and `unexplained` from the rest.
    #[doc(hidden)]
    pub fn decide(&mut self) {
        let is_all_explained =
            self.unexplained_failures().next().is_none() && self.tests.unexplained().next().is_none();
        self.verdict = match self.run.result() {
            Some(RunResult::Passed) => Verdict::Passed,
            _ if self.matched(Kind::Cause).next().is_none() => Verdict::Unknown,
            _ if is_all_explained => Verdict::Known,
            _ => Verdict::PartlyKnown,
        };
        let is_asked_for = self.verdict != Verdict::Passed
            && (self.matched(Kind::Cause).any(|cause| cause.retry)
                || self.failures.iter().any(|failure| self.is_flake(failure)));
        self.retry_withheld = self.reason_not_to_retry().filter(|_| is_asked_for);
        self.retry = is_asked_for && self.retry_withheld.is_none();
        self.blocking = self.verdict != Verdict::Passed && !self.is_let_through();
        self.set_owners();
        self.labels = self.labels_of_findings();
        self.unexplained = self.unexplained_lines();
    }

    /// A job is worth running again only if all that failed is known, and each failure can go away by itself.
    ///
    /// Say a download timed out, and then a test failed an assertion. The time-out asks for a retry, but nothing
    /// explains the test, so the answer is "no known cause explains failure 2".
    fn reason_not_to_retry(&self) -> Option<String> {
        if self.run.was_aborted() {
            return Some("the run was aborted".to_owned());
        }
        if !self.problems.is_empty() {
            return Some("the scan had problems, so a failure may have been missed".to_owned());
        }
        if self.failures.is_empty() {
            return Some("nothing shows that the job failed of it".to_owned());
        }
        for (number, failure) in (1..).zip(&self.failures) {
            if failure.guess && !self.is_labelled_flake(failure) {
                return Some(format!("failure {number} is only a guess"));
            }
            if !failure.is_explained() && !self.is_flake(failure) {
                return Some(format!("no known cause explains failure {number}"));
            }
            if let Some(other) = failure.beside.first() {
                return Some(format!("line {} is another failure, beside failure {number}", other.line));
            }
        }
        let mut lasting = self.matched(Kind::Cause).filter(|cause| !cause.retry);
        let cause = lasting.find(|cause| !self.explains_only_flakes(&cause.signature))?;
        Some(format!("running it again does not cure {}", cause.signature))
    }

    /// Whether its history, or a person's label of this very failure, says that it comes and goes.
    fn is_flake(&self, failure: &Failure) -> bool {
        (self.retry_flaky && failure.is_flaky()) || self.is_labelled_flake(failure)
    }

    fn is_labelled_flake(&self, failure: &Failure) -> bool {
        self.matched(Kind::Cause)
            .any(|cause| cause.retry && failure.rule_of(&cause.signature) == Some(Rule::Label))
    }

    /// What is known of a failure itself outweighs a general cause that also explains it.
    ///
    /// `disk-full` asks for no retry. If a team has labelled one failure of a full disk as a flake, and `disk-full`
    /// explains no other in this run, the run is retried all the same.
    fn explains_only_flakes(&self, cause: &String) -> bool {
        let mut explained = self.failures.iter().filter(|own| own.explained_by.contains(cause)).peekable();
        explained.peek().is_some() && explained.all(|failure| self.is_flake(failure))
    }

    fn set_owners(&mut self) {
        let owning: Vec<&Finding> = self.findings.iter().filter(|finding| finding.owner.is_some()).collect();
        for failure in &mut self.failures {
            let causes = owning.iter().filter(|cause| failure.explained_by.contains(&cause.signature));
            failure.owners = causes.filter_map(|cause| cause.owner.clone()).collect();
            failure.owners.dedup();
            if failure.owners.is_empty() {
                failure.owners = failure.code_owners.clone();
            }
        }
    }

    fn labels_of_findings(&self) -> Vec<String> {
        let mut labels = BTreeSet::new();
        for finding in self.matched(Kind::Cause).chain(self.matched(Kind::Symptom)) {
            labels.extend(finding.labels.iter().chain([&finding.signature]).cloned());
        }
        labels.into_iter().collect()
    }

    /// The unexplained failures that `tests` does not have.
    fn unexplained_lines(&self) -> Vec<Excerpt> {
        let tests: BTreeSet<&String> = self.tests.failures.iter().flat_map(|test| &test.test_id).collect();
        let mut lines = Vec::new();
        for failure in self.unexplained_failures() {
            if !failure.test_id.as_ref().is_some_and(|id| tests.contains(id)) {
                let text = shortened(&failure.text, UNEXPLAINED_CHARACTERS).into_owned();
                lines.push(Excerpt { file: failure.file.clone(), line: failure.line, text });
            }
        }
        lines
    }
}
