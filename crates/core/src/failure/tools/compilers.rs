//! Compilers and checkers that write `file:line: error: why`, as gcc, clang, javac, swiftc, GHC and mypy do, and linkers.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new(
        "compiler",
        &[": error:", ": fatal error: ", ": Error: ", " - error", ": [error] "],
        diagnostic,
    ),
    Extractor::new("compiler", &["Failing due to -Werror", "warnings found and -Werror"], fatal_warning),
    Extractor::new("linker", LINKER_CUES, linker),
    Extractor::new("sanitizer", &["Sanitizer: "], sanitizer),
];

const LINKER_CUES: &[&str] = &[
    ": undefined reference to ",
    ": multiple definition of ",
    ": cannot find -l",
    "error: undefined symbol",
    "error: duplicate symbol",
    "Undefined symbols for architecture",
    "ld: library not found",
];

fn diagnostic(line: Line<'_>) -> Option<Sighting<'_>> {
    let form = regex!(
        r"^(?:\[\w+\] )?((?:[A-Z]:)?[^\s:]+):(\d+)(?:[:-]\d+)*(?::| -) (?:fatal )?\[?[Ee]rror\]?:? ?(.*)"
    );
    let [file, number, message] = line.groups(form)?;
    let extension = file.rsplit('.').next()?;
    let tool = match extension {
        // A Go test logs in this form, and so do programs that name the line that logs.
        "go" => return None,
        "ts" | "tsx" | "mts" | "vue" => "tsc",
        "py" | "pyi" if line.text.contains(" - error") => "pyright",
        "py" | "pyi" => "mypy",
        "java" => "javac",
        "yml" | "yaml" => "yamllint",
        _ => "compiler",
    };
    // GHC puts the message on the next line.
    let why = if message.is_empty() { line.following().next()? } else { line };
    let is_context = |line: Line| {
        line.indent() > 0
            || line.text.contains(": note: ")
            || line.next().is_some_and(|next| next.starts_with_any(&["^", "~"]))
    };
    let sighting =
        Sighting::new(Kind::Code, why).by(tool).at(file, number).spanning(line, line.last_while(is_context));
    Some(if message.is_empty() { sighting } else { sighting.saying(message) })
}

fn fatal_warning(verdict: Line<'_>) -> Option<Sighting<'_>> {
    let warning =
        verdict.preceding().take(30).find(|line| line.contains_any(&[": Warning:", ": warning:"]))?;
    let [file, number] = warning.groups(regex!(r"^(\S+?):(\d+)")).unwrap_or_default();
    let why = if warning.text.ends_with(':') { warning.following().next()? } else { warning };
    Some(Sighting::new(Kind::Code, why).at(file, number).spanning(warning, verdict))
}

fn linker(line: Line<'_>) -> Option<Sighting<'_>> {
    let start = LINKER_CUES.iter().find_map(|cue| line.text.find(cue))?;
    let last = line.last_while(|line| line.indent() > 0 || line.starts_with(">>> "));
    let first = line.previous().filter(|above| above.text.contains("in function")).unwrap_or(line);
    let sighting = Sighting::new(Kind::Code, line);
    Some(sighting.saying(line.text[start..].trim_start_matches(": ")).spanning(first, last))
}

fn sanitizer(line: Line<'_>) -> Option<Sighting<'_>> {
    let [message] =
        line.groups(regex!(r"^(?:==\d+== ?ERROR|WARNING): (\w+Sanitizer: .+?)(?: on .*| \(pid=.*)?$"))?;
    let last = line.following().take(300).find(|line| line.starts_with("SUMMARY: ")).unwrap_or(line);
    let last = last.following().take(60).find(|line| line.text.ends_with("==ABORTING")).unwrap_or(last);
    Some(Sighting::new(Kind::Crash, line).saying(message).up_to(last))
}
