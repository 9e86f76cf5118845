use std::path::PathBuf;

use bugsig_authoring::explain::explain;
use bugsig_core::Triage;
use bugsig_render as render;

use crate::cli::args::{Common, Format};
use crate::cli::output;
use crate::cli::runs::Reading;

/// Show, clause by clause, why a signature matches a run or does not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bugsig signature explain ovs-double-run must-gather.tar.gz")]
pub struct Args {
    /// The signature's id
    id: String,
    /// The run: folders, files, archives, a link, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the explanation
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let triage =
        Triage::with_options(args.common.catalog()?.only(&args.id)?, args.reading.options(&args.common));
    let explanation = explain(&triage, 0, &args.reading.repeatable(&args.paths)?, &triage.options)?;
    output::result(args.format, &explanation, render::authoring::explanation)
}
