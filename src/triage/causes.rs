//! What a matched cause explains, and whether the job got past it.

use foldhash::HashMap;

use super::collector::Log;
use super::failures::Listed;
use crate::failure::{Kind, Outcome};
use crate::input::StreamId;
use crate::matcher::Decision;
use crate::signature::Signature;

pub struct Cause<'a> {
    pub signature: &'a Signature,
    /// The stream and line of its hits, in order. Of very many, the first and the last are here.
    hits: Vec<(StreamId, u64)>,
    pub is_recovered: bool,
}

impl<'a> Cause<'a> {
    pub fn new(signature: &'a Signature, decision: &Decision) -> Self {
        let mut hits = decision.rows.clone();
        hits.extend(decision.evidence.iter().map(|(_, hit)| (hit.source.id, hit.row)));
        hits.sort_unstable();
        Self { signature, hits, is_recovered: false }
    }

    fn first_hit_from(&self, stream: StreamId, row: u64) -> Option<u64> {
        let &(own_stream, own_row) = self.hits.get(self.hits.partition_point(|hit| *hit < (stream, row)))?;
        (own_stream == stream).then_some(own_row)
    }

    /// For a test of a results file.
    pub fn explains_test(&self, stream: StreamId, name: &str) -> bool {
        self.first_hit_from(stream, 0).is_some() || self.claims(name)
    }

    fn claims(&self, text: &str) -> bool {
        self.signature.explains.iter().any(|pattern| pattern.is_match(text))
    }

    fn explains_by_evidence(&self, failure: &Listed) -> bool {
        let has_hit = failure.places.iter().any(|(stream, rows)| {
            self.first_hit_from(*stream, *rows.start()).is_some_and(|row| rows.contains(&row))
        });
        let names = [Some(failure.candidate), failure.result.map(|result| &result.candidate)];
        has_hit
            || self.claims(&failure.candidate.text)
            || names.iter().flatten().flat_map(|own| &own.test).any(|name| self.claims(name))
    }

    pub fn explains(&self, failure: &Listed) -> bool {
        !self.is_recovered && (failure.is_silent() || self.explains_by_evidence(failure))
    }

    /// `result` is whether the run passed, if that is known.
    pub fn decide_recovery(
        &mut self,
        logs: &HashMap<StreamId, &Log>,
        failures: &[Listed],
        has_passed: Option<bool>,
    ) {
        let is_behind = |&(stream, row): &(StreamId, u64)| {
            logs.get(&stream).is_some_and(|log| {
                has_passed == Some(true) || got_past(log, row, failures, has_passed == Some(false))
            })
        };
        self.is_recovered = !failures.iter().any(|failure| self.explains_by_evidence(failure))
            && self.hits.iter().all(is_behind);
    }
}

/// Whether the step of this line passed, or went on and failed for another reason.
fn got_past(log: &Log, row: u64, failures: &[Listed], has_failed: bool) -> bool {
    let Some(step) =
        log.steps.iter().find(|step| step.rows.contains(&row) || step.closing_rows.contains(&row))
    else {
        return true;
    };
    let has_failed = has_failed || step.outcome == Outcome::Failed;
    let is_later_reason = |failure: &Listed| {
        let is_reason = has_failed || failure.candidate.kind != Kind::Guess;
        failure.step.is_some_and(|own| std::ptr::eq(own, step))
            && *failure.candidate.own.start() > row
            && is_reason
    };
    matches!(step.outcome, Outcome::Passed | Outcome::Unknown)
        || row < step.last_success
        || failures.iter().any(is_later_reason)
}
