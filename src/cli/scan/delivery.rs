//! Takes each report to where it was asked for.

use std::time::Duration;

use bugsig_app::Scanned;
use bugsig_core::triage::Profile;
use bugsig_core::{Error, Report};
use bugsig_render::{self as render, Page};

use super::format::ReportFormat;
use super::reporting::Reporting;
use crate::cli::output;
use crate::cli::publish::Publishing;
use crate::cli::runs::Plan;

/// Where the report is printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Output,
    Error,
    Nowhere,
}

/// A destination that fails does not keep a report from the others.
pub struct Delivery<'a> {
    args: &'a Reporting,
    publishing: &'a Publishing<'a>,
    stream: Stream,
    loading_time: Duration,
    reports: Vec<Report>,
    has_printed: bool,
    errors: Vec<anyhow::Error>,
}

impl<'a> Delivery<'a> {
    pub fn new(
        args: &'a Reporting,
        publishing: &'a Publishing,
        stream: Stream,
        loading_time: Duration,
    ) -> Self {
        Self {
            args,
            publishing,
            stream,
            loading_time,
            reports: Vec::new(),
            has_printed: false,
            errors: Vec::new(),
        }
    }

    pub fn take(
        &mut self,
        Scanned { report, warnings, unrecorded }: Scanned,
        profile: &Profile,
    ) -> anyhow::Result<()> {
        let args = self.args;
        warnings.iter().for_each(output::warning);
        match args.format {
            ReportFormat::Text => self.print_text(&report)?,
            ReportFormat::Json => self.print(&render::json(&report))?,
            _ => {}
        }
        if args.stats {
            output::to_stderr(&render::profile::page(&report, profile, self.loading_time));
        }
        self.note_unrecorded(unrecorded);
        // The other destinations take all reports at once, after the last scan.
        if !args.format.streams() || !args.output.is_empty() || self.publishing.is_wanted() {
            self.reports.push(report);
        }
        Ok(())
    }

    pub fn note_unrecorded(&mut self, reason: Option<Error>) {
        if let Some(error) = reason {
            self.errors.push(anyhow::Error::new(error).context("the run was not recorded, nor any after it"));
        }
    }

    fn print_text(&mut self, report: &Report) -> anyhow::Result<()> {
        let mut page = Page::default();
        // On standard error, a command's output stands above it.
        if self.has_printed || self.stream == Stream::Error {
            page.end();
        }
        self.has_printed = true;
        page.append(render::report::text(report, self.args.verbose));
        match self.stream {
            Stream::Output => output::page(&page)?,
            Stream::Error => output::to_stderr(&page),
            Stream::Nowhere => {}
        }
        Ok(())
    }

    fn print(&self, text: &str) -> anyhow::Result<()> {
        match self.stream {
            Stream::Output => output::raw(text)?,
            Stream::Error => output::raw_to_stderr(text),
            Stream::Nowhere => {}
        }
        Ok(())
    }

    /// It prints all errors but the last, which it returns.
    pub fn finish(mut self, plan: &Plan, scanned: anyhow::Result<()>) -> anyhow::Result<()> {
        let args = self.args;
        if scanned.is_ok() || !self.reports.is_empty() {
            if !args.format.streams() {
                self.errors.extend(self.print(&args.format.render(&self.reports, args.verbose)).err());
            }
            for file in &args.output {
                self.errors.extend(file.write(&self.reports, args.verbose).err());
            }
            self.errors.extend(self.publishing.publish(plan, &self.reports, &args.reading));
        }
        self.errors.extend(scanned.err());
        let last = self.errors.pop();
        self.errors.iter().for_each(output::error);
        last.map_or(Ok(()), Err)
    }
}
