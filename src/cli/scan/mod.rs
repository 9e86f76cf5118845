mod context;
mod delivery;
mod engine;
mod format;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use bugsig_app::{SIMILAR_BUGS, ScanRequest};
use bugsig_core::model::Facts;
use bugsig_core::text::words::counted;
use bugsig_core::{Options, Report, Run};
use bugsig_services::systems;
use clap::ValueEnum;
use context::Context;
use delivery::Delivery;
use engine::Engine;
use format::{OutputFile, ReportFormat};

use super::args::{Common, size, variable};
use super::publish::Publishing;
use super::remote::ServerOption;
use super::runs::{Reading, Selection};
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
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: ReportFormat,
    /// Also write the report to a file; repeatable
    #[arg(long, value_name = "FORMAT=PATH", value_parser = OutputFile::parse)]
    output: Vec<OutputFile>,
    /// Exit with status 1 when this is so; repeatable
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    #[command(flatten)]
    publishing: Publishing,
    /// How many similar bugs to suggest
    #[arg(long, value_name = "N", default_value_t = SIMILAR_BUGS)]
    limit: usize,
    /// Show all evidence, and fold nothing
    #[arg(short, long)]
    verbose: bool,
    /// Print to standard error where the time went
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    history: HistoryOptions,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "History")]
struct HistoryOptions {
    /// Store the report in the history, with the masked text of the job's logs and failed tests
    #[arg(long)]
    record: bool,
    /// If a job of the linked run failed, first record the latest N runs, and the base branch's latest N
    #[arg(long, value_name = "N", default_value_t = 0, requires = "record", conflicts_with = "last")]
    backfill: usize,
    /// With --record, keep no text
    #[arg(long)]
    no_text: bool,
    /// How much text to keep of one run; the longest logs lose their middle
    #[arg(long, value_name = "SIZE", default_value = "32MiB", value_parser = size)]
    max_text: u64,
    /// Read the job, link, branch, commit and change from the environment of GitHub Actions, GitLab, Jenkins,
    /// Buildkite, Azure Pipelines or Prow
    #[arg(long)]
    ci_facts: bool,
    /// Let a failure that the history calls flaky count for `retry`
    #[arg(long)]
    retry_flaky: bool,
}

impl HistoryOptions {
    fn request(&self, similar: usize) -> ScanRequest {
        let max_text = (!self.no_text).then(|| usize::try_from(self.max_text).unwrap_or(usize::MAX));
        ScanRequest { similar, retry_flaky: self.retry_flaky, record: self.record, max_text }
    }

    fn facts(&self) -> Facts {
        if !self.ci_facts {
            return Facts::new();
        }
        systems::ci_facts(&variable).unwrap_or_else(|| {
            output::warning(format!(
                "--ci-facts found no job of {}; set facts with --fact",
                systems::SYSTEMS.map(|system| system.name).join(", ")
            ));
            Facts::new()
        })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// A cause matched
    Cause,
    /// The verdict is unknown or partly-known
    Unexplained,
    /// A bug matched that should have been fixed
    Regression,
    /// Something could not be read
    Problem,
}

impl FailOn {
    fn holds(self, report: &Report) -> bool {
        match self {
            Self::Cause => report.matched(bugsig_core::Kind::Cause).next().is_some(),
            Self::Unexplained => report.verdict.is_unexplained(),
            Self::Regression => report.findings.iter().any(bugsig_core::Finding::has_come_back),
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
        for file in &self.output {
            ensure!(
                !file.is_one_of(&self.paths),
                "--output would overwrite {}, which is being scanned",
                file.path.display()
            );
        }
        self.publishing.check(&self.reading)
    }

    /// Whether a destination takes all reports at once, after the last scan.
    fn needs_all_reports(&self) -> bool {
        !self.format.streams() || !self.output.is_empty() || self.publishing.is_wanted()
    }
}

pub fn run(args: Args) -> anyhow::Result<Ending> {
    args.check()?;
    let started = Instant::now();
    let options = Options { profile: args.stats, ..args.reading.options(&args.common) };
    if options.threads > 1 {
        // If the system refuses a thread, the scan does that work itself.
        let _ = std::thread::Builder::new().spawn(bugsig_core::failure::warm_up);
    }
    let request = args.history.request(args.limit);
    let server = args.server.client(args.common.names_db(), args.reading.timeout)?;
    let mut engine = Engine::new(server, &args.common, options.clone(), request)?;
    let mut delivery = Delivery::new(&args, started.elapsed());

    let mut plan = if args.is_many() {
        args.selection.plan_each(&args.paths, &args.reading)?
    } else {
        args.selection.plan_one(&args.paths, &args.reading)?
    };
    args.publishing.check_plan(&plan)?;
    if request.record && args.selection.last.is_some() {
        match plan.skip_recorded(|url| engine.is_recorded(url))? {
            0 => {}
            count => output::note(format!("Skipped {} that the history has.", counted(count, "run"))),
        }
    } else if request.record {
        let mut context = Context { args: &args, engine: &mut engine, options: &options, unrecorded: None };
        context.record(&plan);
        delivery.note_unrecorded(context.unrecorded);
    }
    let ci_facts = args.history.facts();
    let scanned = args.reading.scan_each(
        &plan,
        &options,
        |run, options| engine.scan(with_facts(run, &ci_facts), options),
        |(scanned, profile)| delivery.take(scanned, &profile),
    );
    // Freeing ten thousand signatures one by one would only delay the exit.
    std::mem::forget(engine);
    delivery.finish(&plan, scanned)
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
