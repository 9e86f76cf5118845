//! A report with its text, whether it is a recorded run or the result of a triage. Its page's path names it.

use std::sync::Arc;

use bugsig_app::{Completeness, StoredRun};
use bugsig_core::model::Failure;
use bugsig_render::html::ServedLinks;

use super::address::Address;
use super::view::View;
use crate::reply::Refusal;
use crate::triage_cache::Kept;

impl View<'_> {
    /// `path` is `/runs/ID` or `/triage/KEY/JOB`.
    pub fn kept(&self, path: &str) -> Result<Arc<Kept>, Refusal> {
        match path.split('/').collect::<Vec<_>>()[..] {
            ["", "runs", id] => {
                let history = self.history()?;
                let (report, text) = history.kept(history.run(id)?.id)?;
                Ok(Arc::new(Kept { report, text }))
            }
            ["", "triage", key, job] => self.server.triage_cache.get(key)?.job(job),
            _ => Err(Refusal::not_found(format!("`{path}` is neither a run nor the result of a triage"))),
        }
    }
}

/// Where the parts of one report lead.
pub struct Links {
    /// The report's own page.
    pub page: Address,
    pub has_text: bool,
    pub is_recorded: bool,
}

impl Links {
    pub fn of_kept(page: Address, kept: &Kept, is_recorded: bool) -> Self {
        Self { page, has_text: !kept.text.chunks.is_empty(), is_recorded }
    }

    pub fn of_run(here: &Address, run: &StoredRun) -> Self {
        Self {
            page: here.under("/runs", run.id),
            has_text: run.kept_text != Completeness::None,
            is_recorded: true,
        }
    }

    /// `row` is a line of a test's output.
    pub fn row(&self, file: &str, line: u64, test: Option<&str>, row: Option<u64>) -> String {
        let log = self
            .page
            .join("log")
            .with("file", file)
            .with("line", line)
            .with("test", test.unwrap_or_default());
        format!("{}#here", log.with("row", row.map(|row| row.to_string()).unwrap_or_default()))
    }
}

impl ServedLinks for Links {
    fn under(&self, folder: &str, id: &str) -> String {
        self.page.under(folder, id).to_string()
    }

    fn line(&self, file: &str, line: &u64, test: &Option<String>) -> Option<String> {
        self.has_text.then(|| self.row(file, *line, test.as_deref(), None))
    }

    fn failure(&self, failure: &Failure) -> Option<String> {
        let was_seen = failure.history.as_ref().is_some_and(|history| history.runs > 0);
        (self.is_recorded || was_seen).then(|| self.under("/failures", &failure.fingerprint))
    }

    fn test(&self, failure: &Failure) -> Option<String> {
        let name = failure.test_id.as_ref().filter(|_| self.is_recorded)?;
        Some(self.page.to("/test").with("name", name).to_string())
    }

    fn draft(&self, number: &usize) -> String {
        self.page.to("/playground").with("from", &self.page.path).with("failure", number).to_string()
    }
}
