//! Recording runs, and reading, searching and removing them.

use bugsig_bugs as bugs;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::{Error, Options, Verdict, units};
use bugsig_store::history::{Filter, Pruned};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Method, Operation, RunSelection, Work, selection};
use crate::history::listing::{self, Listing, find_run};
use crate::history::relabel::Relabelled;
use crate::history::search::{Case, MOST_CONTEXT, Search, SearchPattern, SearchedRuns};
use crate::history::show::ShownRun;
use crate::{App, Completed, Submission};

/// Add the history and the bugs to a job's report, and record it
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Submit {
    pub submission: Submission,
}

impl Operation for Submit {
    type Response = Completed;
    const METHOD: Method = Method::Post;
    const PATH: &str = "reports";
    const BODY: Option<&str> = Some("submission");
    const WORK: Work = Work::Recording;
    const IS_FOR_JOBS: bool = true;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let (matched, request) = self.submission.unpack()?;
        let scanned = app.complete(matched, request);
        match scanned.unrecorded {
            Some(error) => Err(error),
            None => Ok(Completed { report: scanned.report, warnings: scanned.warnings }),
        }
    }
}

/// Tell whether the history has a run, so that a job need not download it again
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct IsRecorded {
    /// The run's link
    pub link: String,
    /// With `branch`, any job of this selection whose link lies under `link` counts
    #[serde(flatten)]
    pub runs: RunSelection,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Presence {
    schema: u32,
    pub is_recorded: bool,
}

impl Operation for IsRecorded {
    type Response = Presence;
    const PATH: &str = "recorded";
    const NEEDS_SIGNATURES: bool = false;
    const IS_FOR_JOBS: bool = true;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let (filter, start) = (self.runs.filter(), format!("{}/", self.link));
        let is_recorded = match app.store()? {
            None => false,
            Some(store) if filter.branch.is_none() => listing::named_run(&store, &self.link)?.is_some(),
            Some(store) => store
                .runs(&filter, 0, 1000)?
                .iter()
                .flat_map(|run| &run.url)
                .any(|url| url.starts_with(&start)),
        };
        Ok(Presence { schema: REPORT_SCHEMA, is_recorded })
    }
}

/// List recorded runs, newest first
#[derive(Default, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct ListRuns {
    /// Only runs with this label
    #[arg(long)]
    pub label: Option<String>,
    /// Only runs with this verdict
    #[arg(long, value_parser = PossibleValuesParser::new(Verdict::WORDS).try_map(|word| serde_json::from_value::<Verdict>(word.into())))]
    pub verdict: Option<Verdict>,
    /// Only runs that this signature matched
    #[arg(long = "matched", value_name = "ID")]
    pub signature: Option<String>,
    /// How many to list [default: all, or 1000 from a server; 100 for the route]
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

impl Operation for ListRuns {
    type Response = Listing;
    const PATH: &str = "runs";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let Self { label, verdict, signature, limit, offset, runs } = self;
        let filter = Filter { label, verdict, signature, ..runs.filter() };
        listing::list(&app.history()?, &filter, offset, limit.unwrap_or(100))
    }
}

/// Show the report of a run, with the state that its bugs have now
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowRun {
    /// Its id, link or path
    pub id: String,
}

impl Operation for ShowRun {
    type Response = ShownRun;
    const PATH: &str = "runs/{id}";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let store = app.history()?;
        let run = find_run(&store, &self.id)?;
        let mut report = store.report(run.id)?;
        bugs::add_tracker_state(&store, &mut report)?;
        Ok(ShownRun { id: run.id, kept_text: run.kept_text, report })
    }
}

/// Search the kept text of all runs: how widespread is a message, and when did it begin?
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "\
The pattern has ripgrep's syntax. Case is ignored unless it has a capital letter.

Examples:
  bugsig history search 'lost its epoch fence'
  bugsig history search 'dial tcp \\S+: i/o timeout' --since 14d --job 'e2e-*' -C 2
  bugsig history search -F 'index[0]'")]
pub struct SearchRuns {
    /// What a line must match
    #[arg(value_name = "REGEX")]
    pub q: String,
    /// Take the pattern as plain text
    #[arg(short = 'F', long = "fixed-strings")]
    #[serde(default)]
    pub fixed: bool,
    /// Whether case counts
    #[arg(skip)]
    #[serde(default)]
    pub case: Case,
    /// Show this many lines before and after each hit, up to 100
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=MOST_CONTEXT as u64))]
    #[serde(default)]
    pub context: u64,
    /// How many hits to show, from the newest run on. All are counted [default: 20 as text, 100000 as JSON; 1000 for the route]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
}

impl Operation for SearchRuns {
    type Response = SearchedRuns;
    const PATH: &str = "history/search";
    const WORK: Work = Work::Slow;
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, options: &Options) -> Result<Self::Response, Error> {
        let search = Search {
            pattern: &SearchPattern::new(&self.q, self.fixed, self.case)?,
            filter: &self.runs.filter(),
            context: MOST_CONTEXT.min(self.context as usize),
            limit: self.limit.unwrap_or(1000),
        };
        search.run(&app.history()?, options)
    }
}

/// Try today's signatures on the kept text of recorded runs
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "\
Facts stay, and so do the labels that the kept text cannot decide.

Example:
  bugsig history relabel -s signatures/ --since 30d")]
pub struct Relabel {
    #[command(flatten)]
    #[serde(flatten)]
    pub runs: RunSelection,
    /// Show what would change, and store nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

impl Operation for Relabel {
    type Response = Relabelled;
    const METHOD: Method = Method::Post;
    const PATH: &str = "history/relabel";
    const WORK: Work = Work::Slow;

    fn run(self, app: &App, options: &Options) -> Result<Self::Response, Error> {
        app.relabel(&self.runs.filter(), options, self.dry_run)
    }
}

/// The JSON of `history remove` and `prune`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    schema: u32,
    pub removed: usize,
    /// The runs that stay, and lost their text.
    pub text_removed: usize,
}

/// Remove one run
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct RemoveRun {
    /// Its id, link or path
    #[arg(value_name = "RUN")]
    pub id: String,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

impl Operation for RemoveRun {
    type Response = Removed;
    const METHOD: Method = Method::Delete;
    const PATH: &str = "runs/{id}";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        let store = app.history()?;
        let run = find_run(&store, &self.id)?;
        if !self.dry_run {
            store.remove_run(run.id)?;
        }
        Ok(Removed { schema: REPORT_SCHEMA, removed: 1, text_removed: 0 })
    }
}

/// Remove old runs or only their text, and free the disk
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(
    after_help = "Examples:\n  bugsig history prune --text --older-than 30d\n  bugsig history prune --keep 50000"
)]
pub struct Prune {
    /// Remove runs that started before this: an age such as 90d, 6mo or 1y, or a date
    #[arg(long, value_name = "WHEN", value_parser = units::past, required_unless_present = "keep")]
    #[serde(default, deserialize_with = "selection::older_than")]
    #[schemars(with = "Option<String>")]
    pub older_than: Option<Timestamp>,
    /// Keep this many of the newest runs, whatever their age
    #[arg(long, value_name = "N")]
    pub keep: Option<usize>,
    /// Remove only their kept text, and keep the runs
    #[arg(long)]
    #[serde(default)]
    pub text: bool,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

impl Operation for Prune {
    type Response = Removed;
    const METHOD: Method = Method::Post;
    const PATH: &str = "history/prune";
    const NEEDS_SIGNATURES: bool = false;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        if self.older_than.is_none() && self.keep.is_none() {
            return Err(Error::Invalid("say what to prune, with `older_than` or `keep`".to_owned()));
        }
        let what = if self.text { Pruned::TextOnly } else { Pruned::Runs };
        let cutoff = self.older_than.unwrap_or(Timestamp::MAX);
        let keep = self.keep.unwrap_or(0);
        let store = app.history()?;
        let runs = if self.dry_run {
            store.count_to_prune(what, cutoff, keep)?
        } else {
            store.prune(what, cutoff, keep)?
        };
        let (removed, text_removed) = if self.text { (0, runs) } else { (runs, 0) };
        Ok(Removed { schema: REPORT_SCHEMA, removed, text_removed })
    }
}
