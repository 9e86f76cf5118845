//! Learns the ranking's weights from a database's own duplicate links.

use bugsig_core::Error;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_store::Store;
use serde::Serialize;

use super::meter::Meter;
use super::ranking::current_weights;
use super::replay::Replay;
use crate::search::evaluation::Figures;
use crate::search::features::Feature;
use crate::search::learning::{Example, figures, learn};
use crate::search::{QueryKind, Ranking, weights};

/// With fewer, the later links cannot tell better weights from luck.
const LEAST_LINKS: usize = 60;
/// The newest this many are enough, and keep the time bounded.
const MOST_LINKS: usize = 3000;

/// The JSON of `bugs tune`.
#[derive(Debug, Serialize)]
pub struct Tuned {
    pub schema: u32,
    pub least_links: usize,
    pub prose: Tuning,
    pub failures: Tuning,
}

#[derive(Debug, Serialize)]
pub struct Tuning {
    /// How many duplicates could serve as queries of this kind.
    pub links: usize,
    /// Whether new weights were stored.
    pub kept: bool,
    /// `None` if the links were too few.
    pub trial: Option<Comparison>,
}

/// How the weights did on the later links, which they were not learned from.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub learned_from: usize,
    pub tested_on: usize,
    pub before: Figures,
    pub after: Figures,
}

/// `links` are pairs of duplicates besides those stored. The meter counts queries.
pub fn tune(
    store: &Store,
    links: Vec<(String, String)>,
    threads: usize,
    meter: &Meter,
) -> Result<Tuned, Error> {
    let replay = Replay::load(store, links)?;
    let prose = replay.examples(QueryKind::Prose, MOST_LINKS, true, threads, meter)?;
    let failures = replay.examples(QueryKind::Failure, MOST_LINKS, true, threads, meter)?;
    Ok(Tuned {
        schema: REPORT_SCHEMA,
        least_links: LEAST_LINKS,
        prose: tune_ranking(store, replay.ranking_of_prose(), &prose)?,
        failures: tune_ranking(store, Ranking::Failure, &failures)?,
    })
}

/// Learns from the earlier two thirds of the examples, and tests on the rest.
fn tune_ranking(store: &Store, ranking: Ranking, examples: &[Example]) -> Result<Tuning, Error> {
    let links = examples.len();
    if links < LEAST_LINKS {
        return Ok(Tuning { links, kept: false, trial: None });
    }
    let (earlier, later) = examples.split_at(links * 2 / 3);
    let current = current_weights(Some(store), ranking)?;
    let learned = learn(earlier, &weights::for_order(ranking));
    let before = figures(later, &current, ranking);
    let after = figures(later, &learned, ranking);
    // A better first place is not worth more duplicates that fall off the list.
    let kept = after.mrr > before.mrr && after.mrr + after.recall_at_10 > before.mrr + before.recall_at_10;
    if kept {
        store.save_ranking_weights(
            ranking.name(),
            &Feature::NAMED.map(|(feature, name)| (name, learned[feature].into())),
        )?;
    }
    Ok(Tuning {
        links,
        kept,
        trial: Some(Comparison { learned_from: earlier.len(), tested_on: later.len(), before, after }),
    })
}
