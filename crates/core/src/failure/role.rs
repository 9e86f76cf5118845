//! What part a line plays near a failure, judged by its words alone. It knows no tool's layout.

use super::frames;
use super::line::Line;
use super::phrases::Phrases;
use super::wrap_ups::is_wrap_up;
use crate::text::regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It calls itself an error.
    Error,
    /// It has a word that often goes with one.
    Trouble,
    /// It only says that something failed, or where to look: an exit status, a tally, advice, a rule.
    WrapUp,
    Frame,
    /// Some work was completed.
    Success,
    /// The shell starts a program.
    Command,
    /// Work is going on.
    Progress,
    Other,
}

impl Role {
    pub fn is_alarming(self) -> bool {
        matches!(self, Self::Error | Self::Trouble)
    }

    /// Whether it shows that the step was still at work.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Success | Self::Command | Self::Progress | Self::Other)
    }
}

static SUCCESSES: Phrases = Phrases::new(&[
    "successfully installed",
    "successfully built",
    "successfully tagged",
    "successfully compiled",
    "build success",
    "compiled successfully",
    "downloaded newer image",
    "build completed successfully",
    "all checks passed",
    "bundle complete!",
    "succeeded on retry",
    "succeeded after",
]);

const PROGRESS: &[&str] = &[
    "Building ",
    "Checking ",
    "Collecting ",
    "Compiling ",
    "Downloaded ",
    "Downloading ",
    "Fetching ",
    "Installing ",
    "Running ",
    "Setting up ",
    "Unpacking ",
    "Uploading ",
    "=== RUN",
    "--- PASS",
    "PASS ",
    "ok ",
    "✓",
    "✔",
    "√",
];

static TROUBLES: Phrases = Phrases::new(&[
    "error",
    "fail",
    "cannot",
    "can't",
    "can not",
    "could not",
    "couldn't",
    "unable to",
    "denied",
    "refused",
    "timed out",
    "timeout",
    "exceeded",
    "not found",
    "no such",
    "no space",
    "killed",
    "unexpected",
    "undefined",
    "invalid",
    "missing",
    "not allowed",
    "not permitted",
    "not available",
    "not supported",
    "does not exist",
    "doesn't exist",
    "must be",
    "mismatch",
    "out of memory",
    "out of date",
    "unauthorized",
    "forbidden",
    "aborted",
    "expected",
    "incorrect",
    "unknown",
    "unrecognized",
    "violation",
    "conflict",
    "❌",
    "✗",
    "✘",
    "✖",
    "⨯",
]);

pub fn role(line: Line) -> Role {
    let text = line.trimmed();
    let lower = text[..text.floor_char_boundary(600)].to_ascii_lowercase();
    if let Some(command) = shell_command(text) {
        return if is_shell_plumbing(command) { Role::WrapUp } else { Role::Command };
    }
    if frames::is_frame(line) {
        Role::Frame
    } else if text.starts_with("fail [") {
        // OpenShift's suites say why in this form. `FAIL [` only names a test.
        Role::Error
    } else if is_success(text) {
        Role::Success
    } else if is_wrap_up(text, &lower) {
        Role::WrapUp
    } else if regex!(r"[ .](?:OK|ok|PASS|PASSED|Passed)(?: +[(\[].*[)\]])?$").is_match(text) {
        Role::Progress
    } else if is_harmless(text, &lower) && !lower.starts_with("error") {
        Role::Other
    } else if is_error(text) || line.is_annotated_error() {
        // A program that is about to try again has not given up.
        if regex!(r"\bRetrying\b|(?i:will retry|retrying in )").is_match(text) {
            Role::Trouble
        } else {
            Role::Error
        }
    } else if PROGRESS.iter().any(|start| text.strip_prefix("[INFO] ").unwrap_or(text).starts_with(start)) {
        Role::Progress
    } else if has_trouble(&lower) || names_source_line(text) {
        Role::Trouble
    } else {
        Role::Other
    }
}

/// The command of `set -x`'s trace, or of a prompt.
fn shell_command(text: &str) -> Option<&str> {
    let traced = text.strip_prefix('+').and_then(|rest| rest.trim_start_matches('+').strip_prefix(' '));
    traced
        .or(text.strip_prefix("$ "))
        .or(text.strip_prefix("[command]"))
        .filter(|command| !command.starts_with(' '))
}

fn is_shell_plumbing(command: &str) -> bool {
    let program = command.split(' ').next().unwrap_or_default();
    program.contains('=')
        || ["echo", "printf", "exit", "return", "set", "local", "'['", "[[", "test", "false"]
            .contains(&program)
}

pub fn is_success(text: &str) -> bool {
    let lower = &text[..text.floor_char_boundary(200)].to_ascii_lowercase();
    SUCCESSES.are_in(lower)
        || regex!(r"^(?:added \d+ packages?|up to date(?:,| in )|finished .*target\(s\) in|done in \d|fetched [\d,.]+ ?[kmg]?b in)").is_match(lower)
}

/// A warning, a routine log record or a count of none, whatever words it has.
fn is_harmless(text: &str, lower: &str) -> bool {
    regex!(r"^\W*(?:npm )?(?:warn|warning|info|debug|notice|deprecat\w+)\b|warning[: ]|level=(?:info|debug|warn)|\b(?:0|no|without) (?:errors?|fail)|(?:errors|failed|failures)[:=] ?0\b|pipefail").is_match(lower)
        || regex!(r"^[IW]\d{4} |^W: |\b(?:INFO|DEBUG|WARN)\b").is_match(text)
}

fn is_error(text: &str) -> bool {
    regex!(r#"(?:^|[\s\[(|:])(?:ERROR|ERRO\[|ERR!|FATAL|CRITICAL|FAILED|FAILURE|FAIL:|[Ff]atal(?: error)?:|[Ee]rror(?:\[\w+\]| \w+\d+)?:|panic:)|^(?:\*\* \(\w|! [A-Z]|! \[(?:remote )?rejected\]|curl: \(\d|\[error\]|E: |[Ee]rror\b|[EF]\d{4} |ERR_)|\w(?:Error|Exception)(?::| - |$)|level"?[=:]"?(?:error|fatal)|Segmentation fault|^(?:Killed|Aborted|Bus error|Illegal instruction)$"#).is_match(text)
}

/// Checkers of every kind write `file:line: what is wrong`.
fn names_source_line(text: &str) -> bool {
    text.contains(':') && regex!(r"^\S+\.\w+:\d+(?::\d+)?:? +\S").is_match(text)
}

/// The word must stand alone: `errors.py` and `on-failure` are names.
fn has_trouble(lower: &str) -> bool {
    let stands_alone = |start: usize, end: usize| {
        let rest = lower[end..].trim_start_matches(|c: char| c.is_ascii_lowercase());
        let joins_before = lower[..start].ends_with(|c: char| c.is_alphanumeric() || "_-/.=".contains(c));
        let joins_after = rest.starts_with(['_', '-', '/', '='])
            || (rest.starts_with('.') && rest[1..].starts_with(char::is_alphabetic));
        !joins_before && !joins_after
    };
    TROUBLES.any(lower, usize::MAX, stands_alone)
        || lower.match_indices('×').any(|(start, cross)| stands_alone(start, start + cross.len()))
}

/// Whether a test may have failed by this line. Each line that Go's tests log names its source, so only the
/// words after that count.
pub fn is_complaint(line: Line) -> bool {
    let line = line.groups(regex!(r"^\S+\.go:\d+: (.+)")).map_or(line, |[message]| Line::first_of(message));
    role(line).is_alarming() || line.matches(regex!(r"(?i)\b(?:got|want|wanted|expected|race detected)\b"))
}

/// Of the lines of one failure, the first that calls itself an error, or else the first that says anything.
pub fn most_telling<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let mut best: Option<(u8, Line)> = None;
    for line in lines.take(200) {
        let rank = match role(line) {
            Role::Error => return Some(line),
            Role::Trouble => 2,
            Role::WrapUp | Role::Frame | Role::Command => 0,
            _ => 1,
        };
        if best.is_none_or(|(best, _)| rank > best) {
            best = Some((rank, line));
        }
    }
    best.map(|(_, line)| line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_their_roles() {
        for (text, wanted) in [
            ("ERROR: validation of orders.yaml found 10 errors", Role::Error),
            ("the check found 10 errors", Role::Trouble),
            ("the check found 0 errors", Role::Other),
            ("copying src/errors.py to on-failure/", Role::Other),
            ("warning: could not read the cache", Role::Other),
            ("make: *** [Makefile:4: all] Error 1", Role::WrapUp),
            ("2 failed, 30 passed in 1.2s", Role::WrapUp),
            ("Error: exit status 1", Role::WrapUp),
            ("+ echo 'Error: no manifest'", Role::WrapUp),
            ("+ grep error out.txt", Role::Command),
            ("added 812 packages in 21s", Role::Success),
            ("\tat org.shop.Errors.fail(Errors.java:3)", Role::Frame),
        ] {
            assert_eq!(role(Line::first_of(text)), wanted, "{text}");
        }
    }
}
