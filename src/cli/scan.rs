use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::bail;

use super::args::{Common, Format, Reading};
use super::{Ending, output, progress};
use crate::render::{self, Page, style};
use crate::text::words::{byte_size, counted};
use crate::triage::Profile;
use crate::{Options, Report, Triage};

const COSTLIEST: usize = 10;

/// Label a run: its logs, JUnit results and Kubernetes objects
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig scan artifacts/ build-log.txt
  bugsig scan must-gather.tar.gz --fact version=4.6.1
  bugsig scan --each runs/* --format json")]
pub struct Args {
    /// Folders, files and archives, or - for standard input. Together they are one run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Scan each path as a run of its own
    #[arg(long)]
    each: bool,
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Show all evidence, and fold nothing
    #[arg(short, long)]
    verbose: bool,
    /// Print to standard error where the time went
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<Ending> {
    let started = Instant::now();
    let options = Options { profile: args.stats, ..args.reading.options(&args.common) };
    let triage = Triage::with_options(args.common.catalog_with_problems()?, options);
    let loading = started.elapsed();
    let mut unscanned = 0;
    for (index, paths) in args.paths.chunks(if args.each { 1 } else { args.paths.len() }).enumerate() {
        let started = Instant::now();
        let (report, profile) = match scan(&triage, &args, paths) {
            Err(error) if args.each => {
                output::error(&error);
                unscanned += 1;
                continue;
            }
            other => other?,
        };
        if index > 0 && args.format == Format::Text {
            output::raw("\n")?;
        }
        output::result(args.format, &report, || render::report::text(&report, args.verbose))?;
        if args.stats {
            output::to_stderr(&stats(&report, &profile, loading, started.elapsed()));
        }
    }
    // Freeing ten thousand signatures one by one would only delay the exit.
    std::mem::forget(triage);
    if unscanned > 0 {
        bail!("{} could not be scanned", counted(unscanned, "run"));
    }
    Ok(Ending::Done)
}

fn scan(triage: &Triage, args: &Args, paths: &[PathBuf]) -> anyhow::Result<(Report, Profile)> {
    let run = args.reading.run(paths)?;
    let options = Options { progress: Default::default(), ..triage.options.clone() };
    let entries = run.entries.len();
    let status = || {
        let (files, bytes) =
            (options.progress.files.load(Ordering::Relaxed), options.progress.bytes.load(Ordering::Relaxed));
        let share =
            (entries > 1).then(|| options.progress.entries.load(Ordering::Relaxed) as f64 / entries as f64);
        (format!("scanning: {}, {}", counted(files, "file"), byte_size(bytes)), share)
    };
    Ok(progress::during(status, || triage.scan_with(run, &options))?)
}

fn stats(report: &Report, profile: &Profile, loading: Duration, scanning: Duration) -> Page {
    let milliseconds = |time: &Duration| format!("{:8.1} ms", time.as_secs_f64() * 1e3);
    let speed = byte_size((report.run.bytes as f64 / scanning.as_secs_f64()) as u64);
    let mut page = Page::default();
    page.end().line(
        style::BOLD,
        format!("{} in {}, at {speed}/s", byte_size(report.run.bytes), counted(report.run.files, "file")),
    );
    let stages = [("load signatures", loading)].into_iter().chain(profile.stages.iter().copied());
    page.table(
        &["STAGE", "TIME, ALL THREADS"],
        &stages.map(|(stage, time)| vec![stage.to_owned(), milliseconds(&time)]).collect::<Vec<_>>(),
    );
    let costliest = profile
        .signatures
        .iter()
        .take(COSTLIEST)
        .map(|(id, lines, time)| vec![id.clone(), lines.to_string(), milliseconds(time)]);
    page.end().table(&["COSTLIEST SIGNATURES", "LINES TRIED", "TIME"], &costliest.collect::<Vec<_>>());
    page
}
