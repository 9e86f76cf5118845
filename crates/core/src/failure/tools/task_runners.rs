//! tox, nox, Turborepo and Nx go on with other tasks after one has failed, and end with a summary.
//! The reasons are at the ends of the failed tasks' output, not at the end of the step's.

use crate::failure::line::Line;
use crate::failure::role::{Role, role};
use crate::failure::wrap_ups::is_epilogue;
use crate::text::regex;

pub const TOOL: &str = "task runner";

/// A summary lists each task, and wrappers add a few lines.
const SUMMARY_LINES: usize = 60;
const MOST_TASKS: usize = 50;

#[derive(Default)]
pub struct FailedTasks<'a> {
    /// The last line of each, in the order of the log.
    pub ends: Vec<Line<'a>>,
    /// Whether no other error came after the summary.
    pub have_ended_step: bool,
}

/// Those of a summary among the lines just before `end`.
pub fn failed_tasks(end: Line<'_>) -> FailedTasks<'_> {
    let last_lines = end.backwards().take(SUMMARY_LINES);
    for (count, line) in last_lines.clone().enumerate() {
        let mut ends = ends_named_in(line);
        if !ends.is_empty() {
            ends.sort_by_key(|line| line.number);
            ends.dedup_by_key(|line| line.number);
            let have_ended_step =
                last_lines.take(count).all(|line| role(line) != Role::Error || is_epilogue(line));
            return FailedTasks { ends, have_ended_step };
        }
    }
    FailedTasks::default()
}

fn ends_named_in(line: Line<'_>) -> Vec<Line<'_>> {
    if line.starts_with("evaluation failed :(") {
        before_each(line, ": exit ", regex!(r"^[\w.-]+: exit -?\d+ \("))
    } else if line.starts_with("ERROR: ") && line.text.ends_with(": commands failed") {
        before_each(line, "InvocationError", regex!(r"^ERROR: InvocationError"))
    } else if line.starts_with("nox > ") {
        before_each(line.next().unwrap_or(line), "nox > Session ", regex!(r"^nox > Session .+ failed"))
    } else if let Some(tasks) = line.trimmed().strip_prefix("Failed: ").filter(|tasks| tasks.contains('#')) {
        let tasks = tasks.split(',').take(MOST_TASKS).map(|task| task.trim().replace('#', ":"));
        tasks.filter_map(|task| last_of(&task, &task, line)).collect()
    } else if line.trimmed() == "Failed tasks:" {
        let tasks = line.following().take(MOST_TASKS).map_while(|item| item.trimmed().strip_prefix("- "));
        tasks.filter_map(|task| last_of(task, task.split_once(':')?.0, line)).collect()
    } else {
        Vec::new()
    }
}

fn before_each<'a>(summary: Line<'a>, part: &str, exit: &regex::Regex) -> Vec<Line<'a>> {
    let exits = summary.preceding_with(part).filter(|line| line.matches(exit)).take(MOST_TASKS);
    exits.filter_map(|line| line.preceding().next()).collect()
}

/// Tasks that run at once have a `label` before each line. Otherwise each has a heading.
fn last_of<'a>(task: &str, label: &str, summary: Line<'a>) -> Option<Line<'a>> {
    let prefix = format!("{label}: ");
    let is_labelled = |line: &Line| !line.is_blank() && !line.text.contains(&prefix);
    let is_heading = |line: &Line| line.trimmed() == task || line.text.ends_with(&format!("nx run {task}"));
    let next_part = regex!(r"^(?:::|##\[)group|\bnx run \S+:|^\s*(?:>\s+)?NX  |^ *Tasks: +\d");
    let labelled = summary.preceding_with(&prefix).find(is_labelled);
    labelled.or_else(|| Some(summary.preceding_with(task).find(is_heading)?.last_before(next_part)))
}
