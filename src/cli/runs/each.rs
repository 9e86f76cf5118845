//! Scans one run after another, with progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::ensure;
use bugsig_core::text::words::{byte_size, counted};
use bugsig_core::{Error, Options, Run};
use bugsig_services::ci::JobFiles;
use bugsig_services::runs::{DOWNLOADS, at_once};

use super::reading::Reading;
use super::selection::{Plan, Target};
use crate::cli::{output, progress};

impl Reading {
    /// One run that cannot be scanned does not stop the others, and is an error at the end.
    pub fn scan_each<T>(
        &self,
        plan: &Plan,
        options: &Options,
        mut scan: impl FnMut(Run, &Options) -> Result<T, Error>,
        mut take: impl FnMut(T) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let targets = &plan.targets;
        let mut done = 0;
        let mut unscanned = 0;
        for batch in targets.chunks(DOWNLOADS) {
            if plan.is_backfill && self.must_spare_requests() {
                break;
            }
            for (target, download) in batch.iter().zip(download_jobs(batch, done, targets.len())) {
                done += 1;
                let lead = match targets.len() {
                    1 => "scanning".to_owned(),
                    count => format!("run {done} of {count}"),
                };
                let run = progress::during(
                    || (format!("{lead}: listing files"), None),
                    || self.open(target, download),
                );
                match run.and_then(|run| scan_with_progress(run, options, &mut scan, &lead)) {
                    Ok(scanned) => take(scanned)?,
                    Err(error) if targets.len() == 1 => return Err(error.into()),
                    Err(error) => {
                        output::error(&error.into());
                        unscanned += 1;
                    }
                }
            }
        }
        ensure!(unscanned == 0, "{unscanned} of {} could not be scanned", counted(targets.len(), "run"));
        Ok(())
    }

    fn open(&self, target: &Target, download: Option<Result<JobFiles, Error>>) -> Result<Run, Error> {
        match target {
            Target::Arguments(arguments) => self.run(arguments),
            Target::Unlisted(reason) => Err(Error::Remote(reason.clone())),
            Target::Job(linked) | Target::Passed(linked) => {
                let JobFiles { mut run, warnings } =
                    download.unwrap_or_else(|| Ok(linked.without_files()))?;
                for warning in warnings {
                    output::warning(format!("job {}: {warning}", linked.job.name));
                }
                self.add_facts(&mut run);
                Ok(run)
            }
        }
    }
}

/// The files of each target that is a job, all fetched at once.
fn download_jobs(batch: &[Target], done_before: usize, total: usize) -> Vec<Option<Result<JobFiles, Error>>> {
    if !batch.iter().any(|target| matches!(target, Target::Job(_))) {
        return batch.iter().map(|_| None).collect();
    }
    let done = AtomicUsize::new(done_before);
    progress::during(
        || {
            let done = done.load(Ordering::Relaxed);
            (format!("downloaded {done} of {}", counted(total, "job")), Some(done as f64 / total as f64))
        },
        || {
            at_once(batch, |target| {
                let Target::Job(linked) = target else { return None };
                let files = linked.download();
                done.fetch_add(1, Ordering::Relaxed);
                Some(files)
            })
        },
    )
}

fn scan_with_progress<T>(
    run: Run,
    options: &Options,
    scan: impl FnOnce(Run, &Options) -> Result<T, Error>,
    lead: &str,
) -> Result<T, Error> {
    let entries = run.entries.len();
    let threads =
        if run.is_downloaded { options.threads.max(DOWNLOADS.min(entries)) } else { options.threads };
    let options = Options { progress: Arc::default(), threads, ..options.clone() };
    progress::during(|| status(&options, entries, lead), || scan(run, &options))
}

fn status(options: &Options, entries: usize, lead: &str) -> (String, Option<f64>) {
    let progress = &options.progress;
    let files = counted(progress.files.load(Ordering::Relaxed), "file");
    let bytes = byte_size(progress.bytes.load(Ordering::Relaxed));
    let share = progress.entries.load(Ordering::Relaxed) as f64 / entries as f64;
    (format!("{lead}: {files}, {bytes}"), (entries > 1).then_some(share))
}
