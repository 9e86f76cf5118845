//! From a text to the bugs that resemble it. Scans, suggestions, the evaluation and tuning all come through here.

use bugsig_core::Error;
use bugsig_core::log::mask::mask;
use bugsig_core::model::Similar;
use bugsig_core::model::bug::Bug;
use bugsig_core::text::words::{one_line, shortened};
use bugsig_store::Store;

use super::groups::Groups;
use super::known::{KnownBugs, Subject};
use super::listing::{Listed, rounded};
use crate::search::features::{self, BugState, Feature, Vector};
use crate::search::ranker::{self, Candidate, Placed};
use crate::search::{
    Analyzer, Bm25, Corpus, Document, DocumentId, IndexHit, Overlap, Query, QueryErrors, QueryKind, Rarities,
    Retrieved, Trace, is_sentence, weights,
};

/// More pools are needed only where one is filled by the duplicates of a few bugs.
const MOST_POOLS: usize = 20;
/// Of a pool, this many get all their features. Finding a bug's errors is slow, and more would gain next to nothing.
const FINALISTS: usize = 25;
const MESSAGE_CHARACTERS: usize = 200;

pub struct Question<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// The bug that asks, which is no answer.
    pub own_id: &'a str,
    pub kind: QueryKind,
    /// Comments have no dates, and often name the answer, so a replay leaves them out.
    pub reads_comments: bool,
    pub limit: usize,
    /// How many of the index's best documents are compared with it at a time.
    pub pool: usize,
}

impl<'a> Question<'a> {
    pub fn new(kind: QueryKind, title: &'a str, body: &'a str, limit: usize) -> Self {
        // A failure's candidates are long, and the index puts them in a better order.
        let pool = if kind == QueryKind::Prose { 80 } else { 40 };
        Self { title, body, own_id: "", kind, reads_comments: true, limit, pool }
    }

    fn document<'s>(&self, subject: &'s Subject) -> Document<'s> {
        let whole = subject.document();
        Document { comments: if self.reads_comments { whole.comments } else { &[] }, ..whole }
    }
}

/// What a candidate shares with the query, for people to read.
#[derive(Clone)]
struct Reasons {
    words: Vec<String>,
    message: Option<String>,
    frame: Option<String>,
}

/// The candidates for one question, before any weights are applied.
#[derive(Default)]
pub struct Shortlist {
    pub candidates: Vec<Candidate>,
    /// One for each candidate.
    reasons: Vec<Reasons>,
    /// By the candidates' bug numbers.
    pub bugs: Vec<(Bug, BugState)>,
}

pub fn similar_bugs(known: KnownBugs, corpus: &Corpus, question: &Question) -> Result<Vec<Similar>, Error> {
    let shortlist = shortlist(known, corpus, question)?;
    let placed =
        ranker::rank(&shortlist.candidates, &current_weights(known.store, question.kind)?, question.kind);
    Ok(placed.iter().take(question.limit).map(|placed| shortlist.similar(placed)).collect())
}

/// The built-in weights, but for those that `bugs tune` has stored.
pub fn current_weights(store: Option<&Store>, kind: QueryKind) -> Result<Vector, Error> {
    let mut weights = weights::for_order(kind);
    let Some(store) = store else { return Ok(weights) };
    let learned = store.ranking_weights(kind.name())?;
    for (feature, name) in Feature::NAMED {
        if let Some(weight) = learned.get(name) {
            weights[feature] = *weight as f32;
        }
    }
    Ok(weights)
}

pub fn shortlist(known: KnownBugs, corpus: &Corpus, question: &Question) -> Result<Shortlist, Error> {
    let mut analyzer = Analyzer::new();
    let trace = Trace::in_text(question.body);
    let mut messages = trace.messages();
    let query = match question.kind {
        QueryKind::Prose => {
            messages.retain(|line| !is_sentence(line));
            Query::new(question.title, question.body, &mut analyzer)
        }
        QueryKind::Failure => {
            if messages.is_empty() {
                messages = trace.lines_besides_frames();
            }
            Query::of_failure(question.body, &messages, &mut analyzer)
        }
    };
    let pool = question.pool.max(question.limit).max(1);
    let Retrieved { hits, rarities } =
        corpus.retrieve(&query, &Bm25::FIELDED, pool.saturating_mul(MOST_POOLS))?;
    let timeframe = corpus.timeframe();
    let now = corpus.moment().filter(|_| timeframe.favours_recent);
    let mut comparison = Comparison {
        question,
        query: &query,

        rarities: &rarities,
        errors: QueryErrors::new(&messages, &trace.frames(), &query, &rarities, &mut analyzer),
        groups: Groups { known, timeframe, now, own_id: question.own_id },
        analyzer,
    };
    let mut shortlist = Shortlist::default();
    for hits in hits.chunks(pool) {
        let before = shortlist.candidates.len();
        for contender in comparison.by_words(hits)? {
            if shortlist.candidates.len() >= FINALISTS && shortlist.bugs.len() >= question.limit {
                break;
            }
            comparison.add(contender, &mut shortlist)?;
        }
        if shortlist.bugs.len() >= question.limit || shortlist.candidates.len() == before {
            break;
        }
    }
    Ok(shortlist)
}

struct Comparison<'a> {
    question: &'a Question<'a>,
    query: &'a Query,

    rarities: &'a Rarities,
    errors: QueryErrors<'a>,
    groups: Groups<'a>,
    analyzer: Analyzer,
}

/// A document that shares enough words with the query.
struct Contender<'a> {
    hit: IndexHit,
    subject: Subject<'a>,
    overlap: Overlap<'a>,
    score: f32,
}

impl<'a> Comparison<'a> {
    /// Reads the hits' documents, and orders them by their words and their age alone.
    fn by_words(&mut self, hits: &[IndexHit]) -> Result<Vec<Contender<'a>>, Error> {
        let known = self.groups.known;
        let query_words = self.query.word_count();
        let mut contenders = Vec::new();
        for &hit in hits {
            let Some(subject) = known.subject(hit.id)? else { continue };
            let overlap =
                Overlap::new(self.query, self.rarities, self.question.document(&subject), &mut self.analyzer);
            let is_builtin = known.curated.is_builtin(hit.id);
            if ranker::is_close_enough(self.question.kind, &overlap, query_words, is_builtin) {
                let score = hit.prior * features::text_score(&hit, &overlap);
                contenders.push(Contender { hit, subject, overlap, score });
            }
        }
        contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(contenders)
    }

    /// Makes the document a candidate for each bug that it speaks for.
    fn add(
        &mut self,
        Contender { hit, subject, overlap, .. }: Contender,
        shortlist: &mut Shortlist,
    ) -> Result<(), Error> {
        let shared = self.errors.shared_with(self.question.document(&subject), &mut self.analyzer);
        let of_text = features::of_text(&hit, &overlap, &self.errors, &shared);
        let reasons = Reasons {
            words: overlap.words(),
            message: shared.message,
            frame: shared.frame.map(|(name, _)| name),
        };
        for bug in self.groups.known.bugs_behind(&subject)? {
            let Some(original) = self.groups.original(bug)? else { continue };
            let bug = shortlist.number_of(original, &self.groups)?;
            let mut state = shortlist.bugs[bug].1;
            if !matches!(hit.id, DocumentId::Stored(_)) {
                // Someone chose to keep this text, so it does not age.
                (state.idle_days, state.closed_days) = (0.0, 0.0);
            }
            let features = state.added_to(of_text);
            shortlist.candidates.push(Candidate {
                bug,
                features,
                telling_terms: overlap.telling_term_count(),
            });
            shortlist.reasons.push(reasons.clone());
        }
        Ok(())
    }
}

impl Shortlist {
    fn number_of(&mut self, original: Bug, groups: &Groups) -> Result<usize, Error> {
        if let Some(number) = self.bugs.iter().position(|(bug, _)| bug.id == original.id) {
            return Ok(number);
        }
        let state = groups.state(&original)?;
        self.bugs.push((original, state));
        Ok(self.bugs.len() - 1)
    }

    fn similar(&self, placed: &Placed) -> Similar {
        let (bug, _) = &self.bugs[self.candidates[placed.candidate].bug];
        let Listed { id, title, status, url, .. } = bug.into();
        let Reasons { words, message, frame } = self.reasons[placed.candidate].clone();
        Similar {
            id,
            title,
            // The ranker's score is a logarithm, and may be negative.
            score: rounded((placed.score / 4.0).exp()),
            confidence: Some(rounded(placed.confidence)),
            why: words,
            message: message.map(|line| shortened(&one_line(&mask(&line)), MESSAGE_CHARACTERS).into_owned()),
            frame: frame.map(|name| mask(&name)),
            status,
            url,
        }
    }
}
