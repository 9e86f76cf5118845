//! The form that chooses which runs a page is about.

use askama::Template;
use axum::http::StatusCode;
use bugsig_app::operations::RunSelection;
use bugsig_app::{Choices, Filter, Snapshot};
use bugsig_core::text::words::closest;
use jiff::{SignedDuration, Timestamp};

use super::address::{Address, DEFAULT_SINCE, given, is_paging};
use super::view::View;
use super::wording::{Moment, brief, without_flags};
use crate::reply::{Refusal, Reply};

/// With no period chosen, a page starts on the day of the run that is this far from the newest.
const RUNS_BY_DEFAULT: usize = 20_000;
const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
const MOST_CHOICES: usize = 500;
const ALL_TIME: &str = "all";
const PERIODS: [(&str, &str); 5] =
    [("24h", "24 hours"), ("7d", "7 days"), ("30d", "30 days"), ("90d", "90 days"), (ALL_TIME, "All")];
/// Links set these. They have no field, and show as tags that remove them.
const TAGS: [(&str, &str); 8] = [
    ("run", "Run"),
    ("workflow", "Workflow"),
    ("change", "Change"),
    ("signature", "Signature"),
    ("fingerprint", "Failure"),
    ("test", "Test"),
    ("label", "Label"),
    ("silent", "No failure found"),
];

/// A page's own field, beside job, branch and period.
pub struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub input: Input,
}

pub enum Input {
    Search,
    Text,
    Checkbox,
    /// The value and the text of each. The first is the default.
    Choice(&'static [(&'static str, &'static str)]),
}

#[derive(Template)]
#[template(path = "pages/filters.html")]
pub struct FilterForm<'a> {
    address: &'a Address,
    fields: &'a [Field],
    projects: Vec<String>,
    jobs: Vec<String>,
    branches: Vec<String>,
    /// Whether any run is recorded.
    pub has_history: bool,
}

impl FilterForm<'_> {
    fn is_field(&self, name: &str) -> bool {
        ["project", "job", "branch", "since"].contains(&name)
            || self.fields.iter().any(|field| field.name == name)
    }

    /// On the page of one failure or signature, the form is far from the top.
    fn anchor(&self) -> &'static str {
        if self.address.path.matches('/').count() > 1 { "#filters" } else { "" }
    }

    fn hidden(&self) -> Vec<&(String, String)> {
        let is_kept = |name: &str| !self.is_field(name) && !is_paging(name) && name != "done";
        self.address.pairs.iter().filter(|(name, _)| is_kept(name)).collect()
    }

    /// The text and the address of each, and whether it is the chosen one.
    fn periods(&self) -> Vec<(&'static str, Address, bool)> {
        let chosen = given(self.address.since()).unwrap_or(ALL_TIME.to_owned());
        PERIODS
            .map(|(value, text)| {
                (text, self.address.filtered("since", value).with(DEFAULT_SINCE, ""), value == chosen)
            })
            .into()
    }

    /// The text of each, and the address without it.
    fn tags(&self) -> Vec<(String, Address)> {
        let mut tags = Vec::new();
        for (name, label) in TAGS.into_iter().filter(|(name, _)| !self.is_field(name)) {
            match self.address.get(name) {
                "" => {}
                "true" => tags.push((label.to_owned(), self.address.filtered(name, ""))),
                value => tags.push((format!("{label}: {}", brief(value)), self.address.filtered(name, ""))),
            }
        }
        tags
    }

    /// A project, job or branch that was probably meant, and its address.
    fn correction(&self) -> Option<(&str, Address)> {
        for (name, choices) in [("project", &self.projects), ("job", &self.jobs), ("branch", &self.branches)]
        {
            if let Some(typed) = given(self.address.get(name))
                && !typed.contains('*')
                && !choices.contains(&typed)
                && let Some(meant) = closest(&typed, choices.iter().map(String::as_str))
            {
                return Some((meant, self.address.filtered(name, meant)));
            }
        }
        None
    }
}

#[derive(Template)]
#[template(path = "pages/bad_filter.html")]
struct BadFilter<'a> {
    title: &'a str,
    form: &'a FilterForm<'a>,
    message: &'a str,
}

impl View<'_> {
    /// Draws a page of the runs that the address selects. If the address is wrong, the form says what is.
    pub fn filtered(
        &self,
        title: &str,
        fields: &[Field],
        draw: impl FnOnce(&View, &Filter, &FilterForm) -> Reply,
    ) -> Reply {
        let history = self.history()?;
        let view = self.since_by_default(|| latest_runs(history))?;
        let Choices { projects, jobs, branches } = history.choices(MOST_CHOICES)?;
        let has_history = history.has_runs()?;
        let form = FilterForm { address: &view.address, fields, projects, jobs, branches, has_history };
        match filter_of(&view.address).and_then(|filter| draw(&view, &filter, &form)) {
            Err(Refusal { status: StatusCode::BAD_REQUEST, message }) => view.page_with(
                StatusCode::BAD_REQUEST,
                title,
                BadFilter { title, form: &form, message: &without_flags(&message) },
            ),
            reply => reply,
        }
    }

    pub fn since_by_default(&self, since: impl FnOnce() -> Result<String, Refusal>) -> Result<Self, Refusal> {
        let address = match (self.address.get("since"), self.address.get(DEFAULT_SINCE)) {
            ("", "") => self.address.with(DEFAULT_SINCE, since()?),
            ("", _) => self.address.clone(),
            _ => self.address.with(DEFAULT_SINCE, ""),
        };
        Ok(self.at(address))
    }
}

/// Empty, for all runs, unless the history is long.
fn latest_runs(history: &Snapshot) -> Result<String, Refusal> {
    let oldest = history.nth_run(&Filter::default(), RUNS_BY_DEFAULT)?;
    Ok(oldest.map(|run| run.started.day()).unwrap_or_default())
}

/// The last seven days, or if those have no runs, the last seven that have.
pub fn latest_week(history: &Snapshot, address: &Address) -> Result<String, Refusal> {
    let start = history.start_of_latest_week(&filter_of(address).unwrap_or_default())?;
    let is_up_to_now = Timestamp::now().duration_since(start) < WEEK + SignedDuration::from_hours(1);
    Ok(if is_up_to_now { "7d".to_owned() } else { start.day() })
}

pub fn filter_of(address: &Address) -> Result<Filter, Refusal> {
    let mut fields = serde_json::Map::new();
    for (name, text) in &address.with("since", address.since()).pairs {
        fields.extend(given(text).map(|text| (name.to_owned(), text.into())));
    }
    let runs: RunSelection = serde_json::from_value(fields.into()).map_err(Refusal::bad_request)?;
    let verdict = given(address.get("verdict")).map(|word| serde_json::from_value(word.into())).transpose();
    Ok(Filter {
        verdict: verdict.map_err(|error| Refusal::bad_request(format!("`verdict`: {error}")))?,
        is_silent: address.has("silent", "true"),
        label: given(address.get("label")),
        signature: given(address.get("signature")),
        fingerprint: given(address.get("fingerprint")),
        test: given(address.get("test")),
        ..runs.filter()
    })
}
