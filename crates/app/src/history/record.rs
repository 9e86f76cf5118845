//! Records a run, and loses nothing that an earlier record of it had.

use std::path::{Component, Path, PathBuf};

use bugsig_core::log::mask::{mask_path, mask_variable};
use bugsig_core::model::kept::KeptText;
use bugsig_core::model::{Fact, REPORT_SCHEMA, Report};
use bugsig_core::{Catalog, Error};
use bugsig_store::Store;
use bugsig_store::history::{PackedChunk, RunId, StoredRun};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grams::grams_of;
use super::labels::apply_stored;
use super::relabel;
use crate::notices;

/// A matrix has no more legs. Runs that all give one link are many more.
const MOST_CANDIDATES: usize = 256;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Recorded {
    schema: u32,
    pub added: u64,
    pub replaced: u64,
    pub ids: Vec<RunId>,
}

impl Default for Recorded {
    fn default() -> Self {
        Self { schema: REPORT_SCHEMA, added: 0, replaced: 0, ids: Vec::new() }
    }
}

/// The record that a run has already.
pub struct Earlier {
    pub run: StoredRun,
    /// `None` if it is damaged.
    report: Option<Report>,
}

impl Earlier {
    pub fn find(store: &Store, report: &Report, source: &str) -> Result<Option<Self>, Error> {
        if let Some(run) = store.run_with_identity(&report.run_key(source))? {
            return Ok(Some(Self { report: store.intact_report(run.id)?, run }));
        }
        // It may have been scanned with more facts, or with fewer.
        let candidates = match report.run.fact(Fact::Url) {
            Some(url) => store.runs_with_url(url)?,
            None if source == "-" => Vec::new(),
            None => Vec::from_iter(store.latest_run_from(source)?),
        };
        for run in candidates.into_iter().take(MOST_CANDIDATES) {
            if report.run.fact(Fact::Job).zip(run.job.job.as_deref()).is_some_and(|(own, other)| own != other)
            {
                continue;
            }
            let earlier = Self { report: store.intact_report(run.id)?, run };
            if earlier.with_same_content(report).is_some_and(|old| old.run.agrees_with(&report.run)) {
                return Ok(Some(earlier));
            }
        }
        Ok(None)
    }

    /// A job that is downloaded again may have more files, or fewer.
    fn with_same_content(&self, new: &Report) -> Option<&Report> {
        self.report.as_ref().filter(|old| old.has_content_of(new))
    }

    /// Adds the facts that `new` lacks, and returns whether there were any.
    pub fn pass_on_facts(&self, new: &mut Report) -> bool {
        let count = new.run.facts.len();
        for (fact, value) in self.report.iter().flat_map(|old| &old.run.facts) {
            new.run.facts.entry(fact.clone()).or_insert_with(|| mask_variable(fact, value));
        }
        new.run.facts.len() > count
    }

    /// Adds the findings of signatures that this scan did not have, and so could not decide.
    pub fn pass_on_findings(&self, new: &mut Report, catalog: &Catalog) {
        if let Some(old) = self.with_same_content(new) {
            relabel::adopt(new, old, |finding| !catalog.knows(&finding.signature), |_| true);
        }
    }
}

/// A run on its way into the history.
pub struct Recording<'a> {
    pub source: &'a str,
    pub earlier: Option<&'a Earlier>,
    pub text: Option<&'a KeptText>,
    /// The signatures that its scan had.
    pub catalog: &'a Catalog,
}

impl Recording<'_> {
    /// The report gets any label that was made since its scan began.
    pub fn store(&self, store: &Store, report: &mut Report, recorded: &mut Recorded) -> Result<(), Error> {
        // Before the transaction, so that other writers do not wait for it.
        let mut packed = Vec::new();
        for chunk in self.text.iter().flat_map(|text| &text.chunks) {
            packed.push((PackedChunk::new(chunk)?, grams_of(&chunk.text)));
        }
        let has_other_text = self.earlier.is_some_and(|earlier| earlier.with_same_content(report).is_none());
        let (id, is_replacement) = store.atomically(|| {
            apply_stored(store, report, self.catalog)?;
            let (id, is_replacement) =
                store.put_run(report, self.source, self.earlier.map(|own| own.run.id))?;
            match self.text {
                Some(text) => store.put_text(id, &packed, text.is_whole)?,
                None if has_other_text => store.drop_text(id)?,
                None => {}
            }
            notices::note_run(store, id, report)?;
            Ok((id, is_replacement))
        })?;
        recorded.ids.push(id);
        recorded.replaced += u64::from(is_replacement);
        recorded.added += u64::from(!is_replacement);
        Ok(())
    }
}

/// A source as the history has it, and so masked. One that is a relative path starts at `folder`.
pub fn absolute_source(source: &str, folder: Option<&Path>) -> String {
    let Some(folder) = folder.filter(|_| source != "-" && !source.contains("://")) else {
        return mask_path(source);
    };
    let mut path = PathBuf::new();
    for part in folder.join(source).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
    }
    mask_path(&path.to_string_lossy())
}
