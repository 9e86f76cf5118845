//! Counts marks without reading the runs that have them.
//!
//! "Since 14:20 on Monday" is the marks themselves until 15:00, the hours' totals until midnight, and the days'
//! totals from then on. With a mark or a change to select by, only the marks of the selected runs are counted.
//! A branch's totals leave out the changes that come from it, so those are counted by their marks too.

use std::collections::BTreeMap;

use bugsig_core::Error;
use bugsig_core::model::{JobKey, Verdict};
use jiff::Timestamp;

use super::filter::{Bindings, Filter, Selection, like_pattern};
use super::marks::Topic;
use crate::Store;
use crate::connection::Fault;
use crate::ledger::{DAY, EVER, HOUR};
use crate::sql::{JobColumns, key};
use crate::value::Row;

const SUMS: &str = "CAST(sum(runs) AS BIGINT), CAST(sum(times) AS BIGINT), min(first_time), max(last_time)";
const MARK_AS_TOTAL: &str = "marks.name, project, workflow, job, verdict, marks.time AS start, 1 AS runs, marks.times, \
                             marks.time AS first_time, marks.time AS last_time";

/// What to count apart.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Name,
    Job,
    Verdict,
    /// Equal spans of whole hours or days. No selected run may be before `start`, which is on the hour or day.
    Period {
        start: i64,
        seconds: i64,
    },
}

/// Of the first four, only those that were asked for are set.
#[derive(Clone, Default)]
pub struct Total {
    pub name: String,
    pub job: JobKey,
    pub verdict: Option<Verdict>,
    pub period: usize,
    pub runs: u64,
    /// What the marks count, such as the occurrences of a failure.
    pub times: u64,
    pub first: Timestamp,
    pub last: Timestamp,
}

/// Some names of a topic, those with most runs first.
pub struct Ranking {
    pub totals: Vec<Total>,
    /// Of all names.
    pub names: usize,
    pub times: u64,
}

/// Which names to rank. By default, all.
#[derive(Default)]
pub struct Names {
    /// A part of the name, in either case.
    pub containing: Option<String>,
    /// If there are any, a selected run must have the name under one of these too.
    pub also_under: &'static [Topic],
}

impl Names {
    fn condition(&self, filter: &Filter, bindings: &mut Bindings) -> String {
        let mut tests = vec!["TRUE".to_owned()];
        if let Some(part) = &self.containing {
            let pattern = like_pattern(&format!("*{}*", part.to_ascii_lowercase()));
            tests.push(format!("lower(name) LIKE {} ESCAPE '!'", bindings.add(pattern)));
        }
        let mut others = Vec::new();
        for &topic in self.also_under {
            others.push(format!("SELECT name FROM {}", source(topic, None, filter, &[], bindings)));
        }
        if !others.is_empty() {
            tests.push(format!("name IN ({})", others.join(" UNION ALL ")));
        }
        tests.join(" AND ")
    }
}

impl Store {
    /// Those of one `name`, or of all.
    pub fn totals(
        &self,
        topic: Topic,
        name: Option<&str>,
        filter: &Filter,
        by: &[By],
    ) -> Result<Vec<Total>, Error> {
        self.settle_totals()?;
        let mut bindings = Bindings::default();
        let sql = grouped(topic, name, filter, by, &mut bindings);
        self.select(&sql, &bindings.values(), |row| total(row, by))
    }

    /// `None` if no selected run has the mark.
    pub fn total(&self, topic: Topic, name: Option<&str>, filter: &Filter) -> Result<Option<Total>, Error> {
        Ok(self.totals(topic, name, filter, &[])?.pop())
    }

    pub fn ranking(
        &self,
        topic: Topic,
        names: &Names,
        filter: &Filter,
        skip: usize,
        limit: usize,
    ) -> Result<Ranking, Error> {
        self.settle_totals()?;
        let mut bindings = Bindings::default();
        let source = source(topic, None, filter, &[], &mut bindings);
        let source = format!("{source} WHERE {}", names.condition(filter, &mut bindings));
        let sql =
            format!("SELECT count(DISTINCT name), CAST(coalesce(sum(times), 0) AS BIGINT) FROM {source}");
        let sums =
            self.select_first(&sql, &bindings.values(), |row| Ok((row.get::<u64>(0)?, row.get(1)?)))?;
        let (names, times) = sums.unwrap_or_default();
        let sql = format!(
            "SELECT {SUMS}, name FROM {source} GROUP BY name ORDER BY 1 DESC, 2 DESC, 4 DESC, name LIMIT {} OFFSET {}",
            bindings.add(limit),
            bindings.add(skip)
        );
        let totals = self.select(&sql, &bindings.values(), |row| total(row, &[By::Name]))?;
        Ok(Ranking { totals, names: names as usize, times })
    }

    /// The totals of the selected runs themselves.
    pub fn run_totals(&self, filter: &Filter, by: &[By]) -> Result<Vec<Total>, Error> {
        match filter.marks()[..] {
            [(topic, name)] => {
                self.totals(topic, Some(name), &Filter { verdict: filter.verdict, ..filter.scope() }, by)
            }
            _ => self.totals(Topic::Run, None, filter, by),
        }
    }

    pub fn count_runs(&self, filter: &Filter) -> Result<u64, Error> {
        Ok(self.run_totals(filter, &[])?.pop().map_or(0, |total| total.runs))
    }

    /// When the first and the last of the selected runs started.
    pub fn time_span(&self, filter: &Filter) -> Result<Option<(Timestamp, Timestamp)>, Error> {
        Ok(self.run_totals(filter, &[])?.pop().map(|total| (total.first, total.last)))
    }

    pub fn count_runs_by_job(&self, filter: &Filter) -> Result<BTreeMap<JobKey, u64>, Error> {
        let totals = self.totals(Topic::Run, None, filter, &[By::Job])?;
        Ok(totals.into_iter().map(|total| (total.job, total.runs)).collect())
    }
}

fn grouped(topic: Topic, name: Option<&str>, filter: &Filter, by: &[By], bindings: &mut Bindings) -> String {
    let mut groups = Vec::new();
    for group in by {
        match *group {
            By::Name => groups.push("name".to_owned()),
            By::Job => groups.extend(["project", "workflow", "job"].map(str::to_owned)),
            By::Verdict => groups.push("verdict".to_owned()),
            By::Period { start, seconds } => {
                groups.push(format!("(start - {}) / {}", bindings.add(start), bindings.add(seconds)));
            }
        }
    }
    let source = source(topic, name, filter, by, bindings);
    if by.is_empty() {
        return format!("SELECT {SUMS} FROM {source} HAVING count(*) > 0");
    }
    let positions: Vec<String> = (5..).take(groups.len()).map(|position| position.to_string()).collect();
    format!("SELECT {SUMS}, {} FROM {source} GROUP BY {}", groups.join(", "), positions.join(", "))
}

fn total(row: &Row, by: &[By]) -> Result<Total, Fault> {
    let mut total = Total {
        runs: row.get(0)?,
        times: row.get(1)?,
        first: row.get(2)?,
        last: row.get(3)?,
        ..Total::default()
    };
    let mut column = 4;
    for group in by {
        match group {
            By::Name => total.name = row.get(column)?,
            By::Job => total.job = JobColumns::read(row, column)?,
            By::Verdict => total.verdict = Some(row.word(column)?),
            By::Period { .. } => total.period = row.get::<u64>(column)? as usize,
        }
        column += if *group == By::Job { 3 } else { 1 };
    }
    Ok(total)
}

/// Rows with the columns of `totals`, which together count each selected mark once.
pub(super) fn source(
    topic: Topic,
    name: Option<&str>,
    filter: &Filter,
    by: &[By],
    bindings: &mut Bindings,
) -> String {
    if !filter.suits_totals() {
        return format!("({}) AS counted", marks(topic, name, filter, Part::All, bindings));
    }
    let since = filter.since.map(Timestamp::as_second);
    let [hour, day] =
        [HOUR, DAY].map(|span| since.map_or(i64::MIN, |since| since + (-since).rem_euclid(span)));
    let period =
        by.iter().find_map(|by| if let By::Period { seconds, .. } = by { Some(seconds) } else { None });
    let spans = match (since, period) {
        (None, None) => vec![(EVER, 0..1)],
        (_, Some(seconds)) if seconds % DAY != 0 => vec![(HOUR, hour..i64::MAX)],
        _ => vec![(HOUR, hour..day), (DAY, day..i64::MAX)],
    };
    let mut parts = Vec::from_iter(since.map(|_| marks(topic, name, filter, Part::Before(hour), bindings)));
    if filter.branch.is_some() {
        parts.push(marks(topic, name, filter, Part::OfChangesFrom(hour), bindings));
    }
    for (span, starts) in spans {
        let of_name = name.map_or(String::new(), |name| format!("name = {} AND", bindings.add(key(name))));
        parts.push(format!(
            "SELECT name, project, workflow, job, verdict, start, runs, times, first_time, last_time FROM totals \
             WHERE {of_name} topic = {} AND span = {span} AND branch = {} AND start >= {} AND start < {} AND {}",
            topic as i64,
            bindings.add(key(filter.branch.as_deref().unwrap_or_default())),
            bindings.add(starts.start),
            bindings.add(starts.end),
            filter.job_and_verdict(bindings)
        ));
    }
    format!("({}) AS counted", parts.join(" UNION ALL "))
}

/// Which of the selected runs, by their time.
#[derive(Clone, Copy)]
enum Part {
    All,
    Before(i64),
    OfChangesFrom(i64),
}

/// The marks themselves.
fn marks(topic: Topic, name: Option<&str>, filter: &Filter, part: Part, bindings: &mut Bindings) -> String {
    // A branch has few changes and a change few runs, so there the runs lead to the marks.
    let has_few_runs = matches!(part, Part::OfChangesFrom(_)) || filter.change.is_some();
    let leading = name.filter(|_| !has_few_runs);
    let Selection { tables, tests, time, .. } = filter.selection(leading.map(|name| (topic, name)), bindings);
    let of_part = match part {
        Part::All => String::new(),
        Part::Before(end) => format!("AND {time} < {}", bindings.add(end)),
        Part::OfChangesFrom(start) => {
            format!("AND runs.change IS NOT NULL AND {time} >= {}", bindings.add(start))
        }
    };
    if leading.is_some() {
        return format!("SELECT {MARK_AS_TOTAL} FROM {tables} WHERE {tests} {of_part}");
    }
    let of_name = name.map_or(String::new(), |name| format!("AND marks.name = {}", bindings.add(key(name))));
    // A limit makes PostgreSQL find these runs first. It would else walk all runs in the order of their marks.
    let limit = if has_few_runs { format!("LIMIT {}", i64::MAX) } else { String::new() };
    format!(
        "SELECT {MARK_AS_TOTAL} \
         FROM (SELECT runs.id, project, workflow, job, verdict FROM {tables} WHERE {tests} {of_part} {limit}) AS selected \
         CROSS JOIN marks WHERE marks.run = selected.id AND marks.topic = {} {of_name}",
        topic as i64
    )
}
