//! Counts how often one signature matches failing and passing runs.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Evidence, Problem, REPORT_SCHEMA, Report, Status};

/// A rule with a greater share of its matches in passing runs does not identify a failure.
const MOST_IN_PASSING: f64 = 0.10;

#[derive(Default, Serialize)]
pub struct Counts {
    pub runs: u64,
    pub matched: u64,
    pub inconclusive: u64,
    pub failing_runs: u64,
    pub matched_failing: u64,
    pub passing_runs: u64,
    pub matched_passing: u64,
}

#[derive(Serialize)]
pub struct Match {
    pub source: String,
    pub result: Option<String>,
    pub evidence: Option<Evidence>,
}

#[derive(Default, Serialize)]
pub struct Backtest {
    schema: u32,
    pub signature: String,
    #[serde(flatten)]
    pub all: Counts,
    /// By the `job` fact; runs without one are under the empty name.
    pub jobs: BTreeMap<String, Counts>,
    pub matches: Vec<Match>,
    pub warning: Option<String>,
    pub problems: Vec<Problem>,
}

impl Backtest {
    pub fn new(signature: &str) -> Self {
        Self { schema: REPORT_SCHEMA, signature: signature.to_owned(), ..Self::default() }
    }

    /// `report` comes from a catalog of that one signature.
    pub fn add(&mut self, report: Report) {
        let finding = report.findings.into_iter().next();
        let status = finding.as_ref().map(|finding| finding.status);
        let result = report.run.facts.get("result").map(|result| result.to_lowercase());
        let [is_match, has_failed, has_passed] = [
            status == Some(Status::Matched),
            result.as_deref() == Some("failed"),
            result.as_deref() == Some("passed"),
        ]
        .map(u64::from);
        for counts in [
            &mut self.all,
            self.jobs.entry(report.run.facts.get("job").cloned().unwrap_or_default()).or_default(),
        ] {
            counts.runs += 1;
            counts.matched += is_match;
            counts.inconclusive += u64::from(status == Some(Status::Inconclusive));
            counts.failing_runs += has_failed;
            counts.matched_failing += has_failed * is_match;
            counts.passing_runs += has_passed;
            counts.matched_passing += has_passed * is_match;
        }
        let source = report.run.source;
        self.problems.extend(report.problems.iter().map(|problem| {
            Problem::new(&format!("{source}: {}", problem.file), &problem.code, &problem.message)
        }));
        if is_match == 1 {
            self.matches.push(Match {
                source,
                result,
                evidence: finding.and_then(|finding| finding.evidence.into_iter().next()),
            });
        }
        let Counts { matched, matched_passing, .. } = self.all;
        self.warning = (matched_passing as f64 > MOST_IN_PASSING * matched as f64)
            .then(|| format!("{matched_passing} of {matched} matches are in passing runs, which is over 10%; narrow it, or make it a symptom"));
    }
}
