//! When two jobs, two runs or two occurrences of a failure are the same.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Fact, Failure, Report, RunSummary, run_link};
use crate::log::time;
use crate::text::fnv1a;

/// Two runs that differ in one of these are two runs, whatever else they share.
const IDENTIFYING_FACTS: [Fact; 12] = [
    Fact::Url,
    Fact::Project,
    Fact::Workflow,
    Fact::Job,
    Fact::Attempt,
    Fact::Build,
    Fact::Branch,
    Fact::Commit,
    Fact::Change,
    Fact::Started,
    Fact::Try,
    Fact::ExitStatus,
];

/// A job. Runs that lack one of these facts share the unnamed project, workflow or job.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct JobKey {
    pub project: Option<String>,
    pub workflow: Option<String>,
    pub job: Option<String>,
}

/// Such as `acme/shop: CI / unit`.
impl fmt::Display for JobKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(project) = &self.project {
            write!(formatter, "{project}: ")?;
        }
        if let Some(workflow) = &self.workflow {
            write!(formatter, "{workflow} / ")?;
        }
        formatter.write_str(self.job.as_deref().unwrap_or("(no job)"))
    }
}

/// One failure in one test of one project, in whichever runs. The history's statuses go by this.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Occurrence(pub String);

impl Occurrence {
    /// The fingerprint, `t` for a test or else `-`, and a hash of the test and the project.
    pub fn of(failure: &Failure, run: &RunSummary) -> Self {
        let mark = if failure.test_id.is_some() { 't' } else { '-' };
        let place = fnv1a(&json!([failure.test_id, run.fact(Fact::Project)]).to_string());
        Self(format!("{} {mark}{place:016x}", failure.fingerprint))
    }

    pub fn fingerprint(&self) -> &str {
        self.0.rsplit_once(' ').map_or(&self.0, |(fingerprint, _)| fingerprint)
    }

    pub fn is_of_test(&self) -> bool {
        self.0[self.fingerprint().len()..].starts_with(" t")
    }
}

impl RunSummary {
    #[doc(hidden)]
    pub fn job(&self) -> JobKey {
        let [project, workflow, job] =
            [Fact::Project, Fact::Workflow, Fact::Job].map(|fact| self.fact(fact).map(str::to_owned));
        JobKey { project, workflow, job }
    }

    /// Sets `project` from the link, unless it is known.
    #[doc(hidden)]
    pub fn add_project(&mut self) {
        if self.fact(Fact::Project).is_none() {
            let project = self.url().and_then(run_link::project);
            Fact::Project.set(&mut self.facts, project);
        }
    }

    /// When it started, unless that is over a day from now. Such a run would be its job's latest until then.
    #[doc(hidden)]
    pub fn started(&self) -> Option<Timestamp> {
        let started = time::moment(self.fact(Fact::Started)?)?;
        (started.duration_since(Timestamp::now()) < SignedDuration::from_hours(24)).then_some(started)
    }

    fn url(&self) -> Option<&str> {
        self.fact(Fact::Url).map(|url| url.trim_end_matches('/'))
    }

    /// Whether it was downloaded from a link that names one attempt of one job, and so is all of that.
    #[doc(hidden)]
    pub fn is_whole_job(&self) -> bool {
        self.source.contains("://") && self.url().is_some_and(run_link::names_one_job)
    }

    /// What the legs of a matrix share: their job, their link and their attempt. `None` without a link.
    #[doc(hidden)]
    pub fn attempt_key(&self) -> Option<String> {
        let url = self.url()?;
        let attempt =
            self.fact(Fact::Attempt).filter(|number| *number != "1" && !run_link::names_one_job(url));
        let later_try = self.fact(Fact::Try).filter(|number| *number != "1");
        Some(
            json!([self.job(), url, attempt, later_try, self.fact(Fact::Commit), self.fact(Fact::Build)])
                .to_string(),
        )
    }

    /// Whether no fact that both have tells them apart.
    #[doc(hidden)]
    pub fn agrees_with(&self, later: &Self) -> bool {
        let is_rerun =
            self.fact(Fact::Attempt).is_none() && later.fact(Fact::Attempt).is_some_and(|own| own != "1");
        let agrees = |fact: &Fact| match (self.fact(*fact), later.fact(*fact)) {
            (Some(one), Some(other)) => one.trim_end_matches('/') == other.trim_end_matches('/'),
            _ => true,
        };
        !is_rerun && IDENTIFYING_FACTS.iter().all(agrees)
    }
}

impl Report {
    /// Equal for two scans of one run with the same facts. `source` is its path as the history has it.
    #[doc(hidden)]
    pub fn run_key(&self, source: &str) -> String {
        let run = &self.run;
        if run.is_whole_job() {
            return json!([run.url()]).to_string();
        }
        let facts: Vec<_> = IDENTIFYING_FACTS[1..].iter().map(|fact| run.fact(*fact)).collect();
        let reason = self.failures.first().map(|failure| &failure.text);
        let parts = json!([run.url().unwrap_or(source), facts, run.files, run.bytes, run.digest, reason]);
        format!("{:016x} {}", fnv1a(&parts.to_string()), run.bytes)
    }

    /// Whether both were made of the same files. A digest covers only the start of each, and old reports have none.
    #[doc(hidden)]
    pub fn has_content_of(&self, other: &Self) -> bool {
        let one = &self.run;
        let two = &other.run;
        let is_in_both = |failure: &Failure| {
            other.failures.iter().any(|own| (own.line, &own.text) == (failure.line, &failure.text))
        };
        let may_fail_alike =
            self.failures.is_empty() || other.failures.is_empty() || self.failures.iter().any(is_in_both);
        (one.files, one.bytes) == (two.files, two.bytes)
            && one.digest.as_ref().zip(two.digest.as_ref()).is_none_or(|(one, two)| one == two)
            && may_fail_alike
    }
}
