use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::text::words::counted;
use bugsig_render::Page;
use serde_json::json;

use crate::cli::args::Shared;
use crate::cli::{output, progress};

/// Store a vector for each bug, so that duplicates are also found by their meaning
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig bugs embed
  bugsig bugs embed --model /srv/models/all-MiniLM-L6-v2
  bugsig bugs embed --reset")]
pub struct Args {
    /// A BERT sentence model: its folder, or its name on the Hugging Face hub
    /// [default: the one in use, or sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|FOLDER")]
    model: Option<String>,
    /// Remove the vectors, and rank by words alone again
    #[arg(long, conflicts_with = "model")]
    reset: bool,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Args { model, reset, shared }: Args) -> anyhow::Result<()> {
    let app = shared.common.app_without_signatures();
    if reset {
        let json = json!({"schema": REPORT_SCHEMA, "reset": app.forget_vectors()?});
        return output::result(shared.format, &json, |_| Page::sentence("bugs are ranked by words alone"));
    }
    let result = progress::metering("embedding", "bug", |meter| app.embed_bugs(model.as_deref(), meter))?;
    output::result(shared.format, &result, |result| {
        let embedded = counted(result.embedded, "bug");
        Page::sentence(format!("{embedded} embedded with {}; {} in all", result.model, result.bugs))
    })
}
