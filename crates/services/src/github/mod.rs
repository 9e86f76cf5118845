//! GitHub and GitHub Enterprise: issues, pull requests and Actions.

mod actions;
mod artifacts;
mod changes;
mod client;
mod comments;
mod gate;
mod issues;
mod log_marks;
mod pulls;
mod replies;
mod rerun;
mod runs;
mod system;

pub use changes::Changes;
pub use client::{API, Repository, TOKEN, WEB, own_site, owner_and_name};
pub use comments::PullRequest;
pub use system::SYSTEM;
