//! Lines that only say that something failed, or where to look: exit statuses, tallies, advice and rules.

use super::line::Line;
use super::phrases::Phrases;
use super::tools::tallies;
use crate::text::regex;

/// Parts of the lines with which test runners start.
pub const RUNNER_STARTS: &[&str] = &["test session starts", " T E S T S", "Running Suite: "];

/// Parts of lines, in lower case, that add nothing to an error above them.
static WRAP_UPS: Phrases = Phrases::new(&[
    // Exits
    "elifecycle",
    "failed with exit code",
    "failed with exit status",
    "non-zero exit",
    "non-zero code",
    "exited with non-zero",
    "command failed",
    "failed with code",
    "one or more errors occurred",
    "** build failed **",
    "script failed",
    "failed to execute wrapped command",
    "could not run steps",
    ", reason error",
    "\" failed 3 times",
    "\" exited with ",
    "failed with error code",
    "errored out with exit",
    "subprocess-exited-with-error",
    "process completed with",
    "unsuccessful task run with exit code",
    "=== task finished ===",
    // Build tools
    "]: *** ",
    "make: *** [",
    "waiting for unfinished jobs",
    "recipe for target",
    "leaving directory",
    "build stopped",
    "build did not complete successfully",
    "waiting for process to exit: exit status",
    "build failure",
    "build failed",
    "see the compiler error output",
    "errors occurred",
    "lifecycle script",
    "rake aborted",
    "tasks: top =>",
    "errored after",
    "failed to complete",
    "total time:",
    "finished at:",
    "final memory:",
    "reactor summary",
    "actionable task",
    "elapsed time:",
]);

/// The same for failed tests and errors in the code. They wrap up no other kind of error.
static SUMMARIES: Phrases = Phrases::new(&[
    "ld returned",
    "could not compile",
    "aborting due to",
    "compilation terminated",
    "aborted due to warnings",
    "test failed",
    "tests failed",
    "test run failed",
    "test result:",
    "there are test failures",
    "failing tests",
    "short test summary",
    "failed tests:",
    "failures:",
    "test suites:",
    "ran all test suites",
    "commands failed",
    "test suite failed",
    "target failed",
    "targets failed",
    "tests unsuccessful",
    "encountered an error performing the update",
]);

/// These follow a quoted command, which may be of any length.
const FAILED_COMMANDS: [&str; 4] = [
    "Command failed with status (",
    "did not complete successfully",
    "returned non-zero exit status",
    "returned a non-zero code",
];

/// Starts of advice, in lower case. It may follow a label, but an error that ends in advice is still one.
static ADVICE: Phrases = Phrases::new(&[
    "for more information",
    "for more details",
    "see above",
    "see full trace",
    "to see the full",
    "to rerun",
    "re-run maven",
    "re-run with",
    "run with `",
    "run with --",
    "complete log of this run",
    "[help 1]",
    "please refer to",
    "resume the build",
    "-rf :",
    "get more help",
    "for documentation about",
    "use --force",
    "more information",
    "see logs",
    "check the logs",
]);

/// Starts of lines in lower case.
const WRAP_UP_STARTS: &[&str] = &[
    "npm err",
    "npm notice",
    "view build details: ",
    "info visit https://yarnpkg",
    "traceback (most recent",
    "stack trace:",
    "stack backtrace:",
    "note: ",
    "help: ",
    "[notice] ",
    "see 'docker ",
    "run 'docker ",
    "hint: ",
    "= note",
    "= help",
    "real\t",
    "user\t",
    "sys\t",
    "node.js v",
    "during handling of",
    "the above exception",
    "##[group]",
    // git's advice on a lock
    "another git process seems to be running",
    "an editor opened by 'git commit'",
    "are terminated then try again.",
    "may have crashed in this repository",
    "remove the file manually",
    // curl's advice on certificates
    "more details here: http",
    "curl performs ssl certificate verification",
    "if this https server uses",
    "if you'd like to turn off curl",
    "curl failed to verify the legitimacy",
    "establish a secure connection to it.",
    "how to fix it, please visit",
];

const LONGEST_LABEL: usize = 32;

/// `lower` is the start of `text`, in lower case.
pub fn is_wrap_up(text: &str, lower: &str) -> bool {
    !unlabelled(lower).contains(char::is_alphabetic)
        || matches!(lower, "fail" | "failed" | "failure" | "error" | "error:" | "errors:" | "caused by:")
        || (lower.len() < 200 && (WRAP_UPS.are_in(lower) || SUMMARIES.are_in(lower)))
        || WRAP_UP_STARTS.iter().any(|start| lower.starts_with(start))
        || ADVICE.any(lower, LONGEST_LABEL, |_, _| true)
        || is_echoed_source(lower)
        || is_exit(lower)
        || is_tally(lower)
        || FAILED_COMMANDS.iter().any(|words| text.contains(words))
}

fn unlabelled(lower: &str) -> &str {
    ["[error]", "[info]"].iter().find_map(|label| lower.strip_prefix(label)).unwrap_or(lower)
}

pub fn sums_up_verdicts(lower: &str) -> bool {
    SUMMARIES.are_in(lower) || is_tally(lower) || lower.contains("compilation fail")
}

pub fn has_own_reason(lower: &str) -> bool {
    let is_npms_wrap_up = regex!(
        r"^npm \S+(?:$| +(?:code|errno|path|command|workspace|location|lifecycle|in workspace|at location|a complete log|exit status|failed at the|this is probably|/|\S+@\S+ \S+: `))"
    );
    let gives_reason =
        regex!(r"(?:(?:build|script|command) fail\w+|failed to complete)(?:: +| because )\S+ \w");
    // No exit status is above 255.
    let has_other_code = regex!(r"code(?: of)? (?:25[6-9]|2[6-9]\d|[3-9]\d\d|\d{4,})\b");
    (lower.starts_with("npm err") && !is_npms_wrap_up.is_match(lower))
        || lower.contains("builder for '")
        || (gives_reason.is_match(lower) && !is_exit(lower))
        || has_other_code.is_match(lower)
}

/// What runners and build tools print on their way out, whatever the result.
pub fn is_epilogue(line: Line) -> bool {
    line.matches(regex!(
        r"(?x)^(?:
            (?:Snapshots|Time|Duration|Start\ at|Tasks|Cached|Failed\ examples|Total\ Test\ time\ \(real\))\b[:\ =]
          | Randomized\ with\ seed | Ginkgo\ ran\ \d | Ran\ \d+\ (?:tests?|of\ \d+\ Specs)\ in | Finished\ in\ \d
          | \d+\ (?:passed|skipped|flaky|did\ not\ run)\b | `-(?:p\ |-lib|-doc|-test\ |-bin\ |-example\ |-bench\ )[^`]*`$ | Force\ exiting\ Jest
          | Destroying\ test\ database
          | \[(?:INFO|WARNING)\]\ .*\ (?:SUCCESS|FAILURE|SKIPPED)\b | \[INFO\]\ -+<
          | >\ Task\ :\S+(?:\ [A-Z-]+)?$ | Deprecated\ Gradle\ features | You\ can\ use\ '--warning-mode | For\ more\ on\ this,
          | Publishing\ build\ scan | https://gradle\.com/s/ | Configuration\ cache\ entry
          | [\w.-]+:\ (?:exit\ \d+\ \(|(?:OK|SKIP|FAIL\ code\ \d+)\ \() | evaluation\ failed\ :\(
          | (?:\S+[\#:]\S+:\ +)?(?:ERROR|WARNING):?\ +(?:run\ failed|command\ finished|command\ \(.*\)\ .*exited)\b | Failed:\ +\S+\#\S
          | (?:>\ +)?NX\ +Running\ target | Failed\ tasks:$ | -\ [\w@/.-]+:[\w:-]+$ | Output\ of\ \d+\ successful\ task
          | (?:Run\ duration|Cache|Critical\ path|Recoverable\ time):\ {2}
          | nox\ >\ (?:Session|Ran\ multiple|\*) | Snapshot\ Summary | ›\ \d+\ snapshot | \d+\ of\ \d+\ test\ suites
          | (?:\[[^\]]+\]\ ›\ )?\S+:\d+:\d+\ ›\ .*─$ | Test\ Files\ \ \d | There\ were\ tests\ whose\ specified\ size
          | Output\ from\ these\ tests\ are\ in: | Use\ .--rerun-failed
          | \d+\ (?:Error|Warning)\(s\)$ | Time\ Elapsed\ \d
          | Coverage\ (?:report\ generated|\w+\ written) | -+\ [Gg]enerated\ \w+\ (?:file|report)
        )"
    ))
}

/// Whether an exit status says that a signal ended a program. A shell adds 128 to the signal's number. Those
/// above SIGTERM's are left out, since npm exits with an error's number below 256.
pub fn is_signal_exit(line: Line) -> bool {
    line.matches(regex!(
        r#"(?x)
            (?:(?i:exit\w*|return\w*)(?:\ with)?(?:\ exit)?(?:\ ?code|\ status|\ value)?|\]\ Error)[\ :=']+
            (?:129|13\d|141|143|-107374\d{4}|322122\d{4})\b                          # The long ones are Windows'.
          | \*\*\*\ \[.*\]\ (?:Segmentation|Aborted|Killed|Bus\ error|Illegal|Floating)  # make
          | with\ signal\ "?SIG"#
    ))
}

/// The line with which make, Go or tar end after an error.
pub fn is_failing_exit(line: Line) -> bool {
    line.matches(regex!(r"^\S*make(?:\[\d+\])?: \*\*\* .*Error \d+$|^exit status [1-9]\d*$|^tar: (?:Error is not recoverable|Exiting with failure)"))
}

pub fn starts_tests(line: Line) -> bool {
    line.contains_any(RUNNER_STARTS)
}

/// A runner's closing lines, as far as the tallies are not enough: Go has none.
pub fn ends_tests(line: Line) -> bool {
    tallies::failed_tests(line).is_some()
        || line.matches(regex!(r"^(?:(?:FAIL|ok  |\?   )\t|FAIL$|DONE \d+ |test result: |Ran all test suites|\[\w+\] Tests run: |\d+% tests passed|Errors while running CTest|Executed \d+ (?:out of \d+ )?tests?|[#ℹ] (?:fail +\d|duration_ms ))"))
}

/// The numbered lines of code that compilers and BuildKit quote, and BuildKit's account of its steps.
fn is_echoed_source(lower: &str) -> bool {
    regex!(r"^(?:> *)?\d* *[|│](?: |$)|^\S*dockerfile\S*:\d+$|^> \[.*\] run |^#\d+ (?:canceled|done|cached|\.\.\.)").is_match(lower)
}

/// A short line that ends in an exit status tells no more than that.
fn is_exit(lower: &str) -> bool {
    (lower.contains("exit") || lower.contains(" code"))
        && lower.split(' ').count() <= 14
        && regex!(r"(?:exit(?:ed|ing)?(?: with)?(?: error)?(?: ?code| status| value)|return code|status code of)[ :=']*-?\d+\W*$").is_match(lower)
}

/// Such as `2 failed, 30 passed` or `Found 3 errors.`
fn is_tally(lower: &str) -> bool {
    lower.starts_with("fail\t") || lower.starts_with("fail ") || regex!(r"\d (?:tests? )?(?:pass\w*|examples?|tests?|runs|specs?|assertions)\b.*\d (?:fail|error)|\d fail\w*\b.*\d (?:pass|total)|^[^\w#]*(?:found )?\d+ (?:errors?|problems?|failing|failed|warnings?|offenses?)\b|tests run: \d|total \d+, failed \d|failures[:=] ?\d|\(errors=\d|^status: \d+ error")
        .is_match(unlabelled(lower))
}
