//! Jenkins. A pipeline says that a script failed only at its end, and may have gone on after it.

use super::{Marker, System};
use crate::failure::line::Line;

pub const SYSTEM: System = System::new("Jenkins", CUES, marker);

const CUES: &[&str] = &[
    "[Pipeline] ",
    "Post stage",
    "ERROR: script returned exit code",
    "marked build as failure",
    "Finished: ",
    "Retrying",
    // From here on, Jenkins stops the build.
    "Build timed out (after",
    "Cancelling nested steps due to timeout",
];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if let Some((_, step)) = line.stored().split_once("[Pipeline] ") {
        return pipeline_marker(line, step.trim());
    }
    match line.text {
        "Post stage" => Some(Marker::CleanUp),
        "Finished: SUCCESS" if line.following().next().is_none() => Some(Marker::Passed),
        "Finished: FAILURE" | "Finished: UNSTABLE" | "Finished: ABORTED" => Some(Marker::Failed(None)),
        "Retrying" if line.previous()?.text.starts_with("ERROR: ") => Some(Marker::Retry),
        text if text.starts_with("ERROR: script returned exit code") => Some(Marker::Failed(None)),
        text if text.ends_with("marked build as failure") => Some(Marker::Failed(text.split('\'').nth(1))),
        _ => line.starts_with_any(&CUES[6..]).then_some(Marker::Stopped),
    }
}

fn pipeline_marker<'a>(line: Line<'a>, step: &'a str) -> Option<Marker<'a>> {
    if let Some(stage) = step.strip_prefix("{ (").and_then(|name| name.strip_suffix(')')) {
        let is_skipped = line.next().is_some_and(|next| next.text.contains("skipped due to"));
        let is_clean_up = is_skipped || stage == "Declarative: Post Actions";
        return Some(if is_clean_up { Marker::CleanUp } else { Marker::Stage(stage) });
    }
    match step {
        "sh" | "bat" | "powershell" | "pwsh" => Some(Marker::Command(None)),
        // What the pipeline itself died of follows.
        "End of Pipeline" if line.next()?.contains_any(&["Exception", "ERROR: "]) => {
            Some(Marker::Stage(step))
        }
        "End of Pipeline" => Some(Marker::CleanUp),
        _ => None,
    }
}
