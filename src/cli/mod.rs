//! The command line: the only code that prints or exits.

mod args;
mod bugs;
mod history;
mod output;
mod progress;
mod runs;
mod scan;
mod search;
mod signature;
mod suggest;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Label failed CI runs with the bugs you already know.
#[derive(Parser)]
#[command(name = "bugsig", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  bugsig scan artifacts/                 Label a run
  make test 2>&1 | bugsig scan -         Label a log

Exit status: 0 done, whatever was found; 1 a check failed; 2 the command could not do its job.";

#[derive(Subcommand)]
enum Command {
    Scan(scan::Args),
    Suggest(suggest::Args),
    Search(search::Args),
    #[command(subcommand)]
    Signature(signature::Command),
    #[command(subcommand)]
    Bugs(bugs::Command),
    History(history::Args),
}

/// How a command that did its job ended.
enum Ending {
    Done,
    CheckFailed,
}

/// The `bugsig` program. It is not part of the library's API.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Scan(args) => scan::run(args),
        Command::Suggest(args) => suggest::run(args),
        Command::Search(args) => search::run(args),
        Command::Bugs(command) => bugs::run(command),
        Command::History(args) => history::run(args),
        Command::Signature(command) => signature::run(command),
    };
    match result {
        Ok(Ending::Done) => ExitCode::SUCCESS,
        Ok(Ending::CheckFailed) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}
