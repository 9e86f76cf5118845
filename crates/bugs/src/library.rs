//! The known bugs and their index, kept open between questions.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bugsig_core::{Catalog, Error};
use bugsig_store::{Address, Store};

use super::curated::Curated;
use super::embedder::Embedder;
use super::indexing::StoredPostings;
use super::known::KnownBugs;
use crate::search::{Corpus, MemoryIndex, Timeframe};

/// Answers from any number of threads, and follows what other processes store.
pub struct Library {
    db: Option<Address>,
    curated: Curated,
    curated_postings: OnceLock<MemoryIndex>,
    postings_of_other_signatures: OnceLock<MemoryIndex>,
    stored_postings: Mutex<Arc<StoredPostings>>,
    pub(super) embedder: Embedder,
}

impl Library {
    /// Without a database in `db`, it answers from memory and writes nothing.
    pub fn open(db: Option<&Address>, catalog: &Catalog) -> Result<Self, Error> {
        let library = Self {
            db: db.cloned(),
            curated: Curated::new(catalog),
            curated_postings: OnceLock::new(),
            postings_of_other_signatures: OnceLock::new(),
            stored_postings: Mutex::default(),
            embedder: Embedder::default(),
        };
        library.store()?;
        Ok(library)
    }

    /// Opens the library the first time that succeeds.
    pub fn open_once<'a>(
        cell: &'a OnceLock<Self>,
        db: Option<&Address>,
        catalog: &Catalog,
    ) -> Result<&'a Self, Error> {
        if let Some(library) = cell.get() {
            return Ok(library);
        }
        let opened = Self::open(db, catalog)?;
        Ok(cell.get_or_init(|| opened))
    }

    pub(super) fn with_bugs<T>(&self, body: impl FnOnce(KnownBugs) -> Result<T, Error>) -> Result<T, Error> {
        KnownBugs::read(self.store()?.as_ref(), &self.curated, body)
    }

    /// Also gives `body` the index of those bugs.
    pub(super) fn with_corpus<T>(
        &self,
        timeframe: Timeframe,
        body: impl FnOnce(KnownBugs, &Corpus) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_corpus_and(&MemoryIndex::default(), timeframe, body)
    }

    /// The same, with the signatures that name no bug.
    pub(super) fn with_whole_corpus<T>(
        &self,
        body: impl FnOnce(KnownBugs, &Corpus) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let others =
            self.postings_of_other_signatures.get_or_init(|| self.curated.postings_of_other_signatures());
        self.with_corpus_and(others, Timeframe::default(), body)
    }

    fn with_corpus_and<T>(
        &self,
        more: &MemoryIndex,
        timeframe: Timeframe,
        body: impl FnOnce(KnownBugs, &Corpus) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let store = self.store()?;
        let stored = match &store {
            Some(store) => self.current_postings(store)?,
            None => Arc::default(),
        };
        let curated = self.curated_postings.get_or_init(|| self.curated.postings_for_bugs());
        let corpus = Corpus::new(stored.disk.as_ref(), &[&stored.unindexed, curated, more], timeframe);
        KnownBugs::read(store.as_ref(), &self.curated, |known| body(known, &corpus))
    }

    /// A connection per question costs little, and finds a database that was created or replaced meanwhile.
    fn store(&self) -> Result<Option<Store>, Error> {
        Ok(self.db.as_ref().map(Store::open).transpose()?.flatten())
    }

    fn current_postings(&self, store: &Store) -> Result<Arc<StoredPostings>, Error> {
        let mut postings = self.stored_postings.lock().unwrap_or_else(PoisonError::into_inner);
        if !postings.are_good_for(store)? {
            *postings = Arc::new(StoredPostings::load(store)?);
        }
        Ok(postings.clone())
    }
}
