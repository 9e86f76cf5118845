//! Makes the one list of a run's failures out of those of its logs and its results files.

use std::borrow::Cow;
use std::sync::Arc;

use super::collector::{Collected, FailedResult, Log};
use crate::failure::{Candidate, Kind, Outcome, Step};
use crate::input::Source;
use crate::model::TestId;

/// A failure, and where it was found.
#[derive(Clone)]
pub struct Listed<'a> {
    pub source: &'a Arc<Source>,
    pub step: Option<&'a Step>,
    pub candidate: Cow<'a, Candidate>,
    /// The same test in a results file.
    pub result: Option<&'a FailedResult>,
    /// The same test in a log, where that only names it.
    pub mention: Option<(&'a Arc<Source>, &'a Candidate)>,
    /// What else its step has, which is listed only once this is explained.
    pub beside: Vec<Candidate>,
}

/// What is known of a run before its failures are chosen.
pub struct Circumstances<'a> {
    pub has_failed: bool,
    pub has_cause: bool,
    /// The tests that results files call flaky.
    pub flakes: &'a [String],
}

impl<'a> Listed<'a> {
    fn new(source: &'a Arc<Source>, candidate: Cow<'a, Candidate>) -> Self {
        Self { source, step: None, candidate, result: None, mention: None, beside: Vec::new() }
    }

    pub fn in_log(log: &'a Log, step: &'a Step, candidate: Cow<'a, Candidate>) -> Self {
        Self { step: Some(step), ..Self::new(&log.source, candidate) }
    }

    pub fn in_results(result: &'a FailedResult) -> Self {
        Self { result: Some(result), ..Self::new(&result.source, Cow::Borrowed(&result.candidate)) }
    }

    pub fn is_in(&self, step: &Step) -> bool {
        self.step.is_some_and(|own| std::ptr::eq(own, step))
    }

    /// Whether it is only how a log ends, in a step that is not known to have failed.
    pub fn is_stand_in(&self) -> bool {
        !self.candidate.kind.is_sure() && self.step.is_some_and(|step| !step.may_have_ended_job())
    }

    /// As its step's log has it.
    pub fn in_step(&self) -> &Candidate {
        self.mention.map_or(&self.candidate, |(_, mention)| mention)
    }
}

/// The likeliest reason for the run's failure is first.
pub fn list<'a>(collected: &'a Collected, circumstances: &Circumstances) -> Vec<Listed<'a>> {
    let tests: Vec<&FailedResult> = collected.results.iter().filter(|result| !result.is_wrapper).collect();
    let mut listed = of_logs(&collected.logs, &tests);
    let flakes: Vec<TestId> = circumstances.flakes.iter().map(|name| TestId::new("", name)).collect();
    listed.retain(|failure| !is_flake(failure, &flakes, &tests));
    add_tests(&mut listed, &tests);
    if listed.iter().all(|failure| failure.candidate.kind.is_weak()) {
        let best = best_of_weak(listed.first().cloned(), collected, circumstances);
        listed.splice(..listed.len().min(1), best);
    }
    without_filled_tallies(listed)
}

/// What else the run has, which decides how far one log is believed.
struct Witnesses<'a> {
    has_failed_step: bool,
    tests: &'a [&'a FailedResult],
}

fn of_logs<'a>(logs: &'a [Log], tests: &[&FailedResult]) -> Vec<Listed<'a>> {
    let has_failed_step = logs.iter().flat_map(|log| &log.steps).any(|step| step.outcome == Outcome::Failed);
    let witnesses = Witnesses { has_failed_step, tests };
    let mut sure = Vec::new();
    let mut unsure = Vec::new();
    for (index, log) in logs.iter().enumerate() {
        for step in &log.steps {
            let is_where_it_failed =
                step.outcome == Outcome::Failed || step.outcome == Outcome::Last && !has_failed_step;
            let list = if is_where_it_failed { &mut sure } else { &mut unsure };
            for candidate in step.failures.iter().filter(|own| counts(own, step, index == 0, &witnesses)) {
                list.push(Listed::in_log(log, step, Cow::Borrowed(candidate)));
            }
        }
    }
    // Of several failed steps, one may have been allowed to fail. One that a tool reported on is likelier.
    sure.sort_by_key(|failure| {
        failure.step.is_some_and(|step| step.failures.iter().all(|own| own.tool.is_none()))
    });
    // A step that is not known to have failed stands first only if it has more to say.
    let says_nothing = sure.iter().all(|failure| failure.candidate.kind.is_weak());
    if says_nothing { [unsure, sure] } else { [sure, unsure] }.concat()
}

/// Whether a step's failure is one of the run. The less is known of how the step ended, the surer it must be.
fn counts(candidate: &Candidate, step: &Step, is_main_log: bool, witnesses: &Witnesses) -> bool {
    let kind = candidate.kind;
    match step.outcome {
        Outcome::Failed | Outcome::Last if kind.is_postscript() => true,
        Outcome::Failed => kind.is_sure() || !only_wraps_up(candidate, witnesses.tests),
        Outcome::Last if kind.is_weak() => false,
        Outcome::Last if step.failures.iter().any(|failure| failure.kind.is_sure()) => true,
        Outcome::Last if witnesses.has_failed_step || only_wraps_up(candidate, witnesses.tests) => false,
        Outcome::Last => is_main_log || candidate.is_at_end(),
        Outcome::Unknown => kind.is_verdict() || kind == Kind::Crash && candidate.is_at_end(),
        Outcome::Passed => false,
    }
}

/// Whether a step's last error is only its way of saying that these tests failed.
fn only_wraps_up(error: &Candidate, tests: &[&FailedResult]) -> bool {
    let is_vague = error.kind.is_weak() || error.sums_up();
    tests.iter().any(|test| is_vague || test.candidate.excerpt.text.contains(&error.message))
}

fn test_name(failure: &Listed) -> Option<TestId> {
    failure.candidate.test.as_deref().map(|name| TestId::new("", name))
}

fn is_flake(failure: &Listed, flakes: &[TestId], tests: &[&FailedResult]) -> bool {
    test_name(failure).is_some_and(|name| {
        flakes.iter().any(|flake| flake.may_be(&name)) && !tests.iter().any(|test| test.name.may_be(&name))
    })
}

/// A test that a log shows too is one failure. The others stand after the tests and compile errors of logs.
fn add_tests<'a>(listed: &mut Vec<Listed<'a>>, tests: &[&'a FailedResult]) {
    let names: Vec<Option<TestId>> = listed.iter().map(test_name).collect();
    let mut others = Vec::new();
    for &test in tests {
        let mut in_logs = listed.iter_mut().zip(&names);
        match in_logs.find(|(failure, name)| {
            failure.result.is_none() && name.as_ref().is_some_and(|name| name.may_be(&test.name))
        }) {
            Some((failure, _)) => {
                failure.result = Some(test);
                if let Cow::Borrowed(mention) = failure.candidate
                    && mention.kind != Kind::Test
                {
                    failure.mention = Some((failure.source, mention));
                    (failure.source, failure.candidate) = (&test.source, Cow::Borrowed(&test.candidate));
                }
            }
            None => others.push(Listed::in_results(test)),
        }
    }
    let place =
        listed.iter().rposition(|failure| failure.candidate.kind.is_verdict()).map_or(0, |last| last + 1);
    listed.splice(place..place, others);
}

/// For a run in which nothing is sure: the most telling of a failed step's ending, else of the endings of
/// its logs, and of the tests that stand for its steps.
fn best_of_weak<'a>(
    of_failed_step: Option<Listed<'a>>,
    collected: &'a Collected,
    circumstances: &Circumstances,
) -> Option<Listed<'a>> {
    let mut choices = match of_failed_step {
        Some(ending) => vec![ending],
        None => collected.logs.iter().filter_map(|log| ending(log, circumstances)).collect(),
    };
    choices.extend(collected.results.iter().filter(|result| result.is_wrapper).map(Listed::in_results));
    choices
        .into_iter()
        .min_by_key(|choice| (choice.candidate.kind.is_weak(), choice.candidate.kind == Kind::LastLines))
}

fn ending<'a>(log: &'a Log, circumstances: &Circumstances) -> Option<Listed<'a>> {
    let step = log.steps.last()?;
    let candidate = step.failures.first()?;
    let is_hint = step.outcome == Outcome::Last && candidate.kind != Kind::LastLines;
    let is_worth_showing = circumstances.has_failed || is_hint && !circumstances.has_cause;
    is_worth_showing.then(|| Listed::in_log(log, step, Cow::Borrowed(candidate)))
}

/// Results files may have the failed tests that a runner counted and its log does not show.
fn without_filled_tallies(mut listed: Vec<Listed>) -> Vec<Listed> {
    let mut unshown =
        listed.iter().filter(|own| own.step.is_none() && own.candidate.kind == Kind::Test).count();
    listed.retain(|failure| match failure.candidate.kind {
        Kind::Tally(unfound) if unfound <= unshown => {
            unshown -= unfound;
            false
        }
        _ => true,
    });
    listed
}
