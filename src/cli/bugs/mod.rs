mod embed;
mod file;
mod import;
mod quality;
mod reopen;
mod sync;

use bugsig_app::operations::ShowBug;
use bugsig_app::{App, StaleIndex};
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::text::words::counted;
use bugsig_exports::Hints;
use bugsig_render::{self as render, Page};
use encoding_rs::Encoding;
use serde_json::json;

use super::args::{Common, Shared, size};
use super::database::Ask;
use super::{Ending, output, progress};

/// Store your tracker's bugs, and keep them current
#[derive(clap::Subcommand)]
pub enum Command {
    Import(import::Args),
    Sync(sync::Args),
    File(file::Args),
    Reopen(reopen::Args),
    Show(Ask<ShowBug>),
    /// Print the stored bugs as JSON Lines, in either format
    #[command(after_help = "Examples:\n  bugsig bugs export | gzip > bugs.jsonl.gz")]
    Export(Shared),
    Embed(embed::Args),
    Evaluate(quality::Evaluate),
    Tune(quality::Tune),
    /// Build the index again. Other commands do so by themselves when it is needed
    #[command(after_help = "Examples:\n  bugsig bugs reindex --db /srv/bugsig")]
    Reindex(Shared),
}

/// How a file of bugs or a report is read.
#[derive(clap::Args)]
pub struct Decoding {
    /// The file's encoding, such as shift_jis [default: UTF-8, or as its byte-order mark says]
    #[arg(long, value_name = "NAME", value_parser = |name: &str| Encoding::for_label(name.as_bytes()).ok_or("unknown encoding"))]
    encoding: Option<&'static Encoding>,
    /// How large one bug may be [default: 16MiB, and 64MiB for a report or log given to suggest]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_record: Option<u64>,
}

impl Decoding {
    /// A log may hold any bytes, and those that are not text are replaced.
    pub fn hints_for_log(&self) -> Hints {
        Hints {
            encoding: self.encoding.or(Some(encoding_rs::UTF_8)),
            max_record: self.max_record.unwrap_or(64 << 20),
            ..self.hints()
        }
    }

    pub fn hints(&self) -> Hints {
        let default = Hints::default();
        Hints {
            encoding: self.encoding,
            max_record: self.max_record.unwrap_or(default.max_record),
            ..default
        }
    }
}

pub fn run(command: Command) -> anyhow::Result<Ending> {
    match command {
        Command::Import(args) => import::run(args)?,
        Command::Sync(args) => sync::run(args)?,
        Command::File(args) => return file::run(args),
        Command::Reopen(args) => reopen::run(args)?,
        Command::Show(ask) => ask.print(render::bugs::shown)?,
        Command::Export(shared) => export(&shared.common)?,
        Command::Embed(args) => embed::run(args)?,
        Command::Evaluate(args) => args.run()?,
        Command::Tune(args) => args.run()?,
        Command::Reindex(Shared { format, common }) => {
            let app = common.app_without_signatures();
            let bugs = progress::metering("indexing", "bug", |meter| app.rebuild_index(meter))?;
            let json = json!({"schema": REPORT_SCHEMA, "indexed": bugs});
            output::result(format, &json, |_| Page::sentence(format!("{} indexed", counted(bugs, "bug"))))?;
        }
    }
    Ok(Ending::Done)
}

fn export(common: &Common) -> anyhow::Result<()> {
    let mut written = Ok(());
    common.app_without_signatures().each_bug(|bug| {
        if written.is_ok() && !output::is_closed() {
            written = output::json(&bug);
        }
    })?;
    written
}

/// The bugs are stored whether or not this works, and the next search tries again.
fn refresh(app: &App, index: StaleIndex) {
    if let Err(error) = progress::metering("indexing", "bug", |meter| index.update(meter)) {
        output::warning(error.to_string());
    }
    if let Err(error) = progress::metering("embedding", "bug", |meter| app.keep_bugs_embedded(meter)) {
        output::warning(format!("some bugs have no vector yet: {error}"));
    }
}
