//! Questions about the known bugs.

use bugsig_bugs::{Draft, Filters, Paging, SearchResults, Shown, SuggestOptions, Suggestions};
use bugsig_core::model::bug::Bug;
use bugsig_core::{Error, Options};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Method, Operation};
use crate::{App, Regressions, SIMILAR_BUGS};

/// Suggest the known bugs that a new report may duplicate
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Suggest {
    /// A bug whose id and title are optional
    #[serde(default, deserialize_with = "draft")]
    pub bug: Bug,
    /// How many bugs to suggest [default: 10]
    pub limit: Option<usize>,
    /// Whether recent bugs are favoured [default: true]
    pub recency: Option<bool>,
    /// Whether bugs that were created after it count too
    #[serde(default)]
    pub later: bool,
    /// The benchmark varies how many of the index's best are compared with it.
    #[serde(skip)]
    pub candidates: Option<usize>,
}

fn draft<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Bug, D::Error> {
    let bug = bugsig_exports::bug_from_json(Deserialize::deserialize(deserializer)?);
    bug.map_err(|error| {
        serde::de::Error::custom(format!("send a bug as JSON, with a title or a body: {error}"))
    })
}

impl Operation for Suggest {
    type Response = Suggestions;
    const METHOD: Method = Method::Post;
    const PATH: &str = "suggest";
    const BODY: Option<&str> = Some("bug");

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let options = SuggestOptions {
            limit: self.limit.unwrap_or(SIMILAR_BUGS),
            favours_recent: self.recency.unwrap_or(true),
            pool: self.candidates,
        };
        app.library()?.suggest(app.triage(), &Draft { bug: self.bug, looks_ahead: self.later }, options)
    }
}

/// Search the text of bugs and signatures
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "\
Examples:
  bugsig search quorum guard
  bugsig search '\"command timed out\"' --status closed
  bugsig search rhbz#1883521")]
pub struct SearchBugs {
    /// Words, "phrases" in double quotes, or a bug's id or title
    #[arg(required = true, value_name = "WORDS")]
    pub q: Vec<String>,
    /// Only bugs with this status or resolution, or that are `open`, `closed` or `fixed`; repeatable
    #[arg(long)]
    #[serde(default)]
    pub status: Vec<String>,
    /// Only bugs of this component, or with this GitHub label; repeatable
    #[arg(long)]
    #[serde(default)]
    pub component: Vec<String>,
    /// How many bugs, and how many signatures, to list [default: 10]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// How many to skip first, to see a later page
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub offset: usize,
}

impl Operation for SearchBugs {
    type Response = SearchResults;
    const PATH: &str = "search";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let filters = Filters { status: self.status, component: self.component };
        let paging = Paging { offset: self.offset, limit: self.limit.unwrap_or(10) };
        app.library()?.search(&self.q.join(" "), &filters, paging)
    }
}

/// Print a bug with its duplicates, its signatures and the chain to its original
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(
    after_help = "Examples:\n  bugsig bugs show rhbz#1883521\n  bugsig bugs show https://github.com/etcd-io/etcd/issues/1"
)]
pub struct ShowBug {
    /// The bug's id or link
    pub id: String,
}

impl Operation for ShowBug {
    type Response = Shown;
    const PATH: &str = "bugs/{*id}";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let unknown = || Error::NotFound(format!("no bug has the id `{}`", self.id));
        app.library()?.show(&self.id)?.ok_or_else(unknown)
    }
}

/// List the fixed bugs that made a later run fail
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListRegressions {}

impl Operation for ListRegressions {
    type Response = Regressions;
    const PATH: &str = "regressions";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.regressions()
    }
}
