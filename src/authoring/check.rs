//! The gate for a pull request: validates signatures, runs their examples and lints them.

use std::io::Cursor;

use super::lint::{self, warning};
use crate::matcher::{Scan, Verdict};
use crate::model::Kind;
use crate::signature::{Answer, Diagnostic, Example, Severity, Signature};
use crate::text::words::{advice, shortened};
use crate::{Error, Options, Run, Triage};

#[derive(Default)]
pub struct Checked {
    pub signatures: usize,
    pub examples: usize,
    /// By file and place.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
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

/// Checks every signature of the catalog. `healthy` are runs in which no cause may match.
pub fn check(triage: &Triage, healthy: Vec<Run>) -> Result<Checked, Error> {
    let signatures = &triage.catalog().signatures;
    let examples: Vec<_> = signatures
        .iter()
        .enumerate()
        .flat_map(|(index, signature)| signature.examples.iter().map(move |example| (index, example)))
        .collect();
    let options = Options { threads: 1, ..triage.options.clone() };
    let tried = crate::parallel::map(&examples, triage.options.threads, |&(owner, example)| {
        try_example(triage, owner, example, &triage.matcher.scan(run_of(example), &options))
    });
    let mut found: Vec<(usize, Diagnostic)> = tried.into_iter().flatten().collect();
    for (index, signature) in signatures.iter().enumerate() {
        found.extend(
            lint::lint(signature)
                .into_iter()
                .chain(completeness(signature))
                .map(|diagnostic| (index, diagnostic)),
        );
    }
    for run in healthy {
        let source = run.source.clone();
        found.extend(try_healthy(triage, &source, &triage.read(run, &triage.options)?));
    }
    found.retain(|(index, diagnostic)| {
        diagnostic.severity != Severity::Warning
            || signatures[*index].allowed.iter().all(|code| code != diagnostic.code)
    });
    let mut diagnostics: Vec<_> = triage
        .catalog()
        .errors
        .iter()
        .cloned()
        .chain(found.into_iter().map(|(_, diagnostic)| diagnostic))
        .collect();
    diagnostics
        .sort_by(|a, b| (&a.file.name, a.span.start, a.code).cmp(&(&b.file.name, b.span.start, b.code)));
    diagnostics.dedup_by(|a, b| {
        a.code == "overlap" && (&a.file.name, &a.span, a.code) == (&b.file.name, &b.span, b.code)
    });
    Ok(Checked { signatures: signatures.len(), examples: examples.len(), diagnostics })
}

fn error(
    signature: &Signature,
    code: &'static str,
    span: &std::ops::Range<usize>,
    message: String,
    help: String,
) -> Diagnostic {
    Diagnostic { severity: Severity::Error, ..warning(signature, code, span, message, help) }
}

fn completeness(signature: &Signature) -> Vec<Diagnostic> {
    let unknown = signature.allowed.iter().filter(|code| !lint::CODES.contains(&code.as_str()));
    let mut errors: Vec<_> = unknown
        .map(|code| {
            error(
                signature,
                "unknown-value",
                &signature.id_span,
                format!("`allow` names no warning `{code}`"),
                advice(code, &lint::CODES),
            )
        })
        .collect();
    if signature.examples.iter().all(|example| example.expect != Answer::Match) {
        let help = "add one under `examples`, with `name`, `expect: match`, `origin` and `log`".to_owned();
        errors.push(error(
            signature,
            "no-example",
            &signature.id_span,
            "the signature has no `match` example".into(),
            help,
        ));
    }
    errors
}

fn try_example(triage: &Triage, owner: usize, example: &Example, scan: &Scan) -> Vec<(usize, Diagnostic)> {
    let signatures = &triage.catalog().signatures;
    let mut found = Vec::new();
    for (index, signature) in signatures
        .iter()
        .enumerate()
        .filter(|(index, signature)| *index == owner || signature.kind == Kind::Cause)
    {
        let decision = triage.matcher.decide(index, scan, &triage.options);
        let matched = || {
            decision.evidence.first().map_or(String::new(), |(clause, hit)| {
                shortened(hit.to_evidence(*clause).text.trim(), 160).into_owned()
            })
        };
        let (code, outcome, help) = match (&decision.verdict, example.expect) {
            (Verdict::Matched, _) if index != owner => {
                let message = format!(
                    "this cause also matches the example \"{}\" of `{}`",
                    example.name, signatures[owner].id
                );
                let help = format!(
                    "narrow it, or say under `allow: {{overlap: ...}}` why both are right; it matched: {}",
                    matched()
                );
                found.push((
                    index,
                    warning(signature, "overlap", &signature.clauses[0].branches[0].span, message, help),
                ));
                continue;
            }
            _ if index != owner => continue,
            (Verdict::Matched, Answer::Match) | (Verdict::Inconclusive(_), Answer::Inconclusive) => continue,
            (Verdict::NotMatched(_) | Verdict::OutOfScope, Answer::NoMatch) => continue,
            (Verdict::Matched, _) => (
                "noisy-example",
                "matches, and should not",
                format!("narrow the signature; it matched: {}", matched()),
            ),
            (Verdict::Inconclusive(reason), _) => ("undecided-example", "is inconclusive", reason.clone()),
            (Verdict::OutOfScope, _) => {
                ("missed-example", "does not match", "its facts are outside `applies`".to_owned())
            }
            (Verdict::NotMatched(clause), _) => {
                let why = decision.near_miss.as_ref().map_or("it has no hit", |(_, why)| why);
                ("missed-example", "does not match", format!("clause {clause} fails: {why}"))
            }
        };
        found.push((
            index,
            error(
                signature,
                code,
                &example.span,
                format!("the example \"{}\" {outcome}", example.name),
                help,
            ),
        ));
    }
    found
}

fn try_healthy(triage: &Triage, source: &str, scan: &Scan) -> Vec<(usize, Diagnostic)> {
    let signatures = &triage.catalog().signatures;
    let matches = signatures.iter().enumerate().filter_map(|(index, signature)| {
        let decision = triage.matcher.decide(index, scan, &triage.options);
        let evidence = decision
            .evidence
            .first()
            .filter(|_| decision.verdict == Verdict::Matched)
            .map(|(clause, hit)| hit.to_evidence(*clause))?;
        let message = format!("the {} `{}` matches the healthy run {source}", signature.kind, signature.id);
        let place = format!("{}:{}: {}", evidence.file, evidence.line, shortened(evidence.text.trim(), 160));
        Some((
            index,
            match signature.kind {
                Kind::Cause => error(
                    signature,
                    "healthy-match",
                    &signature.id_span,
                    message,
                    format!("narrow it, or make it a symptom; it matched {place}"),
                ),
                _ => Diagnostic {
                    severity: Severity::Note,
                    ..warning(signature, "healthy-match", &signature.id_span, message, place)
                },
            },
        ))
    });
    let unread = scan.inventory.gaps.first().zip(signatures.first()).map(|(gap, signature)| {
        let message = format!("the healthy run {source} was not read whole");
        (
            0,
            warning(
                signature,
                "unread",
                &signature.id_span,
                message,
                format!("{}: {}", gap.problem.file, gap.problem.message),
            ),
        )
    });
    matches.chain(unread).collect()
}
