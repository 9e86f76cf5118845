use serde_json::json;

use super::github_stand_in::{Artifact, COMMIT, GitHub};
use super::{BROKEN, FLAKE, RESULTS, assert_no_token_reached, facts, json_lines, reports, writes, zip};
use crate::support::stand_in::Reply;
use crate::support::{assert_has, column};

fn flake_and_fault() -> GitHub {
    GitHub::start(&[("lint", "success", ""), ("web", "failure", FLAKE), ("build", "failure", BROKEN)])
}

#[test]
fn a_run_gives_a_report_for_each_failed_job_with_its_facts() {
    let github = flake_and_fault();
    let sandbox = github.sandbox();
    let found = reports(&sandbox, &[&github.link("runs/42")]);
    assert_eq!(facts(&found, "job"), ["web", "build"]);
    assert_eq!(column(&json!(found), "retry"), json!([true, false]));
    for (name, value) in [
        ("result", "failed"),
        ("branch", "fix"),
        ("commit", COMMIT),
        ("attempt", "1"),
        ("change", "7"),
        ("base", "main"),
        ("failed_step", "Build and test"),
        ("url", &github.link("runs/42/job/101")),
    ] {
        assert_eq!(facts(&found, name)[0], value);
    }
    assert_no_token_reached(&github.files);
    assert_eq!(facts(&reports(&sandbox, &[&github.link("runs/42/job/100")]), "result"), ["passed"]);
    assert_eq!(reports(&sandbox, &[&github.link("runs/42"), "--all-jobs"]).len(), 3);

    github.add_run(40, &[("build", "failure", BROKEN)]);
    let of_main = reports(&sandbox, &[&github.link("runs/40")]);
    assert_eq!([facts(&of_main, "branch"), facts(&of_main, "change")], [["main"], ["-"]]);
}

#[test]
fn steps_have_the_workflow_s_names_and_one_that_may_fail_is_no_failure() {
    let step = |second: u32, output: &str| -> String {
        let lines = format!(
            "##[group]Run make\nmake\n##[endgroup]\n{output}##[error]Process completed with exit code 1."
        );
        lines.lines().map(|line| format!("2026-12-20T10:01:{second}.5000000Z {line}\n")).collect()
    };
    let github = GitHub::start(&[("web", "failure", ""), ("gate", "failure", "")]);
    for (job, last_output) in github.state().jobs.iter_mut().zip([FLAKE, ""]) {
        job.log = step(10, BROKEN) + &step(20, last_output);
        job.steps = Some(json!([
            {"name": "Try", "conclusion": "success", "started_at": "2026-12-20T10:01:00Z", "completed_at": "2026-12-20T10:01:10Z"},
            {"name": "Install", "conclusion": "failure", "started_at": "2026-12-20T10:01:11Z", "completed_at": "2026-12-20T10:01:20Z"},
        ]));
    }
    let found = reports(&github.sandbox(), &[&github.link("runs/42")]);
    assert_eq!(
        (column(&found[0]["failures"], "step"), &found[0]["retry"]),
        (json!(["Install"]), &json!(true))
    );
    assert_has(&found[1]["failures"].to_string(), "cannot find value");
}

#[test]
fn test_results_go_to_the_job_that_made_them() {
    let uploader = format!("{BROKEN}Artifact reports has been successfully uploaded! Artifact ID is 0\n");
    let github = GitHub::start(&[
        ("web", "failure", FLAKE),
        ("build", "failure", &uploader),
        ("e2e", "failure", "Artifact e2e-results has been successfully uploaded!\n"),
    ]);
    let content = zip(&[("a/results.xml", RESULTS.as_bytes()), ("pom.xml", b"<project>fatal: no</project>")]);
    github.state().artifacts = vec![
        Artifact::new("reports", 42, content),
        Artifact { name: "e2e-results", run: 42, content: None, size: 300 },
    ];
    let found = reports(&github.sandbox(), &[&github.link("runs/42")]);
    assert_eq!(column(&column(&json!(found), "tests"), "total"), json!([0, 2, 0]));
    assert_eq!((&found[0]["retry"], &found[1]["run"]["files"]), (&json!(true), &json!(2)));
    assert_has(found[2]["problems"][0]["message"].as_str().unwrap(), "expired");
}

#[test]
fn a_job_that_cannot_be_fetched_does_not_lose_the_others() {
    let github = flake_and_fault();
    let (sandbox, link) = (github.sandbox(), github.link("runs/42"));
    github.refuse("GET", "/102/logs", 410, "Gone");
    let found = reports(&sandbox, &[&link]);
    assert_has(found[1]["problems"][0]["message"].as_str().unwrap(), "expired");

    github.refuse("GET", "/102/logs", 422, "No");
    let output = sandbox.run(&["scan", &link, "--format", "json", "--comment", "auto", "--rerun"]);
    assert_eq!((output.status, json_lines(&output.stdout).len()), (2, 1));
    assert_has(&output.stderr, "cannot read the job build");
    assert_has(&github.only_comment(), "could not be read");
    assert_eq!(github.rerun_jobs(), ["web"]);
}

#[test]
fn throttling_is_waited_out() {
    let github = flake_and_fault();
    let mut paths = std::collections::HashSet::new();
    github.state().hook = Box::new(move |request| {
        paths.insert(request.path.clone()).then(|| Reply::new(403, "").header("retry-after", 0))
    });
    assert_eq!(reports(&github.sandbox(), &[&github.link("runs/42"), "--rerun"]).len(), 2);
    assert_eq!(github.rerun_jobs(), ["web"]);
}

#[test]
fn a_job_that_timed_out_or_lost_its_runner_says_so() {
    let github = GitHub::start(&[
        ("slow", "cancelled", "waiting\n"),
        ("lost", "failure", ""),
        ("rest", "cancelled", ""),
    ]);
    github.state().jobs[0].annotation = Some("The job has exceeded the maximum execution time of 5m0s");
    github.state().jobs[1].annotation = Some("The hosted runner lost communication with the server.");
    github.refuse("GET", "/101/logs", 404, "Not Found");
    let found = reports(&github.sandbox(), &[&github.link("runs/42")]);
    assert_eq!(facts(&found, "job"), ["slow", "lost"]);
    assert_has(&found[1].to_string(), "lost communication");
    assert_eq!(found[1]["problems"], json!([]));
}

#[test]
fn wrong_input_is_answered_with_the_variable_or_the_permission() {
    let github = flake_and_fault();
    let mut sandbox = github.sandbox();
    let link = github.link("runs/42");
    assert_has(&sandbox.refused(&["scan", &github.link("runs/43")]), "check the link");
    assert_has(&sandbox.refused(&["scan", &github.link("runs/42/job/5")]), "has no job 5");
    assert_has(&sandbox.refused(&["scan", &github.link("workflows/ci.yml")]), "--last");
    assert_has(&sandbox.refused(&["signature", "new", "x", "--from", &link]), "several jobs failed");
    assert_has(&sandbox.write("log", FLAKE).refused(&["scan", "log", "--rerun"]), "--rerun needs the link");
    github.refuse("POST", "/rerun", 403, "Resource not accessible by integration");
    assert_has(&sandbox.refused(&["scan", &link, "--rerun"]), "`actions: write`");
    github.state().hook = Box::new(|_| Some(Reply::new(200, "")));
    assert_has(&sandbox.refused(&["scan", &link]), "malformed JSON");
    github.state().hook = Box::new(|_| None);

    sandbox.env.pop();
    let message = sandbox.refused(&["scan", &link]);
    assert!(message.contains("GITHUB_TOKEN") && message.contains("`actions: read`"), "{message}");
    let other = flake_and_fault();
    assert_has(&github.sandbox().refused(&["scan", &other.link("runs/42")]), "GITHUB_SERVER_URL");
    assert!(other.server.requests().is_empty());
}

#[test]
fn a_run_that_goes_on_gives_its_finished_jobs_and_no_rerun() {
    let github = GitHub::start(&[("web", "failure", FLAKE), ("slow", "running", "")]);
    let sandbox = github.sandbox();
    let output = sandbox.run(&["scan", &github.link("runs/42"), "--rerun", "--format", "json"]);
    assert_eq!((output.status, json_lines(&output.stdout).len()), (0, 1));
    assert_has(&output.stderr, "It was not rerun: its run has not finished");
    assert_has(&sandbox.refused(&["scan", &github.link("runs/42/job/101")]), "still running");
    assert_eq!(writes(&github.server), [""; 0]);
}

#[test]
fn only_a_flake_is_rerun_and_only_as_often_as_allowed() {
    let github = flake_and_fault();
    let (sandbox, link) = (github.sandbox(), github.link("runs/42"));
    sandbox.ok(&["scan", &link, "--rerun"]);
    github.state().finish_reruns("failure");
    assert_has(&sandbox.run(&["scan", &link, "--rerun"]).stderr, "this was attempt 2");
    assert_has(&sandbox.run(&["scan", &format!("{link}/attempts/1"), "--rerun"]).stderr, "a later attempt");
    assert_eq!(github.rerun_jobs(), ["web"]);
    sandbox.ok(&["scan", &link, "--rerun", "--max-attempts", "3"]);
    assert_eq!(github.rerun_jobs(), ["web", "web"]);
}

#[test]
fn flakes_alone_are_rerun_together_with_the_matrix_that_they_cancelled() {
    let github = GitHub::start(&[
        ("web (1)", "failure", FLAKE),
        ("web (2)", "cancelled", ""),
        ("docs", "failure", FLAKE),
    ]);
    github.sandbox().ok(&["scan", &github.link("runs/42"), "--rerun"]);
    assert_eq!(github.rerun_jobs(), ["web (1)", "web (2)", "docs"]);
}

#[test]
fn flakes_beside_a_real_failure_are_rerun_one_at_a_time() {
    let jobs = [("web", "failure", FLAKE), ("docs", "failure", FLAKE), ("build", "failure", BROKEN)];
    let github = GitHub::start(&jobs);
    let (sandbox, link) = (github.sandbox(), github.link("runs/42"));
    assert_has(
        &sandbox.run(&["scan", &link, "--rerun"]).stderr,
        "Job docs: It was not rerun: GitHub reruns one",
    );
    github.state().finish_reruns("failure");
    sandbox.ok(&["scan", &link, "--rerun"]);
    assert_eq!(github.rerun_jobs(), ["web", "docs"]);

    let github = GitHub::start(&jobs);
    github.state().reruns_pass_at_once = true;
    github.sandbox().ok(&["scan", &github.link("runs/42"), "--rerun", "--rerun-wait", "1m"]);
    assert_eq!(github.rerun_jobs(), ["web", "docs"]);
}

#[test]
fn one_comment_follows_the_pull_request_of_a_fork() {
    let github = GitHub::start(&[("web @team", "failure", FLAKE)]);
    let (sandbox, link) = (github.sandbox(), github.link("runs/42"));
    github.state().head_commit = "a later one";
    assert_has(&sandbox.run(&["scan", &link, "--comment", "auto"]).stderr, "No comment is posted");
    github.state().head_commit = COMMIT;
    sandbox.ok(&["scan", &link, "--comment", "auto", "--rerun"]);
    for part in ["1 job failed", "` web @team `", "npm-download-failed", "It was rerun."] {
        assert_has(&github.only_comment(), part);
    }
    github.state().finish_reruns("success");
    sandbox.ok(&["scan", &link, "--comment", "auto"]);
    assert_has(&github.only_comment(), "no job failed");

    github.state().comments.clear();
    sandbox.ok(&["scan", &link, "--comment", "auto"]);
    assert!(github.state().comments.is_empty());
}

#[test]
fn a_refused_comment_or_label_does_not_stop_the_rerun() {
    for (end, status, permission) in
        [("/comments", 2, "pull-requests: write"), ("/labels", 0, "issues: write")]
    {
        let github = flake_and_fault();
        github.refuse("POST", end, 403, "Resource not accessible by integration");
        let output = github.sandbox().run(&[
            "scan",
            &github.link("runs/42"),
            "--comment",
            "auto",
            "--label",
            "--rerun",
        ]);
        assert_eq!((output.status, github.rerun_jobs()), (status, vec!["web".to_owned()]));
        assert_has(&output.stderr, permission);
    }
}

#[test]
fn last_records_every_attempt_once_and_skips_what_it_has() {
    let github = flake_and_fault();
    let sandbox = github.sandbox();
    sandbox.ok(&["scan", &github.link("runs/42"), "--rerun"]);
    github.state().finish_reruns("success");
    for (run, conclusion) in [(39, "success"), (40, "success"), (41, "failure"), (43, "running")] {
        github.add_run(run, &[("build", conclusion, BROKEN)]);
    }
    let workflow = github.link("workflows/ci.yml");
    let found = reports(&sandbox, &[&workflow, "--last", "3", "--record"]);
    assert_eq!(facts(&found, "job"), ["lint", "web", "build", "web", "build", "build"]);
    assert_eq!(facts(&found, "attempt"), ["1", "1", "1", "2", "1", "1"]);
    let downloads = github.files.requests().len();
    assert_eq!(reports(&sandbox, &[&workflow, "--last", "4", "--record"]).len(), 1);
    assert_eq!(
        (downloads, github.files.requests().len()),
        (2 + 3, downloads),
        "only failed jobs have their logs read"
    );
    let of_main = reports(&sandbox, &[&format!("{workflow}?query=branch%3Amain"), "--last", "1"]);
    assert_has(&facts(&of_main, "url")[0], "/runs/41/");
}
