//! From a failed log to a signature.

use serde_json::json;

use crate::support::scan::{junit, signature};
use crate::support::{Sandbox, assert_has, column};

const EXAMPLE: &str =
    "examples:\n- {name: seen, expect: match, origin: built, log: volume attach timed out}\n";

#[test]
fn every_example_of_the_catalog_passes_with_no_warning() {
    let checked = Sandbox::new().json(&["signature", "check", "--strict"]);
    assert!(
        checked["signatures"].as_u64().unwrap() >= 50 && checked["diagnostics"] == json!([]),
        "{checked}"
    );
}

#[test]
fn a_shown_signature_is_a_file_that_replaces_the_built_in_one() {
    let sandbox = Sandbox::new();
    let yaml =
        sandbox.ok(&["signature", "show", "leader-election-lost"]).replace("kind: symptom", "kind: noise");
    let list = sandbox.write("own.yaml", yaml).json(&["signature", "list", "-s", "own.yaml"]);
    let kinds: Vec<_> = list["signatures"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["id"] == "leader-election-lost")
        .map(|entry| &entry["kind"])
        .collect();
    assert_eq!(kinds, ["noise"]);
    assert_has(
        &sandbox.refused(&["signature", "show", "leader-election-lots"]),
        "did you mean `leader-election-lost`?",
    );
}

#[test]
fn check_fails_on_errors_and_with_strict_on_warnings() {
    let sandbox = Sandbox::new();
    let check = |yaml: String, extra: &[&str]| {
        let output = sandbox
            .write("own.yaml", yaml)
            .run(&[&["signature", "check", "own.yaml", "--format", "json"], extra].concat());
        (
            output.status,
            column(
                &serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["diagnostics"],
                "code",
            ),
        )
    };
    let sound = signature("- text: volume attach timed out") + EXAMPLE;
    assert_eq!(
        check(signature("- text: volume attach timed out"), &[]),
        (1, json!(["no-example", "no-look-alike"]))
    );
    assert_eq!(check(sound.clone(), &[]), (0, json!(["no-look-alike"])));
    assert_eq!(check(sound.clone(), &["--strict"]).0, 1);
    let allowed = sound + "allow: {no-look-alike: Nothing else prints this.}\n";
    assert_eq!(check(allowed.clone(), &["--strict"]), (0, json!(vec!["undocumented"; 3])));
    assert_eq!(
        check(format!("{allowed}---\n{}", allowed.replace("id: own", "id: twin")), &[]),
        (0, json!(["overlap", "overlap"]))
    );
    sandbox.write("green/log", "volume attach timed out, retrying");
    assert_eq!(check(allowed.clone(), &["--against", "green"]), (1, json!(["healthy-match"])));
    assert_eq!(
        check(allowed.replace("text: volume attach", "text: volume detach"), &[]),
        (1, json!(["missed-example"]))
    );
}

#[test]
fn diagnostics_show_the_line_or_annotate_it() {
    let sandbox = Sandbox::new();
    sandbox.write("own.yaml", signature("- txet: a"));
    let text = sandbox.run(&["signature", "check", "own.yaml"]).stdout;
    ["error[unknown-key]", "own.yaml:5:3", "5 | - txet: a", "^^^^", "did you mean `text`?"]
        .iter()
        .for_each(|part| assert_has(&text, part));
    let annotations = sandbox.run(&["signature", "check", "own.yaml", "--format", "github"]).stdout;
    assert_eq!(
        annotations,
        "::error file=own.yaml,line=5,col=3,title=unknown-key::a clause has no key `txet`%0Adid you mean `text`?\n"
    );
}

#[test]
fn a_draft_matches_the_next_occurrence_and_no_other_failure() {
    for (first, next, other) in [
        (
            "2024-05-01T12:00:00Z building\nError: pod api-7d9c6b5f48-x2k9q (shard [a]) lost 10.0.0.7:2380 after 1.5s\nmake: *** [e2e] Error 1\n".to_owned(),
            "Error: pod api-565f8d849c-klgqh (shard [a]) lost [fd00::2]:2380 after 2m3s",
            "Error: pod api-565f8d849c-klgqh (shard [a]) is pending",
        ),
        (
            "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: no ledger for ann@example.com with token=abc123xyz in 3f2a9c81d0\n".to_owned(),
            "KeyError: no ledger for bo@example.org with token=zzz999 in 00ffee1122",
            "KeyError: 'x'",
        ),
        (
            junit(&[("fine", ""), ("t", "step 1\nfail [a.go:81]: cache of job 17 is stale")]),
            "fail [a.go:93]: cache of job 4 is stale",
            "fail [a.go:81]: timed out",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("log", first).write("next", next).write("other", other).ok(&["signature", "new", "own", "--from", "log", "--out", "rules"]);
        let draft = sandbox.read("rules/own.yaml");
        assert!(!draft.contains("ann@") && !draft.contains("abc123xyz"), "{draft}");
        assert_has(&sandbox.read("rules/.signature.schema.json"), "bugsig signature");
        sandbox.ok(&["signature", "check", "--strict", "rules"]);
        assert_eq!(["next", "other"].map(|log| sandbox.json(&["scan", log, "-s", "rules"])["verdict"].clone()), ["known", "unknown"], "{draft}");
        assert_has(&sandbox.refused(&["signature", "new", "own", "--from", "other", "--out", "rules"]), "exists already");
        assert_has(&sandbox.run(&["signature", "new", "twin", "--from", "next", "--out", "rules"]).stderr, "`own` already matches");
    }
}

#[test]
fn a_draft_needs_a_failure_or_a_line() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "all good\nthe moon is made of cheese\n");
    assert_has(&sandbox.refused(&["signature", "new", "own", "--from", "log"]), "--line");
    assert_has(
        &sandbox.refused(&["signature", "new", "own", "--from", "log", "--line", "9"]),
        "past its end",
    );
    assert_has(
        &sandbox.ok(&["signature", "new", "own", "--from", "log", "--line", "2"]),
        "- text: the moon is made of cheese",
    );
}

#[test]
fn explain_names_the_clause_and_the_nearest_miss() {
    let sandbox = Sandbox::new();
    let run = sandbox.folder(&[
        ("a.log", "worker 41 reloaded\nKilled process 42\nVolume Attach timed out\n"),
        ("pod.yaml", "kind: Pod\nmetadata: {name: web}\nstatus: {phase: Running}\n"),
        ("junit.xml", "<testsuite><testcase name='scales up'><flakyFailure/></testcase></testsuite>"),
    ]);
    for (clauses, wanted) in [
        ("- text: volume attach timed out", "differs only in case"),
        (r"- regex: 'worker \d+ restarted'", "it lacks ` restarted`"),
        ("- {text: Killed process, files: journal}", "its file is not among journal"),
        (
            "- {object: Pod, fields: {metadata.name: web, status.phase: Failed}}",
            "its status.phase is `Running`, not `Failed`",
        ),
        ("- test: scales up", "its outcome is flaky"),
        (
            "- regex: 'worker (?<pid>\\d+)'\n- {regex: 'process (?<pid>\\d+)', same: pid}",
            "its pid is `42`, and the earlier hit's is `41`",
        ),
        ("- {name: a, text: Killed}\n- {text: worker, after: a}", "it is not after `a`"),
        ("- {text: Killed, where: self.line > 5}", "false for it: self.line > 5"),
        ("- text: worker\n- not: {text: Killed}", "forbids this hit"),
        ("- {text: worker, count: 2}", "`count` asks for 2"),
        ("- text: worker\napplies: {platform: aws}", "the run's platform is gcp"),
    ] {
        sandbox.write("own.yaml", signature(clauses));
        assert_has(
            &sandbox.ok(&["signature", "explain", "own", &run, "-s", "own.yaml", "--fact", "platform=gcp"]),
            wanted,
        );
    }
}

#[test]
fn backtest_counts_by_job_and_warns_of_passing_runs() {
    let sandbox = Sandbox::new();
    let runs = [
        ("a", "failure", "stale 1"),
        ("a", "success", "stale 2"),
        ("b", "success", "fine"),
        ("b", "aborted", "stale 3"),
    ]
    .map(|(job, state, log)| {
        sandbox.folder(&[
            ("log", log),
            ("prowjob.json", &json!({"spec": {"job": job}, "status": {"state": state}}).to_string()),
        ])
    });
    let args = [&["signature", "backtest", "--regex", r"stale \d"], &runs.each_ref().map(String::as_str)[..]]
        .concat();
    let counts = sandbox.json(&args);
    assert_eq!(
        ["runs", "matched", "failing_runs", "passing_runs", "matched_passing"].map(|key| counts[key].clone()),
        [4, 3, 1, 2, 1]
    );
    assert_eq!(counts["jobs"]["a"]["matched"], 2);
    assert_has(&sandbox.run(&args).stderr, "1 of 3 matches are in passing runs");
}

#[test]
fn strict_asks_a_team_for_what_the_catalog_demands() {
    let bare = "{id: own, title: Own, kind: symptom, match: [text: the ledger is locked], \
                examples: [{expect: match, log: the ledger is locked}]}";
    let sandbox = Sandbox::new();
    sandbox.write("signatures/ledger/own.yaml", bare);
    let check = ["signature", "check", "--strict", "signatures"];
    assert_has(&sandbox.ok(&check), "has no workaround");
    sandbox.write("docs/catalog.md", "");
    let refused = sandbox.run(&check);
    assert_eq!(refused.status, 1);
    assert_has(&refused.stdout, "3 warnings");
}

#[test]
fn a_draft_matches_the_log_that_it_came_from() {
    let command = format!("  = note: \"cc\" {}\"-lsignal_hook\"", "\"/tmp/a/b.o\" ".repeat(400));
    let linker = format!(
        "error: linking with `cc` failed: exit status: 1\n  |\n{command}\n  = note: ld: unable to find library -lz\n"
    );
    let far_name = format!("____ test_total ____\n{}E       assert False\n", "    step()\n".repeat(60));
    let secret = "error: login with password='two words' was refused by the ledger\n";
    for log in [&linker, &far_name, secret] {
        let sandbox = Sandbox::new();
        sandbox.write("a.log", log).ok(&["signature", "new", "own", "--from", "a.log", "--out", "own"]);
        assert_has(&sandbox.ok(&["signature", "explain", "own", "a.log", "-s", "own"]), "own: matched");
    }
}

#[test]
fn a_backtest_without_runs_takes_the_recorded_ones() {
    let sandbox = Sandbox::new();
    let backtest = ["signature", "backtest", "--regex", "ledger is locked"];
    assert_has(&sandbox.run(&backtest).stderr, "scan --record");
    for (job, log) in [
        ("till", "error: ledger is locked"),
        ("till", "error: no prices"),
        ("stock", "fatal: ledger is locked"),
    ] {
        sandbox.write("a.log", log);
        sandbox.ok(&[
            "scan",
            "a.log",
            "--record",
            "--fact",
            "result=failed",
            "--fact",
            &format!("job={job}"),
        ]);
    }
    assert_has(&sandbox.ok(&backtest), "matches 2 of 3 runs");
    assert_has(&sandbox.ok(&[&backtest[..], &["--job", "till"]].concat()), "matches 1 of 2 runs");
}
