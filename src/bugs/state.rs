//! Brings the tracker's state into a report.

use jiff::Timestamp;

use super::{Curated, Shelf, link};
use crate::Error;
use crate::model::{Finding, Kind, Report, Status};
use crate::store::bugs::Bugs;
use crate::store::{Failure, Store};

/// Gives each finding's bugs their status and their original, and marks causes that outlived their fix.
pub fn add_tracker_state(store: &Store, report: &mut Report) -> Result<(), Error> {
    let started = report.run.facts.get("started").and_then(|text| crate::tracker::time(text).ok());
    store.read(|connection| fill(Bugs(connection), &mut report.findings, started))
}

pub(super) fn fill(bugs: Bugs, findings: &mut [Finding], started: Option<Timestamp>) -> Result<(), Failure> {
    let shelf = Shelf { stored: Some(bugs), curated: &Curated::default() };
    for finding in findings {
        let is_cause = finding.kind == Kind::Cause && finding.status == Status::Matched;
        for named in &mut finding.bugs {
            let Some((_, bug)) = shelf.find_named(named)? else { continue };
            named.url = named.url.take().or_else(|| link(&bug));
            let chain = shelf.chain(bug)?;
            let original = chain.original();
            named.status = original.state();
            named.duplicate_of = chain
                .missing
                .clone()
                .or_else(|| (original.id != chain.bugs[0].id).then(|| original.id.clone()));
            let fixed =
                original.fixed_at().filter(|fixed| is_cause && started.is_some_and(|run| run > *fixed));
            named.fixed_before_run = fixed.map(|time| time.to_string());
        }
    }
    Ok(())
}
