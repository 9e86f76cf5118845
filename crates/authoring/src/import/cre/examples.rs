//! Tries a converted CRE on the logs beside it, and keeps a little of each as an example.

use std::collections::BTreeSet;

use bugsig_core::log::line;
use bugsig_core::log::mask::mask;
use bugsig_core::matcher::Verdict;
use bugsig_core::model::Kind;
use bugsig_core::signature::Code;
use bugsig_core::{Options, Run, Triage};
use serde_json::json;

use crate::import::files;
use crate::import::rule::{Clauses, Rule, load};
use crate::lint::lint;

const LARGEST_EXAMPLE: usize = 64 << 10;
const LOOK_ALIKE_LINES: usize = 40;

/// Gives the rule its clauses and examples, and notes where they fall short.
pub fn examine(clauses: Clauses, rule: &mut Rule) -> Result<(), String> {
    let bare = Rule { name: "trial".into(), ..Rule::default() };
    let catalog = load(&bare.yaml("trial", Kind::Symptom, None, &clauses))?;
    if catalog.signatures.iter().flat_map(lint).any(|warning| warning.code == Code::TooGeneric) {
        rule.note("its text is short or generic, and `files` does not guard a log that is named or piped in");
    }

    let triage = Triage::with_options(catalog, Options { threads: 1, ..Options::default() });
    for (name, should_match) in [("test.log", true), ("test-fp.log", false)] {
        let Some(log) = beside(rule, name) else { continue };
        let (verdict, evidence) = answer(&triage, &log);
        match (&verdict, should_match) {
            (Verdict::Matched, true) | (Verdict::NotMatched(_), false) => {
                let expect = if should_match { "match" } else { "no-match" };
                match excerpt(&triage, &log, &verdict, &evidence) {
                    Some(log) => rule.examples.push(json!({"name": name, "expect": expect, "log": log})),
                    None => rule.note(format!(
                        "{name} gives another answer once trimmed and masked, so it is no example"
                    )),
                }
            }
            (Verdict::Inconclusive(reason), _) => {
                rule.note(format!("it is inconclusive on its {name}: {reason}"))
            }
            (_, true) => rule.note(format!("it does not match its {name}")),
            (_, false) => rule.note(format!("it matches its {name}")),
        }
    }
    rule.ways.push(clauses);
    Ok(())
}

/// The verdict, and the lines of its evidence with those of one whole match first.
fn answer(triage: &Triage, log: &str) -> (Verdict, Vec<u64>) {
    let Triage { matcher, options, .. } = triage;
    let Ok(scan) = triage.read(Run::of_text("log", log), options) else {
        return (Verdict::NotMatched(0), Vec::new());
    };
    let decision = matcher.decide(0, &scan, options);
    (decision.verdict, decision.evidence.iter().map(|(_, hit)| hit.line()).collect())
}

/// The shortest of a few choices of lines that, masked, gives the same verdict.
fn excerpt(triage: &Triage, log: &str, verdict: &Verdict, evidence: &[u64]) -> Option<String> {
    let lines: Vec<_> = log.lines().collect();
    let clause_count = triage.catalog().signatures[0].clauses.len();
    let shortest = match verdict {
        Verdict::Matched => evidence.iter().copied().take(clause_count).collect(),
        _ => (1..=LOOK_ALIKE_LINES as u64).collect(),
    };
    let mut with_times: BTreeSet<u64> = evidence.iter().copied().collect();
    for &number in evidence {
        // A line with no time takes that of an earlier one.
        let timed =
            lines.iter().take(number as usize).rposition(|text| line::stamp(text.as_bytes()).is_some());
        with_times.extend(timed.map(|index| index as u64 + 1));
    }
    for numbers in [shortest, with_times, (1..=lines.len() as u64).collect()] {
        let kept = lines.iter().zip(1..).filter(|(_, number)| numbers.contains(number));
        let text = mask(&kept.flat_map(|(line, _)| [line, "\n"]).collect::<String>());
        if (1..=LARGEST_EXAMPLE).contains(&text.len()) && answer(triage, &text).0 == *verdict {
            return Some(text);
        }
    }
    None
}

fn beside(rule: &Rule, name: &str) -> Option<String> {
    files::read_as(&rule.file.with_file_name(name), Some(encoding_rs::UTF_8)).ok()
}
