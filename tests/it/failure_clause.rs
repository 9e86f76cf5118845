//! Signatures for a kind of failure.

use std::io::Cursor;

use bugsig::{Catalog, Report, Run, Triage};

use crate::support::jobs::{EXIT, step};

const TIMED_OUT: &str = "error: failed to download https://files.example.net/a.zip: operation timed out\n";

fn scan(mut catalog: Catalog, own: &str, files: &[(&str, &str)]) -> Report {
    catalog.add_yaml("own.yaml", own);
    let mut run = Run::new("run");
    for (path, text) in files {
        run.add_file(path, Cursor::new(text.to_string()));
    }
    run.set_fact("result", "failed");
    Triage::new(catalog).scan(run).unwrap()
}

fn causes(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.signature.as_str()).collect()
}

#[test]
fn a_clause_sees_the_message_and_its_causes_and_selects_by_tool_subject_and_step() {
    let trace = "Exception in thread \"main\" java.lang.IllegalStateException: no prices\n\tat shop.Till.open(Till.java:3)\n\
                 Caused by: java.io.IOException: ledger is locked\n\tat shop.Ledger.read(Ledger.java:9)\n";
    let log = step("./setup", "ledger is locked\n") + &step("./till", &format!("{trace}{EXIT}"));
    for (clause, wanted) in [
        ("failure: no prices.*ledger is locked", true),
        ("failure: Ledger.read", false),
        ("failure: is locked, tool: java, of: step, step: till", true),
        ("failure: is locked, tool: [python, node]", false),
        ("failure: is locked, of: [test, code]", false),
        ("failure: is locked, step: setup", false),
    ] {
        let own = format!("{{id: own, title: Own, kind: cause, retry: true, match: [{{{clause}}}]}}");
        assert_eq!(scan(Catalog::new(), &own, &[("build.log", &log)]).retry, wanted, "{clause}");
    }
}

#[test]
fn a_clause_sees_a_test_s_error_and_not_what_it_printed() {
    let own =
        "{id: own, title: Own, kind: cause, retry: true, match: [{failure: ledger is locked, of: test}]}";
    let junit = |failure: &str, output: &str| {
        format!(
            "<testsuite><testcase name='a'><failure>{failure}</failure><system-out>{output}</system-out></testcase></testsuite>"
        )
    };
    assert!(scan(Catalog::new(), own, &[("junit.xml", &junit("the ledger is locked", "expected 3"))]).retry);
    assert!(
        scan(Catalog::new(), own, &[("junit.xml", &junit("expected 3", "the ledger is locked"))])
            .findings
            .is_empty()
    );
}

#[test]
fn a_fallback_gives_way_to_a_particular_cause() {
    let particular = "{id: own, title: Own, kind: cause, match: [text: a.zip]}";
    let log = format!("{TIMED_OUT}{EXIT}");
    assert_eq!(causes(&scan(Catalog::builtin(), "", &[("build.log", &log)])), ["download-failed"]);
    assert_eq!(causes(&scan(Catalog::builtin(), particular, &[("build.log", &log)])), ["own"]);
}

#[test]
fn a_failed_download_hides_no_other_failure() {
    for other in [
        "error: the state is locked\n",
        "Coverage is 71%\n",
        "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n",
        "error: failed to download https://files.example.net/b.zip: checksum mismatch\n",
    ] {
        let report = scan(Catalog::builtin(), "", &[("build.log", &format!("{TIMED_OUT}{other}{EXIT}"))]);
        assert!(!report.retry, "{other}");
    }
}
