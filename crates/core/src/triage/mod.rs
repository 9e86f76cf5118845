//! Turns a run into a report.

mod causes;
mod collector;
mod doubt;
mod failures;
pub mod labels;
pub mod masking;
mod remaining;
mod report;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use collector::{Collected, Collector, Wanted};
use report::Decided;

use crate::failure::Toolbox;
use crate::input::{self, Options, Run};
use crate::matcher::{Matcher, Scan, Verdict};
use crate::model::{Fact, Report, RunResult, quarantine};
use crate::signature::Catalog;
use crate::{Error, parallel};

/// The hits of less input than this for each thread are joined sooner than a thread starts.
const JOINED_BYTES_PER_THREAD: u64 = 4 << 20;

/// A compiled [`Catalog`]. Build it once, and scan any number of runs from any number of threads.
#[derive(Debug)]
pub struct Triage {
    pub matcher: Matcher,
    pub options: Options,
    toolbox: Arc<Toolbox>,
}

/// Where the time of a scan went. Times of the first three stages are summed over threads.
#[derive(Default)]
pub struct Profile {
    pub elapsed: Duration,
    pub stages: Vec<(&'static str, Duration)>,
    /// Each signature's id, the lines that it was tried on and its time, the costliest first.
    pub signatures: Vec<(String, u64, Duration)>,
}

impl Triage {
    /// Compiles the catalog, with the default [`Options`].
    pub fn new(catalog: Catalog) -> Self {
        Self::with_options(catalog, Options::default())
    }

    /// Compiles the catalog.
    pub fn with_options(catalog: Catalog, options: Options) -> Self {
        Self { toolbox: Toolbox::with(&catalog.extractors), matcher: Matcher::new(catalog), options }
    }

    /// What the signatures and the run alone can say, before any bug is looked up.
    pub fn label(&self, run: Run) -> Result<Report, Error> {
        self.scan_with(run, &self.options).map(|(report, _)| report)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.matcher.catalog
    }

    /// Only matches. It refuses a run that holds nothing.
    pub fn read(&self, run: Run, options: &Options) -> Result<Scan, Error> {
        self.collect(run, options).map(|(scan, _)| scan)
    }

    fn collect(&self, mut run: Run, options: &Options) -> Result<(Scan, Collected), Error> {
        run.facts = input::read_facts(&run.facts)?;
        let source = run.source.clone();
        // How a job or a command ended is worth recording even with no output, where bugsig has seen that itself.
        let has_passed = RunResult::of(&run.facts) == Some(RunResult::Passed);
        let needs_files = !(run.is_linked && has_passed) && Fact::ExitStatus.of(&run.facts).is_none();
        let wanted = match has_passed {
            true if options.is_recorded => Wanted::Flakes,
            true => Wanted::Nothing,
            false => Wanted::Failures,
        };
        let reported_steps = std::mem::take(&mut run.reported_steps);
        let new_collector = || Collector::new(&self.toolbox, wanted);
        let (scan, collected) =
            self.matcher.scan_beside(run, options, new_collector, |collectors, recorder| {
                let mut collected = Collector::merge(collectors);
                collector::apply_reported_steps(&reported_steps, &mut collected.logs);
                if !has_passed && self.matcher.wants_failures() {
                    collected.show_to(recorder);
                }
                collected
            });
        if needs_files && scan.inventory.bytes == 0 && scan.inventory.gaps.is_empty() {
            return Err(Error::EmptyRun(source));
        }
        Ok((scan, collected))
    }

    pub fn scan_with(&self, run: Run, options: &Options) -> Result<(Report, Profile), Error> {
        let source = run.source.clone();
        let began = Instant::now();
        let (scan, collected) = self.collect(run, options)?;
        let joining = Instant::now();
        let mut costs = self.matcher.costs(&scan);
        let decided = self.decide_all(&scan, options, &mut costs);
        let joining = joining.elapsed();
        let reporting = Instant::now();
        let mut report =
            report::build(source, &scan, collected, &decided, self.catalog().problems(), options.threads);
        labels::apply(&mut report, &self.catalog().signatures);
        report.apply_quarantines(quarantine::today());
        let stages = vec![
            ("read, unpack and find failures", scan.inventory.reading_time),
            ("parse tests and objects", scan.inventory.parsing_time),
            ("match lines", scan.inventory.matching_time),
            ("join", joining),
            ("build the report", reporting.elapsed()),
        ];
        let signatures = if options.profile { self.costliest(costs) } else { Vec::new() };
        Ok((report, Profile { elapsed: began.elapsed(), stages, signatures }))
    }

    /// The signatures that match or are inconclusive, in the order of a report. Each join's time is added to `costs`.
    fn decide_all<'a>(
        &'a self,
        scan: &'a Scan,
        options: &Options,
        costs: &mut [(u64, Duration)],
    ) -> Vec<Decided<'a>> {
        let signatures: Vec<_> = self.catalog().signatures.iter().enumerate().collect();
        let threads = options.threads.min((scan.inventory.bytes / JOINED_BYTES_PER_THREAD) as usize);
        let decisions = parallel::map(&signatures, threads, |&(index, _)| {
            let started = options.profile.then(Instant::now);
            let decision = self.matcher.decide(index, scan, options);
            (decision, started.map(|started| started.elapsed()).unwrap_or_default())
        });
        let mut decided = Vec::new();
        for ((index, signature), (decision, time)) in signatures.into_iter().zip(decisions) {
            costs[index].1 += time;
            if matches!(decision.verdict, Verdict::Matched | Verdict::Inconclusive(_)) {
                decided.push(Decided { signature, decision });
            }
        }
        decided.sort_by_key(|own| {
            (!own.is_match(), own.signature.kind, Reverse(own.signature.priority), &own.signature.id)
        });
        decided
    }

    fn costliest(&self, costs: Vec<(u64, Duration)>) -> Vec<(String, u64, Duration)> {
        let mut tried = Vec::new();
        for (signature, (lines, time)) in self.catalog().signatures.iter().zip(costs) {
            if lines > 0 {
                tried.push((signature.id.clone(), lines, time));
            }
        }
        tried.sort_by_key(|(.., time)| Reverse(*time));
        tried
    }
}
