//! A pull request, merge request or issue, on which a report keeps one comment.

use std::collections::BTreeSet;

use serde_json::Value;

use super::api_error::ApiError;
use super::login::Login;

pub struct Posted {
    pub id: u64,
    pub text: String,
}

impl Posted {
    /// GitHub's comments and GitLab's notes name these fields alike.
    pub fn read(comment: &Value) -> Option<Self> {
        Some(Self { id: comment["id"].as_u64()?, text: comment["body"].as_str()?.to_owned() })
    }
}

pub trait Discussion {
    /// Such as `example/shop#42`.
    fn name(&self) -> String;

    fn login(&self) -> &Login;

    /// The comment by the token's owner that starts with `marker`.
    fn find_comment(&self, marker: &str) -> Result<Option<Posted>, ApiError>;

    /// Replaces the earlier comment, or else adds one.
    fn write_comment(&self, earlier: Option<u64>, markdown: &str) -> Result<(), ApiError>;

    /// Removes none.
    fn add_labels(&self, labels: &BTreeSet<&str>) -> Result<(), ApiError>;
}

/// The hidden first line of the comment that goes by this name, and is about runs of this origin.
pub fn marker(name: &str, origin: Option<&str>) -> String {
    let words: Vec<String> = [name].into_iter().chain(origin).map(plain).collect();
    format!("<!-- bugsig:{} -->", words.join(" "))
}

fn plain(text: &str) -> String {
    text.chars().take(100).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}
