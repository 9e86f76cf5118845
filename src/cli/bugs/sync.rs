use std::time::Duration;

use anyhow::bail;
use bugsig_app::{App, Changes, Synced};
use bugsig_bugs::Meter;
use bugsig_core::Error;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::model::bug::Subscription;
use bugsig_core::text::words::counted;
use bugsig_render::{self as render, Page};
use bugsig_services::http::Client;
use bugsig_services::trackers::Tracker;
use serde_json::json;

use super::refresh;
use crate::cli::args::{Common, Format, duration};
use crate::cli::{output, progress};

const NOTHING_YET: &str = "nothing has been synced yet; name a tracker, as `bugsig bugs sync --help` shows";

/// Fetch what has changed in Bugzilla, Jira, GitHub or GitLab. With no tracker, repeat every earlier sync
#[derive(clap::Args)]
#[command(after_help = "\
Tokens come from BUGZILLA_API_KEY, JIRA_EMAIL and JIRA_API_TOKEN, GITHUB_TOKEN and GITLAB_TOKEN.

Examples:
  bugsig bugs sync bugzilla --url https://bugzilla.example.com --query 'product=Core'
  bugsig bugs sync jira --url https://example.atlassian.net --query 'project = ABC'
  bugsig bugs sync github --query etcd-io/etcd
  bugsig bugs sync gitlab --url https://gitlab.example.com --query shop/cart
  bugsig bugs sync")]
pub struct Args {
    /// The kind of tracker
    #[arg(value_parser = Tracker::ALL.map(Tracker::name), requires = "query")]
    tracker: Option<String>,
    /// The tracker's address; for GitHub, that of its API [default: https://api.github.com, or for GitLab
    /// GITLAB_URL or https://gitlab.com]
    #[arg(long, value_name = "BASE", requires = "tracker")]
    url: Option<String>,
    /// A Bugzilla query string, JQL, OWNER/REPO, or GROUP/PROJECT
    #[arg(long, requires = "tracker")]
    query: Option<String>,
    /// Keep private comments and restricted bugs
    #[arg(long, requires = "tracker")]
    include_private: bool,
    /// Stop repeating this sync. Its bugs stay, and running it again fetches all of them
    #[arg(long, requires = "tracker")]
    forget: bool,
    /// The longest pause to make when the tracker throttles
    #[arg(long, value_name = "TIME", default_value = "90s", value_parser = pause)]
    max_wait: Duration,
    /// How long to wait for the tracker to answer
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    timeout: Duration,
    /// How many pages of bugs one sync may read; the next goes on from there
    #[arg(long, value_name = "N", default_value_t = 2000)]
    max_pages: u32,
    /// How to print the counts
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    common: Common,
}

/// Unlike other durations, a pause may be none.
fn pause(text: &str) -> Result<Duration, &'static str> {
    let is_zero = text.trim_end_matches(char::is_alphabetic).parse() == Ok(0);
    if is_zero { Ok(Duration::ZERO) } else { duration(text) }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let app = args.common.app_without_signatures();
    let named = args.named_subscription()?;
    match &named {
        Some(named) if args.forget => return forget(&app, named, args.format),
        None if app.subscriptions()?.is_empty() => bail!(NOTHING_YET),
        _ => {}
    }
    let mut client = Client::new(args.timeout);
    client.longest_wait = args.max_wait;
    let meter = Meter::default();
    let (results, index) = progress::during(
        || (format!("syncing: {} checked", counted(meter.done(), "bug")), None),
        || app.sync_bugs(named, &client, args.max_pages, &meter),
    )?;
    refresh(&app, index);
    report(&results, args.format)
}

impl Args {
    fn named_subscription(&self) -> Result<Option<Subscription>, Error> {
        let (Some(tracker), Some(query)) = (&self.tracker, &self.query) else { return Ok(None) };
        Ok(Some(Subscription {
            url: tracker.parse::<Tracker>()?.address(self.url.as_deref())?,
            tracker: tracker.clone(),
            query: query.trim().to_owned(),
            include_private: self.include_private,
            token_mark: None,
        }))
    }
}

fn forget(app: &App, sync: &Subscription, format: Format) -> anyhow::Result<()> {
    if !app.forget_subscription(sync)? {
        bail!("no earlier sync has this tracker, --url and --query; `bugsig bugs sync` runs and lists them");
    }
    let json = json!({"schema": REPORT_SCHEMA, "forgotten": sync});
    output::result(format, &json, |_| Page::sentence(format!("{} {}: forgotten", sync.url, sync.query)))
}

fn report(results: &[Synced], format: Format) -> anyhow::Result<()> {
    let mut total = Changes::default();
    results.iter().for_each(|result| total += result.changes);
    let json =
        json!({"schema": REPORT_SCHEMA, "added": total.added, "updated": total.updated, "syncs": results});
    output::result(format, &json, |_| render::bugs::synced(results))?;
    let errors: Vec<&str> = results.iter().filter_map(|result| result.error.as_deref()).collect();
    if !errors.is_empty() {
        bail!("{}. What was fetched is stored, and the next sync goes on from there", errors.join(". "));
    }
    Ok(())
}
