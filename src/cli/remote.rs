//! `--server`: the client of another machine's `bugsig serve`.

use std::time::Duration;

use bugsig_app::history::record::Recorded;
use bugsig_app::operations::{self, Operation};
use bugsig_core::{Error, Report};
use bugsig_services::http::{Client, Credential, HttpError, Method, Placement, shown};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::args::variable;

const LARGEST_REPLY: u64 = 256 << 20;
/// A job sits out a server's restart, and should not wait long for one that is down.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// For the commands that have no `--timeout`. It is longer than the server's own limit on a request.
pub const PATIENT: Duration = Duration::from_secs(150);

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct ServerOption {
    /// Use the database of this `bugsig serve`, with the token in BUGSIG_TOKEN [env: BUGSIG_SERVER]
    #[arg(long, value_name = "URL", conflicts_with = "db")]
    server: Option<String>,
}

impl ServerOption {
    /// `names_db` tells that `--db` was given, which wins over the variable.
    pub fn client(&self, names_db: bool, timeout: Duration) -> Result<Option<ServerClient>, Error> {
        let address = self.server.clone().or_else(|| variable("BUGSIG_SERVER").filter(|_| !names_db));
        address.map(|address| ServerClient::new(&address, timeout)).transpose()
    }
}

pub struct ServerClient {
    base: Url,
    http: Client,
}

impl ServerClient {
    fn new(address: &str, timeout: Duration) -> Result<Self, Error> {
        let base = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let advice = "--server and BUGSIG_SERVER take an address such as https://bugs.example.com";
        let base = base.ok_or_else(|| Error::Invalid(advice.to_owned()))?;
        let mut http = Client::new(timeout);
        http.patience = PATIENCE;
        http.longest_wait = LONGEST_PAUSE;
        http.credential = variable("BUGSIG_TOKEN").map(|secret| Credential {
            origin: base.origin(),
            placement: Placement::BEARER,
            secret,
        });
        Ok(Self { base, http })
    }

    /// Each field of the request goes into the path if that names it, into the body if it is `R::BODY`, and
    /// otherwise into the query. A true `dry_run` adds `/dry-run` to the path. With the path `runs/{id}`,
    /// `{"id": "7", "dry_run": true}` is sent to `/api/v1/runs/7/dry-run`.
    ///
    /// A token that the server refuses is [`Error::Invalid`].
    pub fn ask<R: Operation<Response: DeserializeOwned>>(&self, request: &R) -> Result<R::Response, Error> {
        let Value::Object(mut fields) = json!(request) else { unreachable!("a request is a struct") };
        let mut path = Vec::new();
        for part in R::PATH.split('/') {
            let field = part.strip_prefix('{').and_then(|name| fields.remove(name.trim_matches(['*', '}'])));
            path.push(field.map_or(part.to_owned(), as_text));
        }
        if fields.remove("dry_run") == Some(true.into()) {
            path.push("dry-run".to_owned());
        }
        let body = R::BODY.and_then(|name| fields.remove(name));
        let mut url = self.url(&path);
        for (name, value) in fields {
            let values = match value {
                Value::Null => Vec::new(),
                Value::Array(items) => items,
                one => vec![one],
            };
            url.query_pairs_mut().extend_pairs(values.into_iter().map(|value| (&name, as_text(value))));
        }
        match R::METHOD {
            operations::Method::Get => self.send(Method::GET, &url, None),
            operations::Method::Delete => self.send(Method::DELETE, &url, None),
            operations::Method::Post => self.send(Method::POST, &url, Some(&body.unwrap_or_default())),
        }
    }

    pub fn add_report(&self, report: &Report) -> Result<Recorded, Error> {
        self.send(Method::POST, &self.url(&["runs".to_owned()]), Some(&json!(report)))
    }

    fn url(&self, path: &[String]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        }
        url.set_query(None);
        url
    }

    fn send<T: DeserializeOwned>(&self, method: Method, url: &Url, body: Option<&Value>) -> Result<T, Error> {
        let response = self.http.send(method, url, body);
        let bytes = response.and_then(|mut response| response.bytes(LARGEST_REPLY));
        let bytes = bytes.map_err(|error| explained(error, self.http.credential.is_some()))?;
        serde_json::from_slice(&bytes).map_err(|error| {
            Error::Remote(format!(
                "{} did not answer as this bugsig expects ({error}); check --server",
                shown(url)
            ))
        })
    }
}

fn as_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn explained(error: HttpError, has_token: bool) -> Error {
    let HttpError::Status { url, status, body } = &error else {
        return Error::Remote(format!("{error}; check --server, and that `bugsig serve` is running there"));
    };
    let reply: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    Error::Remote(match (status, reply["error"].as_str()) {
        (401, _) if has_token => {
            return Error::Invalid(format!(
                "{url} refused the token; put the server's token in BUGSIG_TOKEN"
            ));
        }
        (401, _) => format!("{url} asks for a token; put the server's token in BUGSIG_TOKEN"),
        (404 | 405, Some("Not Found" | "Method Not Allowed")) => {
            format!("{url} is unknown there; upgrade that bugsig")
        }
        (404, Some(message)) => return Error::NotFound(message.to_owned()),
        (_, Some(message)) => format!("the server says: {message}"),
        (_, None) => format!("{error}; check --server"),
    })
}
