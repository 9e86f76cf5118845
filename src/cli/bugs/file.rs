use std::time::Duration;

use bugsig_app::file::{Destination, Duplicate, FileOutcome, FileRequest, Filed};
use bugsig_core::text::words::one_line;
use bugsig_render::{Page, style};
use bugsig_services::http::Client;
use bugsig_services::trackers::Tracker;
use serde_json::Value;

use crate::cli::args::{Shared, duration, field};
use crate::cli::{Ending, output};

/// File a recorded failure as a bug, and label the failure with it. Without --submit, only print the bug
#[derive(clap::Args)]
#[command(after_help = "\
Tokens come from the same variables as for `bugs sync`. A failure is never filed twice in one project.

Examples:
  bugsig bugs file 9c41d07a2b3e github --project example/shop
  bugsig bugs file 9c41d07a2b3e jira --url https://example.atlassian.net --project SHOP --submit")]
pub struct Args {
    /// The failure, as a report or `history unknown` names it
    fingerprint: String,
    /// The kind of tracker
    #[arg(value_parser = Tracker::ALL.map(Tracker::name))]
    tracker: String,
    /// The tracker's address, as for `bugs sync`
    #[arg(long, value_name = "BASE")]
    url: Option<String>,
    /// OWNER/REPO, GROUP/PROJECT, a Jira project's key, or a Bugzilla product
    #[arg(long)]
    project: String,
    /// The component; on GitHub and GitLab, a label
    #[arg(long, value_name = "NAME")]
    component: Option<String>,
    /// The bug's title [default: the test and the message]
    #[arg(long)]
    title: Option<String>,
    /// Set a field of the tracker's API, to text or to a JSON object or array; repeatable
    #[arg(long = "field", value_name = "NAME=VALUE", value_parser = field)]
    fields: Vec<(String, Value)>,
    /// File it
    #[arg(long)]
    submit: bool,
    /// File it although a known bug looks the same
    #[arg(long)]
    force: bool,
    /// How long to wait for the tracker to answer
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: Args) -> anyhow::Result<Ending> {
    let tracker: Tracker = args.tracker.parse()?;
    let address = tracker.address(args.url.as_deref())?;
    let fields = args.fields.into_iter().collect();
    let request = FileRequest {
        destination: Some(Destination { tracker, address, project: args.project, fields }),
        component: args.component,
        title: args.title,
        submit: args.submit,
        force: args.force,
    };
    let filed = args.shared.common.app()?.file(&args.fingerprint, request, &Client::new(args.timeout))?;
    output::result(args.shared.format, &filed, text)?;
    filed.warning.iter().for_each(output::warning);
    Ok(if filed.outcome == FileOutcome::Duplicate { Ending::CheckFailed } else { Ending::Done })
}

fn text(filed: &Filed) -> Page {
    let mut page = Page::default();
    if let Some(bug) = &filed.bug {
        let lead = if filed.outcome == FileOutcome::Filed { "Filed as" } else { "It was already filed as" };
        page.plain(format!("{lead} {} {}", bug.id, bug.url.as_deref().unwrap_or_default())).end();
        if let Some(signature) = &filed.signature {
            page.plain(format!("The signature {signature} now labels the failure with it.")).end();
        }
        return page;
    }
    page.line(style::BOLD, &filed.title).end();
    for line in filed.body.lines() {
        page.plain(line).end();
    }
    page.end();
    if filed.duplicates.is_empty() {
        page.line(style::WARNING, "Nothing was filed. Add --submit to file this.");
        return page;
    }
    page.line(style::WARNING, "Nothing was filed. It looks like a duplicate of:");
    for duplicate in &filed.duplicates {
        let line = match duplicate {
            Duplicate::Named(bug) => format!("  {}, which a signature names as its cause", bug.id),
            Duplicate::Similar(bug) => format!("  {} {}", bug.id, one_line(&bug.title)),
        };
        page.plain(line).end();
    }
    page.plain(format!("If it is, run `bugsig history label {} --bug ID`.", filed.fingerprint));
    page.plain(" If not, file it with --submit --force.").end();
    page
}
