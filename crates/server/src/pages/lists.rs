//! The lists that several pages show, and the paging of all.

use askama::Template;
use bugsig_app::history::failure_list::ListedFailure;
use bugsig_app::history::jobs::JobShare;
use bugsig_app::{FailureLine, Filter, StoredRun};
use bugsig_render::html::ServedLinks;

use super::address::Address;
use super::origin::Links;
use super::view::View;
use super::wording::{Count, Moment, brief};
use crate::reply::Refusal;

const RUNS: usize = 30;
const LONGEST_PAGE: usize = 1000;
const JOBS: usize = 6;

/// One page of a list, with the list's count.
#[derive(Template)]
#[template(path = "pages/pager.html")]
pub struct Pager {
    address: Address,
    /// The parameter, which is also the id of the list's heading.
    name: &'static str,
    noun: &'static str,
    pub offset: usize,
    pub length: usize,
    pub total: usize,
}

impl Pager {
    /// A page's main list is paged by `offset`, and `limit` may change its length.
    pub fn new(view: &View, name: &'static str, length: usize, noun: &'static str) -> Result<Self, Refusal> {
        let offset = view.address.number(name)?.unwrap_or(0);
        let limit = view.address.number("limit")?.filter(|_| name == "offset");
        let length = limit.map_or(length, |limit| limit.clamp(1, LONGEST_PAGE));
        Ok(Self { address: view.address.with("done", ""), name, noun, offset, length, total: 0 })
    }

    pub fn of(self, total: u64) -> Self {
        Self { total: total as usize, ..self }
    }

    /// For a list that is in memory anyway.
    pub fn cut<T>(self, all: Vec<T>) -> (Vec<T>, Self) {
        let total = all.len();
        (all.into_iter().skip(self.offset).take(self.length).collect(), Self { total, ..self })
    }

    fn end(&self) -> usize {
        self.offset.saturating_add(self.length)
    }

    fn position(&self) -> String {
        let all = self.total.counted(self.noun);
        if self.offset >= self.total && self.offset > 0 {
            return format!("This page is past the end of {all}");
        }
        if self.offset == 0 && self.total <= self.length {
            return all;
        }
        format!("{} to {} of {all}", (self.offset + 1).grouped(), self.end().min(self.total).grouped())
    }

    /// The text and the address of each.
    fn links(&self) -> Vec<(&'static str, String)> {
        let link = |offset: usize| format!("{}#{}", self.address.with(self.name, offset), self.name);
        let mut links = Vec::new();
        if self.offset > 0 {
            links.push(("Previous", link(self.offset.min(self.total).saturating_sub(self.length))));
        }
        if self.end() < self.total {
            links.push(("Next", link(self.end())));
        }
        links
    }
}

#[derive(Template)]
#[template(path = "pages/run_list.html")]
pub struct RunList<'a> {
    address: &'a Address,
    runs: Vec<ListedRun>,
    pub pager: Pager,
}

struct ListedRun {
    run: StoredRun,
    /// The one that was asked for, or else its first.
    failure: Option<FailureLine>,
    /// Where that leads: to its page, or for a flake, which has none, to its output.
    link: String,
    /// In the list of a test's runs: what the test did.
    result: Option<&'static str>,
}

impl ListedRun {
    fn new(view: &View, run: StoredRun, filter: &Filter) -> Result<Self, Refusal> {
        let history = view.history()?;
        let failure = history.failure_line(run.id, filter)?;
        let page = |failure: &FailureLine| view.address.under("/failures", &failure.fingerprint).to_string();
        let link = failure.as_ref().map(page).unwrap_or_default();
        let mut listed = Self { run, failure, link, result: None };
        let Some(test) = &filter.test else { return Ok(listed) };
        let is_flake = listed.failure.is_none() || history.has_passed_on_rerun(listed.run.id, test)?;
        listed.result = Some(if is_flake { "flaked" } else { "failed" });
        if listed.failure.is_none()
            && let Some(flake) = history.flake(listed.run.id, test)?.filter(|flake| !flake.guess)
        {
            let links = Links::of_run(&view.address, &listed.run);
            listed.link = links.line(&flake.file, &flake.line, &flake.test).unwrap_or(links.page.to_string());
            listed.failure = Some((&flake).into());
        }
        Ok(listed)
    }
}

impl<'a> RunList<'a> {
    pub fn new(view: &'a View, filter: &Filter) -> Result<Self, Refusal> {
        let pager = Pager::new(view, "offset", RUNS, "run")?;
        let listing = view.history()?.runs(filter, pager.offset, pager.length)?;
        let mut runs = Vec::new();
        for run in listing.runs {
            runs.push(ListedRun::new(view, run, filter)?);
        }
        Ok(Self { address: &view.address, runs, pager: pager.of(listing.total) })
    }
}

#[derive(Template)]
#[template(path = "pages/job_list.html")]
pub struct JobList<'a> {
    address: &'a Address,
    jobs: Vec<JobShare>,
    pager: Pager,
}

impl<'a> JobList<'a> {
    pub fn new(view: &'a View, all: Vec<JobShare>) -> Result<Self, Refusal> {
        let (jobs, pager) = Pager::new(view, "jobs_offset", JOBS, "job")?.cut(all);
        Ok(Self { address: &view.address, jobs, pager })
    }
}

#[derive(Template)]
#[template(path = "pages/failure_list.html")]
pub struct FailureRows<'a> {
    pub address: &'a Address,
    pub failures: Vec<ListedFailure>,
}
