use std::path::PathBuf;

use anyhow::ensure;
use bugsig_authoring::check::check;
use bugsig_core::signature::{Builtin, Severity};
use bugsig_core::{Catalog, Triage};
use bugsig_render::diagnostics;

use crate::cli::args::Common;
use crate::cli::runs::Reading;
use crate::cli::{Ending, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// Validate signatures and extractors, run their examples and lint them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig signature check signatures/ --strict
  bugsig signature check signatures/ --against green-run-1 green-run-2")]
pub struct Args {
    /// Signature files and folders [default: the catalog that a scan would use]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too, and ask each signature for a description, a workaround and a source
    #[arg(long)]
    strict: bool,
    /// Runs known to be healthy; a cause that matches one is an error
    #[arg(long, value_name = "RUN", num_args = 1..)]
    against: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<Ending> {
    let catalog = if args.paths.is_empty() {
        args.common.load(Builtin::Whole, &args.common.team_here())?
    } else {
        Catalog::load(Builtin::None, &args.paths, args.common.threads())?
    };
    let paths = args.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" ");
    ensure!(
        catalog.signatures.len() + catalog.extractors.len() + catalog.errors.len() > 0,
        "there are no signatures to check; name .yaml files or their folder, not `{paths}`"
    );
    let healthy = args.against.chunks(1).map(|run| args.reading.run(run)).collect::<Result<_, _>>()?;
    let triage = Triage::with_options(catalog, args.reading.options(&args.common));
    let mut checked = check(&triage, healthy)?;
    if args.strict {
        checked.make_strict(triage.catalog());
    }
    match args.format {
        Format::Text => output::page(&diagnostics::text(&checked))?,
        Format::Json => output::json(&diagnostics::json(&checked))?,
        Format::Github => output::raw(&diagnostics::annotations(&checked))?,
    }
    let has_failed =
        checked.count(Severity::Error) > 0 || (args.strict && checked.count(Severity::Warning) > 0);
    Ok(if has_failed { Ending::CheckFailed } else { Ending::Done })
}
