use bugsig_core::signature::{Builtin, SignatureList};
use bugsig_render as render;

use super::show;
use crate::cli::args::Common;
use crate::cli::output;
use crate::cli::remote::ServerOption;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

/// List the signatures that a scan would use
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig signature list ENOSPC
  bugsig signature list --no-builtin -s signatures/")]
pub struct Args {
    /// Only those with these words in their texts or patterns, or that match this message
    words: Vec<String>,
    /// How to print them
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    server: ServerOption,
}

pub fn run(Args { words, format, common, server }: Args) -> anyhow::Result<()> {
    let mut catalog = show::catalog(&common, &server, Builtin::Whole)?;
    let typed = words.join(" ");
    catalog.retain(|signature| signature.is_found_by(&typed));
    match format {
        Format::Text => output::page(&render::signature::list(&catalog)),
        Format::Json => output::json(&SignatureList::of(&catalog)),
        Format::Markdown => output::raw(&render::signature::markdown(&catalog)),
    }
}
