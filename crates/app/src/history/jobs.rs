//! How much of each job something touches.

use std::collections::BTreeMap;

use bugsig_core::model::JobKey;
use bugsig_store::history::Total;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct JobShare {
    #[serde(flatten)]
    pub job: JobKey,
    pub runs: u64,
    pub matched: u64,
    pub share: f64,
    #[schemars(with = "Option<String>")]
    pub first_seen: Option<Timestamp>,
    #[schemars(with = "Option<String>")]
    pub last_seen: Option<Timestamp>,
}

/// One for each job of `runs_by_job`, by name. `matched` has totals by job.
pub fn job_shares(runs_by_job: impl IntoIterator<Item = (JobKey, u64)>, matched: &[Total]) -> Vec<JobShare> {
    let mut shares = BTreeMap::new();
    for (job, runs) in runs_by_job {
        let unmatched = JobShare { job, runs, matched: 0, share: 0.0, first_seen: None, last_seen: None };
        shares.insert(unmatched.job.clone(), unmatched);
    }
    for total in matched {
        let Some(own) = shares.get_mut(&total.job) else { continue };
        own.matched = total.runs;
        own.share = own.matched as f64 / own.runs as f64;
        (own.first_seen, own.last_seen) = (Some(total.first), Some(total.last));
    }
    shares.into_values().collect()
}
