//! A progress line on standard error, shown only on a terminal and only once work has taken a while.

use std::io::IsTerminal;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use bugsig_bugs::Meter;
use bugsig_core::input::Progress;
use bugsig_core::text::words::counted;
use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(120);

/// Shows the progress of work that counts what it has to do as `entries`, and what it has done as `files`.
pub fn counting<T>(lead: &str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    let [all, done] = [&progress.entries, &progress.files];
    let share = || done.load(Ordering::Relaxed) as f64 / all.load(Ordering::Relaxed).max(1) as f64;
    during(|| (lead.to_owned(), Some(share())), work)
}

/// Shows what `work` counts on its meter, such as `indexing: 40 bugs`.
pub fn metering<T>(lead: &str, noun: &str, work: impl FnOnce(&Meter) -> T) -> T {
    let meter = Meter::default();
    let status = || (format!("{lead}: {}", counted(meter.done(), noun)), meter.share());
    during(status, || work(&meter))
}

/// Runs `work`, and meanwhile shows `status`: a message, and the share that is done if that is known.
pub fn during<T>(status: impl Fn() -> (String, Option<f64>) + Sync, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let status = &status;
        scope.spawn(move || {
            let bar = ProgressBar::new(1000);
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let (message, share) = status();
                let template = if share.is_some() { "{bar:30} {wide_msg}" } else { "{spinner} {wide_msg}" };
                bar.set_style(
                    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
                bar.set_message(message);
                bar.set_position((share.unwrap_or(0.0) * 1000.0) as u64);
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
