//! Labels: signatures that explain the failures with their fingerprints, and no others.
//!
//! They need only the report, so a recorded run gets them just as a new one does.

use std::collections::HashMap;

use crate::model::{Evidence, Failure, Report, Rule, Status};
use crate::signature::Signature;

const MOST_EVIDENCE: usize = 100;

/// Applies those of `signatures` that are labels, as they are now.
pub fn apply(report: &mut Report, signatures: &[Signature]) {
    let mut by_fingerprint: HashMap<&str, Vec<&Signature>> = HashMap::new();
    for label in signatures.iter().filter(|signature| signature.is_label()) {
        report.remove_finding(&label.id);
        if label.ruled_out_by(&report.run.facts).is_some() {
            continue;
        }
        for fingerprint in &label.fingerprints {
            by_fingerprint.entry(fingerprint).or_default().push(label);
        }
    }
    // The list grows, since an explained failure brings in those beside it.
    let mut index = 0;
    while let Some(failure) = report.failures.get(index) {
        for label in by_fingerprint.get(failure.fingerprint.as_str()).into_iter().flatten() {
            explain(report, index, label);
        }
        index += 1;
    }
    report.findings.sort_by_key(|finding| (finding.status, finding.kind));
    report.decide();
}

fn explain(report: &mut Report, index: usize, label: &Signature) {
    let failure = &mut report.failures[index];
    failure.explain(&label.id, Some(Rule::Label));
    for test in &mut report.tests.failures {
        let is_same_test = test.test_id.is_some() && test.test_id == failure.test_id;
        if is_same_test && !test.explained_by.contains(&label.id) {
            test.explained_by.push(label.id.clone());
        }
    }
    let hit = evidence(failure);
    let mut beside = std::mem::take(&mut failure.beside);
    beside.retain(|other| !report.failures.iter().any(|own| own.is_same_as(other)));
    report.failures.splice(index + 1..index + 1, beside);

    let finding = match report.findings.iter().position(|finding| finding.signature == label.id) {
        Some(place) => &mut report.findings[place],
        None => report.findings.push_mut(label.finding(Status::Matched, &report.run.facts)),
    };
    finding.hits += 1;
    if finding.evidence.len() < MOST_EVIDENCE {
        finding.evidence.push(hit);
    }
}

fn evidence(Failure { file, line, text, .. }: &Failure) -> Evidence {
    let span = 0..text.chars().count();
    let captures = Default::default();
    Evidence { file: file.clone(), line: *line, text: text.clone(), clause: 0, captures, span }
}
