use bugsig_app::operations::GetCatalog;
use bugsig_core::Catalog;
use bugsig_core::signature::Builtin;
use bugsig_render as render;

use crate::cli::args::{Common, warn_of_faults};
use crate::cli::output;
use crate::cli::remote::{PATIENT, ServerOption};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The file, for a pull request
    Yaml,
}

/// Print one signature
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bugsig signature show epoch-fence --format yaml > signatures/epoch-fence.yaml"
)]
pub struct Args {
    /// The signature's id
    id: String,
    /// How to print it
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    server: ServerOption,
}

/// The catalog that a scan would use, with the signatures of the server if there is one.
pub fn catalog(common: &Common, server: &ServerOption, builtin: Builtin) -> anyhow::Result<Catalog> {
    let team = match server.client(common.names_db(), PATIENT)? {
        Some(server) => server.ask(&GetCatalog {})?,
        None => common.team_here(),
    };
    Ok(warn_of_faults(common.load(builtin, &team)?))
}

pub fn run(Args { id, format, common, server }: Args) -> anyhow::Result<()> {
    let catalog = catalog(&common, &server, Builtin::Whole)?;
    let signature = catalog.get(&id)?;
    if catalog.is_disabled(&id) {
        output::warning(format!("it is disabled; `bugsig signature enable {id}` turns it on"));
    }
    match format {
        Format::Text => output::page(&render::signature::show(signature)),
        Format::Json => output::json(&signature.to_json()),
        Format::Yaml => output::page(&render::signature::file(signature)),
    }
}
