//! Puts a report on a pull request or an issue.

use std::collections::BTreeSet;

use bugsig_core::text::words::shortened;
use serde_json::{Value, json};

use super::client::Repository;
use crate::api::FULL_PAGES;
use crate::api_error::{ApiError, Refusal};
use crate::discussion::{Discussion, Posted};
use crate::http::Method;
use crate::login::Login;

const LABEL_CHARACTERS: usize = 50;

pub struct PullRequest {
    pub repository: Repository,
    pub number: u64,
}

impl PullRequest {
    /// Anyone can write the marker, so the author must be the token's owner too.
    fn own_comment(&self, marker: &str) -> Result<Option<Posted>, ApiError> {
        let api = &self.repository.api;
        let url = self.repository.url(&format!("issues/{}/comments", self.number), &[FULL_PAGES]);
        let mut marked: Vec<Value> = api.list(url, "")?;
        marked.retain(|comment| comment["body"].as_str().is_some_and(|body| body.starts_with(marker)));
        if marked.is_empty() {
            return Ok(None);
        }
        // The token of a workflow or an app has no user, and its prefix spares the request that would tell so.
        let user = (!api.login.token_starts_with("ghs_")).then(|| api.get(&api.url(&["user"], &[])));
        match user {
            Some(Ok(user)) if user.json["login"].is_string() => {
                marked.retain(|comment| comment["user"]["login"] == user.json["login"]);
            }
            None | Some(Err(ApiError { refusal: Refusal::Denied, .. })) => {
                marked.retain(|comment| comment["user"]["type"] != "User");
            }
            _ => marked.sort_by_key(|comment| comment["user"]["type"] != "Bot"),
        }
        Ok(marked.first().and_then(Posted::read))
    }

    fn write(&self, method: Method, path: &str, body: &Value) -> Result<(), ApiError> {
        self.repository.api.send(method, &self.repository.url(&format!("issues/{path}"), &[]), Some(body))
    }
}

impl Discussion for PullRequest {
    fn name(&self) -> String {
        format!("{}#{}", self.repository.full_name(), self.number)
    }

    fn login(&self) -> &Login {
        &self.repository.api.login
    }

    fn find_comment(&self, marker: &str) -> Result<Option<Posted>, ApiError> {
        self.own_comment(marker).map_err(|error| error.needing("`pull-requests: write`"))
    }

    fn write_comment(&self, earlier: Option<u64>, markdown: &str) -> Result<(), ApiError> {
        let body = json!({"body": markdown});
        let written = match earlier {
            Some(id) => self.write(Method::PATCH, &format!("comments/{id}"), &body),
            None => self.write(Method::POST, &format!("{}/comments", self.number), &body),
        };
        written.map_err(|error| error.needing("`pull-requests: write`"))
    }

    fn add_labels(&self, labels: &BTreeSet<&str>) -> Result<(), ApiError> {
        let labels: BTreeSet<_> = labels.iter().map(|label| shortened(label, LABEL_CHARACTERS)).collect();
        self.write(Method::POST, &format!("{}/labels", self.number), &json!({"labels": labels}))
            .map_err(|error| error.needing("`pull-requests: write`, and `issues: write` for a new label"))
    }
}
