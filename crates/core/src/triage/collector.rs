//! Passes a run's logs and failed tests to the failure finder, while the matcher reads them too.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::failure::{self, Candidate, CueFinder, JobLog, Kind, MOST_TESTS, Outcome, Step, Toolbox};
use crate::input::{self, Block, Sink, Source, StreamId, Test};
use crate::log::escapes;
use crate::matcher::Recorder;
use crate::model::{ReportedSteps, TestId};

/// A run with more logs keeps those with failures, and then those nearest its root.
const MOST_LOGS: usize = 500;
/// The start of a line that is too long to be read whole is enough to tell what it says.
const LONG_LINE_BYTES: usize = 4096;

pub struct Log {
    pub source: Arc<Source>,
    pub steps: Vec<Step>,
    /// Whether its name or its markers say that a job wrote it. Any other counts only if a cause matches in it.
    pub is_of_job: bool,
}

impl Log {
    /// Lower is likelier to be the log of the job itself.
    pub fn rank(&self) -> (bool, bool, usize, StreamId) {
        let is_main = ["build-log", "console"].iter().any(|word| self.source.name().contains(word));
        (!self.is_of_job, !is_main, self.source.depth(), self.source.id)
    }

    fn has_sure_failure(&self) -> bool {
        self.is_of_job
            && self.steps.iter().any(|step| {
                step.outcome == Outcome::Failed || step.failures.iter().any(|failure| failure.kind.is_sure())
            })
    }
}

/// A failed test of a results file.
pub struct FailedResult {
    pub source: Arc<Source>,
    /// With its class.
    pub name: TestId,
    pub is_wrapper: bool,
    pub candidate: Candidate,
}

#[derive(Default)]
pub struct Collected {
    /// The likeliest to be the job's own first.
    pub logs: Vec<Log>,
    pub results: Vec<FailedResult>,
    /// The errors that a retry got past, in logs and in results files.
    pub flakes: Vec<(Arc<Source>, Candidate)>,
    /// A file of which not every failure is listed.
    pub cut_short: Option<Arc<Source>>,
}

/// What to look for in the logs.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Failures,
    /// The run passed, and is recorded.
    Flakes,
    /// The run passed, so its logs need only be listed.
    Nothing,
}

pub struct Collector<'a> {
    toolbox: &'a Arc<Toolbox>,
    wanted: Wanted,
    /// Built for the first log, since many runs have none.
    finder: Option<CueFinder>,
    reading: Option<(Arc<Source>, JobLog)>,
    collected: Collected,
    /// Whether each of Prow's steps passed, by its folder.
    step_results: BTreeMap<String, bool>,
}

impl<'a> Collector<'a> {
    pub fn new(toolbox: &'a Arc<Toolbox>, wanted: Wanted) -> Self {
        let (collected, step_results) = Default::default();
        Self { toolbox, wanted, finder: None, reading: None, collected, step_results }
    }

    pub fn merge(collectors: Vec<Self>) -> Collected {
        let mut all = Collected::default();
        let mut step_results = BTreeMap::new();
        for mut collector in collectors {
            collector.finish_log();
            all.logs.append(&mut collector.collected.logs);
            all.results.append(&mut collector.collected.results);
            all.flakes.append(&mut collector.collected.flakes);
            let cut_short = all.cut_short.into_iter().chain(collector.collected.cut_short);
            all.cut_short = cut_short.min_by_key(|source| source.id);
            step_results.append(&mut collector.step_results);
        }
        all.drop_surplus();
        all.logs.sort_by_key(Log::rank);
        for log in &mut all.logs {
            if let Some(folder) = log.source.path.strip_suffix("/build-log.txt")
                && let Some(&has_passed) = step_results.get(folder)
            {
                apply_step_result(&mut log.steps, folder, has_passed);
            }
        }
        all
    }

    fn add_flake(&mut self, source: &Arc<Source>, flake: Candidate) {
        if self.collected.flakes.len() < MOST_TESTS {
            self.collected.flakes.push((source.clone(), flake));
        }
    }

    fn finish_log(&mut self) {
        let Some((source, log)) = self.reading.take() else { return };
        let is_of_job = source.is_job_log() || log.is_marked();
        let (steps, flakes) =
            if self.wanted == Wanted::Failures { log.finish() } else { (Vec::new(), log.into_flakes()) };
        for flake in flakes.into_iter().filter(|_| is_of_job) {
            self.add_flake(&source, flake);
        }
        self.collected.logs.push(Log { source, steps, is_of_job });
        if self.collected.logs.len() > 2 * MOST_LOGS {
            self.collected.drop_surplus();
        }
    }
}

impl Collected {
    /// Gives the signatures' `failure` clauses their hits.
    pub fn show_to(&self, recorder: &mut Recorder) {
        for log in self.logs.iter().filter(|log| log.is_of_job) {
            for step in &log.steps {
                step.suspects()
                    .into_iter()
                    .for_each(|own| recorder.failure(&log.source, step.name.as_deref(), own));
            }
        }
        for result in &self.results {
            result.candidate.suspects().for_each(|own| recorder.failure(&result.source, None, own));
        }
    }

    fn drop_surplus(&mut self) {
        self.logs.sort_by_cached_key(|log| (!log.has_sure_failure(), log.rank()));
        if let Some(first_dropped) = self.logs.get(MOST_LOGS).filter(|log| log.has_sure_failure()) {
            self.cut_short.get_or_insert(first_dropped.source.clone());
        }
        self.logs.truncate(MOST_LOGS);
        // Each thread kept its first, so what is left is the same on any number of threads.
        self.results.sort_by_key(|result| result.source.id);
        self.results.truncate(MOST_TESTS + 1);
        self.flakes.sort_by_key(|(source, _)| source.id);
        self.flakes.truncate(MOST_TESTS);
    }
}

/// Prow keeps each step's log in a folder of the step's name, beside a `finished.json`.
fn apply_step_result(steps: &mut Vec<Step>, folder: &str, has_passed: bool) {
    if has_passed {
        return steps.clear();
    }
    for step in steps {
        step.name.get_or_insert_with(|| folder.rsplit('/').next().unwrap_or(folder).to_owned());
        if step.outcome == Outcome::Last {
            step.outcome = Outcome::Failed;
        }
    }
}

/// Corrects the steps of a log by the service's own list.
pub fn apply_reported_steps(reported: &ReportedSteps, logs: &mut [Log]) {
    let Some(log) = logs.iter_mut().find(|log| *log.source.path == reported.log) else { return };
    let failed_in_log = log.steps.iter_mut().filter(|step| step.outcome == Outcome::Failed);
    let (ignored, failed): (Vec<&mut Step>, Vec<&mut Step>) =
        failed_in_log.partition(|step| reported.ignored_errors.iter().any(|line| step.rows.contains(line)));
    // A later step often only fails in the name of one whose error was ignored. That one then still says why.
    if failed.iter().flat_map(|step| &step.failures).any(|failure| !failure.kind.is_weak()) {
        for step in ignored {
            step.outcome = Outcome::Passed;
        }
    }
    if failed.len() == reported.failed.len() {
        for (step, name) in failed.into_iter().zip(&reported.failed) {
            step.name = Some(name.clone());
        }
    }
}

impl Sink for Collector<'_> {
    fn lines(&mut self, source: &Arc<Source>, block: &Block) {
        if let Some(folder) = source.path.strip_suffix("/finished.json")
            && let Ok(file) = serde_json::from_slice::<serde_json::Value>(block.text())
            && let Some(has_passed) = file["passed"].as_bool()
        {
            self.step_results.insert(folder.to_owned(), has_passed);
        }
    }

    fn log(&mut self, source: &Arc<Source>, block: &Block) {
        if source.is_cluster_log() || block.repeated > 0 {
            return;
        }
        if self.reading.as_ref().is_some_and(|(reading, _)| reading.id != source.id) {
            self.finish_log();
        }
        let (_, log) =
            self.reading.get_or_insert_with(|| (source.clone(), JobLog::new(self.toolbox.clone())));
        if self.wanted == Wanted::Nothing {
            return;
        }
        let finder = self.finder.get_or_insert_with(|| CueFinder::new(self.toolbox.clone()));
        if block.unfinished {
            let start = &block.text()[..block.text().len().min(LONG_LINE_BYTES)];
            log.push(finder, &format!("{}\n", String::from_utf8_lossy(start)), block.first_line);
        } else {
            log.push(
                finder,
                &encoding_rs::UTF_8.decode_without_bom_handling(block.text()).0,
                block.first_line,
            );
        }
    }

    fn test(&mut self, source: &Arc<Source>, test: &Test) {
        let is_flaky = test.outcome == input::Outcome::Flaky;
        // One more than is listed shows that the list is cut.
        if (if is_flaky { self.collected.flakes.len() } else { self.collected.results.len() }) > MOST_TESTS {
            return;
        }
        let [failure, output] = [test.failure_text(), &test.output].map(escapes::stripped);
        let mut candidate = failure::of_test(&test.class, &test.name, &failure, &output, test.is_wrapper);
        if is_flaky {
            candidate.kind = if failure.trim().is_empty() { Kind::LastLines } else { Kind::Test };
            return self.add_flake(source, candidate);
        }
        for error in &test.later_errors {
            failure::add_later_error(&mut candidate, &escapes::stripped(error), &output);
        }
        self.collected.results.push(FailedResult {
            source: source.clone(),
            name: TestId::new(candidate.suite.as_deref().unwrap_or_default(), &test.name),
            is_wrapper: test.is_wrapper,
            candidate,
        });
    }
}
