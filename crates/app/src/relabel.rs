//! Tries today's signatures on the recorded runs.

use std::sync::atomic::Ordering;

use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::model::kept::KeptText;
use bugsig_core::text::words::counted;
use bugsig_core::{Error, Options, Report};
use bugsig_store::history::{Completeness, Filter, RunId, StoredRun};
use bugsig_store::{Store, stopped_after};

use super::App;
use crate::history::relabel::{Change, Relabelled, relabelled};

struct Loaded {
    id: RunId,
    report: Report,
    text: KeptText,
}

impl App {
    /// Each run is stored on its own, so that others can record meanwhile and a kill leaves every run whole.
    /// `options.progress` counts the runs as `entries`, and those that are done as `files`.
    pub fn relabel(&self, filter: &Filter, options: &Options, dry_run: bool) -> Result<Relabelled, Error> {
        if let Some(problem) = self.catalog().problems().first() {
            return Err(Error::Invalid(format!(
                "nothing was relabelled, as some signatures could not be loaded: {}",
                problem.message
            )));
        }
        let store = self.history()?;
        let mut result = Relabelled {
            schema: REPORT_SCHEMA,
            runs: 0,
            runs_without_text: 0,
            changed: Vec::new(),
            problems: Vec::new(),
        };
        options.progress.entries.store(store.count_runs(filter)?, Ordering::Relaxed);
        match store
            .each_batch_of_runs(filter, |runs| self.relabel_runs(&store, runs, options, dry_run, &mut result))
        {
            Err(error) if !dry_run && !result.changed.is_empty() => {
                Err(stopped_after(&format!("changing {}", counted(result.changed.len(), "run")), error))
            }
            ending => ending.map(|()| result),
        }
    }

    fn relabel_runs(
        &self,
        store: &Store,
        runs: &[StoredRun],
        options: &Options,
        dry_run: bool,
        result: &mut Relabelled,
    ) -> Result<(), Error> {
        result.runs += runs.len();
        result.runs_without_text += runs.iter().filter(|run| run.kept_text == Completeness::None).count();
        let of_one_run = Options { threads: 1, progress: Default::default(), ..options.clone() };
        for batch in runs.chunks(options.threads.max(1)) {
            if options.progress.cancelled.load(Ordering::Relaxed) {
                return Err(Error::Invalid("the relabelling was stopped".to_owned()));
            }
            let loaded = load(store, batch, &mut result.problems)?;
            let reports = bugsig_core::parallel::map(&loaded, options.threads, |run| {
                relabelled(&run.report, &run.text, &self.triage, &of_one_run)
            });
            for (run, report) in loaded.iter().zip(reports) {
                let mut report = report?;
                bugsig_bugs::add_tracker_state(store, &mut report)?;
                if report != run.report && (dry_run || save(store, run, &report)?) {
                    result.changed.extend(change(run, &report));
                }
            }
            options.progress.files.fetch_add(batch.len() as u64, Ordering::Relaxed);
        }
        Ok(())
    }
}

fn load(store: &Store, runs: &[StoredRun], problems: &mut Vec<String>) -> Result<Vec<Loaded>, Error> {
    let mut loaded = Vec::new();
    for &StoredRun { id, .. } in runs {
        match store.snapshot(|| Ok(Loaded { id, report: store.report(id)?, text: store.text(id)? })) {
            Ok(run) => loaded.push(run),
            Err(Error::Damaged(problem)) => problems.push(problem),
            // It was pruned meanwhile.
            Err(Error::NotFound(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(loaded)
}

/// False for a run that was recorded again meanwhile, since that is newer than this.
fn save(store: &Store, Loaded { id, report: old, .. }: &Loaded, new: &Report) -> Result<bool, Error> {
    store.atomically(|| {
        if store.report(*id).ok().as_ref() != Some(old) {
            return Ok(false);
        }
        store.replace_report(*id, new).map(|()| true)
    })
}

fn change(Loaded { id, report: old, .. }: &Loaded, new: &Report) -> Option<Change> {
    let added: Vec<_> = new.labels.iter().filter(|label| !old.labels.contains(label)).cloned().collect();
    let removed: Vec<_> = old.labels.iter().filter(|label| !new.labels.contains(label)).cloned().collect();
    let has_changed = old.verdict != new.verdict || !added.is_empty() || !removed.is_empty();
    has_changed.then_some(Change {
        run: *id,
        verdict_before: old.verdict,
        verdict: new.verdict,
        added,
        removed,
    })
}
