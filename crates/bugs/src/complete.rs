//! Adds to a report what the known bugs say about it.

use std::collections::HashMap;
use std::sync::OnceLock;

use bugsig_core::model::{Failure, Similar};
use bugsig_core::{Catalog, Error, Report};
use bugsig_store::{Address, Store};
use jiff::Timestamp;

use super::add_tracker_state;
use super::library::Library;
use super::ranking::{Question, similar_bugs};
use super::state::started;
use super::threshold::listing_threshold;
use crate::search::{QueryKind, Timeframe};

/// How many different failures of a run are looked up. Each costs a query.
const MOST_FAILURES: usize = 20;

/// Fills in the status of the findings' bugs, and `similar`. It opens only what this report needs,
/// and `library` stays open for the next.
pub fn complete(
    report: &mut Report,
    db: Option<&Address>,
    catalog: &Catalog,
    library: &OnceLock<Library>,
    limit: usize,
) -> Result<(), Error> {
    let names_bugs = report.findings.iter().any(|finding| !finding.bugs.is_empty());
    let wants_similar = limit > 0 && !report.failures.is_empty();
    if !names_bugs && !wants_similar {
        return Ok(());
    }
    let mut has_stored_bugs = false;
    if let Some(store) = db.map(Store::open).transpose()?.flatten() {
        add_tracker_state(&store, report)?;
        has_stored_bugs = store.bug_revision()?.is_some();
    }
    let has_bugs = has_stored_bugs || catalog.signatures.iter().any(|signature| !signature.bugs.is_empty());
    let places = failures_to_look_up(report, has_stored_bugs);
    if wants_similar && has_bugs && !places.is_empty() {
        let library = Library::open_once(library, db, catalog)?;
        library.add_similar(report, &places, limit, has_stored_bugs)?;
        report.similar = most_confident(report, limit);
    }
    Ok(())
}

/// The places of the unexplained failures. The team's own tracker may also hold the bug of a failure whose
/// causes name none, so those follow.
fn failures_to_look_up(report: &Report, has_stored_bugs: bool) -> Vec<usize> {
    let mut unexplained = Vec::new();
    let mut without_bug = Vec::new();
    for (place, failure) in report.failures.iter().enumerate() {
        let mut causes =
            report.findings.iter().filter(|finding| failure.explained_by.contains(&finding.signature));
        if !failure.is_explained() {
            unexplained.push(place);
        } else if has_stored_bugs && causes.all(|cause| cause.bugs.is_empty()) {
            without_bug.push(place);
        }
    }
    [unexplained, without_bug].concat()
}

/// The bugs of the unexplained failures, each once.
fn most_confident(report: &Report, limit: usize) -> Vec<Similar> {
    let mut all: Vec<&Similar> = report.unexplained_failures().flat_map(|failure| &failure.similar).collect();
    all.sort_by(|a, b| b.confidence.unwrap_or(0.0).total_cmp(&a.confidence.unwrap_or(0.0)));
    let mut listed: Vec<Similar> = Vec::new();
    for bug in all {
        if listed.len() < limit && listed.iter().all(|other| other.id != bug.id) {
            listed.push(bug.clone());
        }
    }
    listed
}

/// A failure as a query: its message, its test, and the lines around it with their frames.
pub fn query_text(failure: &Failure) -> String {
    format!("{}\n{}\n{}\n", failure.text, failure.test.as_deref().unwrap_or_default(), failure.excerpt.text)
}

impl Library {
    /// The bugs that are likely to be this failure, best first.
    pub fn similar_to_failure(&self, text: &str, limit: usize) -> Result<Vec<Similar>, Error> {
        self.confident_bugs(text, None, limit)
    }

    /// A bug that was filed after `moment` counts too: it may be about this very run.
    fn confident_bugs(
        &self,
        text: &str,
        moment: Option<Timestamp>,
        limit: usize,
    ) -> Result<Vec<Similar>, Error> {
        let question = Question::new(QueryKind::Failure, "", text, limit);
        let timeframe = Timeframe { moment, hides_later: false, favours_recent: true };
        self.with_corpus(timeframe, |known, corpus| {
            let threshold = listing_threshold(known.store)?;
            let mut found = similar_bugs(known, corpus, &question)?;
            found.retain(|bug| bug.confidence >= Some(threshold));
            Ok(found)
        })
    }

    /// Failures with one fingerprint share one answer.
    fn add_similar(
        &self,
        report: &mut Report,
        places: &[usize],
        limit: usize,
        has_stored_bugs: bool,
    ) -> Result<(), Error> {
        let started = started(report);
        let mut answers = HashMap::new();
        for place in places {
            let failure = &mut report.failures[*place];
            if answers.len() < MOST_FAILURES && !answers.contains_key(&failure.fingerprint) {
                let similar = self.confident_bugs(&query_text(failure), started, limit)?;
                answers.insert(failure.fingerprint.clone(), similar);
            }
            if let Some(similar) = answers.get(&failure.fingerprint) {
                failure.similar = similar.clone();
                failure.was_compared = has_stored_bugs;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use bugsig_core::{Run, Triage};
    use bugsig_exports::Hints;

    use super::*;
    use crate::{Meter, import};

    fn store_in(folder: &std::path::Path, bugs: &str) -> Store {
        let mut store = Store::create(&Address::new(folder)).unwrap();
        let file = folder.join("bugs.jsonl");
        std::fs::write(&file, bugs).unwrap();
        import(&mut store, &[file], &Hints::default(), &Meter::default()).unwrap();
        store
    }

    fn like(library: &Library, failure: &str) -> Vec<String> {
        library.similar_to_failure(failure, 5).unwrap().into_iter().map(|bug| bug.id).collect()
    }

    #[test]
    fn a_failure_needs_more_than_a_common_word() {
        let library = Library::open(None, &Catalog::builtin()).unwrap();
        assert_eq!(
            like(&library, "cannot evict etcd-quorum-guard: it would violate the disruption budget"),
            ["rhbz#1883521"]
        );
        for failure in
            ["error: the build failed", "openshift cluster install failed with other errors", "timeout", ""]
        {
            assert_eq!(like(&library, failure), [""; 0], "{failure}");
        }
    }

    #[test]
    fn an_open_library_sees_later_imports_from_any_thread() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::open(Some(&Address::new(folder.path())), &Catalog::new()).unwrap();
        let failure = "FATAL: gave up after 30 s, as the pool is exhausted and no worker took the connection";
        assert_eq!(like(&library, failure), [""; 0]);
        store_in(folder.path(), r#"{"id": "A-1", "title": "Connection pool exhausted"}"#);
        assert_eq!(bugsig_core::parallel::on_threads(3, || like(&library, failure)), [["A-1"]; 3]);
        store_in(folder.path(), r#"{"id": "A-1", "title": "The worker logs too much"}"#);
        assert_eq!(like(&library, failure), [""; 0]);
    }

    #[test]
    fn a_cause_that_outlives_its_fix_is_marked() {
        let folder = tempfile::tempdir().unwrap();
        let store = store_in(folder.path(), include_str!("../../../tests/fixtures/bugs/own.jsonl"));
        for (kind, started, fixed) in [
            ("cause", "2024-03-02T00:00:00Z", Some("2024-03-01T00:00:00Z")),
            ("cause", "2024-02-29T00:00:00Z", None),
            ("symptom", "2024-03-02T00:00:00Z", None),
        ] {
            let mut catalog = Catalog::new();
            let mut run = Run::new("run");
            catalog.add_yaml(
                "a.yaml",
                &format!("{{id: jam, title: A jam, kind: {kind}, bugs: X-2, match: [text: wedged]}}"),
            );
            run.add_file("log", &b"wedged\n"[..]);
            run.set_fact("started", started);
            let mut report = Triage::new(catalog).label(run).unwrap();
            add_tracker_state(&store, &mut report).unwrap();
            let bug = &report.findings[0].bugs[0];
            let state = [&bug.status, &bug.duplicate_of, &bug.fixed_before_run].map(Option::as_deref);
            assert_eq!(state, [Some("Closed Fixed"), Some("X-1"), fixed], "{kind} at {started}");
        }
    }
}
