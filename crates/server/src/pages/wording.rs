//! Numbers, times and messages, as the templates show them.

use bugsig_core::log::shape::{self, Piece};
use bugsig_core::log::time;
use bugsig_core::model::{Fact, Report};
use bugsig_core::text::words;
use bugsig_render::html::ServedLinks;
use jiff::{SignedDuration, Timestamp};

pub trait Count: Copy + TryInto<u64> {
    /// `1 run`, `2,400 runs`.
    fn counted(self, noun: &str) -> String {
        words::counted(self, noun)
    }

    /// `2,400`.
    fn grouped(self) -> String {
        words::grouped(self.try_into().unwrap_or(u64::MAX))
    }

    /// The form of a word that suits this many.
    fn agreeing(self, one: &'static str, other: &'static str) -> &'static str {
        if matches!(self.try_into(), Ok(1)) { one } else { other }
    }

    fn share_of(self, whole: &u64) -> String {
        words::share(self.try_into().unwrap_or(u64::MAX), *whole)
    }
}

impl Count for u64 {}
impl Count for usize {}

pub trait Moment {
    fn day(&self) -> String;
    fn minute(&self) -> String;
    /// `3 hours ago`, or the day if that is long ago.
    fn ago(&self) -> String;
}

impl Moment for Timestamp {
    fn day(&self) -> String {
        bugsig_render::history::day(self)
    }

    fn minute(&self) -> String {
        bugsig_render::history::minute(self)
    }

    fn ago(&self) -> String {
        const DAY: i64 = 24 * 60;
        match Timestamp::now().duration_since(*self).as_mins() {
            0 => "just now".to_owned(),
            minutes @ 1..60 => format!("{} ago", words::counted(minutes, "minute")),
            minutes @ 60..DAY => format!("{} ago", words::counted(minutes / 60, "hour")),
            minutes if (DAY..60 * DAY).contains(&minutes) => {
                format!("{} ago", words::counted(minutes / DAY, "day"))
            }
            _ => self.day(),
        }
    }
}

/// A line of a log, cut to fit a list.
pub fn brief(text: &str) -> String {
    words::inert(&words::one_line(&words::shortened(text, 240))).into_owned()
}

/// The longest piece of a line that is the same in every run, to search other runs for.
pub fn searchable(line: &str) -> String {
    let line = words::shortened(line.lines().last().unwrap_or_default(), 1000);
    let pieces = shape::pieces(&line).into_iter().filter_map(|piece| match piece {
        Piece::Fixed(text) => Some(text),
        Piece::Variable(_) => None,
    });
    let longest = pieces.max_by_key(|text| text.len()).unwrap_or_default();
    longest.trim().trim_end_matches('…').chars().take(120).collect()
}

/// A message without its advice to use a flag, which a page's reader cannot follow.
pub fn without_flags(message: &str) -> String {
    let has_flag = |advice: &str| advice.split(' ').any(|word| word.starts_with("--") || word == "-F");
    let mut clauses = message.split("; ");
    let mut kept = Vec::from_iter(clauses.next().map(str::to_owned));
    for clause in clauses {
        let choices = Vec::from_iter(clause.split(", or ").filter(|choice| !has_flag(choice)));
        kept.extend((!choices.is_empty()).then(|| choices.join(", or ")));
    }
    kept.join("; ")
}

/// A report as a page shows it.
pub fn served(report: &Report, links: &dyn ServedLinks) -> String {
    let mut report = report.clone();
    report.problems.iter_mut().for_each(|problem| problem.message = without_flags(&problem.message));
    report.quarantine_withheld = report.quarantine_withheld.as_deref().map(without_flags);
    for finding in &mut report.findings {
        finding.reason = finding.reason.as_deref().map(without_flags);
    }
    bugsig_render::html::served(&report, links)
}

/// A fact's value, with times in words.
pub fn fact(name: &str, value: &str) -> String {
    let seconds = value.parse().ok().filter(|_| name == Fact::Duration.as_str());
    match (time::moment(value).filter(|_| ["started", "finished"].contains(&name)), seconds) {
        (Some(time), _) => format!("{} UTC", time.minute()),
        (_, Some(seconds)) => format!("{:#}", SignedDuration::from_secs(seconds)),
        _ => value.to_owned(),
    }
}

/// A commit as people know it.
pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
