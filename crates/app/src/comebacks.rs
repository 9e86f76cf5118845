//! Fixed bugs that came back, with the evidence.

use bugsig_bugs::{Comeback, comebacks};
use bugsig_core::Error;
use bugsig_core::model::{Evidence, Failure, REPORT_SCHEMA, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::App;

/// The JSON of `bugs reopen`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Regressions {
    schema: u32,
    pub bugs: Vec<Regression>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Regression {
    #[serde(flatten)]
    pub bug: Comeback,
    /// What the signature matched in the newest run.
    pub evidence: Option<Evidence>,
    /// The first failure that it explains there.
    pub failure: Option<Failure>,
}

impl App {
    pub fn regressions(&self) -> Result<Regressions, Error> {
        let store = self.history()?;
        let mut bugs = Vec::new();
        for bug in comebacks(&store)? {
            let Some(newest) = bug.runs.first() else { continue };
            let report = store.intact_report(newest.run.id)?;
            let (evidence, failure) =
                report.map(|report| proof(report, &newest.signature)).unwrap_or_default();
            bugs.push(Regression { bug, evidence, failure });
        }
        Ok(Regressions { schema: REPORT_SCHEMA, bugs })
    }
}

fn proof(report: Report, signature: &String) -> (Option<Evidence>, Option<Failure>) {
    let finding = report.findings.into_iter().find(|finding| finding.signature == *signature);
    let failure = report.failures.into_iter().find(|failure| failure.explained_by.contains(signature));
    (finding.and_then(|finding| finding.evidence.into_iter().next()), failure)
}
