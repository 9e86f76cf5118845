//! Which runs a question is about.

use bugsig_core::model::Verdict;
use jiff::Timestamp;

use super::marks::Topic;
use crate::sql::{key, short_key};
use crate::value::{ToValue, Value, borrowed};

/// Whatever is not set selects all runs.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub since: Option<Timestamp>,
    pub project: Option<String>,
    pub workflow: Option<String>,
    /// A job's name, in which `*` stands for any text.
    pub job: Option<String>,
    pub label: Option<String>,
    pub verdict: Option<Verdict>,
    pub signature: Option<String>,
    pub branch: Option<String>,
    pub change: Option<String>,
    /// Only runs that had this failure.
    pub fingerprint: Option<String>,
    /// Only runs in which the test with this id failed or flaked.
    pub test: Option<String>,
    /// Only runs that did not pass, and show neither a failure nor a cause.
    pub is_silent: bool,
}

/// The values of a query that is put together from parts.
#[derive(Default)]
pub(super) struct Bindings(Vec<Value<'static>>);

impl Bindings {
    /// Returns what stands for the value in the query.
    pub fn add(&mut self, value: impl ToValue) -> String {
        self.0.push(value.to_value().into_owned());
        format!("?{}", self.0.len())
    }

    pub fn values(&self) -> Vec<&dyn ToValue> {
        borrowed(&self.0)
    }
}

impl Filter {
    /// The runs among which this one chooses: those of its period, jobs, branch and change.
    pub fn scope(&self) -> Self {
        Self { since: self.since, branch: self.branch.clone(), change: self.change.clone(), ..self.jobs() }
    }

    /// All runs of its jobs.
    pub fn jobs(&self) -> Self {
        let Self { project, workflow, job, .. } = self.clone();
        Self { project, workflow, job, ..Self::default() }
    }

    /// Whether the kept totals tell apart all that it selects by.
    pub(super) fn suits_totals(&self) -> bool {
        self.marks().is_empty() && self.change.is_none()
    }

    /// The marks that a run must have.
    pub(super) fn marks(&self) -> Vec<(Topic, &str)> {
        let all = [
            (Topic::Failure, &self.fingerprint),
            (Topic::Test, &self.test),
            (Topic::Match, &self.signature),
            (Topic::Label, &self.label),
        ];
        let named = all.into_iter().filter_map(|(topic, name)| Some((topic, name.as_deref()?)));
        named.chain(self.is_silent.then_some((Topic::Silent, ""))).collect()
    }

    /// The selected runs, from the table `runs`. With a `mark` they are those that have it, and it is in `marks`.
    /// Only what is set is tested, so that the database can choose an index for it.
    pub(super) fn selection(&self, mark: Option<(Topic, &str)>, bindings: &mut Bindings) -> Selection {
        let mut marks = mark.into_iter().chain(self.marks());
        let mut tests = vec![self.job_and_verdict(bindings)];
        // Both databases join in the order of a cross join, and a mark is rarer than a run.
        let mut selection =
            Selection { tables: "runs", time: "runs.time", id: "runs.id", tests: String::new() };
        if let Some((topic, name)) = marks.next() {
            let topic = topic as i64;
            let name = bindings.add(key(name));
            tests.push(format!("marks.name = {name} AND marks.topic = {topic} AND runs.id = marks.run"));
            (selection.tables, selection.time, selection.id) =
                ("marks CROSS JOIN runs", "marks.time", "marks.run");
        }
        for (topic, name) in marks {
            let topic = topic as i64;
            let name = bindings.add(key(name));
            tests.push(format!(
                "EXISTS (SELECT 1 FROM marks AS other \
                 WHERE other.run = runs.id AND other.topic = {topic} AND other.name = {name})"
            ));
        }
        if let Some(branch) = &self.branch {
            tests.push(format!("runs.branch = {}", bindings.add(key(branch))));
        }
        if let Some(change) = &self.change {
            tests.push(format!("runs.change = {}", bindings.add(key(change))));
        }
        if let Some(since) = self.since {
            tests.push(format!("{} >= {}", selection.time, bindings.add(since)));
        }
        Selection { tests: tests.join(" AND "), ..selection }
    }

    /// A condition on the columns that runs and totals share.
    pub(super) fn job_and_verdict(&self, bindings: &mut Bindings) -> String {
        let mut condition = match &self.job {
            Some(job) if job.contains('*') => {
                format!("job <> '' AND job LIKE {} ESCAPE '!'", bindings.add(like_pattern(job)))
            }
            Some(job) => format!("job = {}", bindings.add(key(job))),
            None => "TRUE".to_owned(),
        };
        for (column, name) in [("project", &self.project), ("workflow", &self.workflow)] {
            if let Some(name) = name {
                condition += &format!(" AND {column} = {}", bindings.add(short_key(name)));
            }
        }
        if let Some(verdict) = self.verdict {
            condition += &format!(" AND verdict = {}", bindings.add(verdict.as_str()));
        }
        condition
    }
}

/// The parts of a query for some runs.
pub(super) struct Selection {
    pub tables: &'static str,
    pub tests: String,
    /// The columns of a run's time and id, in the table whose index has them in order.
    pub time: &'static str,
    pub id: &'static str,
}

pub(super) fn like_pattern(wildcards: &str) -> String {
    wildcards.replace('!', "!!").replace('%', "!%").replace('_', "!_").replace('*', "%")
}
