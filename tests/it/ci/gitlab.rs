use serde_json::json;

use super::gitlab_stand_in::GitLab;
use super::{BROKEN, FLAKE, RESULTS, assert_no_token_reached, facts, reports, writes, zip};
use crate::support::{assert_has, column};

const RETRY: &str = "POST /api/v4/projects/group/shop/jobs/100/retry";

#[test]
fn a_pipeline_gives_its_failed_jobs_and_those_of_its_children() {
    let gitlab = GitLab::start(&[("web", "failed", FLAKE), ("lint", "success", ""), ("unit", "failed", "")]);
    gitlab.add_pipeline(50, &[("e2e", "failed", "")]);
    gitlab.state().archives.push((102, zip(&[("out/junit.xml", RESULTS.as_bytes())])));
    gitlab.state().jobs[3]["artifacts"] = json!([{"file_type": "junit"}]);
    gitlab.state().test_report = json!({"test_suites": [
        {"name": "other", "test_cases": [{"name": "x", "status": "failed"}]},
        {"name": "e2e", "test_cases": [{"name": "pays <twice>", "status": "error", "system_output": "no card"}]},
    ]});
    let sandbox = gitlab.sandbox();
    let found = reports(&sandbox, &[&gitlab.link("pipelines/42")]);
    assert_eq!(facts(&found, "job"), ["web", "unit", "e2e"]);
    assert_eq!(column(&column(&json!(found), "tests"), "failed"), json!([0, 1, 1]));
    assert_eq!(found[2]["tests"]["failures"][0]["name"], "pays <twice>");
    for (name, value) in
        [("branch", "fix"), ("base", "main"), ("change", "7"), ("commit", "c42"), ("attempt", "1")]
    {
        assert_eq!(facts(&found, name)[0], value);
    }
    assert_no_token_reached(&gitlab.files);
    assert_eq!(reports(&sandbox, &[&gitlab.link("jobs/100")]), found[..1]);
}

#[test]
fn a_job_with_no_trace_is_told_by_its_failure_reason() {
    let gitlab = GitLab::start(&[("stuck", "failed", ""), ("silent", "failed", "")]);
    gitlab.state().jobs.iter_mut().for_each(|job| job["trace"] = json!(""));
    gitlab.state().jobs[0]["failure_reason"] = json!("a_reason_of_next_year");
    let found = reports(&gitlab.sandbox(), &[&gitlab.link("pipelines/42")]);
    assert_has(&found[0].to_string(), "GitLab ended the job with the reason a_reason_of_next_year");
    assert_has(found[1]["problems"][0]["message"].as_str().unwrap(), "empty");
}

#[test]
fn each_flake_is_retried_once_unless_it_may_fail() {
    let gitlab =
        GitLab::start(&[("web", "failed", FLAKE), ("build", "failed", BROKEN), ("extra", "failed", FLAKE)]);
    gitlab.state().jobs[2]["allow_failure"] = json!(true);
    let (sandbox, link) = (gitlab.sandbox(), gitlab.link("pipelines/42"));
    gitlab.state().is_read_only = true;
    assert_has(
        &sandbox.refused(&["scan", &link, "--rerun"]),
        "the scope `api`, and on a protected branch a role that may push",
    );
    gitlab.state().is_read_only = false;
    sandbox.ok(&["scan", &link, "--rerun"]);
    sandbox.ok(&["scan", &gitlab.link("jobs/100"), "--rerun"]);
    gitlab.state().jobs[3]["status"] = json!("failed");
    assert_eq!(facts(&reports(&sandbox, &[&link, "--rerun"]), "attempt"), ["1", "1", "2"]);
    assert_eq!(writes(&gitlab.server), [RETRY, RETRY]);
}

#[test]
fn the_token_goes_only_to_the_gitlab_that_it_is_for() {
    let [own, other] = [(); 2].map(|()| GitLab::start(&[("web", "failed", FLAKE)]));
    let message = own.sandbox().refused(&["scan", &other.link("pipelines/42")]);
    assert!(message.contains("GITLAB_TOKEN") && message.contains("GITLAB_URL"), "{message}");
    assert_no_token_reached(&other.server);
    assert_has(&own.sandbox().refused(&["scan", &own.link("pipelines/1")]), "check the link");
}

#[test]
fn last_takes_a_project_s_finished_pipelines() {
    let gitlab = GitLab::start(&[("web", "failed", FLAKE), ("bugsig", "success", FLAKE)]);
    for (id, status) in [(39, "success"), (40, "success"), (41, "failed"), (43, "running")] {
        gitlab.add_pipeline(id, &[("web", status, "")]);
    }
    let found = reports(&gitlab.sandbox(), &[&format!("{}/group/shop", gitlab.server.url), "--last", "3"]);
    assert_eq!(facts(&found, "commit"), ["c42", "c41", "c40"]);
}

#[cfg(unix)]
#[test]
fn the_template_notes_and_retries_and_runs_no_quick_action() {
    let hostile = format!("{BROKEN}```\n/merge\nerror: x\r/close\n");
    let gitlab = GitLab::start(&[
        ("web", "failed", FLAKE),
        ("a\n/approve", "failed", &hostile),
        ("bugsig", "running", ""),
    ]);
    gitlab.add_pipeline(41, &[("web", "success", ""), ("a\n/approve", "failed", &hostile)]);
    gitlab.state().notes = vec![json!({"id": 0, "body": "<!-- bugsig: --> mine", "author": {"id": 6}}); 3];
    let (sandbox, project) = (gitlab.sandbox(), format!("{}/group/shop", gitlab.server.url));
    let pipeline = gitlab.link("pipelines/42");
    let variables =
        [("CI_PROJECT_URL", &*project), ("CI_PIPELINE_URL", &pipeline), ("CI_DEFAULT_BRANCH", "main")];
    for wanted in ["It was rerun.", "1 job failed"] {
        let output = super::run_recipe(&sandbox, "gitlab.yml", &variables);
        assert_eq!(output.status, 0, "{}", output.stderr);
        let notes = gitlab.state().notes.clone();
        let note = notes[3]["body"].as_str().unwrap();
        assert_has(note, wanted);
        assert_has(note, "Also failing on main");
        assert!(notes.len() == 4 && note.lines().all(|line| !line.trim_start().starts_with('/')), "{note}");
    }
    assert_eq!(
        writes(&gitlab.server).iter().filter(|write| write.ends_with("/retry")).collect::<Vec<_>>(),
        [RETRY]
    );
}

#[cfg(unix)]
#[test]
fn the_template_passes_in_a_pipeline_where_nothing_failed() {
    let gitlab = GitLab::start(&[("web", "success", ""), ("bugsig", "running", "")]);
    let (project, pipeline) = (format!("{}/group/shop", gitlab.server.url), gitlab.link("pipelines/42"));
    let variables =
        [("CI_PROJECT_URL", &*project), ("CI_PIPELINE_URL", &pipeline), ("CI_DEFAULT_BRANCH", "main")];
    let output = super::run_recipe(&gitlab.sandbox(), "gitlab.yml", &variables);
    assert_eq!((output.status, writes(&gitlab.server).len()), (0, 0), "{}", output.stderr);
}

#[cfg(unix)]
#[test]
fn the_template_records_on_a_server_and_prunes_nothing_there() {
    let (gitlab, team) = (GitLab::start(&[("build", "failed", BROKEN)]), crate::support::Sandbox::new());
    team.write("old.log", BROKEN).ok(&["scan", "old.log", "--record", "--fact", "started=2020-01-01"]);
    let served = crate::support::served::Served::start(&team, &[]);
    let (project, pipeline) = (format!("{}/group/shop", gitlab.server.url), gitlab.link("pipelines/42"));
    let server = format!("http://{}", served.address);
    let variables = [
        ("CI_PROJECT_URL", &*project),
        ("CI_PIPELINE_URL", &pipeline),
        ("CI_DEFAULT_BRANCH", "main"),
        ("BUGSIG_SERVER", &server),
    ];
    let output = super::run_recipe(&gitlab.sandbox(), "gitlab.yml", &variables);
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(team.json(&["history", "list"])["total"], 2);
}

#[test]
fn an_outdated_or_cancelled_pipeline_is_not_retried() {
    let gitlab = GitLab::start(&[("web", "failed", FLAKE), ("slow", "canceled", "")]);
    gitlab.add_pipeline(40, &[("web", "failed", FLAKE)]);
    gitlab.add_pipeline(41, &[("web", "running", "")]);
    for (id, reason) in [(40, "a newer run of its branch"), (42, "its run was cancelled")] {
        let link = gitlab.link(&format!("pipelines/{id}"));
        assert_has(&gitlab.sandbox().run(&["scan", &link, "--rerun"]).stderr, reason);
    }
    assert_eq!(writes(&gitlab.server), [""; 0]);
}

#[test]
fn a_failed_trigger_job_is_no_good_news() {
    let gitlab = GitLab::start(&[("build", "failed", BROKEN), ("bugsig", "running", "")]);
    let note = || {
        gitlab.sandbox().ok(&["scan", &gitlab.link("pipelines/42"), "--comment", "auto"]);
        gitlab.state().notes[0]["body"].as_str().unwrap().to_owned()
    };
    assert_has(&note(), "1 job failed");
    gitlab.state().jobs[0]["status"] = json!("success");
    gitlab.state().trigger = Some("failed");
    assert_has(&note(), "1 job failed");
    gitlab.state().jobs[0]["status"] = json!("failed");
    assert_has(&note(), "2 jobs failed");
    gitlab.state().jobs[0]["status"] = json!("success");
    gitlab.state().trigger = None;
    assert_has(&note(), "no job failed");
}
