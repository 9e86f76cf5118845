//! The count of failed tests with which a runner ends. It shows whether all of them were found.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[Extractor::new("test runner", CUES, tally)];

const CUES: &[&str] = &[
    " failed",
    " Failed",
    " failing",
    " fail\n",
    " fail\r",
    " failure",
    "Failures: ",
    "FAILED (",
    " FAILED TEST",
    " error in ",
    " errors in ",
];

fn tally(line: Line<'_>) -> Option<Sighting<'_>> {
    Some(Sighting::new(Kind::Tally(failed_tests(line)?), line))
}

pub fn failed_tests(line: Line) -> Option<usize> {
    let forms = regex!(
        r"(?x)^(?:
            =*\ ?(?:\d+\ [a-z\ ]+,\ )*\d+\ [a-z\ ]+\ in\ [\d.]+\ ?s.*      # pytest
          | test\ result:\ FAILED\..*                                      # cargo test
          | Summary\ \[.*\]\ .*tests?\ run:.*                              # nextest
          | Tests:?\ +\d+\ failed.*                                        # Jest, Vitest
          | \d+\ (?:failing|failed|fail)                                   # Mocha, Playwright, Bun
          | (?:\d+\ \w+,\ )*\d+\ (?:examples?|tests?|specs?|assertions),\ \d+\ failures?.*  # RSpec, minitest, ExUnit
          | (?:\[\w+\]\ )?Tests\ run:\ \d+,\ +Failures:\ \d+(?:,\ \w+:\ \d+)*  # Surefire, JUnit
          | \d+\ tests?\ completed,\ \d+\ failed.*                         # Gradle
          | Tests:\ \d+,\ Assertions:.*                                    # PHPUnit
          | FAILED\ \((?:[A-Z]+=\d+,\ )?(?:failures|errors)=.*             # unittest
          | Failed!\ +-\ Failed:.*                                         # dotnet test
          | FAIL!\ .*--\ \d+\ Passed\ \|.*                                 # Ginkgo
          | \d+\ FAILED\ TESTS?                                            # GoogleTest
        )$"
    );
    let counts = regex!(
        r"(?i)(\d+) (?:failed|failing|failures?|fail|errors?|timed out)\b|(?:^|[(,-] *)(?:failed|failures|errors|unexpected successes)[:=] *(\d+)"
    );
    line.matches(forms).then(|| {
        let numbers = counts.captures_iter(line.text).filter_map(|found| found.get(1).or(found.get(2)));
        numbers.filter_map(|number| number.as_str().parse::<u32>().ok()).map(|count| count as usize).sum()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_s_tally_gives_its_failed_tests() {
        for (text, wanted) in [
            ("===== 2 failed, 9 passed, 1 error in 0.04s =====", Some(3)),
            ("1 failed, 1 passed, 2 xfailed in 61.05s (0:01:01)", Some(1)),
            ("test result: FAILED. 3 passed; 1 failed; 0 ignored", Some(1)),
            ("     Summary [   0.1s] 5 tests run: 2 passed, 2 failed, 1 timed out", Some(3)),
            ("Tests:       4 failed, 2 passed, 6 total", Some(4)),
            ("12 examples, 1 failure, 2 pending", Some(1)),
            ("3 runs, 3 assertions, 1 failures, 1 errors, 0 skips", Some(2)),
            ("[ERROR] Tests run: 5, Failures: 1, Errors: 2, Skipped: 0", Some(3)),
            (
                "[ERROR] Tests run: 5, Failures: 1, Errors: 2, Skipped: 0, Time elapsed: 1 s <<< FAILURE!",
                None,
            ),
            ("FAILED (failures=1, errors=2, expected failures=4)", Some(3)),
            ("FAILED (errors=1, unexpected successes=1)", Some(2)),
            ("Failed!  - Failed:     2, Passed:     5, Skipped:     0, Total:     7", Some(2)),
            ("FAIL! -- 0 Passed | 1 Failed | 0 Pending", Some(1)),
            ("3 downloads failed", None),
        ] {
            assert_eq!(failed_tests(Line::first_of(text)), wanted, "{text}");
        }
    }
}
