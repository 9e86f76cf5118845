//! Search of the recorded logs.

use askama::Template;
use bugsig_app::history::search::{
    Case, Hit, MOST_CONTEXT, RunWithHits, RunsWithHits, Search, SearchPattern,
};
use bugsig_app::{Filter, StoredRun};
use bugsig_core::Options;
use bugsig_core::text::words::{inert, shortened};

use super::address::Address;
use super::chart::Chart;
use super::filters::{Field, FilterForm, Input};
use super::lists::{JobList, Pager};
use super::origin::Links;
use super::view::{View, Visit};
use super::wording::{Count, Moment, brief};
use crate::reply::{Refusal, Reply};

const RUNS: usize = 15;
const HITS: usize = 50;
const QUOTE_CHARACTERS: usize = 300;
const DEFAULT_CONTEXT: usize = 1;
const CONTEXTS: [(&str, &str); 4] = [("", "1 line"), ("0", "none"), ("3", "3 lines"), ("10", "10 lines")];
const FIELDS: [Field; 3] = [
    Field { name: "q", label: "Text", input: Input::Search },
    Field { name: "context", label: "Context", input: Input::Choice(&CONTEXTS) },
    Field { name: "regex", label: "It is a regex", input: Input::Checkbox },
];

#[derive(Template)]
#[template(path = "pages/search.html")]
struct SearchPage<'a> {
    address: &'a Address,
    form: &'a FilterForm<'a>,
    results: Option<Results<'a>>,
    /// In place of those, if the address names a run.
    one_run: Option<(RunWithHits, Pager)>,
}

struct Results<'a> {
    found: RunsWithHits,
    chart: Chart,
    jobs: JobList<'a>,
    pager: Pager,
}

impl SearchPage<'_> {
    fn link(&self, run: &StoredRun, hit: &Hit) -> String {
        Links::of_run(self.address, run).row(&hit.file, hit.line, hit.test.as_deref(), hit.row)
    }

    fn parts(&self, hit: &Hit) -> [String; 3] {
        bugsig_render::around(&hit.text, &hit.span, QUOTE_CHARACTERS).map(|part| inert(&part).into_owned())
    }

    fn context(&self, line: &str) -> String {
        inert(&shortened(line, QUOTE_CHARACTERS)).into_owned()
    }
}

pub async fn show(visit: Visit) -> Reply {
    visit
        .show_slowly(|view, options| {
            view.filtered("Search the logs", &FIELDS, |view, filter, form| draw(view, filter, form, &options))
        })
        .await
}

fn draw(view: &View, filter: &Filter, form: &FilterForm, options: &Options) -> Reply {
    let address = &view.address;
    let text = address.get("q");
    let empty = SearchPage { address, form, results: None, one_run: None };
    if text.trim().is_empty() {
        return view.page("Search the logs", empty);
    }
    let is_regex = address.has("regex", "true");
    let pattern =
        if is_regex { SearchPattern::new(text, false, Case::Smart) } else { SearchPattern::pasted(text) }?;
    let context = address.number("context")?.unwrap_or(DEFAULT_CONTEXT).min(MOST_CONTEXT);
    let search = Search { pattern: &pattern, filter, context, limit: 0 };
    if !address.get("run").is_empty() {
        return view
            .page(&brief(text), SearchPage { one_run: Some(in_one_run(view, &search, options)?), ..empty });
    }
    let pager = Pager::new(view, "offset", RUNS, "run")?;
    let mut found = view.history()?.search(&search, options, pager.offset, pager.length)?;
    let mut jobs = std::mem::take(&mut found.summary.jobs);
    jobs.retain(|job| job.matched > 0);
    let results = Results {
        chart: Chart::of_runs("Runs that match", &found.calendar, &found.trend),
        jobs: JobList::new(view, jobs)?,
        pager: pager.of(found.summary.matched),
        found,
    };
    view.page(&brief(text), SearchPage { results: Some(results), ..empty })
}

fn in_one_run(view: &View, search: &Search, options: &Options) -> Result<(RunWithHits, Pager), Refusal> {
    let history = view.history()?;
    let pager = Pager::new(view, "offset", HITS, "matching line")?;
    let search = Search { limit: pager.offset.saturating_add(pager.length), ..*search };
    let mut found = history.search_run(&search, options, history.run(view.address.get("run"))?)?;
    found.hits.drain(..pager.offset.min(found.hits.len()));
    let pager = pager.of(found.lines);
    Ok((found, pager))
}
