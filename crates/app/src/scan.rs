//! Scans a run, adds what the database knows of it, and records it.

use std::path::Path;
use std::sync::Arc;

use bugsig_bugs as bugs;
use bugsig_core::input::Keeper;
use bugsig_core::model::kept::KeptText;
use bugsig_core::model::{Fact, quarantine};
use bugsig_core::triage::Profile;
use bugsig_core::{Error, Options, Report, Run};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::App;
use crate::history::precedent::add_history;
use crate::history::record::{Earlier, Recorded, Recording, absolute_source};
use crate::history::relabel::relabelled;

pub const SIMILAR_BUGS: usize = 10;
pub const MAX_TEXT: usize = 32 << 20;

/// What to do with a report once the signatures have had their say.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ScanRequest {
    /// How many similar bugs to suggest.
    pub similar: usize,
    /// Whether a flaky failure is a reason to run the job again.
    pub retry_flaky: bool,
    pub record: bool,
    /// How many bytes of its text to keep with a recorded run.
    #[serde(skip)]
    pub max_text: Option<usize>,
}

impl Default for ScanRequest {
    fn default() -> Self {
        Self { similar: SIMILAR_BUGS, retry_flaky: false, record: false, max_text: Some(MAX_TEXT) }
    }
}

/// What the signatures found in a run, before anything was looked up.
pub struct Matched {
    pub report: Report,
    pub text: Option<KeptText>,
    /// The report's source as the history has it.
    pub source: String,
}

/// A report, and what went wrong with the database while it was made.
#[derive(Debug)]
pub struct Scanned {
    /// It is given even if the database could not be used.
    pub report: Report,
    /// What could not be looked up or kept. The report is sound without it.
    pub warnings: Vec<String>,
    /// Why the run was not recorded, although that was asked for.
    pub unrecorded: Option<Error>,
}

impl App {
    /// A source that is a relative path starts at `folder`.
    pub fn read(
        &self,
        run: Run,
        options: &Options,
        request: ScanRequest,
        folder: Option<&Path>,
    ) -> Result<(Matched, Profile), Error> {
        let keeper = request.max_text.filter(|_| request.record).map(|limit| Arc::new(Keeper::new(limit)));
        let options = &Options { keeper: keeper.clone(), is_recorded: request.record, ..options.clone() };
        let (report, profile) = self.triage.scan_with(run, options)?;
        let text = keeper.map(|keeper| keeper.finish(options.threads));
        Ok((Matched { source: absolute_source(&report.run.source, folder), report, text }, profile))
    }

    /// A database that cannot be used never costs the report.
    pub fn complete(&self, mut matched: Matched, request: ScanRequest) -> Scanned {
        let mut warnings = Vec::new();
        let earlier = self.recall(&mut matched, request);
        let Matched { mut report, text, source } = matched;
        if let Err(error) = self.add_bugs(&mut report, request.similar) {
            warnings.push(format!("no bugs were looked up: {error}"));
        }
        report.retry_flaky = request.retry_flaky;
        report.apply_quarantines(quarantine::today());

        let mut unrecorded = None;
        match earlier {
            Ok(earlier) if request.record => {
                let earlier = earlier.as_ref();
                let text = text.as_ref();
                let recording = Recording { source: &source, earlier, text, catalog: self.catalog() };
                let stored = self.create_store().and_then(|store| {
                    recording.store(&store, &mut report, &mut Recorded::default())?;
                    // Recording gave it the labels anew, without the state of their bugs.
                    bugs::add_tracker_state(&store, &mut report)
                });
                unrecorded = stored.err();
            }
            Ok(_) => {}
            Err(error) if request.record => unrecorded = Some(error),
            Err(error) => warnings.push(format!("the history was not looked up: {error}")),
        }
        if request.record && report.run.fact(Fact::Started).is_some() && report.run.started().is_none() {
            warnings.push(
                "its `started` lies in the future, so it is recorded as of now; check the clock".to_owned(),
            );
        }
        if text.is_some_and(|text| !text.is_whole) {
            warnings.push("the middle of the longest logs was not kept; raise --max-text".to_owned());
        }
        Scanned { report, warnings, unrecorded }
    }

    /// Gives the failures their history. A run that is to be recorded also gets what its earlier record had.
    /// That record is returned.
    fn recall(&self, matched: &mut Matched, request: ScanRequest) -> Result<Option<Earlier>, Error> {
        let Matched { report, text, source } = matched;
        let Some(store) = self.store()? else { return Ok(None) };
        let earlier = Earlier::find(&store, report, source)?;
        if let Some(earlier) = earlier.as_ref().filter(|_| request.record) {
            if earlier.pass_on_facts(report) {
                // A signature may apply to some versions only, and `result` decides the verdict.
                let text = text.as_ref().unwrap_or(const { &KeptText::NONE });
                *report = relabelled(report, text, &self.triage, &self.triage.options)?;
            }
            earlier.pass_on_findings(report, self.catalog());
        }
        add_history(&store, report, earlier.as_ref().map(|earlier| &earlier.run))?;
        Ok(earlier)
    }
}
