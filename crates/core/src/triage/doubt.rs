//! Whether a run's failed tests are all that is wrong with it. A quarantine needs to be sure of that.

use super::collector::Collected;
use super::failures::Listed;
use crate::failure::{self, Step};
use crate::model::{Fact, RunSummary};

const NO_END: &str = "the output does not end with the summary of a test runner that bugsig knows; let the runner \
                      print its summary, and run nothing after it";

/// Results files alone are taken at their word. A log must show that its runner came to an end.
pub fn of_tests(run: &RunSummary, collected: &Collected, listed: &[Listed]) -> Option<String> {
    let tests: Vec<&Listed> = listed.iter().filter(|own| own.candidate.kind.is_test()).collect();
    if tests.is_empty() {
        return None;
    }
    let steps: Vec<&Step> =
        collected.logs.iter().flat_map(|log| &log.steps).filter(|step| step.may_have_ended_job()).collect();
    let in_command =
        run.fact(Fact::ExitStatus).and_then(|status| failure::stop_of_command(&run.source, status));
    if let Some(stop) = steps.iter().find_map(|step| step.progress.stop).or(in_command) {
        return Some(stop.reason().to_owned());
    }
    if tests.iter().all(|test| test.step.is_none()) {
        let main = steps.first()?;
        return if main.ends_with_tests() { earlier_error(main, u64::MAX) } else { Some(NO_END.to_owned()) };
    }
    for step in collected.logs.iter().flat_map(|log| &log.steps) {
        let own = || tests.iter().filter(|test| test.is_in(step)).map(|test| test.in_step());
        let first = own().flat_map(|test| &test.reach).map(|rows| *rows.start()).min();
        let Some((first, last)) = first.zip(own().map(|test| test.line).max()) else { continue };
        if !step.has_finished_tests(last) {
            return Some(NO_END.to_owned());
        }
        if let Some(line) = step.unread_count() {
            return Some(format!(
                "line {line} counts other failures; run the tests in a command of their own"
            ));
        }
        if let Some(reason) = earlier_error(step, first) {
            return Some(reason);
        }
    }
    None
}

fn earlier_error(step: &Step, first_failure: u64) -> Option<String> {
    let line = step.error_before_tests(first_failure)?;
    Some(format!("line {line} is an error from before the tests; run the tests in a command of their own"))
}
