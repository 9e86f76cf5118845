//! What a matched cause explains and by which rule, and whether the job got past it.

use foldhash::HashMap;

use super::collector::Log;
use super::failures::Listed;
use crate::failure::{self, Candidate, Kind, Outcome, Rows, Step};
use crate::input::StreamId;
use crate::matcher::{Decision, Hit};
use crate::model::Rule;
use crate::signature::Signature;

/// How many lines from a hit its signature's `retold_as` holds.
const NEAR: u64 = 12;

pub struct Cause<'a> {
    pub signature: &'a Signature,
    /// A sample of its hits, with their text.
    evidence: Vec<&'a Hit>,
    /// The stream and line of its hits, in order. Of very many, the first and the last are here.
    hits: Vec<(StreamId, u64)>,
    pub is_recovered: bool,
}

impl<'a> Cause<'a> {
    pub fn new(signature: &'a Signature, decision: &'a Decision) -> Self {
        let proving = decision.evidence.iter().filter(|(clause, _)| !signature.clauses[*clause].is_context);
        let evidence: Vec<&Hit> = proving.map(|(_, hit)| *hit).collect();
        let mut hits = decision.rows.clone();
        hits.extend(evidence.iter().map(|hit| (hit.source.id, hit.row)));
        hits.sort_unstable();
        Self { signature, evidence, hits, is_recovered: false }
    }

    pub fn has_hit(&self, stream: StreamId, rows: &Rows) -> bool {
        let next = self.hits.get(self.hits.partition_point(|hit| *hit < (stream, *rows.start())));
        next.is_some_and(|(own, row)| *own == stream && rows.contains(row))
    }

    /// The rule by which it explains the failure. Standing close to it is none.
    pub fn rule(&self, failure: &Listed) -> Option<Rule> {
        if failure.is_stand_in() {
            return None;
        }
        let in_results = || {
            let result = failure.result?;
            let rule = self.rule_in(result.source.id, None, &result.candidate)?;
            // A results file may have a namesake of the log's test.
            let is_same_message = result.candidate.excerpt.text.contains(&failure.candidate.message);
            (rule != Rule::Message || is_same_message).then_some(rule)
        };
        let in_mention = || failure.mention.and_then(|(log, mention)| self.rule_in(log.id, None, mention));
        let step = failure.step.filter(|_| failure.mention.is_none());
        self.rule_in(failure.source.id, step, &failure.candidate).or_else(in_results).or_else(in_mention)
    }

    /// For a failure of a log's `step`, or of a test's own stream.
    pub fn rule_in(&self, stream: StreamId, step: Option<&Step>, failure: &Candidate) -> Option<Rule> {
        // A `test` clause has its hit before a test's first line.
        let heading = if stream.part > 0 { 0 } else { *failure.own.start() };
        if failure.message_rows.iter().any(|rows| self.has_hit(stream, rows)) {
            Some(Rule::Message)
        } else if (stream.part > 0 || failure.is_named_first) && self.has_hit(stream, &(heading..=heading)) {
            Some(Rule::Test)
        } else if failure.test.iter().chain([&failure.text]).any(|text| self.claims(text)) {
            Some(Rule::Explains)
        } else {
            let step = step.filter(|_| !failure.kind.is_verdict())?;
            self.is_retold(stream, step, failure.line, &failure.text).then_some(Rule::Retold)
        }
    }

    pub fn claims(&self, text: &str) -> bool {
        self.signature.explains.iter().any(|pattern| pattern.is_match(text))
    }

    /// Whether the line at `row` tells again of a hit that its step did not get past.
    ///
    /// After a hit on `Could not resolve host: github.com`, the line `error: failed to clone github.com/a/b` names
    /// what could not be fetched. An unrelated `error: lock file is stale` on that same line would not.
    pub fn is_retold(&self, stream: StreamId, step: &Step, row: u64, text: &str) -> bool {
        let standing = (step.last_success + 1).max(*step.rows.start())..=*step.rows.end();
        let near = row.saturating_sub(NEAR).max(*standing.start())..=(row + NEAR).min(*standing.end());
        if self.has_hit(stream, &near) && self.signature.retold_as.iter().any(|own| own.is_match(text)) {
            return true;
        }
        self.evidence
            .iter()
            .filter(|hit| hit.source.id == stream && standing.contains(&hit.row))
            .any(|hit| failure::retells(&hit.text, text))
    }

    /// `has_passed` is whether the run passed, if that is known.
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
        self.is_recovered =
            failures.iter().all(|failure| self.rule(failure).is_none()) && self.hits.iter().all(is_behind);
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
        let is_reason = has_failed || failure.candidate.kind != Kind::ErrorLine;
        failure.is_in(step) && *failure.in_step().own.start() > row && is_reason
    };
    !step.may_have_ended_job() || row < step.last_success || failures.iter().any(is_later_reason)
}
