//! Asks for the original of each stored duplicate, among the bugs of its day.

use bugsig_core::model::bug::Bug;
use bugsig_core::{Error, parallel};
use bugsig_store::{Address, Store};

use super::curated::Curated;
use super::known::KnownBugs;
use super::meter::Meter;
use super::ranking::{Question, shortlist};
use super::vectors::{Meaning, Vectors};
use crate::search::evaluation::{Repeat, repeats};
use crate::search::learning::Example;
use crate::search::{Analyzer, Corpus, DocumentId, MemoryIndex, QueryKind, Ranking, Timeframe, failure_in};

/// How many queries share a connection to the database.
const BATCH: usize = 16;
/// As many as `suggest` lists.
const SUGGESTIONS: usize = 10;

pub struct Replay {
    db: Address,
    /// Oldest first, with only their ids, titles, bodies and times of creation.
    pub bugs: Vec<(DocumentId, Bug)>,
    /// Bugs without a creation time, which cannot be replayed.
    pub undated: usize,
    pub repeats: Vec<Repeat>,
    postings: MemoryIndex,
    vectors: Vectors,
}

/// A duplicate as a query.
struct Case<'a> {
    repeat: &'a Repeat,
    title: &'a str,
    body: String,
    meaning: Option<Meaning<'a>>,
}

impl Replay {
    /// `links` are pairs of duplicates besides those stored. They give answers, and never help the ranking.
    pub fn load(store: &Store, mut links: Vec<(String, String)>) -> Result<Self, Error> {
        let mut bugs = Vec::new();
        let mut undated = 0;
        store.each_bug(|number, Bug { id, title, body, created, duplicate_of, .. }| {
            links.extend(duplicate_of.map(|original| (id.clone(), original)));
            match created {
                Some(_) => bugs
                    .push((DocumentId::Stored(number), Bug { id, title, body, created, ..Bug::default() })),
                None => undated += 1,
            }
            Ok(())
        })?;
        bugs.sort_by_key(|(_, bug)| bug.created);
        let ids: Vec<&str> = bugs.iter().map(|(_, bug)| bug.id.as_str()).collect();
        let repeats = repeats(&ids, &links);
        let mut postings = MemoryIndex::default();
        let mut analyzer = Analyzer::new();
        for (id, bug) in &bugs {
            postings.add(*id, bug.created, bug.into(), &mut analyzer);
        }
        Ok(Self {
            db: store.address().clone(),
            bugs,
            undated,
            repeats,
            postings,
            vectors: Vectors::load(store)?,
        })
    }

    /// How `suggest` ranks prose in this database.
    pub fn ranking_of_prose(&self) -> Ranking {
        if self.vectors.is_empty() { Ranking::Words } else { Ranking::Meaning }
    }

    pub fn timeframe(&self, repeat: &Repeat, favours_recent: bool) -> Timeframe {
        Timeframe { moment: self.bugs[repeat.place].1.created, hides_later: true, favours_recent }
    }

    /// The candidates for the newest `most` duplicates, oldest first. As a failure, a duplicate is only the
    /// error output in its body. The meter counts the queries.
    pub fn examples(
        &self,
        kind: QueryKind,
        most: usize,
        favours_recent: bool,
        threads: usize,
        meter: &Meter,
    ) -> Result<Vec<Example>, Error> {
        let cases: Vec<Case> = self.repeats.iter().filter_map(|repeat| self.case(repeat, kind)).collect();
        let cases = &cases[cases.len().saturating_sub(most)..];
        meter.expect(meter.done() + cases.len() as u64);
        let nothing_curated = Curated::default();
        let batches: Vec<&[Case]> = cases.chunks(BATCH).collect();
        let examples = parallel::map(&batches, threads, |batch| {
            meter.advance(batch.len() as u64);
            KnownBugs::read(Store::open(&self.db)?.as_ref(), &nothing_curated, |known| {
                batch.iter().map(|case| self.example(known, case, kind, favours_recent)).collect()
            })
        });
        let examples: Vec<Vec<Example>> = examples.into_iter().collect::<Result<_, _>>()?;
        Ok(examples.into_iter().flatten().collect())
    }

    fn case<'a>(&'a self, repeat: &'a Repeat, kind: QueryKind) -> Option<Case<'a>> {
        let (id, bug) = &self.bugs[repeat.place];
        if kind == QueryKind::Failure {
            return Some(Case { repeat, title: "", body: failure_in(&bug.body)?, meaning: None });
        }
        let meaning = match self.ranking_of_prose() {
            Ranking::Meaning => Some(Meaning { query: self.vectors.of(*id), vectors: &self.vectors }),
            _ => None,
        };
        Some(Case { repeat, title: &bug.title, body: bug.body.clone(), meaning })
    }

    fn example(
        &self,
        known: KnownBugs,
        case: &Case,
        kind: QueryKind,
        favours_recent: bool,
    ) -> Result<Example, Error> {
        let Case { repeat, title, body, meaning } = case;
        let own_id = &self.bugs[repeat.place].1.id;
        let question = Question {
            own_id,
            reads_comments: false,
            meaning: *meaning,
            ..Question::new(kind, title, body, SUGGESTIONS)
        };
        let corpus = Corpus::new(None, &[&self.postings], self.timeframe(repeat, favours_recent));
        let shortlist = shortlist(known, &corpus, &question)?;
        let answers: Vec<&String> = repeat.earlier.iter().map(|place| &self.bugs[*place].1.id).collect();
        let is_right = shortlist.bugs.iter().map(|(bug, _)| answers.contains(&&bug.id)).collect();
        Ok(Example { candidates: shortlist.candidates, is_right })
    }
}
