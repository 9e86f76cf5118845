//! Recorded runs, and what they show over time.

pub mod broken;
pub mod change;
pub mod cost;
pub mod failure_list;
mod grams;
pub mod jobs;
pub mod kept_logs;
pub mod labels;
pub mod listing;
pub mod overview;
pub mod precedent;
pub mod rebuild;
pub mod record;
pub mod relabel;
pub mod reports;
pub mod search;
pub mod show;
pub mod spread;
pub mod stats;
pub mod status;
pub(crate) mod streak;
pub mod test_stats;
pub mod trial;
pub mod unknown;
