//! JavaScript's stack traces, npm's errors, and those of bundlers.

use super::numbered::is_numbered;
use crate::failure::frames::is_frame;
use crate::failure::line::Line;
use crate::failure::role::{Role, role};
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("node", &["Error: ", "Error [", "Exception: "], trace),
    Extractor::new(
        "npm",
        &["npm ERR! code ", "npm error code ", "npm ERR! Missing", "npm error Missing"],
        npm,
    ),
    Extractor::new("webpack", &["ERROR in ", "Failed to compile."], bundler),
];

fn trace(head: Line<'_>) -> Option<Sighting<'_>> {
    head.matches(regex!(r"^(?:Uncaught )?\w*(?:Error|Exception)(?: \[\w+\])?: ")).then_some(())?;
    let top = head
        .following()
        .take(12)
        .take_while(|line| !line.contains_any(&["Error: ", "Error ["]) && !is_numbered(*line))
        .find(|line| line.starts_with("at "))?;
    top.matches(regex!(r":\d+:\d+\)?(?: \{)?$|<anonymous>|\(native\)")).then_some(())?;
    let last =
        top.last_while(|line| is_frame(line) || line.indent() > head.indent() || line.trimmed() == "}");
    // Node shows the line that threw, above an exception that nobody caught.
    let caret = head.preceding().next().filter(|line| line.starts_with("^"));
    let first = caret.and_then(|caret| caret.preceding().nth(1)).unwrap_or(head);
    // The program that a script ran has said why it failed.
    (!head.contains_any(&["Command failed", "exited with", "exit code", "failed with code"])).then_some(())?;
    let kind = if caret.is_some() { Kind::Crash } else { Kind::Error };
    Some(Sighting::new(kind, head).spanning(first, last))
}

fn npm(head: Line<'_>) -> Option<Sighting<'_>> {
    let [code] = head.groups(regex!(r"^npm (?:ERR!|error) (?:code (\S+)|Missing)"))?;
    // A script failed, and has said why.
    if code == "ELIFECYCLE" {
        return None;
    }
    let last = head.last_while(|line| {
        line.starts_with_any(&["npm ERR!", "npm error"])
            && !line.matches(regex!(r"^npm \S+ (?:code |Missing script)"))
    });
    let is_prose = |line: &Line| {
        !line.matches(regex!(r"^npm \S+(?:$| (?:errno|syscall|path|command|A complete log|workspace|location|Lifecycle|Log files)\b| +/)"))
    };
    let is_of_a_script = code.parse::<u8>().is_ok();
    let mut prose = head.body(last).filter(is_prose);
    let why = if is_of_a_script {
        prose.find(|line| line.matches(regex!(r"(?i)^npm \S+ .*(?:error|fail|not found|cannot)")))?
    } else {
        prose.next().filter(|_| !code.is_empty()).unwrap_or(head)
    };
    Some(Sighting::new(Kind::Error, why).spanning(head, last))
}

/// The file comes first, and then what is wrong in it.
fn bundler(head: Line<'_>) -> Option<Sighting<'_>> {
    (head.starts_with("ERROR in ") || head.trimmed() == "Failed to compile.").then_some(())?;
    let is_only_a_place =
        |line: &Line| line.matches(regex!(r"^(?:ERROR in )?\S+(?: [\d:-]+)?$|^Failed to compile"));
    let reach = head.following().nth(2).unwrap_or(head);
    let why = head
        .through(reach)
        .find(|line| !is_only_a_place(line) && role(*line) != Role::WrapUp)
        .unwrap_or(head);
    Some(Sighting::new(Kind::Code, why).spanning(head, why.last_nested()))
}
