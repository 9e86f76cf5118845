//! Builds the report of a run from the matcher's decisions and the failures that were found.

use std::collections::{HashMap, HashSet};

use super::causes::Cause;
use super::collector::{Collected, Log};
use super::failures::{self, Circumstances, Listed};
use super::{doubt, remaining};
use crate::failure::{self, Candidate, MOST_TESTS};
use crate::input::{Source, StreamId};
use crate::matcher::{self, Decision, Scan};
use crate::model::{
    Facts, FailedTest, Failure, Finding, Kind, Problem, ProblemCode, Report, Rule, RunResult, RunSummary,
    Status, Tests,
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
    mut collected: Collected,
    decided: &[Decided],
    problems: Vec<Problem>,
    threads: usize,
) -> Report {
    let inventory = &scan.inventory;
    let has_passed = RunResult::of(&scan.facts).map(|result| result == RunResult::Passed);
    let matched_causes = decided.iter().filter(|own| own.is_match() && own.signature.kind == Kind::Cause);
    let all: Vec<Cause> = matched_causes.map(|own| Cause::new(own.signature, &own.decision)).collect();
    let has_hit = |log: &Log| all.iter().any(|cause| cause.has_hit(log.source.id, &(0..=u64::MAX)));
    collected.logs.retain(|log| log.is_of_job || has_hit(log));
    let (fallbacks, mut causes): (Vec<Cause>, Vec<Cause>) =
        all.into_iter().partition(|own| own.signature.is_fallback);
    let list = |causes: &[Cause]| list_failures(&collected, causes, has_passed, &inventory.tests.flakes);
    let mut listed = list(&causes);
    for fallback in fallbacks {
        if listed.iter().any(|own| fallback.rule(own).is_some() && !remaining::is_explained(own, &causes)) {
            causes.push(fallback);
            listed = list(&causes);
        }
    }
    let logs = collected.logs.iter().map(|log| (log.source.id, log)).collect();
    for cause in &mut causes {
        cause.decide_recovery(&logs, &listed, has_passed);
    }

    let mut run = RunSummary {
        source,
        facts: scan.facts.clone(),
        files: inventory.files.len() as u64,
        bytes: inventory.bytes,
        digest: Some(format!("{:08x}", inventory.digest)),
    };
    run.add_project();
    let mut report = Report::new(run);
    let is_unneeded = |own: &Signature| {
        own.is_fallback && own.kind == Kind::Cause && !causes.iter().any(|cause| cause.signature.id == own.id)
    };
    let found: Vec<&Decided> = decided.iter().filter(|own| !is_unneeded(own.signature)).collect();
    let threads = threads.min(found.len() / FINDINGS_PER_THREAD);
    report.findings = crate::parallel::map(&found, threads, |own| finding(own, &causes, &scan.facts));
    report.failures = listed.iter().take(MOST_TESTS).map(|own| failure(own, &causes)).collect();
    if report.failures.is_empty() && has_passed == Some(false) {
        report.failures.push(without_log(&report, scan));
    }
    report.doubt = doubt::of_tests(&report.run, &collected, &listed);
    report.flakes = flakes(&collected);
    report.tests = tests(scan, &collected, &listed, &causes);
    report.problems = problems;
    report.problems.extend(inventory.gaps.iter().map(|gap| gap.problem.clone()));
    report.problems.extend(decided.iter().filter_map(|own| own.decision.problem(own.signature)));
    report.problems.extend(unlisted_failures(&collected, &listed));
    super::masking::mask_names(&mut report);
    report.decide();
    report
}

fn list_failures<'a>(
    collected: &'a Collected,
    causes: &[Cause],
    has_passed: Option<bool>,
    flakes: &[String],
) -> Vec<Listed<'a>> {
    if has_passed == Some(true) {
        return Vec::new();
    }
    let has_failed = has_passed == Some(false);
    let mut listed =
        failures::list(collected, &Circumstances { has_failed, has_cause: !causes.is_empty(), flakes });
    remaining::complete(&mut listed, &collected.logs, causes, has_failed);
    listed
}

fn failure(listed: &Listed, causes: &[Cause]) -> Failure {
    let step = listed.step.and_then(|step| step.name.as_deref());
    let mut failure = placed(&listed.candidate, listed.source, step);
    match listed.result {
        Some(result) if result.is_wrapper => failure.step = result.source.test.as_deref().map(failure::shown),
        // Some runners shorten a test's name and its error in their log.
        Some(result) if result.candidate.shown_test_id() != failure.test_id => {
            let whole = placed(&result.candidate, &result.source, None);
            (failure.test, failure.test_id, failure.fingerprint) =
                (whole.test, whole.test_id, whole.fingerprint);
        }
        _ => {}
    }
    failure.guess |= listed.is_stand_in();
    for cause in causes {
        if let Some(rule) = cause.rule(listed) {
            failure.explain(&cause.signature.id, Some(rule));
            failure.guess = false;
        }
    }
    let source = listed.mention.map_or(listed.source, |(log, _)| log);
    failure.beside = listed.beside.iter().map(|other| placed(other, source, step)).collect();
    failure
}

/// In a results file, a failure has the line of its test, and a name with its class.
fn placed(candidate: &Candidate, source: &Source, step: Option<&str>) -> Failure {
    let mut failure = candidate.to_failure(&source.path, step);
    if let Some(line) = source.line {
        (failure.line, failure.excerpt.line) = (line, line);
        if candidate.suite.as_ref().is_some_and(|class| !class.is_empty()) {
            failure.test = failure.test_id.clone();
        }
    }
    failure
}

/// A log and a results file may both have a flake. One that shows its error stands for one that does not.
fn flakes(collected: &Collected) -> Vec<Failure> {
    let mut flakes: Vec<Failure> =
        collected.flakes.iter().map(|(source, flake)| placed(flake, source, None)).collect();
    flakes.sort_by_key(|flake| flake.guess);
    let mut errors = HashSet::new();
    let mut tests = HashSet::new();
    flakes.retain(|flake| {
        let is_first = tests.insert(flake.test_id.clone());
        errors.insert((flake.fingerprint.clone(), flake.test_id.clone())) && (is_first || !flake.guess)
    });
    flakes
}

/// A run that failed has a failure, even if all that it left is a cluster's logs, or nothing readable.
fn without_log(report: &Report, scan: &Scan) -> Failure {
    let causes: Vec<&Finding> = report.matched(Kind::Cause).collect();
    let first_file = scan.inventory.files.first().map_or(report.run.source.as_str(), |file| &file.path);
    let (file, line, text) = match causes.first().and_then(|cause| cause.evidence.first()) {
        Some(hit) => (hit.file.as_str(), hit.line, hit.text.as_str()),
        None => (first_file, 1, NOTHING_SAYS_WHY),
    };
    let mut failure = Failure { guess: true, ..failure::of_line(file, line, text) };
    for cause in
        causes.iter().filter(|cause| cause.evidence.iter().any(|hit| hit.file == file && hit.line == line))
    {
        failure.explain(&cause.signature, Some(Rule::Message));
    }
    failure
}

fn tests(scan: &Scan, collected: &Collected, listed: &[Listed], causes: &[Cause]) -> Tests {
    let mut by_stream: HashMap<StreamId, Listed> =
        collected.results.iter().map(|result| (result.source.id, Listed::in_results(result))).collect();
    by_stream.extend(listed.iter().filter_map(|own| Some((own.result?.source.id, own.clone()))));
    let mut tests = scan.inventory.tests.clone();
    for (stream, test) in &scan.inventory.failures {
        let explains = |cause: &&Cause| {
            !cause.is_recovered && by_stream.get(stream).is_some_and(|own| cause.rule(own).is_some())
        };
        let explained_by = causes.iter().filter(explains).map(|cause| cause.signature.id.clone()).collect();
        let test_id = by_stream.get(stream).and_then(|own| own.result?.candidate.shown_test_id());
        tests.failures.push(FailedTest { explained_by, test_id, ..test.clone() });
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
    let most = counted(MOST_TESTS, "failure");
    let message = format!("only the run's first {most} are listed, and the rest are left out");
    Some(Problem::new(&source.path, ProblemCode::Limit.as_str(), message))
}

fn finding(Decided { signature, decision }: &Decided, causes: &[Cause], facts: &Facts) -> Finding {
    let reason = match &decision.verdict {
        matcher::Verdict::Inconclusive(reason) => Some(reason.clone()),
        _ => None,
    };
    let status = if reason.is_some() { Status::Inconclusive } else { Status::Matched };
    Finding {
        recovered: causes.iter().any(|cause| cause.is_recovered && std::ptr::eq(cause.signature, *signature)),
        reason,
        hits: decision.hits,
        evidence: decision.evidence.iter().map(|(clause, hit)| hit.to_evidence(*clause)).collect(),
        ..signature.finding(status, facts)
    }
}
