use std::collections::HashSet;
use std::path::PathBuf;

use bugsig_app::history::record::{Recorded, absolute_source};
use bugsig_app::history::reports::read_reports;
use bugsig_core::text::reader;
use bugsig_core::text::words::counted;
use bugsig_core::{Error, Report};
use bugsig_render::Page;

use crate::cli::database::Database;
use crate::cli::output;
use crate::cli::remote::ServerClient;

/// Store reports that `scan --format json` made elsewhere
#[derive(clap::Args)]
pub struct Add {
    /// Files with one report, or one on each line, plain or compressed; - for standard input
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    database: Database,
}

impl Add {
    pub fn run(self) -> anyhow::Result<()> {
        let folder = std::env::current_dir().ok();
        let recorded = match self.database.server()? {
            Some(server) => self.send(&server, folder)?,
            None => {
                let app = self.database.shared.common.app_without_signatures();
                app.add_reports(folder.as_deref(), |adding| self.each_report(|report| adding.add(report)))?
            }
        };
        let repeats = recorded.ids.len() - recorded.ids.iter().collect::<HashSet<_>>().len();
        if repeats > 0 {
            output::warning(format!(
                "{} replaced an earlier one with the same url or source; tell runs apart with `scan --fact url=...`",
                counted(repeats, "report")
            ));
        }
        let text = format!("Added {}, and replaced {}", counted(recorded.added, "run"), recorded.replaced);
        self.database.print(&recorded, |_| Page::sentence(text))
    }

    fn each_report(&self, mut take: impl FnMut(Report) -> Result<(), Error>) -> Result<(), Error> {
        for path in &self.reports {
            let name = path.to_string_lossy();
            let text = reader::open(bugsig_exports::open(path)?, None)
                .map_err(|source| Error::Read { path: path.clone(), source })?;
            // A shard that had no runs leaves an empty file, which is worth a word and no more.
            if read_reports(&name, text, &mut take)? == 0 {
                output::warning(format!("{name} holds no report"));
            }
        }
        Ok(())
    }

    /// One by one, since a server takes only so much at once.
    fn send(&self, server: &ServerClient, folder: Option<PathBuf>) -> anyhow::Result<Recorded> {
        let mut all = Recorded::default();
        let sent = self.each_report(|mut report| {
            bugsig_core::triage::masking::mask_report(&mut report);
            report.run.source = absolute_source(&report.run.source, folder.as_deref());
            let one: Recorded = server.add_report(&report)?;
            all.added += one.added;
            all.replaced += one.replaced;
            all.ids.extend(one.ids);
            Ok(())
        });
        if sent.is_err() && !all.ids.is_empty() {
            output::warning(format!(
                "the server keeps the {} sent before the error",
                counted(all.ids.len(), "report")
            ));
        }
        Ok(sent.map(|()| all)?)
    }
}
