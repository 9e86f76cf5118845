//! A quarantine lets one failure through, and nothing else.

use jiff::ToSpan;
use serde_json::{Value, json};

use crate::run::{report, wrapped};
use crate::support::{Sandbox, assert_has, column, project};

const FLAKE: &str = include_str!("../fixtures/quarantine/flake.log");

pub fn in_days(days: i64) -> String {
    (jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date() + days.days()).to_string()
}

/// The failure of `flake.log` is in quarantine there.
fn holding() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("tests/fixtures/quarantine"), ".");
    hold(&sandbox, &sandbox.json(&["scan", "flake.log", "--record"]));
    sandbox
}

pub fn hold(sandbox: &Sandbox, report: &Value) {
    let fingerprint = report["failures"][0]["fingerprint"].as_str().unwrap();
    sandbox.ok(&["history", "label", fingerprint, "--id=held", "--quarantine=14d", "--owner=@shop/pricing"]);
}

#[test]
fn it_says_what_it_lets_through_and_why_it_refuses() {
    let sandbox = holding();
    assert_eq!(wrapped(&sandbox, &[], "/bin/cat flake.log; exit 1").status, 0);
    for format in ["text", "markdown", "html", "github", "junit"] {
        let printed = sandbox.ok(&["scan", "flake.log", "--fail-on=blocking", "--format", format]);
        assert!(
            ["Let through", "shop/pricing", &in_days(14)].iter().all(|part| printed.contains(part)),
            "{printed}"
        );
    }
    for (script, status, reason) in [
        ("cat flake-typo.log; exit 1", 1, "NameError"),
        ("cat flake-and-total.log; exit 1", 1, "failure 2 is not in quarantine"),
        ("cat flake-and-coverage.log; exit 1", 1, "is not in quarantine"),
        ("cat flake-stopped-early.log; exit 1", 1, "remove its option for that"),
        (": --bail; cat flake.log; exit 1", 1, "remove its option for that"),
        ("cat flake.log; exit 137", 137, "killed or crashed"),
        ("cat flake.log; echo the lock file is stale; exit 1", 1, "failure 2 is not in quarantine"),
        ("head -n -1 flake.log; exit 1", 1, "does not end with the summary"),
        ("sed 's/1 failed/2 failed/' flake.log; exit 1", 1, "failure 2 is not in quarantine"),
    ] {
        let output = wrapped(&sandbox, &[], &format!("PATH=/usr/bin:/bin; {script}"));
        assert_eq!(output.status, status, "{script}");
        assert_has(&output.stderr, reason);
    }
}

#[test]
fn a_signature_in_a_file_needs_an_owner_an_end_and_the_error_s_message() {
    let sandbox = Sandbox::new();
    sandbox.write("log", FLAKE);
    let with = |keys: &str| {
        sandbox.write("own.yaml", format!("{{id: own, title: Own, kind: cause, {keys}}}"));
        wrapped(&sandbox, &["-s=own.yaml"], "/bin/cat log; exit 1")
    };
    let message = "match: [text: the price service did not answer]";
    for days in [0, 90] {
        assert_eq!(with(&format!("owner: a, quarantine: {}, {message}", in_days(days))).status, 0);
    }
    for (keys, reason) in [
        (format!("owner: a, quarantine: {}, {message}", in_days(-1)), "was in quarantine until"),
        (format!("owner: a, quarantine: {}, {message}", in_days(91)), "at most 90 days"),
        (format!("owner: a, quarantine: soon, {message}"), "not a date"),
        (format!("quarantine: {}, {message}", in_days(1)), "needs an owner"),
        (
            format!("owner: a, quarantine: {}, explains: [test_price], match: [text: collected]", in_days(1)),
            "another error",
        ),
    ] {
        let output = with(&keys);
        assert_eq!(output.status, 1, "{keys}");
        assert_has(&output.stderr, reason);
    }
}

#[test]
fn a_failure_that_is_no_test_s_or_only_in_results_needs_the_tests_to_have_ended() {
    let sandbox = Sandbox::new();
    let download = "echo npm error code ECONNRESET; exit 1";
    hold(&sandbox, &report(&sandbox, &["--record"], download));
    assert_has(&wrapped(&sandbox, &[], download).stderr, "the tests may not have run");

    sandbox.write("xml", "<testsuite><testcase name='pays'><failure>the price service is down</failure></testcase></testsuite>");
    let with = |ending: &str| format!("/bin/cat xml >$$.xml; printf '{ending}'; exit 1");
    let options = ["--record", "--results=*.xml"];
    hold(&sandbox, &report(&sandbox, &options, &with("")));
    let tally = "1 failed, 3 passed in 0.04s\\n";
    for (ending, status) in
        [(tally.to_owned(), 0), (format!("{tally}the lock is stale"), 1), ("working".into(), 1)]
    {
        assert_eq!(wrapped(&sandbox, &options, &with(&ending)).status, status, "{ending}");
    }
}

#[test]
fn the_list_counts_what_was_let_through_and_says_what_to_lift_and_to_hold() {
    let sandbox = Sandbox::new();
    sandbox.write("flake.log", FLAKE).write("fine.log", "4 passed in 0.04s\n");
    let record = |day: i64, log: &str, commit: i64| {
        let result = if log == "fine.log" { "passed" } else { "failed" };
        let facts =
            [("started", in_days(day - 30)), ("commit", commit.to_string()), ("result", result.into())];
        let facts = facts.map(|(name, value)| format!("--fact={name}={value}"));
        sandbox.json(&["scan", log, "--record", &facts[0], &facts[1], &facts[2]])
    };
    let first = record(0, "flake.log", 0);
    record(1, "fine.log", 0);
    let list = || sandbox.json(&["history", "quarantines"]);
    assert_eq!(column(&list()["candidates"], "fingerprint"), column(&first["failures"], "fingerprint"));

    let fingerprint = first["failures"][0]["fingerprint"].as_str().unwrap();
    let file = json!({"id": "own", "title": "Own", "kind": "cause", "owner": "a", "quarantine": in_days(1), "fingerprints": [fingerprint]});
    let with_file =
        sandbox.write("own.yaml", file.to_string()).json(&["history", "quarantines", "-s=own.yaml"]);
    assert_eq!(
        [&with_file["quarantines"][0]["state"], &with_file["candidates"]],
        [&json!("occurs"), &json!([])]
    );

    hold(&sandbox, &first);
    record(2, "flake.log", 2);
    let held = &list()["quarantines"][0];
    assert_eq!(
        [&held["owner"], &held["until"], &held["let_through"], &held["state"], &list()["candidates"]],
        [&json!("@shop/pricing"), &json!(in_days(14)), &json!(1), &json!("occurs"), &json!([])]
    );
    (3..13).for_each(|day| drop(record(day, "fine.log", day)));
    assert_has(&sandbox.ok(&["history", "quarantines"]), "Lift it");

    assert_has(&sandbox.refused(&["history", "label", fingerprint, "--quarantine=91d"]), "1d to 90d");
    sandbox.ok(&["history", "label", fingerprint, "--quarantine=none"]);
    assert_eq!(list()["quarantines"], json!([]));
    assert_eq!(sandbox.json(&["history", "show", "3"])["blocking"], false);
}

#[test]
fn rates_leave_out_broken_runs_and_the_costliest_is_first() {
    let sandbox = Sandbox::new();
    sandbox.write("F", FLAKE).write("P", "4 passed in 0.04s\n");
    sandbox.write("S", FLAKE.replace("test_price", "test_slow").replace("price service", "stock service"));
    sandbox.write("own.yaml", "{id: own, title: Own, kind: cause, match: [text: price service]}");
    // The last three are one break, of which the first cannot be told from a flake.
    for (day, log) in (0..).zip("PFPPSPPFFF".chars()) {
        let (result, seconds) = match log {
            'P' => ("passed", 60),
            'F' => ("failed", 120),
            _ => ("failed", 3600),
        };
        let facts = format!(
            "--fact=branch=main --fact=result={result} --fact=duration={seconds} --fact=started={}",
            in_days(day - 10)
        );
        sandbox.ok(&format!("scan {log} --record -s own.yaml {facts}").split(' ').collect::<Vec<_>>());
    }
    let costs = |list: &Value| [column(list, "minutes"), column(list, "rate")];
    let wanted = [json!([60.0, 8.0]), json!([0.1, 0.25])];
    assert_eq!(costs(&sandbox.json(&["history", "tests"])["tests"]), wanted);
    assert_eq!(costs(&sandbox.json(&["history", "status", "--since=30d"])["new"]), wanted);
    assert_eq!(costs(&sandbox.json(&["history", "stats"])["signatures"]), [json!([8.0]), json!([0.25])]);
}
