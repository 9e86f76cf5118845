//! The built-in catalog: its page in the manual, its sources, and its answers to reported failures.

use std::fs;

use crate::support::{Sandbox, assert_has, project};

#[test]
fn the_manual_lists_the_catalog() {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("signatures"), "signatures");
    let page = sandbox.ok(&["signature", "list", "--no-builtin", "-s", "signatures", "--format", "markdown"]);
    assert!(
        fs::read_to_string(project("docs/catalog.md")).unwrap() == page,
        "docs/catalog.md is stale; see its first line"
    );
}

#[test]
fn a_signature_is_found_by_its_message() {
    let sandbox = Sandbox::new();
    for typed in ["ENOSPC", "enosp", "npm error code ENOSPC", "disk space"] {
        assert_has(&sandbox.ok(&["signature", "list", typed]), "disk-full");
    }
    assert!(!sandbox.ok(&["signature", "list", "ENOSPC"]).contains("npm-peer-conflict"));
}

#[test]
fn reports_of_other_tools_get_their_answer() {
    let (sandbox, folder) = (Sandbox::new(), project("tests/fixtures/reported"));
    for case in fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let (file, checks) = case.split_once('\t').unwrap();
        let report = sandbox.json(&["scan", folder.join(file).to_str().unwrap(), "--fact", "result=failed"]);
        for check in checks.split(" ; ") {
            let holds = match check.split_once(['~', '=']) {
                Some(("count", count)) => report["failures"].as_array().unwrap().len().to_string() == count,
                Some((field, part)) => report["failures"][0][field].as_str().unwrap().contains(part),
                None if check == "known" => report["verdict"] == "known",
                None => report["retry"] == (check == "retry"),
            };
            assert!(holds, "{file}: {check}");
        }
    }
}

#[test]
fn reported_failures_get_their_answer() {
    let (sandbox, folder) = (Sandbox::new(), project("tests/fixtures/infrastructure"));
    for case in fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let (file, wanted) = case.split_once('\t').unwrap();
        let report = sandbox.json(&["scan", folder.join(file).to_str().unwrap(), "--fact", "result=failed"]);
        assert_eq!(report["verdict"], "known", "{file}");
        assert_eq!(report["retry"], wanted == "retry", "{file}");
    }
}
