//! Completes the list of failures once the causes are known, so that an explained one hides no other.

use std::borrow::Cow;
use std::collections::HashSet;

use super::causes::Cause;
use super::collector::Log;
use super::failures::Listed;
use crate::failure::{Candidate, Causes, Outcome, Step};

/// The causes that have a hit in one step.
struct InStep<'a, 'c> {
    log: &'a Log,
    step: &'a Step,
    causes: Vec<&'c Cause<'c>>,
}

impl Causes for InStep<'_, '_> {
    fn have_hit(&self, row: u64) -> bool {
        self.causes.iter().any(|cause| cause.has_hit(self.log.source.id, &(row..=row)))
    }

    fn explain(&self, failure: &Candidate) -> bool {
        self.causes.iter().any(|cause| cause.rule_in(self.log.source.id, Some(self.step), failure).is_some())
    }

    fn explain_line(&self, row: u64, text: &str) -> bool {
        self.causes
            .iter()
            .any(|cause| cause.claims(text) || cause.is_retold(self.log.source.id, self.step, row, text))
    }
}

pub fn complete<'a>(listed: &mut Vec<Listed<'a>>, logs: &'a [Log], causes: &[Cause], has_failed: bool) {
    for log in logs {
        for step in log.steps.iter().filter(|step| step.may_have_ended_job()) {
            let rows = *step.rows.start()..=step.closing_rows.last().copied().unwrap_or(*step.rows.end());
            let own = causes.iter().filter(|cause| cause.has_hit(log.source.id, &rows)).collect();
            let in_step = InStep { log, step, causes: own };
            in_step.add_last_hit(listed, has_failed);
            in_step.add_later_hits(listed);
            in_step.add_rest(listed, causes);
        }
    }
    add_rivals(listed, causes);
    drop_repeats(listed, causes);
}

pub fn is_explained(failure: &Listed, causes: &[Cause]) -> bool {
    causes.iter().any(|cause| cause.rule(failure).is_some())
}

impl<'a> InStep<'a, '_> {
    fn listed(&self, failure: Candidate) -> Listed<'a> {
        Listed::in_log(self.log, self.step, Cow::Owned(failure))
    }

    /// A cause's line need have no alarming word. It is a better reason than a weak one above it.
    fn add_last_hit(&self, listed: &mut Vec<Listed<'a>>, has_failed: bool) {
        if self.causes.is_empty() {
            return;
        }
        let Some(hit) = self.step.last_hit(self) else { return };
        let place = listed.iter().position(|own| own.is_in(self.step));
        listed.retain(|own| {
            let failure = own.in_step();
            !own.is_in(self.step)
                || !failure.kind.is_weak()
                || failure.tool.is_some()
                || failure.line >= hit.line
                || self.explain(failure)
        });
        let has_failed = has_failed || self.step.outcome == Outcome::Failed;
        let is_wanted = match place {
            Some(_) => !listed.iter().any(|own| own.is_in(self.step)),
            // A log that went on after it does not show that anything failed.
            None => listed.is_empty() && (has_failed || self.step.rest(&[&hit], self).is_empty()),
        };
        if is_wanted {
            listed.insert(place.unwrap_or(0), self.listed(hit));
        }
    }

    /// An error that another cause explains is a failure too, and not part of the explained one above it.
    fn add_later_hits(&self, listed: &mut Vec<Listed<'a>>) {
        for &cause in &self.causes {
            let places = || (0..listed.len()).filter(|&place| listed[place].is_in(self.step));
            let Some(last) = places().next_back() else { return };
            let alone = InStep { causes: vec![cause], ..*self };
            let Some(hit) = self.step.last_hit(&alone) else { continue };
            let is_apart = |failure: &Listed| {
                let own = failure.in_step();
                !own.kind.is_verdict() && own.line < hit.line && self.explain(own) && !alone.explain(own)
            };
            if places().all(|place| is_apart(&listed[place])) {
                listed.insert(last + 1, self.listed(hit));
            }
        }
    }

    /// While the step's last failure is unexplained, the rest would only distract.
    fn add_rest(&self, listed: &mut Vec<Listed<'a>>, causes: &[Cause]) {
        let places: Vec<usize> = (0..listed.len()).filter(|&place| listed[place].is_in(self.step)).collect();
        let reasons = places.iter().filter(|&&place| !listed[place].candidate.kind.is_postscript());
        let Some(&last) = reasons.max_by_key(|&&place| listed[place].in_step().line).or(places.last()) else {
            return;
        };
        let failures: Vec<&Candidate> = places.iter().map(|&place| listed[place].in_step()).collect();
        let rest = self.step.rest(&failures, self);
        if is_explained(&listed[last], causes) {
            let after = places[places.len() - 1] + 1;
            listed.splice(after..after, rest.into_iter().map(|failure| self.listed(failure)));
        } else {
            listed[last].beside = rest;
        }
    }
}

/// Where a runner does not mark a test's reason, another of its lines may be it.
fn add_rivals(listed: &mut Vec<Listed>, causes: &[Cause]) {
    for mut failure in std::mem::take(listed) {
        let rival = failure.candidate.rival.as_deref().cloned();
        if !is_explained(&failure, causes) {
            failure.beside.extend(rival);
            listed.push(failure);
            continue;
        }
        let alone = Listed { result: None, mention: None, ..failure.clone() };
        let rival = rival.map(|rival| Listed { candidate: Cow::Owned(rival), ..alone });
        listed.push(failure);
        listed.extend(rival.filter(|rival| !is_explained(rival, causes)));
    }
}

/// Prow repeats a step's output, and the jobs of a matrix fail alike.
fn drop_repeats(listed: &mut Vec<Listed>, causes: &[Cause]) {
    let mut seen = HashSet::new();
    listed.retain(|failure| {
        let explainers: Vec<bool> = causes.iter().map(|cause| cause.rule(failure).is_some()).collect();
        let is_first =
            seen.insert((failure.candidate.fingerprint(), failure.candidate.shown_test_id(), explainers));
        is_first || failure.result.is_some()
    });
}
