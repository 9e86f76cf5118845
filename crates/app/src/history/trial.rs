//! Tries a drafted signature on the history, to see what it would match beside the failure that it is for.

use std::collections::{BTreeSet, HashSet};

use bugsig_core::model::{Evidence, Failure, Finding, Report, Status, Verdict};
use bugsig_core::{Error, Options, Triage};
use bugsig_store::Store;
use bugsig_store::history::{Filter, RunId, StoredRun};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::relabel::relabelled;
use super::search::{Case, Search, SearchPattern};

/// These many objections to a draft are enough to show.
const MOST_OBJECTIONS: usize = 5;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    /// The runs in which it explains the failure.
    pub runs: Vec<RunId>,
    /// All recorded runs, and those of them that passed.
    pub tried_on: u64,
    pub tried_on_passing: u64,
    /// What else it matches, which does no harm.
    pub also_matches: Vec<OtherMatch>,
    /// Why it should be narrowed.
    pub objections: Vec<OtherMatch>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OtherMatch {
    pub run: RunId,
    pub how: How,
    pub file: String,
    pub line: u64,
    pub text: String,
    /// That of the other failure.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum How {
    /// The run got past the line, so the match gives no label.
    Recovered,
    /// It explains what followed from the failure in the same run.
    Effect,
    PassingRun,
    OtherFailure,
    /// It does not explain the failure itself.
    Missed,
}

impl OtherMatch {
    fn of_failure(run: RunId, how: How, failure: &Failure) -> Self {
        let Failure { file, line, text, fingerprint, .. } = failure.clone();
        Self { run, how, file, line, text, fingerprint: Some(fingerprint) }
    }

    fn of_hit(run: RunId, how: How, finding: &Finding) -> Option<Self> {
        let Evidence { file, line, text, .. } = finding.evidence.first()?.clone();
        Some(Self { run, how, file, line, text, fingerprint: None })
    }

    pub fn describe(&self) -> String {
        let Self { run, file, line, .. } = self;
        let other = self.fingerprint.as_ref().map_or(String::new(), |own| format!(" {own}"));
        let what = match self.how {
            How::Recovered => format!("a line that run {run} got past"),
            How::Effect => format!("the failure{other} that followed in run {run}"),
            How::PassingRun => format!("run {run}, which passed"),
            How::OtherFailure => format!("another failure{other} in run {run}"),
            How::Missed => format!("nothing that explains the failure in run {run}"),
        };
        format!("{what} ({file}:{line})")
    }
}

/// The other runs that have a line that `regex` matches, and then the failure's `own`.
pub fn runs_to_try(
    store: &Store,
    own: &[StoredRun],
    regex: &str,
    options: &Options,
) -> Result<Vec<RunId>, Error> {
    let pattern = SearchPattern::new(regex, false, Case::Exact)?;
    let search = Search { pattern: &pattern, filter: &Filter::default(), context: 0, limit: 0 };
    let mut others: BTreeSet<RunId> = search.find(store, options)?.runs.iter().map(|(id, _)| *id).collect();
    others.extend(store.runs_with_failure_text(|text| pattern.is_match(text))?);
    let mut runs: Vec<RunId> = own.iter().map(|run| run.id).collect();
    let own: HashSet<RunId> = runs.iter().copied().collect();
    // Objections come from the others, and end a trial early.
    runs.splice(0..0, others.into_iter().rev().filter(|run| !own.contains(run)));
    Ok(runs)
}

/// `draft` holds the one signature.
pub fn try_on(
    store: &Store,
    runs: &[RunId],
    fingerprint: &str,
    draft: &Triage,
    options: &Options,
) -> Result<Trial, Error> {
    let mut trial = Trial::default();
    for &run in runs {
        let (mut old, text) = match store.report(run).and_then(|report| Ok((report, store.text(run)?))) {
            Err(Error::Damaged(_) | Error::NotFound(_)) => continue,
            stored => stored?,
        };
        // Only what the draft itself finds may count, and an earlier label may have its id.
        old.findings.clear();
        trial.judge(run, &relabelled(&old, &text, draft, options)?, fingerprint);
        if trial.objections.len() >= MOST_OBJECTIONS {
            trial.objections.truncate(MOST_OBJECTIONS);
            break;
        }
    }
    Ok(trial)
}

impl Trial {
    fn judge(&mut self, run: RunId, report: &Report, fingerprint: &str) {
        let (own, others): (Vec<&Failure>, Vec<&Failure>) =
            report.failures.iter().partition(|failure| failure.fingerprint == fingerprint);
        if let Some(missed) = own.iter().find(|failure| !failure.is_explained()) {
            return self.objections.push(OtherMatch::of_failure(run, How::Missed, missed));
        }
        let Some(finding) = report.findings.iter().find(|finding| finding.status == Status::Matched) else {
            return;
        };
        let mut explained = others.into_iter().filter(|failure| failure.is_explained());
        if report.verdict == Verdict::Passed {
            self.objections.extend(OtherMatch::of_hit(run, How::PassingRun, finding));
        } else if !own.is_empty() {
            self.runs.push(run);
            for failure in explained {
                // Two tests, or two lines that both match, are no cause and its effect.
                let is_hit =
                    finding.evidence.iter().any(|hit| (&hit.file, hit.line) == (&failure.file, failure.line));
                if is_hit || failure.test.is_some() {
                    self.objections.push(OtherMatch::of_failure(run, How::OtherFailure, failure));
                } else {
                    self.also_matches.push(OtherMatch::of_failure(run, How::Effect, failure));
                }
            }
        } else if finding.recovered {
            self.also_matches.extend(OtherMatch::of_hit(run, How::Recovered, finding));
        } else if let Some(failure) = explained.next() {
            self.objections.push(OtherMatch::of_failure(run, How::OtherFailure, failure));
        } else {
            self.objections.extend(OtherMatch::of_hit(run, How::OtherFailure, finding));
        }
    }
}
