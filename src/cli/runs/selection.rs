//! Decides what to scan: which runs, and of a CI system's run which jobs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};
use bugsig_core::Error;
use bugsig_core::log::mask::mask;
use bugsig_core::model::RunResult;
use bugsig_core::text::words::counted;
use bugsig_services::ci::{CiRun, Wanted};
use bugsig_services::link::Link;
use bugsig_services::runs::{DOWNLOADS, LinkedJob, at_once, latest_runs, open_ci_run};

use super::reading::{Reading, as_link};
use crate::cli::{output, progress};

/// Which of many runs to take.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Many runs")]
pub struct Selection {
    /// Take each link as a workflow, project or job, and scan its latest N runs that have finished
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub last: Option<u32>,
    /// Of a workflow run or a pipeline, also read the logs and results of the jobs that passed
    #[arg(long)]
    pub all_jobs: bool,
    /// Take every Nth run of the list. Number the N shards from 0 or from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(usize, usize)>,
    /// Also take the runs in this file, one on each line
    #[arg(long, value_name = "FILE")]
    pub list: Option<PathBuf>,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(index, count)| *count > 0 && index <= count)
        .ok_or_else(|| "expected a shard and the number of shards, such as 2/8".to_owned())
}

/// What gives one report.
pub enum Target {
    Arguments(Vec<PathBuf>),
    Job(LinkedJob),
    /// A job that passed, of which only the facts are taken.
    Passed(LinkedJob),
    /// A run whose jobs could not be listed, and why.
    Unlisted(String),
}

#[derive(Default)]
pub struct Plan {
    pub targets: Vec<Target>,
    /// The runs that the jobs are of, and those in which no job failed.
    pub ci_runs: Vec<Arc<dyn CiRun>>,
    /// Whether these are past runs, which give way when the service's quota runs low.
    pub is_backfill: bool,
}

impl Selection {
    /// The arguments are one run. A link to a CI system's run, if it stands alone, gives one for each job.
    pub fn plan_one(&self, arguments: &[PathBuf], reading: &Reading) -> anyhow::Result<Plan> {
        match arguments {
            [only] if is_ci_link(only) => self.plan(arguments, self.wanted(), reading),
            _ => Ok(Plan { targets: vec![Target::Arguments(arguments.to_vec())], ..Plan::default() }),
        }
    }

    /// Each argument is a run of its own.
    pub fn plan_each(&self, arguments: &[PathBuf], reading: &Reading) -> anyhow::Result<Plan> {
        let mut runs = arguments.to_vec();
        if let Some(path) = &self.list {
            runs.extend(read_list(path)?);
        }
        ensure!(!runs.is_empty(), "no runs are named");
        if let Some(count) = self.last {
            let client = reading.client();
            for job in std::mem::take(&mut runs) {
                let job = job.to_string_lossy();
                let latest = progress::during(
                    || ("listing runs".to_owned(), None),
                    || latest_runs(&client, &job, count as usize),
                )?;
                if latest.is_empty() {
                    output::warning(format!("{} has no runs that have finished", mask(&job)));
                }
                runs.extend(latest.into_iter().map(PathBuf::from));
            }
        }
        // Of five runs, `1/3` takes the second and fifth. Both `0/3` and `3/3` take the first and fourth.
        let (index, count) = self.shard.unwrap_or((0, 1));
        let own_runs: Vec<PathBuf> = runs.into_iter().skip(index % count).step_by(count).collect();
        self.plan(&own_runs, self.wanted(), reading)
    }

    fn wanted(&self) -> Wanted {
        match (self.last, self.all_jobs) {
            (Some(_), _) => Wanted::EveryAttempt,
            (None, true) => Wanted::FailedAndPassed,
            (None, false) => Wanted::Failed,
        }
    }

    pub fn plan(&self, runs: &[PathBuf], wanted: Wanted, reading: &Reading) -> anyhow::Result<Plan> {
        let client = reading.client();
        let mut plan = Plan { is_backfill: wanted == Wanted::EveryAttempt, ..Plan::default() };
        let open = |run: &PathBuf| match as_link(run).filter(|_| is_ci_link(run)) {
            Some(link) => open_ci_run(&client, link, wanted),
            None => Ok(None),
        };
        for batch in runs.chunks(DOWNLOADS) {
            if plan.is_backfill && reading.must_spare_requests() {
                break;
            }
            let opened = if batch.iter().any(|run| is_ci_link(run)) {
                let status = || (format!("listing the jobs of {}", counted(runs.len(), "run")), None);
                progress::during(status, || at_once(batch, open))
            } else {
                batch.iter().map(open).collect()
            };
            for (run, opened) in batch.iter().zip(opened) {
                match opened {
                    Ok(Some(ci_run)) => self.add_jobs(&mut plan, &mask(&run.to_string_lossy()), ci_run),
                    Ok(None) => plan.targets.push(Target::Arguments(vec![run.clone()])),
                    Err(error) if runs.len() == 1 => bail!(error),
                    Err(error) => plan.targets.push(Target::Unlisted(error.to_string())),
                }
            }
        }
        Ok(plan)
    }

    fn add_jobs(&self, plan: &mut Plan, link: &str, run: Arc<dyn CiRun>) {
        match run.outcome() {
            _ if !run.is_finished() => {
                output::warning(format!("{link} has not finished; only what has finished is scanned"));
            }
            _ if !run.jobs().is_empty() => {}
            Some(RunResult::Failed) => {
                output::warning(format!("{link} failed, but none of its jobs did; its page says why"));
            }
            Some(RunResult::Passed) => output::note(format!("No job of {link} failed.")),
            _ => output::note(format!("No job of {link} failed, but the run did not pass.")),
        }
        for (name, _) in run.failures_without_log() {
            output::warning(format!("job {name} failed, and has no log; its page says why"));
        }
        for gate in run.gates() {
            output::note(format!("Job {gate} is not scanned: it failed only to sum up the others."));
        }
        for job in run.jobs() {
            let is_unread = plan.is_backfill && !self.all_jobs && job.outcome == RunResult::Passed;
            let linked = LinkedJob { run: run.clone(), job: job.clone() };
            plan.targets.push(if is_unread { Target::Passed(linked) } else { Target::Job(linked) });
        }
        plan.ci_runs.push(run);
    }
}

impl Plan {
    /// Leaves out the jobs that the history has, so that they are not downloaded again. Returns how many.
    pub fn skip_recorded(
        &mut self,
        is_recorded: impl Fn(&str) -> Result<bool, Error>,
    ) -> Result<usize, Error> {
        let count = self.targets.len();
        for target in std::mem::take(&mut self.targets) {
            let url = match &target {
                Target::Job(linked) | Target::Passed(linked) => Some(linked.job.url.as_str()),
                Target::Arguments(arguments) => arguments.first().and_then(|link| as_link(link)),
                Target::Unlisted(_) => None,
            };
            if !url.map_or(Ok(false), &is_recorded)? {
                self.targets.push(target);
            }
        }
        Ok(count - self.targets.len())
    }
}

fn is_ci_link(argument: &Path) -> bool {
    as_link(argument).is_some_and(|link| Link::parse(link).is_ok_and(|link| link.is_ci_run()))
}

fn read_list(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let text =
        std::fs::File::open(path).and_then(|file| bugsig_core::text::reader::read(file, None, u64::MAX));
    let text = text.map_err(|source| Error::Read { path: path.to_owned(), source })?;
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.map(PathBuf::from).collect())
}
