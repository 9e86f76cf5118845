//! All extractors, those in YAML and those in Rust, and the text by which each knows its lines.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::cues::Prefilters;
use super::line::Line;
use super::sighting::{Extractor, Sighting};
use super::steps::{SYSTEMS, System};
use super::wrap_ups::RUNNER_STARTS;
use super::{described, general, runner, tools};
use crate::prefilter::Literal;
use crate::signature;

/// Who wants to see the lines that hold a cue.
#[derive(Clone, Copy)]
pub enum Owner {
    System(&'static System),
    /// The YAML extractor at this place in the toolbox.
    Described(usize),
    Tool(&'static Extractor),
    General,
    /// It may tell that a test runner stopped early.
    Progress,
}

pub struct Toolbox {
    /// A team's own stand first.
    described: Vec<Arc<signature::Extractor>>,
    /// In the order in which their owners are asked.
    pub(super) cues: Vec<(Literal, Owner)>,
    pub(super) prefilters: Prefilters,
}

static BUILTIN: LazyLock<Arc<Toolbox>> =
    LazyLock::new(|| Arc::new(Toolbox::of(signature::builtin_extractors().collect())));

impl Toolbox {
    pub fn builtin() -> Arc<Self> {
        BUILTIN.clone()
    }

    /// The built-in extractors, and those of these that are a team's.
    pub fn with(extractors: &[Arc<signature::Extractor>]) -> Arc<Self> {
        let mut all: Vec<_> = extractors.iter().filter(|own| !own.file.builtin).cloned().collect();
        if all.is_empty() {
            return Self::builtin();
        }
        let kept = BUILTIN.described.iter().filter(|other| !extractors.iter().any(|own| own.replaces(other)));
        all.extend(kept.cloned());
        Arc::new(Self::of(all))
    }

    fn of(described: Vec<Arc<signature::Extractor>>) -> Self {
        let literal = |cue: &str| Literal { bytes: cue.into(), folded: false };
        let mut cues = Vec::new();
        for system in SYSTEMS {
            cues.extend(system.cues.iter().map(|cue| (literal(cue), Owner::System(system))));
        }
        // A pattern with no fixed text is shown every line.
        let line_ends = vec![literal("\n"), literal("\r")];
        for (place, extractor) in described.iter().enumerate() {
            for factors in extractor.wanted_lines().flat_map(|pattern| &pattern.required) {
                let longest = factors.first().unwrap_or(&line_ends);
                cues.extend(longest.iter().map(|cue| (cue.clone(), Owner::Described(place))));
            }
        }
        for extractor in tools::extractors() {
            cues.extend(extractor.cues.iter().map(|cue| (literal(cue), Owner::Tool(extractor))));
        }
        cues.extend(general::CUES.iter().chain(RUNNER_STARTS).map(|cue| (literal(cue), Owner::General)));
        cues.extend(runner::CUES.iter().map(|cue| (literal(cue), Owner::Progress)));
        Self { described, cues, prefilters: Prefilters::default() }
    }

    pub(super) fn read<'a>(&'a self, owner: Owner, line: Line<'a>) -> Option<Sighting<'a>> {
        match owner {
            Owner::Described(place) => described::read(&self.described[place], line),
            Owner::Tool(extractor) => {
                let sighting = (extractor.read)(line)?;
                Some(Sighting { tool: sighting.tool.or(Some(extractor.tool)), ..sighting })
            }
            _ => None,
        }
    }

    /// Whether it tells of tests that were tried again, so that a step that passed is read for it.
    pub(super) fn finds_flakes(&self, owner: Owner) -> bool {
        match owner {
            Owner::Described(place) => self.described[place].retries,
            Owner::Tool(extractor) => extractor.finds_flakes,
            _ => false,
        }
    }

    pub(super) fn is_of_team(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Described(place) if !self.described[place].file.builtin)
    }
}

impl Owner {
    pub(super) fn is_same_extractor(self, other: Self) -> bool {
        match (self, other) {
            (Self::Described(one), Self::Described(other)) => one == other,
            (Self::Tool(one), Self::Tool(other)) => std::ptr::eq(one, other),
            _ => false,
        }
    }
}

impl fmt::Debug for Toolbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.described.iter().map(|extractor| &extractor.tool)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They cannot be hashed, and slow the search of every log.
    #[test]
    fn few_built_in_cues_have_under_five_bytes() {
        let short = BUILTIN.cues.iter().filter(|(literal, _)| literal.bytes.len() < 5);
        let short: Vec<_> = short.map(|(literal, _)| String::from_utf8_lossy(&literal.bytes)).collect();
        assert!(short.len() <= 5, "{short:?}");
    }
}
