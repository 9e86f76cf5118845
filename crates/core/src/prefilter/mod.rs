//! Finds thousands of literals in one pass.
//!
//! It hashes the four bytes at every fourth position of the text. Wherever a literal lies, one of four
//! alignments puts a gram of it on such a position, so a table holds four grams for each literal: the
//! rarest for each alignment. A few literals that are too short for that get a search of their own;
//! with more of them, every second position is hashed. A small set needs no hashing, and goes through a `sieve`.

mod pass;
mod sample;
mod sieve;
mod table;

use bugsig_signature::gram;
pub use gram::Literal;
use memchr::memmem::Finder;
pub use pass::{Candidate, SLICE};
use pass::{PADDED, Pass, Scratch, Slice};
pub use sample::Sample;
use sieve::Sieve;
use table::Shape;

/// With more literals than this, four-byte grams meet too many words, and long literals get wider ones.
const MANY_LITERALS: usize = 2500;
/// This many SIMD searches cost about as much as halving the stride.
const FEW_NEEDLES: usize = 2;
/// With more literals than this, too much gets through a sieve.
const FEW_LITERALS: usize = 24;
/// The same for literals of three or four bytes.
const FEW_SHORT_LITERALS: usize = 8;
/// Trying a line costs about this many times as much as rejecting a gram.
const LINE_COST: u64 = 12;
const WIDE: Shape = Shape { width: 8, stride: 4 };

/// How a literal is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Hashed(Shape),
    Sieved,
    Alone,
}

/// Which passes a set of literals needs.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    has_wide_pass: bool,
    stride: usize,
    /// Literals from three bytes up to this length go through the sieve.
    longest_sieved: usize,
}

impl Plan {
    pub fn new<'a>(literals: impl Iterator<Item = &'a Literal> + Clone) -> Self {
        Self::for_machine(literals, sieve::is_fast())
    }

    fn for_machine<'a>(literals: impl Iterator<Item = &'a Literal> + Clone, has_sieve: bool) -> Self {
        let too_short = literals.clone().filter(|literal| (3..=4).contains(&literal.bytes.len()));
        let count = literals.count();
        let needles = too_short.clone().flat_map(spellings).count();
        let (stride, longest_sieved) = match too_short.count() {
            _ if has_sieve && count <= FEW_LITERALS => (4, usize::MAX),
            1..=FEW_SHORT_LITERALS if has_sieve => (4, 4),
            _ if needles <= FEW_NEEDLES => (4, 0),
            _ => (2, 0),
        };
        Self { has_wide_pass: count > MANY_LITERALS, stride, longest_sieved }
    }

    pub fn sample(self) -> Sample {
        Sample::new([4].into_iter().chain(self.has_wide_pass.then_some(WIDE.width)))
    }

    fn method(self, literal: &Literal) -> Method {
        match literal.bytes.len() {
            length if (3..=self.longest_sieved).contains(&length) => Method::Sieved,
            length if self.has_wide_pass && length >= WIDE.width + WIDE.stride - 1 => Method::Hashed(WIDE),
            length if length > self.stride => Method::Hashed(Shape { width: 4, stride: self.stride }),
            _ => Method::Alone,
        }
    }

    /// Estimates how much work searching for `literal` causes.
    pub fn cost(self, literal: &Literal, sample: &Sample) -> u64 {
        let shape = match self.method(literal) {
            Method::Hashed(shape) => shape,
            Method::Sieved if literal.bytes.len() > 4 => Shape { width: 4, stride: 4 },
            _ => return 1 << (56 - 8 * literal.bytes.len()),
        };
        let (sum, least) =
            shape.grams(&literal.bytes, sample).fold((0, u64::MAX), |(sum, least), (count, _)| {
                (sum + u64::from(count), least.min(count.into()))
            });
        // A literal occurs at most as often as its rarest gram. Where the sample is silent, longer is rarer.
        sum / shape.stride as u64 + LINE_COST * least + 16u64.saturating_sub(literal.bytes.len() as u64)
    }
}

pub struct Prefilter {
    passes: Vec<Pass>,
    sieve: Option<Sieve>,
    needles: Vec<(Finder<'static>, u32)>,
}

/// Where one thread works while it searches.
pub struct Room {
    scratch: Scratch,
    last_slice: [u8; PADDED],
}

impl Room {
    pub fn new() -> Box<Self> {
        Box::new(Self { scratch: Scratch::default(), last_slice: [0; PADDED] })
    }
}

impl Prefilter {
    pub fn new(mut literals: Vec<(&Literal, u32)>, plan: Plan, sample: &Sample) -> Self {
        let mut passes = Vec::new();
        let mut sieve = None;
        let mut needles = Vec::new();
        while let Some(method) = literals.first().map(|(literal, _)| plan.method(literal)) {
            let group: Vec<_> =
                literals.extract_if(.., |(literal, _)| plan.method(literal) == method).collect();
            match method {
                Method::Hashed(shape) => passes.push(Pass::new(shape, group, sample)),
                Method::Sieved => sieve = Some(Sieve::new(group, sample)),
                Method::Alone => {
                    for (literal, tag) in group {
                        for text in spellings(literal) {
                            needles.push((Finder::new(&text).into_owned(), tag));
                        }
                    }
                }
            }
        }
        Self { passes, sieve, needles }
    }

    /// Adds the candidates that are recognised by some bytes in the slice at `start`.
    pub fn find(&self, text: &[u8], start: usize, room: &mut Room, found: &mut Vec<Candidate>) {
        let slice = Slice::new(text, start, &mut room.last_slice);
        for pass in &self.passes {
            pass.find(&slice, &mut room.scratch, found);
        }
        if let Some(sieve) = &self.sieve {
            sieve.find(&slice, found);
        }
        for (needle, tag) in &self.needles {
            let end = text.len().min(start + SLICE + needle.needle().len() - 1);
            found.extend(needle.find_iter(&text[start..end]).map(|at| (start + at, *tag)));
        }
    }
}

/// Every way to write a short literal.
fn spellings(literal: &Literal) -> Vec<Vec<u8>> {
    let mut all = vec![literal.bytes.clone()];
    for at in (0..literal.bytes.len()).filter(|&at| literal.folded && literal.bytes[at].is_ascii_alphabetic())
    {
        all.extend_from_within(..);
        let half = all.len() / 2;
        all[half..].iter_mut().for_each(|spelling| spelling[at].make_ascii_uppercase());
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn literal() -> impl Strategy<Value = Literal> {
        ("[abq1é]{1,5}|[abq]{3,14}", any::<bool>())
            .prop_map(|(text, folded)| Literal { bytes: text.into(), folded })
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(150))]
        #[test]
        fn every_plan_finds_each_literal_wherever_it_stands(
            literals in prop::collection::vec(literal(), 1..40),
            pieces in prop::collection::vec((any::<prop::sample::Index>(), "[aAbBq ]{0,3}", any::<bool>()), 0..30),
            gap in prop_oneof![Just(0), SLICE - 60..SLICE],
            (has_sieve, has_wide_pass) in any::<(bool, bool)>(),
        ) {
            let mut text = vec![b'-'; gap];
            for (index, after, is_upper_case) in pieces {
                let bytes = &index.get(&literals).bytes;
                text.extend(if is_upper_case { bytes.to_ascii_uppercase() } else { bytes.clone() });
                text.extend(after.bytes());
            }
            let plan = Plan { has_wide_pass, ..Plan::for_machine(literals.iter(), has_sieve) };
            let mut sample = plan.sample();
            sample.add(&text[gap..]);
            let prefilter = Prefilter::new(literals.iter().zip(0..).collect(), plan, &sample);
            let mut found = Vec::new();
            for start in (0..text.len()).step_by(SLICE) {
                prefilter.find(&text, start, &mut Room::new(), &mut found);
            }
            for (literal, tag) in literals.iter().zip(0..) {
                let wanted: Vec<usize> = (gap..text.len()).filter(|start| literal.is_at(&text, *start)).collect();
                let starts = found.iter().filter(|(_, own)| *own == tag).map(|(start, _)| *start);
                prop_assert!(starts.clone().all(|start| wanted.contains(&start)));
                // Of two that overlap, a search of its own gives only the first.
                let reach = if plan.method(literal) == Method::Alone { literal.bytes.len() } else { 1 };
                prop_assert!(wanted.iter().all(|at| starts.clone().any(|start| (start..start + reach).contains(at))));
            }
        }
    }
}
