//! What the history says as a whole.

use bugsig_core::{Error, Options};
use bugsig_store::history::Names;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Operation, RunSelection};
use crate::App;
use crate::history::overview::{Overview, overview};
use crate::history::stats::Stats;
use crate::history::test_stats::{WorstTests, worst_tests};

/// Show the jobs that are broken, and the failures that are new, growing or flaky. By default, of the last week
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ShowStatus {
    /// How many of each to show [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
}

impl Operation for ShowStatus {
    type Response = Overview;
    const PATH: &str = "status";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        overview(&app.history()?, &self.runs.filter(), self.limit.unwrap_or(20))
    }
}

/// Show how often each signature matches, and what share of failures is explained
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ShowStats {
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
}

impl Operation for ShowStats {
    type Response = Stats;
    const PATH: &str = "stats";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.snapshot()?.stats(&self.runs.filter())
    }
}

/// List the tests that fail and flake, the costliest first
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTests {
    /// How many tests to show [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// How many to skip first, to see a later page
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub offset: usize,
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
}

impl Operation for ListTests {
    type Response = WorstTests;
    const PATH: &str = "tests";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let limit = self.limit.unwrap_or(50);
        worst_tests(&app.history()?, &Names::default(), &self.runs.filter(), self.offset, limit)
    }
}
