//! Tells of new flakes, of bugs that came back, and of quarantines that are about to end.

use bugsig_core::model::blame::has_only_passing_causes;
use bugsig_core::model::quarantine::today;
use bugsig_core::model::{Kind, Occurrence, Report, Verdict};
use bugsig_core::{Catalog, Error};
use bugsig_store::Store;
use bugsig_store::history::{Cutoff, FailureLine, Filter, RunId, StoredRun, Topic};
use jiff::ToSpan;
use serde_json::json;

use super::{Event, Notice, is_news, outbox};
use crate::history::status::Flake;

/// So that a warning on Friday leaves a working day.
const DAYS_OF_WARNING: i64 = 3;

/// Those that this run is the first to prove flaky.
pub fn note_flakes(store: &Store, run: &StoredRun, report: &Report) -> Result<(), Error> {
    let mut flakes: Vec<FailureLine> = Vec::new();
    for topic in [Topic::Rerun, Topic::Retried, Topic::CameAndWent] {
        for occurrence in store.mark_names(run.id, topic)?.into_iter().map(Occurrence) {
            let has_flaked = |before| Flake::look_up(store, Cutoff { before, own: None }, &occurrence);
            let is_first =
                has_flaked(run.place())?.is_none() && has_flaked((run.started, RunId::MAX))?.is_some();
            if is_first && is_news(store, &format!("flake {}", occurrence.0), &run.id.to_string())? {
                flakes.extend(line_of(store, &occurrence, report)?);
            }
        }
    }
    if flakes.is_empty() {
        Ok(())
    } else {
        outbox::add(store, "", &Notice::of_run(Event::Flaky, run, flakes))
    }
}

/// `None` for a failure that a signature already calls a flake.
fn line_of(store: &Store, occurrence: &Occurrence, report: &Report) -> Result<Option<FailureLine>, Error> {
    if let Some(flake) = report.flakes.iter().find(|flake| Occurrence::of(flake, &report.run) == *occurrence)
    {
        return Ok(Some(flake.into()));
    }
    let Some(run) = store.runs_with(Topic::Occurrence, &occurrence.0, &Filter::default(), 0, 1)?.pop() else {
        return Ok(None);
    };
    let Some(report) = store.intact_report(run.id)? else { return Ok(None) };
    let failure = report.failures.iter().find(|failure| Occurrence::of(failure, &report.run) == *occurrence);
    Ok(failure.filter(|failure| !has_only_passing_causes(failure, &report)).map(FailureLine::from))
}

/// Once for each fix that did not hold.
pub fn note_regressions(store: &Store, run: &StoredRun, report: &Report) -> Result<(), Error> {
    let may_be_back = report.matched(Kind::Cause).any(|cause| cause.regression || !cause.bugs.is_empty());
    if report.verdict == Verdict::Passed || !may_be_back {
        return Ok(());
    }
    let mut report = report.clone();
    bugsig_bugs::add_tracker_state(store, &mut report)?;
    for cause in report.matched(Kind::Cause).filter(|cause| cause.has_come_back()) {
        let fixes = Vec::from_iter(cause.bugs.iter().flat_map(|bug| &bug.fixed_before_run));
        if is_news(store, &format!("regression {}", cause.signature), &json!(fixes).to_string())? {
            let explained = report.failures.iter().filter(|own| own.explained_by.contains(&cause.signature));
            let notice = Notice {
                signature: Some((cause.signature.clone(), cause.title.clone())),
                bugs: cause.bugs.clone(),
                ..Notice::of_run(Event::Regression, run, explained.map(FailureLine::from).collect())
            };
            outbox::add(store, "", &notice)?;
        }
    }
    Ok(())
}

pub fn note_ending_quarantines(store: &Store, catalog: &Catalog) -> Result<(), Error> {
    let soon = today()..=today().saturating_add(DAYS_OF_WARNING.days());
    for signature in &catalog.signatures {
        let Some(until) = signature.quarantine.filter(|until| soon.contains(until)) else { continue };
        let (subject, state) = (format!("quarantine {}", signature.id), until.to_string());
        // This is asked every second, and should not keep writers waiting.
        if store.told(&subject)?.as_ref() == Some(&state) {
            continue;
        }
        let notice = Notice {
            event: Event::QuarantineEnding,
            signature: Some((signature.id.clone(), signature.title.clone())),
            owners: Vec::from_iter(signature.owner.clone()),
            bugs: signature.bugs.clone(),
            until: Some(until),
            ..Notice::default()
        };
        store.atomically(|| {
            if is_news(store, &subject, &state)? { outbox::add(store, "", &notice) } else { Ok(()) }
        })?;
    }
    Ok(())
}
