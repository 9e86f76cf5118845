//! Azure Pipelines.

use super::{Marker, System};
use crate::failure::line::Line;
use crate::text::regex;

pub const SYSTEM: System = System::new("Azure Pipelines", CUES, marker).stopping_at_failure();
pub const ERRORS: System =
    System::new("Azure Pipelines", &["##[error]"], |_| Some(Marker::Error)).ambiguous();

const CUES: &[&str] =
    &["##[section]", "Starting: ", "Generating script.", " Starting Command Output ", "##[error]"];

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    if let Some(name) = line.text.strip_prefix("##[section]Starting: ") {
        return Some(Marker::Step(name));
    }
    // The page shows no `##[section]`, so there the task's banner tells.
    if let Some(name) = line.text.strip_prefix("Starting: ") {
        let rule = line.next().filter(|rule| rule.starts_with("===="))?;
        return rule.next()?.starts_with("Task  ").then_some(Marker::Step(name));
    }
    if line.text.starts_with("##[section]Finishing: ") {
        return Some(Marker::Passed);
    }
    if line.text == "Generating script." {
        return Some(Marker::Echo);
    }
    if line.text.starts_with("====") {
        return Some(Marker::Output { is_script: true });
    }
    if !line.contains_any(&[
        "exited with code '",
        "Script failed with exit code",
        "We stopped hearing from agent",
    ]) {
        return None;
    }
    let is_exit = line.matches(regex!(r"^(?:\S+ exited with code '|Script failed with exit code)"));
    Some(if is_exit { Marker::Failed(None) } else { Marker::Stopped })
}
