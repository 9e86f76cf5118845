//! The Action's script on a `workflow_run` event. It needs bash, curl, jq and unzip, as on a runner.

use super::github_stand_in::{Artifact, GitHub};
use super::{BROKEN, FLAKE, TOKEN, run_with_bugsig, writes, zip};
use crate::support::{Output, Sandbox, assert_has, project};

struct Step {
    sandbox: Sandbox,
    result: Output,
}

impl Step {
    fn run(github: &GitHub, name: &str, inputs: &[(&str, &str)]) -> Self {
        let mut sandbox = github.sandbox();
        sandbox.env.retain(|(name, _)| *name != "GITHUB_TOKEN");
        let mut command = sandbox.program("bash");
        command.arg(project(".github/action/run.sh")).arg(name).env_remove("BUGSIG_DB");
        command.env("GITHUB_ACTION_PATH", project("")).env("RUNNER_TEMP", sandbox.path(""));
        command.env("GITHUB_EVENT_PATH", project("tests/fixtures/ci/workflow_run.json"));
        command
            .env("GITHUB_OUTPUT", sandbox.path("output"))
            .env("GITHUB_STEP_SUMMARY", sandbox.path("summary"));
        command.envs([
            ("GITHUB_EVENT_NAME", "workflow_run"),
            ("GITHUB_REPOSITORY", "example/shop"),
            ("GITHUB_RUN_ID", "999"),
            ("INPUT_BINARY", "bugsig"),
            ("INPUT_TOKEN", TOKEN),
            ("INPUT_COMMENT", "true"),
            ("INPUT_RERUN", "true"),
        ]);
        command.env("HOME", sandbox.path("")).envs(inputs.iter().copied());
        let result = run_with_bugsig(command);
        assert_eq!(result.status, 0, "{}{}", result.stdout, result.stderr);
        Self { sandbox, result }
    }

    fn output(&self, name: &str) -> Option<String> {
        let outputs = self.sandbox.read("output");
        outputs.lines().find_map(|line| line.strip_prefix(&format!("{name}="))).map(str::to_owned)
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
    for run in 901..=904 {
        github.state().artifacts.push(Artifact {
            name: "bugsig-history",
            run,
            content: Some(history.clone()),
        });
    }
    // Run 1 is not of the triage workflow. No step could unpack this.
    github.state().artifacts.push(Artifact {
        name: "bugsig-history",
        run: 1,
        content: Some(b"planted".to_vec()),
    });
    let step = Step::run(&github, "scan", &[]);
    assert_has(&step.result.stdout, "Skipped 2 runs that the history has");
    assert_has(&writes(&github.server).join("\n"), "DELETE /api/v3/repos/example/shop/actions/artifacts/0\n");

    github.state().artifacts.drain(..4);
    assert!(Step::run(&github, "scan", &[]).output("history").is_some());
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
    let step = Step::run(&github, "scan", &[("INPUT_HISTORY", "false")]);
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
