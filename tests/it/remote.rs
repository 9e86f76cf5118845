//! Runs given as links, against stand-ins for Cloud Storage and a web server.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::scan::signature;
use crate::support::served::Served;
use crate::support::stand_in::{Reply, Request, Server};
use crate::support::{Sandbox, assert_has, column, gzip};

const OBJECTS: [(&str, &str); 9] = [
    ("logs/job/100/artifacts/a b#1.log", "quota exceeded\n"),
    ("logs/job/100/build-log.txt", "quota exceeded\n"),
    ("logs/job/100/finished.json", r#"{"result": "FAILURE"}"#),
    ("logs/job/100/forbidden", ""),
    ("logs/job/1000/build-log.txt", "fine\n"),
    ("logs/job/1001/started.json", "{}"),
    ("logs/job/latest-build.txt", "1001"),
    ("logs/job/99/build-log.txt", "fine\n"),
    ("pr-logs/directory/job/5.txt", "gs://ci/logs/job/99\n"),
];

/// Lists two entries to a page.
fn storage(request: &Request) -> Reply {
    let Some(prefix) = request.parameter("prefix") else {
        return match OBJECTS.iter().find(|(name, _)| request.path == format!("/ci/{name}")) {
            Some((_, "")) => Reply::json(403, json!({"error": {"message": "Access denied"}})),
            Some((name, content)) if name.ends_with("log.txt") => {
                Reply::new(200, gzip(content)).header("content-encoding", "gzip")
            }
            Some((_, content)) => Reply::new(200, *content),
            None => Reply::new(404, ""),
        };
    };
    let folder = |name: &'static str| {
        name[prefix.len()..]
            .find('/')
            .filter(|_| request.parameter("delimiter").is_some())
            .map_or(name, |at| &name[..=prefix.len() + at])
    };
    let mut names: Vec<_> =
        OBJECTS.iter().filter(|(name, _)| name.starts_with(prefix)).map(|(name, _)| folder(name)).collect();
    names.dedup();
    let start: usize = request.parameter("pageToken").map_or(0, |token| token.parse().unwrap());
    let (prefixes, items): (Vec<&str>, Vec<&str>) =
        names.iter().skip(start).take(2).partition(|name| name.ends_with('/'));
    let items: Vec<_> = items.iter().map(|name| json!({"name": name})).collect();
    Reply::json(
        200,
        json!({"items": items, "prefixes": prefixes, "nextPageToken": (start + 2 < names.len()).then(|| (start + 2).to_string())}),
    )
}

fn sandbox_for(server: &Server) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env =
        vec![("STORAGE_EMULATOR_HOST", server.url.clone()), ("BUGSIG_SIGNATURES", "own.yaml".into())];
    sandbox.write("own.yaml", signature("- text: quota exceeded"));
    sandbox
}

#[test]
fn a_run_is_listed_in_pages_and_an_object_that_fails_is_a_problem() {
    let server = Server::start(storage);
    let sandbox = sandbox_for(&server);
    for link in ["gs://ci/logs/job/100".to_owned(), format!("{}/view/gs/ci/logs/job/100", server.url)] {
        let report = sandbox.json(&["scan", &link]);
        assert_eq!(
            column(&report["findings"][0]["evidence"], "file"),
            json!(["artifacts/a b#1.log", "build-log.txt"])
        );
        assert_eq!(report["run"]["facts"], json!({"job": "job", "result": "failed", "url": link}));
        assert_eq!(column(&report["problems"], "file"), json!(["forbidden"]));
    }
    assert!(server.requests().iter().all(|request| request.header("authorization").is_none()));
    assert_eq!(sandbox.json(&["scan", "gs://ci/logs/job/100/build-log.txt"])["verdict"], "known");
    assert_has(&sandbox.refused(&["scan", "gs://ci/logs/job/7"]), "no run at gs://ci/logs/job/7");
}

#[test]
fn last_takes_the_highest_numbers_that_have_finished_and_follows_pointers() {
    let sandbox = sandbox_for(&Server::start(storage));
    let urls = |job| {
        let reports = sandbox.ok(&["scan", job, "--last", "2", "--format", "json"]);
        reports
            .lines()
            .map(|line| {
                serde_json::from_str::<serde_json::Value>(line).unwrap()["run"]["facts"]["url"].clone()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(urls("gs://ci/logs/job"), ["gs://ci/logs/job/1000", "gs://ci/logs/job/100"]);
    assert_eq!(urls("gs://ci/pr-logs/directory/job"), ["gs://ci/logs/job/99"]);
    assert_eq!(urls("https://prow.example.com/job-history/ci/logs/job")[0], "gs://ci/logs/job/1000");
    for job in ["gs://ci/logs/job", "https://prow.example.com/job-history/gs/ci/logs/job"] {
        assert_has(&sandbox.refused(&["scan", job]), "add --last N");
    }
}

#[test]
fn throttling_and_cut_downloads_are_retried_within_bounds() {
    let calls = AtomicUsize::new(0);
    let server =
        Server::start(move |request| match (request.path.as_str(), calls.fetch_add(1, Ordering::Relaxed)) {
            ("/log", 0) => Reply::new(429, "").header("retry-after", 0),
            ("/log", 1) => Reply::new(200, "quota exceeded\nquo").header("content-length", 30),
            ("/log", _) => Reply::new(200, "quota exceeded\n".repeat(2)),
            ("/down", _) => Reply::new(503, "").header("retry-after", 0),
            ("/later", _) => Reply::new(429, "").header("retry-after", 3600),
            ("/login", _) => Reply::new(200, "<html>").header("content-type", "text/html"),
            _ => Reply::json(200, json!({"nextPageToken": "again"})),
        });
    let sandbox = sandbox_for(&server);
    let report = sandbox.json(&["scan", &format!("{}/log", server.url)]);
    assert_eq!((&report["findings"][0]["hits"], &report["problems"]), (&json!(2), &json!([])));
    for (path, wanted, requests) in
        [("/down", "HTTP 503", 4), ("/later", "wait 3600 s", 1), ("/login", "a web page", 1)]
    {
        assert_has(&sandbox.refused(&["scan", &format!("{}{path}", server.url)]), wanted);
        assert_eq!(server.requests().iter().filter(|request| request.path == path).count(), requests);
    }
    assert_has(&sandbox.refused(&["scan", "gs://ci/logs", "--last", "1"]), "does not end");
}

#[test]
fn a_token_does_not_follow_a_redirect_to_another_host() {
    let other = Server::start(|_| Reply::new(200, "quota exceeded"));
    let target = other.url.clone();
    let first = Server::start(move |_| Reply::new(302, "").header("location", &target));
    let mut sandbox = sandbox_for(&first);
    sandbox.env.push(("BUGSIG_HTTP_TOKEN", "s3cret".into()));
    let output = sandbox.ok(&["scan", &format!("{}/log?token=abc123", first.url), "--format", "json"]);
    assert!(output.contains("\"known\"") && !output.contains("abc123"), "{output}");
    assert_eq!(
        (first.requests()[0].header("authorization"), other.requests()[0].header("authorization")),
        (Some("Bearer s3cret"), None)
    );
}

#[test]
fn a_request_takes_only_the_proxy_of_its_scheme_and_none_within_no_proxy() {
    let (server, proxy) =
        (Server::start(|_| Reply::new(200, "fine")), Server::start(|_| Reply::new(403, "")));
    let link = format!("{}/log", server.url);
    let mut sandbox = Sandbox::new();
    sandbox.env = vec![("HTTPS_PROXY", proxy.url.clone())];
    sandbox.ok(&["scan", &link]);
    sandbox.env = vec![("http_proxy", proxy.url.clone()), ("NO_PROXY", "127.0.0.0/8".to_owned())];
    sandbox.ok(&["scan", &link]);
    assert!(proxy.requests().is_empty());
    sandbox.env.pop();
    sandbox.refused(&["scan", &link]);
    assert!(!proxy.requests().is_empty());
}

#[test]
fn the_token_of_jobs_only_scans_and_records() {
    let mut host = Sandbox::new();
    host.env = vec![("BUGSIG_RECORD_TOKEN", "for-jobs".to_owned())];
    assert_has(&host.refused(&["serve", "--listen=127.0.0.1:0"]), "set BUGSIG_TOKEN");
    host.env.push(("BUGSIG_TOKEN", "for-people".to_owned()));
    let served = Served::start(&host, &[]);

    let mut job = Sandbox::on_sqlite();
    job.env = vec![
        ("BUGSIG_TOKEN", "for-jobs".to_owned()),
        ("BUGSIG_SERVER", format!("http://{}", served.address)),
    ];
    job.write("a.log", "fatal: the ledger is corrupt\n").ok(&["scan", "a.log", "--record"]);
    assert_has(&job.refused(&["history", "list"]), "only scans and records");
    let status = |request| served.send(request, &["authorization: Bearer for-jobs"], "").status;
    for request in
        ["DELETE /api/v1/runs/1", "GET /api/v1/runs/1", "POST /api/v1/runs", "GET /runs/1", "GET /metrics"]
    {
        assert_eq!(status(request), 403, "{request}");
    }
    assert_eq!(status("GET /api/v1/recorded?link=https://ci.example.com/1"), 200);
    assert_eq!(host.json(&["history", "list"])["total"], 1);
}
