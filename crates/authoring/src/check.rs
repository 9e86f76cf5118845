//! The gate for a pull request: validates signatures, runs their examples and lints them.

use std::io::Cursor;

use bugsig_core::matcher::{Decision, Scan, Verdict};
use bugsig_core::model::Kind;
use bugsig_core::signature::{Answer, Code, Diagnostic, Example, Severity, Signature};
use bugsig_core::text::words::{advice, shortened};
use bugsig_core::{Catalog, Error, Options, Run, Triage};

use super::check_extractor;
use super::lint::{self, Remarks};

const QUOTED_CHARACTERS: usize = 160;

#[derive(Default)]
pub struct Checked {
    pub signatures: usize,
    pub extractors: usize,
    pub examples: usize,
    /// By file and place.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    /// Also asks for what a signature needs before others can rely on it.
    pub fn make_strict(&mut self, catalog: &Catalog) {
        for signature in catalog.signatures.iter().filter(|signature| !signature.is_label()) {
            let mut remarks = Remarks::new(signature);
            lint::check_documentation(signature, &mut remarks);
            self.diagnostics.extend(remarks.list);
        }
        self.sort();
    }

    fn sort(&mut self) {
        self.diagnostics.sort_by(|a, b| position(a).cmp(&position(b)));
        // One overlap is enough to show that a cause is too wide.
        self.diagnostics.dedup_by(|a, b| a.code == Code::Overlap && position(a) == position(b));
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

pub fn run_of(example: &Example) -> Run {
    let mut run = example.log.as_ref().map_or_else(|| Run::new("example"), |log| Run::of_text("log", log));
    for (path, content) in &example.files {
        run.add_file(path, Cursor::new(content.clone()));
    }
    run.facts = example.facts.clone();
    run
}

/// Checks all that is in the catalog. `healthy` are runs in which no cause may match.
pub fn check(triage: &Triage, healthy: Vec<Run>) -> Result<Checked, Error> {
    let signatures = &triage.catalog().signatures;
    let mut diagnostics = [&triage.catalog().errors[..], &triage.catalog().warnings].concat();
    let mut examples = Vec::new();
    for (index, signature) in signatures.iter().enumerate() {
        if signature.is_label() {
            continue;
        }
        diagnostics.extend(lint::lint(signature));
        diagnostics.extend(check_completeness(signature));
        examples.extend(signature.examples.iter().map(|example| (index, example)));
    }
    let tried = bugsig_core::parallel::map(&examples, triage.options.threads, |&(owner, example)| {
        try_example(triage, owner, example)
    });
    diagnostics.extend(tried.into_iter().flatten());
    let extractors = &triage.catalog().extractors;
    diagnostics.extend(extractors.iter().flat_map(|extractor| check_extractor::check(triage, extractor)));
    for run in healthy {
        let source = run.source.clone();
        diagnostics.extend(try_healthy(triage, &source, &triage.read(run, &triage.options)?));
    }
    let examples = examples.len() + extractors.iter().map(|own| own.examples.len()).sum::<usize>();
    let mut checked =
        Checked { signatures: signatures.len(), extractors: extractors.len(), examples, diagnostics };
    checked.sort();
    Ok(checked)
}

fn position(diagnostic: &Diagnostic) -> (&str, usize, &str) {
    (&diagnostic.file.name, diagnostic.span.start, diagnostic.code.as_str())
}

fn check_completeness(signature: &Signature) -> Vec<Diagnostic> {
    let mut remarks = Remarks::new(signature);
    let allowable = lint::ALLOWABLE.map(Code::as_str);
    for code in signature.allowed.iter().filter(|code| !allowable.contains(&code.as_str())) {
        let message = format!("`allow` names no warning `{code}`");
        remarks.error(Code::UnknownValue, &signature.id_span, &message, &advice(code, &allowable));
    }
    if signature.has_old_fingerprint {
        let message = "this `fingerprint` is from release 0.2, so this is an ordinary signature that goes by its `match`";
        let help = "remove the key, or label the failure again with `bugsig history label`";
        remarks.add(Severity::Note, Code::OldFingerprint, &signature.id_span, message, help);
    }
    if signature.examples.iter().all(|example| example.expect != Answer::Match) {
        let help = "add one under `examples`, with `name`, `expect: match`, `origin` and `log`";
        remarks.error(Code::NoExample, &signature.id_span, "the signature has no `match` example", help);
    }
    remarks.list
}

/// The example must get its answer from its own signature, and should match no other cause.
fn try_example(triage: &Triage, owner: usize, example: &Example) -> Vec<Diagnostic> {
    let signatures = &triage.catalog().signatures;
    let scan = match triage.read(run_of(example), &Options { threads: 1, ..triage.options.clone() }) {
        Ok(scan) => scan,
        Err(error) => {
            let mut remarks = Remarks::new(&signatures[owner]);
            let message = format!("the example \"{}\" cannot be scanned", example.name);
            remarks.error(Code::UndecidedExample, &example.span, &message, &error.to_string());
            return remarks.list;
        }
    };
    let mut found = Vec::new();
    for (index, signature) in signatures.iter().enumerate() {
        // A fallback is meant to have failures in common with particular causes.
        let may_overlap =
            signature.kind != Kind::Cause || signature.is_fallback || signatures[owner].is_fallback;
        if index != owner && may_overlap {
            continue;
        }
        let decision = triage.matcher.decide(index, &scan, &triage.options);
        let mut remarks = Remarks::new(signature);
        if index == owner {
            check_answer(example, &decision, &mut remarks);
        } else if decision.verdict == Verdict::Matched {
            let message = format!(
                "this cause also matches the example \"{}\" of `{}`",
                example.name, signatures[owner].id
            );
            let help = format!(
                "narrow it, or say under `allow: {{overlap: ...}}` why both are right; it matched: {}",
                matched_text(&decision)
            );
            remarks.warn(Code::Overlap, &signature.clauses[0].branches[0].span, &message, &help);
        }
        found.extend(remarks.list);
    }
    found
}

fn check_answer(example: &Example, decision: &Decision, remarks: &mut Remarks) {
    let (code, outcome, help) = match (&decision.verdict, example.expect) {
        (Verdict::Matched, Answer::Match)
        | (Verdict::Inconclusive(_), Answer::Inconclusive)
        | (Verdict::NotMatched(_) | Verdict::OutOfScope, Answer::NoMatch) => return,
        (Verdict::Matched, _) => {
            let help = format!("narrow the signature; it matched: {}", matched_text(decision));
            (Code::NoisyExample, "matches, and should not", help)
        }
        (Verdict::Inconclusive(reason), _) => (Code::UndecidedExample, "is inconclusive", reason.clone()),
        (Verdict::OutOfScope, _) => {
            (Code::MissedExample, "does not match", "its facts are outside `applies`".to_owned())
        }
        (Verdict::NotMatched(clause), _) => {
            let why = decision.near_miss.as_ref().map_or("it has no hit", |(_, why)| why);
            (Code::MissedExample, "does not match", format!("clause {clause} fails: {why}"))
        }
    };
    remarks.error(code, &example.span, &format!("the example \"{}\" {outcome}", example.name), &help);
}

fn matched_text(decision: &Decision) -> String {
    let Some((clause, hit)) = decision.evidence.first() else { return String::new() };
    shortened(hit.to_evidence(*clause).text.trim(), QUOTED_CHARACTERS).into_owned()
}

fn try_healthy(triage: &Triage, source: &str, scan: &Scan) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (index, signature) in triage.catalog().signatures.iter().enumerate() {
        let mut remarks = Remarks::new(signature);
        let decision = triage.matcher.decide(index, scan, &triage.options);
        if let (Verdict::Matched, Some((_, hit))) = (&decision.verdict, decision.evidence.first()) {
            let message =
                format!("the {} `{}` matches the healthy run {source}", signature.kind, signature.id);
            let place = format!("{}:{}: {}", hit.source.path, hit.line(), matched_text(&decision));
            if signature.kind == Kind::Cause {
                let help = format!("narrow it, or make it a symptom; it matched {place}");
                remarks.error(Code::HealthyMatch, &signature.id_span, &message, &help);
            } else {
                remarks.add(Severity::Note, Code::HealthyMatch, &signature.id_span, &message, &place);
            }
        }
        // This is about no signature in particular, so it is said once.
        if let Some(gap) = scan.inventory.gaps.first().filter(|_| index == 0) {
            let message = format!("the healthy run {source} was not read whole");
            let help = format!("{}: {}", gap.problem.file, gap.problem.message);
            remarks.warn(Code::Unread, &signature.id_span, &message, &help);
        }
        found.extend(remarks.list);
    }
    found
}
