//! Stand-ins for the calls with which bugs are listed, filed, commented on and reopened.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::stand_in::{Reply, Request, Server};

pub const TOKEN: &str = "made-up-token-1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    GitHub,
    GitLab,
    JiraCloud,
    JiraDataCenter,
    Bugzilla,
}

pub const KINDS: [Kind; 5] =
    [Kind::GitHub, Kind::GitLab, Kind::JiraCloud, Kind::JiraDataCenter, Kind::Bugzilla];

#[derive(Clone, Default)]
pub struct Issue {
    pub title: String,
    pub body: Value,
    pub comments: Vec<Value>,
    pub closed: Option<&'static str>,
    /// The request that filed it.
    pub request: Value,
}

#[derive(Default)]
pub struct State {
    /// Their numbers count from 1.
    pub issues: Vec<Issue>,
    /// The next write takes effect, and a gateway answers in the tracker's place.
    pub loses_next_reply: bool,
    /// The write with this number, from 1, has no effect and gets this status.
    pub refused_write: Option<(usize, u16)>,
    pub search_lags: bool,
    pub writes: usize,
}

pub struct Tracker {
    pub kind: Kind,
    pub server: Server,
    state: Arc<Mutex<State>>,
}

impl Tracker {
    pub fn start(kind: Kind) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        Self {
            kind,
            server: Server::start(move |request| shared.lock().unwrap().answer(kind, request)),
            state,
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The tracker's name, the project, and a query for its bugs.
    fn names(&self) -> [&'static str; 3] {
        match self.kind {
            Kind::GitHub => ["github", "tea/pot", "tea/pot"],
            Kind::GitLab => ["gitlab", "tea/pot", "tea/pot"],
            Kind::JiraCloud | Kind::JiraDataCenter => ["jira", "TEA", "project = TEA"],
            Kind::Bugzilla => ["bugzilla", "Tea", "product=Tea"],
        }
    }

    pub fn file_args<'a>(&'a self, fingerprint: &'a str, more: &[&'a str]) -> Vec<&'a str> {
        let [name, project, _] = self.names();
        [&["bugs", "file", fingerprint, name, "--url", &self.server.url, "--project", project], more].concat()
    }

    pub fn sync(&self, sandbox: &Sandbox) {
        let [name, _, query] = self.names();
        sandbox.ok(&["bugs", "sync", name, "--url", &self.server.url, "--query", query]);
    }
}

impl State {
    fn answer(&mut self, kind: Kind, request: &Request) -> Reply {
        let is_write = request.method != "GET";
        let token = match kind {
            Kind::GitLab => request.header("private-token"),
            Kind::Bugzilla => request.parameter("Bugzilla_api_key"),
            _ => request.header("authorization").and_then(|value| value.strip_prefix("Bearer ")),
        };
        if is_write && token != Some(TOKEN) {
            return Reply::json(401, json!({"message": "Log in"}));
        }
        self.writes += usize::from(is_write);
        if let Some((_, status)) = self.refused_write.filter(|(number, _)| is_write && *number == self.writes)
        {
            return Reply::json(status, json!({"message": "Not now"}));
        }
        let parts: Vec<&str> = request.path.split('/').skip(1).collect();
        let call = Call {
            method: &request.method,
            host: format!("http://{}", request.headers["host"]),
            body: serde_json::from_str(&request.body).unwrap_or_default(),
            request,
        };
        let reply = match (kind, &parts[..]) {
            (Kind::GitHub, ["repos", "tea", "pot", "issues", rest @ ..]) => self.github(&call, rest),
            (Kind::GitLab, ["api", "v4", "projects", "tea", "pot", "issues", rest @ ..]) => {
                self.gitlab(&call, rest)
            }
            (Kind::JiraCloud, ["rest", "api", "3", rest @ ..]) => self.jira(&call, rest, true),
            (Kind::JiraDataCenter, ["rest", "api", "2", rest @ ..]) => self.jira(&call, rest, false),
            (Kind::Bugzilla, ["rest", rest @ ..]) => self.bugzilla(&call, rest),
            _ => None,
        };
        match reply {
            _ if is_write && std::mem::take(&mut self.loses_next_reply) => Reply::new(504, "Gateway Timeout"),
            Some(Value::Null) => Reply::new(204, ""),
            Some(json) if request.method == "POST" && request.path.contains("/repos/") => {
                Reply::json(201, json)
            }
            Some(json) => Reply::json(200, json),
            None => Reply::json(404, json!({"message": "Not Found"})),
        }
    }

    fn issue(&mut self, number: &str) -> &mut Issue {
        &mut self.issues[number.trim_start_matches("TEA-").parse::<usize>().unwrap() - 1]
    }

    fn add(&mut self, call: &Call, title: &Value, body: &Value) -> usize {
        let title = title.as_str().unwrap().to_owned();
        self.issues.push(Issue { title, body: body.clone(), request: call.body.clone(), ..Issue::default() });
        self.issues.len()
    }

    fn all(&self, describe: impl Fn(usize, &Issue) -> Value) -> Vec<Value> {
        let listed = (1..).zip(&self.issues).filter(|_| !self.search_lags);
        listed.map(|(number, issue)| describe(number, issue)).collect()
    }

    fn github(&mut self, call: &Call, path: &[&str]) -> Option<Value> {
        let describe = |number: usize, issue: &Issue| {
            json!({
                "number": number, "title": issue.title, "body": issue.body, "comments": issue.comments.len(),
                "html_url": format!("https://github.com/tea/pot/issues/{number}"), "updated_at": updated(issue),
                "state": issue.closed.map_or("open", |_| "closed"), "closed_at": issue.closed,
                "state_reason": issue.closed.map(|_| "completed"),
            })
        };
        self.like_github(call, path, "body", describe, json!({"state": "open"}))
    }

    fn gitlab(&mut self, call: &Call, path: &[&str]) -> Option<Value> {
        let describe = |number: usize, issue: &Issue| {
            json!({
                "iid": number, "title": issue.title, "description": issue.body, "updated_at": updated(issue),
                "web_url": format!("{}/tea/pot/-/issues/{number}", call.host),
                "state": issue.closed.map_or("opened", |_| "closed"), "closed_at": issue.closed,
            })
        };
        self.like_github(call, path, "description", describe, json!({"state_event": "reopen"}))
    }

    fn like_github(
        &mut self,
        call: &Call,
        path: &[&str],
        text_field: &str,
        describe: impl Fn(usize, &Issue) -> Value,
        reopening: Value,
    ) -> Option<Value> {
        Some(match (call.method, path) {
            ("GET", []) => self.all(describe).into(),
            ("POST", []) => {
                let number = self.add(call, &call.body["title"], &call.body[text_field]);
                describe(number, &self.issues[number - 1])
            }
            ("GET", [number]) => describe(number.parse().unwrap(), self.issue(number)),
            ("PATCH" | "PUT", [number]) if call.body == reopening => {
                self.issue(number).closed = None;
                json!({})
            }
            ("GET", [number, _]) => comments(self.issue(number), "body"),
            ("POST", [number, _]) => {
                self.issue(number).comments.push(call.body["body"].clone());
                json!({})
            }
            _ => return None,
        })
    }

    fn jira(&mut self, call: &Call, path: &[&str], is_cloud: bool) -> Option<Value> {
        let describe = |number: usize, issue: &Issue| {
            json!({"key": format!("TEA-{number}"), "fields": {
                "summary": issue.title, "description": issue.body, "updated": updated(issue), "resolutiondate": issue.closed,
                "resolution": issue.closed.map(|_| json!({"name": "Fixed"})),
                "status": {"name": issue.closed.map_or("Open", |_| "Done")},
            }})
        };
        let text = call.body.pointer("/fields/description").unwrap_or(&call.body["body"]);
        assert!(text.is_null() || is_cloud == (text["type"] == "doc"));
        Some(match (call.method, path) {
            ("GET", ["search", ..]) => {
                json!({"issues": self.all(describe), "total": self.all(describe).len()})
            }
            ("POST", ["issue"]) => {
                json!({"key": format!("TEA-{}", self.add(call, &call.body["fields"]["summary"], text))})
            }
            ("GET", ["issue", key]) => describe(1, self.issue(key)),
            ("GET", ["issue", key, "comment"]) => {
                json!({"total": self.issue(key).comments.len(), "comments": comments(self.issue(key), "body")})
            }
            ("POST", ["issue", key, "comment"]) => {
                self.issue(key).comments.push(text.clone());
                json!({})
            }
            ("GET", ["issue", _, "transitions"]) => json!({"transitions": [
                {"id": "1", "name": "Archive", "to": {"name": "Archived", "statusCategory": {"key": "done"}}},
                {"id": "2", "name": "Start", "to": {"name": "Doing", "statusCategory": {"key": "indeterminate"}}},
                {"id": "3", "name": "Rouvrir", "to": {"name": "Ouvert", "statusCategory": {"key": "new"}}},
            ]}),
            ("POST", ["issue", key, "transitions"]) if call.body["transition"]["id"] == "3" => {
                self.issue(key).closed = None;
                Value::Null
            }
            _ => return None,
        })
    }

    fn bugzilla(&mut self, call: &Call, path: &[&str]) -> Option<Value> {
        let describe = |number: usize, issue: &Issue| {
            json!({
                "id": number, "summary": issue.title, "last_change_time": updated(issue),
                "status": issue.closed.map_or("NEW", |_| "RESOLVED"), "resolution": issue.closed.map_or("", |_| "FIXED"),
            })
        };
        Some(match (call.method, path) {
            ("GET", ["product"]) => json!({"products": [{
                "components": [{"name": "Lid"}, {"name": "Old", "is_active": false}], "versions": [{"name": "1.0"}],
            }]}),
            ("GET", ["bug"]) if call.request.parameter("v1").is_some() => json!({"bugs": []}),
            ("GET", ["bug"]) => json!({"bugs": self.all(describe)}),
            ("POST", ["bug"]) => {
                json!({"id": self.add(call, &call.body["summary"], &call.body["description"])})
            }
            ("GET", ["bug", number]) => json!({"bugs": [describe(1, self.issue(number))]}),
            ("GET", ["bug", number, "comment"]) => {
                let mut issue = self.issue(number).clone();
                issue.comments.insert(0, issue.body.clone());
                json!({"bugs": {*number: {"comments": comments(&issue, "text")}}})
            }
            // This site has no status CONFIRMED.
            ("PUT", ["bug", number]) if call.body["status"] == "NEW" => {
                self.issue(number).closed = None;
                self.issue(number).comments.push(call.body["comment"]["body"].clone());
                json!({})
            }
            _ => return None,
        })
    }
}

struct Call<'a> {
    request: &'a Request,
    method: &'a str,
    host: String,
    body: Value,
}

fn updated(issue: &Issue) -> &str {
    issue.closed.unwrap_or("2026-01-01T00:00:00Z")
}

fn comments(issue: &Issue, field: &str) -> Value {
    issue.comments.iter().map(|text| json!({field: text})).collect()
}
