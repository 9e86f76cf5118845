//! GitLab. Each command of a script is shown after a prompt, and the last line says how the job ended.

use super::{Marker, System};
use crate::failure::line::Line;
use crate::text::regex;

pub const SYSTEM: System = System::new("GitLab", CUES, marker).stopping_at_failure().showing_prompts();

const CUES: &[&str] = &[
    "section_start:",
    "Running with gitlab-runner",
    "Getting source from Git",
    "Executing \"step_",
    "Running after_script",
    "Running after script",
    " for successful job",
    " for failed job",
    "Cleaning up project directory",
    "Cleaning up file based",
    "ERROR: Job failed",
    "Job succeeded",
];

const CLEAN_UP_SECTIONS: [&str; 3] = ["after_script", "_on_failure", "cleanup_file_variables"];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if let Some((_, section)) = line.stored().split_once("section_start:") {
        return section_marker(section.split_once(':')?.1);
    }
    let text = line.text;
    if let Some(reason) = text.strip_prefix("ERROR: Job failed") {
        let is_exit = regex!(r"^: (?:command terminated with )?exit (?:code|status) \d+$").is_match(reason);
        return Some(if is_exit { Marker::Failed(None) } else { Marker::Stopped });
    }
    match text {
        "Job succeeded" if line.following().next().is_none() => Some(Marker::Passed),
        _ if text.starts_with("Running with gitlab-runner") => Some(Marker::Stage("prepare_executor")),
        _ if text.starts_with("Getting source from Git") => Some(Marker::Stage("get_sources")),
        _ if text.starts_with("Executing \"step_") => Some(Marker::Stage(text.split('"').nth(1)?)),
        _ if text.ends_with(" for successful job") => Some(Marker::Stage(text)),
        _ if text.ends_with(" for failed job")
            || line.starts_with_any(&["Running after", "Cleaning up "]) =>
        {
            Some(Marker::CleanUp)
        }
        _ => None,
    }
}

/// A script may open sections of its own, which are no steps.
fn section_marker(name: &str) -> Option<Marker<'_>> {
    if CLEAN_UP_SECTIONS.iter().any(|end| name.ends_with(end)) {
        return Some(Marker::CleanUp);
    }
    let is_the_runners =
        ["prepare_script", "restore_cache", "download_artifacts", "step_script"].contains(&name);
    is_the_runners.then_some(Marker::Stage(name))
}
