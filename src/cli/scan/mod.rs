mod context;
pub mod delivery;
pub mod engine;
mod format;
pub mod reporting;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use bugsig_core::model::Facts;
use bugsig_core::text::words::counted;
use bugsig_core::{Report, Run};
use bugsig_services::systems;
use clap::ValueEnum;
use context::Context;
use delivery::{Delivery, Stream};
use reporting::{Reporting, read_code_owners};

use super::args::variable;
use super::publish::{Publishing, Rerunning};
use super::runs::Selection;
use super::{Ending, output};

/// Label a run: its logs, JUnit results and Kubernetes objects
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig scan artifacts/ build-log.txt
  bugsig scan must-gather.tar.gz --fact version=4.6.1
  bugsig scan https://github.com/example/shop/actions/runs/42 --comment auto --rerun
  bugsig scan gs://bucket/logs/nightly --last 20 --record
  bugsig scan artifacts/ --output html=triage.html --fail-on unexplained")]
pub struct Args {
    /// Folders, files, archives and links, or - for standard input. Together they are one run
    #[arg(required_unless_present = "list", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Scan each path as a run of its own
    #[arg(long)]
    each: bool,
    /// Exit with status 1 when this is so; repeatable
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    rerunning: Rerunning,
    #[command(flatten)]
    selection: Selection,
    /// If a job of the linked run failed, first record the latest N runs, and the base branch's latest N
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        requires = "record",
        conflicts_with = "last",
        help_heading = "History"
    )]
    backfill: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// A cause matched
    Cause,
    /// The verdict is unknown or partly-known
    Unexplained,
    /// A bug matched that should have been fixed
    Regression,
    /// The run did not pass, and no quarantine lets it through
    Blocking,
    /// Something could not be read
    Problem,
}

impl FailOn {
    fn holds(self, report: &Report) -> bool {
        match self {
            Self::Cause => report.matched(bugsig_core::Kind::Cause).next().is_some(),
            Self::Unexplained => report.verdict.is_unexplained(),
            Self::Regression => report.findings.iter().any(bugsig_core::Finding::has_come_back),
            Self::Blocking => report.blocking,
            Self::Problem => !report.problems.is_empty(),
        }
    }
}

impl Args {
    fn is_many(&self) -> bool {
        self.each || self.selection.last.is_some() || self.selection.list.is_some()
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!(
            self.is_many() || self.selection.shard.is_none(),
            "--shard splits a list of runs; add --each"
        );
        for file in &self.reporting.output {
            ensure!(
                !file.is_one_of(&self.paths),
                "--output would overwrite {}, which is being scanned",
                file.path.display()
            );
        }
        Ok(())
    }
}

pub fn run(args: Args) -> anyhow::Result<Ending> {
    let Args { reporting, selection, .. } = &args;
    let Reporting { reading, history, .. } = reporting;
    let publishing =
        Publishing { commenting: &reporting.commenting, rerunning: &args.rerunning, is_quiet: false };
    args.check()?;
    publishing.check(reading)?;
    let started = Instant::now();
    let options = reporting.options();
    let mut engine = reporting.engine()?;
    engine.code_owners = reporting.codeowners.as_deref().map(read_code_owners).transpose()?;
    let mut delivery = Delivery::new(reporting, &publishing, Stream::Output, started.elapsed());

    let mut plan = if args.is_many() {
        selection.plan_each(&args.paths, reading)?
    } else {
        selection.plan_one(&args.paths, reading)?
    };
    publishing.check_plan(&plan)?;
    if history.record && selection.last.is_some() {
        match plan.skip_recorded(|url| engine.is_recorded(url))? {
            0 => {}
            count => output::note(format!("Skipped {} that the history has.", counted(count, "run"))),
        }
    } else if history.record {
        let mut context = Context { args: &args, engine: &mut engine, options: &options, unrecorded: None };
        context.record(&plan);
        delivery.note_unrecorded(context.unrecorded);
    }
    let ci_facts = if history.ci_facts { ci_facts() } else { Facts::new() };
    let mut ending = Ending::Done;
    let scanned = reading.scan_each(
        &plan,
        &options,
        |run, options| engine.scan(with_facts(run, &ci_facts), options),
        |(scanned, profile)| {
            if args.fail_on.iter().any(|condition| condition.holds(&scanned.report)) {
                ending = Ending::CheckFailed;
            }
            delivery.take(scanned, &profile)
        },
    );
    // Freeing ten thousand signatures one by one would only delay the exit.
    std::mem::forget(engine);
    delivery.finish(&plan, scanned).map(|()| ending)
}

fn ci_facts() -> Facts {
    systems::ci_facts(&variable).unwrap_or_else(|| {
        let names = systems::SYSTEMS.map(|system| system.name).join(", ");
        output::warning(format!("--ci-facts found no job of {names}; set facts with --fact"));
        Facts::new()
    })
}

/// The facts of `--ci-facts` give way to all others. A run from a link is not the job that scans it, and gets none.
fn with_facts(mut run: Run, ci_facts: &Facts) -> Run {
    if !run.is_linked {
        for (fact, value) in ci_facts {
            run.fallback_facts.entry(fact.clone()).or_insert_with(|| value.clone());
        }
    }
    run
}
