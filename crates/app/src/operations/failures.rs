//! The failures of recorded runs, and their labels.

use bugsig_core::{Error, Options};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Method, Operation, RunSelection, Work};
use crate::history::show::{self, ShownFailure};
use crate::history::unknown::{self, Unknown};
use crate::{App, BUGS_LIKE_A_FAILURE, LabelRequest, Labelled, Unlabelled};

/// List the failures that nothing explains, the most frequent first
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ListUnknown {
    /// How many clusters to show [default: 20]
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

impl Operation for ListUnknown {
    type Response = Unknown;
    const PATH: &str = "unknown";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let limit = self.limit.unwrap_or(20);
        let mut unknown = unknown::clusters(&app.history()?, &self.runs.filter(), self.offset, limit)?;
        for cluster in &mut unknown.clusters {
            cluster.similar = app.bugs_like(&cluster.example.text, &[], BUGS_LIKE_A_FAILURE)?;
        }
        Ok(unknown)
    }
}

/// Show one failure, with its runs and its trend
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowFailure {
    /// The failure's fingerprint, or its start
    pub fingerprint: String,
    /// How many of its runs to list [default: 100]
    pub limit: Option<usize>,
    /// How many of its runs to skip first
    #[serde(default)]
    pub offset: usize,
    #[serde(flatten)]
    pub runs: RunSelection,
}

impl Operation for ShowFailure {
    type Response = ShownFailure;
    const PATH: &str = "failures/{fingerprint}";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let limit = self.limit.unwrap_or(100);
        let mut shown =
            show::failure(&app.history()?, &self.fingerprint, &self.runs.filter(), self.offset, limit)?;
        let causes = shown.latest.as_ref().map_or(&[][..], |latest| &latest.explained_by);
        shown.cluster.similar = app.bugs_like(&shown.cluster.example.text, causes, BUGS_LIKE_A_FAILURE)?;
        Ok(shown)
    }
}

/// Say once what a failure is, for its past and future runs
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "\
A label explains the failures with its fingerprints, and no others. Labelling a failure again edits its label.

Examples:
  bugsig history label 9c41d07a2b3e --bug SHOP-7 --retry --id epoch-fence
  bugsig history label 9c41d07a2b3e --quarantine 14d --owner @shop/pricing
  bugsig history label 9c41d07a2b3e --dry-run")]
pub struct Label {
    /// The failure, as a report or `history unknown` names it
    pub fingerprint: String,
    #[command(flatten)]
    #[serde(default)]
    pub label: LabelRequest,
}

impl Operation for Label {
    type Response = Labelled;
    const METHOD: Method = Method::Post;
    const PATH: &str = "failures/{fingerprint}/label";
    const BODY: Option<&str> = Some("label");
    const WORK: Work = Work::Slow;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.label(&self.fingerprint, &self.label)
    }
}

/// Take a label back, from the recorded runs too
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  bugsig history unlabel 9c41d07a2b3e")]
pub struct Unlabel {
    /// The failure that was labelled, or the id of a label to remove from all its failures
    pub fingerprint: String,
}

impl Operation for Unlabel {
    type Response = Unlabelled;
    const METHOD: Method = Method::Delete;
    const PATH: &str = "failures/{fingerprint}/label";
    const WORK: Work = Work::Slow;
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.unlabel(&self.fingerprint)
    }
}
