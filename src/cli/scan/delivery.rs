//! Takes each report to where it was asked for.

use std::time::Duration;

use bugsig_app::Scanned;
use bugsig_core::triage::Profile;
use bugsig_core::{Error, Report};
use bugsig_render::{self as render, Page};

use super::Args;
use super::format::ReportFormat;
use crate::cli::runs::Plan;
use crate::cli::{Ending, output};

/// A destination that fails does not keep a report from the others.
pub struct Delivery<'a> {
    args: &'a Args,
    loading_time: Duration,
    reports: Vec<Report>,
    has_printed: bool,
    has_check_failed: bool,
    errors: Vec<anyhow::Error>,
}

impl<'a> Delivery<'a> {
    pub fn new(args: &'a Args, loading_time: Duration) -> Self {
        Self {
            args,
            loading_time,
            reports: Vec::new(),
            has_printed: false,
            has_check_failed: false,
            errors: Vec::new(),
        }
    }

    pub fn take(
        &mut self,
        Scanned { report, warnings, unrecorded }: Scanned,
        profile: &Profile,
    ) -> anyhow::Result<()> {
        warnings.iter().for_each(output::warning);
        self.print(&report)?;
        if self.args.stats {
            output::to_stderr(&render::profile::page(&report, profile, self.loading_time));
        }
        self.note_unrecorded(unrecorded);
        self.has_check_failed |= self.args.fail_on.iter().any(|condition| condition.holds(&report));
        if self.args.needs_all_reports() {
            self.reports.push(report);
        }
        Ok(())
    }

    pub fn note_unrecorded(&mut self, reason: Option<Error>) {
        if let Some(error) = reason {
            self.errors.push(anyhow::Error::new(error).context("the run was not recorded, nor any after it"));
        }
    }

    fn print(&mut self, report: &Report) -> anyhow::Result<()> {
        match self.args.format {
            ReportFormat::Text => {
                let mut page = Page::default();
                if self.has_printed {
                    page.end();
                }
                self.has_printed = true;
                output::page(page.append(render::report::text(report, self.args.verbose)))
            }
            ReportFormat::Json => output::json(report),
            _ => Ok(()),
        }
    }

    pub fn finish(mut self, plan: &Plan, scanned: anyhow::Result<()>) -> anyhow::Result<Ending> {
        let args = self.args;
        if scanned.is_ok() || !self.reports.is_empty() {
            if !args.format.streams() {
                self.errors.extend(output::raw(&args.format.render(&self.reports, args.verbose)).err());
            }
            for file in &args.output {
                self.errors.extend(file.write(&self.reports, args.verbose).err());
            }
            self.errors.extend(args.publishing.publish(plan, &self.reports, &args.reading));
        }
        self.errors.extend(scanned.err());
        let last = self.errors.pop();
        self.errors.iter().for_each(output::error);
        match last {
            Some(error) => Err(error),
            None if self.has_check_failed => Ok(Ending::CheckFailed),
            None => Ok(Ending::Done),
        }
    }
}
