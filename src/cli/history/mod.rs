mod add;
mod show;

use bugsig_app::history::search::Case;
use bugsig_app::operations::{
    Label, ListQuarantines, ListRuns, ListTests, ListUnknown, Prune, Relabel, RemoveRun, SearchRuns,
    ShowStats, ShowStatus, Unlabel,
};
use bugsig_core::text::words::counted;
use bugsig_render::{self as render, Page};

use super::args::Format;
use super::database::Ask;
use super::output;

const HITS_AS_TEXT: usize = 20;
/// Each takes memory until all are printed.
const HITS_AS_JSON: usize = 100_000;

/// Record runs, and see what is breaking over time
#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  bugsig history status --branch main
  bugsig history unknown
  bugsig history label 9c41d07a2b3e --bug SHOP-7 --retry
  bugsig history search 'lost its epoch fence' --since 14d
  bugsig history stats --job 'nightly-*'
  bugsig history prune --older-than 90d")]
pub enum Command {
    Add(add::Add),
    Status(Ask<ShowStatus>),
    List(Ask<ListRuns>),
    Show(show::Show),
    Stats(Ask<ShowStats>),
    Unknown(Ask<ListUnknown>),
    Tests(Ask<ListTests>),
    Quarantines(Ask<ListQuarantines>),
    Search {
        /// Ignore case, even if the pattern has a capital letter
        #[arg(short, long)]
        ignore_case: bool,
        /// Let case count, even if it has none
        #[arg(long, conflicts_with = "ignore_case")]
        case_sensitive: bool,
        #[command(flatten)]
        ask: Ask<SearchRuns>,
    },
    #[group(skip)]
    Label {
        /// Take back an earlier --retry
        #[arg(long, conflicts_with = "retry")]
        no_retry: bool,
        #[command(flatten)]
        ask: Ask<Label>,
    },
    Unlabel(Ask<Unlabel>),
    Relabel(Ask<Relabel>),
    Remove(Ask<RemoveRun>),
    Prune(Ask<Prune>),
}

pub fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Add(command) => command.run(),
        Command::Status(ask) => ask.print(render::overview::overview),
        Command::List(mut ask) => {
            ask.request.limit.get_or_insert(usize::MAX);
            ask.print(render::history::list)
        }
        Command::Show(command) => command.run(),
        Command::Stats(ask) => ask.print(render::history::stats),
        Command::Unknown(ask) => ask.print(render::failure_history::unknown),
        Command::Tests(ask) => ask.print(render::history::tests),
        Command::Quarantines(ask) => ask.print(render::quarantines::list),
        Command::Search { ignore_case: true, ask, .. } => search(ask, Case::Ignore),
        Command::Search { case_sensitive: true, ask, .. } => search(ask, Case::Exact),
        Command::Search { ask, .. } => search(ask, Case::Smart),
        Command::Label { no_retry, mut ask } => {
            if no_retry {
                ask.request.label.retry = Some(false);
            }
            ask.print(render::labelling::labelled)
        }
        Command::Unlabel(ask) => ask.print(|done| {
            Page::sentence(format!("Removed the label {} from {}", done.signature, counted(done.runs, "run")))
        }),
        Command::Relabel(ask) => relabel(ask),
        Command::Remove(ask) => remove(ask),
        Command::Prune(ask) => prune(ask),
    }
}

fn search(Ask { mut request, database }: Ask<SearchRuns>, case: Case) -> anyhow::Result<()> {
    request.case = case;
    let is_json = database.shared.format == Format::Json;
    request.limit.get_or_insert(if is_json { HITS_AS_JSON } else { HITS_AS_TEXT });
    let results = database.ask(request)?;
    results.problems.iter().for_each(output::warning);
    database.print(&results, render::history_search::results)
}

fn relabel(Ask { request, database }: Ask<Relabel>) -> anyhow::Result<()> {
    let dry_run = request.dry_run;
    let relabelled = database.ask(request)?;
    relabelled.problems.iter().for_each(output::warning);
    database.print(&relabelled, |done| render::labelling::relabelled(done, dry_run))
}

fn remove(mut ask: Ask<RemoveRun>) -> anyhow::Result<()> {
    let text = format!("{} the run {}", removed(ask.request.dry_run), ask.request.id);
    ask.request.id = run_name(ask.request.id.trim());
    ask.print(|_| Page::sentence(text))
}

fn prune(ask: Ask<Prune>) -> anyhow::Result<()> {
    let verb = removed(ask.request.dry_run);
    let part = if ask.request.text { "the text of " } else { "" };
    ask.print(|done| {
        Page::sentence(format!("{verb} {part}{}", counted(done.removed + done.text_removed, "run")))
    })
}

fn removed(dry_run: bool) -> &'static str {
    if dry_run { "Would remove" } else { "Removed" }
}

/// A run's id or link as it is, and its path as the history has it.
fn run_name(typed: &str) -> String {
    if typed.parse::<u64>().is_ok() {
        return typed.to_owned();
    }
    bugsig_app::history::record::absolute_source(typed, std::env::current_dir().ok().as_deref())
}
