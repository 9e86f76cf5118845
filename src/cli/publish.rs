//! What `scan` does on the service that ran the job: reruns, a comment and labels.

use std::time::Duration;

use anyhow::{anyhow, ensure};
use bugsig_app::publish::{self, Comment};
use bugsig_app::rerun::{FailedJob, RerunPolicy, failed_jobs, rerun};
use bugsig_core::model::RunResult;
use bugsig_core::model::rerun::Rerun;
use bugsig_core::{Error, Report, Verdict};
use bugsig_render as render;
use bugsig_render::jobs::JobEntry;
use bugsig_services::ci::CiRun;
use bugsig_services::discussion::Discussion;
use bugsig_services::thread::Thread;

use super::args::duration;
use super::runs::{Plan, Reading};
use super::{output, progress};

#[derive(clap::Args)]
#[command(next_help_heading = "Comments")]
pub struct Commenting {
    /// Post the report, or update the earlier comment: on OWNER/REPO#N, on GitLab's GROUP/PROJECT!N, or with
    /// `auto` on the pull or merge request of the linked run [env: GITHUB_TOKEN, GITLAB_TOKEN]
    #[arg(long, value_name = "WHERE", value_parser = place)]
    comment: Option<CommentOn>,
    /// Keep a comment of its own for this name, such as a job's
    #[arg(long, value_name = "NAME", requires = "comment", default_value = "", hide_default_value = true)]
    comment_name: String,
    /// With --comment, also apply the report's labels
    #[arg(long, requires = "comment")]
    label: bool,
    /// With --comment, mention the owners of the failures, which notifies them
    #[arg(long, requires = "comment")]
    mention_owners: bool,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Reruns")]
pub struct Rerunning {
    /// Run again the linked jobs whose `retry` is true
    #[arg(long, conflicts_with = "last")]
    rerun: bool,
    /// How often --rerun lets one job run, the first time included
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=20))]
    max_attempts: u32,
    /// Where GitHub can rerun only one job at a time, how long to wait to start the next [default: no wait]
    #[arg(long, value_name = "DURATION", requires = "rerun", value_parser = duration)]
    rerun_wait: Option<Duration>,
}

#[derive(Clone)]
enum CommentOn {
    Named(Thread),
    OfTheRun,
}

fn place(text: &str) -> Result<CommentOn, &'static str> {
    match text.parse() {
        Ok(thread) => Ok(CommentOn::Named(thread)),
        Err(()) if text == "auto" => Ok(CommentOn::OfTheRun),
        Err(()) => Err("expected OWNER/REPO#NUMBER, GROUP/PROJECT!NUMBER or auto"),
    }
}

/// Good news is posted only as an update if `is_quiet`, or if the run was linked.
pub struct Publishing<'a> {
    pub commenting: &'a Commenting,
    pub rerunning: &'a Rerunning,
    pub is_quiet: bool,
}

impl Publishing<'_> {
    pub fn is_wanted(&self) -> bool {
        self.commenting.comment.is_some() || self.rerunning.rerun
    }

    /// Refuses, before the scan, what could not be published after it.
    pub fn check(&self, reading: &Reading) -> anyhow::Result<()> {
        if let Some(CommentOn::Named(thread)) = &self.commenting.comment
            && !reading.keep_going
            && !self.rerunning.rerun
        {
            thread.open(&reading.client())?.login().require("--comment")?;
        }
        Ok(())
    }

    pub fn check_plan(&self, plan: &Plan) -> anyhow::Result<()> {
        let link = "the link of a run or a job on GitHub Actions, GitLab or Jenkins";
        ensure!(
            !self.rerunning.rerun || !plan.ci_runs.is_empty(),
            "--rerun needs {link}, and no other path beside it"
        );
        let is_auto = matches!(self.commenting.comment, Some(CommentOn::OfTheRun));
        ensure!(
            !is_auto || plan.ci_runs.len() == 1,
            "--comment auto needs {link}, and no other path beside it"
        );
        Ok(())
    }

    /// Reruns come first, so that the comment can tell of them. What is refused stops nothing else.
    pub fn publish(&self, plan: &Plan, reports: &[Report], reading: &Reading) -> Vec<anyhow::Error> {
        let mut errors = Vec::new();
        let mut failed = Vec::new();
        // A rerun makes the run look outdated.
        let discussion = self.discussion(plan, reading);
        for run in &plan.ci_runs {
            let mut own = failed_jobs(run.as_ref(), reports);
            if self.rerunning.rerun {
                errors.extend(self.rerun_jobs(run.as_ref(), &mut own));
            }
            failed.extend(own);
        }
        match discussion {
            Ok(Some(discussion)) => {
                if let Some(comment) = self.comment_on(plan, &failed, reports) {
                    errors.extend(publish::comment(discussion.as_ref(), &comment).err().map(Into::into));
                }
                if self.commenting.label
                    && let Err(error) = publish::label(discussion.as_ref(), reports)
                {
                    output::warning(error.to_string());
                }
            }
            Ok(None) => {}
            Err(error) => errors.push(anyhow!("no comment was posted: {error}")),
        }
        if reading.keep_going {
            errors.drain(..).for_each(|error| output::warning(error.to_string()));
        }
        errors
    }

    fn rerun_jobs(&self, run: &dyn CiRun, failed: &mut [FailedJob]) -> Vec<anyhow::Error> {
        let policy = RerunPolicy {
            max_attempts: self.rerunning.max_attempts,
            wait: self.rerunning.rerun_wait.unwrap_or_default(),
        };
        progress::during(|| ("rerunning jobs".to_owned(), None), || rerun(run, failed, policy));
        let mut errors = Vec::new();
        for FailedJob { job, rerun, .. } in failed {
            match rerun {
                Some(Rerun::Refused(reason)) => errors.push(anyhow!("cannot rerun {}: {reason}", job.name)),
                Some(outcome) => output::note(format!("Job {}: {outcome}", job.name)),
                None => {}
            }
        }
        errors
    }

    fn discussion(&self, plan: &Plan, reading: &Reading) -> Result<Option<Box<dyn Discussion>>, Error> {
        match (&self.commenting.comment, plan.ci_runs.first()) {
            (Some(CommentOn::Named(thread)), _) => thread.open(&reading.client()).map(Some),
            (Some(CommentOn::OfTheRun), Some(run)) => {
                let discussion = run.discussion()?;
                if discussion.is_none() {
                    output::note(
                        "No comment is posted: this is not the latest run of an open pull or merge request."
                            .into(),
                    );
                }
                Ok(discussion)
            }
            _ => Ok(None),
        }
    }

    /// `None` if no job failed and yet a run did not pass: it was cancelled, say, or could not start.
    fn comment_on(&self, plan: &Plan, failed: &[FailedJob], reports: &[Report]) -> Option<Comment<'_>> {
        let name = &self.commenting.comment_name;
        let mentions =
            if self.commenting.mention_owners { render::jobs::mentions(reports) } else { String::new() };
        let Some(first) = plan.ci_runs.first() else {
            let markdown = render::jobs::comment_of_reports(reports) + &mentions;
            let only_as_update =
                self.is_quiet && reports.iter().all(|report| report.verdict == Verdict::Passed);
            return Some(Comment { name, origin: None, run: None, markdown, only_as_update });
        };
        let without_log: Vec<_> = plan.ci_runs.iter().flat_map(|run| run.failures_without_log()).collect();
        if failed.is_empty() && plan.ci_runs.iter().any(|run| run.outcome() != Some(RunResult::Passed)) {
            output::note("The comment stays as it is: no job failed, but the run did not pass.".into());
            return None;
        }
        let mut entries = Vec::new();
        for FailedJob { job, report, rerun } in failed {
            entries.push(JobEntry { name: &job.name, url: &job.url, report: *report, rerun: rerun.as_ref() });
        }
        for (name, url) in &without_log {
            entries.push(JobEntry { name, url, report: None, rerun: None });
        }
        let gates: Vec<String> = plan.ci_runs.iter().flat_map(|run| run.gates()).collect();
        let markdown = render::jobs::comment(&entries, &gates) + &mentions;
        Some(Comment {
            name,
            origin: Some(first.origin()),
            run: Some(first.number()),
            markdown,
            only_as_update: failed.is_empty(),
        })
    }
}
