//! GitLab's pipelines as its docs and source describe them, for the project group/shop.

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::{TOKEN, body, file_host, paged, redirect_to_file};
use crate::support::Sandbox;
use crate::support::stand_in::{Reply, Request, Server};

#[derive(Default)]
pub struct State {
    /// As the API gives them, with their `trace`. Pipeline 42 is of merge request 7, 50 is its child, and the
    /// others are of `main`.
    pub jobs: Vec<Value>,
    pub archives: Vec<(u64, Vec<u8>)>,
    pub test_report: Value,
    pub notes: Vec<Value>,
    pub is_read_only: bool,
    /// The status of the job in pipeline 42 that starts its child, if that is not `success`.
    pub trigger: Option<&'static str>,
}

pub struct GitLab {
    pub server: Server,
    pub files: Server,
    state: Arc<Mutex<State>>,
}

impl GitLab {
    /// Takes the name, status and trace of each job of pipeline 42.
    pub fn start(jobs: &[(&str, &str, &str)]) -> Self {
        let (state, files) = (Arc::new(Mutex::new(State::default())), file_host());
        let (shared, file_host) = (state.clone(), files.url.clone());
        let server = Server::start(move |request| shared.lock().unwrap().answer(request, &file_host));
        let gitlab = Self { server, files, state };
        gitlab.add_pipeline(42, jobs);
        gitlab
    }

    pub fn add_pipeline(&self, pipeline: u64, jobs: &[(&str, &str, &str)]) {
        let started = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(60 - pipeline as i64);
        let mut state = self.state();
        for (name, status, text) in jobs {
            let (id, has_failed) = (100 + state.jobs.len(), *status == "failed");
            let end = if has_failed { "ERROR: Job failed: exit code 1" } else { "Job succeeded" };
            state.jobs.push(json!({
                "id": id, "name": name, "status": status, "stage": "test", "allow_failure": false, "started_at": started,
                "failure_reason": has_failed.then_some("script_failure"), "pipeline": {"id": pipeline, "project_id": 1},
                "web_url": self.link(&format!("jobs/{id}")),
                "trace": format!("section_start:1:step_script\r\x1b[0K$ make\n{text}section_end:2:step_script\r\x1b[0K{end}\n"),
            }));
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn link(&self, path: &str) -> String {
        format!("{}/group/shop/-/{path}", self.server.url)
    }

    pub fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.env = vec![("GITLAB_TOKEN", TOKEN.to_owned()), ("CI_SERVER_URL", self.server.url.clone())];
        sandbox
    }
}

impl State {
    fn answer(&mut self, request: &Request, file_host: &str) -> Reply {
        let path = request.path.trim_start_matches("/api/v4/").trim_start_matches("projects/group/shop/");
        let parts: Vec<&str> = path.split('/').collect();
        let id: u64 = parts.get(1).and_then(|id| id.parse().ok()).unwrap_or(0);
        let job = self.jobs.iter().find(|job| job["id"] == id).cloned().unwrap_or_default();
        match (request.method.as_str(), &parts[..]) {
            _ if request.header("private-token") != Some(TOKEN) => {
                Reply::json(401, json!({"message": "401 Unauthorized"}))
            }
            ("POST" | "PUT", _) if self.is_read_only => {
                Reply::json(403, json!({"error": "insufficient_scope"}))
            }
            ("GET", ["user"]) => Reply::json(200, json!({"id": 5})),
            ("GET", ["pipelines"]) => {
                let ids = (1..50).rev().filter(|id| !self.jobs_of(*id).is_empty());
                let mut all: Vec<Value> = ids.map(|id| self.pipeline(id)).collect();
                all.retain(|pipeline| {
                    request.parameter("ref").is_none_or(|wanted| pipeline["ref"] == wanted)
                });
                paged(request, all, |page| page)
            }
            ("GET", ["pipelines", _]) if !self.jobs_of(id).is_empty() => Reply::json(200, self.pipeline(id)),
            ("GET", ["pipelines", _, "jobs"]) => {
                assert_eq!(request.parameter("include_retried"), Some("true"));
                paged(request, self.jobs_of(id), |page| page)
            }
            ("GET", ["pipelines", _, "bridges"]) => {
                let child = json!({"id": 50, "project_id": 1});
                let bridge = json!({"status": self.trigger.unwrap_or("success"), "pipeline": {"project_id": 1}, "downstream_pipeline": child});
                Reply::json(
                    200,
                    if id == 42 {
                        json!([bridge, {"status": "skipped", "downstream_pipeline": null}])
                    } else {
                        json!([])
                    },
                )
            }
            ("GET", ["pipelines", _, "test_report"]) => Reply::json(200, self.test_report.clone()),
            ("GET", ["jobs", _]) if job.is_object() => Reply::json(200, job),
            ("GET", ["jobs", _, "trace"]) => Reply::new(200, job["trace"].as_str().unwrap()),
            ("GET", ["jobs", _, "artifacts"]) if self.archives.iter().any(|(own, _)| *own == id) => {
                redirect_to_file(file_host, &self.archives.iter().find(|(own, _)| *own == id).unwrap().1)
            }
            ("POST", ["jobs", _, "retry"]) => {
                let mut next = job;
                (next["id"], next["status"]) = (json!(100 + self.jobs.len()), json!("pending"));
                next["web_url"] = Value::Null;
                self.jobs.push(next.clone());
                Reply::json(201, next)
            }
            ("GET", ["merge_requests"]) => Reply::json(200, json!([])),
            ("GET", ["merge_requests", "7"]) => Reply::json(
                200,
                json!({"source_branch": "fix", "target_branch": "main", "head_pipeline": {"sha": "c42"}}),
            ),
            ("GET", ["merge_requests", "7", "notes"]) => paged(request, self.notes.clone(), |page| page),
            ("POST", ["merge_requests", "7", "notes"]) => {
                self.notes.push(
                    json!({"id": self.notes.len(), "body": body(request)["body"], "author": {"id": 5}}),
                );
                Reply::json(201, json!({}))
            }
            ("PUT", ["merge_requests", "7", "notes", note]) => {
                self.notes[note.parse::<usize>().unwrap()]["body"] = body(request)["body"].clone();
                Reply::json(200, json!({}))
            }
            ("PUT", ["merge_requests", "7"]) => Reply::json(200, json!({})),
            _ => Reply::json(404, json!({"message": "404 Not found"})),
        }
    }

    /// Newest first.
    fn jobs_of(&self, pipeline: u64) -> Vec<Value> {
        self.jobs.iter().rev().filter(|job| job["pipeline"]["id"] == pipeline).cloned().collect()
    }

    fn pipeline(&self, id: u64) -> Value {
        let jobs = self.jobs_of(id);
        let status = ["running", "pending", "canceled", "failed"]
            .into_iter()
            .find(|own| jobs.iter().any(|job| job["status"] == *own));
        let reference = if id == 42 { "refs/merge-requests/7/head" } else { "main" };
        json!({"id": id, "status": status.unwrap_or("success"), "ref": reference, "sha": format!("c{id}")})
    }
}
