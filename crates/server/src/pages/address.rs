//! A page's address. All that a reader has chosen is in it, so that a link or a bookmark shows the same page.

use std::fmt;

use axum::http::Uri;
use bugsig_app::StoredRun;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::form_urlencoded;

use crate::reply::Refusal;

/// These follow the reader from page to page.
const SCOPE: [&str; 7] = ["since", DEFAULT_SINCE, "project", "workflow", "job", "branch", "change"];
/// The period of a page for which the reader chose none. Its links keep that, so that the counts agree.
pub const DEFAULT_SINCE: &str = "period";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone, Default)]
pub struct Address {
    pub path: String,
    pub pairs: Vec<(String, String)>,
}

impl Address {
    /// An empty parameter counts as absent, as a form sends it.
    pub fn of(uri: &Uri) -> Self {
        let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned();
        Self { path: uri.path().to_owned(), pairs: pairs.filter(|(_, value)| !value.is_empty()).collect() }
    }

    pub fn get(&self, name: &str) -> &str {
        self.pairs.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.get(name) == value
    }

    pub fn number(&self, name: &str) -> Result<Option<usize>, Refusal> {
        match self.get(name).trim() {
            "" => Ok(None),
            text => {
                text.parse().map(Some).map_err(|_| Refusal::bad_request(format!("`{name}` must be a number")))
            }
        }
    }

    /// An empty value removes the parameter.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut address = self.clone();
        address.pairs.retain(|(own, _)| own != name);
        let value = value.to_string();
        if !value.is_empty() {
            address.pairs.push((name.to_owned(), value));
        }
        address
    }

    /// With another filter, every list starts again at its first page.
    pub fn filtered(&self, name: &str, value: impl ToString) -> Self {
        let mut address = self.with(name, value);
        address.pairs.retain(|(own, _)| !is_paging(own));
        address
    }

    /// Another page, for the same period, jobs and branch.
    pub fn to(&self, path: &str) -> Self {
        Self { path: path.to_owned(), pairs: self.scope() }
    }

    /// Another page, with only what the reader has chosen.
    pub fn afresh(&self, path: &str) -> Self {
        self.to(path).with(DEFAULT_SINCE, "")
    }

    /// Empty for all time.
    pub fn since(&self) -> &str {
        let since = [self.get("since"), self.get(DEFAULT_SINCE)]
            .into_iter()
            .map(str::trim)
            .find(|own| !own.is_empty());
        since.filter(|since| !since.eq_ignore_ascii_case("all")).unwrap_or_default()
    }

    pub fn scope(&self) -> Vec<(String, String)> {
        self.pairs.iter().filter(|(name, _)| SCOPE.contains(&name.as_str())).cloned().collect()
    }

    /// The page of one thing, such as `/runs/7`.
    pub fn under(&self, folder: &str, id: impl ToString) -> Self {
        self.to(&format!("{folder}/{}", utf8_percent_encode(&id.to_string(), RESERVED)))
    }

    /// The page of the pull request that a run is of.
    pub fn of_change(&self, run: &StoredRun) -> Self {
        let page = Self::default().under("/changes", run.change.as_deref().unwrap_or_default());
        page.with("project", run.job.project.as_deref().unwrap_or_default())
    }

    /// A page below this one, such as `/runs/7/log`.
    pub fn join(&self, name: &str) -> Self {
        self.to(&format!("{}/{name}", self.path))
    }
}

pub fn is_paging(name: &str) -> bool {
    name.ends_with("offset")
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish();
        write!(formatter, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })
    }
}

/// A form sends an empty field for what was not given.
pub fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
