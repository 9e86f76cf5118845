//! A kept log, opened at a line.

use std::cmp::Reverse;
use std::collections::HashSet;

use askama::Template;
use axum::response::IntoResponse;
use bugsig_app::history::kept_logs::{KeptLog, in_full, kept_logs, readable};
use bugsig_core::model::{Failure, Report};
use bugsig_render::html::ServedLinks;

use super::address::Address;
use super::lists::Pager;
use super::origin::Links;
use super::view::View;
use super::wording::{Count, brief, searchable};
use crate::reply::{Refusal, Reply};

const LINES: usize = 1000;
const LOGS: usize = 20;
const MOST_FAILURES: usize = 5;

#[derive(Template)]
#[template(path = "pages/log.html")]
struct LogPage<'a> {
    /// That of this log, at no line.
    address: Address,
    links: Links,
    report: &'a Report,
    log: &'a KeptLog<'a>,
    rows: Vec<Row>,
    pager: Pager,
    logs: Vec<&'a KeptLog<'a>>,
    logs_pager: Pager,
}

struct Row {
    number: u64,
    text: String,
    /// How many lines before it were not kept.
    gap: u64,
    is_chosen: bool,
    is_failure: bool,
}

impl LogPage<'_> {
    fn link(&self, row: &Row) -> Address {
        self.address.with(line_parameter(self.log), row.number)
    }

    fn link_to(&self, log: &KeptLog) -> Address {
        address_of(&self.address, log)
    }

    fn draft(&self, row: &Row) -> Address {
        let mut address = self.link(row).with("from", &self.links.page.path);
        address.path = "/playground".to_owned();
        address
    }
}

fn address_of(here: &Address, log: &KeptLog) -> Address {
    let line = log.test_line().map(|line| line.to_string()).unwrap_or_default();
    here.to(&here.path).with("file", log.file).with("test", log.test.unwrap_or_default()).with("line", line)
}

/// To a report, all of a test's output is on the `line` of its case. So its own lines are named by `row`.
fn line_parameter(log: &KeptLog) -> &'static str {
    if log.test.is_some() { "row" } else { "line" }
}

/// The log that an address names, and the line that it names there.
///
/// Among the logs of `file`, it is the test that has both the name and the line, or else either, or else the file's own.
/// So `file=junit.xml&line=40&row=3` is row 3 of the output of the test on line 40.
pub fn find<'a>(
    logs: &'a [KeptLog<'a>],
    address: &Address,
) -> Result<(&'a KeptLog<'a>, Option<u64>), Refusal> {
    let file = address.get("file");
    let line = address.number("line")?.map(|line| line as u64);
    let test = address.get("test");
    let fit = |log: &KeptLog| (log.test == Some(test), line.is_some() && log.test_line() == line);
    let is_any_wanted = test.is_empty() && line.is_none();
    let of_file = logs.iter().filter(|log| file.is_empty() || log.file == file);
    let fitting = of_file.filter(|log| is_any_wanted || log.test.is_none() || fit(log) != (false, false));
    let log = fitting.min_by_key(|log| Reverse(fit(log)));
    let log = log.ok_or_else(|| {
        Refusal::not_found("that text was not kept; only a job's own logs and its failed tests are")
    })?;
    Ok((log, address.number(line_parameter(log))?.map(|line| line as u64)))
}

pub fn show(view: &View) -> Reply {
    let page = view.address.to(view.address.path.trim_end_matches("/log"));
    let kept = view.kept(&page.path)?;
    let all_logs = kept_logs(&kept.text);
    let (log, chosen) = find(&all_logs, &view.address)?;
    let chosen = chosen.or_else(|| reason_in(log, &kept.report));
    if view.address.has("raw", "true") {
        return Ok(log.text().into_response());
    }

    let mut pager = Pager::new(view, "offset", LINES, "line")?.of(log.lines().count() as u64);
    if view.address.get("offset").is_empty() {
        let index = log.lines().position(|(number, _)| Some(number) >= chosen).unwrap_or(pager.total);
        pager.offset = index.saturating_sub(pager.length / 2).min(pager.total.saturating_sub(pager.length));
    }
    let rows = rows(log, &kept.report, chosen, &pager);
    let (logs, logs_pager) =
        Pager::new(view, "logs_offset", LOGS, "kept log")?.cut(all_logs.iter().collect());
    let links = Links { page, has_text: true, is_recorded: false };
    let address = address_of(&view.address, log);
    let page = LogPage { address, links, report: &kept.report, log, rows, pager, logs, logs_pager };
    view.page(&brief(log.test.unwrap_or(log.file)), page)
}

/// In a test's output, the line that says why it failed.
fn reason_in(log: &KeptLog, report: &Report) -> Option<u64> {
    let is_own = |failure: &&Failure| failure.file == log.file && Some(failure.line) == log.test_line();
    let failures = report.failures.iter().chain(&report.flakes).filter(is_own);
    let failure = failures.max_by_key(|failure| failure.test.as_deref() == log.test)?;
    let start = &failure.text[..failure.text.floor_char_boundary(200)];
    log.lines().find(|(_, text)| text.contains(start)).map(|(number, _)| number)
}

fn rows(log: &KeptLog, report: &Report, chosen: Option<u64>, pager: &Pager) -> Vec<Row> {
    let in_this_log = report.failures.iter().filter(|failure| failure.file == log.file && log.test.is_none());
    let failures: HashSet<u64> = in_this_log.map(|failure| failure.line).collect();
    let mut previous = log.lines().take(pager.offset).last().map_or(0, |(number, _)| number);
    let mut rows = Vec::new();
    for (number, text) in log.lines().skip(pager.offset).take(pager.length) {
        rows.push(Row {
            number,
            text: if Some(number) == chosen { in_full(text) } else { readable(text) },
            gap: number.saturating_sub(previous + 1),
            is_chosen: Some(number) == chosen,
            is_failure: failures.contains(&number),
        });
        previous = number;
    }
    rows
}
