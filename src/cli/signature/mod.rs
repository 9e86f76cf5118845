mod backtest;
mod check;
mod explain;
mod import;
mod list;
mod new;
mod show;

use bugsig_app::Switched;
use bugsig_app::operations::{Disable, Enable};
use bugsig_render::Page;

use super::args::Common;
use super::database::Ask;
use super::{Ending, output};

/// Read, write and test signatures
#[derive(clap::Subcommand)]
pub enum Command {
    List(list::Args),
    Show(show::Args),
    New(new::Args),
    Check(check::Args),
    Explain(explain::Args),
    Backtest(backtest::Args),
    Import(import::Args),
    Disable(Ask<Disable>),
    Enable(Ask<Enable>),
    /// Print the JSON Schema of a signature file
    #[command(after_help = "Example:\n  bugsig signature schema --report > report.schema.json")]
    Schema {
        /// Print that of a scan's report instead
        #[arg(long)]
        report: bool,
        #[command(flatten)]
        common: Common,
    },
}

pub fn run(command: Command) -> anyhow::Result<Ending> {
    match command {
        Command::List(args) => list::run(args)?,
        Command::Show(args) => show::run(args)?,
        Command::Disable(ask) => ask.print(switched)?,
        Command::Enable(ask) => ask.print(switched)?,
        Command::Check(args) => return check::run(args),
        Command::New(args) => new::run(args)?,
        Command::Explain(args) => explain::run(args)?,
        Command::Backtest(args) => backtest::run(args)?,
        Command::Import(args) => import::run(args)?,
        Command::Schema { report, .. } => {
            let schema = if report {
                schemars::schema_for!(bugsig_core::Report).to_value()
            } else {
                bugsig_authoring::schema::signature()
            };
            output::raw(&format!("{schema:#}\n"))?;
        }
    }
    Ok(Ending::Done)
}

fn switched(Switched { signature, enabled, changed, .. }: &Switched) -> Page {
    let state = if *enabled { "enabled" } else { "disabled" };
    Page::sentence(if *changed {
        format!("{signature} is {state}. To apply that to recorded runs, run `bugsig history relabel`")
    } else {
        format!("{signature} was {state} already")
    })
}
