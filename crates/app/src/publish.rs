//! Puts a report on a pull or merge request: one comment that is edited in place, and labels.

use std::collections::BTreeSet;

use bugsig_core::{Error, Report};
use bugsig_services::api_error::ApiError;
use bugsig_services::discussion::{Discussion, marker};

pub struct Comment<'a> {
    /// Each name has a comment of its own.
    pub name: &'a str,
    /// So has each workflow and event of a linked run.
    pub origin: Option<String>,
    /// The number of the run that it is about. It never replaces the comment on a later one.
    pub run: Option<u64>,
    pub markdown: String,
    /// Good news only replaces an earlier comment. A change that never failed gets none.
    pub only_as_update: bool,
}

pub fn comment(discussion: &dyn Discussion, comment: &Comment) -> Result<(), Error> {
    discussion.login().require("--comment")?;
    let written = write(discussion, comment);
    written.map_err(|error| Error::Remote(format!("cannot comment on {}: {error}", discussion.name())))
}

fn write(discussion: &dyn Discussion, comment: &Comment) -> Result<(), ApiError> {
    let marker = marker(comment.name, comment.origin.as_deref());
    let earlier = discussion.find_comment(&marker)?;
    let is_wanted = match &earlier {
        Some(earlier) => run_of(&earlier.text[marker.len()..]) <= comment.run,
        None => !comment.only_as_update,
    };
    if !is_wanted {
        return Ok(());
    }
    let run = comment.run.map(|number| format!("<!-- run {number} -->")).unwrap_or_default();
    let text = format!("{marker}{run}\n{}", comment.markdown);
    discussion.write_comment(earlier.map(|earlier| earlier.id), &text)
}

fn run_of(after_marker: &str) -> Option<u64> {
    after_marker.strip_prefix("<!-- run ")?.split(' ').next()?.parse().ok()
}

pub fn label(discussion: &dyn Discussion, reports: &[Report]) -> Result<(), Error> {
    let failed = reports.iter().filter(|report| report.verdict != bugsig_core::Verdict::Passed);
    let labels: BTreeSet<&str> = failed.flat_map(|report| &report.labels).map(String::as_str).collect();
    if labels.is_empty() {
        return Ok(());
    }
    let added = discussion.add_labels(&labels);
    added.map_err(|error| Error::Remote(format!("cannot label {}: {error}", discussion.name())))
}
