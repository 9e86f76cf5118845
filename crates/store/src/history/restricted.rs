//! Takes bugs that have become restricted out of the stored reports.
//!
//! No index leads from a bug to the reports that suggest it. So this looks at them all, but only when a stored
//! bug was removed, and it parses only those that hold its id.

use std::collections::HashSet;

use bugsig_core::Error;
use bugsig_core::model::Report;
use bugsig_core::model::bug_id::is_jira_key;
use memchr::memmem::Finder;
use zstd::bulk::Decompressor;

use super::runs::RunId;
use super::writer::packed;
use crate::Store;
use crate::value::params;

const REPORTS_PER_QUERY: usize = 2000;
/// Few reports are larger. Those are unpacked as a stream, which takes longer to set up.
const USUAL_REPORT_BYTES: usize = 1 << 20;

impl Store {
    pub(crate) fn remove_bugs_from_reports(&self, ids: &[String]) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        let removed = RemovedBugs::new(ids);
        for run in self.runs_naming(&removed)? {
            let Some(mut report) = self.intact_report(run)? else { continue };
            removed.take_out_of(&mut report);
            // No other table repeats what was taken out.
            self.execute(
                "UPDATE run_reports SET report = ?2 WHERE run = ?1",
                params![run, packed(&report)?],
            )?;
        }
        Ok(())
    }

    fn runs_naming(&self, removed: &RemovedBugs) -> Result<Vec<RunId>, Error> {
        let sql = format!(
            "SELECT run, report FROM run_reports WHERE run > ?1 ORDER BY run LIMIT {REPORTS_PER_QUERY}"
        );
        let mut unpacker = Decompressor::default();
        let mut json = Vec::with_capacity(USUAL_REPORT_BYTES);
        let mut runs = Vec::new();
        let mut last: RunId = 0;
        loop {
            let after = last;
            self.each_row(&sql, params![after], |row| {
                last = row.get(0)?;
                let is_named = match unpacker.decompress_to_buffer(row.bytes(1), &mut json) {
                    Ok(_) => removed.are_named_in(&json),
                    Err(_) => zstd::decode_all(row.bytes(1)).is_ok_and(|json| removed.are_named_in(&json)),
                };
                runs.extend(is_named.then_some(last));
                Ok(())
            })?;
            if last == after {
                return Ok(runs);
            }
        }
    }
}

struct RemovedBugs<'a> {
    ids: HashSet<&'a str>,
    /// The ids as a signature may spell them: in any case, and without a Jira site's prefix.
    names: HashSet<String>,
    fields: [Finder<'static>; 2],
}

impl<'a> RemovedBugs<'a> {
    fn new(ids: &'a [String]) -> Self {
        let ids: HashSet<&str> = ids.iter().map(String::as_str).collect();
        let bare = ids.iter().filter_map(|id| id.rsplit('/').next()).filter(|key| is_jira_key(key));
        let names = ids.iter().copied().chain(bare).map(str::to_ascii_lowercase).collect();
        Self { ids, names, fields: [r#""id":"#, r#""duplicate_of":"#].map(Finder::new) }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(&name.to_ascii_lowercase())
    }

    fn are_named_in(&self, json: &[u8]) -> bool {
        let mut values =
            self.fields.iter().flat_map(|field| field.find_iter(json).map(|at| at + field.needle().len()));
        values.any(|start| {
            let mut strings = serde_json::Deserializer::from_slice(&json[start..]).into_iter::<String>();
            strings.next().is_some_and(|id| id.is_ok_and(|id| self.has(&id)))
        })
    }

    /// A finding keeps the id and the link, which its signature gives, and loses what the tracker said.
    fn take_out_of(&self, report: &mut Report) {
        let lists = report.failures.iter_mut().map(|failure| &mut failure.similar);
        for similar in lists.chain([&mut report.similar]) {
            similar.retain(|bug| !self.ids.contains(bug.id.as_str()));
        }
        for bug in report.findings.iter_mut().flat_map(|finding| &mut finding.bugs) {
            if self.has(&bug.id) || bug.duplicate_of.as_ref().is_some_and(|original| self.has(original)) {
                (bug.status, bug.duplicate_of, bug.fixed_before_run) = (None, None, None);
            }
        }
    }
}
