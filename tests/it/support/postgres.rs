//! A PostgreSQL of the test's own, on a free port of loopback.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::NOBODY;

/// Where it is set, every sandbox gets a database on that server.
pub const VARIABLE: &str = "BUGSIG_TEST_POSTGRES";
pub const PASSWORD: &str = "hunter2-of-the-test";

pub struct Cluster {
    programs: PathBuf,
    folder: tempfile::TempDir,
    owner: u32,
    pub port: u16,
}

impl Cluster {
    /// `None`, with a word to whoever runs the tests, if PostgreSQL is not installed. In CI that is a failure.
    pub fn start() -> Option<Self> {
        let Some(programs) = programs() else {
            assert!(std::env::var_os("CI").is_none(), "PostgreSQL is not installed, and CI must test it");
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            // `eprintln!` would be captured.
            let _ = writeln!(std::io::stderr(), "skipped {test}: PostgreSQL is not installed");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        // PostgreSQL refuses to run as root.
        let owner = Some(folder.path().metadata().unwrap().uid()).filter(|&user| user != 0).unwrap_or(NOBODY);
        chown(folder.path(), Some(owner), None).unwrap();
        let cluster = Self { programs, folder, owner, port: free_port() };
        cluster.write("password", PASSWORD);
        let login = ["--username=bugsig", "--pwfile=password", "--auth=scram-sha-256"];
        assert!(
            cluster.run(
                "initdb",
                &[&login[..], &["--no-sync", "--encoding=UTF8", "--locale=C", "data"]].concat()
            )
        );
        cluster.start_with("");
        Some(cluster)
    }

    /// `settings` are lines of `postgresql.conf`.
    pub fn start_with(&self, settings: &str) {
        let usual = "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off";
        self.write("data/postgresql.auto.conf", format!("{usual}\nport = {}\n{settings}\n", self.port));
        assert!(self.run("pg_ctl", &["start", "--wait", "--pgdata=data", "--log=log"]));
    }

    /// As a crash would.
    pub fn stop(&self) {
        self.run("pg_ctl", &["stop", "--wait", "--pgdata=data", "--mode=immediate"]);
    }

    /// Writes a file that only PostgreSQL's user can read.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
        chown(&path, Some(self.owner), None).unwrap();
    }

    /// Without a database's name.
    pub fn address(&self) -> String {
        format!("postgres://bugsig:{PASSWORD}@127.0.0.1:{}", self.port)
    }

    /// One of PostgreSQL's programs, or another by its whole path, to run in its folder as its user.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path()).env_clear().uid(self.owner).stdout(Stdio::null());
        command
    }

    fn run(&self, program: &str, args: &[&str]) -> bool {
        self.command(program).args(args).status().unwrap().success()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.folder.path().join("data/postmaster.pid").exists() {
            self.stop();
        }
    }
}

/// Debian keeps them off the `PATH`.
fn programs() -> Option<PathBuf> {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = versions.map(|version| version.path().join("bin")).chain(std::env::split_paths(&path));
    folders.find(|folder| folder.join("initdb").exists() && folder.join("pg_ctl").exists())
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Runs the tests with these names again, each with a database on that server.
pub fn run_tests_on(server: &str, names: &[&str]) {
    let output =
        Command::new(std::env::current_exe().unwrap()).args(names).env(VARIABLE, server).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("test history::"), "{printed}");
}

pub fn connect(address: &str) -> postgres::Client {
    postgres::Client::connect(address, postgres::NoTls).unwrap()
}

/// Returns its address.
pub fn new_database(server: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    connect(&format!("{server}/postgres")).batch_execute(&format!("CREATE DATABASE {name}")).unwrap();
    format!("{server}/{name}")
}
