//! Prow's entrypoint, and OpenShift's ci-operator, which prints the output of a step only if it failed.

use super::{Marker, System};
use crate::failure::line::Line;
use crate::text::regex;

pub const SYSTEM: System = System::new("Prow", CUES, marker).stopping_at_failure();

const CUES: &[&str] = &[
    "] Running step ",
    "] Logs for container ",
    "] Step ",
    "] Some steps failed:",
    "Link to step on registry info site",
    "] Reporting job state '",
    "\"component\":\"entrypoint\"",
];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if line.text.starts_with("{\"component\":\"entrypoint\"") {
        return entrypoint(line);
    }
    if line.text.starts_with("Link to step on registry") {
        return Some(Marker::Failed(None));
    }
    let [message] = line.groups(regex!(r"^[A-Z]{4}\[[^\]]+\] (.*)"))?;
    let words: Vec<&str> = message.trim_end_matches(['.', ':']).split(' ').collect();
    match words[..] {
        ["Running", "step", name] | ["Logs", "for", "container", _, "in", "pod", name] => {
            Some(Marker::Step(name))
        }
        ["Step", _, "succeeded", ..] => Some(Marker::Passed),
        ["Step", name, "failed", ..] => Some(Marker::Failed(Some(name))),
        ["Some", "steps", "failed"] => Some(Marker::Step(failed_step(line).unwrap_or("ci-operator"))),
        ["Reporting", "job", "state", "'failed'", ..] => Some(Marker::Failed(None)),
        _ => None,
    }
}

fn entrypoint(line: Line<'_>) -> Option<Marker<'_>> {
    if line.contains_any(&["Process did not finish before", "Entrypoint received interrupt"]) {
        return Some(Marker::Stopped);
    }
    line.text.contains("wrapped process failed").then_some(Marker::Failed(None))
}

/// The closing summary names the step or its pod, and repeats the end of its output.
fn failed_step(heading: Line<'_>) -> Option<&str> {
    let summary = heading.following().take(3).find(|line| line.text.contains("could not run steps"))?;
    let [step, pod] = summary.groups(regex!(r#"step (\S+) failed(?:.*? pod "([^"]+)" failed)?"#))?;
    Some(if pod.is_empty() { step } else { pod })
}
