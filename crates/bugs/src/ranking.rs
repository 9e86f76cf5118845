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
use super::vectors::Meaning;
use crate::search::features::{self, BugState, Feature, Vector};
use crate::search::ranker::{self, Candidate, Placed};
use crate::search::{
    Analyzer, Bm25, Corpus, Document, DocumentId, IndexHit, Overlap, Query, QueryErrors, QueryKind, Ranking,
    Rarities, Retrieved, Trace, is_sentence, weights,
};

/// More pools are needed only where one is filled by the duplicates of a few bugs.
const MOST_POOLS: usize = 20;
/// Of a pool, this many get all their features. Finding a bug's errors is slow, and more would gain next to nothing.
const FINALISTS: usize = 25;
/// This many of the nearest by meaning join them.
const NEAREST: usize = 15;
/// Texts with a lower cosine have no more in common than any two.
const LEAST_COSINE: f32 = 0.3;
/// That of two bugs that share some rare words.
const USUAL_COSINE: f32 = 0.5;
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
    /// For prose, once the bugs are embedded.
    pub meaning: Option<Meaning<'a>>,
}

impl<'a> Question<'a> {
    pub fn new(kind: QueryKind, title: &'a str, body: &'a str, limit: usize) -> Self {
        // A failure's candidates are long, and the index puts them in a better order.
        let pool = if kind == QueryKind::Prose { 80 } else { 40 };
        Self { title, body, own_id: "", kind, reads_comments: true, limit, pool, meaning: None }
    }

    pub fn ranking(&self) -> Ranking {
        match (self.kind, self.meaning) {
            (QueryKind::Failure, _) => Ranking::Failure,
            (QueryKind::Prose, None) => Ranking::Words,
            (QueryKind::Prose, Some(_)) => Ranking::Meaning,
        }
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
    is_by_meaning: bool,
    is_builtin: bool,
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
    let ranking = question.ranking();
    let placed = ranker::rank(&shortlist.candidates, &current_weights(known.store, ranking)?, ranking);
    if !placed.first().is_some_and(|best| ranker::is_close(best, &shortlist.candidates, ranking)) {
        return Ok(Vec::new());
    }
    // The built-in bugs may be of another product, so beside a team's own they must be likely.
    let is_builtin = |placed: &Placed| shortlist.reasons[placed.candidate].is_builtin;
    let has_own = !placed.iter().all(is_builtin);
    let is_listed = |placed: &&Placed| {
        !has_own || !is_builtin(placed) || f64::from(placed.confidence) >= ranker::CONFIDENT
    };
    Ok(placed.iter().filter(is_listed).take(question.limit).map(|placed| shortlist.similar(placed)).collect())
}

/// The built-in weights, but for those that `bugs tune` has stored.
pub fn current_weights(store: Option<&Store>, ranking: Ranking) -> Result<Vector, Error> {
    let mut weights = weights::for_order(ranking);
    let Some(store) = store else { return Ok(weights) };
    let learned = store.ranking_weights(ranking.name())?;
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
        query_words: query.word_count(),
        rarities: &rarities,
        errors: QueryErrors::new(&messages, &trace.frames(), &query, &rarities, &mut analyzer),
        groups: Groups { known, timeframe, now, own_id: question.own_id },
        analyzer,
        compared: Vec::new(),
        usual_cosine: question.meaning.map_or(0.0, |meaning| mean_cosine(meaning, &hits)),
    };
    let mut shortlist = Shortlist::default();
    for hits in hits.chunks(pool) {
        let before = shortlist.candidates.len();
        for contender in comparison.by_words(hits)? {
            if shortlist.candidates.len() >= FINALISTS && shortlist.bugs.len() >= question.limit {
                break;
            }
            comparison.add(contender, false, &mut shortlist)?;
        }
        if shortlist.bugs.len() >= question.limit || shortlist.candidates.len() == before {
            break;
        }
    }
    if let Some(meaning) = question.meaning {
        let cosine = |id| meaning.cosine(id).filter(|cosine| *cosine >= LEAST_COSINE);
        for near in corpus.nearest(cosine, NEAREST.max(question.limit)) {
            let hit = hits.iter().find(|hit| hit.id == near.id).unwrap_or(&near);
            comparison.add_by_meaning(*hit, &mut shortlist)?;
        }
    }
    shortlist.age_builtin_bugs();
    Ok(shortlist)
}

/// Of the best hits that have a vector.
fn mean_cosine(meaning: Meaning, hits: &[IndexHit]) -> f32 {
    let cosines: Vec<f32> = hits.iter().filter_map(|hit| meaning.cosine(hit.id)).take(3).collect();
    if cosines.is_empty() { USUAL_COSINE } else { cosines.iter().sum::<f32>() / cosines.len() as f32 }
}

struct Comparison<'a> {
    question: &'a Question<'a>,
    query: &'a Query,
    query_words: usize,
    rarities: &'a Rarities,
    errors: QueryErrors<'a>,
    groups: Groups<'a>,
    analyzer: Analyzer,
    compared: Vec<DocumentId>,
    /// What a text without a vector is taken to have, such as a signature's or a new bug's.
    usual_cosine: f32,
}

/// A document that was read.
struct Contender<'a> {
    hit: IndexHit,
    subject: Subject<'a>,
    overlap: Overlap<'a>,
    score: f32,
}

impl<'a> Comparison<'a> {
    /// Reads the hits' documents, and orders them by their words and their age alone.
    fn by_words(&mut self, hits: &[IndexHit]) -> Result<Vec<Contender<'a>>, Error> {
        let mut contenders = Vec::new();
        for &hit in hits {
            let Some(contender) = self.read(hit)? else { continue };
            let is_builtin = self.groups.known.curated.is_builtin(hit.id);
            if ranker::is_close_enough(self.question.kind, &contender.overlap, self.query_words, is_builtin) {
                contenders.push(contender);
            }
        }
        contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(contenders)
    }

    fn read(&mut self, hit: IndexHit) -> Result<Option<Contender<'a>>, Error> {
        let Some(subject) = self.groups.known.subject(hit.id)? else { return Ok(None) };
        let overlap =
            Overlap::new(self.query, self.rarities, self.question.document(&subject), &mut self.analyzer);
        let score = hit.prior * features::text_score(&hit, &overlap);
        Ok(Some(Contender { hit, subject, overlap, score }))
    }

    fn add_by_meaning(&mut self, hit: IndexHit, shortlist: &mut Shortlist) -> Result<(), Error> {
        if !self.compared.contains(&hit.id)
            && let Some(contender) = self.read(hit)?
        {
            self.add(contender, true, shortlist)?;
        }
        Ok(())
    }

    /// Makes the document a candidate for each bug that it speaks for.
    fn add(
        &mut self,
        Contender { hit, subject, overlap, .. }: Contender,
        is_by_meaning: bool,
        shortlist: &mut Shortlist,
    ) -> Result<(), Error> {
        let shared = self.errors.shared_with(self.question.document(&subject), &mut self.analyzer);
        self.compared.push(hit.id);
        let ranking = self.question.ranking();
        let mut of_text = features::of_text(ranking, &hit, &overlap, &self.errors, &shared);
        let cosine = self.question.meaning.and_then(|meaning| meaning.cosine(hit.id));
        let evidence =
            if cosine >= Some(LEAST_COSINE) { 1.0 } else { ranker::evidence(ranking, self.query, &overlap) };
        of_text[Feature::Meaning] = cosine.unwrap_or(self.usual_cosine);
        of_text[Feature::Brevity] = (self.query_words.max(1) as f32).sqrt().recip();
        let reasons = Reasons {
            words: overlap.words(),
            message: shared.message,
            frame: shared.frame.map(|(name, _)| name),
            is_by_meaning,
            is_builtin: self.groups.known.curated.is_builtin(hit.id),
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
            shortlist.candidates.push(Candidate { bug, features, evidence });
            shortlist.reasons.push(reasons.clone());
        }
        Ok(())
    }
}

impl Shortlist {
    /// Having no age must not put a built-in bug before a team's own, so it gets that of their oldest.
    fn age_builtin_bugs(&mut self) {
        for feature in [Feature::Idle, Feature::ClosedFor] {
            let oldest =
                self.candidates.iter().map(|candidate| candidate.features[feature]).fold(0.0, f32::max);
            for (candidate, reasons) in self.candidates.iter_mut().zip(&self.reasons) {
                if reasons.is_builtin {
                    candidate.features[feature] = oldest;
                }
            }
        }
    }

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
        let Reasons { words, message, frame, is_by_meaning, .. } = self.reasons[placed.candidate].clone();
        Similar {
            id,
            title,
            // The ranker's score is a logarithm, and may be negative.
            score: rounded((placed.score / 4.0).exp()),
            confidence: Some(rounded(placed.confidence)),
            why: words,
            by_meaning: is_by_meaning,
            message: message.map(|line| shortened(&one_line(&mask(&line)), MESSAGE_CHARACTERS).into_owned()),
            frame: frame.map(|name| mask(&name)),
            status,
            url,
        }
    }
}
