//! Tells the lines of a log that report a failure from the rest.

/// Patterns for a panic, a traceback, a failed Go test or a compiler error. Each has a long literal,
/// since they run beside the signatures on every scan.
pub const CRASHES: [&str; 13] = [
    r"^\s*panic: ",
    r"^fatal error: ",
    r"^\s*thread '.*panicked at ",
    r"(?:^|\s)Traceback \(most recent call last\)",
    r#"^Exception in thread ""#,
    r"^\s*--- FAIL",
    r"^\s*error\[E\d",
    r"^\s*error: could not compile ",
    r"\.\w+:\d+(?::\d+)?(?:: error: |: fatal error: )",
    r"(?:: error| - error) (?:TS|CS|C)\d{4}: ",
    r"\.go:\d+:\d+(?:: undefined: |: syntax error: |: cannot use |: .*(?:declared|imported) and not used)",
    r"^FAIL\s.*\[build failed\]",
    r"COMPILATION ERROR",
];

/// Lines that only say that something else failed.
const WRAP_UPS: &[&str] = &[
    "error: could not compile",
    "aborting due to",
    "test result: failed",
    "--- fail",
    "fail\t",
    "build failure",
    "build failed",
    "compilation terminated",
    "[help 1]",
    "re-run maven",
    "to see the full stack trace",
    "short test summary",
    " failed in ",
    "job failed: command terminated",
    "command exited with status",
    "finished: failure",
    "marked build as failure",
    "make: ***",
    "]: *** [",
    "some steps failed",
    "reporting job state",
    "wrapped process failed",
    "error executing test process",
    "traceback (most recent call last)",
    "a complete log of this run",
    "for more information about",
    "to rerun pass",
    "could not run steps",
];
const HARMLESS: [&str; 9] = [
    "o pipefail",
    "0 errors",
    " 0 failed",
    "errors: 0",
    "failures: 0",
    "failed=0",
    "warning:",
    "level=info",
    "level=debug",
];
const GRAVE: [&str; 8] =
    ["panic", "fatal", "exception", "segmentation fault", "out of memory", "assertion", "error:", "error["];
const TROUBLE: [&str; 16] = [
    "error",
    "err!",
    "fail",
    "cannot",
    "can't",
    "could not",
    "unable to",
    "denied",
    "refused",
    "timed out",
    "exceeded",
    "not found",
    "no such",
    "no space",
    "killed",
    "unexpected",
];

pub const GRAVEST: u8 = 3;

/// How strongly a line reads as the report of a failure, from 0 to [`GRAVEST`].
pub fn severity(line: &str) -> u8 {
    let lower = line[..line.floor_char_boundary(1000)].to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let klog_level = match line.as_bytes() {
        [level @ (b'I' | b'W' | b'E' | b'F'), date @ ..]
            if date.len() > 4 && date[..4].iter().all(u8::is_ascii_digit) =>
        {
            *level
        }
        _ => 0,
    };
    let shouts = matches!(klog_level, b'E' | b'F')
        || ["ERROR", "ERRO[", "ERR!", "FAIL", "level=error", "\"level\":\"error\"", "##[error]"]
            .iter()
            .any(|word| line.contains(word))
        || line.starts_with("E: ")
        || line.starts_with("E   ");
    let is_shell_trace = line.starts_with('+') && line.trim_start_matches('+').starts_with(' ');
    if is_shell_trace || has(&HARMLESS) || !(shouts || has(&GRAVE) || has(&TROUBLE)) {
        0
    } else if has(WRAP_UPS) || is_bare_exit(&lower) || matches!(klog_level, b'I' | b'W') || line.split_whitespace().nth(1).is_none() {
        1
    } else if shouts || has(&GRAVE) {
        GRAVEST
    } else {
        2
    }
}

/// A short line that ends in an exit status tells no more than that.
fn is_bare_exit(lower: &str) -> bool {
    let start = lower.trim_end_matches(|end: char| end.is_ascii_digit() || " .:)\"".contains(end));
    ["exit status", "exit code", "exited with code"].iter().any(|end| start.ends_with(end)) && start.split_whitespace().count() <= 12
}

/// The last few of the lines that read most like the failure, in their order.
pub fn gravest<T>(lines: impl IntoIterator<Item = T>, text: impl Fn(&T) -> &str, most: usize) -> Vec<T> {
    let rated: Vec<_> = lines.into_iter().map(|line| (severity(text(&line)), line)).collect();
    let top = rated.iter().map(|(severity, _)| *severity).max().unwrap_or(0).max(1);
    let mut chosen: Vec<T> = Vec::new();
    for (_, line) in rated.into_iter().rev().filter(|(severity, _)| *severity == top) {
        if chosen.len() < most && chosen.iter().all(|other| text(other) != text(&line)) {
            chosen.push(line);
        }
    }
    chosen.reverse();
    chosen
}

/// The line of a test's failure text that best says what went wrong: the first of the gravest.
pub fn key_line(message: &str) -> &str {
    let lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    // A wrap-up says less than a line with no alarming word at all.
    lines.min_by_key(|line| std::cmp::Reverse([1, 0, 2, 3][usize::from(severity(line))])).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_outranks_the_wrap_up() {
        let log = [
            "+ grep error out.txt",
            "warning: could not read cache",
            "ValueError: bad shard",
            "make: *** [all] Error 1",
            "##[error]Process completed with exit code 2.",
            "error: failed to execute wrapped command: exit status 1",
            "ERROR: Job failed: exit code 1",
        ];
        assert_eq!(gravest(log, |line| line, 3), ["ValueError: bad shard"]);
        assert_eq!(gravest(["all is well", "shell: bash -eo pipefail"], |line| line, 3), [""; 0]);
    }
}
