//! Puts a report on a merge request.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::client::{Project, WRITE_SCOPE, without_quick_actions};
use crate::api::FULL_PAGES;
use crate::api_error::{ApiError, if_offered};
use crate::discussion::{Discussion, Posted};
use crate::http::Method;
use crate::login::Login;

pub struct MergeRequest {
    pub project: Project,
    pub number: u64,
}

impl MergeRequest {
    fn write(&self, method: Method, path: &str, body: &Value) -> Result<(), ApiError> {
        let url = self.project.url(&format!("merge_requests/{}{path}", self.number), &[]);
        self.project.api.send(method, &url, Some(body)).map_err(|error| error.needing(WRITE_SCOPE))
    }
}

impl Discussion for MergeRequest {
    fn name(&self) -> String {
        format!("{}!{}", self.project.path, self.number)
    }

    fn login(&self) -> &Login {
        &self.project.api.login
    }

    fn find_comment(&self, marker: &str) -> Result<Option<Posted>, ApiError> {
        let api = &self.project.api;
        let url = self.project.url(&format!("merge_requests/{}/notes", self.number), &[FULL_PAGES]);
        let mut marked: Vec<Value> = api.list(url, "").map_err(|error| error.needing(WRITE_SCOPE))?;
        marked.retain(|note| note["body"].as_str().is_some_and(|body| body.starts_with(marker)));
        if marked.is_empty() {
            return Ok(None);
        }
        // Anyone can write the marker, so the author must be the token's owner too.
        let user: Value = if_offered(api.get_as(&api.url(&["api", "v4", "user"], &[])))?;
        marked.retain(|note| user["id"].is_null() || note["author"]["id"] == user["id"]);
        Ok(marked.first().and_then(Posted::read))
    }

    fn write_comment(&self, earlier: Option<u64>, markdown: &str) -> Result<(), ApiError> {
        let body = json!({"body": without_quick_actions(markdown)});
        match earlier {
            Some(id) => self.write(Method::PUT, &format!("/notes/{id}"), &body),
            None => self.write(Method::POST, "/notes", &body),
        }
    }

    fn add_labels(&self, labels: &BTreeSet<&str>) -> Result<(), ApiError> {
        let labels: Vec<String> = labels.iter().map(|label| label.replace(',', " ")).collect();
        self.write(Method::PUT, "", &json!({"add_labels": labels.join(",")}))
    }
}
