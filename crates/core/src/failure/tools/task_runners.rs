//! tox, nox, Turborepo and Nx go on with other tasks after one has failed, and end with a summary.
//! The reason is at the end of the failed task's output, not at the end of the step's.

use crate::failure::line::Line;
use crate::text::regex;

/// A summary lists each task, and wrappers add a few lines.
const SUMMARY_LINES: usize = 30;

/// The last line of the last task that failed, if `end` closes a task runner's summary.
pub fn end_of_failed_task(end: Line<'_>) -> Option<Line<'_>> {
    end.backwards().take(SUMMARY_LINES).find_map(|line| {
        if line.starts_with("evaluation failed :(") {
            before(line, ": exit ", regex!(r"^[\w.-]+: exit -?\d+ \("))
        } else if line.starts_with("ERROR: ") && line.text.ends_with(": commands failed") {
            before(line, "InvocationError", regex!(r"^ERROR: InvocationError"))
        } else if line.starts_with("nox > ") {
            before(line.next().unwrap_or(line), "nox > Session ", regex!(r"^nox > Session .+ failed"))
        } else if line.starts_with("Failed: ") && line.text.contains('#') {
            let task = line.text.rsplit(' ').next()?.replace('#', ":");
            last_behind(&format!("{task}: "), line).or_else(|| last_under(&task, line))
        } else if line.trimmed() == "Failed tasks:" {
            let task = line.following().next()?.trimmed().strip_prefix("- ")?;
            let (project, _) = task.split_once(':')?;
            last_behind(&format!("{project}: "), line).or_else(|| last_under(task, line))
        } else {
            None
        }
    })
}

fn before<'a>(summary: Line<'a>, part: &str, exit: &regex::Regex) -> Option<Line<'a>> {
    summary.preceding_with(part).find(|line| line.matches(exit))?.preceding().next()
}

/// Tasks that run at once have their name before each line.
fn last_behind<'a>(prefix: &str, summary: Line<'a>) -> Option<Line<'a>> {
    summary.preceding_with(prefix).find(|line| !line.is_blank() && !line.text.contains(prefix))
}

/// Otherwise each has a heading.
fn last_under<'a>(task: &str, summary: Line<'a>) -> Option<Line<'a>> {
    let is_heading = |line: &Line| line.trimmed() == task || line.text.ends_with(&format!("nx run {task}"));
    let heading = summary.preceding_with(task).find(is_heading)?;
    Some(heading.last_before(regex!(r"^(?:::|##\[)group|\bnx run \S+:|^\s*(?:>\s+)?NX  |^ *Tasks: +\d")))
}
