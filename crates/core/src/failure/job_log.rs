//! Splits a job's log into steps as it streams by, and finds the failures of those that did not pass.

use std::ops::Range;
use std::sync::Arc;

use super::candidate::Candidate;
use super::cues::{Cue, CueFinder};
use super::ended_steps::EndedSteps;
use super::line::Line;
use super::output::Wanted;
use super::step::{OpenStep, Outcome, Step};
use super::steps::{Marker, PROMPT, System};
use super::toolbox::{Owner, Toolbox};
use crate::log::structured;

/// What the lines that arrive now are.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The output of a step that the system will report on.
    Step,
    /// Any other output of the job.
    Stage,
    Echo,
    /// What follows a failed step before any other marker. Only logs that were joined have much here.
    Aftermath,
    CleanUp,
}

pub struct JobLog {
    toolbox: Arc<Toolbox>,
    system: Option<&'static System>,
    phase: Phase,
    open: OpenStep,
    /// Whether the open step is a command. One that prints nothing is a step all the same.
    is_command: bool,
    ended: EndedSteps,
}

impl JobLog {
    pub fn new(toolbox: Arc<Toolbox>) -> Self {
        Self {
            system: None,
            phase: Phase::Stage,
            open: OpenStep::new(&toolbox, None, 1),
            is_command: false,
            ended: EndedSteps::default(),
            toolbox,
        }
    }

    /// Takes the log's next whole lines, without escapes. `finder` must be that of its toolbox.
    pub fn push(&mut self, finder: &mut CueFinder, text: &str, first_line: u64) {
        let text = &*structured::unwrapped(text);
        let (markers, cues): (Vec<Cue>, Vec<Cue>) =
            finder.find(text).into_iter().partition(|cue| matches!(cue.owner, Owner::System(_)));
        let mut line = Line::at(text, 0, first_line);
        let mut taken = 0;
        self.open.output.skip_to(first_line);
        for cue in markers {
            let Owner::System(system) = cue.owner else { continue };
            if cue.position < taken {
                continue;
            }
            line = line.forward_to(cue.position);
            let Some(marker) = (system.marker)(line).filter(|marker| self.heeds(system, marker)) else {
                continue;
            };
            let is_output = matches!(marker, Marker::Error);
            self.take(text, taken..if is_output { line.after() } else { line.start }, &cues);
            taken = line.after();
            let opens_step = matches!(marker, Marker::Step(_) | Marker::EchoedStep(_));
            if system.name != PROMPT.name
                && (opens_step || self.system.is_none_or(|own| !own.stops_at_failure))
            {
                self.system = Some(system);
            }
            self.follow(marker, line);
        }
        self.take(text, taken..text.len(), &cues);
    }

    /// A job may print another system's log, or a line that only looks like a marker.
    ///
    /// Within a step of GitHub's, Jenkins' `Finished: FAILURE` is output. Between steps it is heeded.
    fn heeds(&self, system: &System, marker: &Marker) -> bool {
        let is_own = self.system.is_some_and(|own| own.name == system.name);
        let is_in_step = matches!(self.phase, Phase::Step | Phase::Echo);
        if !is_own && (system.is_ambiguous || is_in_step) {
            return false;
        }
        if system.name == PROMPT.name && self.system.is_some_and(|own| !own.shows_prompts) {
            return false;
        }
        match marker {
            Marker::Output { .. } => self.phase == Phase::Echo,
            Marker::Command(_) => self.phase == Phase::Stage,
            Marker::Error => self.phase != Phase::Echo,
            _ => true,
        }
    }

    fn take(&mut self, text: &str, range: Range<usize>, cues: &[Cue]) {
        if matches!(self.phase, Phase::Step | Phase::Stage | Phase::Aftermath) && !range.is_empty() {
            let first = cues.partition_point(|cue| cue.position < range.start);
            let end = cues.partition_point(|cue| cue.position < range.end);
            self.open.output.push(&text[range.clone()], &cues[first..end], range.start);
        }
    }

    fn follow(&mut self, marker: Marker, line: Line) {
        let same_name = self.open.name.clone();
        match marker {
            Marker::Step(name) => self.start(Outcome::Passed, Phase::Step, Some(name.into()), line),
            Marker::EchoedStep(name) => self.start(Outcome::Passed, Phase::Echo, Some(name.into()), line),
            Marker::Echo => self.phase = Phase::Echo,
            Marker::Output { is_script } => {
                self.open =
                    OpenStep { is_script, ..OpenStep::new(&self.toolbox, same_name, number_after(line)) };
                self.phase = Phase::Step;
            }
            Marker::Stage(name) => self.start(Outcome::Unknown, Phase::Stage, Some(name.into()), line),
            Marker::Command(name) => {
                self.start(Outcome::Unknown, Phase::Stage, name.map(Into::into).or(same_name), line);
                self.is_command = true;
            }
            Marker::Error if !self.is_past_steps() => self.open.has_error = true,
            Marker::Error | Marker::Stopped => {
                self.end_as_failed(line);
                self.ended.stop(line);
            }
            Marker::Failed(name) => {
                self.end_as_failed(line);
                self.ended.fail(name, line);
            }
            Marker::Passed => self.start(Outcome::Passed, Phase::CleanUp, None, line),
            Marker::Retry => {
                self.ended.retry(line.number.saturating_sub(1));
                (self.open, self.phase) =
                    (OpenStep::new(&self.toolbox, same_name, number_after(line)), Phase::Stage);
            }
            Marker::CleanUp => self.start(Outcome::Unknown, Phase::CleanUp, None, line),
        }
    }

    fn is_past_steps(&self) -> bool {
        matches!(self.phase, Phase::Aftermath | Phase::CleanUp)
    }

    fn end_as_failed(&mut self, marker: Line) {
        let phase = if self.phase == Phase::CleanUp { Phase::CleanUp } else { Phase::Aftermath };
        self.start(Outcome::Failed, phase, None, marker);
    }

    /// Ends the open step with `outcome`, and opens the next after `marker`.
    fn start(&mut self, outcome: Outcome, phase: Phase, name: Option<String>, marker: Line) {
        self.end(OpenStep::new(&self.toolbox, name, number_after(marker)), outcome, marker.number);
        (self.phase, self.is_command) = (phase, phase != Phase::Stage);
    }

    fn end(&mut self, next: OpenStep, outcome: Outcome, last_line: u64) {
        let step = std::mem::replace(&mut self.open, next);
        let is_silent_command = self.is_command && outcome != Outcome::Passed;
        if self.phase == Phase::Aftermath {
            self.ended.add_aftermath(step, last_line);
        } else if self.phase != Phase::CleanUp && (is_silent_command || step.output.end().is_some()) {
            self.ended.add(step, outcome, last_line);
        }
    }

    /// Whether it has the markers of a CI system.
    pub fn is_marked(&self) -> bool {
        self.system.is_some()
    }

    /// The steps that did not pass, or if all did the last of them; and the errors that a retry got past.
    ///
    /// Of a step that the job went on from, only a sure failure can be one of the run's.
    pub fn finish(self) -> (Vec<Step>, Vec<Candidate>) {
        self.finish_with(Wanted::SureFailures)
    }

    /// Only those errors, for a run that passed.
    pub fn into_flakes(mut self) -> Vec<Candidate> {
        self.end(OpenStep::new(&self.toolbox, None, 0), Outcome::Passed, u64::MAX);
        self.ended.flakes
    }

    /// `of_unknown` is what to look for in the steps whose outcome is unknown.
    pub(super) fn finish_with(mut self, of_unknown: Wanted) -> (Vec<Step>, Vec<Candidate>) {
        self.is_command = false;
        self.end(OpenStep::new(&self.toolbox, None, 0), Outcome::Unknown, u64::MAX);
        let flakes = std::mem::take(&mut self.ended.flakes);
        (self.ended.finish(self.system.is_some_and(|system| system.stops_at_failure), of_unknown), flakes)
    }
}

/// GitLab's and Travis' markers share their line with the text that follows.
fn number_after(marker: Line) -> u64 {
    marker.forward_to(marker.after()).number
}
