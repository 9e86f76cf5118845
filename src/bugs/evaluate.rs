//! Replays a tracker in time order, to measure how often a duplicate's original would have been suggested.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use serde::Serialize;

use super::similar::POOL;
use super::{Meter, unreadable_index};
use crate::index::{Analyzer, Corpus, Key, Memory, Query, Scope, Tuning};
use crate::model::REPORT_SCHEMA;
use crate::model::bug::Bug;
use crate::store::Store;
use crate::store::bugs::Bugs;
use crate::{Error, parallel};

/// The JSON of `bugs evaluate`.
#[derive(Debug, Serialize)]
pub struct Evaluation {
    pub schema: u32,
    pub bugs: usize,
    /// Bugs without a creation time, which cannot be replayed.
    pub undated: usize,
    pub queries: usize,
    pub bugsig: Figures,
    pub bm25: Figures,
}

#[derive(Debug, Serialize)]
pub struct Figures {
    pub recall_at_1: f64,
    pub recall_at_5: f64,
    pub recall_at_10: f64,
    /// The mean reciprocal rank, within the first 100.
    pub mrr: f64,
}

impl Figures {
    /// Ranks count from 0.
    fn of(ranks: &[Option<usize>]) -> Self {
        let mean = |gain: &dyn Fn(usize) -> f64| {
            ranks.iter().flatten().fold(0.0, |sum, rank| sum + gain(*rank)) / ranks.len() as f64
        };
        let [recall_at_1, recall_at_5, recall_at_10] =
            [1, 5, 10].map(|top| mean(&|rank| f64::from(rank < top)));
        Self { recall_at_1, recall_at_5, recall_at_10, mrr: mean(&|rank| 1.0 / (rank + 1) as f64) }
    }
}

/// `marks` are pairs of duplicates besides those stored. Only titles and bodies are read, and no mark helps
/// the ranking: comments and marks came later, and would give the answer away.
pub fn evaluate(
    store: &Store,
    mut marks: Vec<(String, String)>,
    recency: bool,
    threads: usize,
    meter: &Meter,
) -> Result<Evaluation, Error> {
    let (mut bugs, mut undated) = (Vec::new(), 0);
    store.read(|connection| {
        Bugs(connection).each_changed_since(0, |_, Bug { id, title, body, created, duplicate_of, .. }| {
            marks.extend(duplicate_of.map(|original| (id.clone(), original)));
            match created {
                Some(_) => bugs.push(Bug { id, title, body, created, ..Bug::default() }),
                None => undated += 1,
            }
            Ok(())
        })
    })?;
    bugs.sort_by_key(|bug| bug.created);
    let cases = cases(&bugs, &marks);
    if cases.is_empty() {
        let message = "no stored bug with a date is a duplicate of another; import or sync the tracker with \
                       its duplicate links, or list them with --duplicates";
        return Err(Error::Invalid(message.to_owned()));
    }
    meter.expect(cases.len() as u64);
    let (mut own, mut plain, mut analyzer) = (Memory::default(), Memory::default(), Analyzer::new());
    for (key, bug) in (1..).zip(&bugs) {
        own.add(key, bug, &mut analyzer);
        plain.add_plain(key, bug);
    }
    let ranks = parallel::map(&cases, threads, |(key, earlier)| {
        meter.advance(1);
        let bug = &bugs[*key as usize - 1];
        let rank = |keys: Vec<Key>| {
            keys.iter().filter(|found| *found != key).take(POOL).position(|found| earlier.contains(found))
        };
        let baseline = Corpus::new(None, &[&plain]).rank(
            &mut Query::plain(bug),
            &Tuning::PLAIN_BM25,
            scope(bug.created, false),
            POOL + 1,
        )?;
        let ours = ranked(&own, &bugs, bug, recency)?;
        Ok((rank(ours), rank(baseline.iter().map(|hit| hit.key).collect())))
    });
    let (ours, baseline): (Vec<_>, Vec<_>) =
        ranks.into_iter().collect::<Result<_, _>>().map_err(unreadable_index)?;
    Ok(Evaluation {
        schema: REPORT_SCHEMA,
        bugs: bugs.len(),
        undated,
        queries: cases.len(),
        bugsig: Figures::of(&ours),
        bm25: Figures::of(&baseline),
    })
}

fn scope(time: Option<Timestamp>, recency: bool) -> Scope {
    Scope { created_by: time, recency, moment: time }
}

fn ranked(postings: &Memory, bugs: &[Bug], bug: &Bug, recency: bool) -> std::io::Result<Vec<Key>> {
    let mut analyzer = Analyzer::new();
    let mut query = Query::new(&bug.title, &bug.body, &mut analyzer);
    let mut hits = Corpus::new(None, &[postings]).rank(
        &mut query,
        &Tuning::OWN,
        scope(bug.created, recency),
        POOL + 1,
    )?;
    for hit in &mut hits {
        hit.score = query.overlap(&bugs[hit.key as usize - 1], &mut analyzer).score(hit);
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(hits.iter().map(|hit| hit.key).collect())
}

/// Each bug that has earlier members in its group of duplicates, with those members.
fn cases(bugs: &[Bug], marks: &[(String, String)]) -> Vec<(Key, Vec<Key>)> {
    let mut neighbours = HashMap::<&str, Vec<&str>>::new();
    for (one, other) in marks {
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    }
    let keys: HashMap<&str, Key> = bugs.iter().map(|bug| bug.id.as_str()).zip(1..).collect();
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    for bug in bugs {
        let (mut group, mut waiting) = (Vec::new(), vec![bug.id.as_str()]);
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                group.extend(keys.get(id));
                waiting.extend(neighbours.get(id).into_iter().flatten());
            }
        }
        group.sort_unstable();
        cases.extend((1..group.len()).map(|place| (group[place], group[..place].to_vec())));
    }
    cases
}
