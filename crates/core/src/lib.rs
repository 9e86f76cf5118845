//! From the files of a run to its report: reading them, matching signatures and finding what failed.
//!
//! It needs no database and no network.

pub mod codeowners;
mod error;
pub mod failure;
pub mod input;
pub mod log;
pub mod matcher;
pub mod model;
pub mod parallel;
pub mod prefilter;
pub mod signature;
pub mod text;
pub mod triage;
pub mod units;

pub use error::{Error, ErrorKind};
pub use input::{Options, Run};
pub use model::{
    BugRef, Evidence, Excerpt, FailedTest, Failure, Finding, History, HistoryStatus, Kind, Location, Passage,
    Problem, Proof, Report, Rule, RunSummary, Similar, Status, Tests, Verdict,
};
pub use signature::Catalog;
pub use triage::Triage;
