//! Finds thousands of literals in one pass.
//!
//! It hashes the gram at every fourth byte of the text into one table. Wherever a literal lies, one of
//! four alignments puts a gram of it on such a byte, so the table holds four grams for each literal:
//! the rarest for each alignment. Literals too short for that get a pass with a smaller stride, or a
//! search of their own if they are few.

use std::collections::BTreeSet;

use memchr::memmem::Finder;

use super::pass::{Candidate, Pass, SLICE, Scratch, Shape};
use super::sample::Sample;
use crate::signature::Literal;

/// With more literals than this, four-byte grams meet too many words, and long literals get wider ones.
const MANY_LITERALS: usize = 400;
/// Trying a line costs about this many times as much as rejecting a gram.
const LINE_COST: u64 = 12;

fn shape_for(length: usize, literals: usize) -> Shape {
    let (width, stride) = match length {
        11.. if literals > MANY_LITERALS => (8, 4),
        7.. => (4, 4),
        4.. => (3, 2),
        2.. => (2, 1),
        _ => (1, 1),
    };
    Shape { width, stride }
}

/// The gram widths that literals of these lengths may use, and that are worth sampling.
pub fn widths(lengths: impl Iterator<Item = usize>, literals: usize) -> BTreeSet<usize> {
    lengths.map(|length| shape_for(length, literals).width).filter(|width| *width > 1).collect()
}

/// Estimates how much work searching for `literal` causes.
pub fn cost(literal: &Literal, literals: usize, sample: &Sample) -> u64 {
    let shape = shape_for(literal.bytes.len(), literals);
    let counts = || shape.grams(&literal.bytes, sample).map(|(count, _)| u64::from(count));
    // A literal occurs at most as often as its rarest gram.
    let work = counts().sum::<u64>() / shape.stride as u64 + LINE_COST * counts().min().unwrap_or(0);
    let for_another_pass = if sample.has(shape.width) && shape.stride > 1 {
        0
    } else {
        1 << (56 - 8 * literal.bytes.len().min(4))
    };
    for_another_pass + work + 16 * (8 - shape.width as u64)
}

#[derive(Default)]
pub struct Prefilter<'a> {
    passes: Vec<Pass<'a>>,
    needles: Vec<(Finder<'static>, u32)>,
    scratch: Box<Scratch>,
}

impl<'a> Prefilter<'a> {
    /// `expected` is the number that [`cost`] was given.
    pub fn new(mut literals: Vec<(&'a Literal, u32)>, expected: usize, sample: &Sample) -> Self {
        let mut prefilter = Self::default();
        while let Some((first, _)) = literals.first() {
            let shape = shape_for(first.bytes.len(), expected);
            let group: Vec<_> = literals
                .extract_if(.., |(literal, _)| shape_for(literal.bytes.len(), expected) == shape)
                .collect();
            // One SIMD search costs about a quarter of a pass at a stride of four.
            if group.iter().map(|(literal, _)| 1usize << cased_bytes(literal).count().min(8)).sum::<usize>()
                <= 16 / shape.stride
            {
                let needles = group.iter().flat_map(|(literal, tag)| {
                    spellings(literal).into_iter().map(|text| (Finder::new(&text).into_owned(), *tag))
                });
                prefilter.needles.extend(needles);
            } else {
                prefilter.passes.push(Pass::new(shape, group, sample));
            }
        }
        prefilter
    }

    /// Adds the candidates that have a gram in the slice at `start`.
    pub fn find(&mut self, text: &[u8], start: usize, found: &mut Vec<Candidate>) {
        for pass in &self.passes {
            pass.find(text, start, &mut self.scratch, found);
        }
        for (needle, tag) in &self.needles {
            let end = text.len().min(start + SLICE + needle.needle().len() - 1);
            found.extend(needle.find_iter(&text[start..end]).map(|at| (start + at, *tag)));
        }
    }
}

fn cased_bytes(literal: &Literal) -> impl Iterator<Item = usize> {
    (0..literal.bytes.len()).filter(|&at| literal.folded && literal.bytes[at].is_ascii_alphabetic())
}

fn spellings(literal: &Literal) -> Vec<Vec<u8>> {
    let mut all = vec![literal.bytes.clone()];
    for at in cased_bytes(literal) {
        all.extend_from_within(..);
        let half = all.len() / 2;
        all[half..].iter_mut().for_each(|spelling| spelling[at].make_ascii_uppercase());
    }
    all
}
