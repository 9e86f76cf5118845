//! GitHub Actions as it is documented and reported to behave, for the repository example/shop.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::{TOKEN, body, file_host, page_of, redirect_to_file};
use crate::support::Sandbox;
use crate::support::stand_in::{Reply, Request, Server};

/// Run 42 is of this commit, in pull request 7 from a fork. Other runs are of `main`.
pub const COMMIT: &str = "1111111111111111111111111111111111111111";

#[derive(Clone)]
pub struct Job {
    pub id: u64,
    pub run: u64,
    pub attempt: u64,
    /// The attempt in which it really ran, if this is a copy.
    ran_in: u64,
    pub name: String,
    pub conclusion: Option<&'static str>,
    pub log: String,
    /// When it started, from the start of its attempt, and how long it took.
    pub minutes: (u64, u64),
    pub annotation: Option<&'static str>,
    /// In place of the one usual step.
    pub steps: Option<Value>,
}

pub struct Artifact {
    pub name: &'static str,
    pub run: u64,
    /// `None` once it has expired.
    pub content: Option<Vec<u8>>,
    pub size: usize,
}

impl Artifact {
    pub fn new(name: &'static str, run: u64, content: Vec<u8>) -> Self {
        Self { name, run, size: content.len(), content: Some(content) }
    }
}

pub type Hook = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

pub struct State {
    pub jobs: Vec<Job>,
    /// Fields that replace those of a run.
    pub runs: HashMap<u64, Value>,
    pub page_size: usize,
    pub requests_left: u64,
    /// Their ids count from 0.
    pub artifacts: Vec<Artifact>,
    deleted_artifacts: Vec<usize>,
    pub comments: Vec<Value>,
    pub head_commit: &'static str,
    /// Whether a rerun has passed by the next request.
    pub reruns_pass_at_once: bool,
    /// It may answer in GitHub's place.
    pub hook: Hook,
}

pub struct GitHub {
    pub server: Server,
    pub files: Server,
    state: Arc<Mutex<State>>,
}

impl GitHub {
    /// Takes the name, conclusion and log of each job of run 42.
    pub fn start(jobs: &[(&str, &'static str, &str)]) -> Self {
        let state = Arc::new(Mutex::new(State {
            jobs: Vec::new(),
            runs: HashMap::new(),
            page_size: 2,
            requests_left: 1000,
            artifacts: Vec::new(),
            deleted_artifacts: Vec::new(),
            comments: Vec::new(),
            head_commit: COMMIT,
            reruns_pass_at_once: false,
            hook: Box::new(|_| None),
        }));
        let files = file_host();
        let (shared, file_host) = (state.clone(), files.url.clone());
        let server = Server::start(move |request| shared.lock().unwrap().answer(request, &file_host));
        let github = Self { server, files, state };
        github.add_run(42, jobs);
        github
    }

    pub fn add_run(&self, run: u64, jobs: &[(&str, &'static str, &str)]) {
        let mut state = self.state();
        for (name, conclusion, text) in jobs {
            let mut log = format!("##[group]Run make\nmake\n##[endgroup]\n{text}");
            if *conclusion == "failure" {
                log += "##[error]Process completed with exit code 1.\n";
            }
            let log = log.lines().map(|line| format!("2026-12-20T10:01:00.0000000Z {line}\n")).collect();
            let (id, name) = (100 + state.jobs.len() as u64, name.to_string());
            let conclusion = Some(*conclusion).filter(|conclusion| *conclusion != "running");
            state.jobs.push(Job {
                id,
                run,
                attempt: 1,
                ran_in: 1,
                name,
                conclusion,
                log,
                minutes: (0, 9),
                annotation: None,
                steps: None,
            });
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Answers the requests whose path ends so with an error.
    pub fn refuse(&self, method: &'static str, end: &'static str, status: u16, message: &'static str) {
        self.state().hook = Box::new(move |request| {
            (request.method == method && request.path.ends_with(end)).then(|| error(status, message))
        });
    }

    pub fn link(&self, path: &str) -> String {
        format!("{}/example/shop/actions/{path}", self.server.url)
    }

    pub fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.env = vec![
            ("GITHUB_SERVER_URL", self.server.url.clone()),
            ("GITHUB_API_URL", format!("{}/api/v3", self.server.url)),
            ("GITHUB_TOKEN", TOKEN.to_owned()),
        ];
        sandbox
    }

    /// The names of the jobs that have run again, in order.
    pub fn rerun_jobs(&self) -> Vec<String> {
        let state = self.state();
        let again = state.jobs.iter().filter(|job| job.attempt > 1 && job.ran_in == job.attempt);
        again.map(|job| job.name.clone()).collect()
    }

    /// Those since it was last asked, which count against the quota.
    pub fn take_request_count(&self) -> u64 {
        1000 - std::mem::replace(&mut self.state().requests_left, 1000)
    }

    pub fn only_comment(&self) -> String {
        let state = self.state();
        assert_eq!(state.comments.len(), 1);
        state.comments[0]["body"].as_str().unwrap().to_owned()
    }
}

fn error(status: u16, message: &str) -> Reply {
    Reply::json(status, json!({"message": message}))
}

impl State {
    pub fn finish_reruns(&mut self, conclusion: &'static str) {
        for job in self.jobs.iter_mut().filter(|job| job.conclusion.is_none() && job.attempt > 1) {
            job.conclusion = Some(conclusion);
        }
    }

    fn answer(&mut self, request: &Request, file_host: &str) -> Reply {
        if let Some(reply) = (self.hook)(request) {
            return reply;
        }
        if let Some(id) = request.path.strip_prefix("/blobs/") {
            return Reply::new(200, self.artifacts[id.parse::<usize>().unwrap()].content.clone().unwrap());
        }
        if self.requests_left == 0 {
            return error(403, "API rate limit exceeded").header("x-ratelimit-remaining", 0);
        }
        self.requests_left -= 1;
        self.route(request, file_host).header("x-ratelimit-remaining", self.requests_left)
    }

    fn route(&mut self, request: &Request, file_host: &str) -> Reply {
        if self.reruns_pass_at_once {
            self.finish_reruns("success");
        }
        let is_known = request.header("authorization") == Some(&format!("Bearer {TOKEN}"));
        let path = request.path.trim_start_matches("/api/v3/").trim_start_matches("repos/example/shop/");
        let parts: Vec<&str> = path.trim_start_matches("actions/").split('/').collect();
        let id: u64 = parts.get(1).and_then(|id| id.parse().ok()).unwrap_or(0);
        let host = format!("http://{}", request.headers["host"]);
        match (request.method.as_str(), &parts[..]) {
            ("GET", ["jobs", _, "logs"]) if !is_known => error(403, "Must have admin rights to Repository."),
            ("POST" | "PATCH" | "DELETE", _) if !is_known => error(401, "Requires authentication"),
            ("GET", ["user"]) => error(403, "Resource not accessible by integration"),
            ("GET", ["runs", _]) if id >= 900 || self.attempt(id) > 0 => {
                Reply::json(200, self.run(id, &host))
            }
            ("GET", ["workflows", "5"]) => Reply::json(200, json!({"id": 5, "name": "CI"})),
            ("GET", ["workflows", "bugsig.yml", "runs"]) => Reply::json(
                200,
                json!({"workflow_runs": Vec::from_iter((902..1000).rev().map(|id| json!({"id": id})))}),
            ),
            ("GET", ["workflows", "5" | "ci.yml", "runs"]) => self.list_runs(request, &host),
            ("GET", ["runs", _, "jobs"]) => self.list_jobs(request, id, self.attempt(id), &host),
            ("GET", ["jobs", _, "logs"]) => redirect_to_file(file_host, self.job(id).log.as_bytes()),
            ("GET", ["check-runs", _, "annotations"]) => {
                let messages = self.job(id).annotation.into_iter();
                Reply::json(
                    200,
                    messages.map(|text| json!({"annotation_level": "failure", "message": text})).collect(),
                )
            }
            ("GET", ["runs", _, "artifacts"]) => page_of(
                self.page_size,
                request,
                self.artifacts(|own| own.run == id),
                |page| json!({"artifacts": page}),
            ),
            ("GET", ["artifacts"]) => {
                let named = self.artifacts(|own| Some(own.name) == request.parameter("name"));
                Reply::json(200, json!({"artifacts": named}))
            }
            ("GET", ["artifacts", _, "zip"]) => match &self.artifacts[id as usize].content {
                Some(content) if content.starts_with(b"<html") => Reply::new(302, "")
                    .header("location", format!("{file_host}/page.html?content=3c68746d6c3e")),
                Some(_) => Reply::new(302, "").header("location", format!("{host}/blobs/{id}")),
                None => error(410, "Artifact has expired"),
            },
            ("DELETE", ["artifacts", _]) => {
                self.deleted_artifacts.push(id as usize);
                Reply::new(204, "")
            }
            ("POST", ["runs", _, "rerun-failed-jobs"]) => {
                self.rerun(id, |job| job.conclusion != Some("success"))
            }
            ("POST", ["jobs", _, "rerun"]) => self.rerun(self.job(id).run, |job| job.id == id),
            ("GET", ["pulls"]) => Reply::json(200, self.pulls(request.parameter("head"))),
            ("GET", ["issues", "7", "comments"]) => {
                page_of(self.page_size, request, self.comments.clone(), |page| page)
            }
            ("POST", ["issues", "7", "comments"]) => {
                let id = self.comments.len();
                self.comments.push(json!({"id": id, "body": body(request)["body"], "user": {"type": "Bot"}}));
                Reply::json(201, json!({"id": id}))
            }
            ("PATCH", ["issues", "comments", id]) => {
                self.comments[id.parse::<usize>().unwrap()]["body"] = body(request)["body"].clone();
                Reply::json(200, json!({}))
            }
            ("POST", ["issues", "7", "labels"]) => Reply::json(200, json!([])),
            _ => error(404, "Not Found"),
        }
    }

    fn job(&self, id: u64) -> &Job {
        self.jobs.iter().find(|job| job.id == id).unwrap()
    }

    fn attempt(&self, run: u64) -> u64 {
        self.jobs.iter().filter(|job| job.run == run).map(|job| job.attempt).max().unwrap_or(0)
    }

    fn is_running(&self, run: u64) -> bool {
        self.jobs.iter().any(|job| job.run == run && job.conclusion.is_none())
    }

    /// Runs from 900 up are the triage workflow's.
    fn run(&self, id: u64, host: &str) -> Value {
        let own = json!({"id": 1, "full_name": "example/shop", "owner": {"login": "example"}});
        let latest = || self.jobs.iter().filter(|job| (job.run, job.attempt) == (id, self.attempt(id)));
        let has = |conclusion: &&str| latest().any(|job| job.conclusion == Some(conclusion));
        let conclusion =
            ["failure", "cancelled", "success"].into_iter().find(has).filter(|_| !self.is_running(id));
        let mut run = json!({
            "conclusion": conclusion, "display_title": "Fix the cart", "run_started_at": time(id, self.attempt(id), 0),
            "id": id, "name": "CI", "workflow_id": 5, "event": "push", "head_branch": "main", "head_sha": format!("{id:040}"),
            "status": if self.is_running(id) { "in_progress" } else { "completed" }, "run_attempt": self.attempt(id),
            "html_url": format!("{host}/example/shop/actions/runs/{id}"), "created_at": time(id, 1, 0),
            "repository": own, "head_repository": own,
            // Somebody's fork wants to pull this branch.
            "pull_requests": [{"number": 3, "head": {"ref": "main", "sha": format!("{id:040}")}, "base": {"ref": "x", "repo": {"id": 8}}}],
        });
        if id == 42 {
            run["head_repository"] = json!({"id": 9, "full_name": "fork/shop", "owner": {"login": "fork"}});
            (run["event"], run["pull_requests"]) = (json!("pull_request"), json!([]));
            (run["head_branch"], run["head_sha"]) = (json!("fix"), json!(COMMIT));
        } else if id >= 900 {
            (run["event"], run["workflow_id"]) = (json!("workflow_run"), json!(6));
            run["path"] = json!(".github/workflows/bugsig.yml");
        }
        for (name, value) in self.runs.get(&id).and_then(Value::as_object).into_iter().flatten() {
            run[name] = value.clone();
        }
        run
    }

    fn list_runs(&self, request: &Request, host: &str) -> Reply {
        let ids: std::collections::BTreeSet<u64> = self.jobs.iter().map(|job| job.run).collect();
        let mut runs: Vec<Value> = ids.iter().rev().map(|id| self.run(*id, host)).collect();
        for (parameter, field) in [("status", "status"), ("branch", "head_branch"), ("event", "event")] {
            runs.retain(|run| request.parameter(parameter).is_none_or(|wanted| run[field] == wanted));
        }
        page_of(self.page_size, request, runs, |page| json!({"workflow_runs": page}))
    }

    fn list_jobs(&self, request: &Request, run: u64, attempt: u64, host: &str) -> Reply {
        let mut listed = Vec::new();
        for job in self.jobs.iter().filter(|job| job.run == run) {
            if job.attempt == attempt || request.parameter("filter") == Some("all") {
                let step = job.conclusion.filter(|_| job.annotation.is_none());
                listed.push(json!({
                    "id": job.id, "name": job.name, "conclusion": job.conclusion, "run_attempt": job.attempt,
                    "html_url": format!("{host}/example/shop/actions/runs/{run}/job/{}", job.id),
                    "started_at": time(run, job.ran_in, job.minutes.0),
                    "completed_at": time(run, job.ran_in, job.minutes.0 + job.minutes.1),
                    "steps": job.steps.clone().unwrap_or(json!([{"name": "Build and test", "conclusion": step}])),
                }));
            }
        }
        page_of(self.page_size, request, listed, |page| json!({"jobs": page}))
    }

    fn artifacts(&self, is_listed: impl Fn(&Artifact) -> bool) -> Vec<Value> {
        let listed = self.artifacts.iter().enumerate();
        let listed =
            listed.filter(|(id, artifact)| is_listed(artifact) && !self.deleted_artifacts.contains(id));
        let described = listed.map(|(id, own)| {
            json!({
                "id": id, "name": own.name, "expired": own.content.is_none(), "size_in_bytes": own.size,
                "created_at": time(own.run, 1, 5), "workflow_run": {"id": own.run, "repository_id": 1, "head_repository_id": 1},
            })
        });
        described.collect()
    }

    /// A new attempt has a copy of every job that does not run again.
    fn rerun(&mut self, run: u64, is_chosen: impl Fn(&Job) -> bool) -> Reply {
        let attempt = self.attempt(run);
        let current: Vec<Job> =
            self.jobs.iter().filter(|job| (job.run, job.attempt) == (run, attempt)).cloned().collect();
        if self.is_running(run) {
            return error(403, "The workflow run containing this job is already running");
        }
        if !current.iter().any(&is_chosen) {
            return error(403, "Only jobs from the current attempt can be re-run");
        }
        for job in current {
            let mut next = Job { id: 100 + self.jobs.len() as u64, attempt: attempt + 1, ..job.clone() };
            if is_chosen(&job) {
                (next.conclusion, next.ran_in) = (None, attempt + 1);
            }
            self.jobs.push(next);
        }
        Reply::new(201, "")
    }

    fn pulls(&self, head: Option<&str>) -> Value {
        if head != Some("fork:fix") {
            return json!([]);
        }
        json!([
            {"number": 2, "state": "closed", "head": {"sha": "0"}, "base": {"ref": "old"},
             "created_at": "2020-01-01T00:00:00Z", "closed_at": "2020-01-02T00:00:00Z"},
            {"number": 7, "state": "open", "head": {"sha": self.head_commit}, "base": {"ref": "main"},
             "created_at": "2021-01-01T00:00:00Z"},
        ])
    }
}

/// Runs start an hour apart, in the last days, and attempts ten minutes apart.
fn time(run: u64, attempt: u64, minute: u64) -> String {
    let midnight = jiff::Timestamp::now().as_second() / 86400 * 86400;
    let minutes = (60 * run + 10 * attempt + minute) as i64;
    jiff::Timestamp::from_second(midnight - 3 * 86400 + 60 * minutes).unwrap().to_string()
}
