//! The options that `scan` and `run` share.

use std::path::{Path, PathBuf};

use bugsig_app::{SIMILAR_BUGS, ScanRequest};
use bugsig_core::Options;
use bugsig_core::codeowners::{CodeOwners, Dialect};

use super::engine::Engine;
use super::format::{OutputFile, ReportFormat};
use crate::cli::args::{Common, size, variable};
use crate::cli::output;
use crate::cli::publish::Commenting;
use crate::cli::remote::ServerOption;
use crate::cli::runs::Reading;

#[derive(clap::Args)]
pub struct Reporting {
    /// How to print the report
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    /// Also write the report to a file; repeatable
    #[arg(long, value_name = "FORMAT=PATH", value_parser = OutputFile::parse)]
    pub output: Vec<OutputFile>,
    /// Give each failure the owners of its test's or its source's file. `run` finds the file by itself
    #[arg(long, value_name = "FILE")]
    pub codeowners: Option<PathBuf>,
    /// How many similar bugs to suggest
    #[arg(long, value_name = "N", default_value_t = SIMILAR_BUGS)]
    limit: usize,
    /// Show all evidence, and fold nothing
    #[arg(short, long)]
    pub verbose: bool,
    /// Print to standard error where the time went
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub commenting: Commenting,
    #[command(flatten)]
    pub history: HistoryOptions,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "History")]
pub struct HistoryOptions {
    /// Store the report in the history, with the masked text of the job's logs and failed tests
    #[arg(long)]
    pub record: bool,
    /// With --record, keep no text
    #[arg(long)]
    no_text: bool,
    /// How much text to keep of one run; the longest logs lose their middle
    #[arg(long, value_name = "SIZE", default_value = "32MiB", value_parser = size)]
    max_text: u64,
    /// Read the job, link, branch, commit and change from the environment of the CI system. `run` always does
    #[arg(long)]
    pub ci_facts: bool,
    /// Let a failure that the history calls flaky count for `retry`
    #[arg(long)]
    retry_flaky: bool,
}

impl Reporting {
    pub fn options(&self) -> Options {
        Options { profile: self.stats, ..self.reading.options(&self.common) }
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        let options = self.options();
        if options.threads > 1 {
            // If the system refuses a thread, the scan does that work itself.
            let _ = std::thread::Builder::new().spawn(bugsig_core::failure::warm_up);
        }
        let HistoryOptions { record, no_text, max_text, retry_flaky, .. } = self.history;
        let max_text = (!no_text).then(|| usize::try_from(max_text).unwrap_or(usize::MAX));
        let request = ScanRequest { similar: self.limit, retry_flaky, record, max_text };
        let server = self.server.client(self.common.names_db(), self.reading.timeout)?;
        Engine::new(server, &self.common, options, request)
    }
}

/// The rules by which CODEOWNERS is read, where the file itself does not tell.
pub fn dialect() -> Dialect {
    if variable("GITLAB_CI").is_some() { Dialect::GitLab } else { Dialect::GitHub }
}

pub fn read_code_owners(path: &Path) -> anyhow::Result<CodeOwners> {
    let owners = CodeOwners::read(path, &std::env::current_dir()?, dialect())?;
    for line in owners.bad_lines() {
        output::warning(format!(
            "{}:{line}: this pattern cannot be read, and is left out; correct it",
            path.display()
        ));
    }
    Ok(owners)
}
