//! What a scan says of its failures, from the runs before it.

use serde_json::{Value, json};

use super::{PASSED, fingerprint, ledger, record, record_files};
use crate::support::scan::{junit, signature};
use crate::support::{Sandbox, assert_has, column};

const ON_CHANGE: &str = "change=12 base=main branch=fix";
const FLAKE: &str =
    r#"<testsuite><testcase name="cart"><flakyFailure message="the total is wrong"/></testcase></testsuite>"#;

fn status(report: &Value) -> &str {
    report["failures"][0]["history"]["status"].as_str().unwrap()
}

#[test]
fn a_failure_is_new_then_seen_then_broken() {
    let sandbox = Sandbox::new();
    assert_eq!(record(&sandbox, 1, &ledger(1), ON_CHANGE)["failures"][0]["history"], json!({}));
    assert_eq!(status(&record(&sandbox, 2, &ledger(2), ON_CHANGE)), "new");
    assert_eq!(status(&record(&sandbox, 3, &ledger(3), "")), "seen");
    assert_eq!(status(&record(&sandbox, 4, &ledger(4), "")), "broken");
    record(&sandbox, 5, "stopped\n", "result=cancelled");
    assert_eq!(status(&record(&sandbox, 6, &ledger(6), "job=lint")), "seen");
    let report = record(&sandbox, 7, &ledger(7), ON_CHANGE);
    assert_eq!(
        report["failures"][0]["history"],
        json!({
            "status": "broken", "runs": 5, "jobs": ["unit", "lint"], "first_bad": "c3",
            "first_seen": "2026-03-01T02:00:00Z", "last_seen": "2026-03-06T02:00:00Z",
            "summary": "Also failing on main since 3 March (2 runs); this change probably did not cause it",
        })
    );
    assert_eq!((&report["verdict"], &report["retry"]), (&json!("unknown"), &json!(false)));
    record(&sandbox, 8, PASSED, "result=passed");
    assert_eq!(status(&record(&sandbox, 9, &ledger(9), ON_CHANGE)), "seen");
}

#[test]
fn only_earlier_runs_count_and_never_the_run_itself() {
    let sandbox = Sandbox::new();
    record(&sandbox, 5, &ledger(5), "");
    assert_eq!(status(&record(&sandbox, 2, &ledger(2), "")), "new");
    assert_eq!(record(&sandbox, 5, &ledger(5), "")["failures"][0]["history"]["runs"], 1);
    sandbox.write("undated.log", ledger(9));
    for _ in 0..2 {
        assert_eq!(sandbox.json(&["scan", "undated.log", "--record"])["failures"][0]["history"]["runs"], 2);
    }
}

#[test]
fn every_format_says_it() {
    let sandbox = Sandbox::new();
    record(&sandbox, 1, &ledger(1), "");
    sandbox.write("log", ledger(2));
    for format in ["text", "json", "markdown", "github", "junit", "html"] {
        let facts = ["--fact=job=unit", "--fact=base=main", "--fact=change=3", "--fact=started=2026-03-02"];
        let output = sandbox.ok(&[&["scan", "log", "--format", format], &facts[..]].concat());
        assert_has(&output, "Also failing on main since 1 March (1 run)");
    }
}

#[test]
fn a_rerun_that_passes_makes_a_failure_flaky() {
    let sandbox = Sandbox::new();
    record(&sandbox, 1, &ledger(1), "commit=abc url=https://ci.example.com/run attempt=1");
    record(&sandbox, 2, PASSED, "commit=abc url=https://ci.example.com/run attempt=1 job=lint result=passed");
    assert_eq!(status(&record(&sandbox, 3, &ledger(3), "branch=other")), "seen");
    record(&sandbox, 4, PASSED, "commit=abc url=https://ci.example.com/run attempt=2 result=passed");
    let report = record(&sandbox, 5, &ledger(5), ON_CHANGE);
    assert_eq!((status(&report), &report["retry"]), ("flaky", &json!(false)));
    let retrying = format!("{ON_CHANGE} --retry-flaky");
    assert_eq!(record(&sandbox, 6, &ledger(6), &retrying)["retry"], true);
    let files = [("build.log", &ledger(7)[..]), ("junit.xml", &junit(&[("cart", "total is 4")]))];
    assert_eq!(record_files(&sandbox, 7, &files, &retrying)["retry"], false);
}

#[test]
fn a_test_that_flaked_is_flaky_and_ranks_among_the_worst() {
    let sandbox = Sandbox::new();
    record_files(&sandbox, 1, &[("junit.xml", FLAKE)], "result=passed");
    let failed = junit(&[("cart", "the total is wrong"), ("till", "the drawer is stuck")]);
    let report = record_files(&sandbox, 2, &[("junit.xml", &failed)], "");
    assert_eq!(column(&column(&report["failures"], "history"), "status"), json!(["flaky", "new"]));
    let other_error = sandbox.write("other.xml", junit(&[("cart", "the basket has no handle")]));
    assert_eq!(status(&other_error.json(&["scan", "other.xml", "--fact=started=2026-03-02"])), "new");
    record(&sandbox, 3, PASSED, "result=passed commit=c2");
    let tests = &sandbox.json(&["history", "tests"])["tests"];
    let columns = ["name", "failed", "flaky", "runs", "passed_on_rerun", "runs_of_jobs"]
        .map(|name| column(tests, name));
    assert_eq!(json!(columns), json!([["cart", "till"], [1, 1], [1, 0], [2, 1], [1, 1], [3, 3]]));
}

#[test]
fn a_run_and_a_failure_are_shown_and_a_run_is_removed() {
    let sandbox = Sandbox::new();
    let report = record(&sandbox, 1, &ledger(1), "");
    record(&sandbox, 2, PASSED, "result=passed");
    record(&sandbox, 3, &ledger(3), "");
    let shown = sandbox.json(&["history", "show", &fingerprint(&report)[..8].to_uppercase()]);
    assert_eq!(column(&shown["all_runs"], "id"), json!([3, 1]));
    assert_eq!(column(&shown["trend"], "runs"), json!([1, 0, 1]));
    assert_has(&sandbox.ok(&["history", "show", fingerprint(&report)]), "unit  2 of 3  67%");
    for name in ["1", "https://ci.example.com/1/", "run-0"] {
        assert_eq!(sandbox.json(&["history", "show", name])["failures"], report["failures"], "{name}");
    }
    sandbox.ok(&["history", "remove", "1"]);
    assert_has(&sandbox.refused(&["history", "show", "1"]), "`bugsig history list` shows the runs");
    assert_has(&sandbox.refused(&["history", "remove", "1"]), "no run has");
    assert_has(&sandbox.refused(&["history", "show", "abcdef012345"]), "bugsig history unknown");
}

#[test]
fn a_bug_that_is_fixed_or_reopened_later_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("own.yaml", signature("- text: lost its epoch fence\nbugs: [SHOP-1]"));
    for day in [2, 9] {
        record(&sandbox, day, &ledger(day), "-sown.yaml");
    }
    let fixed = json!({"id": "SHOP-1", "title": "Fence", "status": "Closed", "resolution": "Fixed", "closed": "2026-03-05"});
    for (bug, runs) in [(fixed, 1), (json!({"id": "SHOP-1", "title": "Fence", "status": "Open"}), 0)] {
        sandbox.write("bug.jsonl", bug.to_string()).ok(&["bugs", "import", "bug.jsonl"]);
        assert_eq!(sandbox.json(&["history", "stats"])["signatures"][0]["regressions"], runs);
        assert_eq!(sandbox.ok(&["history", "show", "2"]).contains("REGRESSION"), runs > 0);
        assert_eq!(sandbox.ok(&["bugs", "reopen"]).contains("made 1 run fail since"), runs > 0);
        // Recording it while the bug is fixed must not freeze that either.
        record(&sandbox, 9, &ledger(9), "-sown.yaml");
    }
}

#[test]
fn facts_come_from_the_ci_and_from_prow() {
    let mut sandbox = Sandbox::new();
    sandbox.write("log", ledger(1));
    assert_has(&sandbox.run(&["scan", "log", "--ci-facts"]).stderr, "found no job of Prow, GitHub Actions");
    sandbox.env.extend(
        [("GITLAB_CI", "true"), ("CI_JOB_NAME", "unit"), ("CI_COMMIT_SHA", "a1")]
            .map(|(name, value)| (name, value.into())),
    );
    assert_eq!(sandbox.json(&["scan", "log"])["run"]["facts"], json!({}));
    let facts = &sandbox.json(&["scan", "log", "--ci-facts", "--fact", "job=mine"])["run"]["facts"];
    assert_eq!(*facts, json!({"job": "mine", "commit": "a1"}));

    let pull = json!({"number": 7, "sha": "b2", "head_ref": "fix"});
    for (file, content, wanted) in [
        ("started.json", json!({"repos": {"o/r": "main:a1"}}), json!({"branch": "main", "commit": "a1"})),
        (
            "started.json",
            json!({"repos": {"o/r": "main:a1,7:b2"}}),
            json!({"base": "main", "change": "7", "commit": "b2"}),
        ),
        (
            "prowjob.json",
            json!({"spec": {"refs": {"base_ref": "main", "base_sha": "a1", "pulls": [pull]}}}),
            json!({"base": "main", "branch": "fix", "change": "7", "commit": "b2"}),
        ),
    ] {
        assert_eq!(
            sandbox.json(&["scan", &sandbox.folder(&[(file, content.to_string())])])["run"]["facts"],
            wanted
        );
    }
}
