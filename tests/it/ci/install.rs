//! The Action and the recipes download the release of their version, and build only if there is none.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::run_recipe;
use crate::support::stand_in::{Reply, Server};
use crate::support::{Output, Sandbox, assert_has, project};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, PartialEq)]
pub enum Checksum {
    Right,
    Wrong,
    Unlisted,
}

/// The releases of `fork/bugsig`. Its program is a script that says so, and starts the one under test.
pub struct Release(Server);

impl Release {
    pub fn start(checksum: Checksum) -> Self {
        let name = format!("bugsig-v{VERSION}-{}-unknown-linux-gnu", std::env::consts::ARCH);
        let script =
            format!("#!/bin/sh\necho released >&2\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_bugsig"));
        let mut header = tar::Header::new_gnu();
        header.set_size(script.len() as u64);
        header.set_mode(0o755);
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        archive.append_data(&mut header, format!("{name}/bugsig"), script.as_bytes()).unwrap();
        let archive = archive.into_inner().unwrap().finish().unwrap();
        let sums = match checksum {
            Checksum::Right => format!("{}  {name}.tar.gz\n", sha256(&archive)),
            Checksum::Wrong => format!("{}  {name}.tar.gz\n", sha256(b"another")),
            Checksum::Unlisted => format!("{}  another.tar.gz\n", sha256(&archive)),
        };
        let folder = format!("/fork/bugsig/releases/download/v{VERSION}/");
        Self(Server::start(move |request| match request.path.strip_prefix(&folder) {
            Some("SHA256SUMS") => Reply::new(200, sums.clone()),
            Some(file) if file == format!("{name}.tar.gz") => Reply::new(200, archive.clone()),
            _ => Reply::new(404, "Not Found"),
        }))
    }

    pub fn repository(&self) -> String {
        format!("{}/fork/bugsig", self.0.url)
    }
}

fn sha256(bytes: &[u8]) -> String {
    let mut program = Command::new("sha256sum").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    program.stdin.take().unwrap().write_all(bytes).unwrap();
    String::from_utf8_lossy(&program.wait_with_output().unwrap().stdout[..64]).into_owned()
}

/// Runs the Action's first step, and returns its outputs too.
fn locate(sandbox: &Sandbox, release: &Release, repository: &str) -> (Output, String) {
    let mut command = sandbox.program("bash");
    command.arg(project(".github/action/run.sh")).arg("locate").env("PATH", "/usr/bin:/bin");
    command.env("GITHUB_ACTION_PATH", project("")).env("RUNNER_TEMP", sandbox.path(""));
    command.env("GITHUB_OUTPUT", sandbox.path("output")).env("GITHUB_SERVER_URL", &release.0.url);
    let architecture = if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" };
    command.envs([("ACTION_REPOSITORY", repository), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", architecture)]);
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (Output { status: output.status.code().unwrap(), stdout, stderr }, sandbox.read("output"))
}

#[test]
fn the_action_downloads_the_release_of_its_own_repository() {
    let sandbox = Sandbox::new();
    let (result, outputs) = locate(&sandbox, &Release::start(Checksum::Right), "fork/bugsig");
    let program = sandbox.path("bugsig/bin/bugsig");
    assert_eq!(
        (result.status, outputs),
        (0, format!("binary={}/bugsig/bin/bugsig\n", sandbox.path("").display())),
        "{}",
        result.stderr
    );
    assert_eq!(Command::new(program).arg("--version").output().unwrap().stderr, b"released\n");

    let (result, outputs) = locate(&Sandbox::new(), &Release::start(Checksum::Right), "other/bugsig");
    assert!(result.status == 0 && outputs.contains("cache-key=bugsig-Linux-"), "{outputs}");
}

#[test]
fn a_wrong_checksum_stops_every_set_up() {
    for checksum in [Checksum::Wrong, Checksum::Unlisted] {
        let (sandbox, release) = (Sandbox::new(), Release::start(checksum));
        let (result, outputs) = locate(&sandbox, &release, "fork/bugsig");
        assert_has(&result.stdout, "does not have the checksum");
        assert!(
            result.status == 2
                && !outputs.contains("cache-key")
                && !sandbox.path("bugsig/bin/bugsig").exists()
        );
        for recipe in ["gitlab.yml", "Jenkinsfile"] {
            let result = run_recipe(&sandbox, recipe, &[("BUGSIG_REPOSITORY", &release.repository())]);
            assert!(result.status == 1 && !result.stderr.contains("released"), "{}", result.stderr);
        }
    }
}

#[test]
fn a_recipe_builds_only_where_there_is_no_release() {
    let release = Release::start(Checksum::Right);
    for recipe in ["gitlab.yml", "Jenkinsfile"] {
        let sandbox = Sandbox::new();
        sandbox.write("bin/cargo", "#!/bin/sh\necho cargo \"$@\"\n");
        std::fs::set_permissions(sandbox.path("bin/cargo"), PermissionsExt::from_mode(0o755)).unwrap();
        let other = format!("{}/other/bugsig", release.0.url);
        let built = run_recipe(&sandbox, recipe, &[("BUGSIG_REPOSITORY", &other)]);
        assert_has(&built.stdout, &format!("cargo install --locked --git {other}"));
        let downloaded = run_recipe(&sandbox, recipe, &[]);
        assert!(downloaded.stderr.contains("released") && !downloaded.stdout.contains("cargo"));

        let text = std::fs::read_to_string(project(&format!("examples/ci/{recipe}"))).unwrap();
        assert_has(text.lines().find(|line| line.contains("BUGSIG_VERSION")).unwrap(), VERSION);
    }
}
