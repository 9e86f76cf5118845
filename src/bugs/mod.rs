//! The known bugs: those in the database, those compiled in, and those that signatures name.

mod chain;
mod complete;
mod curated;
mod evaluate;
mod import;
mod indexing;
mod search;
mod similar;
mod state;
mod sync;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;

use crate::index::{Corpus, Hit, Key, Memory, Query, Scope, Tuning};
use crate::model::bug::Bug;
use crate::model::{BugRef, REPORT_SCHEMA, Similar};
use crate::store::bugs::Bugs;
use crate::store::{Failure, Store};
use crate::{Catalog, Error};
pub use complete::complete;
use curated::Curated;
pub use curated::SignatureEntry;
pub use evaluate::{Evaluation, evaluate};
pub use import::import;
use indexing::View;
pub use indexing::{Claim, Meter};
pub use search::{Filters, Found};
pub use similar::{Draft, Suggestions};
use state::add_tracker_state;
pub use sync::{Synced, sync};

/// Answers from any number of threads, and follows what other processes store.
pub struct Library {
    folder: Option<PathBuf>,
    curated: Curated,
    curated_postings: OnceLock<Memory>,
    view: Mutex<Arc<View>>,
}

/// A bug in a list.
#[derive(Debug, Serialize)]
pub struct Listed {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub url: Option<String>,
    pub duplicate_of: Option<String>,
}

impl From<&Bug> for Listed {
    fn from(bug: &Bug) -> Self {
        let Bug { id, title, duplicate_of, .. } = bug;
        Self {
            id: id.clone(),
            title: title.clone(),
            status: bug.state(),
            url: link(bug),
            duplicate_of: duplicate_of.clone(),
        }
    }
}

/// The JSON of `bugs show`.
#[derive(Debug, Serialize)]
pub struct Shown {
    pub schema: u32,
    #[serde(flatten)]
    pub bug: Bug,
    /// The bugs from its `duplicate_of` to its original. One that is not stored has no title.
    pub chain: Vec<Listed>,
    /// Whether the marks lead in a circle.
    pub is_cyclic: bool,
    /// The bugs whose marks lead to it.
    pub duplicates: Vec<Listed>,
    /// The signatures that name it or one of its duplicates.
    pub signatures: Vec<SignatureEntry>,
}

impl Library {
    /// Without a database in `db`, it answers from memory and writes nothing.
    pub fn open(db: Option<&Path>, catalog: &Catalog) -> Result<Self, Error> {
        let library = Self {
            folder: db.map(Path::to_owned),
            curated: Curated::new(catalog),
            curated_postings: OnceLock::new(),
            view: Mutex::default(),
        };
        library.store().map(|_| library)
    }

    /// `id` may be a link. `None` if the bug is not known.
    pub fn show(&self, id: &str) -> Result<Option<Shown>, Error> {
        self.read(|shelf| {
            let Some((key, heading)) = shelf.find_typed(id)? else { return Ok(None) };
            let bug = shelf.whole(key)?.unwrap_or(heading);
            let chain = shelf.chain(bug.clone())?;
            let missing =
                chain.missing.iter().map(|id| Listed::from(&Bug { id: id.clone(), ..Bug::default() }));
            let duplicates = shelf.duplicates(&bug.id)?;
            let ids: Vec<_> = [&bug].into_iter().chain(&duplicates).map(|bug| bug.id.as_str()).collect();
            Ok(Some(Shown {
                schema: REPORT_SCHEMA,
                chain: chain.bugs[1..].iter().map(Listed::from).chain(missing).collect(),
                is_cyclic: chain.cycle_start.is_some(),
                signatures: self.curated.signatures_naming(&ids),
                duplicates: duplicates.iter().map(Listed::from).collect(),
                bug: Bug { url: link(&bug), ..bug },
            }))
        })
    }

    /// A connection per question costs little, and finds a database that was created or replaced meanwhile.
    fn store(&self) -> Result<Option<Store>, Error> {
        Ok(self.folder.as_deref().map(Store::open).transpose()?.flatten())
    }

    fn read<T>(&self, body: impl FnOnce(Shelf) -> Result<T, Failure>) -> Result<T, Error> {
        self.read_from(self.store()?.as_ref(), body)
    }

    fn read_from<T>(
        &self,
        store: Option<&Store>,
        body: impl FnOnce(Shelf) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let curated = &self.curated;
        match store {
            Some(store) => store.read(|connection| body(Shelf { stored: Some(Bugs(connection)), curated })),
            None => {
                body(Shelf { stored: None, curated }).map_err(|failure| Error::Invalid(failure.to_string()))
            }
        }
    }

    /// Ranks all that is known, and hands the best `most` to `body`.
    fn ranked<T>(
        &self,
        query: &mut Query,
        scope: Scope,
        most: usize,
        body: impl FnOnce(Shelf, &Query, &[Hit]) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let store = self.store()?;
        let view = match &store {
            Some(store) => self.view(store)?,
            None => Arc::default(),
        };
        let curated = self.curated_postings.get_or_init(|| self.curated.postings());
        let hits = Corpus::new(view.disk.as_ref(), &[&view.unindexed, curated])
            .rank(query, &Tuning::OWN, scope, most)
            .map_err(unreadable_index)?;
        self.read_from(store.as_ref(), |shelf| body(shelf, query, &hits))
    }

    fn view(&self, store: &Store) -> Result<Arc<View>, Error> {
        let mut view = self.view.lock().unwrap_or_else(PoisonError::into_inner);
        if !view.serves(store)? {
            *view = Arc::new(View::of(store)?);
        }
        Ok(view.clone())
    }
}

fn unreadable_index(error: std::io::Error) -> Error {
    Error::Invalid(format!("cannot read the index ({error}); run `bugsig bugs reindex`"))
}

/// The stored and the curated bugs, as of one moment. A stored bug comes before a curated one with its id.
#[derive(Clone, Copy)]
struct Shelf<'a> {
    stored: Option<Bugs<'a>>,
    curated: &'a Curated,
}

impl Shelf<'_> {
    fn find(self, id: &str) -> Result<Option<(Key, Bug)>, Failure> {
        let stored = self.stored.map(|bugs| bugs.find(id)).transpose()?.flatten();
        Ok(stored.or_else(|| self.curated.find(id)))
    }

    /// A link tells which Jira site a key is from.
    fn find_named(self, named: &BugRef) -> Result<Option<(Key, Bug)>, Failure> {
        if let Some(url) = named.url.as_ref().filter(|url| url.contains("/browse/"))
            && let Some(found) =
                self.find(&format!("{}/{}", crate::model::bug_id::jira_site(url), named.id))?
        {
            return Ok(Some(found));
        }
        self.find(&named.id)
    }

    fn find_typed(self, text: &str) -> Result<Option<(Key, Bug)>, Failure> {
        match (self.find(text.trim())?, BugRef::parse(text)) {
            (None, Some(named)) => self.find_named(&named),
            (found, _) => Ok(found),
        }
    }

    /// The text behind a hit. That of a signature has the shape of a bug.
    fn whole(self, key: Key) -> Result<Option<Bug>, Failure> {
        match self.stored {
            Some(bugs) if key > 0 => Ok(bugs.whole(key)?),
            _ => Ok(self.curated.document(key).cloned()),
        }
    }

    /// The headings of the bugs that a hit stands for: itself, or those that its signature names.
    fn bugs_behind(self, key: Key, document: &Bug) -> Result<Vec<Bug>, Failure> {
        let Some(signature) = self.curated.signature(key) else {
            return Ok(Vec::from_iter(self.find(&document.id)?.map(|(_, bug)| bug)));
        };
        let known_or_named = |named: &BugRef| {
            let (id, title, url) = (named.id.clone(), signature.title.clone(), named.url.clone());
            Ok(self.find_named(named)?.map_or(Bug { id, title, url, ..Bug::default() }, |(_, bug)| bug))
        };
        signature.bugs.iter().map(known_or_named).collect()
    }
}

/// Only a web address is offered as a link, whatever an export said.
fn link(bug: &Bug) -> Option<String> {
    let own = bug.url.clone().filter(|url| url.starts_with("https://") || url.starts_with("http://"));
    own.or_else(|| BugRef::parse(&bug.id)?.url)
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 100.0).round() / 100.0
}

fn similar(bug: &Bug, score: f32, why: Vec<String>) -> Similar {
    let Listed { id, title, status, url, .. } = bug.into();
    Similar { id, title, score: rounded(score), why, status, url }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tracker::Hints;
    use crate::{Run, Triage};

    fn store_in(folder: &Path, bugs: &str) -> Store {
        let (mut store, file) = (Store::create(folder).unwrap(), folder.join("bugs.jsonl"));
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
        let library = Library::open(Some(folder.path()), &Catalog::new()).unwrap();
        let failure = "FATAL: gave up after 30 s, as the pool is exhausted and no worker took the connection";
        assert_eq!(like(&library, failure), [""; 0]);
        store_in(folder.path(), r#"{"id": "A-1", "title": "Connection pool exhausted"}"#);
        assert_eq!(crate::parallel::on_threads(3, || like(&library, failure)), [["A-1"]; 3]);
        store_in(folder.path(), r#"{"id": "A-1", "title": "The worker logs too much"}"#);
        assert_eq!(like(&library, failure), [""; 0]);
    }

    #[test]
    fn a_cause_that_outlives_its_fix_is_marked() {
        let folder = tempfile::tempdir().unwrap();
        let store = store_in(folder.path(), include_str!("../../tests/fixtures/bugs/own.jsonl"));
        for (kind, started, fixed) in [
            ("cause", "2024-03-02T00:00:00Z", Some("2024-03-01T00:00:00Z")),
            ("cause", "2024-02-29T00:00:00Z", None),
            ("symptom", "2024-03-02T00:00:00Z", None),
        ] {
            let (mut catalog, mut run) = (Catalog::new(), Run::new("run"));
            catalog.add_yaml(
                "a.yaml",
                &format!("{{id: jam, title: A jam, kind: {kind}, bugs: X-2, match: [text: wedged]}}"),
            );
            run.add_file("log", &b"wedged\n"[..]);
            run.set_fact("started", started);
            let mut report = Triage::new(catalog).scan(run).unwrap();
            add_tracker_state(&store, &mut report).unwrap();
            let bug = &report.findings[0].bugs[0];
            let state = [&bug.status, &bug.duplicate_of, &bug.fixed_before_run].map(Option::as_deref);
            assert_eq!(state, [Some("Closed Fixed"), Some("X-1"), fixed], "{kind} at {started}");
        }
    }
}
