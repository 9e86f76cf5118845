//! `bugsig run` is its command, and a report.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, assert_has, column};

pub fn wrapped(sandbox: &Sandbox, options: &[&str], script: &str) -> Output {
    sandbox.run(&[&["run"], options, &["--", "/bin/sh", "-c", script]].concat())
}

pub fn report(sandbox: &Sandbox, options: &[&str], script: &str) -> Value {
    wrapped(sandbox, &[options, &["--output=json=report.json"]].concat(), script);
    serde_json::from_str(&sandbox.read("report.json")).unwrap()
}

#[test]
fn output_input_and_status_are_the_command_s() {
    let sandbox = Sandbox::new();
    let passed =
        sandbox.run_with(&["run", "--", "/bin/sh", "-c", "read a; printf '%s' $a; echo b >&2"], "in\n");
    assert_eq!((passed.status, &*passed.stdout, &*passed.stderr), (0, "in", "b\n"));
    let failed = wrapped(&sandbox, &[], "echo working; echo 'fatal: the ledger is locked' >&2; exit 7");
    assert_eq!((failed.status, &*failed.stdout), (7, "working\n"));
    assert_has(&failed.stderr, "1. fatal: the ledger is locked");
    assert_eq!(wrapped(&sandbox, &[], "kill -SEGV $$").status, 139);

    let missing = sandbox.run(&["run", "--", "no-such-program"]);
    assert_eq!((missing.status, sandbox.write("plain", "").run(&["run", "./plain"]).status), (127, 126));
    assert_has(&missing.stderr, "cannot run `no-such-program`: command not found");
}

#[test]
fn nothing_that_goes_wrong_in_bugsig_changes_the_status() {
    let sandbox = Sandbox::on_sqlite();
    sandbox.write("file", "");
    for options in [
        &["--record", "--db=file/db"][..],
        &["--record", "--signatures=missing.yaml"],
        &["--output=json=file/report.json"],
        &["--record", "--fact=started=soon"],
        &["--record", "--codeowners=missing"],
        &["--comment=auto"],
    ] {
        for status in [0, 3] {
            let output = wrapped(&sandbox, options, &format!("echo done; exit {status}"));
            assert_eq!((output.status, &*output.stdout), (status, "done\n"), "{options:?}");
            assert!(output.stderr.contains("error: ") || output.stderr.contains("warning: "), "{options:?}");
        }
    }
}

#[test]
fn output_streams_and_a_signal_reaches_the_command() {
    let sandbox = Sandbox::new();
    let script =
        "trap 'echo npm error code ECONNRESET; exit 9' TERM; printf ready; while :; do /bin/sleep 0.1; done";
    let mut command =
        sandbox.command(&["run", "--max-attempts=3", "--format=json", "--", "/bin/sh", "-c", script]);
    let mut running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    running.stdout.as_mut().unwrap().read_exact(&mut [0; 5]).unwrap();
    assert!(Command::new("kill").arg(running.id().to_string()).status().unwrap().success());
    let output = running.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert_eq!((output.status.code(), &report["run"]["facts"]["result"]), (Some(9), &json!("aborted")));
}

#[test]
fn it_ends_when_its_reader_goes_or_a_server_stays_behind() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["run", "--", "/usr/bin/yes"]);
    let mut running = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(running.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(running.wait().unwrap().code(), Some(141));

    let output = wrapped(&sandbox, &[], "(while echo; do /bin/sleep 0.2; done) & exit 4");
    assert_eq!(output.status, 4);
}

#[test]
fn only_results_that_the_command_wrote_are_read() {
    let sandbox = Sandbox::new();
    let results =
        |name| format!("<testsuite><testcase name='{name}'><failure>no</failure></testcase></testsuite>");
    sandbox
        .write("out/old.xml", results("old"))
        .write("out/new.xml", results("was"))
        .write("next", results("new"));
    let found = report(&sandbox, &["--results=out/*.xml"], "/bin/cat next >out/new.xml; exit 1");
    assert_eq!(column(&found["tests"]["failures"], "name"), json!(["new"]));
    assert_has(&wrapped(&sandbox, &["--results=out"], "exit 1").stderr, "left out 2 files of `out`");
    assert_has(&wrapped(&sandbox, &["--results=none/*"], "exit 1").stderr, "wrote no file");
}

#[test]
fn each_attempt_is_a_run_of_its_own_and_a_pass_shows_the_flake() {
    let mut sandbox = Sandbox::new();
    let job =
        [("GITLAB_CI", "true"), ("CI_JOB_NAME", "web"), ("CI_JOB_URL", "https://example.com/a/-/jobs/1")];
    sandbox.env.extend(
        job.into_iter().chain([("CI_COMMIT_SHA", "a1")]).map(|(name, value)| (name, value.to_owned())),
    );
    let once = "[ -e ran ] || { : >ran; echo npm error code ECONNRESET; exit 1; }";
    assert_eq!(wrapped(&sandbox, &["--record", "--max-attempts=3"], once).status, 0);
    assert_eq!(column(&sandbox.json(&["history", "list"])["runs"], "verdict"), json!(["passed", "known"]));
    assert_eq!(sandbox.json(&["history", "status"])["totals"]["flaky"], 1);

    let real = wrapped(&sandbox, &["--max-attempts=3"], "echo 'fatal: the ledger is locked'; exit 1");
    assert_eq!(real.stdout.lines().count(), 1);
    let always = wrapped(&sandbox, &["--max-attempts=3"], "echo npm error code ECONNRESET; exit 1");
    assert_eq!((always.status, always.stdout.lines().count()), (1, 3));
}

#[test]
fn owners_come_from_the_signature_or_else_from_the_file_that_it_finds() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".git/HEAD", "")
        .write(".github/CODEOWNERS", "* @all\n/test_shop.py @shop/tests\n/b/cart/ @cart\n");
    sandbox.write("log", include_str!("../fixtures/quarantine/flake.log"));
    let pytest = "/bin/cat log; exit 1";
    assert_eq!(report(&sandbox, &[], pytest)["failures"][0]["owners"], json!(["@shop/tests"]));
    sandbox
        .write("own.yaml", "{id: own, title: Own, kind: cause, owner: '@pay', match: [text: price service]}");
    assert_eq!(report(&sandbox, &["-s=own.yaml"], pytest)["failures"][0]["owners"], json!(["@pay"]));

    sandbox.write("a/shop/a_test.go", "").write("b/cart/a_test.go", "");
    sandbox.write(
        "log",
        "--- FAIL: TestA (0.00s)\n    a_test.go:4: off by one\nFAIL\nFAIL\texample.com/b/cart\t0.1s\n",
    );
    assert_eq!(report(&sandbox, &[], pytest)["failures"][0]["owners"], json!(["@cart"]));
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let sandbox = Sandbox::new();
    let mut nohup = sandbox.program("/usr/bin/nohup");
    nohup.args([env!("CARGO_BIN_EXE_bugsig"), "run", "--", "/bin/sh", "-c", "kill -HUP $$; echo survived"]);
    assert_eq!(nohup.output().unwrap().stdout, b"survived\n");
}
