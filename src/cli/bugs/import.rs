use std::path::PathBuf;

use anyhow::bail;
use bugsig_bugs::Meter;
use bugsig_core::text::words::byte_size;
use bugsig_exports::{self as exports, Column, DateOrder, Hints};
use bugsig_render::{self as render, Page};

use super::{Decoding, refresh};
use crate::cli::args::{Common, Format, pair};
use crate::cli::{output, progress};

/// Store bugs from exports of Bugzilla, Jira or GitHub, from JSON Lines, or from a thread as text
#[derive(clap::Args)]
#[command(after_help = "\
The format is told from the content. If one file is refused, nothing is stored.

Examples:
  bugsig bugs import bugs.jsonl.gz jira-export.csv
  bugsig bugs import buglist.csv --url https://bugzilla.example.com
  bugsig bugs import tickets.csv --column id=Nummer --column title=Betreff --date-order dmy
  gh issue list --state all --limit 5000 --json number,url,title,body,state,createdAt | bugsig bugs import -")]
pub struct Args {
    /// Exports, plain or gzipped, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The tracker's address, for an export that does not give it. Ids and links are made from it
    #[arg(long, value_name = "BASE", value_parser = exports::base_address)]
    url: Option<String>,
    /// The id of the bug in a plain-text thread
    #[arg(long)]
    id: Option<String>,
    /// The CSV column of a field: id, title, body, comment, created, updated, closed, status, resolution,
    /// duplicate_of, duplicated_by, component, version, fix_version, url or security; repeatable
    #[arg(long, value_name = "FIELD=HEADER", value_parser = column)]
    column: Vec<(Column, String)>,
    /// How to read a date like 01/02/03: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER", value_parser = date_order)]
    date_order: Option<DateOrder>,
    /// Keep private comments and restricted bugs
    #[arg(long)]
    include_private: bool,
    /// How to print the counts
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    common: Common,
}

fn column(text: &str) -> Result<(Column, String), String> {
    let (field, header) = pair(text)?;
    Ok((field.parse()?, header))
}

fn date_order(text: &str) -> Result<DateOrder, &'static str> {
    match text {
        "dmy" => Ok(DateOrder::Dmy),
        "mdy" => Ok(DateOrder::Mdy),
        "ymd" => Ok(DateOrder::Ymd),
        _ => Err("expected dmy, mdy or ymd"),
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { files, url, id, column: columns, date_order, include_private, format, decoding, common } =
        args;
    if id.is_some() && files.len() > 1 {
        bail!("--id names one bug; import one thread at a time");
    }
    let hints = Hints { url, id, columns, date_order, include_private, ..decoding.hints() };
    let app = common.app_without_signatures();
    let meter = Meter::default();
    let status = || (format!("importing: {}", byte_size(meter.done())), meter.share());
    let (imported, index) = progress::during(status, || app.import_bugs(&files, &hints, &meter))?;
    refresh(&app, index);
    imported.warnings.iter().for_each(output::warning);
    output::result(format, &imported, |_| Page::sentence(render::bugs::changes(&imported.changes)))
}
