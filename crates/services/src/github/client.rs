//! Requests about one repository, on GitHub or GitHub Enterprise.

use bugsig_core::Error;
use bugsig_exports::fields;
use serde_json::Value;
use url::Url;

use super::replies::READ_ACTIONS;
use crate::api::Api;
use crate::api_error::{ApiError, Refusal};
use crate::http::{Client, Download, UNSTATED_WAIT, shown};
use crate::login::{Login, address_in};

pub const TOKEN: &str = "GITHUB_TOKEN";
pub const WEB: &str = "https://github.com";
pub const API: &str = "https://api.github.com";
/// The errors of GraphQL that asking again does not cure: a token's limits, and a server without the field.
const LASTING_ERRORS: [&str; 4] = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "undefinedField"];

/// Of the quota, this much is kept for the rerun, the comment and its labels.
const RESERVED_REQUESTS: u64 = 8;

#[derive(Clone)]
pub struct Repository {
    pub api: Api,
    pub owner: String,
    pub name: String,
}

/// The GitHub that the token is for: the origin of its pages, and the address of its API.
pub fn own_site() -> Result<(String, Url), Error> {
    let server = address_in("GITHUB_SERVER_URL")?;
    let web = server.map_or(WEB.to_owned(), |url| url.origin().ascii_serialization());
    let api = match address_in("GITHUB_API_URL")? {
        Some(api) => api,
        None => usual_api(&web)?,
    };
    Ok((web, api))
}

fn usual_api(web: &str) -> Result<Url, Error> {
    let api = if web == WEB || web.ends_with(".ghe.com") {
        web.replace("://", "://api.")
    } else {
        format!("{web}/api/v3")
    };
    Url::parse(&api).map_err(|error| Error::Invalid(format!("GITHUB_SERVER_URL is no address: {error}")))
}

/// The two parts of `OWNER/REPO`.
pub fn owner_and_name(text: &str) -> Option<(&str, &str)> {
    text.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name))
}

fn is_name(name: &str) -> bool {
    !name.trim_matches('.').is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Repository {
    pub fn new(api: Api, full_name: &str) -> Result<Self, Error> {
        let Some((owner, name)) = owner_and_name(full_name) else {
            return Err(Error::Invalid("name the repository as OWNER/REPO".to_owned()));
        };
        Ok(Self { api, owner: owner.to_owned(), name: name.to_owned() })
    }

    /// A repository on the GitHub that the token is for.
    pub fn on_own_site(client: &Client, full_name: &str, user_input: &'static str) -> Result<Self, Error> {
        Self::new(Api::new(client, own_site()?.1, Login::from_environment(TOKEN), user_input)?, full_name)
    }

    /// The repository that a link is about.
    pub fn of_link(client: &Client, link: &Url, full_name: &str) -> Result<Self, Error> {
        let (web, api) = own_site()?;
        let origin = link.origin().ascii_serialization().replace("://www.", "://");
        if origin == web || link.origin() == api.origin() {
            return Self::on_own_site(client, full_name, "the link");
        }
        if origin != WEB {
            return Err(Error::Invalid(format!(
                "{} looks like GitHub Actions on another host than {web}; if it is yours, set \
                 GITHUB_SERVER_URL={origin} and {TOKEN}",
                shown(link)
            )));
        }
        let login =
            Login::from_environment(TOKEN).withheld(&format!("if GITHUB_SERVER_URL is {WEB} or unset"));
        Self::new(Api::new(client, usual_api(WEB)?, login, "the link")?, full_name)
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.owner, self.name)
    }

    /// `path` follows `/repos/OWNER/REPO/`.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut segments = vec!["repos", &self.owner, &self.name];
        segments.extend(path.split('/'));
        self.api.url(&segments, query)
    }

    /// For a request that matters less than the rerun and the comment.
    pub fn claim_request(&self) -> Result<(), ApiError> {
        if self.api.client.claim_request(RESERVED_REQUESTS) {
            return Ok(());
        }
        let message = "GitHub's hourly quota of requests is nearly used up; scan it again later";
        Err(ApiError::new(Refusal::Throttled, message.to_owned()))
    }

    /// A log or an artifact.
    pub fn download(&self, path: &str) -> Result<Download, ApiError> {
        self.claim_request()?;
        self.api.download(&self.url(path, &[])).map_err(|error| error.needing(READ_ACTIONS))
    }

    /// The `data` of a query. GraphQL reports its errors, throttling too, in a reply with status 200.
    pub fn graphql(&self, request: &Value) -> Result<Value, ApiError> {
        let mut url = self.api.url(&["graphql"], &[]);
        url.set_path(&url.path().replace("/api/v3/", "/api/"));
        let mut attempts = 0;
        loop {
            attempts += 1;
            let reply = self.api.post(&url, request)?;
            let Some(error) = fields::items(&reply.json["errors"]).iter().find(|error| !is_lasting(error))
            else {
                return Ok(reply.json["data"].clone());
            };
            let is_throttled = error["type"].as_str().is_some_and(|kind| kind.starts_with("RATE_LIMIT"));
            match reply.requested_wait {
                Some(wait) if wait <= self.api.client.longest_wait && attempts < self.api.client.attempts => {
                    std::thread::sleep(wait);
                }
                wait if is_throttled => {
                    let seconds = wait.unwrap_or(UNSTATED_WAIT).as_secs();
                    let message = format!("{} is throttling requests; try again in {seconds} s", shown(&url));
                    return Err(ApiError::new(Refusal::Throttled, message));
                }
                _ => {
                    let message = format!("{} failed: {}", shown(&url), fields::text(&error["message"]));
                    return Err(ApiError::new(Refusal::Unavailable, message));
                }
            }
        }
    }
}

fn is_lasting(error: &Value) -> bool {
    let kind = error["type"].as_str().or(error["extensions"]["code"].as_str()).unwrap_or_default();
    LASTING_ERRORS.contains(&kind) || fields::text(&error["message"]).contains("doesn't exist on type")
}
