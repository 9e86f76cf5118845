use std::time::Duration;

use anyhow::ensure;
use bugsig_app::operations::ListRegressions;
use bugsig_app::reopen::Reopening;
use bugsig_app::{Regression, Regressions};
use bugsig_core::Error;
use bugsig_core::text::words::{counted, one_line};
use bugsig_render::history::day;
use bugsig_render::{Page, style};
use bugsig_services::http::Client;
use serde_json::json;

use crate::cli::args::duration;
use crate::cli::database::Database;

/// List the fixed bugs that made a later run fail, and with --submit reopen them
#[derive(clap::Args)]
#[command(after_help = "\
Tokens come from the same variables as for `bugs sync`.

Example:
  bugsig bugs sync && bugsig bugs reopen --submit")]
pub struct Args {
    /// Comment on each bug with the evidence, and reopen it
    #[arg(long)]
    submit: bool,
    /// The address of a tracker that was not synced with its token, so that the token may go there
    #[arg(long, value_name = "BASE", requires = "submit")]
    url: Option<String>,
    /// How long to wait for a tracker to answer
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    database: Database,
}

type Outcome = Result<Reopening, Error>;

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.submit {
        return submit(&args);
    }
    let regressions = args.database.ask(ListRegressions {})?;
    args.database.print(&regressions, |regressions| text(regressions, &[]))
}

/// A bug that cannot be reopened does not stop the others.
fn submit(Args { url, timeout, database, .. }: &Args) -> anyhow::Result<()> {
    ensure!(
        database.server()?.is_none(),
        "--submit needs the database itself; run it on the server, with --db"
    );
    let app = database.shared.common.app_without_signatures();
    let client = Client::new(*timeout);
    let regressions = app.regressions()?;
    let outcomes: Vec<Outcome> =
        regressions.bugs.iter().map(|bug| app.reopen(bug, url.as_deref(), &client)).collect();

    let mut json = json!(regressions);
    let mut errors = Vec::new();
    for (index, outcome) in outcomes.iter().enumerate() {
        match outcome {
            Ok(outcome) => json["bugs"][index]["outcome"] = json!(outcome),
            Err(error) => {
                json["bugs"][index]["outcome"] = "failed".into();
                errors.push(format!("cannot reopen {}: {error}", regressions.bugs[index].bug.id));
            }
        }
    }
    database.print(&json, |_| text(&regressions, &outcomes))?;
    ensure!(errors.is_empty(), errors.join("\n"));
    Ok(())
}

fn text(regressions: &Regressions, outcomes: &[Outcome]) -> Page {
    let mut page = Page::default();
    page.line(style::BOLD, format!("{} came back", counted(regressions.bugs.len(), "fixed bug")));
    for (index, Regression { bug, evidence, .. }) in regressions.bugs.iter().enumerate() {
        page.end().add(style::BAD, &bug.id).plain(format!(" {}", one_line(&bug.title))).end();
        let runs = counted(bug.runs.len(), "run");
        page.plain(format!("  Fixed {}, and made {runs} fail since", day(&bug.fixed))).end();
        if let Some(run) = bug.runs.first().map(|later| &later.run) {
            let place = run.url.as_ref().unwrap_or(&run.source);
            page.plain(format!("  The latest: run {}, {}, {place}", run.id, day(&run.started))).end();
        }
        if let Some(evidence) = evidence {
            page.evidence(4, evidence);
        }
        if let Some(outcome) = outcomes.get(index) {
            page.line(style::BOLD, format!("  {}", sentence(outcome)));
        }
    }
    page
}

fn sentence(outcome: &Outcome) -> &'static str {
    match outcome {
        Ok(Reopening::Reopened) => "Reopened, with a comment.",
        Ok(Reopening::AlreadyOpen) => "It is open again already.",
        Ok(Reopening::ClosedSince) => {
            "It was left closed, since it was closed again after the latest of these runs."
        }
        Err(_) => "It could not be reopened.",
    }
}
