//! What GitHub Actions, GitLab and Jenkins have in common: runs of jobs, which have logs and can run again.

mod files;
mod job;
mod system;

pub use files::{JobFiles, LARGEST_ARTIFACT, Spool, may_hold_results};
pub use job::{CiRun, Job, ListedRun, Wanted};
pub use system::{CiLink, CiSystem, Environment, Found, branch_name, chosen_branch};
