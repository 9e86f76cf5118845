//! Drafts a signature from all runs of a recorded failure, and tries it on the history.

use bugsig_authoring::draft::Draft;
use bugsig_authoring::teach::Lesson;
use bugsig_core::{Catalog, Error, Options, Triage, Verdict};
use bugsig_store::history::Filter;

use super::App;
use crate::history::listing::find_fingerprint;
use crate::history::show::latest_reports;
use crate::history::trial::{Trial, runs_to_try, try_on};

/// The lines around a failure are compared in this many of its latest runs.
const EXCERPTS: usize = 20;

impl App {
    /// The YAML of the broadest draft to which the history has no objection, or else of the broadest of all.
    /// `name` is a fingerprint, or its start.
    pub fn draft_from_history(&self, name: &str, draft: &Draft) -> Result<(String, Trial), Error> {
        let store = &self.history()?;
        let options = Options { threads: 1, ..self.triage.options.clone() };
        store.snapshot(|| {
            let fingerprint = find_fingerprint(store, name)?;
            let undrafted = |reason: &str| {
                Error::Invalid(format!(
                    "no signature can be drafted for {fingerprint}: {reason}. Draft from another line of its log with \
                     --line, or label it with `bugsig history label {fingerprint}`"
                ))
            };
            let failures = store.failures(&fingerprint, usize::MAX)?;
            let lines: Vec<&str> = failures.iter().map(|failure| failure.text.as_str()).collect();
            let mut own_runs: Vec<_> = failures.iter().map(|failure| failure.run.clone()).collect();
            own_runs.dedup_by_key(|run| run.id);
            let reports = latest_reports(store, &own_runs, EXCERPTS)?;
            let lesson = Lesson::new(&fingerprint, &lines, &reports).map_err(|reason| undrafted(&reason))?;
            let runs = runs_to_try(store, &own_runs, &lesson.regex(), &options)?;

            let mut chosen = None;
            for yaml in lesson.drafts(draft) {
                let triage = Triage::with_options(Catalog::of_draft(&yaml)?, options.clone());
                let trial = try_on(store, &runs, &fingerprint, &triage, &options)?;
                if trial.objections.is_empty() {
                    chosen = Some((yaml, trial));
                    break;
                }
                chosen.get_or_insert((yaml, trial));
            }
            let (yaml, mut trial) = chosen.ok_or_else(|| undrafted("its lines have no fixed words"))?;
            trial.tried_on = store.count_runs(&Filter::default())?;
            trial.tried_on_passing = store.count_runs(&Filter { verdict: Some(Verdict::Passed), ..Filter::default() })?;
            Ok((yaml, trial))
        })
    }
}
