//! JUnit XML, from any producer.

use super::attempts::{Repeats, Results, identity};
use super::case::{Case, Outcome, message_and_trace};
use super::totals::Totals;
use super::xml::{Element, XmlFormat};

pub const ROOTS: [&str; 3] = ["testsuites", "testsuite", "testrun"];
const LONGEST_NAME: usize = 4096;
const MOST_LATER_ERRORS: usize = 4;

#[derive(Default)]
pub struct JUnit {
    /// The open suites, the innermost last.
    suites: Vec<Suite>,
    /// Closed suites whose output waits until it is known which of their tests failed for good.
    waiting: Vec<Suite>,
    opened_suites: usize,
    /// The failed cases of each test that, by its suite's totals, passed in the end.
    retried: Vec<Vec<usize>>,
    /// How many failures the totals count beyond those that are listed.
    unlisted: u64,
    case: Option<Case>,
    /// How many failures the open case lists.
    failures: u64,
    /// Whether the open case has a failed attempt that a later one got past.
    was_retried: bool,
    /// Whether the open case is one of node's `todo` tests, which are allowed to fail.
    is_todo: bool,
    /// The `message` of the open failure.
    message: String,
}

#[derive(Default)]
struct Suite {
    name: String,
    /// Tells it from a suite of the same name, which ran in another browser or environment.
    number: usize,
    totals: Totals,
    line: u64,
    repeats: Repeats,
    /// The failure of a suite that could not start or stop.
    own_error: Option<String>,
    /// Whether it counts errors, and so far holds nothing that they could belong to.
    counts_errors: bool,
    output: String,
    /// Its tests that are kept, with those of the suites inside it.
    tests: Vec<usize>,
}

/// Producers are known by the name that they give a suite.
fn repeats_in_suite(name: &str) -> Option<Repeats> {
    match name {
        // pytest-rerunfailures writes each failed attempt but the last as an empty case.
        "pytest" => Some(Repeats::HiddenFailures),
        "Cluster upgrade" => Some(Repeats::UnorderedAttempts),
        _ if name.starts_with("openshift-tests") => Some(Repeats::UnorderedAttempts),
        _ => None,
    }
}

fn repeats_of_case(case: &Case) -> Option<Repeats> {
    match case.class.as_str() {
        // node:test gives every case this class, and does not say which file it is from.
        "test" => Some(Repeats::OtherTests),
        // OpenShift's suites have no classes, and start a name with its owner.
        "" if ["[sig-", "[bz-", "[Jira:", "[Monitor:"].iter().any(|tag| case.name.starts_with(tag)) => {
            Some(Repeats::UnorderedAttempts)
        }
        _ => None,
    }
}

/// Adds cases that another program has read from JUnit. Their `scope` is their suite's name.
pub fn add_parsed(cases: Vec<Case>, results: &mut Results) {
    for case in cases {
        let repeats = repeats_of_case(&case).or(repeats_in_suite(&case.scope));
        results.add(case, repeats.unwrap_or_default());
    }
}

impl XmlFormat for JUnit {
    const TEXTS: &[&str] = &[
        "failure",
        "error",
        "flakyFailure",
        "flakyError",
        "rerunFailure",
        "rerunError",
        "system-out",
        "system-err",
    ];
    const NEVER_NESTED: &str = "testcase";

    fn open(&mut self, element: &Element, _: &mut Results) {
        match (element.name, &mut self.case) {
            ("testcase", _) => self.open_case(element),
            (name, _) if ROOTS.contains(&name) => self.open_suite(element),
            ("skipped", Some(case)) => {
                self.is_todo = element.attribute("type") == "todo";
                if case.outcome == Outcome::Passed {
                    case.outcome = Outcome::Skipped;
                }
            }
            // minitest gives the reason for a skip as a failure.
            ("failure", Some(case))
                if case.outcome == Outcome::Skipped
                    && element.attribute("message").starts_with("Skipped:") => {}
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("flakyFailure" | "flakyError", _) => self.was_retried = true,
            // Go's names are unique within a package, and gotestsum lists each attempt.
            ("property", None) if element.attribute("name") == "go.version" => {
                if let Some(suite) = self.suites.last_mut() {
                    suite.repeats = Repeats::Attempts;
                }
            }
            _ => {}
        }
        if Self::TEXTS.contains(&element.name) {
            self.failures += u64::from(!element.name.starts_with("system-"));
            self.message = element.attribute("message");
        }
    }

    fn close(&mut self, name: &str, text: &str, results: &mut Results) {
        if name == "testcase" {
            self.close_case(results);
        } else if ROOTS.contains(&name) {
            self.close_suite(results);
        } else if Self::TEXTS.contains(&name) {
            let is_failure = matches!(name, "failure" | "error");
            let text = message_and_trace(&self.message, text);
            if let Some(case) = &mut self.case
                && (is_failure || name.starts_with("rerun"))
                && !case.failure.is_empty()
                && case.later_errors.len() < MOST_LATER_ERRORS
            {
                case.later_errors.push(text[..text.floor_char_boundary(LONGEST_NAME)].to_owned());
            }
            let target = match (&mut self.case, self.suites.last_mut()) {
                (Some(case), _) if is_failure || (name.starts_with("flaky") && case.failure.is_empty()) => {
                    &mut case.failure
                }
                (Some(case), _) => &mut case.output,
                (None, Some(suite)) if is_failure => suite.own_error.get_or_insert_default(),
                (None, Some(suite)) => &mut suite.output,
                (None, None) => return,
            };
            results.append(target, &text);
        }
    }

    fn cut(&mut self) {
        // A case that was cut before it failed has no known outcome.
        self.case.take_if(|case| case.outcome != Outcome::Failed);
        if let Some(suite) = self.suites.last_mut() {
            suite.counts_errors = false;
        }
    }

    fn finish(self, results: &mut Results) {
        for attempts in &self.retried {
            results.join_as_flaky(attempts);
        }
        results.add_unlisted(self.unlisted);
        for suite in self.waiting {
            results.add_suite_output(&suite.tests, suite.line, suite.output);
        }
    }
}

impl JUnit {
    fn open_suite(&mut self, element: &Element) {
        let name = element.attribute("name");
        let mut repeats = Repeats::default();
        if let Some(parent) = self.suites.last_mut() {
            parent.counts_errors = false;
            repeats = parent.repeats;
        }
        self.opened_suites += 1;
        self.suites.push(Suite {
            number: self.opened_suites,
            totals: Totals::of(element),
            line: element.line,
            repeats: repeats_in_suite(&name).unwrap_or(repeats),
            counts_errors: element.total(&["errors"]) > Some(0),
            name: crate::log::mask::start_of(&name, LONGEST_NAME).to_owned(),
            ..Suite::default()
        });
    }

    fn close_suite(&mut self, results: &mut Results) {
        let Some(mut suite) = self.suites.pop() else { return };
        if suite.own_error.is_some() || (suite.counts_errors && !suite.output.is_empty()) {
            let case = Case {
                name: suite.name.clone(),
                outcome: Outcome::Failed,
                line: suite.line,
                failure: suite.own_error.take().unwrap_or_default(),
                ..Case::default()
            };
            suite.tests.extend(results.add(case, Repeats::OtherTests));
            suite.totals.count(Outcome::Failed, 1);
        }
        self.retried.append(&mut suite.totals.take_retried());
        self.unlisted += suite.totals.unlisted();
        suite.tests.sort_unstable();
        suite.tests.dedup();
        if let Some(parent) = self.suites.last_mut() {
            parent.tests.extend(&suite.tests);
            parent.totals.include(&suite.totals);
        }
        if suite.tests.iter().any(|&test| results.is_failed(test)) {
            results.hold(&mut suite.output);
            if !suite.output.is_empty() {
                self.waiting.push(suite);
            }
        }
    }

    fn open_case(&mut self, element: &Element) {
        let outcome = match element.attribute("status").to_ascii_lowercase().as_str() {
            "notrun" | "skipped" => Outcome::Skipped,
            "fail" | "failed" => Outcome::Failed,
            _ => Outcome::Passed,
        };
        let name = element.attribute("name");
        let class = element.attribute("classname");
        self.case = Some(Case { name, class, outcome, line: element.line, ..Case::default() });
        (self.failures, self.was_retried, self.is_todo) = (0, false, false);
    }

    fn close_case(&mut self, results: &mut Results) {
        let Some(mut case) = self.case.take() else { return };
        if self.is_todo {
            case.outcome = Outcome::Skipped;
        } else if self.was_retried && case.outcome != Outcome::Failed {
            case.outcome = Outcome::Flaky;
        }
        let mut outside_any_suite = Suite::default();
        let suite = self.suites.last_mut().unwrap_or(&mut outside_any_suite);
        suite.counts_errors = false;
        suite.totals.count(case.outcome, self.failures);
        case.scope = suite.number.to_string();
        let repeats = repeats_of_case(&case).unwrap_or(suite.repeats);
        let namesake = (repeats == Repeats::Namesakes && !case.name.is_empty()).then(|| identity(&case));
        let outcome = case.outcome;
        let kept = results.add(case, repeats);
        if let Some(identity) = namesake {
            suite.totals.note(identity, outcome, kept);
        }
        if let Some(index) = kept
            && suite.tests.last() != Some(&index)
        {
            suite.tests.push(index);
        }
    }
}
