use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use bugsig_app::{Address, copy_database};
use bugsig_core::text::words::{counted, grouped};
use bugsig_render::Page;

use super::args::{Common, Format};
use super::{output, progress};

/// Copy, upgrade or rebuild a database
#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy a whole database into an empty one
    #[command(after_help = "\
Examples:
  bugsig db copy ~/.local/share/bugsig postgres://bugsig@db.example.com/bugsig
  bugsig db copy postgres://bugsig@db.example.com/bugsig backup/")]
    Copy {
        /// A folder, or a postgres:// address
        from: PathBuf,
        /// The same, for the copy
        to: PathBuf,
        /// How to print the result
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Make the history's counts anew from its reports
    Rebuild {
        #[command(flatten)]
        common: Common,
    },
}

pub fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Copy { from, to, format } => copy(from, to, format),
        Command::Rebuild { common } => {
            let runs = counted(common.app_without_signatures().rebuild_history()?, "run");
            output::page(&Page::sentence(format!("Rebuilt the history from {runs}")))
        }
    }
}

/// A long upgrade must not look like a hang, in a job's log or a server's either.
pub fn note_progress(done: usize, all: usize) {
    output::note(format!("Rebuilding the history: {} of {}", grouped(done as u64), counted(all, "run")));
}

fn copy(from: PathBuf, to: PathBuf, format: Format) -> anyhow::Result<()> {
    let from = Address::new(from);
    let to = Address::new(to);
    let rows = AtomicUsize::new(0);
    let copied = progress::during(
        || (format!("Copied {}", counted(rows.load(Ordering::Relaxed), "row")), None),
        || copy_database(&from, &to, &|more| _ = rows.fetch_add(more, Ordering::Relaxed)),
    )?;
    let runs = counted(copied.runs, "run");
    let bugs = counted(copied.bugs, "bug");
    let signatures = counted(copied.signatures, "signature");
    let text = format!("Copied {runs}, {bugs} and {signatures} to {to}");
    output::result(format, &copied, |_| Page::sentence(text))
}
