//! Counts how often one signature matches failing and passing runs.

use std::collections::BTreeMap;

use bugsig_core::model::{Evidence, Problem, REPORT_SCHEMA, Report, Status};
use serde::Serialize;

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

impl Counts {
    fn add(&mut self, status: Option<Status>, result: Option<&str>) {
        let matched = u64::from(status == Some(Status::Matched));
        self.runs += 1;
        self.matched += matched;
        self.inconclusive += u64::from(status == Some(Status::Inconclusive));
        if result == Some("failed") {
            self.failing_runs += 1;
            self.matched_failing += matched;
        } else if result == Some("passed") {
            self.passing_runs += 1;
            self.matched_passing += matched;
        }
    }
}

#[derive(Serialize)]
pub struct MatchedRun {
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
    pub matches: Vec<MatchedRun>,
    /// How many of the runs are recorded ones of which some or all text was not kept.
    pub partly_kept: u64,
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
        let job = report.run.facts.get("job").cloned().unwrap_or_default();
        self.all.add(status, result.as_deref());
        self.jobs.entry(job).or_default().add(status, result.as_deref());
        let source = report.run.source;
        for mut problem in report.problems {
            problem.file = format!("{source}: {}", problem.file);
            self.problems.push(problem);
        }
        if status == Some(Status::Matched) {
            let evidence = finding.and_then(|finding| finding.evidence.into_iter().next());
            self.matches.push(MatchedRun { source, result, evidence });
        }
        let Counts { matched, matched_passing, .. } = self.all;
        self.warning = (matched_passing as f64 > MOST_IN_PASSING * matched as f64).then(|| {
            format!("{matched_passing} of {matched} matches are in passing runs, which is over 10%; narrow it, or make it a symptom")
        });
    }
}
