//! `bugs evaluate` and `bugs tune`.

use std::path::PathBuf;

use bugsig_core::Error;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_exports as exports;
use bugsig_render::{self as render, Page};
use serde_json::json;

use crate::cli::args::Shared;
use crate::cli::{output, progress};

/// Replay the stored bugs in time order, and measure how often a duplicate's original is suggested
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bugsig bugs evaluate\n  bugsig bugs evaluate --duplicates pairs.tsv --no-recency"
)]
pub struct Evaluate {
    #[command(flatten)]
    links: MoreLinks,
    /// Do not favour recent bugs
    #[arg(long)]
    no_recency: bool,
    #[command(flatten)]
    shared: Shared,
}

/// Learn how to rank from the stored duplicate links, and keep the result if it does better on later ones
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bugsig bugs tune\n  bugsig bugs tune --reset")]
pub struct Tune {
    #[command(flatten)]
    links: MoreLinks,
    /// Go back to the built-in weights
    #[arg(long, conflicts_with = "duplicates")]
    reset: bool,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct MoreLinks {
    /// More duplicates: two ids on each line, with a tab or a comma between
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,
}

impl MoreLinks {
    fn read(&self) -> Result<Vec<(String, String)>, Error> {
        let Some(path) = &self.duplicates else { return Ok(Vec::new()) };
        exports::read_marks(exports::open(path)?, &path.to_string_lossy())
    }
}

impl Evaluate {
    pub fn run(&self) -> anyhow::Result<()> {
        let app = self.shared.common.app_without_signatures();
        let links = self.links.read()?;
        let replay = |meter: &_| app.evaluate_ranking(links, !self.no_recency, meter);
        let figures = progress::metering("replaying", "duplicate", replay)?;
        output::result(self.shared.format, &figures, render::ranking::evaluation)
    }
}

impl Tune {
    pub fn run(&self) -> anyhow::Result<()> {
        let app = self.shared.common.app_without_signatures();
        if self.reset {
            let reset = app.reset_ranking()?;
            let text = if reset {
                "the built-in weights are in use again"
            } else {
                "the built-in weights were in use already"
            };
            let json = json!({"schema": REPORT_SCHEMA, "reset": reset});
            return output::result(self.shared.format, &json, |_| Page::sentence(text));
        }
        let links = self.links.read()?;
        let tuned = progress::metering("replaying", "duplicate", |meter| app.tune_ranking(links, meter))?;
        output::result(self.shared.format, &tuned, render::ranking::tuned)
    }
}
