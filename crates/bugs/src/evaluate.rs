//! Measures how often a duplicate's original would have been suggested.

use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::{Error, parallel};
use bugsig_store::Store;
use serde::Serialize;

use super::meter::Meter;
use super::ranking::current_weights;
use super::replay::Replay;
use crate::search::evaluation::{Figures, Repeat};
use crate::search::learning::figures;
use crate::search::{Bm25, Corpus, MemoryIndex, Query, QueryKind, Ranking, weights};

/// About as many as the ranker puts in order.
const PLAIN_RESULTS: usize = 25;

/// The JSON of `bugs evaluate`.
#[derive(Debug, Serialize)]
pub struct Evaluation {
    pub schema: u32,
    pub bugs: usize,
    /// Bugs without a creation time, which cannot be replayed.
    pub undated: usize,
    pub queries: usize,
    /// Whether meaning counted beside the words.
    pub by_meaning: bool,
    pub bugsig: Figures,
    pub bm25: Figures,
    /// How many of the duplicates hold error output.
    pub failure_queries: usize,
    /// With that output alone as the query.
    pub failures: Option<Figures>,
    /// Whether `bugs tune` has learned from some of these links, which flatters the figures.
    pub is_tuned: bool,
}

/// `links` are pairs of duplicates besides those stored.
pub fn evaluate(
    store: &Store,
    links: Vec<(String, String)>,
    recency: bool,
    threads: usize,
    meter: &Meter,
) -> Result<Evaluation, Error> {
    let replay = Replay::load(store, links)?;
    if replay.repeats.is_empty() {
        let message = "no stored bug with a date is a duplicate of another; import or sync the tracker with \
                       its duplicate links, or list them with --duplicates";
        return Err(Error::Invalid(message.to_owned()));
    }
    let prose = replay.examples(QueryKind::Prose, usize::MAX, recency, threads, meter)?;
    let failures = replay.examples(QueryKind::Failure, usize::MAX, recency, threads, meter)?;
    let of_prose = replay.ranking_of_prose();
    let for_prose = current_weights(Some(store), of_prose)?;
    let for_failures = current_weights(Some(store), Ranking::Failure)?;
    Ok(Evaluation {
        schema: REPORT_SCHEMA,
        bugs: replay.bugs.len(),
        undated: replay.undated,
        queries: prose.len(),
        by_meaning: of_prose == Ranking::Meaning,
        bugsig: figures(&prose, &for_prose, of_prose),
        bm25: plain_figures(&replay, threads)?,
        failure_queries: failures.len(),
        failures: (!failures.is_empty()).then(|| figures(&failures, &for_failures, Ranking::Failure)),
        is_tuned: [for_prose, for_failures] != [of_prose, Ranking::Failure].map(weights::for_order),
    })
}

fn plain_figures(replay: &Replay, threads: usize) -> Result<Figures, Error> {
    let mut postings = MemoryIndex::default();
    for (id, bug) in &replay.bugs {
        postings.add_plain(*id, bug.created, bug.into());
    }
    let ranks = parallel::map(&replay.repeats, threads, |repeat| plain_rank(replay, &postings, repeat));
    Ok(Figures::of(&ranks.into_iter().collect::<Result<Vec<_>, _>>()?))
}

fn plain_rank(replay: &Replay, postings: &MemoryIndex, repeat: &Repeat) -> Result<Option<usize>, Error> {
    let (own, bug) = &replay.bugs[repeat.place];
    let corpus = Corpus::new(None, &[postings], replay.timeframe(repeat, false));
    let hits = corpus.retrieve(&Query::plain(bug.into()), &Bm25::PLAIN, PLAIN_RESULTS + 1)?.hits;
    let mut others = hits.iter().filter(|hit| hit.id != *own).take(PLAIN_RESULTS);
    Ok(others.position(|hit| repeat.earlier.iter().any(|place| replay.bugs[*place].0 == hit.id)))
}
