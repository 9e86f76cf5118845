//! Answers "why did it not match?", clause by clause.

use std::fmt;

use bugsig_core::matcher::{Decision, Hit, Scan, Verdict};
use bugsig_core::model::{Evidence, Problem, REPORT_SCHEMA};
use bugsig_core::signature::{Clause, Form, Signature};
use bugsig_core::{Error, Run, Triage};
use serde::Serialize;

use super::nearest::{self, Miss};

const SAMPLE_HITS: usize = 3;

#[derive(Serialize)]
pub struct Explanation {
    pub schema: u32,
    pub signature: String,
    pub status: SignatureState,
    pub reason: Option<String>,
    pub clauses: Vec<ClauseResult>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct ClauseResult {
    pub clause: usize,
    pub description: String,
    pub result: ClauseState,
    /// Before any join.
    pub hits: u64,
    pub evidence: Vec<Evidence>,
    pub nearest: Option<Miss>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SignatureState {
    Matched,
    Inconclusive,
    #[serde(rename = "not matched")]
    NotMatched,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClauseState {
    Holds,
    Fails,
    Undecided,
    #[serde(rename = "not reached")]
    NotReached,
}

impl fmt::Display for SignatureState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl fmt::Display for ClauseState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Explains the signature at `index`. The run is read again if a clause has no hit, to find what came closest.
pub fn explain(
    triage: &Triage,
    index: usize,
    run: &dyn Fn() -> Result<Run, Error>,
    options: &bugsig_core::Options,
) -> Result<Explanation, Error> {
    let signature = &triage.catalog().signatures[index];
    if signature.is_label() {
        let id = &signature.id;
        let fingerprints = signature.fingerprints.join(", ");
        return Err(Error::Invalid(format!(
            "`{id}` is a label and has no clauses; it explains {fingerprints}, and `bugsig scan` shows a run's fingerprints"
        )));
    }
    let scan = triage.read(run()?, options)?;
    let decision = triage.matcher.decide(index, &scan, options);
    let mut clauses = Vec::new();
    for (position, clause) in signature.clauses.iter().enumerate() {
        let (hits, first_hits) = triage.matcher.hits(index, position, &scan);
        let result = state_of(position, &decision);
        let nearest = match (result, &decision.near_miss) {
            (ClauseState::Fails, Some((hit, why))) => {
                Some(Miss { evidence: hit.to_evidence(position), why: why.clone() })
            }
            (ClauseState::Fails | ClauseState::Undecided, _) if hits == 0 && !clause.negated => {
                nearest::find(clause, position, run()?, options)
            }
            _ => None,
        };
        let evidence = sample(position, &decision, first_hits);
        let description = describe(clause);
        clauses.push(ClauseResult { clause: position, description, result, hits, evidence, nearest });
    }
    let (status, reason) = status_and_reason(signature, &decision.verdict, &scan);
    let problems = scan.inventory.gaps.iter().map(|gap| gap.problem.clone()).collect();
    Ok(Explanation {
        schema: REPORT_SCHEMA,
        signature: signature.id.clone(),
        status,
        reason,
        clauses,
        problems,
    })
}

fn status_and_reason(
    signature: &Signature,
    verdict: &Verdict,
    scan: &Scan,
) -> (SignatureState, Option<String>) {
    match verdict {
        Verdict::Matched => (SignatureState::Matched, None),
        Verdict::Inconclusive(reason) => (SignatureState::Inconclusive, Some(reason.clone())),
        Verdict::NotMatched(clause) => (SignatureState::NotMatched, Some(format!("clause {clause} fails"))),
        Verdict::OutOfScope => {
            let reason = signature.ruled_out_by(&scan.facts).map(|scope| {
                let fact = &scope.fact;
                let allowed = scope.values.join(" or ");
                format!("the run's {fact} is {}, and the signature applies to {allowed}", scan.facts[fact])
            });
            (SignatureState::NotMatched, reason)
        }
    }
}

fn state_of(position: usize, decision: &Decision) -> ClauseState {
    let (stopped_at, state_there) = match (&decision.verdict, decision.undecided_clause) {
        (Verdict::OutOfScope, _) => return ClauseState::NotReached,
        (Verdict::NotMatched(clause), _) => (*clause, ClauseState::Fails),
        (Verdict::Inconclusive(_), Some(clause)) => (clause, ClauseState::Undecided),
        _ => return ClauseState::Holds,
    };
    match position.cmp(&stopped_at) {
        std::cmp::Ordering::Less => ClauseState::Holds,
        std::cmp::Ordering::Equal => state_there,
        std::cmp::Ordering::Greater => ClauseState::NotReached,
    }
}

/// Hits that take part in the match, or else the clause's first ones.
fn sample(position: usize, decision: &Decision, first_hits: &[Hit]) -> Vec<Evidence> {
    let mut hits: Vec<&Hit> =
        decision.evidence.iter().filter(|(own, _)| *own == position).map(|(_, hit)| *hit).collect();
    if hits.is_empty() {
        hits.extend(first_hits);
    }
    hits.iter().take(SAMPLE_HITS).map(|hit| hit.to_evidence(position)).collect()
}

fn describe(clause: &Clause) -> String {
    let mut forms: Vec<String> = clause.branches.iter().map(|branch| describe_form(&branch.form)).collect();
    forms.dedup();
    format!("{}{}", if clause.negated { "not " } else { "" }, forms.join(" or "))
}

fn describe_form(form: &Form) -> String {
    match form {
        Form::Line(pattern) => format!("{}: {}", pattern.syntax.key(), pattern.source),
        Form::Failure(form) => format!("failure: {}", form.message.source),
        Form::Test { name, flaky: true } => format!("flaky test: {}", name.source),
        Form::Test { name, flaky: false } => format!("failed test: {}", name.source),
        Form::Object(form) => format!("object: {}", form.kind),
    }
}
