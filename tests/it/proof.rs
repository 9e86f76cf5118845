//! `known` and `retry` need proof, and no flake hides a real failure.

use std::sync::LazyLock;

use bugsig::{Catalog, Report, Rule, Triage, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use regex::Regex;

use crate::support::jobs::{EXIT, FLAKE, RESET, cases, failed, failed_run, step};
use crate::support::scan::{catalog, run, seeded};
use crate::support::{Sandbox, assert_has, project};

const TYPE_ERROR: &str = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n";

fn unexplained(report: &Report) -> Vec<&str> {
    report.failures.iter().filter(|own| own.explained_by.is_empty()).map(|own| &*own.text).collect()
}

fn failed_with(triage: &Triage, log: &str) -> Report {
    let mut run = run(&[("build.log", log)]);
    run.set_fact("result", "failed");
    triage.scan(run).unwrap()
}

fn builtin(log: &str) -> Report {
    static BUILTIN: LazyLock<Triage> = LazyLock::new(|| Triage::new(Catalog::builtin()));
    failed_with(&BUILTIN, log)
}

#[test]
fn the_report_names_the_rule_of_each_explanation() {
    let yaml = "{id: own, title: Own, kind: cause, retry: true, explains: ['^tar: Unexpected EOF'], match: \
        [message: 'fetch: reset https://example.com/shop.tgz']}";
    let triage = Triage::new(catalog(yaml));
    let hit = "fetch: reset https://example.com/shop.tgz\n";
    for (ending, wanted) in [
        ("", Rule::Message),
        ("tar: Unexpected EOF in archive\n", Rule::Explains),
        ("unpacking\nError: cannot unpack shop.tgz\n", Rule::Retold),
    ] {
        let report = failed_with(&triage, &step("make", &format!("{hit}{ending}{EXIT}")));
        assert!(report.retry, "{ending}: {:?}", report.retry_withheld);
        assert_eq!(report.failures[0].proofs[0].rule, wanted, "{ending}");
    }
}

#[test]
fn words_that_other_failures_have_too_count_only_next_to_a_hit() {
    let triage = Triage::new(catalog(&FLAKE.replace("match:", "retold_as: ['^error: cannot push'], match:")));
    let log = |between: &str| format!("{RESET}{between}error: cannot push\n");
    assert!(failed_with(&triage, &log("")).retry);
    for between in [&"writing objects\n".repeat(20), " ! [rejected] main (fetch first)\n"] {
        assert!(!failed_with(&triage, &log(between)).retry, "{between}");
    }
}

#[test]
fn wrap_ups_and_the_clean_up_are_no_failures() {
    let log = step("make", &format!("{RESET}make: *** [Makefile:4: all] Error 1\n{EXIT}"));
    let report = failed(&(log + "Post job cleanup.\nfatal: no repository\n"));
    assert_eq!((report.verdict, report.retry, report.retry_withheld), (Verdict::Known, true, None));
}

#[test]
fn whatever_else_follows_a_flake_is_a_failure() {
    for ending in [
        "Error: there is no installer",
        "SyntaxError: invalid syntax",
        "Coverage is 71%",
        "ERROR: Coverage for lines (71%) does not meet global threshold (80%)",
        "./ci.sh: line 4:   812 Segmentation fault      (core dumped) ./shop",
        "make: *** [Makefile:4: all] Error 139",
        "make: *** [Makefile:3: test] Segmentation fault (core dumped)",
        "error Command failed with signal \"SIGSEGV\".",
        "Command failed: schema.graphql is out of date",
        "Build failed because of webpack errors",
        "Error: migration 0042 failed with code 23505",
        "Re-run make generate and commit the changes",
        "2 failed, 3 passed in 0.12s",
    ] {
        let report = failed(&step("./ci.sh", &format!("{RESET}{ending}\n{EXIT}")));
        assert!(!report.retry && report.verdict != Verdict::Known, "{ending}");
        assert_eq!(unexplained(&report).len(), 1, "{ending}");
        assert_has(unexplained(&report)[0], ending);
    }
}

#[test]
fn a_signal_s_exit_status_is_a_failure() {
    let report = failed(&step("./ci.sh", &format!("{RESET}{}", EXIT.replace("code 1", "code 137"))));
    assert_has(unexplained(&report)[0], "137");
    assert_eq!(report.retry_withheld.as_deref(), Some("no known cause explains failure 2"));
}

#[test]
fn a_failure_before_a_flake_stays_one() {
    assert_eq!(failed(&format!("{RESET}{TYPE_ERROR}")).verdict, Verdict::Unknown);
    assert_eq!(failed(&format!("{TYPE_ERROR}{RESET}")).verdict, Verdict::PartlyKnown);
}

#[test]
fn what_a_test_merely_printed_explains_nothing() {
    let test = |message: &str, printed: &str| {
        format!("=== FAILURES ===\n___ test_tax ___\nE   {message}--- Captured stderr call ---\n{printed}")
    };
    assert!(!failed(&test("KeyError: 'tax'\n", RESET)).retry);
    let asserting =
        |source| test("assert False\n", RESET).replace("E  ", &format!(">   assert {source}\nE  "));
    assert_eq!(["is_paid", "False"].map(|source| failed(&asserting(source)).retry), [false, true]);
    let yaml = FLAKE.replace("message:", "regex:");
    assert!(failed_with(&Triage::new(catalog(&yaml)), &test(&format!("OSError: {RESET}"), "")).retry);
}

#[test]
fn failures_that_only_the_tally_counts_are_unexplained() {
    let test = format!("---- tax stdout ----\nthread 'tax' panicked at src/a.rs:3:5:\n{RESET}\n");
    let tally = |count| format!("{test}test result: FAILED. 3 passed; {count} failed; 0 ignored\n");
    assert!(failed(&tally(1)).retry);
    assert_has(unexplained(&failed(&tally(3)))[0], "3 failed");
}

#[test]
fn a_real_failure_after_hundreds_of_flaky_steps_is_found() {
    let flaky = step("./fetch", &format!("{RESET}{EXIT}")).repeat(300);
    let report = failed(&(flaky + &step("tsc", &format!("{TYPE_ERROR}{EXIT}"))));
    assert_eq!((report.retry, unexplained(&report)), (false, vec![TYPE_ERROR.trim()]));
}

#[test]
fn a_failure_after_the_step_s_end_is_found() {
    let report = failed(&step("./fetch", &format!("{RESET}{EXIT}{TYPE_ERROR}")));
    assert_eq!((report.retry, unexplained(&report)), (false, vec![TYPE_ERROR.trim()]));
}

#[test]
fn a_hit_that_is_only_context_explains_nothing() {
    let yaml = FLAKE.replace("reset']", "reset', {text: panicked, context: true}]");
    let log = format!("thread 'main' panicked at src/a.rs:3:5:\nno price for plum\n{RESET}");
    assert_eq!(unexplained(&failed_with(&Triage::new(catalog(&yaml)), &log)), ["no price for plum"]);
}

#[test]
fn a_failure_between_two_test_runs_is_found() {
    let start = "=== test session starts ===\n";
    let flaky = format!("{start}=== FAILURES ===\n___ test_tax ___\nE   {RESET}=== 1 failed in 0.1s ===\n");
    let passing = format!("{start}=== 1 passed in 0.1s ===\n");
    let triage = Triage::new(catalog(&FLAKE.replace("message:", "regex:")));
    assert!(failed_with(&triage, &format!("{flaky}{passing}")).retry);
    let report = failed_with(&triage, &format!("{flaky}ERROR: the docs do not build\n{passing}"));
    assert_eq!(unexplained(&report), ["ERROR: the docs do not build"]);
}

#[test]
fn a_case_s_later_error_is_a_failure_of_its_own() {
    for element in ["error", "rerunFailure"] {
        let results = |later: &str| {
            let errors = format!("<failure>{RESET}</failure><{element}>{later}</{element}>");
            failed_run(&[(
                "junit.xml",
                &format!("<testsuite><testcase name='a'>{errors}</testcase></testsuite>"),
            )])
        };
        assert!(results(RESET).retry);
        assert_eq!(unexplained(&results("expected 3, got 4")), ["expected 3, got 4"]);
    }
}

#[test]
fn each_cause_s_error_is_listed() {
    let flake = "curl: (6) Could not resolve host: github.com\nReading package lists...\n";
    let report = builtin(&step("./ci.sh", &format!("{flake}E: Unable to locate package jqq\n{EXIT}")));
    assert_eq!((report.retry, &*report.failures[1].text), (false, "E: Unable to locate package jqq"));
    for real in ["npm error Missing script: \"build\"", "tar: dist: Cannot stat: No such file or directory"] {
        let ending = "tar: Exiting with failure status due to previous errors";
        let report =
            builtin(&step("./ci.sh", &format!("npm error code ECONNRESET\n{real}\n{ending}\n{EXIT}")));
        assert!(unexplained(&report).contains(&real), "{real}");
    }
}

#[test]
fn a_file_with_a_cause_is_searched_whatever_its_name() {
    let report = failed_run(&[("job.dat", &format!("{TYPE_ERROR}{RESET}"))]);
    assert_eq!((report.retry, unexplained(&report)), (false, vec![TYPE_ERROR.trim()]));
}

#[test]
fn every_format_marks_a_guess_and_says_why_there_is_no_retry() {
    let sandbox = Sandbox::new();
    sandbox.write("flake.yaml", FLAKE).write("quiet.log", "added 412 packages\n").write("reset.log", RESET);
    for format in ["text", "markdown", "html", "github", "junit"] {
        let scan = |log, result| {
            sandbox.ok(&["scan", log, "-s", "flake.yaml", "--fact", result, "--format", format])
        };
        assert_has(&scan("quiet.log", "result=failed"), "This is a guess");
        assert_has(&scan("reset.log", "result=cancelled"), "no retry, since the run was aborted");
    }
}

/// Each built-in cause's example that is retried when it stands alone.
static FLAKES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut logs = Vec::new();
    for entry in walkdir::WalkDir::new(project("signatures")).sort_by_file_name() {
        let Ok(yaml) = std::fs::read_to_string(entry.unwrap().path()) else { continue };
        let signature: serde_json::Value = serde_saphyr::from_str(&yaml).unwrap_or_default();
        let examples = signature["examples"].as_array().filter(|_| signature["retry"] == true);
        let matching = examples.into_iter().flatten().filter(|example| example["expect"] == "match");
        logs.extend(matching.filter_map(|example| Some(example["log"].as_str()?.to_owned())));
    }
    logs.retain(|log| builtin(&step("./ci.sh", &format!("{log}{EXIT}"))).retry);
    assert!(logs.len() > 100, "only {} examples are retried", logs.len());
    logs
});

/// Each fixture with its reason, unless no line says why: silence before a flake cannot be seen.
static FAILURES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let logs = cases().into_iter().filter(|(path, _)| !path.parent().unwrap().ends_with("steps"));
    let with_reason = |(_, log): (_, String)| {
        let report = builtin(&step("./ci.sh", &format!("{log}{EXIT}")));
        let first =
            report.failures.into_iter().next().filter(|own| !own.guess && own.explained_by.is_empty())?;
        Some((log, first.text))
    };
    logs.filter_map(with_reason).collect()
});

/// What stands before and after a failed step's output.
const STEPS: &[(&str, &str)] = &[
    ("", ""),
    ("##[group]Run ./ci.sh\n./ci.sh\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n", EXIT),
    ("Running with gitlab-runner 17.4.0 (b92ee590)\n$ ./ci.sh\n", "ERROR: Job failed: exit code 1\n"),
    (
        "[Pipeline] sh\n+ ./ci.sh\n",
        "[Pipeline] End of Pipeline\nERROR: script returned exit code 1\nFinished: FAILURE\n",
    ),
    ("$ ./ci.sh\n", "The command \"./ci.sh\" exited with 1.\n"),
    ("##[section]Starting: Bash\n", "##[error]Bash exited with code '1'.\n##[section]Finishing: Bash\n"),
    ("~~~ Running commands\n", "🚨 Error: The command exited with status 1\n"),
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_flake_hides_a_real_failure(
        (failure, reason) in select(&FAILURES[..]),
        flake in select(&FLAKES[..]),
        is_flake_first: bool,
        distance in select(&[0, 1, 2, 24, 400][..]),
        prefix in select(&["", "2026-03-02T10:00:01.1234567Z ", "[2026-03-02T10:00:01.123Z] ", "web-1  | "][..]),
        (start, end) in select(STEPS),
    ) {
        // Nothing follows a job's end but another job, and the same message twice is one failure.
        let ends_job = Regex::new("(?i)exit(ed with| code)|Job failed|runner (has|lost)").unwrap().is_match(&flake);
        prop_assume!(!(is_flake_first && ends_job));
        prop_assume!(!flake.contains(&reason[..reason.floor_char_boundary(40)]));
        let between = "copying one more file\n".repeat(distance);
        let (first, second) = if is_flake_first { (&flake, &failure) } else { (&failure, &flake) };
        let output: String = [first, &*between, second].concat().lines().map(|line| format!("{prefix}{line}\n")).collect();
        let report = builtin(&format!("{start}{output}{end}"));
        prop_assert!(!report.retry && report.verdict != Verdict::Known);
        let is_listed = report.failures.iter().any(|own| own.explained_by.is_empty() && own.excerpt.text.contains(&reason));
        prop_assert!(is_listed, "{reason} is not among {:?}", unexplained(&report));
    }
}

/// Each fixture that a quarantine of its own failures lets through, with that quarantine.
static HELD: LazyLock<Vec<(String, Triage)>> = LazyLock::new(|| {
    let mut held = Vec::new();
    for (_, log) in cases().into_iter().filter(|(path, _)| !path.parent().unwrap().ends_with("steps")) {
        let fingerprints =
            Vec::from_iter(failed(&log).failures.into_iter().map(|failure| failure.fingerprint));
        let until = crate::quarantine::in_days(1);
        let triage = Triage::new(catalog(&format!(
            "{{id: held, title: Held, kind: cause, owner: a, quarantine: {until}, fingerprints: {fingerprints:?}}}"
        )));
        if !failed_with(&triage, &log).blocking {
            held.push((log, triage));
        }
    }
    assert!(held.len() > 15, "only {} fixtures are let through", held.len());
    held
});

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_quarantine_lets_another_failure_through(
        (failure, reason) in select(&FAILURES[..]),
        held: prop::sample::Index,
        is_held_first: bool,
        distance in select(&[0, 1, 24][..]),
        (start, end) in select(STEPS),
    ) {
        let (log, triage) = held.get(&HELD);
        prop_assume!(!log.contains(&reason) && failed_with(triage, &failure).quarantines.is_empty());
        let between = "copying one more file\n".repeat(distance);
        let (first, second) = if is_held_first { (log, &failure) } else { (&failure, log) };
        let report = failed_with(triage, &format!("{start}{first}{between}{second}{end}"));
        prop_assert!(report.blocking, "{reason} was let through");
    }
}
