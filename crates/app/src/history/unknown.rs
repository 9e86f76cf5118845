//! The failures that nothing explains, in clusters. A cluster is a fingerprint.

use std::collections::BTreeSet;
use std::path::Path;

use bugsig_core::Error;
use bugsig_core::log::shape;
use bugsig_core::model::{REPORT_SCHEMA, Similar};
use bugsig_store::Store;
use bugsig_store::history::{By, Filter, Names, RunId, StoredRun, Topic};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_TESTS: usize = 10;
const RECENT_RUNS: usize = 10;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Unknown {
    schema: u32,
    pub failures: u64,
    /// How many clusters there are, before the limit.
    pub total: usize,
    pub clusters: Vec<Cluster>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Cluster {
    pub fingerprint: String,
    pub runs: u64,
    pub failures: u64,
    /// The line that says why, with `*` for what varies.
    pub text: String,
    pub jobs: BTreeSet<String>,
    /// Some of those in the recent runs, by name.
    pub tests: BTreeSet<String>,
    #[schemars(with = "String")]
    pub first_seen: Timestamp,
    #[schemars(with = "String")]
    pub last_seen: Timestamp,
    /// The latest ten, newest first.
    pub recent_runs: Vec<StoredRun>,
    /// The newest occurrence.
    pub example: Example,
    pub similar: Vec<Similar>,
    /// Drafts a signature file from the example.
    pub command: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Example {
    pub run: RunId,
    pub source: String,
    pub file: String,
    pub line: u64,
    pub text: String,
    #[serde(default)]
    pub guess: bool,
}

/// The largest clusters, without their similar bugs.
pub fn clusters(store: &Store, filter: &Filter, skip: usize, limit: usize) -> Result<Unknown, Error> {
    store.snapshot(|| {
        let ranking = store.ranking(Topic::Unexplained, &Names::default(), filter, skip, limit)?;
        let mut clusters = Vec::new();
        for total in &ranking.totals {
            clusters.extend(Cluster::find(store, Topic::Unexplained, &total.name, filter)?);
        }
        Ok(Unknown { schema: REPORT_SCHEMA, failures: ranking.times, total: ranking.names, clusters })
    })
}

impl Cluster {
    /// `topic` tells whether all of the failure's occurrences count, or only the unexplained ones.
    pub fn find(
        store: &Store,
        topic: Topic,
        fingerprint: &str,
        filter: &Filter,
    ) -> Result<Option<Self>, Error> {
        let by_job = store.totals(topic, Some(fingerprint), filter, &[By::Job])?;
        let recent_runs = store.runs_with(topic, fingerprint, filter, 0, RECENT_RUNS)?;
        let mut occurrences = store.failures_in(&recent_runs, fingerprint)?;
        occurrences.retain(|occurrence| topic == Topic::Failure || !occurrence.is_explained);
        let Some(newest) = occurrences.first() else { return Ok(None) };
        let mut tests = BTreeSet::new();
        for test in occurrences.iter().filter_map(|occurrence| occurrence.test.as_ref()) {
            if tests.len() < MOST_TESTS {
                tests.insert(test.clone());
            }
        }
        let example = Example {
            run: newest.run.id,
            source: newest.run.source.clone(),
            file: newest.file.clone(),
            line: newest.line,
            text: newest.text.clone(),
            guess: newest.guess,
        };
        let text = bugsig_core::failure::essence(&newest.text);
        Ok(Some(Self {
            fingerprint: fingerprint.to_owned(),
            runs: by_job.iter().map(|total| total.runs).sum(),
            failures: by_job.iter().map(|total| total.times).sum(),
            jobs: by_job.iter().filter_map(|total| total.job.job.clone()).collect(),
            tests,
            first_seen: by_job.iter().map(|total| total.first).min().unwrap_or_default(),
            last_seen: newest.run.started,
            recent_runs,
            similar: Vec::new(),
            command: example.draft_command(&shape::slug(&text)),
            example,
            text,
        }))
    }
}

impl Example {
    fn draft_command(&self, id: &str) -> String {
        let new = format!("bugsig signature new {id} --out signatures");
        // A source that is several paths, or a path on the machine that sent the report, cannot be read again.
        let is_one_place = self.source.contains("://") || Path::new(&self.source).is_absolute();
        if is_one_place && !self.source.contains(' ') {
            format!(
                "{new} --from {} --file={} --line {}",
                quoted(&self.source),
                quoted(&self.file),
                self.line
            )
        } else {
            format!("printf '%s\\n' {} | {new} --from - --line 1", quoted(&self.text))
        }
    }
}

/// No shell can pass a NUL, which is all that quoting refuses.
fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}
