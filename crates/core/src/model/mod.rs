//! The plain data that every layer shares.

pub mod blame;
pub mod bug;
pub mod bug_id;
pub mod bug_state;
mod facts;
mod failure;
mod history;
mod identity;
pub mod kept;
pub mod quarantine;
mod report;
mod reported_steps;
pub mod rerun;
pub mod run_link;
mod test_id;
mod verdict;
mod version;
mod words;

pub use bug::Similar;
pub use bug_id::BugRef;
pub use facts::{Fact, Facts, RunResult};
pub use failure::{Excerpt, Failure, Location, Passage, Proof, Rule};
pub use history::{History, HistoryStatus};
pub use identity::{JobKey, Occurrence};
pub use report::{
    Evidence, FINGERPRINT_VERSION, FailedTest, Finding, Kind, Problem, ProblemCode, REPORT_SCHEMA, Report,
    RunSummary, Status, Tests, Verdict,
};
pub use reported_steps::ReportedSteps;
pub use test_id::TestId;
pub use version::{Version, VersionRange};

/// What every output says of a failure that is only its step's last words.
pub const GUESS: &str = "This is a guess: no line says why it failed.";
