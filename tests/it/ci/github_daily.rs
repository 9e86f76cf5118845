//! What happens to a repository on an ordinary day: new pushes, cancelled runs, gates and the merge queue.

use serde_json::json;

use super::github_stand_in::{Artifact, COMMIT, GitHub};
use super::{BROKEN, FLAKE, RESULTS, facts, reports, writes, zip};
use crate::support::{Output, assert_has, column};

fn triage(github: &GitHub, run: u64) -> Output {
    let output =
        github.sandbox().run(&["scan", &github.link(&format!("runs/{run}")), "--comment=auto", "--rerun"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output
}

#[test]
fn only_the_newest_run_of_a_branch_and_event_is_rerun() {
    let github = GitHub::start(&[("web", "failure", FLAKE)]);
    for run in [39, 40, 41, 43] {
        github.add_run(run, &[("web", "failure", FLAKE)]);
    }
    let fork = json!({"id": 10, "full_name": "other/shop", "owner": {"login": "other"}});
    github.state().runs.extend([(41, json!({"event": "schedule"})), (43, json!({"head_repository": fork}))]);
    assert_has(&triage(&github, 39).stderr, "a newer run of its branch has started");
    assert_eq!(writes(&github.server), [""; 0]);
    assert_has(&triage(&github, 40).stderr, "It was rerun");
}

#[test]
fn a_cancelled_run_is_never_rerun() {
    let github = GitHub::start(&[("web", "failure", FLAKE), ("slow", "cancelled", "")]);
    github.state().runs.insert(42, json!({"conclusion": "cancelled"}));
    assert_has(&triage(&github, 42).stderr, "its run was cancelled");
    assert_eq!(github.rerun_jobs(), [""; 0]);
}

#[test]
fn good_news_needs_a_success_of_the_same_workflow_and_event() {
    let github = GitHub::start(&[("build", "failure", BROKEN)]);
    triage(&github, 42);
    let report = github.only_comment();
    github.add_run(43, &[("build", "success", "")]);
    let fork = json!({"id": 9, "full_name": "fork/shop", "owner": {"login": "fork"}});
    for (conclusion, workflow, event, is_replaced) in [
        ("cancelled", 5, "pull_request", false),
        ("startup_failure", 5, "pull_request", false),
        ("action_required", 5, "pull_request", false),
        ("success", 5, "push", false),
        ("success", 8, "pull_request", false),
        ("success", 5, "pull_request", true),
    ] {
        let run = json!({
            "conclusion": conclusion, "workflow_id": workflow, "event": event,
            "head_branch": "fix", "head_sha": COMMIT, "head_repository": fork,
        });
        github.state().runs.insert(43, run);
        triage(&github, 43);
        assert_eq!(github.only_comment() != report, is_replaced, "{conclusion} {workflow} {event}");
    }
}

#[test]
fn a_gate_is_no_failure_of_its_own_and_all_failed_jobs_run_again() {
    let jobs = [("web", "failure", FLAKE), ("on linux", "cancelled", ""), ("all-green", "failure", "")];
    let github = GitHub::start(&jobs);
    let script =
        github.state().jobs[2].log.replacen("Z make", "Z exit 1\n2026-12-20T10:01:00Z shell: bash", 1);
    github.state().jobs[2].minutes = (9, 0);
    assert_eq!(facts(&reports(&github.sandbox(), &[&github.link("runs/42")]), "job"), ["web", "all-green"]);

    github.state().jobs[2].log = script;
    assert_eq!(facts(&reports(&github.sandbox(), &[&github.link("runs/42")]), "job"), ["web"]);
    triage(&github, 42);
    assert_eq!(github.rerun_jobs(), ["web", "on linux", "all-green"]);
    assert_has(&github.only_comment(), "The job ` all-green ` failed too");
}

#[test]
fn a_failure_in_the_merge_queue_gets_a_comment_and_no_rerun() {
    let github = GitHub::start(&[]);
    github.add_run(43, &[("web", "failure", FLAKE)]);
    let branch = format!("gh-readonly-queue/main/pr-7-{COMMIT}");
    github.state().runs.insert(43, json!({"event": "merge_group", "head_branch": branch}));
    triage(&github, 43);
    assert_has(&github.only_comment(), "does not put a change back into the merge queue");
    assert_eq!(github.rerun_jobs(), [""; 0]);
}

#[test]
fn a_run_name_is_not_the_workflow_s_name() {
    let github = GitHub::start(&[("web", "failure", FLAKE)]);
    github.state().runs.insert(42, json!({"name": "Deploy by a bot", "display_title": "Deploy by a bot"}));
    assert_eq!(facts(&reports(&github.sandbox(), &[&github.link("runs/42")]), "workflow"), ["CI"]);
    assert_has(include_str!("../../../action.yml"), "github.event.workflow.name");
}

#[test]
fn only_a_job_s_own_results_count() {
    let uploads: String = (0..3).map(|id| format!("Artifact ID is {id}\n")).collect();
    let github =
        GitHub::start(&[("unit", "failure", &(uploads + FLAKE)), ("unit-results", "failure", FLAKE)]);
    github.state().artifacts = vec![
        Artifact::new("coverage-report", 42, b"<html>".to_vec()),
        Artifact { size: 2 << 30, ..Artifact::new("image-latest", 42, Vec::new()) },
        Artifact { size: 2 << 30, ..Artifact::new("test-image", 42, Vec::new()) },
        Artifact::new("unit-results", 42, zip(&[("results.xml", RESULTS.as_bytes())])),
    ];
    let found = json!(reports(&github.sandbox(), &[&github.link("runs/42")]));
    assert_eq!(column(&found, "retry"), json!([true, true]), "{found}");
}

#[test]
fn a_fork_s_branch_of_that_name_is_left_out_of_a_branch_s_runs() {
    let github = GitHub::start(&[("web", "failure", FLAKE)]);
    github.add_run(41, &[("web", "success", "")]);
    github.state().runs.insert(42, json!({"head_branch": "main"}));
    let found = reports(&github.sandbox(), &[&github.link("workflows/ci.yml?branch=main"), "--last", "1"]);
    assert_has(&facts(&found, "url")[0], "/runs/41/");
}

#[test]
fn filling_a_history_stops_while_the_quota_has_room_for_others() {
    let github = GitHub::start(&[]);
    (1..42).for_each(|run| github.add_run(run, &[("build", "failure", BROKEN)]));
    (github.state().requests_left, github.state().page_size) = (230, 100);
    let output =
        github.sandbox().run(&["scan", &github.link("workflows/ci.yml"), "--last", "41", "--record"]);
    assert_has(&output.stderr, "quota of requests is low");
    assert!(output.status == 0 && github.state().requests_left > 150);
}

#[test]
fn the_comment_first_says_whether_the_change_broke_it() {
    let odd = "ledger.rs: error: the ledger is off\n";
    for (on_main, jobs, answer) in [
        (
            Some("success"),
            &[("build", "failure", BROKEN)][..],
            "Probably:** 1 new failure that ` main ` does not have.",
        ),
        (None, &[("build", "failure", BROKEN)], "Cannot tell:** 1 failure with no evidence either way."),
        (
            Some("failure"),
            &[("build", "failure", BROKEN), ("web", "failure", FLAKE)],
            "Probably not:** 1 failure that ` main ` has too, 1 known flake.",
        ),
        (Some("failure"), &[("build", "failure", odd), ("web", "failure", FLAKE)], "Cannot tell:**"),
    ] {
        let github = GitHub::start(jobs);
        on_main.into_iter().for_each(|result| github.add_run(41, &[("build", result, BROKEN)]));
        github.sandbox().ok(&["scan", &github.link("runs/42"), "--record", "--backfill=2", "--comment=auto"]);
        assert_has(github.only_comment().lines().nth(1).unwrap(), &format!("**Did I break this? {answer}"));
    }
}

#[test]
fn an_older_run_of_the_same_commit_leaves_the_comment_alone() {
    let github = GitHub::start(&[("build", "failure", BROKEN)]);
    github.add_run(41, &[("build", "success", "")]);
    let fork = json!({"id": 9, "full_name": "fork/shop", "owner": {"login": "fork"}});
    let run =
        json!({"event": "pull_request", "head_branch": "fix", "head_sha": COMMIT, "head_repository": fork});
    github.state().runs.insert(41, run);
    triage(&github, 42);
    triage(&github, 41);
    assert_has(&github.only_comment(), "1 job failed");
}

#[test]
fn a_flake_that_fails_again_no_longer_clears_the_change() {
    let github = GitHub::start(&[("web", "failure", FLAKE)]);
    triage(&github, 42);
    github.state().finish_reruns("failure");
    triage(&github, 42);
    assert_has(&github.only_comment(), "Cannot tell");
}

#[test]
fn a_time_out_is_found_beside_a_cancelled_matrix() {
    let github = GitHub::start(&[
        ("web (1)", "failure", FLAKE),
        ("web (2)", "cancelled", ""),
        ("e2e", "cancelled", ""),
    ]);
    github.state().jobs[1].minutes = (0, 6);
    github.state().jobs[2].annotation = Some("The job has exceeded the maximum execution time of 9m0s");
    assert_eq!(facts(&reports(&github.sandbox(), &[&github.link("runs/42")]), "job"), ["web (1)", "e2e"]);
}

#[test]
fn results_are_found_beside_a_report_that_has_none() {
    let github = GitHub::start(&[("unit", "failure", "Artifact ID is 0\nArtifact ID is 1\n")]);
    github.state().artifacts = vec![
        Artifact::new("coverage-report", 42, zip(&[("index.html", b"<html>")])),
        Artifact::new("out", 42, zip(&[("results.xml", RESULTS.as_bytes())])),
    ];
    assert_eq!(reports(&github.sandbox(), &[&github.link("runs/42")])[0]["tests"]["failed"], 1);
}

#[test]
fn owners_are_shown_and_mentioned_only_when_asked() {
    let github = GitHub::start(&[("build", "failure", BROKEN)]);
    let sandbox = github.sandbox();
    sandbox.write("CODEOWNERS", "/src/ @shop/cart\n");
    let scan = ["scan", &github.link("runs/42"), "--comment=auto", "--codeowners=CODEOWNERS"];
    sandbox.ok(&scan);
    let comment = github.only_comment();
    assert!(
        comment.contains("Owner ` @shop/cart `") && !comment.replace("` @shop/cart `", "").contains('@'),
        "{comment}"
    );
    sandbox.ok(&[&scan[..], &["--mention-owners"]].concat());
    assert!(github.only_comment().ends_with("\nOwners: @shop/cart\n"));
}
