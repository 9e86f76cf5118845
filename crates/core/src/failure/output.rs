//! One step's output, read by the extractors in batches, so that memory does not grow with the log.

use std::sync::Arc;

use super::candidate::Candidate;
use super::cues::Cue;
use super::failed_tests::FailedTests;
use super::general;
use super::line::{Line, REACH_BYTES, Rows};
use super::ranking::Evidence;
use super::sighting::{Kind, Sighting};
use super::toolbox::{Owner, Toolbox};
use super::tools::{extractors, task_runners};
use super::unfinished::unfinished_test;
use crate::log::line::newlines;

/// A shorter step is read when it ends, and not at all if it passed.
const BATCH_BYTES: usize = 2 << 20;
/// How many of a step's last lines go to the extractors that have no cues.
const ENDING_LINES: usize = 400;
/// Only the last few crashes and errors can be what a step ended with.
const MOST_ERRORS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    AnyReason,
    /// Failed tests, errors in the code and crashes. A step with none of them is read far sooner.
    SureFailures,
}

pub struct Output {
    toolbox: Arc<Toolbox>,
    text: String,
    /// The number of the first line of `text`.
    first_line: u64,
    next_line: u64,
    /// Those that have not been read yet, with their positions in `text`.
    cues: Vec<Cue>,
    found: Found,
    /// Whether it has a cue of an extractor that tells of retries.
    pub may_have_flakes: bool,
}

#[derive(Default)]
struct Found {
    tests: FailedTests,
    evidence: Evidence,
    /// The lines up to this one belong to a failure that was already read.
    claimed: u64,
    has_sure_failure: bool,
}

impl Output {
    pub fn new(toolbox: Arc<Toolbox>, first_line: u64) -> Self {
        let (text, cues, found) = Default::default();
        Self { toolbox, text, first_line, next_line: first_line, cues, found, may_have_flakes: false }
    }

    /// Takes whole lines, and their cues with positions from `origin` on.
    pub fn push(&mut self, lines: &str, cues: &[Cue], origin: usize) {
        let start = self.text.len();
        self.cues.extend(cues.iter().map(|cue| Cue { position: start + cue.position - origin, ..*cue }));
        self.may_have_flakes |= cues.iter().any(|cue| self.toolbox.finds_flakes(cue.owner));
        self.text.push_str(lines);
        self.next_line += newlines(lines.as_bytes());
        if self.text.len() > BATCH_BYTES {
            let unread = self.line_start(self.text.len() - REACH_BYTES);
            let later = self.cues.split_off(self.cues.partition_point(|cue| cue.position < unread));
            self.read(Wanted::AnyReason);
            self.cues = later;
            self.forget(self.line_start(unread.saturating_sub(REACH_BYTES)));
        }
    }

    /// Adds blank lines, if lines before this one were not given.
    pub fn skip_to(&mut self, line: u64) {
        let missing = line.saturating_sub(self.next_line).min(REACH_BYTES as u64);
        if self.text.is_empty() {
            self.first_line = line.max(self.next_line);
        } else {
            self.push(&"\n".repeat(missing as usize), &[], 0);
            self.first_line += line.saturating_sub(self.next_line);
        }
        self.next_line = line.max(self.next_line);
    }

    /// The start of the first line at or after `position`.
    fn line_start(&self, position: usize) -> usize {
        memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[position..])
            .map_or(self.text.len(), |end| position + end + 1)
    }

    fn forget(&mut self, length: usize) {
        self.first_line += newlines(&self.text.as_bytes()[..length]);
        self.text.drain(..length);
        self.cues.retain(|cue| cue.position >= length);
        self.cues.iter_mut().for_each(|cue| cue.position -= length);
    }

    /// The last line that is not blank.
    pub fn end(&self) -> Option<Line<'_>> {
        let last = Line::at(&self.text, self.text.len(), self.next_line);
        last.backwards().find(|line| !line.is_blank())
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn finish(mut self, wanted: Wanted) -> Evidence {
        self.add_cues_of_ending();
        self.read(wanted);
        if !self.found.has(wanted) {
            return Evidence::default();
        }
        let mut evidence = std::mem::take(&mut self.found.evidence);
        if let Some(end) = self.end() {
            let mut tasks = task_runners::failed_tasks(end);
            let end_of_task = tasks.ends.pop_if(|_| tasks.have_ended_step);
            evidence.earlier_tasks = reasons_of_tasks(&tasks.ends);
            let failed = end_of_task.unwrap_or(end);
            evidence.end_of_task = end_of_task.map(|line| line.number);
            evidence.last_error = general::last_error(failed).map(|sighting| Candidate::new(&sighting));
            evidence.last_success = general::last_success(failed).map_or(0, |line| line.number);
            evidence.last_words = Some(Candidate::new(&general::last_words(failed)));
            evidence.transcript.add_ending(&self.text, end);
            evidence.unfinished = unfinished_test(end).map(|sighting| Candidate::new(&sighting));
        }
        evidence.last_success = evidence.last_success.max(self.found.tests.last_rerun);
        evidence.is_cut_short = self.found.tests.is_cut_short;
        evidence.flakes = self.found.tests.take_flakes();
        evidence.unfound = self.found.tests.unfound();
        let FailedTests { counted, last_result, .. } = self.found.tests;
        evidence.tests = self.found.tests.finish();
        let found = evidence.tests.iter().filter(|test| test.kind != Kind::Harness).count();
        evidence.progress.counted = counted;
        evidence.progress.last_result = last_result;
        evidence.progress.is_tallied = counted >= found.max(1);
        evidence
    }

    fn add_cues_of_ending(&mut self) {
        let Some(end) = self.end() else { return };
        let starts: Vec<usize> = end.backwards().take(ENDING_LINES).map(|line| line.start).collect();
        for extractor in extractors().filter(|extractor| extractor.reads_ending) {
            let owner = Owner::Tool(extractor);
            self.cues.extend(starts.iter().map(|&position| Cue { position, rank: u32::MAX, owner }));
        }
        self.cues.sort_by_key(|cue| cue.position);
    }

    /// Gives each line that has cues to their extractors.
    fn read(&mut self, wanted: Wanted) {
        let text = self.text.as_str();
        let mut cues = &mut self.cues[..];
        let mut errors = Vec::new();
        let mut error_lines = Vec::new();
        let mut sighted_lines = Vec::new();
        let mut line = Line::at(text, 0, self.first_line);
        while let Some(cue) = cues.first() {
            line = line.forward_to(cue.position);
            let count = cues.partition_point(|cue| cue.position <= line.end).max(1);
            let (of_line, later) = cues.split_at_mut(count);
            cues = later;
            if of_line.iter().any(|cue| matches!(cue.owner, Owner::Progress)) {
                self.found.evidence.progress.note(line);
            }
            // More failures would not be listed, and the report says so.
            if self.found.tests.is_cut_short {
                continue;
            }
            // A built-in extractor does not know a team's tool, and may take its lines for the end of a report.
            let is_claimed = line.number <= self.found.claimed;
            of_line.sort_by_key(|cue| cue.rank);
            let owners =
                of_line.chunk_by(|one, next| one.owner.is_same_extractor(next.owner)).map(|own| own[0].owner);
            let mut asked = owners.filter(|owner| !is_claimed || self.toolbox.is_of_team(*owner));
            match asked.find_map(|owner| self.toolbox.read(owner, line)) {
                Some(sighting) => {
                    if !sighting.kind.is_test() && sighting.kind != Kind::Passed {
                        sighted_lines.push(sighting.line);
                    }
                    self.found.add(sighting, &mut errors);
                }
                None if !is_claimed && of_line.iter().any(|cue| matches!(cue.owner, Owner::General)) => {
                    error_lines.push(line)
                }
                None => {}
            }
        }
        if !self.found.has(wanted) {
            return;
        }
        self.found.keep_last(&errors);
        sighted_lines.extend(&error_lines);
        sighted_lines.sort_by_key(|line| line.start);
        self.found.evidence.transcript.add_errors(&sighted_lines);
        if let Some(error) = error_lines.into_iter().rev().take(50).find_map(general::error_at) {
            self.found.evidence.far_error = Some(Candidate::new(&error));
        }
    }
}

/// The rows of each task, as far as the `ends` tell, and the reason that the general rule finds there.
fn reasons_of_tasks(ends: &[Line]) -> Vec<(Rows, Candidate)> {
    let mut reasons = Vec::new();
    let mut start = 0;
    for &end in ends {
        let error = general::last_error(end).filter(|error| error.line.number >= start);
        let reason = error.unwrap_or_else(|| general::last_words(end)).by(task_runners::TOOL);
        reasons.push((start..=end.number, Candidate::new(&reason)));
        start = end.number + 1;
    }
    reasons
}

impl Found {
    fn has(&self, wanted: Wanted) -> bool {
        wanted == Wanted::AnyReason || self.has_sure_failure
    }

    /// Crashes and errors wait in `errors`, since a long log has many and few are kept.
    fn add<'a>(&mut self, sighting: Sighting<'a>, errors: &mut Vec<Sighting<'a>>) {
        // A harness's lines are read for the tool within, and Vitest's tests may share theirs.
        if !matches!(sighting.kind, Kind::Harness | Kind::FailedName | Kind::Passed | Kind::Flaky)
            && sighting.tool != Some("vitest")
        {
            self.claimed = self.claimed.max(sighting.last.number);
        }
        self.has_sure_failure |= sighting.kind.is_sure();
        match sighting.kind {
            Kind::Tally(count) => self.tests.tally(&sighting, count),
            Kind::Passed => self.tests.pass(&sighting),
            Kind::Flaky => self.tests.mark_flaky(&sighting),
            Kind::Code if self.evidence.code.iter().any(|first| first.tool.as_deref() == sighting.tool) => {}
            Kind::Code => self.evidence.code.push(Candidate::new(&sighting)),
            kind if kind.is_test() || kind == Kind::Retried => self.tests.add(&sighting),
            _ => errors.push(sighting),
        }
    }

    /// Keeps the last few crashes and the last few other errors, of this batch and of those before it.
    fn keep_last(&mut self, errors: &[Sighting]) {
        let kept = &mut self.evidence.errors;
        for is_crash in [true, false] {
            let of_kind = errors.iter().rev().filter(|error| (error.kind == Kind::Crash) == is_crash);
            kept.extend(of_kind.take(MOST_ERRORS).map(Candidate::new));
        }
        kept.sort_by_key(|error| std::cmp::Reverse(error.line));
        let mut crashes = 0;
        let mut others = 0;
        kept.retain(|error| {
            let count = if error.kind == Kind::Crash { &mut crashes } else { &mut others };
            *count += 1;
            *count <= MOST_ERRORS
        });
        kept.reverse();
    }
}
