//! A team's own tools, described in YAML.

use std::io::Cursor;

use bugsig::{Catalog, Report, Run, Triage, Verdict};
use proptest::prelude::*;

use crate::support::jobs::{EXIT, FLAKE, RESET};
use crate::support::scan::seeded;
use crate::support::served::Served;
use crate::support::{Sandbox, assert_has};

const SHOPCHECK: &str = "extractor: shopcheck\nfailure: '^(?P<test>\\w+) did not hold: (?P<text>.+)$'\n";
const STOCK: &str = "stock did not hold: 3 pears are missing\n";

fn scan(extractor: &str, log: &str) -> Report {
    let mut catalog = Catalog::new();
    catalog.add_yaml("own.yaml", &format!("{extractor}---\n{FLAKE}"));
    assert_eq!(catalog.problems(), []);
    let mut run = Run::new("run");
    run.add_file("build.log", Cursor::new(log.to_owned()));
    run.set_fact("result", "failed");
    Triage::new(catalog).scan(run).unwrap()
}

fn found(extractor: &str, log: &str) -> Vec<String> {
    let failures = scan(extractor, log).failures;
    failures.iter().map(|own| format!("{}@{}", own.test.as_deref().unwrap_or("-"), own.line)).collect()
}

#[test]
fn its_failure_outranks_a_logged_error_behind_any_prefix() {
    for prefix in
        ["", "web-1  | ", "[task 2026-03-02T10:00:01.123Z] 10:00:01  WARNING - ", "    [exec] ", "  "]
    {
        let log =
            format!("{prefix}Error: a harmless one\n{prefix}{STOCK}{}", "checked one more\n".repeat(30));
        assert_eq!(found(SHOPCHECK, &log), ["stock@2"], "{prefix}");
        let plain = scan(SHOPCHECK, STOCK).failures.remove(0).fingerprint;
        assert_eq!(scan(SHOPCHECK, &log).failures[0].fingerprint, plain, "{prefix}");
    }
}

#[test]
fn a_built_in_extractor_does_not_swallow_its_line() {
    let log = format!("TypeError: a harmless one\n    at a (a.js:1:1)\n  {STOCK}");
    assert_eq!(found(SHOPCHECK, &log), ["stock@3"]);
}

#[test]
fn only_a_tool_that_retries_erases_a_failure() {
    let passing = format!("{SHOPCHECK}passed: '^(?P<test>\\w+) has held$'\n");
    let log = format!("{STOCK}stock has held\ntill did not hold: it is open\n");
    assert_eq!(found(&passing, &log), ["stock@1", "till@3"]);
    let retrying = format!("{passing}retries: true\n");
    assert_eq!(found(&retrying, &log), ["till@3"]);
    assert_eq!(scan(&retrying, &log).flakes.len(), 1);
}

#[test]
fn its_summary_ends_the_run_and_must_agree() {
    let summed = format!(
        "{SHOPCHECK}extent: indented\nsummary: '^Checked \\d+, (?P<count>\\d+) amiss$'\nreason: '^why: '\n"
    );
    let log = |count| {
        format!("stock did not hold: no prices\n  {RESET}till is fine\nChecked 2, {count} amiss\n{EXIT}")
    };
    assert!(scan(&summed, &log(1)).retry);
    assert_eq!(scan(&summed, &log(2)).verdict, Verdict::PartlyKnown);
}

#[test]
fn a_pass_after_the_summary_hides_no_error() {
    let summed = format!(
        "{SHOPCHECK}extent: indented\nreason: '^why: '\npassed: ' has held$'\nsummary: '^Checked '\n"
    );
    let log = format!(
        "stock did not hold: no prices\n  {RESET}Checked 1\nError: wrong checksum\ntill has held\n{EXIT}"
    );
    assert_eq!(scan(&summed, &log).verdict, Verdict::PartlyKnown);
}

#[test]
fn a_detail_may_be_logged_at_another_level() {
    let indented = format!("{SHOPCHECK}extent: indented\nreason: '^why: '\n");
    let log = format!("10:00:01  WARNING - {STOCK}10:00:01     INFO -   why: none came\n");
    assert_eq!(found(&indented, &log), ["stock@2"]);
}

#[test]
fn what_lies_beyond_its_extent_explains_nothing() {
    let report = scan(SHOPCHECK, &format!("{STOCK}  {RESET}{EXIT}"));
    assert!(!report.retry && report.failures[0].explained_by.is_empty());
}

#[test]
fn a_heading_above_names_the_test() {
    let headed = "extractor: rig\nfailure: '^NOT GOOD: (?P<text>.+)'\nheading: '^== case (?P<test>\\w+)'\n";
    assert_eq!(found(headed, "== case a\n== case b\nsteps\nNOT GOOD: 3\n"), ["b@4"]);
    assert_eq!(scan(headed, "NOT GOOD: 3\n").failures[0].tool, None);
}

#[test]
fn a_pattern_with_no_fixed_text_still_sees_every_line() {
    assert_eq!(
        found("extractor: rig\nfailure: '^(?P<test>[A-Z]{3})\\d{4}$'\n", "a\nABC1234\nb\nXYZ0001"),
        ["ABC@2", "XYZ@4"]
    );
}

#[test]
fn a_bad_one_is_shown_in_place_and_costs_nothing_else() {
    for (bad, place, advice) in [
        ("extractor: a\nfailure: '(unclosed'", "bad.yaml:2:", "invalid regex"),
        ("extractor: a\nfailure: 'x(?P<txet>.+)'", "bad.yaml:2:", "`text`"),
        ("extracter: a\nfailure: broken", "bad.yaml:1:", "`extractor`"),
        ("extractor: a\nfailure: []", "bad.yaml:2:", "no value"),
        ("extractor: a\nfailure: broken\nretries: true", "bad.yaml:3:", "`passed`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("own/bad.yaml", bad).write("own/good.yaml", SHOPCHECK).write("a.log", STOCK);
        let report = sandbox.json(&["scan", "a.log", "-s", "own"]);
        assert_eq!(report["failures"][0]["tool"], "shopcheck");
        assert_has(&report["problems"][0]["message"].to_string(), place);
        assert_has(&report["problems"][0]["message"].to_string(), advice);
    }
}

#[test]
fn check_runs_its_examples() {
    let sandbox = Sandbox::new();
    for (failures, wanted) in [
        ("[{test: stock, text: pears}]", "0 errors"),
        ("[{test: till}]", "in its place is {test: 'stock'"),
        ("[{test: stock}, {test: till}]", "failure 2 of"),
        ("[]", "more failures than it lists"),
    ] {
        sandbox.write(
            "own.yaml",
            format!("{SHOPCHECK}examples:\n  - {{log: '{}', failures: {failures}}}\n", STOCK.trim()),
        );
        assert_has(&sandbox.run(&["signature", "check", "own.yaml"]).stdout, wanted);
    }
}

#[test]
fn a_server_hands_it_to_jobs() {
    let sandbox = Sandbox::new();
    sandbox.write("own/shopcheck.yaml", SHOPCHECK).write("a.log", STOCK);
    let server = Served::start(&sandbox, &["-s", "own"]);
    assert_eq!(
        sandbox.json(&["scan", "a.log", "--server", &format!("http://{}", server.address)])["failures"][0]["test"],
        "stock"
    );
}

proptest! {
    #![proptest_config(seeded(40))]
    #[test]
    fn every_failure_line_is_a_failure_whatever_the_extent(
        lines in prop::collection::vec(prop::sample::select(vec!["fail", "  detail", "", "Error: é", "-- start", "ok"]), 1..25),
        extent in prop::sample::select(vec!["extent: indented", "extent: paragraph", "ends_before: ^ok", "starts_after: ^--"]),
    ) {
        let line = |(number, line): (usize, &&str)| if *line == "fail" { format!("t{number} did not hold: why\n") } else { format!("{line}\n") };
        let log: String = lines.iter().enumerate().map(line).chain(["end\n".to_owned()]).collect();
        let wanted = lines.iter().enumerate().filter(|(_, line)| **line == "fail").map(|(number, _)| format!("t{number}@{}", number + 1));
        let mut found = found(&format!("{SHOPCHECK}{extent}\n"), &log);
        found.retain(|failure| failure.starts_with('t'));
        prop_assert_eq!(found, Vec::from_iter(wanted));
    }
}
