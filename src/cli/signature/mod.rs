mod backtest;
mod check;
mod explain;
mod import;
mod new;

use super::args::{Common, Format};
use super::{Ending, output};
use crate::render;

/// Read, write and test signatures
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the signatures that a scan would use
    #[command(after_help = "Example:\n  bugsig signature list --no-builtin -s signatures/")]
    List {
        /// How to print them
        #[arg(long, default_value = "text")]
        format: Format,
        #[command(flatten)]
        common: Common,
    },
    /// Print one signature
    #[command(after_help = "Example:\n  bugsig signature show disk-full > signatures/disk-full.yaml")]
    Show {
        /// The signature's id
        id: String,
        /// How to print it
        #[arg(long, default_value = "text")]
        format: Format,
        #[command(flatten)]
        common: Common,
    },
    New(new::Args),
    Check(check::Args),
    Explain(explain::Args),
    Backtest(backtest::Args),
    Import(import::Args),
    /// Print the JSON Schema of a signature file
    #[command(after_help = "Example:\n  bugsig signature schema --report > report.schema.json")]
    Schema {
        /// Print that of a scan's report instead
        #[arg(long)]
        report: bool,
        /// A schema is JSON in either format
        #[arg(long, default_value = "json", hide = true)]
        format: Format,
        #[command(flatten)]
        common: Common,
    },
}

pub fn run(command: Command) -> anyhow::Result<Ending> {
    match command {
        Command::List { format, common } => {
            let catalog = common.catalog()?;
            output::result(format, &catalog.to_json(), || render::signature::list(&catalog.sorted()))?;
        }
        Command::Show { id, format, common } => {
            let catalog = common.catalog()?;
            let signature = catalog.get(&id)?;
            output::result(format, &signature.to_json(), || render::signature::show(signature))?;
        }
        Command::Check(args) => return check::run(args),
        Command::New(args) => return new::run(args),
        Command::Explain(args) => return explain::run(args),
        Command::Backtest(args) => return backtest::run(args),
        Command::Import(args) => return import::run(args),
        Command::Schema { report, .. } => {
            let schema = if report {
                schemars::schema_for!(crate::Report).to_value()
            } else {
                crate::authoring::schema::signature()
            };
            output::raw(&format!("{schema:#}\n"))?;
        }
    }
    Ok(Ending::Done)
}
