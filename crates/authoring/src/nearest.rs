//! Finds the line, test or object that comes closest to a clause with no hit.

use std::cmp::Reverse;
use std::sync::Arc;

use bugsig_core::input::{self, Block, Object, Outcome, Sink, Source, StreamId, Test};
use bugsig_core::log::line;
use bugsig_core::log::mask::mask;
use bugsig_core::matcher::Hit;
use bugsig_core::model::Evidence;
use bugsig_core::signature::{Branch, Clause, Factor, Field, Form, Match, Pattern, Wanted};
use bugsig_core::text::words::shortened;
use bugsig_core::{Options, Run};
use foldhash::HashMap;
use serde::Serialize;

/// Closeness is in thousandths. Text that shares less than this with a pattern is not worth showing.
const LEAST_CLOSENESS: usize = 250;
const NO_SELECTED_FAILURE: &str =
    "the line matches, but is not in the message of a failure that the clause selects";
const EXACT: usize = 1001;

#[derive(Serialize)]
pub struct Miss {
    pub evidence: Evidence,
    pub why: String,
}

pub fn find(clause: &Clause, position: usize, run: Run, options: &Options) -> Option<Miss> {
    let wanted: Vec<_> =
        clause.branches.iter().map(|branch| (branch, Trigrams::of(&branch.form.patterns()))).collect();
    let (_, finders) = input::read(run.entries, options, || Finder { wanted: &wanted, best: None });
    let (_, hit, why) =
        finders.into_iter().filter_map(|finder| finder.best).max_by_key(|(rank, ..)| *rank)?;
    Some(Miss { evidence: hit.to_evidence(position), why: mask(&why) })
}

/// The three-letter runs in the literal text of patterns, numbered.
struct Trigrams(HashMap<[u8; 3], usize>);

impl Trigrams {
    fn of(patterns: &[&Pattern]) -> Self {
        let mut numbered = HashMap::default();
        for literal in patterns.iter().flat_map(|pattern| pattern.required.iter().flatten().flatten()) {
            for trigram in literal.bytes.array_windows::<3>() {
                let next = numbered.len();
                numbered.entry(trigram.map(|byte| byte.to_ascii_lowercase())).or_insert(next);
            }
        }
        Self(numbered)
    }

    /// The share of them that `text` has, and about where they start.
    fn closeness(&self, text: &[u8]) -> (usize, usize) {
        let mut seen = vec![false; self.0.len()];
        let mut places = Vec::new();
        for (at, trigram) in text.array_windows::<3>().enumerate() {
            if let Some(&number) = self.0.get(&trigram.map(|byte| byte.to_ascii_lowercase()))
                && !seen[number]
            {
                seen[number] = true;
                places.push(at);
            }
        }
        (1000 * places.len() / self.0.len().max(1), places.get(places.len() / 2).copied().unwrap_or(0))
    }
}

/// Closer, then shorter, then earlier.
type Rank = (usize, Reverse<(usize, StreamId, u64)>);

struct Finder<'a> {
    wanted: &'a [(&'a Branch, Trigrams)],
    best: Option<(Rank, Hit, String)>,
}

impl Finder<'_> {
    fn offer(
        &mut self,
        (closeness, at): (usize, usize),
        source: &Arc<Source>,
        row: u64,
        text: &[u8],
        why: impl FnOnce(&str) -> String,
    ) {
        let rank = (closeness, Reverse((text.len(), source.id, row)));
        if closeness >= LEAST_CLOSENESS && self.best.as_ref().is_none_or(|(best, ..)| rank > *best) {
            let text = String::from_utf8_lossy(text);
            let at = text.floor_char_boundary(at);
            let mut hit = Hit::new(source, 0, &text, Match { span: at..at, captures: Vec::new() }, false);
            hit.row = row;
            self.best = Some((rank, hit, why(&text)));
        }
    }
}

fn outside_files(branch: &Branch) -> String {
    format!("it matches, but its file is not among {}", branch.globs().join(", "))
}

fn difference(pattern: &Pattern, text: &str) -> String {
    if Pattern::new(&pattern.source, pattern.syntax, true).is_ok_and(|pattern| pattern.is_match(text)) {
        return "it differs only in case; see `ignore_case`".to_owned();
    }
    let missing = pattern.required.iter().map(|factors| missing_factors(factors, text)).min_by_key(Vec::len);
    match missing.as_deref() {
        Some([factor, ..]) => format!("it lacks `{}`", String::from_utf8_lossy(&factor[0].bytes)),
        _ => "it has the pattern's literal text, but not what the regex asks for around it".to_owned(),
    }
}

fn missing_factors<'a>(factors: &'a [Factor], text: &str) -> Vec<&'a Factor> {
    let lower_case = text.to_ascii_lowercase();
    let mut missing = Vec::from_iter(factors);
    missing.retain(|factor| {
        factor.iter().all(|literal| {
            let searched = if literal.folded { &lower_case } else { text };
            memchr::memmem::find(searched.as_bytes(), &literal.bytes).is_none()
        })
    });
    missing
}

fn field_difference(field: &Field, object: &Object) -> String {
    let values = field.values(&object.value).join("`, `");
    let found =
        if values.is_empty() { "absent".to_owned() } else { format!("`{}`", shortened(&mask(&values), 200)) };
    let wanted = match &field.wanted {
        Wanted::Equal(value) => format!("`{value}`"),
        Wanted::Matching(pattern) => format!("a match of `{}`", pattern.source),
    };
    format!("its {} is {found}, not {wanted}", field.path.join("."))
}

impl Sink for Finder<'_> {
    fn lines(&mut self, source: &Arc<Source>, block: &Block) {
        for (branch, trigrams) in self.wanted {
            let (pattern, why_no_hit): (&Pattern, fn(&Branch) -> String) = match &branch.form {
                Form::Line(pattern) => (pattern, outside_files),
                Form::Failure(form) => (&form.message, |_| NO_SELECTED_FAILURE.to_owned()),
                _ => continue,
            };
            for (row, text) in line::numbered(block.text(), block.first_line) {
                match trigrams.closeness(text) {
                    (LEAST_CLOSENESS.., at) if pattern.is_match(&String::from_utf8_lossy(text)) => {
                        self.offer((EXACT, at), source, row, text, |_| why_no_hit(branch))
                    }
                    closeness => self.offer(closeness, source, row, text, |text| difference(pattern, text)),
                }
            }
        }
    }

    fn test(&mut self, source: &Arc<Source>, test: &Test) {
        for (branch, trigrams) in self.wanted {
            let Form::Test { name, flaky } = &branch.form else { continue };
            let text = test.name.as_bytes();
            let is_flaky = test.outcome == Outcome::Flaky;
            if !name.is_match(&test.name) {
                self.offer(trigrams.closeness(text), source, 0, text, |text| difference(name, text));
            } else if is_flaky == *flaky {
                self.offer((EXACT, 0), source, 0, text, |_| outside_files(branch));
            } else {
                let outcome = if is_flaky { "flaky" } else { "failed" };
                self.offer((EXACT, 0), source, 0, text, |_| {
                    format!("its name matches, but its outcome is {outcome}")
                });
            }
        }
    }

    fn object(&mut self, source: &Arc<Source>, object: Object) {
        for (branch, _) in self.wanted {
            let Form::Object(form) = &branch.form else { continue };
            if form.kind != object.kind {
                continue;
            }
            let failing: Vec<_> =
                form.fields.iter().filter(|field| field.find(&object.value).is_none()).collect();
            let closeness = EXACT - (EXACT - LEAST_CLOSENESS) * failing.len() / form.fields.len().max(1);
            self.offer((closeness, 0), source, object.line, object.describe().as_bytes(), |_| {
                failing
                    .first()
                    .map_or_else(|| outside_files(branch), |field| field_difference(field, &object))
            });
        }
    }

    fn wants_object(&self, kind: &str, _: &[u8]) -> bool {
        self.wanted.iter().any(|(branch, _)| matches!(&branch.form, Form::Object(form) if form.kind == kind))
    }
}
