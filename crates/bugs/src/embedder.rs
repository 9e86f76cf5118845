//! Keeps the model and the stored vectors in memory, from the first report that needs them.

use std::sync::{Arc, Mutex, PoisonError};

use bugsig_core::Error;
use bugsig_meaning::{IfMissing, Model};
use bugsig_store::Store;
use bugsig_store::bugs::{Revision, VectorModel};

use super::embed::other_model;
use super::vectors::{Direction, Vectors, as_bytes, text_to_embed};

#[derive(Default)]
pub struct Embedder {
    model: Cached<(String, i64), Model>,
    vectors: Cached<(VectorModel, Option<Revision>), Vectors>,
}

impl Embedder {
    /// A report's vector, and the stored ones. `None` if the bugs are not embedded. It downloads nothing.
    pub fn embed(
        &self,
        store: &Store,
        title: &str,
        body: &str,
    ) -> Result<Option<(Direction, Arc<Vectors>)>, Error> {
        let Some(stored) = store.vector_model()? else { return Ok(None) };
        let model = self.model.get((stored.name.clone(), stored.checksum), || {
            let model = Model::open(&stored.name, IfMissing::Fail)?;
            let is_same = i64::from(model.checksum) == stored.checksum;
            is_same.then_some(model).ok_or_else(|| Error::Refused(other_model(&stored.name)))
        })?;
        let vectors = self.vectors.get((stored, store.bug_revision()?), || Vectors::load(store))?;
        let own = model.embed(&[text_to_embed(title, body)])?.concat();
        let unknown =
            || Error::Invalid(format!("the model {} knows too few of the text's words", model.name));
        Ok(Some((Direction::new(&as_bytes(&own)).ok_or_else(unknown)?, vectors)))
    }
}

/// A value that is made again when its key changes.
struct Cached<K, V>(Mutex<Option<(K, Arc<V>)>>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> Result<V, Error>) -> Result<Arc<V>, Error> {
        let mut entry = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match entry.take().filter(|(known, _)| *known == key) {
            Some((_, value)) => value,
            None => Arc::new(make()?),
        };
        *entry = Some((key, value.clone()));
        Ok(value)
    }
}
