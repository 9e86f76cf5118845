//! Builds the report of a run from the matcher's decisions and the failures that were found.

use super::causes::Cause;
use super::collector::Collected;
use super::failures::{self, Circumstances, Listed};
use crate::failure::{self, MOST_TESTS};
use crate::matcher::{self, Decision, Scan};
use crate::model::{
    Facts, FailedTest, Failure, Finding, Kind, Problem, ProblemCode, Report, RunSummary, Status, Tests,
};
use crate::signature::Signature;
use crate::text::words::counted;

const NOTHING_SAYS_WHY: &str = "no log or test result of this run says why it failed";
/// Fewer findings than this for each thread are built sooner than a thread starts.
const FINDINGS_PER_THREAD: usize = 50;

/// A signature that matched or is inconclusive.
pub struct Decided<'a> {
    pub signature: &'a Signature,
    pub decision: Decision<'a>,
}

impl Decided<'_> {
    pub fn is_match(&self) -> bool {
        self.decision.verdict == matcher::Verdict::Matched
    }
}

pub fn build(
    source: String,
    scan: &Scan,
    collected: &Collected,
    decided: &[Decided],
    problems: Vec<Problem>,
    threads: usize,
) -> Report {
    let inventory = &scan.inventory;
    let has_passed = scan.facts.get("result").map(|result| result == "passed");
    let matched_causes = decided.iter().filter(|own| own.is_match() && own.signature.kind == Kind::Cause);
    let mut causes: Vec<Cause> = matched_causes.map(|own| Cause::new(own.signature, &own.decision)).collect();
    let circumstances = Circumstances {
        has_failed: has_passed == Some(false),
        has_cause: !causes.is_empty(),
        flakes: &inventory.tests.flakes,
    };
    let listed =
        if has_passed == Some(true) { Vec::new() } else { failures::list(collected, &circumstances) };
    let listed = without_needless_endings(listed, &causes);
    let logs = collected.logs.iter().map(|log| (log.source.id, log)).collect();
    for cause in &mut causes {
        cause.decide_recovery(&logs, &listed, has_passed);
    }

    let run = RunSummary {
        source,
        facts: scan.facts.clone(),
        files: inventory.files.len() as u64,
        bytes: inventory.bytes,
    };
    let mut report = Report::new(run);
    let threads = threads.min(decided.len() / FINDINGS_PER_THREAD);
    report.findings = crate::parallel::map(decided, threads, |own| finding(own, &causes, &scan.facts));
    report.failures = listed.iter().take(MOST_TESTS).map(|own| failure(own, &causes)).collect();
    if report.failures.is_empty() && circumstances.has_failed {
        report.failures.push(without_log(&report, scan));
    }
    report.tests = tests(scan, &listed, &causes);
    report.problems = problems;
    report.problems.extend(inventory.gaps.iter().map(|gap| gap.problem.clone()));
    report.problems.extend(decided.iter().filter_map(|own| own.decision.problem(own.signature)));
    report.problems.extend(unlisted_failures(collected, &listed));
    report.decide();
    report
}

/// A step's last lines are listed beside an earlier error so that a cause of that error cannot hide them.
/// While the error is unexplained, they would only distract.
fn without_needless_endings<'a>(mut listed: Vec<Listed<'a>>, causes: &[Cause]) -> Vec<Listed<'a>> {
    let mut doubted_steps = Vec::new();
    for failure in listed.iter().filter(|failure| failure.candidate.kind != failure::Kind::LastLines) {
        if !causes.iter().any(|cause| cause.explains(failure)) {
            doubted_steps.extend(failure.step.map(std::ptr::from_ref));
        }
    }
    listed.retain(|failure| {
        failure.candidate.kind != failure::Kind::LastLines
            || failure.step.is_none_or(|step| !doubted_steps.contains(&std::ptr::from_ref(step)))
    });
    listed
}

fn explainers(causes: &[Cause], explains: impl Fn(&Cause) -> bool) -> Vec<String> {
    causes.iter().filter(|cause| explains(cause)).map(|cause| cause.signature.id.clone()).collect()
}

fn failure(listed: &Listed, causes: &[Cause]) -> Failure {
    let step = listed.step.and_then(|step| step.name.as_deref());
    let mut failure = listed.candidate.to_failure(&listed.source.path, step);
    if let Some(line) = listed.source.line {
        (failure.line, failure.excerpt.line) = (line, line);
    }
    if let Some(result) = listed.result {
        let name = result.source.test.as_deref().map(failure::shown);
        *if result.is_wrapper { &mut failure.step } else { &mut failure.test } = name;
    }
    failure.explained_by = explainers(causes, |cause| cause.explains(listed));
    failure
}

/// A run that failed has a failure, even if all that it left is a cluster's logs, or nothing readable.
fn without_log(report: &Report, scan: &Scan) -> Failure {
    let causes: Vec<&Finding> = report.matched(Kind::Cause).collect();
    let first_file = scan.inventory.files.first().map_or(report.run.source.as_str(), |file| &file.path);
    let (file, line, text) = match causes.first().and_then(|cause| cause.evidence.first()) {
        Some(hit) => (hit.file.as_str(), hit.line, hit.text.as_str()),
        None => (first_file, 1, NOTHING_SAYS_WHY),
    };
    Failure {
        explained_by: causes.iter().map(|cause| cause.signature.clone()).collect(),
        ..failure::of_line(file, line, text)
    }
}

fn tests(scan: &Scan, listed: &[Listed], causes: &[Cause]) -> Tests {
    let by_stream: std::collections::HashMap<_, _> =
        listed.iter().filter_map(|own| Some((own.result?.source.id, own))).collect();
    let mut tests = scan.inventory.tests.clone();
    for (stream, test) in &scan.inventory.failures {
        let explained_by = match by_stream.get(stream) {
            Some(listed) => explainers(causes, |cause| cause.explains(listed)),
            None => {
                explainers(causes, |cause| !cause.is_recovered && cause.explains_test(*stream, &test.name))
            }
        };
        tests.failures.push(FailedTest { explained_by, ..test.clone() });
    }
    tests
}

fn unlisted_failures(collected: &Collected, listed: &[Listed]) -> Option<Problem> {
    let cut_log = collected.logs.iter().find(|log| log.steps.iter().any(|step| step.is_cut_short));
    let unlisted_result = collected.results.get(MOST_TESTS).map(|result| &result.source);
    let sources = [
        listed.get(MOST_TESTS).map(|failure| failure.source),
        unlisted_result,
        cut_log.map(|log| &log.source),
        collected.cut_short.as_ref(),
    ];
    let source = sources.into_iter().flatten().next()?;
    let message = format!(
        "only the run's first {} are listed, and the rest are left out",
        counted(MOST_TESTS, "failure")
    );
    Some(Problem::new(&source.path, ProblemCode::Limit.as_str(), message))
}

fn finding(Decided { signature, decision }: &Decided, causes: &[Cause], facts: &Facts) -> Finding {
    let reason = match &decision.verdict {
        matcher::Verdict::Inconclusive(reason) => Some(reason.clone()),
        _ => None,
    };
    Finding {
        signature: signature.id.clone(),
        title: signature.title.clone(),
        kind: signature.kind,
        status: if reason.is_some() { Status::Inconclusive } else { Status::Matched },
        recovered: causes.iter().any(|cause| cause.is_recovered && std::ptr::eq(cause.signature, *signature)),
        retry: signature.retry,
        fingerprint: signature.fingerprint.clone(),
        regression: reason.is_none() && signature.is_regression(facts),
        reason,
        labels: signature.labels.clone(),
        workaround: signature.workaround.clone(),
        bugs: signature.bugs.clone(),
        hits: decision.hits,
        evidence: decision.evidence.iter().map(|(clause, hit)| hit.to_evidence(*clause)).collect(),
    }
}
