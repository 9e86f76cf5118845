//! GitHub Actions, as it stores a log, as `gh run view --log` prints one, and as its page shows one.

use super::{Marker, System};
use crate::failure::line::Line;
use crate::log::line::gh_columns;

pub const SYSTEM: System = System::new("GitHub Actions", CUES, marker).stopping_at_failure();
/// The clean-up shows that the last step passed only in a log that would have marked its errors.
pub const CLEAN_UP: System =
    System::new("GitHub Actions", CLEAN_UPS, clean_up).stopping_at_failure().ambiguous();
/// The lines that need no `##[` marks. A copy from the page has no others.
pub const PAGE: System = System::new("GitHub's page", PAGE_CUES, page_marker);
pub const PAGE_CLEAN_UP: System =
    System::new("GitHub's page", CLEAN_UPS, |line| clean_up(line).and(Some(Marker::CleanUp)));

const CUES: &[&str] = &["##[group]Run ", "##[endgroup]", "##[error]"];
const PAGE_CUES: &[&str] = &["Current runner version: ", "\nRun ", EXIT, "Error: The "];
const EXIT: &str = "Process completed with exit code";
const CLEAN_UPS: &[&str] = &[
    "Post job cleanup.",
    "Cleaning up orphan processes",
    "Stop and remove container: ",
    "Print service container logs: ",
];

/// What the runner says when it ends a step itself.
const STOPS: [&str; 5] = [
    "The operation was canceled",
    "The runner has received a shutdown signal",
    "has exceeded the maximum execution time",
    "has timed out after",
    "lost communication with the server",
];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if let Some(title) = line.text.strip_prefix("##[group]").filter(|title| title.starts_with("Run ")) {
        return is_echoed(line, &title[4..]).then(|| Marker::EchoedStep(step_column(line).unwrap_or(title)));
    }
    if line.stored().ends_with("##[endgroup]") {
        let mut echoed = line.preceding().take_while(|echoed| !echoed.starts_with("##[group]"));
        return Some(Marker::Output { is_script: echoed.any(|echoed| echoed.starts_with("shell: ")) });
    }
    line.stored().contains("##[error]").then(|| error(line.trimmed()))
}

fn clean_up(line: Line<'_>) -> Option<Marker<'_>> {
    line.starts_with_any(CLEAN_UPS).then_some(Marker::Passed)
}

fn page_marker(line: Line<'_>) -> Option<Marker<'_>> {
    if line.text.starts_with("Current runner version: ") {
        return Some(Marker::Stage("Set up job"));
    }
    if line.text.starts_with("Run ") {
        // Programs start their advice with this word too, so it is a step only where the last has just ended.
        let has_ended = line.preceding().take(4).any(|above| page_ending(above).is_some());
        return has_ended.then_some(Marker::Stage(line.text));
    }
    page_ending(line)
}

/// The page writes `Error: ` for `##[error]`, as any program may, so only the runner's own words count.
fn page_ending(line: Line<'_>) -> Option<Marker<'_>> {
    let message = line.text.strip_prefix("Error: ")?;
    let starts = [EXIT, "The operation was canceled.", "The runner has ", "The action ", "The job "];
    let marker = starts.iter().any(|start| message.starts_with(start)).then(|| error(message));
    marker.filter(|marker| !matches!(marker, Marker::Error))
}

fn error(message: &str) -> Marker<'_> {
    if message.starts_with(EXIT) {
        Marker::Failed(None)
    } else if STOPS.iter().any(|stop| message.contains(stop)) {
        Marker::Stopped
    } else {
        Marker::Error
    }
}

/// A program may open a group called "Run ..." too. The runner's own holds the script or the action's inputs.
fn is_echoed(title: Line, command: &str) -> bool {
    let Some(first) = title.next() else { return true };
    if first.trimmed() == command.trim() || first.starts_with_any(&["with:", "env:"]) {
        return true;
    }
    let mut group = first.onwards().take(1000);
    let end = group.find(|line| line.starts_with("shell: ") || line.stored().ends_with("##[endgroup]"));
    end.is_some_and(|end| end.start == first.start || end.starts_with("shell: "))
}

fn step_column(line: Line<'_>) -> Option<&str> {
    let (_, step, _) = gh_columns(line.stored().as_bytes())?;
    str::from_utf8(step).ok().filter(|step| *step != "UNKNOWN STEP")
}
