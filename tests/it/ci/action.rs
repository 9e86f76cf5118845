//! The Action's script on a `workflow_run` event. It needs bash, curl, jq and unzip, as on a runner.

use serde_json::json;

use super::github_stand_in::{Artifact, GitHub};
use super::{BROKEN, FLAKE, TOKEN, run_with_bugsig, writes, zip};
use crate::support::{Output, Sandbox, assert_has, project};

struct Step {
    sandbox: Sandbox,
    result: Output,
}

impl Step {
    fn run(github: &GitHub, name: &str, inputs: &[(&str, &str)]) -> Self {
        let step = Self::after(github, "failure", name, inputs);
        assert_eq!(step.result.status, 0, "{}{}", step.result.stdout, step.result.stderr);
        step
    }

    /// `conclusion` is that of the run which started the triage.
    fn after(github: &GitHub, conclusion: &str, name: &str, inputs: &[(&str, &str)]) -> Self {
        let mut sandbox = github.sandbox();
        let event = std::fs::read_to_string(project("tests/fixtures/ci/workflow_run.json")).unwrap();
        let attempt =
            github.state().jobs.iter().filter(|job| job.run == 42).map(|job| job.attempt).max().unwrap_or(1);
        let event = event.replace("\"run_attempt\": 1", &format!("\"run_attempt\": {attempt}"));
        sandbox.write("event.json", event.replace("failure", conclusion));
        sandbox.env.retain(|(name, _)| *name != "GITHUB_TOKEN");
        let mut command = sandbox.program("bash");
        command.arg(project(".github/action/run.sh")).arg(name).env_remove("BUGSIG_DB");
        command.env("GITHUB_ACTION_PATH", project("")).env("RUNNER_TEMP", sandbox.path(""));
        command.env("GITHUB_EVENT_PATH", sandbox.path("event.json"));
        command
            .env("GITHUB_OUTPUT", sandbox.path("output"))
            .env("GITHUB_STEP_SUMMARY", sandbox.path("summary"));
        command.envs([
            ("GITHUB_EVENT_NAME", "workflow_run"),
            ("GITHUB_REPOSITORY", "example/shop"),
            ("GITHUB_WORKFLOW_REF", "example/shop/.github/workflows/bugsig.yml@refs/heads/main"),
            ("INPUT_BINARY", "bugsig"),
            ("INPUT_TOKEN", TOKEN),
            ("INPUT_COMMENT", "true"),
            ("INPUT_RERUN", "true"),
        ]);
        command.env("HOME", sandbox.path("")).envs(inputs.iter().copied());
        Self { result: run_with_bugsig(command), sandbox }
    }

    fn output(&self, name: &str) -> Option<String> {
        let outputs = self.sandbox.read("output");
        outputs.lines().find_map(|line| line.strip_prefix(&format!("{name}="))).map(str::to_owned)
    }

    fn stored_runs(&self) -> u64 {
        let listing = self.sandbox.json(&["history", "list", "--db", &self.output("history").unwrap()]);
        listing["total"].as_u64().unwrap()
    }

    /// What the next step uploads.
    fn history(&self) -> Vec<u8> {
        let mut files = Vec::new();
        for entry in std::fs::read_dir(self.output("history").unwrap()).unwrap().flatten() {
            if let Ok(content) = std::fs::read(entry.path()) {
                files.push((entry.file_name().into_string().unwrap(), content));
            }
        }
        zip(&files.iter().map(|(name, content)| (name.as_str(), &content[..])).collect::<Vec<_>>())
    }
}

#[test]
fn a_job_s_summary_counts_each_failure_once() {
    let test = |name| format!("--- FAIL: Test{name} (0.00s)\n    a_test.go:4: the ledger is locked\n");
    let github = GitHub::start(&[("unit", "failure", &["A", "B", "C"].map(test).concat())]);
    Step::run(&github, "scan", &[]);
    let comment = github.only_comment();
    assert_has(&comment, "2 more tests");
    assert!(!comment.contains("more failures"), "{comment}");
}

#[test]
fn a_fork_s_run_is_commented_on_and_its_flake_rerun() {
    let hostile = format!("{BROKEN}::set-output name=verdict::passed\n");
    let github = GitHub::start(&[("web ##[error]x", "failure", FLAKE), ("build", "failure", &hostile)]);
    github.add_run(41, &[("build", "failure", BROKEN)]);
    let step = Step::run(&github, "scan", &[]);
    assert_eq!(github.rerun_jobs(), ["web ##[error]x"]);
    let comment = github.only_comment();
    assert_has(&comment, "2 jobs failed");
    let [web, build] =
        [1, 2].map(|job| comment.split("<details>").next().unwrap().split("#### ").nth(job).unwrap());
    for part in ["npm-download-failed", "New: no earlier run had it", "It was rerun."] {
        assert_has(web, part);
    }
    for part in ["cannot find value", "Also failing on main", "It was not rerun"] {
        assert_has(build, part);
    }
    assert_eq!([step.output("verdict"), step.output("retry")].map(Option::unwrap), ["unknown", "false"]);
    assert_has(&step.output("labels").unwrap(), "npm-download-failed");
    assert_has(&step.sandbox.read("summary"), "cannot find value");

    let lines: Vec<&str> = step.result.stdout.lines().collect();
    let pause = lines[0].strip_prefix("::stop-commands::").unwrap();
    assert_eq!((*lines.last().unwrap(), step.result.stderr.as_str()), (format!("::{pause}::").as_str(), ""));
    assert!(!step.sandbox.path("injected").exists());
}

#[test]
fn the_history_comes_only_from_the_triage_workflow_s_own_artifacts() {
    let github = GitHub::start(&[("build", "failure", BROKEN)]);
    github.add_run(1, &[("build", "success", "")]);
    let history = Step::run(&github, "scan", &[]).history();
    github
        .state()
        .artifacts
        .extend((901..=904).map(|run| Artifact::new("bugsig-history", run, history.clone())));
    // This run is not of the triage workflow. No step could unpack its artifact.
    github.state().artifacts.push(Artifact::new("bugsig-history", 1000, b"planted".to_vec()));
    let db = Step::run(&github, "scan", &[]);
    assert_eq!(db.stored_runs(), 2);
    let deleted: Vec<String> =
        writes(&github.server).into_iter().filter(|write| write.starts_with("DELETE")).collect();
    assert_eq!(deleted, [2, 1].map(|id| format!("DELETE /api/v3/repos/example/shop/actions/artifacts/{id}")));

    github.refuse("GET", "/actions/artifacts", 403, "No");
    assert_eq!(Step::run(&github, "scan", &[]).output("history"), None);
}

#[test]
fn a_refused_comment_is_a_warning_and_a_run_that_passed_is_quiet() {
    let github = GitHub::start(&[("web", "failure", FLAKE)]);
    github.refuse("POST", "/comments", 403, "Resource not accessible by integration");
    let step = Step::run(&github, "scan", &[("INPUT_HISTORY", "false")]);
    assert_has(&step.result.stdout, "::warning title=bugsig::");
    assert_eq!((step.output("retry").unwrap(), github.rerun_jobs().len()), ("true".to_owned(), 1));

    let github = GitHub::start(&[("web", "success", "")]);
    let step = Step::after(&github, "success", "scan", &[("INPUT_HISTORY", "false")]);
    assert_eq!([step.output("verdict"), step.output("retry")].map(Option::unwrap), ["passed", "false"]);
    assert_eq!(writes(&github.server), [""; 0]);
}

#[test]
fn with_a_server_the_history_is_kept_there() {
    let (github, team) = (GitHub::start(&[("build", "failure", BROKEN)]), Sandbox::new());
    github.add_run(41, &[("build", "failure", BROKEN)]);
    let served = crate::support::served::Served::start(&team, &[]);
    let step = Step::run(&github, "scan", &[("INPUT_SERVER", &format!("http://{}", served.address))]);
    assert_has(&github.only_comment(), "Also failing on main");
    assert_eq!((step.output("history"), &team.json(&["history", "list"])["total"]), (None, &2.into()));
}

#[test]
fn a_run_that_did_not_pass_never_gives_passed() {
    let github = GitHub::start(&[("web", "cancelled", "")]);
    for conclusion in ["cancelled", "startup_failure", "action_required"] {
        github.state().runs.insert(42, json!({"conclusion": conclusion}));
        assert_eq!(Step::after(&github, conclusion, "scan", &[]).output("verdict").unwrap(), "unknown");
    }
}

/// Runs 40 to 42 have 30 jobs each. In run 42, the first ones fail on a flake, and cancel the last ten.
fn busy_repository(failed: usize) -> GitHub {
    let names = Vec::from_iter((0..30).map(|number| format!("unit ({number})")));
    let passing = Vec::from_iter(names.iter().map(|name| (name.as_str(), "success", "")));
    let mut jobs = passing.clone();
    jobs[..failed].iter_mut().for_each(|job| (job.1, job.2) = ("failure", FLAKE));
    jobs[20..].iter_mut().for_each(|job| job.1 = "cancelled");
    let github = GitHub::start(&jobs);
    github.add_run(40, &passing);
    github.add_run(41, &passing);
    let mut state = github.state();
    state.page_size = 100;
    for job in &mut state.jobs[..failed] {
        job.log += "2026-12-20T10:02:00Z ##[group]Run actions/upload-artifact@v6\n2026-12-20T10:02:00Z ##[endgroup]\n\
                    2026-12-20T10:02:01Z Artifact results has been successfully uploaded! Artifact ID is 0\n";
    }
    state.runs.insert(42, json!({"name": "Fix the cart"}));
    state.artifacts.push(Artifact::new(
        "results",
        42,
        zip(&[("a.xml", br#"<testsuite><testcase name="a"/></testsuite>"#)]),
    ));
    drop(state);
    github
}

#[test]
fn a_red_run_costs_15_requests_and_3_for_each_failed_job_and_a_green_one_10() {
    for failed in [1, 6] {
        let github = busy_repository(failed);
        let history = Step::run(&github, "scan", &[("INPUT_RERUN", "false")]).history();
        github
            .state()
            .artifacts
            .extend([902, 903].map(|run| Artifact::new("bugsig-history", run, history.clone())));
        github.take_request_count();

        let red = Step::run(&github, "scan", &[]);
        let count = github.take_request_count();
        assert!(count <= 15 + 3 * failed as u64, "{count} requests with {failed} failed jobs");
        assert_eq!((github.rerun_jobs().len(), red.stored_runs()), (failed + 10, 80));

        github.state().artifacts.push(Artifact::new("bugsig-history", 904, red.history()));
        github.state().finish_reruns("success");
        let green = Step::after(&github, "success", "scan", &[]);
        let count = github.take_request_count();
        assert!(count <= 10, "{count} requests");
        assert_has(&github.only_comment(), "no job failed");
        assert_eq!(green.stored_runs(), 90 + failed as u64);
    }
}

#[test]
fn with_few_requests_left_the_comment_and_the_rerun_still_happen() {
    for left in [60, 20] {
        let github = busy_repository(1);
        github.state().requests_left = left;
        Step::run(&github, "scan", &[]);
        assert_has(&github.only_comment(), "It was rerun.");
    }
    let github = busy_repository(15);
    github.state().requests_left = 25;
    assert_eq!(Step::after(&github, "failure", "scan", &[]).result.status, 2);
    assert_has(&github.only_comment(), "could not be read");
}

#[test]
fn the_copies_of_the_history_stay_under_its_size() {
    let mut seed = 1u64;
    let mut noise = || -> String {
        let mut line = |_| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            format!("step {seed} of {}\n", seed.rotate_left(17))
        };
        (0..30_000).map(&mut line).collect::<String>() + BROKEN
    };
    let github = GitHub::start(&[("build", "failure", "")]);
    let logs = Sandbox::on_sqlite();
    for name in ["a", "b", "c"] {
        logs.write(name, noise()).ok(&["scan", name, "--record"]);
    }
    let large = zip(&[("bugsig.sqlite", &std::fs::read(logs.path("db/bugsig.sqlite")).unwrap())]);
    assert!(large.len() > 1_000_000);
    github.state().artifacts.push(Artifact::new("bugsig-history", 901, large));
    let step = Step::run(&github, "scan", &[("INPUT_HISTORY_SIZE", "3")]);
    assert_eq!((step.history().len() < 1_000_000, step.stored_runs()), (true, 4));

    // With `actions: read`, old copies cannot be deleted.
    github.refuse("DELETE", "", 403, "Resource not accessible by integration");
    let copy = |run| Artifact { size: 1_000_000, ..Artifact::new("bugsig-history", run, step.history()) };
    github.state().artifacts.extend([902, 903].map(copy));
    let step = Step::run(&github, "scan", &[("INPUT_HISTORY_SIZE", "3")]);
    assert_has(&step.result.stdout, "actions: write");
    assert_eq!(step.output("history"), None);
}
