//! The command line: the only code that prints or exits.

mod args;
mod bugs;
mod database;
mod db;
mod history;
mod manual;
#[cfg(feature = "server")]
mod mcp;
mod output;
mod progress;
mod publish;
mod remote;
mod run;
mod runs;
mod scan;
#[cfg(feature = "server")]
mod serve;
mod signature;
mod suggest;

use std::process::ExitCode;

use bugsig_core::{Error, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

/// Label failed CI runs with the bugs you already know.
#[derive(Parser)]
#[command(name = "bugsig", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  bugsig run -- make test                Run a command, and say why it failed
  bugsig scan artifacts/                 Label a run that has ended
  bugsig suggest report.txt              Find the bug before filing it again
  bugsig signature new ID --from LOG     Draft a signature

Exit status: 0 done, whatever was found; 1 a check failed; 2 the command could not do its job.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Scan(scan::Args),
    Suggest(suggest::Args),
    Search(database::Ask<bugsig_app::operations::SearchBugs>),
    #[command(subcommand)]
    Signature(signature::Command),
    #[command(subcommand)]
    Bugs(bugs::Command),
    #[command(subcommand)]
    History(history::Command),
    #[command(subcommand)]
    Db(db::Command),
    #[cfg(feature = "server")]
    Serve(serve::Args),
    #[cfg(feature = "server")]
    Mcp(mcp::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  bugsig completions bash > ~/.local/share/bash-completion/completions/bugsig"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for every command
    #[command(after_help = "Examples:\n  bugsig man | man -l -\n  bugsig man --out ~/.local/share/man/man1")]
    Man {
        /// The folder for the pages
        #[arg(long, value_name = "DIR")]
        out: Option<std::path::PathBuf>,
    },
}

impl Command {
    /// The advice when it names something that is not there.
    fn where_to_look(&self) -> &'static str {
        match self {
            Self::Signature(_) => {
                "`bugsig signature list` shows the signatures, and `bugsig history unknown` the failures."
            }
            Self::Bugs(_) | Self::Suggest(_) => {
                "`bugsig search` finds the bugs that were imported or synced, and `bugsig history unknown` the failures."
            }
            _ => {
                "`bugsig history list` shows the runs that `bugsig scan --record` stored, and `bugsig history unknown` their failures."
            }
        }
    }
}

/// How a command that did its job ended.
enum Ending {
    Done,
    CheckFailed,
    /// That of the command which it ran.
    Status(i32),
}

/// The `bugsig` program. It is not part of the library's API.
pub fn main() -> ExitCode {
    bugsig_app::report_rebuilds_to(db::note_progress);
    let command = Cli::parse().command;
    let where_to_look = command.where_to_look();
    match run(command) {
        Ok(Ending::Done) => ExitCode::SUCCESS,
        Ok(Ending::CheckFailed) => ExitCode::from(1),
        // On Windows it may not fit into an `ExitCode`.
        Ok(Ending::Status(status)) => std::process::exit(status),
        Err(error) => {
            output::error(&error);
            if error.downcast_ref().is_some_and(|error: &Error| error.kind() == ErrorKind::NotFound) {
                output::note(where_to_look.to_owned());
            }
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> anyhow::Result<Ending> {
    match command {
        Command::Run(args) => return Ok(run::run(args)),
        Command::Scan(args) => return scan::run(args),
        Command::Signature(command) => return signature::run(command),
        Command::Bugs(command) => return bugs::run(command),
        Command::Suggest(args) => suggest::run(args)?,
        Command::Search(ask) => ask.print(bugsig_render::bugs::found)?,
        Command::History(command) => history::run(command)?,
        Command::Db(command) => db::run(command)?,
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(args)?,
        #[cfg(feature = "server")]
        Command::Mcp(args) => mcp::run(args)?,
        Command::Completions { shell } => manual::completions(Cli::command(), shell)?,
        Command::Man { out } => manual::man(Cli::command(), out)?,
    }
    Ok(Ending::Done)
}
