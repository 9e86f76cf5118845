//! From which confidence on a scan lists a bug.
//!
//! On a compiler's tracker, many different bugs quote nearly the same crash, and so a new failure resembles some
//! bug by chance. The tracker's own reports show how far that goes.

use bugsig_core::model::bug::Bug;
use bugsig_core::{Catalog, Error, parallel};
use bugsig_store::Store;
use bugsig_store::bugs::Threshold;

use super::library::Library;
use super::ranking::{Question, similar_bugs};
use crate::search::ranker::CONFIDENT;
use crate::search::{QueryKind, Timeframe, failure_in};

/// How many of the last imported bugs are read to find samples.
const MOST_READ: usize = 3000;
const MOST_SAMPLES: usize = 150;
const LEAST_SAMPLES: usize = 50;
/// The share of new failures for which a bug may be listed.
const TOLERATED: f64 = 0.15;
/// Duplicates that nobody marked look like chance, and must not hide a near copy.
const HIGHEST: f64 = 0.7;

pub fn listing_threshold(store: Option<&Store>) -> Result<f64, Error> {
    let measured = store.map(Store::listing_threshold).transpose()?.flatten();
    Ok(measured.map_or(CONFIDENT, |threshold| threshold.confidence))
}

/// Measures it again once the number of bugs has changed by a fifth.
pub fn keep_threshold(store: &Store, threads: usize) -> Result<(), Error> {
    let bugs = i64::from(store.count_bugs_changed_since(0)?);
    if store.listing_threshold()?.is_some_and(|last| (bugs - last.bugs).abs() * 5 <= last.bugs) {
        return Ok(());
    }
    let samples = new_failures(store)?;
    let mut confidence = CONFIDENT;
    if samples.len() >= LEAST_SAMPLES {
        let library = Library::open(Some(store.address()), &Catalog::new())?;
        let best = parallel::map(&samples, threads, |sample| best_confidence(&library, sample));
        confidence = above_chance(best.into_iter().collect::<Result<_, _>>()?);
    }
    store.save_listing_threshold(Threshold { confidence, bugs })
}

/// Bugs that are no duplicates, with only their program output for a body.
fn new_failures(store: &Store) -> Result<Vec<Bug>, Error> {
    let mut samples = Vec::new();
    for number in store.last_bugs(MOST_READ)? {
        if samples.len() < MOST_SAMPLES
            && let Some(bug) = store.bug(number)?.filter(|bug| bug.duplicate_of.is_none())
            && let Some(body) = failure_in(&bug.body)
        {
            samples.push(Bug { body, ..bug });
        }
    }
    Ok(samples)
}

fn best_confidence(library: &Library, sample: &Bug) -> Result<f64, Error> {
    let usual = Question::new(QueryKind::Failure, "", &sample.body, 1);
    let question = Question { own_id: &sample.id, reads_comments: false, ..usual };
    let timeframe = Timeframe { moment: sample.created, hides_later: true, favours_recent: true };
    let found = library.with_corpus(timeframe, |known, corpus| similar_bugs(known, corpus, &question))?;
    Ok(found.first().and_then(|bug| bug.confidence).unwrap_or(0.0))
}

fn above_chance(mut confidences: Vec<f64>) -> f64 {
    confidences.sort_by(|a, b| b.total_cmp(a));
    let tolerated = (confidences.len() as f64 * TOLERATED) as usize;
    confidences.get(tolerated).map_or(CONFIDENT, |chance| chance.clamp(CONFIDENT, HIGHEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rises_with_the_confidence_that_new_failures_get() {
        let up_to = |most: f64| above_chance((1..=100).map(|step| most * f64::from(step) / 100.0).collect());
        assert_eq!([up_to(0.2), up_to(0.5), up_to(1.0)], [CONFIDENT, 0.425, HIGHEST]);
    }
}
