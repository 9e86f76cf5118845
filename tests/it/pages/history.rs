use serde_json::{Value, json};

use super::{link, read, record, redirect, words};
use crate::filing::trackers::{Kind, TOKEN, Tracker};
use crate::support::served::Served;
use crate::support::{Sandbox, assert_has};

const FENCE: &str = "starting\nfatal: the epoch fence was crossed\nexit status 1\n";
const BOILER: &str = "panic: the boiler has burst its seams\n";
const KETTLE: &str = "fatal: the kettle does not whistle\n";

fn section<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).unwrap().1.split(end).next().unwrap()
}

/// Adds copies of a run's report through the API. `change` gets each with its number.
fn post_copies(sandbox: &Sandbox, served: &Served, log: &str, count: i64, change: impl Fn(&mut Value, i64)) {
    let report = sandbox.write("copied.log", log).json(&["scan", "copied.log"]);
    let mut lines = String::new();
    for number in 0..count {
        let mut copy = report.clone();
        copy["run"]["facts"]["url"] = format!("https://ci.example.com/{number}").into();
        change(&mut copy, number);
        lines += &format!("{copy}\n");
    }
    served.post("/api/v1/runs", lines).json(201);
}

#[test]
fn the_overview_tells_broken_new_growing_and_flaky_apart() {
    let sandbox = Sandbox::new();
    for (log, day, facts) in [
        (BOILER, 2, "job=web branch=main result=failed"),
        ("ok\n", 3, "job=web branch=main result=passed"),
        ("ok\n", 4, "job=unit branch=main result=passed"),
        ("ok\n", 4, "job=lint branch=main result=passed"),
        ("ok\n", 5, "job=lint branch=main result=passed"),
        ("ok\n", 5, "job=web branch=main result=passed"),
        ("ok\n", 6, "job=unit branch=main result=passed commit=good111"),
        (FENCE, 11, "job=unit branch=main result=failed"),
        (FENCE, 12, "job=unit branch=main result=failed"),
        ("ok\n", 13, "job=unit branch=main result=aborted"),
        (BOILER, 11, "job=web branch=a change=1 result=failed"),
        (BOILER, 12, "job=web branch=b change=2 result=failed"),
        (BOILER, 13, "job=web branch=c change=3 result=failed"),
        (KETTLE, 15, "job=lint branch=main result=failed commit=c1"),
        ("ok\n", 16, "job=lint branch=main result=passed commit=c1"),
    ] {
        record(&sandbox, log, &format!("{facts} started=2026-03-{day:02}T10:00:00Z"));
    }
    let served = Served::start(&sandbox, &[]);
    let page = read(&served, "/overview");
    assert_has(&page, "8 runs 12% passed");
    let broken = section(&page, "Broken now", "New failures");
    for part in [
        "main: 1 of 2 jobs green",
        "unit main 2 runs in a row",
        "last passed at good111",
        "epoch fence",
        "1 broken job",
    ] {
        assert_has(broken, part);
    }
    let lists = [
        ("New failures", "Growing failures"),
        ("Growing failures", "Flaky failures"),
        ("Flaky failures", "Top causes"),
    ];
    let listed = lists.map(|(start, end)| {
        ["fence", "boiler", "kettle"].map(|word| section(&page, start, end).contains(word))
    });
    assert_eq!(listed, [[true, false, true], [false, true, false], [false, false, true]]);
    assert_eq!(
        link(&served, "/overview?job=web", "1 growing failure"),
        "/failures?job=web&period=2026-03-06&show=growing"
    );
}

#[test]
fn every_failure_and_each_of_its_runs_can_be_reached() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &[]);
    post_copies(&sandbox, &served, FENCE, 65, |report, number| {
        let start = jiff::Timestamp::from_second(1_767_225_600 + number * 86_400).unwrap();
        report["run"]["facts"]["started"] = json!(start);
        report["run"]["facts"]["job"] = "unit".into();
        report["failures"][0]["fingerprint"] = format!("{:012x}", (number - 40).max(0)).into();
    });
    assert_has(&read(&served, "/unknown?job=unit"), "1 to 20 of 25 failures");
    let second = link(&served, "/unknown?job=unit", "Next");
    assert_eq!(second, "/unknown?job=unit&offset=20");
    assert_has(&read(&served, &second), "21 to 25 of 25 failures");
    let largest = link(&served, "/unknown?job=unit", "fatal: the epoch");
    assert_has(&read(&served, &link(&served, &largest, "Next")), "31 to 41 of 41 runs");
    assert_has(&read(&served, "/runs?offset=900"), "past the end of 65 runs");

    let chart = read(&served, "/runs");
    assert_has(&chart, "2026-01-01 to 2026-03-07 UTC, 3 days in each bar");
    assert_has(&chart, "2026-01-04 to 2026-01-06 3 0 0 0");
}

#[test]
fn a_mistyped_filter_gets_the_form_and_the_choices() {
    let sandbox = Sandbox::new();
    record(&sandbox, FENCE, "job=nightly result=failed");
    let served = Served::start(&sandbox, &[]);
    for (path, message) in [
        ("/runs?since=soon", "14d"),
        ("/runs?verdict=red", "`verdict`"),
        ("/overview?since=soon", "14d"),
        ("/tests?offset=x", "must be a number"),
        ("/failures?show=nwe", "did you mean `new`"),
        ("/search?q=(&regex=true", "not a regex"),
    ] {
        let answer = served.get(path);
        assert_eq!(answer.status, 400, "{path}");
        assert_has(&words(&answer.body), message);
        assert_has(&answer.body, r#"<option value="nightly">"#);
    }
    assert_eq!(link(&served, "/runs?job=nigthly", "nightly"), "/runs?job=nightly");
}

#[test]
fn a_run_with_no_error_line_is_counted_and_listed() {
    let sandbox = Sandbox::new();
    record(&sandbox, "all quiet\n", "job=mute");
    record(&sandbox, "still quiet\n", "job=other result=failed");
    let served = Served::start(&sandbox, &[]);
    let page = read(&served, "/unknown");
    assert_has(&page, "1 run did not pass, and has no line that says why");
    assert_has(&page, "still quiet");
    assert_has(
        &read(&served, &link(&served, "/unknown", "1 run")),
        "Newest first unknown mute just now 1 run",
    );
}

#[test]
fn a_posted_run_shows_what_a_recorded_scan_would() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let bug = json!({"id": "B-1", "title": "fatal: the epoch fence was crossed", "body": FENCE});
    sandbox.write("bugs.jsonl", bug.to_string()).ok(&["bugs", "import", "bugs.jsonl"]);
    record(&sandbox, FENCE, "job=unit result=failed started=2026-03-01");
    let served = Served::start(&sandbox, &[]);
    post_copies(&elsewhere, &served, FENCE, 1, |_, _| ());
    for part in ["B-1", "Seen before in 1 run", "no log was kept"] {
        assert_has(&read(&served, "/runs/2"), part);
    }
}

#[test]
fn a_label_is_previewed_saved_and_undone() {
    let sandbox = Sandbox::new();
    record(&sandbox, FENCE, "result=failed");
    let page = format!("/failures/{}", record(&sandbox, FENCE, "result=failed"));
    let served = Served::start(&sandbox, &[]);
    let explained = || served.get("/api/v1/stats").json(200)["explained"].clone();
    assert_has(&read(&served, &format!("{page}/label?bug=TEA-7")), "It will explain 2 runs.");
    let slip = served.submit(&format!("{page}/label"), &[("bug", "seven"), ("title", "Kept as typed")]);
    assert_eq!((slip.status, slip.body.contains("Kept as typed"), explained()), (400, true, json!(0)));

    let saved = redirect(&served.submit(&format!("{page}/label"), &[("bug", "TEA-7"), ("retry", "true")]));
    for part in ["The label is saved", "Bug: TEA-7", "a retry helps"] {
        assert_has(&read(&served, &saved), part);
    }
    assert_eq!(explained(), 2);
    assert_has(&served.get(&format!("{page}/label")).body, r#"value="true" checked"#);
    let edited = read(&served, &redirect(&served.submit(&format!("{page}/label"), &[("bug", "")])));
    assert!(!edited.contains("TEA-7") && !edited.contains("a retry helps"), "{edited}");

    assert_has(
        &read(&served, &redirect(&served.submit(&format!("{page}/unlabel"), &[]))),
        "The label is removed",
    );
    let report = served.get("/api/v1/runs/1").json(200);
    assert_eq!(
        [&report["verdict"], &report["retry"], &report["labels"]],
        [&json!("unknown"), &json!(false), &json!([])]
    );
    assert_eq!(served.post("/api/v1/scan", FENCE).json(200)["verdict"], "unknown");
}

#[test]
fn the_command_takes_a_label_back_too() {
    let sandbox = Sandbox::new();
    let fingerprint = record(&sandbox, FENCE, "result=failed");
    sandbox.ok(&["history", "label", &fingerprint, "--id", "fence"]);
    assert_has(&sandbox.ok(&["history", "unlabel", &fingerprint]), "Removed the label fence from 1 run");
    assert_has(&sandbox.refused(&["history", "unlabel", &fingerprint]), "has no label");
}

#[test]
fn a_bug_is_filed_once_in_the_operator_s_tracker() {
    let (mut sandbox, tracker) = (Sandbox::new(), Tracker::start(Kind::GitHub));
    let form = format!("/failures/{}/file", record(&sandbox, FENCE, "result=failed"));
    let untracked = Served::start(&sandbox, &[]);
    assert_has(&words(&untracked.submit(&form, &[]).body), "has connected no tracker");

    let args = ["--tracker", "github", "--tracker-url", &tracker.server.url, "--tracker-project", "tea/pot"];
    assert_has(&sandbox.refused(&[&["serve"], &args[..]].concat()), "GITHUB_TOKEN");
    sandbox.env.push(("GITHUB_TOKEN", TOKEN.to_owned()));
    let served = Served::start(&sandbox, &args);
    assert_has(&read(&served, &form), "This failed 1 run of CI");
    assert!(tracker.server.requests().is_empty());
    tracker.state().refused_write = Some((1, 403));
    for outcome in ["issues: write", "Filed as tea/pot#1", "already filed as tea/pot#1"] {
        assert_has(&words(&served.submit(&form, &[("title", "The fence")]).body), outcome);
    }
    assert_eq!(
        Vec::from_iter(tracker.state().issues.iter().map(|issue| issue.title.to_string())),
        ["The fence"]
    );
    assert_has(&read(&served, form.trim_end_matches("/file")), "Bug: tea/pot#1");
}

#[test]
fn a_search_gives_shares_and_context_and_opens_the_log_at_the_line() {
    let sandbox = Sandbox::new();
    let long = format!("{}{FENCE}{}", "step\n".repeat(2000), "after\n".repeat(2000));
    record(&sandbox, &long, "job=unit result=failed");
    record(&sandbox, "ok\n", "job=unit result=passed");
    record(&sandbox, "ok\n", "job=lint result=passed");
    let served = Served::start(&sandbox, &[]);
    for part in
        ["33% 1 of 3 runs", "unit 1 of 2 50%", "starting fatal: the epoch fence was crossed exit status 1"]
    {
        assert_has(&read(&served, "/search?q=epoch+f.nce&regex=true"), part);
    }
    let log = link(&served, "/search?q=epoch", "job.log:2002");
    assert_has(
        &served.get(&log).body,
        r#"id="here" aria-current="true"><a href="/runs/1/log?file=job.log&#38;line=2002#here">"#,
    );
    assert_has(&read(&served, &log), "1,502 to 2,501 of 4,003 lines");
    assert_eq!(served.get(&link(&served, &log, "As plain text")).body, long);
}

#[test]
fn the_worst_test_is_first_and_has_a_page() {
    let sandbox = Sandbox::new();
    let failed = |name: &str| {
        format!(r#"<testcase name="{name}"><failure>{name}: the total is wrong</failure></testcase>"#)
    };
    let flaky = r#"<testcase name="pays"><flakyFailure message="slow"/></testcase>"#;
    for cases in [failed("adds") + &failed("totals"), failed("totals") + flaky, failed("totals")] {
        let run = sandbox.folder(&[("junit.xml", format!("<testsuite>{cases}</testsuite>"))]);
        sandbox.ok(&["scan", &run, "--record", "--fact", "job=unit"]);
    }
    let served = Served::start(&sandbox, &[]);
    assert_has(&read(&served, "/tests"), "Last seen totals 3 0 100%");
    assert_has(&read(&served, "/tests?flaky=true"), "Last seen pays 0 1 33% 0 just now 1 test");
    let page = read(&served, &link(&served, "/tests?q=ADD", "adds"));
    for part in [
        "1 run in which it failed",
        "33% of its jobs' runs",
        "How it fails adds: the total is wrong",
        "1 failure",
    ] {
        assert_has(&page, part);
    }
}
