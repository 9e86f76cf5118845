//! What a team is told: by a webhook, and of a pull request.

use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::served::Served;
use crate::support::stand_in::{Reply, Server};
use crate::support::{Sandbox, assert_has, column, eventually};

const FENCE: &str = "fatal: the ledger lost its fence <!channel> @here\n";
const FINE: &str = "all is well\n";

struct Team {
    sandbox: Sandbox,
    runs: i64,
}

impl Team {
    fn new() -> Self {
        Self { sandbox: Sandbox::new(), runs: 0 }
    }

    fn record(&mut self, log: &str, facts: &str) -> Value {
        self.runs += 1;
        let (run, result) = (self.runs, if log == FINE { "passed" } else { "failed" });
        let started = Timestamp::now().as_second() - 3600 + 60 * run;
        let facts = format!(
            "job=unit branch=main result={result} commit=c{run} started={started} \
             url=https://github.com/example/shop/actions/runs/{run} {facts}"
        );
        let facts = Vec::from_iter(facts.split_whitespace().map(|fact| format!("--fact={fact}")));
        let folder = self.sandbox.folder(&[("build.log", log)]);
        let command = ["scan", &folder, "--record"].into_iter().chain(facts.iter().map(String::as_str));
        self.sandbox.json(&Vec::from_iter(command))
    }

    /// All that two servers send.
    fn notices(&self) -> Value {
        let hook = Server::start(|_| Reply::new(200, "ok"));
        let servers = [(); 2].map(|()| Served::start(&self.sandbox, &["--notify", &hook.url]));
        wait_until_sent(&servers[0]);
        received(&hook)
    }
}

fn wait_until_sent(server: &Served) {
    eventually(|| server.get("/metrics").body.contains("bugsig_waiting_notices 0"));
}

fn received(hook: &Server) -> Value {
    hook.requests().iter().map(|request| serde_json::from_str::<Value>(&request.body).unwrap()).collect()
}

#[test]
fn jobs_that_break_alike_are_told_once_and_so_is_their_repair() {
    let mut team = Team::new();
    for log in [FINE, FENCE, FENCE, FINE] {
        for job in ["job=unit", "job=lint", "job=docs"] {
            team.record(log, job);
        }
    }
    let notices = team.notices();
    assert_eq!(column(&notices, "event"), json!(["broken", "repaired"]));
    let text = notices[0]["text"].as_str().unwrap();
    for part in ["lint", "lost its fence &lt;!channel&gt;", "First bad commit: `c4`", "/compare/c1...c4"] {
        assert_has(text, part);
    }
    assert!(!text.contains("@here") && !notices.to_string().contains("<!"));
    assert_eq!(notices[1]["jobs"].as_array().unwrap().len(), 3);
}

#[test]
fn a_known_flake_an_old_run_a_change_and_an_abort_break_nothing() {
    let mut team = Team::new();
    team.record(FENCE, "job=old started=2026-03-02T10:00:00Z");
    team.record(FENCE, "job=fork change=7");
    team.record(FENCE, "job=slow result=aborted");
    team.record("npm error code ECONNRESET\n", "");
    team.record(FINE, "commit=c4");
    for commit in ["commit=one", "commit=two"] {
        team.record("fatal: the till was busy\n", &format!("change=8 {commit}"));
        team.record(FINE, &format!("change=8 {commit}"));
    }
    team.record("fatal: the till was busy\n", "");
    let notices = team.notices();
    assert_eq!(column(&notices, "event"), json!(["flaky"]));
    assert_has(notices[0]["text"].as_str().unwrap(), "the till was busy");
}

#[test]
fn a_matrix_is_repaired_only_when_all_its_legs_pass() {
    let mut team = Team::new();
    for (run, legs) in (1..).zip([&[FINE, FINE][..], &[FENCE], &[FINE, FENCE], &[FINE, FENCE]]) {
        for leg in legs {
            team.record(leg, &format!("commit=m{run} url=https://ci.example.com/{run}"));
        }
    }
    assert_eq!(column(&team.notices(), "event"), json!(["broken"]));
}

#[test]
fn a_bug_that_came_back_and_a_quarantine_s_end_are_told_once() {
    let mut team = Team::new();
    let bug = r#"{"id": "SHOP-7", "title": "Fence", "status": "closed", "resolution": "fixed", "closed": "2026-03-01T00:00:00Z"}"#;
    team.sandbox.write("bugs.jsonl", bug).ok(&["bugs", "import", "bugs.jsonl"]);
    let report = team.record(FENCE, "change=1");
    let fingerprint = report["failures"][0]["fingerprint"].as_str().unwrap();
    team.sandbox.ok(&[
        "history",
        "label",
        fingerprint,
        "--bug=SHOP-7",
        "--quarantine=2d",
        "--owner=@shop/books",
    ]);
    team.record(FENCE, "change=2");
    team.record(FENCE, "change=3");
    let notices = team.notices();
    assert_eq!(column(&notices, "event"), json!(["regression", "quarantine-ending"]));
    assert_has(notices[1]["text"].as_str().unwrap(), "Owner: @shop/books");
    assert_eq!(team.notices(), json!([]));
}

#[test]
fn a_notice_outlasts_a_webhook_that_is_down_and_a_restart() {
    let mut team = Team::new();
    team.record(FENCE, "");
    let is_up = Arc::new(AtomicBool::new(false));
    let switch = is_up.clone();
    let hook =
        Server::start(move |_| Reply::new(if switch.load(Ordering::Relaxed) { 200 } else { 500 }, "s3cret"));
    let address = format!("{}/s3cret", hook.url);
    let mut first =
        team.sandbox.command(&["serve", "--listen=127.0.0.1:0", "--notify", &address]).spawn().unwrap();
    let mut log = BufReader::new(first.stderr.take().unwrap()).lines().map(Result::unwrap);
    let warning = log.find(|line| line.contains("notices are waiting")).unwrap();
    assert!(warning.contains("HTTP 500") && !warning.contains("s3cret"), "{warning}");
    first.kill().unwrap();
    first.wait().unwrap();

    is_up.store(true, Ordering::Relaxed);
    let second = Served::start(&team.sandbox, &["--notify", &address]);
    wait_until_sent(&second);
    assert_eq!(column(&received(&hook), "event"), json!(["broken", "broken"]));
    assert_has(&second.get("/metrics").body, "bugsig_broken_jobs 1");
}

#[test]
fn each_break_is_told_with_its_own_commits() {
    let mut team = Team::new();
    let till = "fatal: the till has no drawer\n";
    for log in [FINE, "npm error code ECONNRESET\n", FENCE, till] {
        team.record(log, "");
    }
    for run in ["2", "3", "4"] {
        team.sandbox.ok(&["history", "remove", run]);
    }
    team.record(till, "");
    let notices = team.notices();
    assert_eq!(column(&notices, "first_bad"), json!(["c3", "c4", "c5"]));
    assert_eq!(column(&notices, "last_good"), json!(["c1", "c1", "c1"]));
}

#[test]
fn a_pull_request_is_judged_by_its_latest_commit_and_not_cleared_by_its_own_flake() {
    let mut team = Team::new();
    team.record(FINE, "");
    team.record(FINE, "change=7 base=main commit=old");
    team.record(FENCE, "change=7 base=main commit=new");
    team.record(FINE, "change=7 base=main commit=old attempt=2");
    team.record(FINE, "branch=gift commit=new");
    let served = Served::start(&team.sandbox, &[]);
    assert_has(&served.get("/changes/7").body, "Did I break this? Probably<");
    team.record(FINE, "change=7 base=main commit=new attempt=2");
    assert_has(&served.get("/changes/7").body, "Did I break this? No");
    team.record(FENCE, "change=7 base=main commit=newer");
    assert_has(&served.get("/changes/7").body, "Did I break this? Cannot tell");
}
