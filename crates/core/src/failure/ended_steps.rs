//! The steps of a log that are over. A CI system may say only much later how one ended.

use super::candidate::Candidate;
use super::failed_tests::MOST_TESTS;
use super::line::Line;
use super::output::Wanted;
use super::sighting::Kind;
use super::step::{OpenStep, Outcome, Step};
use super::toolbox::Toolbox;
use super::wrap_ups::is_signal_exit;

/// Of more steps, the oldest that are not known to have failed are forgotten. No report lists more failures.
const MOST_STEPS: usize = MOST_TESTS;
/// Steps are read as late as memory allows, since the rest of the log shows that most of them do not matter.
const MOST_UNREAD_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct EndedSteps {
    /// Those that did not pass, as far as is known.
    steps: Vec<Step>,
    /// The latest that passed. The run may be known to have failed all the same.
    last_passed: Option<Step>,
    /// Output between a failed step and the next marker, where it has a sure failure.
    aftermaths: Vec<Step>,
    /// The errors that a retry got past, in any step.
    pub flakes: Vec<Candidate>,
    unread_bytes: usize,
}

impl EndedSteps {
    pub fn add(&mut self, step: OpenStep, outcome: Outcome, last_line: u64) {
        let outcome = if step.has_failed_by_error() { Outcome::Failed } else { outcome };
        let bytes = step.output.bytes();
        let may_have_flakes = step.output.may_have_flakes;
        let mut step = step.end(outcome, last_line);
        if may_have_flakes {
            step.read(Wanted::AnyReason);
            self.flakes.append(&mut step.flakes);
            self.flakes.truncate(MOST_TESTS);
        }
        if outcome == Outcome::Passed {
            self.last_passed = Some(step);
            return;
        }
        if self.steps.len() == MOST_STEPS {
            self.forget_one();
        }
        self.unread_bytes += bytes;
        if self.unread_bytes > MOST_UNREAD_BYTES {
            self.read_steps(Wanted::SureFailures);
            self.unread_bytes = 0;
        }
        self.steps.push(step);
    }

    pub fn add_aftermath(&mut self, output: OpenStep, last_line: u64) {
        let mut step = output.end(Outcome::Unknown, last_line);
        step.read(Wanted::SureFailures);
        if !step.failures.is_empty() && self.aftermaths.len() < MOST_STEPS {
            self.aftermaths.push(step);
        }
    }

    fn forget_one(&mut self) {
        let harmless = self.steps.iter_mut().position(|step| {
            step.outcome != Outcome::Failed && {
                step.read(Wanted::SureFailures);
                step.failures.is_empty()
            }
        });
        self.steps.remove(harmless.unwrap_or(MOST_STEPS - 1));
        self.steps[0].is_cut_short |= harmless.is_none();
    }

    fn read_steps(&mut self, of_unknown: Wanted) {
        for step in &mut self.steps {
            step.read(if step.outcome == Outcome::Unknown { of_unknown } else { Wanted::AnyReason });
        }
    }

    /// The latest step failed, as `marker` says.
    pub fn fail(&mut self, name: Option<&str>, marker: Line) {
        let step = self.latest_as_failed(marker);
        step.name = step.name.take().or(name.map(Into::into));
        if is_signal_exit(marker) {
            add_signal(step, marker);
        }
        if step.failures.is_empty() {
            let silence = Candidate::of_line(Kind::LastLines, marker.alone());
            step.failures.push(silence);
        }
    }

    /// The system ended the latest step for the reason on `marker`. That replaces any guess at why the step
    /// failed, unless it had failed already.
    pub fn stop(&mut self, marker: Line) {
        let step = self.latest_as_failed(marker);
        // The signal was the system's.
        let is_by_signal = step.failures.extract_if(.., |failure| failure.kind == Kind::Signal).count() > 0;
        if step.closing_rows.len() == 1 || is_by_signal {
            let unsure = step.failures.extract_if(.., |own| !own.kind.is_sure() && !own.kind.is_postscript());
            step.passed_over.extend(unsure.filter(|error| error.tool.is_some()));
        }
        step.is_stopped = true;
        step.failures.push(Candidate::of_line(Kind::Error, marker));
    }

    fn latest_as_failed(&mut self, marker: Line) -> &mut Step {
        let mut step = match self.steps.pop() {
            Some(step) => step,
            None => {
                OpenStep::new(&Toolbox::builtin(), None, marker.number).end(Outcome::Failed, marker.number)
            }
        };
        step.outcome = Outcome::Failed;
        step.read(Wanted::AnyReason);
        step.closing_rows.push(marker.number);
        step.transcript.add(marker);
        self.steps.push_mut(step)
    }

    /// Forgets the step that was said to have failed on this line.
    pub fn retry(&mut self, closing_row: u64) {
        self.steps.pop_if(|step| step.closing_rows.last() == Some(&closing_row));
    }

    /// The steps that did not pass. If all did, the last of them.
    pub fn finish(mut self, stops_at_failure: bool, of_unknown: Wanted) -> Vec<Step> {
        let has_failed = self.steps.iter().any(|step| step.outcome == Outcome::Failed);
        let last_passed_line = self.last_passed.as_ref().map_or(0, |step| *step.rows.end());
        if let Some(last) = self.steps.last_mut()
            && !has_failed
            && *last.rows.end() > last_passed_line
        {
            last.outcome = Outcome::Last;
        }
        if stops_at_failure {
            self.steps.retain(|step| step.outcome != Outcome::Unknown);
        }
        if self.steps.is_empty() {
            self.steps.extend(self.last_passed.take());
        }
        // Where nothing is sure, the report shows how the log ends.
        if let Some(last) = self.steps.last_mut() {
            last.read(Wanted::AnyReason);
        }
        self.read_steps(of_unknown);
        for step in self.steps.iter_mut().filter(|step| step.may_have_ended_job()) {
            step.name_unfinished_test();
        }
        self.steps.append(&mut self.aftermaths);
        self.steps
    }
}

/// It is one failure with the shell's own word for it, such as `Killed`, and none if the system sent it.
fn add_signal(step: &mut Step, exit: Line) {
    let is_shells_word = |own: &&mut Candidate| {
        own.kind == Kind::Crash && own.tool.as_deref() == Some("shell") && own.is_at_end()
    };
    if let Some(crash) = step.failures.iter_mut().find(is_shells_word) {
        crash.message_rows.push(exit.number..=exit.number);
    } else if !step.is_stopped && step.failures.iter().all(|own| own.kind != Kind::Signal) {
        step.failures.push(Candidate::of_line(Kind::Signal, exit.alone()));
    }
}
