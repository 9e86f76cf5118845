//! Whether a test runner ran all its tests. One that stopped at a failure says nothing of the rest.

use std::collections::HashSet;

use super::line::Line;
use super::rest::adds_nothing;
use super::role::{Role, role};
use super::step::Step;
use super::tools::tallies;
use super::wrap_ups::{ends_tests, is_epilogue, is_failing_exit, starts_tests};
use crate::text::regex;

/// Each line that [`Progress::note`] looks at holds one of these.
pub const CUES: &[&str] = &[
    "stopping after",
    "Interrupt",
    "session starts",
    "s ===",
    ") ===",
    "asynchronous activity",
    "outcomes.Exit",
    "to rerun pass",
    "exit successfully",
    " target failed",
    " targets failed",
    " not run",
    " SKIPPED",
    "Test Suites:",
    " Tests  ",
    "stopped early",
    "NO STATUS",
    "Run Aborted",
    "Bail out!",
    "[running",
    "--bail",
    "failfast",
    "--fail-fast",
    "--stop-on-",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    AtFailure,
    /// `cargo test` goes on to no further crate or kind of test.
    Cargo,
    Reactor,
    Interrupted,
}

impl Stop {
    pub fn reason(self) -> &'static str {
        match self {
            Self::AtFailure => {
                "the runner stops at a failure, so other tests may not have run; remove its option for that, \
                 such as -x, --maxfail, --bail or --fail-fast"
            }
            Self::Cargo => {
                "cargo stopped at the failure, so other tests may not have run; add --no-fail-fast"
            }
            Self::Reactor => {
                "Maven skipped modules, so their tests did not run; add --fail-at-end, and if other modules \
                 depend on this one, test it in a command of its own"
            }
            Self::Interrupted => {
                "the runner was interrupted or met an error outside a test, so other tests may not have run"
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub stop: Option<Stop>,
    /// Whether the runners' tallies count every failed test that was found.
    pub is_tallied: bool,
    /// What those tallies count, in all.
    pub counted: usize,
    /// The last line on which a runner passed a test or summed its tests up, or 0.
    pub last_result: u64,
    /// Whether pytest has started, and not yet printed its summary.
    is_in_session: bool,
}

impl Progress {
    /// Some runners say nothing when they stop. Their option may still be in a command that was echoed.
    pub fn note(&mut self, line: Line) {
        let stops_at_failure = regex!(
            r"(?x) ^!+\ .*stopping\ after | Testing\ stopped\ early | ^\s*\d+\ did\ not\ run | \bNO\ STATUS\b
                 | ^\s*Test\ Suites:.*\d\ of\ \d+\ total"
        );
        let is_command = regex!(
            r"^(?:[>$+] \S|\S*(?:go test|gotestsum|ginkgo|npx|mocha|jest|vitest|rspec|bundle|python\S*|phpunit) )"
        );
        let is_interrupted = regex!(
            r"(?x) ^!+\ .*(?:Interrupt|outcomes\.Exit) | Interrupted\ by | ^Test\ Run\ Aborted | ^\s*Bail\ out!
                 | ^goroutine\ \d+\ .*\[running | generated\ asynchronous\ activity"
        );
        if line.matches(regex!(r"^=+ test session starts =+$")) {
            // The session before this one died without its summary.
            if std::mem::replace(&mut self.is_in_session, true) {
                self.stop = Some(Stop::Interrupted);
            }
        } else if line.matches(regex!(r"^=+ .* in [\d.]+ ?s.* =+$")) {
            self.is_in_session = false;
        } else if line.matches(regex!(r"^error: \d+ targets? failed")) {
            self.stop.take_if(|stop| *stop == Stop::Cargo);
        } else if line.matches(regex!(r"^error: \w+ failed, to rerun pass|\d+ tests? (?:was|were) not run")) {
            self.stop.get_or_insert(Stop::Cargo);
        } else if line.matches(regex!(r"^\[INFO\] .* SKIPPED$")) {
            self.stop = Some(Stop::Reactor);
        } else if line.matches(stops_at_failure)
            || has_uncounted_tests(line)
            || (line.matches(is_command) && has_option_to_stop(line.text))
        {
            self.stop = Some(Stop::AtFailure);
        } else if line.matches(is_interrupted) || is_death_of_test_program(line) {
            self.stop = Some(Stop::Interrupted);
        }
    }
}

/// A program of Rust tests exits with 101 once it has run them all.
fn is_death_of_test_program(line: Line) -> bool {
    line.matches(regex!(r"^process didn't exit successfully: ")) && !line.text.ends_with(": 101)")
}

/// Vitest ends with `Tests  1 failed | 2 passed (10)` if it left seven out.
fn has_uncounted_tests(line: Line) -> bool {
    let Some([parts, all]) = line.groups(regex!(r"^\s*Tests  (\d+ failed.*) \((\d+)\)$")) else {
        return false;
    };
    let counted: u64 = parts.split(' ').filter_map(|word| word.parse::<u32>().ok()).map(u64::from).sum();
    all.parse().is_ok_and(|all: u64| counted < all)
}

fn has_option_to_stop(command: &str) -> bool {
    regex!(r"\s-(?:-bail|-?failfast|-fail-fast|-stop-on-(?:failure|error|defect))\b").is_match(command)
        && !regex!(r"--bail[= ]0\b|fast=false").is_match(command)
}

/// What a command and its exit status tell, and its output may not.
pub fn stop_of_command(command: &str, status: &str) -> Option<Stop> {
    let is_pytest = regex!(r"^(?:\S*python\S* -m |uv run |poetry run )?\S*pytest(?: |$)").is_match(command);
    if is_pytest && status != "1" {
        return Some(Stop::Interrupted);
    }
    has_option_to_stop(command).then_some(Stop::AtFailure)
}

impl Step {
    /// Whether its runner closed the run after the failed test on this line.
    pub fn has_finished_tests(&self, last_failure: u64) -> bool {
        // These runners end with no count of their failures that could be read.
        let closing = regex!(r"^(?:FAIL$|DONE \d+ |\d+% tests passed|Executed \d+ |[#ℹ] fail +\d)");
        self.progress.is_tallied
            || self.transcript.lines().any(|line| line.number > last_failure && line.matches(closing))
    }

    /// An error from before the runner began. A script may have gone on after it, only to fail in the end.
    pub fn error_before_tests(&self, first_failure: u64) -> Option<u64> {
        let is_of_runner = regex!(
            r"(?x)^(?:
                [Rr]unning\ \d+\ tests?\b                                  # cargo, Playwright
              | ===\ RUN\  | ok\ \ \t | ---\ FAIL                           # Go
              | (?:PASS|FAIL):?\ +\S | RUN\ +v\d                            # Jest, Bazel, Vitest
              | =+\ (?:FAILURES|ERRORS)\ =+ | test\w*\ \(.*\)\ \.\.\.       # pytest -q, unittest -v
              | PHPUnit\ \d | TAP\ version | >\ Task\ \S*:test\b
            )"
        );
        let before = || self.transcript.lines().take_while(|line| line.number < first_failure);
        let start = before().find(|line| starts_tests(*line) || line.matches(is_of_runner));
        let start = start.map_or(first_failure, |line| line.number);
        // Runners indent what their tests log.
        let is_error = |line: &Line| {
            line.indent() == 0
                && (role(*line) == Role::Error || is_failing_exit(*line))
                && !is_epilogue(*line)
        };
        let lines = before().filter(is_error).map(|line| line.number);
        self.passed_over.iter().map(|error| error.line).chain(lines).find(|line| *line < start)
    }

    /// A count of failures that no extractor read. The lines of another tool may be indented, and so have been
    /// taken for the end of a test's report.
    pub fn unread_count(&self) -> Option<u64> {
        let is_of_linter =
            regex!(r"(?i)^\W*(?:error\W+)?(?:found .*\b[1-9]\d* errors?|[1-9]\d* problems? \([1-9])");
        let mut tallies = HashSet::new();
        let mut counted = 0;
        let is_beyond = |line: &Line| {
            counted += tallies::failed_tests(*line)
                .filter(|_| tallies.insert(line.trimmed().to_owned()))
                .unwrap_or(0);
            counted > self.progress.counted || line.matches(is_of_linter)
        };
        // nextest quotes one such line for each failed test.
        self.transcript
            .lines()
            .filter(|line| !line.starts_with("test result:"))
            .find(is_beyond)
            .map(|line| line.number)
    }

    /// For a step that does not show the failed tests itself: whether a runner ended, and only wrap-ups follow.
    pub fn ends_with_tests(&self) -> bool {
        let lines: Vec<Line> = self.transcript.lines().collect();
        let Some(end) = lines.iter().rposition(|line| ends_tests(*line)) else { return false };
        lines[end + 1..]
            .iter()
            .all(|line| self.closing_rows.contains(&line.number) || adds_nothing(*line, true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_s_stop_is_seen() {
        for (log, wanted) in [
            ("!!!!!!!! stopping after 1 failures !!!!!!!!", Some(Stop::AtFailure)),
            (
                "!!!!!!!! xdist.dsession.Interrupted: stopping after 1 failures !!!!!!!!",
                Some(Stop::AtFailure),
            ),
            ("Test Suites: 1 failed, 1 of 3 total", Some(Stop::AtFailure)),
            ("Test Suites: 1 failed, 2 passed, 3 total", None),
            ("      Tests  1 failed | 2 passed (10)", Some(Stop::AtFailure)),
            ("      Tests  1 failed | 2 passed | 7 skipped (10)", None),
            ("> mocha --bail test/", Some(Stop::AtFailure)),
            ("go test -failfast ./...", Some(Stop::AtFailure)),
            ("error: test failed, to rerun pass `--lib`", Some(Stop::Cargo)),
            ("error: test failed, to rerun pass `--lib`\nerror: 1 target failed:", None),
            (
                "error: test failed, to rerun pass `--test total`\n\nCaused by:\n  \
                 process didn't exit successfully: `total` (signal: 6, SIGABRT)\nerror: 2 targets failed:",
                Some(Stop::Interrupted),
            ),
            ("warning: 3/5 tests were not run due to test failure", Some(Stop::Cargo)),
            ("[INFO] shop-web ........................ SKIPPED", Some(Stop::Reactor)),
            ("tests/test_a.py::test_b SKIPPED", None),
            ("panic: index out of range [recovered]\n\ngoroutine 7 [running]:", Some(Stop::Interrupted)),
            ("panic: recovered", None),
            (">       print('running: tool --fail-fast')", None),
            ("> jest --bail=0", None),
            ("!!!!!!!! KeyboardInterrupt !!!!!!!!", Some(Stop::Interrupted)),
            (
                "ℹ Error: Test \"b\" generated asynchronous activity after the test ended.",
                Some(Stop::Interrupted),
            ),
            ("=== test session starts ===\n=== test session starts ===", Some(Stop::Interrupted)),
            (
                "=== test session starts ===\n=== 2 passed in 61.0s (0:01:01) ===\n=== test session starts ===",
                None,
            ),
        ] {
            let mut progress = Progress::default();
            for line in Line::first_of(log)
                .onwards()
                .filter(|line| CUES.iter().any(|cue| line.stored().contains(cue)))
            {
                progress.note(line);
            }
            assert_eq!(progress.stop, wanted, "{log}");
        }
    }
}
