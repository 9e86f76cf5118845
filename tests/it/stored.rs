//! What each release stored opens whole. Add a folder for a new release, and never edit an old one.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::served::Served;
use crate::support::stand_in::{Reply, Server};
use crate::support::{Sandbox, project};

fn releases() -> impl Iterator<Item = Sandbox> {
    project("tests/fixtures/stored").read_dir().unwrap().map(|release| {
        let sandbox = Sandbox::new();
        sandbox.copy(&release.unwrap().path(), ".");
        sandbox
    })
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// A later release may add fields.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, then)| assert_keeps(&now[key], then))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn signatures_load_and_pass_their_examples() {
    for sandbox in releases() {
        sandbox.ok(&["signature", "check", "signatures.yaml"]);
    }
}

#[test]
fn a_report_is_recorded_whole() {
    for sandbox in releases() {
        sandbox.ok(&["history", "add", "report.json"]);
        let mut report = Served::start(&sandbox, &[]).get("/api/v1/runs/1").json(200);
        report["run"]["source"] = json!("run");
        assert_keeps(&report, &stored(&sandbox, "report.json"));
    }
}

#[test]
fn a_database_keeps_its_bugs_runs_and_syncs() {
    for sandbox in releases() {
        let (packed, mut database) =
            (std::fs::File::open(sandbox.path("bugsig.sqlite.gz")).unwrap(), Vec::new());
        flate2::read::GzDecoder::new(packed).read_to_end(&mut database).unwrap();
        sandbox.write("db/bugsig.sqlite", database);
        let tracker = Server::start(|_| Reply::json(200, json!([])));
        let connection = rusqlite::Connection::open(sandbox.path("db/bugsig.sqlite")).unwrap();
        connection.execute("UPDATE syncs SET url = ?", [&tracker.url]).unwrap();
        drop(connection);

        let bugs =
            |lines: String| lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        assert_keeps(&bugs(sandbox.ok(&["bugs", "export"])), &bugs(sandbox.read("bugs.jsonl")));
        assert_eq!(sandbox.json(&["search", "frobnicator"])["bugs"][0]["id"], "X-2");
        assert_keeps(&sandbox.json(&["history", "list"]), &stored(&sandbox, "runs.json"));
        assert_eq!(sandbox.json(&["history", "stats"])["signatures"][0]["signature"], "pool-drained");
        assert_eq!(sandbox.json(&["history", "unknown"])["clusters"][0]["tests"], json!(["jobs end"]));
        assert_keeps(
            &Served::start(&sandbox, &[]).get("/api/v1/runs/1").json(200),
            &stored(&sandbox, "report.json"),
        );
        sandbox.ok(&["bugs", "sync"]);
        assert!(tracker.requests()[0].parameter("since").unwrap().starts_with("2026-02-01"));
    }
}
