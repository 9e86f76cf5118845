//! Tries signatures on what was stored of a run, and merges their answers into its report.
//!
//! The stored text is only part of a run: it has no Kubernetes objects and no logs of pods, and it may have been
//! shortened or pruned. So a label is taken away only if all of its evidence could be looked at again.

use std::collections::{BTreeSet, HashMap, HashSet};

use bugsig_core::model::kept::KeptText;
use bugsig_core::model::{Evidence, Failure, Finding, Kind, Report, Status, Verdict};
use bugsig_core::signature::Signature;
use bugsig_core::{Catalog, Error, Options, Triage, triage};
use bugsig_store::history::RunId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rebuild::rebuild;

/// The JSON of `history relabel`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Relabelled {
    pub schema: u32,
    pub runs: usize,
    /// Those of which only the excerpts of their failures could be tried.
    pub runs_without_text: usize,
    /// The runs whose verdict or labels changed.
    pub changed: Vec<Change>,
    /// Runs that were left as they are, since they are damaged.
    pub problems: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub run: RunId,
    pub verdict_before: Verdict,
    pub verdict: Verdict,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

/// The report as these signatures would have made it. Findings of other signatures stay, unless those are disabled.
pub fn relabelled(
    old: &Report,
    text: &KeptText,
    triage: &Triage,
    options: &Options,
) -> Result<Report, Error> {
    let catalog = triage.catalog();
    let stored = StoredText::new(old, text);
    let mut report = old.clone();
    report.findings.retain(|finding| match catalog.find(&finding.signature) {
        Some(signature) if signature.is_label() => false,
        Some(signature) => !stored.decides(finding, signature),
        None => !catalog.is_disabled(&finding.signature),
    });
    refresh(&mut report, catalog);
    forget_lost_causes(&mut report);

    match triage.scan_with(rebuild(old, text), options) {
        Ok((fresh, _)) => {
            // Facts that came later may tell that the run passed, or that it failed.
            if fresh.verdict == Verdict::Passed || (report.failures.is_empty() && stored.is_entire_run) {
                report.failures = fresh.failures.clone();
                forget_lost_causes(&mut report);
            }
            if stored.is_entire_run {
                // A cause's own line may have taken the place of a step's last words.
                report
                    .failures
                    .retain(|old| !old.guess || fresh.failures.iter().any(|new| is_same(old, new)));
            }
            let is_proven = |finding: &Finding| stored.proves(finding, catalog);
            adopt(&mut report, &fresh, is_proven, |file| stored.has_whole(file));
        }
        Err(Error::EmptyRun(_)) => {}
        Err(error) => return Err(error),
    }
    triage::labels::apply(&mut report, &catalog.signatures);
    Ok(report)
}

/// Takes the wanted findings of another report of the same run, with what they explain.
/// `has_read` is whether that report was made of all of a log.
pub fn adopt(
    report: &mut Report,
    other: &Report,
    is_wanted: impl Fn(&Finding) -> bool,
    has_read: impl Fn(&str) -> bool,
) {
    let mut adopted = BTreeSet::new();
    for finding in other.findings.iter().filter(|finding| is_wanted(finding)) {
        match report.findings.iter_mut().find(|own| own.signature == finding.signature) {
            Some(own) if own.recovered => continue,
            Some(own) if own.status == Status::Matched => {}
            Some(own) => *own = finding.clone(),
            None => report.findings.push(finding.clone()),
        }
        adopted.insert(&finding.signature);
    }
    report.findings.sort_by_key(|finding| (finding.status, finding.kind));

    let mut others: HashMap<Key, &Failure> = HashMap::new();
    for failure in other.failures.iter().rev() {
        others.extend(keys(failure).map(|key| (key, failure)));
    }
    let mut tests: HashMap<&str, &[String]> = HashMap::new();
    for test in &other.tests.failures {
        tests.insert(test.test_id.as_ref().unwrap_or(&test.name), &test.explained_by);
    }
    let mut is_newly_explained = report.failures.is_empty();
    for failure in &mut report.failures {
        let Some(same) = keys(failure).find_map(|key| others.get(&key).copied()) else { continue };
        for id in same.explained_by.iter().filter(|id| adopted.contains(id)) {
            failure.explain(id, same.rule_of(id));
            failure.guess &= same.guess;
            is_newly_explained = true;
        }
    }
    for test in &mut report.tests.failures {
        let id = test.test_id.as_deref().unwrap_or(&test.name);
        let of_failure = others.get(&Key::Test(id)).map(|failure| &failure.explained_by[..]);
        let causes = tests.get(id).copied().or(of_failure).unwrap_or_default();
        for cause in causes {
            if adopted.contains(cause) && !test.explained_by.contains(cause) {
                test.explained_by.push(cause.clone());
            }
        }
    }
    if is_newly_explained && !adopted.is_empty() {
        add_rest(report, other, has_read);
    }
    report.decide();
}

/// A step's other failures are listed only once its reason is explained.
fn add_rest(report: &mut Report, other: &Report, has_read: impl Fn(&str) -> bool) {
    let own: HashSet<Key> =
        report.failures.iter().flat_map(keys).filter(|key| !matches!(key, Key::Test(_))).collect();
    let is_new = |failure: &&Failure| !keys(failure).any(|key| own.contains(&key));
    let mut rest: Vec<Failure> = other.failures.iter().filter(is_new).cloned().collect();
    for failure in report.failures.iter_mut().filter(|failure| failure.is_explained()) {
        let mut beside = std::mem::take(&mut failure.beside);
        beside.retain(|other| !has_read(&other.file) && !failure.excerpt.text.contains(&other.text));
        if rest.is_empty() {
            rest = beside;
        }
    }
    report.failures.append(&mut rest);
    forget_lost_causes(report);
}

/// What a failure is known by in another report of its run, the surest first.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Line(&'a str, u64, Option<&'a str>),
    Fingerprint(&'a str, Option<&'a str>),
    Test(&'a str),
}

fn keys(failure: &Failure) -> impl Iterator<Item = Key<'_>> {
    let test = failure.test_id.as_deref();
    [Key::Line(&failure.file, failure.line, test), Key::Fingerprint(&failure.fingerprint, test)]
        .into_iter()
        .chain(test.map(Key::Test))
}

fn is_same(one: &Failure, other: &Failure) -> bool {
    keys(one).any(|key| keys(other).any(|own| own == key))
}

fn forget_lost_causes(report: &mut Report) {
    let causes: BTreeSet<String> = report.matched(Kind::Cause).map(|cause| cause.signature.clone()).collect();
    for failure in &mut report.failures {
        failure.keep_causes(|id| causes.contains(id));
    }
    for test in &mut report.tests.failures {
        test.explained_by.retain(|id| causes.contains(id));
    }
}

/// A finding that stays takes its signature's present title, bugs and advice.
fn refresh(report: &mut Report, catalog: &Catalog) {
    for finding in &mut report.findings {
        let Some(signature) = catalog.find(&finding.signature) else { continue };
        finding.title = signature.title.clone();
        finding.kind = signature.kind;
        finding.labels = signature.labels.clone();
        finding.workaround = signature.workaround.clone();
        finding.bugs = signature.bugs.clone();
        finding.retry = signature.retry;
        finding.owner = signature.owner.clone();
        finding.quarantine = signature.quarantine;
        finding.regression = finding.status == Status::Matched && signature.is_regression(&report.run.facts);
    }
}

/// What the stored text of a run can show.
struct StoredText<'a> {
    report: &'a Report,
    /// The logs that were kept whole, and such outputs of tests with the line of their case.
    whole: BTreeSet<(&'a str, Option<u64>)>,
    /// Whether the run had nothing but those logs.
    is_entire_run: bool,
}

impl<'a> StoredText<'a> {
    fn new(report: &'a Report, text: &'a KeptText) -> Self {
        let chunks = text.chunks.iter().filter(|chunk| chunk.is_whole);
        let whole: BTreeSet<_> = chunks.map(|chunk| (chunk.file.as_str(), chunk.test_line)).collect();
        let logs = whole.iter().filter(|(_, test_line)| test_line.is_none()).count() as u64;
        Self { report, whole, is_entire_run: logs == report.run.files && report.problems.is_empty() }
    }

    /// Whether scanning it again would bring back this finding, if that still holds.
    fn decides(&self, finding: &Finding, signature: &Signature) -> bool {
        if signature.ruled_out_by(&self.report.run.facts).is_some() {
            return true;
        }
        self.is_enough_for(finding, signature) && finding.evidence.iter().all(|evidence| self.shows(evidence))
    }

    fn has_whole(&self, log: &str) -> bool {
        self.whole.contains(&(log, None))
    }

    fn shows(&self, Evidence { file, line, text, .. }: &Evidence) -> bool {
        let is_kept = self.has_whole(file) || self.whole.contains(&(file, Some(*line)));
        // The pattern may have matched the secret.
        is_kept && !text.contains("[masked]")
    }

    /// Whether a finding in it is one in the whole run.
    fn proves(&self, finding: &Finding, catalog: &Catalog) -> bool {
        let signature = catalog.find(&finding.signature);
        signature.is_some_and(|signature| !signature.is_label() && self.is_enough_for(finding, signature))
    }

    /// A part of a run is enough for a match of "disk full". It is not for "timeout, and `not` disk full", since
    /// the line that the signature forbids may be in the rest.
    fn is_enough_for(&self, finding: &Finding, signature: &Signature) -> bool {
        let has_not = signature.clauses.iter().any(|clause| clause.negated);
        self.is_entire_run || (finding.status == Status::Matched && !has_not)
    }
}
