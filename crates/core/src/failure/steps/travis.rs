//! Travis CI, which times each command and gives the exit status of those that count.

use super::{Marker, System};
use crate::failure::line::Line;
use crate::text::regex;

pub const SYSTEM: System = System::new("Travis CI", CUES, marker).stopping_at_failure().showing_prompts();

const CUES: &[&str] = &[
    "travis_time:start:",
    "$ ",
    "The command \"",
    "Done. Your build exited",
    // From here on, Travis stops the job.
    "No output has been received in the last",
    "The job exceeded the maximum",
    "The log length has exceeded the limit",
];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if line.stored().contains("travis_time:start:") {
        // A script may time its own parts, and those have no prompt.
        return Some(Marker::Step(line.following().next()?.text.strip_prefix("$ ")?));
    }
    // A log that was copied from the page has no times.
    if let Some(command) = line.text.strip_prefix("$ ") {
        return line.preceding().next()?.text.contains("\" exited with ").then_some(Marker::Step(command));
    }
    if line.starts_with("Done. Your build exited") {
        return Some(Marker::CleanUp);
    }
    if line.starts_with_any(&CUES[4..]) {
        return Some(Marker::Stopped);
    }
    let command = line.text.split_once("The command \"")?.1;
    // A command of several lines is quoted whole.
    let result = regex!(r#"" (failed\. Retrying, |(?:failed and )?exited with )(\d+)"#);
    let [ending, status] =
        [line].into_iter().chain(line.following().take(60)).find_map(|line| line.groups(result))?;
    Some(match status {
        _ if ending.ends_with("Retrying, ") => Marker::Retry,
        "0" => Marker::Passed,
        _ => Marker::Failed(Some(command.rsplit_once("\" ").map_or(command, |(command, _)| command))),
    })
}
