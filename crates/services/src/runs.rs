//! Turns links into runs, whichever service they lead to.

use std::sync::Arc;

use bugsig_core::Error;
use bugsig_core::input::Run;
use bugsig_core::log::mask::mask;
use url::Url;

use super::ci::{CiLink, CiRun, Job, JobFiles, Wanted};
use super::http::{Client, Placement};
use super::link::{Link, cannot_scan};
use super::login::Login;
use super::storage::{IS_A_JOB, Storage};
use super::systems::SYSTEMS;
use super::{jenkins, plain_file};

/// Downloads mostly wait, so more of them run at once than there are cores.
pub const DOWNLOADS: usize = 12;

/// A job, with the run that can fetch it and start it again.
#[derive(Clone)]
pub struct LinkedJob {
    pub run: Arc<dyn CiRun>,
    pub job: Job,
}

impl LinkedJob {
    /// The job's facts, with no files.
    pub fn without_files(&self) -> JobFiles {
        let mut run = Run::new(&self.job.url);
        run.facts = self.job.all_facts();
        run.is_linked = true;
        JobFiles { run, warnings: Vec::new() }
    }

    pub fn download(&self) -> Result<JobFiles, Error> {
        let Job { name, url, .. } = &self.job;
        let mut files = self.without_files();
        let downloaded = self.run.download(&self.job, &mut files);
        downloaded.map_err(|error| Error::Remote(format!("cannot read the job {name} ({url}): {error}")))?;
        if files.run.entries.is_empty() {
            files.add_problem("job.log", "the job's log is empty".to_owned());
        }
        Ok(files)
    }
}

/// `None` for a link to anything but a run or a job of a CI system.
pub fn open_ci_run(client: &Client, link: &str, wanted: Wanted) -> Result<Option<Arc<dyn CiRun>>, Error> {
    let (run, is_one_job) = match Link::parse(link)? {
        Link::Ci(CiLink::Run(open)) => (open(client, wanted)?, false),
        Link::Ci(CiLink::Job(open)) => (open(client, wanted)?, true),
        _ => return Ok(None),
    };
    if run.jobs().is_empty() && !run.is_finished() {
        return Err(cannot_scan(link, "it is still running, or was skipped; scan it when it has finished"));
    }
    if run.jobs().is_empty() && is_one_job {
        return Err(cannot_scan(link, "this job did not run"));
    }
    Ok(Some(run))
}

/// Adds the link's files to `run`, and returns any warnings. `is_alone` says that the run has no other files.
pub fn add_link(client: &Client, run: &mut Run, link: &str, is_alone: bool) -> Result<Vec<String>, Error> {
    run.is_linked = true;
    if let Some(ci_run) = open_ci_run(client, link, Wanted::Failed)? {
        let files = only_job(ci_run, link)?.download()?;
        run.entries.extend(files.run.entries);
        run.reported_steps = files.run.reported_steps;
        run.fallback_facts.extend(files.run.facts);
        return Ok(files.warnings);
    }
    let mut page = mask(link);
    match Link::parse(link)? {
        Link::Plain(url) => plain_file::add_to(run, &plain_client(client, &url)?, url)?,
        Link::Storage(address) if !link.contains("/job-history/") => {
            let storage = Storage::new(client)?;
            let address = storage.follow_pointer(&address)?;
            storage.add_to(run, &address, is_alone)?;
            if link.starts_with("gs://") {
                page = address.to_string();
            }
        }
        _ => return Err(cannot_scan(link, IS_A_JOB)),
    }
    run.fallback_facts.entry("url".into()).or_insert(page);
    Ok(Vec::new())
}

fn only_job(run: Arc<dyn CiRun>, link: &str) -> Result<LinkedJob, Error> {
    match run.jobs() {
        [job] => Ok(LinkedJob { job: job.clone(), run: run.clone() }),
        [] => Err(cannot_scan(link, "none of its jobs failed; link to one job")),
        jobs => {
            let links: Vec<&str> = jobs.iter().map(|job| job.url.as_str()).take(5).collect();
            Err(cannot_scan(
                link,
                &format!("several jobs failed; link to one, such as {}", links.join(" or ")),
            ))
        }
    }
}

/// A file on the user's own Jenkins is fetched with their login there.
fn plain_client(client: &Client, url: &Url) -> Result<Client, Error> {
    let own = Login::from_environment("BUGSIG_HTTP_TOKEN");
    let login = if own.has_token() { own } else { jenkins::login_for(url)? };
    let mut client = client.clone();
    client.credential = login.credential(url, Placement::BEARER);
    Ok(client)
}

/// The links of the latest runs that have finished, newest first.
pub fn latest_runs(client: &Client, link: &str, count: usize) -> Result<Vec<String>, Error> {
    match as_list_of_runs(Link::parse(link)?)? {
        Link::Storage(job) => {
            Ok(Storage::new(client)?.latest_runs(&job, count)?.iter().map(ToString::to_string).collect())
        }
        Link::Ci(CiLink::Runs(list)) => list(client, count),
        _ => Err(Error::Invalid(format!(
            "--last needs the link of a GitHub workflow, a GitLab project, a Jenkins job or a job's folder \
             in Cloud Storage, not {}",
            mask(link)
        ))),
    }
}

fn as_list_of_runs(link: Link) -> Result<Link, Error> {
    let Link::Plain(url) = &link else { return Ok(link) };
    let path = url.path().trim_matches('/').trim_end_matches(".git");
    for system in &SYSTEMS {
        if let Some(runs) = (system.project)(url, path)? {
            return Ok(Link::Ci(runs));
        }
    }
    Ok(link)
}

/// `work` on each item, with several under way at a time. The results are in the items' order.
pub fn at_once<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let mut results = Vec::new();
    for batch in items.chunks(DOWNLOADS) {
        std::thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|item| scope.spawn(|| work(item))).collect();
            for thread in threads {
                results.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
    }
    results
}
