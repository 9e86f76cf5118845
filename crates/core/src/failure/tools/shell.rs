//! The errors of bash, dash and cmd.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[Extractor::new("shell", SHELL_CUES, shell_error)];

const SHELL_CUES: &[&str] = &[
    ": command not found",
    ": not found",
    ": No such file or directory",
    ": Permission denied",
    ": unbound variable",
    ": parameter not set",
    ": syntax error",
    ": Syntax error",
    ": bad substitution",
    "is not recognized as ",
];

fn shell_error(line: Line<'_>) -> Option<Sighting<'_>> {
    if line.text.contains("is not recognized as ") {
        return Some(Sighting::new(Kind::Error, line));
    }
    let [file, number, message] =
        line.groups(regex!(r"^(?:(\S+): (?:line )?(\d+)|(?:\S*/)?(?:ba|z)?sh): (.+)"))?;
    // A script goes on after most errors, but one that calls what is not there is broken in any case.
    let is_broken = message.ends_with("not found") || message.contains("yntax error");
    let kind = if is_broken { Kind::Crash } else { Kind::Error };
    let sighting = Sighting::new(kind, line).saying(message);
    // `sh -c` names itself, and a runner writes each step to a script of its own.
    let is_of_project = !regex!(r"(?:^|/)(?:ba|da|z)?sh$|/_?temp/|^/tmp/").is_match(file);
    Some(if is_of_project { sighting.at(file, number) } else { sighting })
}
