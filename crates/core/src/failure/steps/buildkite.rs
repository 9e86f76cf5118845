//! Buildkite, whose agent and scripts open groups with `~~~`, `---` and `+++`.

use super::{Marker, System};
use crate::failure::line::Line;

pub const SYSTEM: System = System::new("Buildkite", CUES, marker);
pub const GROUPS: System =
    System::new("Buildkite", &["\n--- ", "\n+++ ", "] --- ", "] +++ "], group).ambiguous();

const CUES: &[&str] =
    &["~~~ ", "--- :", "+++ :", "The command exited with status", "# Received cancellation signal"];
const CLEAN_UPS: [&str; 3] = ["post-command", "pre-exit", "Uploading artifacts"];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if line.text.contains("Error: The command exited with status") {
        return Some(Marker::Failed(None));
    }
    if line.text.starts_with("# Received cancellation signal") {
        return Some(Marker::Stopped);
    }
    let is_group =
        line.text.starts_with("~~~ ") || line.text.starts_with("--- :") || line.text.starts_with("+++ :");
    let name = line.text.get(4..).filter(|name| is_group && name.contains(char::is_alphabetic))?;
    Some(if line.contains_any(&CLEAN_UPS) { Marker::CleanUp } else { Marker::Stage(name) })
}

/// Diffs, Go's tests and the shell's traces start lines in the same way.
fn group(line: Line<'_>) -> Option<Marker<'_>> {
    let name = line.text.strip_prefix("--- ").or(line.text.strip_prefix("+++ "))?;
    let is_diff = line.next().is_some_and(|next| next.starts_with_any(&["+++ ", "@@ "]));
    let is_title = name.starts_with(char::is_uppercase) && !name.split(' ').next()?.ends_with(':');
    (is_title && !is_diff).then_some(Marker::Command(Some(name)))
}
