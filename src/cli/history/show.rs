use bugsig_app::operations::{RunSelection, ShowFailure, ShowRun};
use bugsig_render as render;

use super::run_name;
use crate::cli::database::Database;

/// Show one run, or one failure with all its runs and its trend
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bugsig history show 42\n  bugsig history show 9c41d07a2b3e")]
pub struct Show {
    /// A run's id, link or path, or a failure's fingerprint
    #[arg(value_name = "RUN|FINGERPRINT")]
    name: String,
    /// Show all evidence and all runs, and fold nothing
    #[arg(short, long)]
    verbose: bool,
    /// How many of a failure's runs to list
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: usize,
    #[command(flatten)]
    runs: RunSelection,
    #[command(flatten)]
    database: Database,
}

impl Show {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { name, verbose, limit, runs, database } = self;
        let name = name.trim();
        let find_run = || database.ask(ShowRun { id: run_name(name) });
        let print_run = |run| database.print(&run, |run| render::history::run(run, verbose));
        let may_be_fingerprint = name.len() >= 6 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !may_be_fingerprint {
            return print_run(find_run()?);
        }
        let request = ShowFailure { fingerprint: name.to_owned(), limit: Some(limit), offset: 0, runs };
        match database.ask(request) {
            Ok(shown) => database.print(&shown, |shown| render::failure_history::failure(shown, verbose)),
            // A word such as `123456` may also be a run's id.
            Err(error) => print_run(find_run().map_err(|_| error)?),
        }
    }
}
