use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::bail;
use bugsig_app::operations::{Operation, ShowBug, Suggest};
use bugsig_bugs::{Draft, Suggestions};
use bugsig_core::model::bug::Bug;
use bugsig_core::{Error, Options};
use bugsig_exports as exports;
use bugsig_render as render;

use super::bugs::Decoding;
use super::database::Database;
use super::output;

/// Suggest the known bugs that a new report may duplicate
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig suggest report.txt
  bugsig suggest --title 'etcd member missing after scale-up' build-log.txt
  bugsig suggest --bug OCPBUGS-123
  bugsig suggest --each new-bugs.jsonl --format json")]
pub struct Args {
    /// The report or a log, or - for standard input, which is the default
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// The report's title, whose words count most. It is enough on its own
    #[arg(long)]
    title: Option<String>,
    /// Look for duplicates of a stored bug
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "title", "each"])]
    bug: Option<String>,
    /// Answer for each bug of a JSON Lines file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "title"])]
    each: Option<PathBuf>,
    /// How many bugs to suggest
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Do not favour recent bugs
    #[arg(long)]
    no_recency: bool,
    /// How many of the index's best to compare with it. The benchmark varies it
    #[arg(long, value_name = "N", hide = true)]
    candidates: Option<usize>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    database: Database,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let database = &args.database;
    let bugs = match (&args.each, &args.bug) {
        (Some(path), _) => each_bug(&args, path)?,
        (_, Some(id)) => vec![Bug { comments: Vec::new(), ..database.ask(ShowBug { id: id.clone() })?.bug }],
        _ => vec![one_bug(&args)?],
    };
    let request = |bug: &Bug| Suggest {
        bug: bug.clone(),
        limit: Some(args.limit),
        recency: Some(!args.no_recency),
        later: args.bug.is_some(),
        candidates: args.candidates,
    };
    let mut has_warned = false;
    let mut print = |answer: Result<Suggestions, Error>| {
        let answer = answer?;
        if let Some(warning) = answer.warning.as_ref().filter(|_| !has_warned) {
            output::warning(warning);
            has_warned = true;
        }
        database.print(&answer, |answer| render::bugs::suggestions(answer, args.each.is_some()))
    };
    if let Some(server) = database.server()? {
        return bugs.iter().try_for_each(|bug| print(server.ask(&request(bug))));
    }
    let common = &database.shared.common;
    // The bugs share the threads, so each scan has one.
    let app = common.app_with(common.catalog()?, Options { threads: 1, ..Options::default() });
    app.library()?;
    let threads = common.threads();
    for batch in bugs.chunks(threads * 32).take_while(|_| !output::is_closed()) {
        let answers =
            bugsig_core::parallel::map(batch, threads, |bug| request(bug).run(&app, &app.triage().options));
        answers.into_iter().try_for_each(&mut print)?;
    }
    Ok(())
}

/// The whole file is checked before the first answer.
fn each_bug(args: &Args, path: &Path) -> anyhow::Result<Vec<Bug>> {
    let mut bugs = Vec::new();
    exports::read_drafts(exports::open(path)?, &path.to_string_lossy(), &args.decoding.hints(), |bug| {
        let draft = Draft::from(bug);
        if draft.is_empty() {
            return Err("a bug has no `title` and no `body`".to_owned());
        }
        bugs.push(draft.bug);
        Ok(())
    })?;
    Ok(bugs)
}

fn one_bug(args: &Args) -> anyhow::Result<Bug> {
    let title = args.title.clone().unwrap_or_default();
    let path = match &args.file {
        Some(path) => path,
        None if args.title.is_some() => return Ok(Bug { title, ..Bug::default() }),
        None if std::io::stdin().is_terminal() => {
            bail!("give a file, --title or --bug, or `-` to paste a report")
        }
        None => Path::new("-"),
    };
    let body =
        exports::read_text(exports::open(path)?, &path.to_string_lossy(), &args.decoding.hints_for_log())?;
    Ok(Bug { title, body, ..Bug::default() })
}
