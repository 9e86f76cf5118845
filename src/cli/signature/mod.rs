mod backtest;
mod check;
mod explain;
mod import;
mod new;

use serde_json::json;

use super::args::{Common, Format};
use super::{Ending, output};
use crate::model::REPORT_SCHEMA;
use crate::render;

/// Read, write and test signatures
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the signatures that a scan would use
    List {
        /// How to print them
        #[arg(long, default_value = "text")]
        format: Format,
        #[command(flatten)]
        common: Common,
    },
    /// Print one signature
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
    Schema,
}

pub fn run(command: Command) -> anyhow::Result<Ending> {
    match command {
        Command::List { format, common } => {
            let catalog = common.catalog()?;
            let signatures = catalog.sorted();
            let entries: Vec<_> = signatures.iter().map(|signature| signature.summary()).collect();
            output::result(format, &json!({"schema": REPORT_SCHEMA, "signatures": entries}), || {
                render::signature::list(&signatures)
            })?;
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
        Command::Schema => output::raw(&format!("{:#}\n", crate::authoring::schema::signature()))?,
    }
    Ok(Ending::Done)
}
