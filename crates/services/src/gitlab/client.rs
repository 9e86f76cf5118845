//! Requests about one project, on any GitLab.

use bugsig_core::Error;
use url::Url;

use crate::api::Api;
use crate::http::{Client, Placement};
use crate::login::{Login, address_in};

pub const TOKEN: &str = "GITLAB_TOKEN";
pub const READ_SCOPE: &str = "the scope `read_api`";
pub const RETRY_RIGHTS: &str = "the scope `api`, and on a protected branch a role that may push or merge there, \
                                which is usually Maintainer";
pub const WRITE_SCOPE: &str = "the scope `api` and the role Developer, and a moved project its new path";

#[derive(Clone)]
pub struct Project {
    /// Its base is the site's address, without `/api/v4`.
    pub api: Api,
    /// `GROUP/PROJECT`, or the project's number.
    pub path: String,
}

/// The GitLab that the token is for.
pub fn own_site() -> Result<Url, Error> {
    match address_in("GITLAB_URL")?.or(address_in("CI_SERVER_URL")?) {
        Some(site) => Ok(site),
        None => Url::parse("https://gitlab.com").map_err(|error| Error::Invalid(error.to_string())),
    }
}

pub fn is_project_path(text: &str) -> bool {
    text.split('/').all(|name| {
        !name.trim_matches('.').is_empty()
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
    })
}

impl Project {
    pub fn new(mut api: Api, path: &str) -> Result<Self, Error> {
        if !is_project_path(path) {
            return Err(Error::Invalid("name the project as GROUP/PROJECT".to_owned()));
        }
        api.send_token_as(Placement::Header("private-token", ""));
        Ok(Self { api, path: path.to_owned() })
    }

    /// A project on the GitLab that the token is for.
    pub fn on_own_site(client: &Client, path: &str, user_input: &'static str) -> Result<Self, Error> {
        Self::new(Api::new(client, own_site()?, Login::from_environment(TOKEN), user_input)?, path)
    }

    /// The project that a link is about. `path` is the link's, up to `/-/`.
    pub fn of_link(client: &Client, link: &Url, path: &str) -> Result<Self, Error> {
        let site = own_site()?;
        if site.origin() == link.origin() {
            // GitLab may be served from a folder, which is no part of the project's path.
            let folder = format!("{}/", site.path().trim_matches('/'));
            return Self::on_own_site(client, path.strip_prefix(&folder).unwrap_or(path), "the link");
        }
        let origin = link.origin().ascii_serialization();
        let base = Url::parse(&origin).map_err(|error| Error::Invalid(error.to_string()))?;
        let login = Login::from_environment(TOKEN).withheld(&format!("if GITLAB_URL is {origin}"));
        Self::new(Api::new(client, base, login, "the link")?, path)
    }

    /// Another project of the same site.
    pub fn sibling(&self, number: u64) -> Self {
        Self { api: self.api.clone(), path: number.to_string() }
    }

    /// `path` follows `/api/v4/projects/ID/`.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut segments = vec!["api", "v4", "projects", &self.path];
        segments.extend(path.split('/'));
        self.api.url(&segments, query)
    }

    /// The page for people, where a reply does not name it.
    pub fn page(&self, path: &str) -> String {
        format!("{}/{}/-/{path}", self.api.base.as_str().trim_end_matches('/'), self.path)
    }
}

/// GitLab runs a line such as `/merge` as a command, with the token's rights. Its idea of where a code block ends
/// has differed from Markdown's, so no line at all may start with a slash. An invisible word joiner goes first.
pub fn without_quick_actions(markdown: &str) -> String {
    let mut lines = Vec::new();
    for line in markdown.replace('\r', "").split('\n') {
        let is_command = line.trim_start().starts_with('/');
        lines.push(if is_command { line.replacen('/', "\u{2060}/", 1) } else { line.to_owned() });
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_starts_with_a_slash() {
        let text = without_quick_actions("/merge\n```\n\r /close a/b\n```\nsee /tmp");
        assert_eq!(text, "\u{2060}/merge\n```\n \u{2060}/close a/b\n```\nsee /tmp");
    }
}
