//! Linters: ESLint, stylelint, yamllint, Biome, Ruff, flake8, pylint, RuboCop, ShellCheck and their like.

use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("eslint", &["  error  ", "  ✖  ", "  Error: "], under_file_name),
    Extractor::new("lint", COMMON_CODES, coded).reading_ending(),
    Extractor::new("ruff", &[" --> "], ruff),
    Extractor::new("biome", &["━━━━━"], biome),
    Extractor::new("shellcheck", &["^ SC1", "^ SC2", "^ SC3", "^-- SC"], shellcheck),
    Extractor::new("oxlint", &["╭─[", "  ,-["], framed),
    Extractor::new("pre-commit", &["- hook id: "], hook),
];

/// Those of flake8, pylint, RuboCop, markdownlint, ShellCheck and codespell. Any other is found near a step's end.
const COMMON_CODES: &[&str] = &[
    ": F401 ", ": F821 ", ": F841 ", ": E501 ", ": C01", ": E04", ": E06", ": E11", ": W06", ": C: ",
    ": W: ", ": E: ", " MD00", " MD01", " MD02", " MD03", " MD04", " [SC1", " [SC2", " [SC3", " ==> ",
];

/// ESLint's layout, which others copy: a file's name, and under it `3:7  error  why  rule`.
fn under_file_name(line: Line<'_>) -> Option<Sighting<'_>> {
    let [number, level, message] = line.groups(regex!(r"^(\d+):\d+ +(error|✖|Error:) +(.+)"))?;
    let file = line.preceding().find(|above| !above.matches(regex!(r"^\d+:\d+ ")))?;
    let tool = match level {
        "✖" => "stylelint",
        _ if file.text.ends_with(".yml") || file.text.ends_with(".yaml") => "yamllint",
        _ => "eslint",
    };
    let sighting = Sighting::new(Kind::Code, line);
    Some(sighting.by(tool).at(file.trimmed(), number).saying(message).spanning(file, line))
}

/// `file:line:column: CODE why`, and the same with a rule's name or a correction.
fn coded(line: Line<'_>) -> Option<Sighting<'_>> {
    line.text.contains(':').then_some(())?;
    let form = regex!(
        r"^(?:::error .*?::)?([\w./\\-]+\.\w+):(\d+)(?::\d+)?:? ((?:error )?[A-Z]{1,4}\d{3,4}\b.*|[CWEF]: .+|\w+ ==> .+|.+ \[SC\d+\]|- Unknown word .+|.+ \[[a-z]+(?:-[a-z]+)+\])$"
    );
    let [file, number, message] = line.groups(form)?;
    // A compiler's warnings have this form, and fail nothing.
    let is_warning = message.starts_with("warning") || message.starts_with("note");
    (!is_warning || message.contains("[SC"))
        .then(|| Sighting::new(Kind::Code, line).at(file, number).saying(message))
}

fn ruff(arrow: Line<'_>) -> Option<Sighting<'_>> {
    let [file, number] = arrow.groups(regex!(r"^--> (\S+\.(?:pyi?|ipynb)):(\d+):\d+$"))?;
    let head = arrow.previous().filter(|head| !head.starts_with_any(&["warning", "info"]))?;
    let last = arrow.last_while(|line| line.indent() > 0 || line.matches(regex!(r"^help: |^\d+ [|+-]")));
    Some(Sighting::new(Kind::Code, head).at(file, number).up_to(last))
}

fn biome(head: Line<'_>) -> Option<Sighting<'_>> {
    let [file, number] = head.groups(regex!(r"^(\S+?)(?::(\d+):\d+)? [a-z]\S* .*━━$"))?;
    let why = head.following().next().filter(|line| line.starts_with_any(&["× ", "✖ "]))?;
    Some(Sighting::new(Kind::Code, why).at(file, number).spanning(head, head.last_nested()))
}

/// The layout of the miette library, which Oxlint and SWC use.
fn framed(frame: Line<'_>) -> Option<Sighting<'_>> {
    let [file, number] = frame.groups(regex!(r"^(?:╭─|,-)\[(.+?):(\d+):\d+\]"))?;
    let head = frame.preceding().next().filter(|head| head.starts_with_any(&["× ", "x "]))?;
    Some(Sighting::new(Kind::Code, head).at(file, number).up_to(head.last_nested()))
}

fn shellcheck(line: Line<'_>) -> Option<Sighting<'_>> {
    let head = line.preceding().take(10).find(|above| above.starts_with("In "))?;
    let [file, number] = head.groups(regex!(r"^In (.+) line (\d+):$"))?;
    let sighting = Sighting::new(Kind::Code, line);
    Some(sighting.at(file, number).saying(&line.text[line.text.find("SC")?..]).spanning(head, line))
}

/// pre-commit runs other tools, and many hooks fail by no more than changing a file.
fn hook(id: Line<'_>) -> Option<Sighting<'_>> {
    let head = id.preceding().next().filter(|head| head.text.ends_with("Failed"))?;
    let last = id
        .last_before(regex!(r"\.\.(?:\(.*\))?(?:Passed|Failed|Skipped)$|^pre-commit hook\(s\) made changes"));
    let output =
        id.body(last).filter(|line| !line.starts_with_any(&["- exit code", "- duration", "- files were"]));
    let name = id.trimmed().strip_prefix("- hook id: ")?;
    Some(Sighting::of_test(Kind::Harness, name, most_telling(output).unwrap_or(head)).spanning(head, last))
}
