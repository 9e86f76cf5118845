//! Groups the failures that nothing explains by the shape of their key line, in one hashed pass.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use serde::Serialize;

use crate::Error;
use crate::model::{REPORT_SCHEMA, Similar};
use crate::store::Store;
use crate::store::history::{self, Failure, Filter, StoredRun};
use crate::text::words::shortened;
use crate::text::{failure, shape};

/// Messages that agree this far are one failure; what follows is mostly a dump of state.
const SHAPE_CHARACTERS: usize = 200;
const MOST_TESTS: usize = 10;
const ID_WORDS: usize = 5;

#[derive(Serialize)]
pub struct Unknown {
    schema: u32,
    pub failures: u64,
    /// How many clusters there are, before the limit.
    pub total: usize,
    pub clusters: Vec<Cluster>,
}

#[derive(Serialize)]
pub struct Cluster {
    pub runs: u64,
    pub failures: u64,
    /// The key line, with `*` for what varies.
    pub text: String,
    pub jobs: BTreeSet<String>,
    /// The first few, by name.
    pub tests: BTreeSet<String>,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
    /// The newest occurrence.
    pub example: Example,
    pub similar: Vec<Similar>,
    /// Drafts a signature from the example.
    pub command: String,
}

#[derive(Default, Serialize)]
pub struct Example {
    pub run: i64,
    pub source: String,
    pub file: String,
    pub line: u64,
    pub text: String,
}

impl Cluster {
    fn new(text: &str, first_seen: Timestamp) -> Self {
        let (jobs, tests, similar, command) = Default::default();
        Self {
            runs: 0,
            failures: 0,
            text: text.to_owned(),
            jobs,
            tests,
            first_seen,
            last_seen: first_seen,
            example: Example::default(),
            similar,
            command,
        }
    }

    /// Failures arrive run by run, oldest first.
    fn add(&mut self, run: &StoredRun, failure: Failure, key_line: String) {
        self.runs += u64::from(self.example.run != run.id);
        self.failures += 1;
        self.last_seen = run.started;
        self.jobs.extend(run.job.iter().filter(|job| !self.jobs.contains(*job)).cloned().collect::<Vec<_>>());
        self.tests.extend(failure.test.filter(|_| self.tests.len() < MOST_TESTS));
        self.example = Example {
            run: run.id,
            source: run.source.clone(),
            file: failure.file,
            line: failure.line,
            text: key_line,
        };
    }
}

/// The `limit` largest clusters. Their `similar` is left for the caller to fill.
pub fn clusters(store: Option<&Store>, filter: &Filter, limit: usize) -> Result<Unknown, Error> {
    let mut by_shape: HashMap<String, Cluster> = HashMap::new();
    if let Some(store) = store {
        store.read(|database| {
            let runs: HashMap<i64, StoredRun> = history::runs(database, filter, 0, usize::MAX)?
                .into_iter()
                .map(|run| (run.id, run))
                .collect();
            history::each_failure(database, filter, |run, failure| {
                let Some(run) = runs.get(&run) else { return };
                let key_line = match (failure::key_line(&failure.text), &failure.test) {
                    ("", Some(test)) => test.clone(),
                    (line, _) => line.to_owned(),
                };
                let shape = shortened(&shape::shape(&key_line), SHAPE_CHARACTERS).into_owned();
                by_shape
                    .entry(shape)
                    .or_insert_with_key(|shape| Cluster::new(shape, run.started))
                    .add(run, failure, key_line);
            })
        })?;
    }
    let mut clusters: Vec<Cluster> = by_shape.into_values().collect();
    clusters.sort_unstable_by(|a, b| (b.runs, b.failures, &a.text).cmp(&(a.runs, a.failures, &b.text)));
    let (total, failures) = (clusters.len(), clusters.iter().map(|cluster| cluster.failures).sum());
    clusters.truncate(limit);
    clusters.iter_mut().for_each(|cluster| cluster.command = command(cluster));
    Ok(Unknown { schema: REPORT_SCHEMA, failures, total, clusters })
}

/// An id from the first words of a message.
pub fn suggested_id(shape: &str) -> String {
    let words = shape.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    let telling = words.filter(|word| {
        (3..20).contains(&word.len())
            && !["error", "fail", "failed", "the", "for", "github", "com"].contains(&word.as_str())
    });
    Some(telling.take(ID_WORDS).collect::<Vec<_>>().join("-"))
        .filter(|id| !id.is_empty())
        .unwrap_or_else(|| "new-failure".to_owned())
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-:".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn command(Cluster { text, example, .. }: &Cluster) -> String {
    let new = format!("bugsig signature new {} --out signatures", suggested_id(text));
    if example.source.contains("://")
        || (example.source != "-" && std::path::Path::new(&example.source).exists())
    {
        format!(
            "{new} --from {} --file={} --line {}",
            quoted(&example.source),
            quoted(&example.file),
            example.line
        )
    } else {
        format!("printf '%s\\n' {} | {new} --from - --line 1", quoted(&example.text))
    }
}
