use std::path::PathBuf;

use anyhow::ensure;
use bugsig_app::Filter;
use bugsig_app::operations::RunSelection;
use bugsig_authoring::backtest::Backtest;
use bugsig_core::{Catalog, Triage};
use bugsig_render as render;
use serde_json::json;

use crate::cli::args::{Common, Format};
use crate::cli::output;
use crate::cli::runs::{Reading, Selection};

/// Count the failing and passing runs that a signature matches
#[derive(clap::Args)]
#[command(
    override_usage = "bugsig signature backtest [OPTIONS] <ID | --regex PATTERN> [RUN]...",
    after_help = "\
Examples:
  bugsig signature backtest stale-lease -s signatures/ --since 30d
  bugsig signature backtest stale-lease runs/* -s signatures/
  bugsig signature backtest --regex 'lease \\d+ is stale' gs://bucket/logs/nightly --last 50"
)]
pub struct Args {
    /// The signature's id, unless --regex is given; then the runs, each a path or a link [default: the recorded runs]
    #[arg(required_unless_present = "regex", value_name = "ID_AND_RUNS")]
    arguments: Vec<PathBuf>,
    /// Try this regex instead of a signature
    #[arg(long, value_name = "PATTERN")]
    regex: Option<String>,
    /// How to print the counts
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten, next_help_heading = "Recorded runs")]
    recorded: RunSelection,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    // A match in a job that passed is what a backtest looks for.
    args.selection.all_jobs |= args.selection.last.is_some();
    let (name, catalog, runs) = match &args.regex {
        Some(regex) => (regex.clone(), catalog_of(regex)?, &args.arguments[..]),
        None => {
            let id = args.arguments[0].to_string_lossy().into_owned();
            let catalog = args.common.catalog()?.only(&id)?;
            (id, catalog, &args.arguments[1..])
        }
    };
    let filter = args.recorded.filter();
    if runs.is_empty() && args.selection.list.is_none() {
        ensure!(
            args.selection.last.is_none(),
            "--last chooses among a link's runs; choose recorded ones with --since"
        );
        let app = args.common.app_with(catalog, args.reading.options(&args.common));
        let backtest = app.backtest(&name, &filter)?;
        ensure!(
            backtest.all.runs > 0 || !backtest.problems.is_empty(),
            "there is no such recorded run; name the runs after the signature's id, or record some with `bugsig scan --record`"
        );
        return print(args.format, &backtest);
    }
    ensure!(
        filter == Filter::default(),
        "--since and its kin choose among recorded runs; name no runs with them"
    );
    let triage = Triage::with_options(catalog, args.reading.options(&args.common));
    let mut backtest = Backtest::new(&name);
    let scanned = args.reading.scan_each(
        &args.selection.plan_each(runs, &args.reading)?,
        &triage.options,
        |run, options| triage.scan_with(run, options),
        |(report, _)| {
            backtest.add(report);
            Ok(())
        },
    );
    print(args.format, &backtest)?;
    scanned
}

fn print(format: Format, backtest: &Backtest) -> anyhow::Result<()> {
    output::result(format, backtest, render::authoring::backtest)?;
    backtest.warning.iter().for_each(output::warning);
    Ok(())
}

fn catalog_of(regex: &str) -> anyhow::Result<Catalog> {
    let mut catalog = Catalog::new();
    let signature =
        json!({"id": "regex", "title": "--regex", "kind": "symptom", "match": [{"regex": regex}]});
    catalog.add_yaml("--regex", &bugsig_core::text::yaml_writer::document(&signature));
    match catalog.errors.first() {
        Some(error) => anyhow::bail!("--regex: {}", error.message),
        None => Ok(catalog),
    }
}
