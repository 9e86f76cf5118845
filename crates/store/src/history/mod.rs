//! Recorded runs.

mod attempts;
mod failure_groups;
mod failures;
mod filter;
mod flakes;
mod marks;
mod matches;
mod precedents;
mod rebuild;
mod removal;
mod restricted;
mod runs;
mod texts;
mod totals;
mod writer;

pub use attempts::Attempt;
pub use failure_groups::{FailureGroup, FailureLine};
pub use failures::RunFailure;
pub use filter::Filter;
pub use marks::{Subject, Topic};
pub use precedents::{Cutoff, Sightings};
pub use rebuild::report_rebuilds_to;
pub use removal::Pruned;
pub use runs::{Choices, Completeness, RunId, StoredRun, no_such_run};
pub use texts::{ChunkKey, PackedChunk};
pub use totals::{By, Names, Total};
pub(super) use writer::compressed;
