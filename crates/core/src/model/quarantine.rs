//! The one place that decides whether quarantines let a failed run through.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, tz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fact, Failure, Finding, Kind, Report, Rule, Verdict};

const LONGEST_DAYS: i64 = 90;
/// From here on, a status is `timeout`'s, the shell's or a signal's, and no test runner's.
const FIRST_STATUS_OF_KILL: i64 = 124;

/// A signature's permission for its failures not to block a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quarantine {
    /// The signature's id.
    pub signature: String,
    /// Who looks after it.
    pub owner: String,
    /// Its last day, in UTC.
    #[schemars(with = "String")]
    pub until: Date,
}

/// In UTC, so that every machine agrees.
pub fn today() -> Date {
    tz::Offset::UTC.to_datetime(Timestamp::now()).date()
}

/// The last day that a quarantine may be given today.
pub fn latest_end() -> Date {
    today().saturating_add(LONGEST_DAYS.days())
}

impl Quarantine {
    fn of(cause: &Finding) -> Option<Self> {
        Some(Self {
            signature: cause.signature.clone(),
            owner: cause.owner.clone()?,
            until: cause.quarantine?,
        })
    }

    /// A signature that knows only a test's name would also let a real break of that test through.
    fn covers(&self, failure: &Failure) -> bool {
        matches!(failure.rule_of(&self.signature), Some(Rule::Message | Rule::Label))
    }
}

impl Report {
    /// A scan does this once. Later labels, and the end of a quarantine, do not change whether a run blocked.
    #[doc(hidden)]
    pub fn apply_quarantines(&mut self, today: Date) {
        let mut all: Vec<Quarantine> = self.matched(Kind::Cause).filter_map(Quarantine::of).collect();
        all.retain(|own| self.failures.iter().any(|failure| failure.explained_by.contains(&own.signature)));
        for failure in &mut self.failures {
            failure.quarantined = all.iter().any(|own| own.until >= today && own.covers(failure));
        }
        self.quarantine_withheld = if all.is_empty() { None } else { self.reason_to_block(&all, today) };
        all.retain(|own| own.until >= today);
        self.quarantines = all;
        self.decide();
    }

    #[doc(hidden)]
    pub fn is_let_through(&self) -> bool {
        self.verdict != Verdict::Passed && !self.quarantines.is_empty() && self.quarantine_withheld.is_none()
    }

    fn reason_to_block(&self, quarantines: &[Quarantine], today: Date) -> Option<String> {
        let status = self.run.fact(Fact::ExitStatus).and_then(|status| status.parse::<i64>().ok());
        if self.run.was_aborted() || status.is_some_and(|status| !(0..FIRST_STATUS_OF_KILL).contains(&status))
        {
            return Some("the command was killed or crashed, so run it again".to_owned());
        }
        if !self.problems.is_empty() {
            return Some("the scan had problems, so a failure may have been missed; mend those".to_owned());
        }
        for (number, failure) in (1..).zip(&self.failures) {
            if let Some(reason) = reason_of_failure(failure, quarantines, today) {
                return Some(format!("failure {number} {reason}"));
            }
        }
        if let Some(test) = self.tests.unexplained().next() {
            return Some(format!("the test on line {} of its results is not in quarantine", test.line));
        }
        self.doubt.clone()
    }
}

fn reason_of_failure(failure: &Failure, quarantines: &[Quarantine], today: Date) -> Option<String> {
    let own = quarantines.iter().find(|own| failure.explained_by.contains(&own.signature));
    Some(match own {
        None => "is not in quarantine".to_owned(),
        Some(Quarantine { signature, until, .. }) if !failure.quarantined && *until < today => {
            format!("was in quarantine until {until}; mend the bug, or extend {signature}")
        }
        Some(Quarantine { signature, .. }) if !failure.quarantined => {
            format!("may be another error of that test; make {signature} match the error's message")
        }
        _ if failure.guess => "is only a guess; make the test print why it failed".to_owned(),
        _ if failure.test.is_none() => {
            "is no test's, so the tests may not have run; retry it instead".to_owned()
        }
        _ => format!("has another beside it, on line {}", failure.beside.first()?.line),
    })
}
