//! Tells the lines of a log that report a failure from the rest.

/// A crash at the start of a line may follow a build step's number, a time, or a job's or a service's name.
macro_rules! at_start {
    ($regex:literal) => {
        concat!(r"^(?:#\d+ |\[[^\]]*\] |\S+ +\| )?[\d:.\s-]*", $regex)
    };
}

/// Patterns for a panic, a traceback, a failed test or a compiler error. Each has a long literal,
/// since they run beside the signatures on every scan.
pub const CRASHES: &[&str] = &[
    at_start!("panic: "),
    at_start!("fatal error: "),
    at_start!("thread '.*panicked at "),
    r"(?:^|\s)Traceback \(most recent call last\)",
    at_start!("Exception in thread \""),
    at_start!(r"Node\.js v\d+\.\d+\.\d+\s*$"),
    r"\d Segmentation fault  ",
    at_start!("--- FAIL"),
    at_start!("=== FAIL: "),
    r#""Output":"\s*--- FAIL"#,
    at_start!(r"FAILED \S+\.py::"),
    at_start!(r"FAIL +\S+\.(?:test|spec)\.[jt]s"),
    r" <<< FAILURE!",
    r" <<< ERROR!",
    at_start!(r"error\[E\d"),
    at_start!("error: could not compile "),
    r"\.\w+:\d+(?::\d+)?(?:: error: |: fatal error: )",
    r"(?:: error| - error) (?:TS|CS|C)\d{4}: ",
    r"\.go:\d+:\d+(?:: undefined: |: syntax error: |: cannot use |: too many |: missing return|: .*(?:declared|imported) and not used)",
    at_start!(r"FAIL\s.*\[build failed\]"),
    at_start!(r"e: file:///"),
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
    "\"component\":\"entrypoint\"",
    "=== fail",
    "... failed",
    "<<< error!",
    "<<< failure!",
    "tests failed",
    "tests run:",
    "tests completed",
    "] errors:",
    "] failures:",
    "there are test failures",
    "there were failing tests",
    "maven-surefire-plugin",
    "please refer to",
    "> task ",
    "execution failed for task",
    "ld returned",
    "lifecycle script",
    "npm error command",
    "npm error path",
    "npm error code 1",
    "npm err! command",
    "npm err! path",
    "npm err! code 1",
    "did not complete successfully",
    "no files to upload",
    "for failed job",
    "skipped due to earlier failure",
    "erroraction$errorid",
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
const TROUBLE: [&str; 17] = [
    "undefined",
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

pub const WRAP_UP: u8 = 1;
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
    } else if has(WRAP_UPS)
        || is_bare_exit(&lower)
        || is_tally(&lower)
        || is_bare_name(&lower)
        || announces_panic(&lower)
        || matches!(klog_level, b'I' | b'W')
    {
        WRAP_UP
    } else if shouts || has(&GRAVE) {
        GRAVEST
    } else {
        2
    }
}

/// Rust prints the message on the next line.
fn announces_panic(line: &str) -> bool {
    line.ends_with(':') && line.contains("panicked at")
}

/// A short line that ends in an exit status tells no more than that.
fn is_bare_exit(lower: &str) -> bool {
    let start = lower.trim_end_matches(|end: char| end.is_ascii_digit() || " .:)\"".contains(end));
    ["exit status", "exit code", "exited with code"].iter().any(|end| start.ends_with(end))
        && start.split_whitespace().count() <= 12
}

/// Such as `2 failed, 30 passed`.
fn is_tally(lower: &str) -> bool {
    let after_count =
        |word| lower.match_indices(word).any(|(at, _)| lower[..at].ends_with(|c: char| c.is_ascii_digit()));
    after_count(" pass") && after_count(" fail")
}

/// One word, perhaps with a verdict: `FAIL src/a.test.js`. pytest may add the start of a message.
fn is_bare_name(lower: &str) -> bool {
    let lower = lower.split_once(" - ").filter(|_| lower.ends_with("...")).map_or(lower, |(name, _)| name);
    let words = lower.split_whitespace().filter(|word| !["fail", "failed", "[error]"].contains(word));
    words.filter(|word| word.contains(char::is_alphabetic) && !word.ends_with("s)")).nth(1).is_none()
}

/// The severity of each line. A failure's own message may have no alarming word, and is known by its
/// neighbour: it follows Rust's `panicked at`, and stands beside Go's `--- FAIL`.
pub fn severities(lines: &[&str]) -> Vec<u8> {
    let of_line = |(at, line): (usize, &&str)| {
        let [before, after] =
            [at.wrapping_sub(1), at + 1].map(|at| lines.get(at).copied().unwrap_or_default());
        let is_go_failure = |line: &str| line.contains("--- FAIL") || line.contains("=== FAIL");
        let is_message = announces_panic(before)
            || (line.contains("_test.go:")
                && !line.ends_with([':', ' '])
                && (is_go_failure(before) || is_go_failure(after))
                && !after.contains("_test.go:"));
        if is_message { GRAVEST } else { severity(line) }
    };
    lines.iter().enumerate().map(of_line).collect()
}

/// The highest severity, and the last few of the lines that have it, in their order.
pub fn gravest<T>(
    lines: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> &str,
    most: usize,
) -> (u8, Vec<T>) {
    let lines: Vec<T> = lines.into_iter().collect();
    let severities = severities(&lines.iter().map(&text).collect::<Vec<_>>());
    let top = severities.iter().copied().max().unwrap_or(0);
    let mut chosen: Vec<T> = Vec::new();
    for (line, _) in lines.into_iter().zip(severities).rev().filter(|(_, severity)| *severity == top.max(1)) {
        if chosen.len() < most && chosen.iter().all(|other| text(other) != text(&line)) {
            chosen.push(line);
        }
    }
    chosen.reverse();
    (top, chosen)
}

/// The lines of a test's failure text, those that best say what went wrong first.
pub fn key_lines(message: &str) -> Vec<&str> {
    let lines: Vec<_> = message.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut rated: Vec<_> = severities(&lines).into_iter().zip(lines).collect();
    // A wrap-up says less than a line with no alarming word at all.
    rated.sort_by_key(|(severity, _)| std::cmp::Reverse([1, 0, 2, 3][usize::from(*severity)]));
    rated.into_iter().map(|(_, line)| line).collect()
}

pub fn key_line(message: &str) -> &str {
    key_lines(message).first().copied().unwrap_or_default()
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
        assert_eq!(gravest(log, |line| line, 3).1, ["ValueError: bad shard"]);
        assert_eq!(gravest(["all is well", "shell: bash -eo pipefail"], |line| line, 3), (0, vec![]));
    }

    #[test]
    fn each_toolchain_s_message_is_found_among_its_summaries() {
        for (before, message, after) in [
            ("=== RUN TestA", "a_test.go:4: the lease is stale", "--- FAIL: TestA (3s)\nFAIL\tpkg\t3s"),
            (
                "thread 'a' panicked at a.rs:4:9:",
                "the shard has no owner",
                "error: test failed, to rerun pass `--lib`",
            ),
            (
                "FAIL a.test.js (5.1 s)",
                "TypeError: price is undefined",
                "Tests: 1 failed, 2 passed\nnpm error code 1",
            ),
            (
                "[ERROR] A.b <<< ERROR!",
                "java.io.IOException: Pool closed",
                "[ERROR] Errors:\n[ERROR] Please refer to dump files",
            ),
            ("A > b FAILED", "java.io.IOException: Pool closed", "> Task :test FAILED\nBUILD FAILED in 9s"),
            ("$ deploy", "Error: the state is locked", "ERROR: No files to upload"),
        ] {
            let log = [before, message, after].join("\n");
            assert_eq!(gravest(log.lines(), |line| line, 1).1, [message]);
        }
    }

    #[test]
    fn a_crash_may_have_a_prefix() {
        let crashes = regex::RegexSet::new(CRASHES).unwrap();
        for prefix in
            ["", "    ", "#12 3.412 ", "10:00:01  ", "[linux] ", "web-1  | ", "2024-03-02 10:00:01 "]
        {
            for crash in
                ["panic: boom", "--- FAIL: TestA", "error[E0425]: no x", "FAILED a.py::b", "Node.js v20.11.0"]
            {
                assert!(crashes.is_match(&format!("{prefix}{crash}")), "{prefix}{crash}");
            }
        }
        assert!(!crashes.is_match("fix the panic: it was a race"));
    }
}
