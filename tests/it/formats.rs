//! The output formats, on a run whose every text is hostile.

use serde_json::json;

use crate::support::scan::{junit, scan, signature};
use crate::support::stand_in::{Reply, Server};
use crate::support::{Sandbox, assert_has};

const HOSTILE: &str =
    "::error::x ##[group]y `` @team <script>z</script> &lt;img&gt; \u{9b}2J password=hunter2";

fn hostile_run(sandbox: &Sandbox) -> String {
    sandbox.write("own.yaml", signature("- text: quota exceeded\nworkaround: 'Ask @ops <b>now</b>'\nbugs: ['https://example.com/\"><i>(a)']"));
    let xml = junit(&[("::stop-commands::@a", HOSTILE)]);
    sandbox.folder(&[("::a<i>.log", format!("{HOSTILE} quota exceeded")), ("junit.xml", xml)])
}

#[test]
fn log_text_stays_text_in_every_format() {
    let sandbox = Sandbox::new();
    let run = hostile_run(&sandbox);
    let formats = ["text", "json", "markdown", "github", "junit", "html"];
    let outputs = formats.map(|format| format!("--output={format}=out/{format}"));
    sandbox.ok(&[&["scan", &run, "-s", "own.yaml"], &outputs.each_ref().map(String::as_str)[..]].concat());
    for format in formats {
        let text = sandbox.read(&format!("out/{format}"));
        assert_eq!(text, sandbox.ok(&["scan", &run, "-s", "own.yaml", "--format", format]));
        assert_has(&text, "quota exceeded");
        assert!(!["hunter2", "##[", "\u{9b}"].iter().any(|part| text.contains(part)), "{text}");
        let is_own = |line: &str| {
            ["error", "warning", "notice"].iter().any(|level| line.starts_with(&format!("::{level} title=")))
        };
        assert!(
            text.lines().all(|line| if format == "github" {
                is_own(line)
            } else {
                !line.trim_start().starts_with("::")
            }),
            "{text}"
        );
    }
    let decoded_once =
        sandbox.read("out/html").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    assert!(
        !["<script", "<i>", "<b>now", "&lt;img"].iter().any(|part| decoded_once.contains(part)),
        "{decoded_once}"
    );
    let code_spans = regex::Regex::new("``` .*? ```|` [^`]* `").unwrap();
    let prose = code_spans.replace_all(&sandbox.read("out/markdown"), "").into_owned();
    assert!(
        !["@team", "@ops", "@a", "<script", "<b>", "<i>"].iter().any(|part| prose.contains(part)),
        "{prose}"
    );
    let as_results = scan("- text: quota exceeded", &[("junit.xml", sandbox.read("out/junit"))]);
    // The two failures, the verdict and the cause.
    assert_eq!((as_results.tests.failed, as_results.problems.len(), as_results.findings.len()), (4, 0, 1));
}

#[test]
fn a_huge_report_fits_github_s_limits() {
    let sandbox = Sandbox::new();
    // Tests that fail alike would be shown as one.
    let case = |letter| (format!("{letter}{}", "é".repeat(500)), format!("boom{letter} ").repeat(300));
    let cases: Vec<_> = ('A'..='Z').map(case).collect();
    let cases: Vec<_> = cases.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let run = sandbox.folder(&[("junit.xml", junit(&cases))]);
    let markdown =
        sandbox.ok(&[&["scan", "--format", "markdown", "--each"], &[run.as_str(); 12][..]].concat());
    assert!(markdown.len() < 65_000 && markdown.contains(" more\n") && markdown.contains("left out"));
    assert_eq!(
        sandbox
            .ok(&["scan", &run, "--format", "github"])
            .lines()
            .filter(|line| line.starts_with("::error"))
            .count(),
        10
    );
}

#[test]
fn fail_on_sets_the_exit_status() {
    let sandbox = Sandbox::new();
    sandbox
        .write("own.yaml", signature("- text: boom\nfixed_in: 2.0.0"))
        .write("known", "boom")
        .write("other", "x")
        .write("cut", b"\x1f\x8b\x08");
    for (log, version, wanted) in [
        ("known", "1.0", [1, 0, 0, 0]),
        ("known", "2.1", [1, 0, 1, 0]),
        ("other", "1.0", [0, 1, 0, 0]),
        ("cut", "1.0", [0, 1, 0, 1]),
    ] {
        let status = |what| {
            sandbox
                .run(&[
                    "scan",
                    log,
                    "-s",
                    "own.yaml",
                    "--fact",
                    &format!("version={version}"),
                    "--fail-on",
                    what,
                ])
                .status
        };
        assert_eq!(["cause", "unexplained", "regression", "problem"].map(status), wanted, "{log} {version}");
    }
}

#[test]
fn one_comment_is_created_and_then_updated() {
    let posted = std::sync::Mutex::new(None);
    let github = Server::start(move |request| {
        match (request.method.as_str(), request.path.as_str(), request.parameter("page")) {
            ("GET", "/user", _) => {
                Reply::json(403, json!({"message": "Resource not accessible by integration"}))
            }
            ("GET", _, None) => {
                Reply::json(200, json!([{"id": 1, "body": "<!-- bugsig: -->", "user": {"type": "User"}}]))
                    .header("link", "</c?page=2>; rel=\"next\"")
            }
            ("GET", ..) => Reply::json(200, posted.lock().unwrap().iter().cloned().collect()),
            (_, "/repos/o/r/issues/7/comments", _) => {
                let body = serde_json::from_str::<serde_json::Value>(&request.body).unwrap()["body"].clone();
                *posted.lock().unwrap() = Some(json!({"id": 2, "body": body, "user": {"type": "Bot"}}));
                Reply::json(201, json!({}))
            }
            _ => Reply::json(200, json!({})),
        }
    });
    let mut sandbox = Sandbox::new();
    let args = ["scan", &hostile_run(&sandbox), "-s", "own.yaml", "--comment", "o/r#7", "--label"];
    assert_has(&sandbox.refused(&args), "GITHUB_TOKEN");
    sandbox.env = vec![("GITHUB_API_URL", github.url.clone()), ("GITHUB_TOKEN", "t0ken".into())];
    sandbox.ok(&args);
    sandbox.ok(&args[..6]);
    let writes: Vec<_> = github.requests().into_iter().filter(|request| request.method != "GET").collect();
    let targets: Vec<_> =
        writes.iter().map(|request| format!("{} {}", request.method, request.path)).collect();
    assert_eq!(
        targets,
        [
            "POST /repos/o/r/issues/7/comments",
            "POST /repos/o/r/issues/7/labels",
            "PATCH /repos/o/r/issues/comments/2"
        ]
    );
    assert_eq!(
        (writes[1].body.as_str(), writes[1].header("authorization")),
        (r#"{"labels":["own"]}"#, Some("Bearer t0ken"))
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "fatal: boom");
    for (args, status) in [
        (&["scan", "log", "--fail-on", "unexplained", "--record"][..], 1),
        (&["signature", "list"], 0),
        (&["completions", "bash"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
    }
    assert_eq!(sandbox.json(&["history", "list"])["total"], 1);
}

#[test]
fn a_saved_junit_report_does_not_change_the_next_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("run/build.log", "npm error code ECONNRESET\n");
    for _ in 0..2 {
        assert_eq!(sandbox.json(&["scan", "run", "--output", "junit=run/triage.xml"])["verdict"], "known");
    }
}

#[test]
fn a_ci_system_s_word_for_the_result_is_understood() {
    let sandbox = Sandbox::new();
    for (word, fact) in [("SUCCESS", "passed"), ("failure", "failed"), ("canceled", "aborted")] {
        let report =
            sandbox.write("log", "done\n").json(&["scan", "log", "--fact", &format!("result={word}")]);
        assert_eq!(report["run"]["facts"]["result"], fact);
    }
}

#[test]
fn an_output_never_overwrites_an_input() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.write("log", "text\n").refused(&["scan", "log", "--output", "json=./log"]),
        "overwrite",
    );
    assert_eq!(sandbox.read("log"), "text\n");
}
