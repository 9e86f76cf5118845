//! The diagnosis of a run, for an agent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bugsig_app::ScanRequest;
use bugsig_app::history::change::ShownChange;
use bugsig_app::history::overview::Break;
use bugsig_app::operations::{ListRuns, RunSelection, ShowStatus};
use bugsig_core::model::{Fact, Facts};
use bugsig_core::text::words::counted;
use bugsig_core::{Report, Verdict};
use bugsig_render::jobs::did_i_break_this;
use bugsig_render::{self as render, Page};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Args;
use super::answer::Answer;
use crate::cli::runs::Selection;
use crate::cli::scan::engine::Engine;

const SIMILAR_BUGS: usize = 3;
const MOST_BROKEN_JOBS: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Diagnose {
    /// The path of a log, a results file, a folder or an archive; or a link to a CI run or job
    source: String,
    /// What a file does not tell of its run, such as {"result": "failed", "project": "acme/shop", "job": "unit", "base": "main"}
    #[serde(default)]
    facts: Facts,
    /// Whether to list every failure, each with its excerpt
    #[serde(default)]
    verbose: bool,
}

pub fn diagnose(args: &Args, request: Diagnose) -> anyhow::Result<Answer> {
    let mut body = Page::default();
    let reports = scan(args, &request, &mut body)?;
    let status =
        args.database.ask(ShowStatus { limit: Some(MOST_BROKEN_JOBS), runs: RunSelection::default() });
    let broken = status.map(|status| status.broken).unwrap_or_else(|error| {
        body.plain(format!("Warning: cannot tell which branches are broken: {error}")).end();
        Vec::new()
    });
    for report in &reports {
        add_breaks(&mut body, report, &broken);
        body.append(render::report::text(report, request.verbose)).end();
    }
    Ok(Answer { lead: lead(&reports), body })
}

/// What could not be read or looked up is added to `warnings`.
fn scan(args: &Args, request: &Diagnose, warnings: &mut Page) -> anyhow::Result<Vec<Report>> {
    let Args { database, reading } = args;
    let path = Path::new(request.source.trim());
    // Standard input carries the protocol.
    let is_stream = path == "-" || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    ensure!(!is_stream, "`source` must be a file, a folder or a link");
    let common = &database.shared.common;
    let options = reading.options(common);
    let scanning = ScanRequest { similar: SIMILAR_BUGS, ..ScanRequest::default() };
    let mut engine = Engine::new(database.server()?, common, options.clone(), scanning)?;
    let plan = Selection::default().plan_one(&[PathBuf::from(path)], reading)?;
    let mut reports = Vec::new();
    let mut troubles = Vec::new();
    let scanned = reading.scan_each(
        &plan,
        &options,
        |mut run, options| {
            run.facts.extend(request.facts.clone());
            if !run.is_linked && Fact::Project.of(&run.facts).is_none() {
                Fact::Project.set(&mut run.fallback_facts, only_project(args, warnings));
            }
            engine.scan(run, options)
        },
        |(scanned, _)| {
            troubles.extend(scanned.warnings);
            reports.push(scanned.report);
            Ok(())
        },
    );
    match scanned {
        Err(error) if reports.is_empty() => return Err(error),
        other => troubles.extend(other.err().map(|error| error.to_string())),
    }
    for run in &plan.ci_runs {
        troubles.extend((!run.is_finished()).then(|| "the run has not finished".to_owned()));
        troubles.extend(
            run.failures_without_log()
                .into_iter()
                .map(|(job, _)| format!("job {job} failed, and has no log")),
        );
    }
    for trouble in troubles {
        warnings.plain(format!("Warning: {trouble}")).end();
    }
    Ok(reports)
}

/// Runs of two projects are never compared, and a file names none.
fn only_project(args: &Args, warnings: &mut Page) -> Option<String> {
    let latest = args.database.ask(ListRuns { limit: Some(1000), ..ListRuns::default() });
    let projects =
        latest.map(|latest| BTreeSet::from_iter(latest.runs.into_iter().map(|run| run.job.project)));
    match projects {
        Ok(projects) if projects.len() <= 1 => projects.into_iter().flatten().next(),
        _ => {
            warnings
                .plain("Warning: to learn whether a failure is new, give its `project` among the `facts`.")
                .end();
            None
        }
    }
}

fn lead(reports: &[Report]) -> String {
    let failed = Vec::from_iter(reports.iter().filter(|report| report.verdict != Verdict::Passed));
    let failures = counted(failed.iter().map(|report| report.failures.len()).sum::<usize>(), "failure");
    let again = match failed.iter().filter(|report| report.retry).count() {
        _ if failed.is_empty() => return "No failed job was found.\n".to_owned(),
        0 => "nothing shows that it would help".to_owned(),
        all if all == failed.len() => "yes, every failure has a known cause that passes".to_owned(),
        some => format!("only {some} of {} failed jobs", failed.len()),
    };
    format!("Found {failures}. Run again: {again}.\n")
}

/// A file names no job and no base branch, so its history cannot tell whether a branch has its failure now.
fn add_breaks(page: &mut Page, report: &Report, broken: &[Break]) {
    let project = report.run.fact(Fact::Project);
    for (number, failure) in (1..).zip(&report.failures).filter(|(_, own)| !own.guess && !own.is_broken()) {
        let has_it = |job: &&Break| {
            project.is_none_or(|project| job.job.project.as_deref() == Some(project))
                && job
                    .failures
                    .iter()
                    .any(|own| (&own.fingerprint, &own.test) == (&failure.fingerprint, &failure.test))
        };
        if let Some(Break { job, branch: Some(branch), runs, .. }) = broken.iter().find(has_it) {
            let runs = counted(*runs, "run");
            page.plain(format!("Failure {number} is also in the latest run of {job} on {branch}, which has failed {runs} in a row.")).end();
        }
    }
}

pub fn change(shown: &ShownChange) -> Answer {
    let (answer, reasons) = did_i_break_this(&shown.blame(), |_| "the base branch".to_owned());
    let mut body = Page::default();
    for job in &shown.jobs {
        body.heading(format!("{}: {}", job.run.job, render::history::outcome(&job.run)));
        if let Some(report) = &job.report {
            body.append(render::report::text(report, false));
        }
    }
    Answer { lead: format!("Did it break this? {answer}: {reasons}.\n"), body }
}
