//! `bugsig run`: starts a command, and reports on it. Only a quarantine changes its exit status.

mod child;
mod relay;
mod results;
mod signals;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bugsig_core::codeowners::CodeOwners;
use bugsig_core::input::{Body, Entry, Source};
use bugsig_core::log::mask::mask;
use bugsig_core::model::{Fact, ProblemCode, RunResult};
use bugsig_core::{Run, Verdict};
use bugsig_services::systems;
use child::Finished;
use results::ResultFiles;
use signals::Signals;

use super::args::variable;
use super::publish::{Publishing, Rerunning};
use super::runs::Plan;
use super::scan::delivery::{Delivery, Stream};
use super::scan::engine::Engine;
use super::scan::reporting::{Reporting, dialect, read_code_owners};
use super::{Ending, output};

const LOG: &str = "output";

/// Run a command, and report why it failed
#[derive(clap::Args)]
#[command(after_help = "\
Its exit status is the command's, or 0 if quarantines let every failure through. The report goes to standard error.

Examples:
  bugsig run -- make test
  bugsig run -s signatures/ --results 'reports/*.xml' --record -- pytest --junitxml reports/unit.xml
  bugsig run --max-attempts 2 -- npm ci")]
pub struct Args {
    /// The program and its arguments. No shell reads them
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Also read the test results that the command writes to these files or folders; repeatable
    #[arg(long, value_name = "GLOB", value_parser = glob::Pattern::new)]
    results: Vec<glob::Pattern>,
    /// Run the command again while the report's `retry` is true, up to this often in all
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=20))]
    max_attempts: u32,
    #[command(flatten)]
    reporting: Reporting,
}

/// What a report allows. Without one, nothing.
#[derive(Clone, Copy, Default)]
struct Advice {
    retry: bool,
    is_let_through: bool,
}

pub fn run(args: Args) -> Ending {
    let signals = Signals::forward();
    let mut reporter = Reporter { args: &args, engine: None, advice: Advice::default() };
    let mut attempt = 0;
    loop {
        attempt += 1;
        let results = ResultFiles::before(&args.results);
        let finished = match child::run(&args.command, &signals) {
            Ok(finished) => finished,
            Err(error) => return Ending::Status(child::explain_failed_start(&args.command[0], &error)),
        };
        let status = finished.status;
        let advice = reporter.report(finished, &results, attempt);
        if !advice.retry || attempt == args.max_attempts {
            return Ending::Status(if advice.is_let_through { 0 } else { status });
        }
        output::raw_to_stderr(&format!(
            "\nRunning it again: attempt {} of {}.\n",
            attempt + 1,
            args.max_attempts
        ));
    }
}

struct Reporter<'a> {
    args: &'a Args,
    /// It is made for the first report, since a command that passes mostly needs none.
    engine: Option<Engine>,
    advice: Advice,
}

impl Reporter<'_> {
    fn report(&mut self, finished: Finished, results: &ResultFiles, attempt: u32) -> Advice {
        self.advice = Advice::default();
        // The panic's message has been printed.
        if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| self.deliver(finished, results, attempt))) {
            output::error(&error);
        }
        self.advice
    }

    fn deliver(&mut self, finished: Finished, results: &ResultFiles, attempt: u32) -> anyhow::Result<()> {
        let reporting = &self.args.reporting;
        let rerunning = &Rerunning::default();
        let publishing = Publishing { commenting: &reporting.commenting, rerunning, is_quiet: true };
        let has_passed = finished.status == 0;
        if has_passed && !reporting.history.record && reporting.output.is_empty() && !publishing.is_wanted() {
            return Ok(());
        }
        let run = self.as_run(finished, results, attempt)?;
        let engine = match &mut self.engine {
            Some(engine) => engine,
            none => none.insert(new_engine(reporting)?),
        };
        let (scanned, profile) = engine.scan(run, &reporting.options())?;
        let report = &scanned.report;
        self.advice = Advice { retry: report.retry, is_let_through: report.is_let_through() };
        let stream = if report.verdict == Verdict::Passed { Stream::Nowhere } else { Stream::Error };
        let mut delivery = Delivery::new(reporting, &publishing, stream, Duration::ZERO);
        let taken = delivery.take(scanned, &profile);
        let plan = Plan::default();
        delivery.finish(&plan, taken.and(publishing.check_plan(&plan)))
    }

    fn as_run(&self, finished: Finished, results: &ResultFiles, attempt: u32) -> anyhow::Result<Run> {
        let words: Vec<_> = self.args.command.iter().map(|word| word.to_string_lossy()).collect();
        let command = mask(&words.join(" "));
        let mut run = Run::from_paths(results.written())?;
        let source = Source { path: LOG.into(), named: Some(LOG.into()), ..Source::default() };
        run.entries
            .insert(0, Entry { source, body: Body::Stream(Box::new(finished.output)), is_report: false });
        if let Some(reason) = finished.loss {
            run.add(LOG, Body::Skipped(ProblemCode::Truncated, reason));
        }
        run.fallback_facts = systems::ci_facts(&variable).unwrap_or_default();
        // Without a name, a linter that passes would count as a rerun of the tests that failed.
        run.fallback_facts.entry(Fact::Job.to_string()).or_insert_with(|| command.clone());
        Fact::Started.set(&mut run.facts, Some(finished.started));
        Fact::Duration.set(&mut run.facts, Some(finished.duration.as_secs_f64().round()));
        self.args.reporting.reading.add_facts(&mut run);
        let result = match finished.status {
            0 => RunResult::Passed,
            _ if finished.was_interrupted => RunResult::Aborted,
            _ => RunResult::Failed,
        };
        Fact::Result.set(&mut run.facts, Some(result));
        Fact::ExitStatus.set(&mut run.facts, Some(finished.status));
        Fact::Try.set(&mut run.facts, Some(attempt).filter(|_| self.args.max_attempts > 1));
        run.source = command;
        Ok(run)
    }
}

fn new_engine(reporting: &Reporting) -> anyhow::Result<Engine> {
    let mut engine = reporting.engine()?;
    let found = || CodeOwners::find(&std::env::current_dir().ok()?, dialect());
    if let Some(path) = reporting.codeowners.clone().or_else(found) {
        engine.code_owners =
            read_code_owners(&path).inspect_err(|error| output::warning(error.to_string())).ok();
    }
    Ok(engine)
}
