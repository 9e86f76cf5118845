//! Gives each stored bug a vector.

use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::{Error, parallel};
use bugsig_meaning::{DEFAULT_MODEL, IfMissing, Model};
use bugsig_store::Store;
use bugsig_store::bugs::{Number, Unembedded};
use serde::Serialize;

use super::meter::Meter;
use super::vectors::{as_bytes, text_to_embed};

/// How many bugs the model reads at once.
const BATCH: usize = 4;
/// How many bugs each thread embeds between two writes. No more is lost if the work is stopped.
const PER_WRITE: usize = 64;

/// The JSON of `bugs embed`.
#[derive(Debug, Serialize)]
pub struct Embedded {
    pub schema: u32,
    pub model: String,
    /// How many bugs got a vector now.
    pub embedded: usize,
    pub bugs: u32,
}

/// Without a `name`, it keeps the model of the stored vectors. The meter counts bugs.
pub fn embed(store: &Store, name: Option<&str>, threads: usize, meter: &Meter) -> Result<Embedded, Error> {
    let stored = store.vector_model()?.map(|model| model.name);
    let model = Model::open(name.or(stored.as_deref()).unwrap_or(DEFAULT_MODEL), IfMissing::Download)?;
    embed_missing(store, model, threads, meter)
}

fn embed_missing(store: &Store, model: Model, threads: usize, meter: &Meter) -> Result<Embedded, Error> {
    if !store.choose_vector_model(&model.name, model.checksum.into())? {
        return Err(Error::Refused(other_model(&model.name)));
    }
    let missing = store.bugs_without_vector()?;
    meter.expect(missing.len() as u64);
    let mut embedded = 0;
    for numbers in missing.chunks(threads.max(1) * PER_WRITE) {
        embedded += embed_some(store, &model, numbers, threads, meter)?;
    }
    Ok(Embedded {
        schema: REPORT_SCHEMA,
        model: model.name,
        embedded,
        bugs: store.count_bugs_changed_since(0)?,
    })
}

/// Embeds the new and changed bugs, if `bugs embed` was ever run. It downloads nothing.
pub fn keep_embedded(store: &Store, threads: usize, meter: &Meter) -> Result<(), Error> {
    if let Some(stored) = store.vector_model()?
        && !store.bugs_without_vector()?.is_empty()
    {
        embed_missing(store, Model::open(&stored.name, IfMissing::Fail)?, threads, meter)?;
    }
    Ok(())
}

pub fn other_model(name: &str) -> String {
    format!(
        "{name} is not the model that made the stored vectors; name that one with `bugsig bugs embed --model`, \
         or run `bugsig bugs embed --reset` and embed again"
    )
}

fn embed_some(
    store: &Store,
    model: &Model,
    numbers: &[Number],
    threads: usize,
    meter: &Meter,
) -> Result<usize, Error> {
    let mut bugs = Vec::new();
    for number in numbers {
        bugs.extend(store.unembedded(*number)?);
    }
    let batches: Vec<&[Unembedded]> = bugs.chunks(BATCH).collect();
    let results = parallel::map(&batches, threads, |batch| {
        let texts: Vec<String> = batch.iter().map(|bug| text_to_embed(&bug.title, &bug.body)).collect();
        model.embed(&texts).inspect(|_| meter.advance(batch.len() as u64))
    });
    let mut rows = Vec::new();
    for (batch, vectors) in batches.into_iter().zip(results) {
        rows.extend(batch.iter().zip(vectors?.iter().map(|vector| as_bytes(vector))));
    }
    store.save_vectors(model.checksum.into(), &rows)
}
