//! What the history says as a whole.

use bugsig_core::{Error, Options};
use bugsig_store::history::Names;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Operation, RunSelection};
use crate::App;
use crate::history::change::ShownChange;
use crate::history::overview::{Overview, overview};
use crate::history::stats::Stats;
use crate::history::test_stats::{Order, WorstTests, worst_tests};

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

/// Show whether a pull or merge request broke something
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowChange {
    /// Its number
    pub change: String,
    /// Its project, such as acme/shop, if several have that number
    pub project: Option<String>,
}

impl Operation for ShowChange {
    type Response = ShownChange;
    const PATH: &str = "changes/{change}";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let runs =
            RunSelection { change: Some(self.change), project: self.project, ..RunSelection::default() };
        app.snapshot()?.change(&runs.filter())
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
    /// What puts a test first
    #[arg(long, default_value = "cost")]
    #[serde(default)]
    pub sort: Order,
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
        worst_tests(&app.history()?, &Names::default(), self.sort, &self.runs.filter(), self.offset, limit)
    }
}
