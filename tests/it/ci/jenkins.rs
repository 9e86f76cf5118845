use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::github_stand_in::GitHub;
use super::{BROKEN, FLAKE, RESULTS, TOKEN, assert_no_token_reached, facts, reports, writes};
use crate::support::stand_in::{Reply, Request, Server};
use crate::support::{Sandbox, assert_has, column};

/// `ci:ghs_made-up-token-1`.
const BASIC: &str = "Basic Y2k6Z2hzX21hZGUtdXAtdG9rZW4tMQ==";

/// A Jenkins in the folder `/ci`, with one job. Each build also holds its `console`, and any `tests`.
struct Jenkins {
    server: Server,
    builds: Arc<Mutex<Vec<Value>>>,
}

impl Jenkins {
    fn start() -> Self {
        let builds = Arc::new(Mutex::new(Vec::new()));
        let shared = builds.clone();
        Self { server: Server::start(move |request| answer(request, &mut shared.lock().unwrap())), builds }
    }

    fn add(&self, result: &str, console: &str, change: impl FnOnce(&mut Value)) -> String {
        let mut builds = self.builds.lock().unwrap();
        let number = builds.len() + 1;
        let checkout = json!({
            "lastBuiltRevision": {"SHA1": "c1", "branch": [{"name": "PR-7"}]}, "remoteUrls": ["git@127.0.0.1:example/shop.git"],
        });
        let mut build = json!({
            "number": number, "result": result, "building": false, "timestamp": 1_797_760_800_123_u64 + 60_000 * number as u64,
            "actions": [{"causes": [{"_class": "jenkins.branch.BranchEventCause"}]}, {}, checkout],
            "console": format!("[Pipeline] sh\n+ make\n{console}Finished: {result}\n"),
        });
        change(&mut build);
        builds.push(build);
        format!("{}/ci/job/shop/job/PR-7/{number}/", self.server.url)
    }

    fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.env = vec![
            ("JENKINS_USER", "ci".to_owned()),
            ("JENKINS_API_TOKEN", TOKEN.to_owned()),
            ("JENKINS_URL", format!("{}/ci/", self.server.url)),
        ];
        sandbox
    }
}

fn answer(request: &Request, builds: &mut Vec<Value>) -> Reply {
    if request.header("authorization") != Some(BASIC) {
        return Reply::new(403, "<html>Authentication required</html>");
    }
    let path = request.path.trim_start_matches("/ci/job/shop/job/PR-7/");
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let build = builds.iter().find(|build| build["number"].as_u64() == first.parse().ok()).cloned();
    match (request.method.as_str(), build, rest) {
        ("GET", Some(build), "api/json") => Reply::json(200, build),
        ("GET", Some(build), "consoleText") => Reply::new(200, build["console"].as_str().unwrap()),
        ("GET", Some(build), "testReport/api/json") if build["tests"].is_object() => {
            Reply::json(200, build["tests"].clone())
        }
        ("GET", Some(_), "artifact/out/junit.xml") => Reply::new(200, RESULTS),
        ("GET", None, "json") => Reply::json(200, json!({"builds": builds.iter().rev().collect::<Vec<_>>()})),
        ("POST", None, "") if request.header("content-length").is_some() => {
            let mut next = builds.last().unwrap().clone();
            next["number"] = (builds.len() + 1).into();
            next["actions"][0] = json!({"causes": [{"_class": "hudson.model.Cause$UserIdCause"}]});
            builds.push(next);
            Reply::new(201, "").header("location", "/ci/queue/item/1/")
        }
        _ => Reply::new(404, "<html>Not found</html>"),
    }
}

#[test]
fn a_build_gives_its_console_facts_and_tests() {
    let jenkins = Jenkins::start();
    let cases = json!([
        {"className": "Cart", "name": "totals", "status": "REGRESSION", "errorDetails": "expected <3>\nbut was 4"},
        {"className": "Cart", "name": "adds", "status": "FIXED", "flakyFailures": [{}]},
        {"className": "Cart", "name": "pays", "status": "SKIPPED"},
    ]);
    let gathered = json!({"childReports": [{"result": {"suites": [{"name": "cart", "cases": cases}]}}]});
    let with_report = jenkins.add("UNSTABLE", "", |build| build["tests"] = gathered);
    let with_files = jenkins.add("FAILURE", "", |build| {
        build["artifacts"] = json!([{"relativePath": "out/junit.xml"}, {"relativePath": "shop.jar"}]);
    });
    let found = reports(&jenkins.sandbox(), &["--each", &format!("{with_report}console"), &with_files]);
    for (name, value) in
        [("job", "shop"), ("change", "7"), ("commit", "c1"), ("result", "failed"), ("attempt", "1")]
    {
        assert_eq!(facts(&found, name), [value; 2]);
    }
    assert_eq!(facts(&found, "url"), [with_report, with_files]);
    assert_eq!(facts(&found, "started")[0], "2026-12-20T10:01:00Z");
    let tests = column(&json!(found), "tests");
    assert_eq!(
        ["failed", "flaky", "skipped"].map(|count| column(&tests, count)),
        [json!([1, 1]), json!([1, 0]), json!([1, 0])]
    );
    assert_has(&tests[0].to_string(), "expected <3>");
}

#[test]
fn a_flake_is_built_again_once_with_its_parameters() {
    let jenkins = Jenkins::start();
    let sandbox = jenkins.sandbox();
    sandbox.ok(&["scan", &jenkins.add("FAILURE", BROKEN, |_| ()), "--rerun"]);
    let parameters =
        json!([{"name": "SUITE", "value": "a b"}, {"name": "FAST", "value": true}, {"name": "KEY"}]);
    let link = jenkins.add("FAILURE", FLAKE, |build| build["actions"][1] = json!({"parameters": parameters}));
    for link in [link.clone(), link.clone(), link.replace("/2/", "/3/")] {
        sandbox.ok(&["scan", &link, "--rerun"]);
    }
    assert_eq!(writes(&jenkins.server), ["POST /ci/job/shop/job/PR-7/buildWithParameters"]);
    let request = jenkins.server.requests().into_iter().find(|request| request.method == "POST").unwrap();
    assert_eq!(
        ["SUITE", "FAST", "KEY"].map(|name| request.parameter(name)),
        [Some("a b"), Some("true"), None]
    );
}

#[test]
fn a_running_build_is_refused_and_left_out_of_last() {
    let jenkins = Jenkins::start();
    let sandbox = jenkins.sandbox();
    jenkins.add("SUCCESS", "", |_| ());
    jenkins.add("FAILURE", BROKEN, |_| ());
    let running =
        jenkins.add("", "", |build| (build["result"], build["building"]) = (json!(null), json!(true)));
    assert_has(&sandbox.refused(&["scan", &running]), "still running");
    let found = reports(&sandbox, &[running.trim_end_matches("3/"), "--last", "5"]);
    assert_eq!(facts(&found, "result"), ["failed", "passed"]);
}

#[test]
fn the_login_goes_only_to_jenkins_url() {
    let jenkins = Jenkins::start();
    let link = jenkins.add("FAILURE", FLAKE, |_| ());
    let mut sandbox = jenkins.sandbox();
    sandbox.env.pop();
    let message = sandbox.refused(&["scan", &link]);
    assert!(
        ["JENKINS_API_TOKEN", "JENKINS_USER", "JENKINS_URL"].iter().all(|name| message.contains(name)),
        "{message}"
    );
    assert_no_token_reached(&jenkins.server);
    assert_eq!(jenkins.sandbox().json(&["scan", &format!("{link}consoleText")])["verdict"], "known");
}

#[cfg(unix)]
#[test]
fn the_recipe_comments_reruns_and_writes_a_page_that_needs_no_inline_style() {
    let (jenkins, github) = (Jenkins::start(), GitHub::start(&[]));
    let (sandbox, link) = (github.sandbox(), jenkins.add("FAILURE", FLAKE, |_| ()));
    let on_main = [
        "--fact=project=shop",
        "--fact=job=shop",
        "--fact=branch=main",
        "--fact=result=failed",
        "--fact=started=2026-12-19",
    ];
    sandbox.write("main.log", FLAKE).ok(&[&["scan", "main.log", "--record"], &on_main[..]].concat());
    let variables = [
        ("LINK", &*link),
        ("BASE", "main"),
        ("JENKINS_URL", &jenkins.server.url),
        ("LOGIN_USR", "ci"),
        ("LOGIN_PSW", TOKEN),
    ];
    let output = super::run_recipe(&sandbox, "Jenkinsfile", &variables);
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(writes(&jenkins.server), ["POST /ci/job/shop/job/PR-7/build"]);
    assert_has(&github.only_comment(), "It was rerun.");
    assert_has(&github.only_comment(), "Also failing on main");
    let page = sandbox.read("report/index.html");
    assert_has(&page, r#"<link rel="stylesheet" href="bugsig.css">"#);
    assert!(!["<style", " style=", "<script"].iter().any(|blocked| page.contains(blocked)), "{page}");
    assert_has(&sandbox.read("report/bugsig.css"), ".verdict");
}

/// Each build of a pull request tests a merge of its own.
fn merge(build: &mut Value, commit: &str) {
    let number = build["number"].clone();
    build["actions"][2]["lastBuiltRevision"]["SHA1"] = json!(format!("merge-{number}"));
    build["actions"][2]["buildsByBranchName"] =
        json!({"PR-7": {"buildNumber": number, "marked": {"SHA1": commit}}});
}

#[test]
fn attempts_are_counted_by_the_real_commit_past_other_builds() {
    let jenkins = Jenkins::start();
    let first = jenkins.add("FAILURE", FLAKE, |build| merge(build, "c1"));
    jenkins.add("SUCCESS", "", |build| {
        merge(build, "c1");
        build["actions"][1] = json!({"parameters": [{"name": "SUITE", "value": "other"}]});
    });
    let again = jenkins.add("FAILURE", FLAKE, |build| {
        merge(build, "c1");
        build["actions"][0] = json!({"causes": [{"_class": "hudson.model.Cause$UserIdCause"}]});
    });
    let found = reports(&jenkins.sandbox(), &["--each", &first, &again, "--rerun"]);
    assert_eq!([facts(&found, "attempt"), facts(&found, "commit")], [["1", "2"], ["c1", "c1"]]);
    assert_eq!(writes(&jenkins.server), [""; 0]);
}

#[test]
fn an_older_or_aborted_build_leaves_the_comment_alone() {
    let (jenkins, github) = (Jenkins::start(), GitHub::start(&[]));
    let mut sandbox = jenkins.sandbox();
    sandbox.env.extend(github.sandbox().env);
    let flake = jenkins.add("FAILURE", FLAKE, |build| merge(build, "c1"));
    let passed = jenkins.add("SUCCESS", "", |build| merge(build, "c2"));
    let broken = jenkins.add("FAILURE", BROKEN, |build| merge(build, "c3"));
    let aborted = jenkins.add("ABORTED", "", |build| merge(build, "c4"));
    for link in [broken, aborted, passed, flake] {
        sandbox.ok(&["scan", &link, "--comment", "auto", "--rerun"]);
        assert_has(&github.only_comment(), "cannot find value");
    }
    assert_eq!(writes(&jenkins.server), [""; 0]);
}

#[test]
fn reruns_end_though_builds_are_discarded_or_each_has_a_new_commit() {
    for is_discarded in [true, false] {
        let jenkins = Jenkins::start();
        jenkins.add("FAILURE", FLAKE, |build| build["number"] = json!(if is_discarded { 0 } else { 1 }));
        let again = jenkins.add("FAILURE", FLAKE, |build| {
            merge(build, "c2");
            build["actions"][0] = json!({"causes": [{"_class": "hudson.model.Cause$UserIdCause"}]});
        });
        jenkins.sandbox().ok(&["scan", &again, "--rerun"]);
        assert_eq!(writes(&jenkins.server), [""; 0]);
    }
}

#[test]
fn a_later_push_outdates_a_build_though_its_plugin_s_parameters_differ() {
    let jenkins = Jenkins::start();
    let [old, _] = ["c1", "c2"].map(|commit| {
        let parameters =
            json!([{"name": "ghprbPullId", "value": "7"}, {"name": "ghprbActualCommit", "value": commit}]);
        jenkins.add("FAILURE", FLAKE, |build| build["actions"][1] = json!({"parameters": parameters}))
    });
    jenkins.sandbox().ok(&["scan", &old, "--rerun"]);
    assert_eq!(writes(&jenkins.server), [""; 0]);
}
