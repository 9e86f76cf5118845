//! A page's address. All that a reader has chosen is in it, so that a link or a bookmark shows the same page.

use std::fmt;

use axum::http::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::form_urlencoded;

use crate::reply::Refusal;

/// These follow the reader from page to page.
const SCOPE: [&str; 6] = ["since", "project", "workflow", "job", "branch", "change"];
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

    pub fn scope(&self) -> Vec<(String, String)> {
        self.pairs.iter().filter(|(name, _)| SCOPE.contains(&name.as_str())).cloned().collect()
    }

    /// The page of one thing, such as `/runs/7`.
    pub fn under(&self, folder: &str, id: impl ToString) -> Self {
        self.to(&format!("{folder}/{}", utf8_percent_encode(&id.to_string(), RESERVED)))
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
