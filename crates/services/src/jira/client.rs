//! Requests to one Jira, whose edition shows in its first reply.

use std::cell::Cell;

use bugsig_exports::fields;
use serde_json::Value;
use url::Url;

use crate::api::{Api, MOST_PAGES};
use crate::api_error::{ApiError, Refusal};

const PAGE_SIZE: (&str, &str) = ("maxResults", "100");

#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    Cloud,
    DataCenter,
}

/// Where a page of a search starts. Cloud goes by a token, and Data Center by a count.
#[derive(Default)]
pub struct PageStart {
    pub token: Option<String>,
    pub count: u64,
}

pub struct Jira {
    pub api: Api,
    edition: Cell<Option<Edition>>,
}

impl Jira {
    pub fn new(api: Api) -> Self {
        Self { api, edition: Cell::new(None) }
    }

    /// It is known once a search has been made or an issue fetched.
    pub fn edition(&self) -> Edition {
        self.edition.get().unwrap_or(Edition::Cloud)
    }

    pub fn url(&self, path: &[&str], query: &[(&str, &str)]) -> Url {
        let version = if self.edition() == Edition::Cloud { "3" } else { "2" };
        self.api.url(&[&["rest", "api", version], path].concat(), query)
    }

    pub fn search(&self, jql: &str, fields: &str, start: &PageStart) -> Result<Value, ApiError> {
        let query = [("jql", jql), ("fields", fields), PAGE_SIZE];
        if let Some(edition) = self.edition.get() {
            return self.search_as(edition, &query, start);
        }
        // Data Center answers Cloud's address with 404, with its login page, or in its own way.
        match self.search_as(Edition::Cloud, &query, start) {
            Ok(reply) if reply["startAt"].is_u64() => self.search_as(Edition::DataCenter, &query, start),
            Err(first) if !first.may_pass() && first.refusal != Refusal::Rejected => {
                let second = self.search_as(Edition::DataCenter, &query, start);
                second.map_err(|second| if second.is_missing() { first } else { second })
            }
            reply => reply,
        }
    }

    fn search_as(
        &self,
        edition: Edition,
        query: &[(&str, &str)],
        start: &PageStart,
    ) -> Result<Value, ApiError> {
        let mut url = match edition {
            Edition::Cloud => self.api.url(&["rest", "api", "3", "search", "jql"], query),
            Edition::DataCenter => self.api.url(&["rest", "api", "2", "search"], query),
        };
        match (edition, &start.token) {
            (Edition::Cloud, None) => {}
            (Edition::Cloud, Some(token)) => _ = url.query_pairs_mut().append_pair("nextPageToken", token),
            (Edition::DataCenter, _) => {
                _ = url.query_pairs_mut().append_pair("startAt", &start.count.to_string())
            }
        }
        let reply = self.api.get(&url)?;
        self.edition.set(Some(edition));
        Ok(reply.json)
    }

    /// Cloud takes an expired token for no token, and then finds no issues. It does refuse to say who that is.
    pub fn check_token(&self) -> Result<(), ApiError> {
        match self.api.login.has_token().then(|| self.api.get(&self.url(&["myself"], &[]))) {
            // A token with scopes is valid even if they do not cover this request.
            Some(Err(error)) if !error.is_missing() && !error.to_string().contains("scope") => Err(error),
            _ => Ok(()),
        }
    }

    pub fn issue(&self, key: &str, fields: &str) -> Result<Value, ApiError> {
        let fetched = self.api.get_as(&self.url(&["issue", key], &[("fields", fields)]));
        match fetched {
            Err(first) if !first.may_pass() && self.edition.get().is_none() => {
                self.edition.set(Some(Edition::DataCenter));
                self.issue(key, fields).map_err(|second| if second.is_missing() { first } else { second })
            }
            fetched => fetched,
        }
    }

    pub fn comments(&self, key: &str) -> Result<Vec<Value>, ApiError> {
        let mut comments = Vec::new();
        for _ in 0..MOST_PAGES {
            let start = comments.len().to_string();
            let reply =
                self.api.get(&self.url(&["issue", key, "comment"], &[("startAt", &start), PAGE_SIZE]))?;
            let page = fields::items(&reply.json["comments"]);
            comments.extend_from_slice(page);
            if comments.len() as u64 >= self.total(&reply.json)? || page.is_empty() {
                return Ok(comments);
            }
        }
        Err(self.api.malformed("its pages of comments never end"))
    }

    pub fn total(&self, reply: &Value) -> Result<u64, ApiError> {
        reply["total"].as_u64().ok_or_else(|| self.api.malformed("it has no `total`"))
    }
}
