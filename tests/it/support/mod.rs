pub mod jobs;
pub mod postgres;
pub mod scan;
pub mod served;
pub mod stand_in;

use std::cell::Cell;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

const NOBODY: u32 = 65534;

/// A scratch folder with a database of its own, in which the program runs.
pub struct Sandbox {
    folder: tempfile::TempDir,
    pub env: Vec<(&'static str, String)>,
    /// The address of its database, if that is not the folder `db`.
    pub postgres: Option<String>,
    runs: Cell<usize>,
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// Its database is SQLite, or PostgreSQL when the tests run for the second time.
    pub fn new() -> Self {
        match std::env::var(postgres::VARIABLE) {
            Ok(server) => Self::with_database(&postgres::new_database(&server)),
            Err(_) => Self::on_sqlite(),
        }
    }

    pub fn with_database(address: &str) -> Self {
        Self { postgres: Some(address.to_owned()), ..Self::on_sqlite() }
    }

    /// For a test that looks into the folder `db`.
    pub fn on_sqlite() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), env: Vec::new(), postgres: None, runs: Cell::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn copy(&self, folder: &Path, name: &str) {
        for file in
            walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            let copy = self.path(name).join(file.path().strip_prefix(folder).unwrap());
            std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
            std::fs::copy(file.path(), copy).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes the files to a new folder, and returns its name.
    pub fn folder(&self, files: &[(&str, impl AsRef<[u8]>)]) -> String {
        let name = format!("run-{}", self.runs.replace(self.runs.get() + 1));
        for (path, content) in files {
            self.write(&format!("{name}/{path}"), content);
        }
        name
    }

    /// The environment is empty, so that no token or proxy of the developer's reaches a test.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.folder.path())
            .env_clear()
            .env("BUGSIG_DB", self.postgres.as_ref().map_or_else(|| self.path("db"), PathBuf::from))
            .env("HOME", self.path("home"))
            .envs(self.env.clone());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_bugsig"));
        command.args(args);
        command
    }

    pub fn run_with(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Output {
        let output = assert_cmd::Command::from_std(self.command(args)).write_stdin(stdin).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let status = output
            .status
            .code()
            .filter(|code| *code <= 2 || args.first() == Some(&"run"))
            .unwrap_or_else(|| panic!("{args:?} crashed: {stderr}"));
        Output { status, stdout, stderr }
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.run_with(args, "")
    }

    /// All that a command prints when it cannot write to the folder `db`.
    pub fn read_only(&self, args: &[&str]) -> String {
        let allow =
            |name, mode| std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(mode)).unwrap();
        let mut command = self.command(&[]);
        // Root may write anywhere, so it runs a copy of the program as nobody.
        if self.path("db").metadata().unwrap().uid() == 0 {
            let copied =
                Command::new("cp").arg(env!("CARGO_BIN_EXE_bugsig")).arg(self.path("bugsig")).status();
            assert!(copied.unwrap().success());
            allow("", 0o755);
            command = self.program(self.path("bugsig"));
            command.uid(NOBODY);
        }
        allow("db", 0o555);
        let output = command.args(args).output().unwrap();
        allow("db", 0o755);
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status, 0, "{args:?}: {}{}", output.stderr, output.stdout);
        output.stdout
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--format", "json"]].concat())).unwrap()
    }

    /// The message of a command that must end with status 2.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status, 2, "{args:?}: {}", output.stdout);
        output.stderr
    }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// One field of every element of a JSON array.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// For what another process does in its own time, as when a server looks for edits.
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let tries = std::iter::repeat_with(|| std::thread::sleep(std::time::Duration::from_millis(20)));
    assert!(tries.take(1000).any(|()| holds()));
}
