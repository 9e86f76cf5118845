//! Runs the command once.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tempfile::SpooledTempFile;

use super::relay::Relay;
use super::signals::Signals;
use crate::cli::output;

pub struct Finished {
    /// As a shell gives it: 128 and the signal's number for a command that was killed.
    pub status: i32,
    /// Whether someone told bugsig to stop it.
    pub was_interrupted: bool,
    pub started: Timestamp,
    pub duration: Duration,
    pub output: SpooledTempFile,
    /// Why some of the output was not kept.
    pub loss: Option<String>,
}

pub fn run(words: &[OsString], signals: &Signals) -> io::Result<Finished> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let relay = Relay::attach(&mut command)?;
    let started = Timestamp::now();
    let clock = Instant::now();
    let mut child = signals.send_to(|| command.spawn())?;
    // It holds the writing ends of the pipes, which must close when the command ends.
    drop(command);
    let status = child.wait()?;
    let was_interrupted = signals.stop_sending();
    let duration = clock.elapsed();
    let (output, loss) = relay.finish();
    Ok(Finished { status: as_in_shell(status), was_interrupted, started, duration, output, loss })
}

fn as_in_shell(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

/// Prints why, and returns the shell's status for it.
pub fn explain_failed_start(program: &OsStr, error: &io::Error) -> i32 {
    let name = program.to_string_lossy();
    let (status, reason) = match error.kind() {
        ErrorKind::NotFound if name.contains([' ', '=']) => {
            (127, "command not found; give each word as an argument of its own, or use `sh -c`".to_owned())
        }
        ErrorKind::NotFound => (127, "command not found; check its name, and PATH".to_owned()),
        _ => (126, format!("{error}; check that it is a program, and executable")),
    };
    output::error(&anyhow::anyhow!("cannot run `{name}`: {reason}"));
    status
}
