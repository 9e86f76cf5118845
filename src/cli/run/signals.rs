//! Passes the signals that bugsig gets on to the command.

use std::io;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Target {
    /// `None` while no command runs. A signal then ends bugsig itself.
    process: Option<u32>,
    was_interrupted: bool,
}

#[derive(Clone, Default)]
pub struct Signals(Arc<Mutex<Target>>);

impl Signals {
    /// On Windows, a console sends Ctrl-C to the command by itself.
    pub fn forward() -> Self {
        let signals = Self::default();
        #[cfg(unix)]
        if let Err(error) = signals.listen() {
            crate::cli::output::warning(format!("signals will not reach the command: {error}"));
        }
        signals
    }

    /// A signal that comes while the command starts waits for it.
    pub fn send_to(&self, start: impl FnOnce() -> io::Result<Child>) -> io::Result<Child> {
        let mut target = self.target();
        let child = start()?;
        target.process = Some(child.id());
        Ok(child)
    }

    /// Returns whether the command was told to stop.
    pub fn stop_sending(&self) -> bool {
        std::mem::take(&mut *self.target()).was_interrupted
    }

    fn target(&self) -> MutexGuard<'_, Target> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(unix)]
    fn listen(&self) -> io::Result<()> {
        use rustix::process::{Pid, Signal, kill_process};
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
        use signal_hook::iterator::SignalsInfo;
        use signal_hook::iterator::exfiltrator::WithOrigin;

        let all = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
        // With a handler here, the command would no longer inherit that a signal is ignored, as under `nohup`.
        let ignored = ignored_signals().unwrap_or(0);
        let wanted = all.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
        let mut incoming = SignalsInfo::<WithOrigin>::new(wanted)?;
        let signals = self.clone();
        std::thread::Builder::new().spawn(move || {
            for origin in &mut incoming {
                let mut target = signals.target();
                let Some(process) = target.process.and_then(|id| Pid::from_raw(id as i32)) else {
                    let _ = signal_hook::low_level::emulate_default_handler(origin.signal);
                    continue;
                };
                target.was_interrupted |= ![SIGUSR1, SIGUSR2].contains(&origin.signal);
                // A terminal's Ctrl-C has reached the command already, and many take a second one for "stop at once".
                let is_from_terminal = origin.process.is_none() && origin.signal != SIGHUP;
                if let Some(signal) = Signal::from_named_raw(origin.signal).filter(|_| !is_from_terminal) {
                    let _ = kill_process(process, signal);
                }
            }
        })?;
        Ok(())
    }
}

/// One bit for each, where Linux tells them.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}
