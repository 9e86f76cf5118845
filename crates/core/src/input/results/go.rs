//! The events of `go test -json`. Packages interleave, and a test that crashes gets no final event.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::attempts::Results;
use super::case::Outcome;
use super::format::LineFormat;
use super::go_package::{OVERHEAD_BYTES, Package};
use crate::input::fault::Fault;
use crate::model::ProblemCode;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event<'a> {
    #[serde(borrow)]
    action: Cow<'a, str>,
    #[serde(default, borrow)]
    package: Cow<'a, str>,
    #[serde(default, borrow)]
    test: Cow<'a, str>,
    #[serde(default, borrow)]
    output: Cow<'a, str>,
    #[serde(default)]
    import_path: String,
    #[serde(default)]
    failed_build: String,
}

/// Whether `start` is events, after nothing but what the go command itself prints.
pub fn recognise(start: &str) -> bool {
    let is_chatter = |line: &str| {
        line.trim().is_empty()
            || line.contains(".go:")
            || ["go: ", "go test ", "# ", "FAIL\t", "\t", "$ ", "+ "].iter().any(|own| line.starts_with(own))
    };
    start.lines().find(|line| is_event(line) || !is_chatter(line)).is_some_and(is_event)
}

fn is_event(line: &str) -> bool {
    line.trim_start().starts_with('{')
        && serde_json::from_str::<Event>(line).is_ok_and(|event| match &*event.action {
            "start" | "output" | "pass" | "fail" | "skip" => {
                !event.package.is_empty() || !event.output.is_empty()
            }
            "run" => !event.test.is_empty(),
            action => action.starts_with("build-"),
        })
}

#[derive(Default)]
pub struct GoTest {
    running: BTreeMap<String, Package>,
    /// What the compiler said, by import path.
    builds: BTreeMap<String, String>,
    /// Before Go 1.24 the compiler's output is plain text, which follows a line with `# ` and this path.
    plain_build: Option<String>,
    /// How much was added since the memory was last measured.
    added_bytes: usize,
    is_full: bool,
    fault: Option<Fault>,
}

impl LineFormat for GoTest {
    fn read_line(&mut self, number: u64, text: &str, results: &mut Results) -> bool {
        self.added_bytes += OVERHEAD_BYTES + text.len();
        if self.added_bytes > results.max_held / 4 {
            self.make_room(number, results);
        }
        if self.is_full {
            return true;
        }
        if !text.starts_with('{') {
            return self.read_plain(number, text, results);
        }
        match serde_json::from_str(text) {
            Ok(event) => self.read_event(number, event, results),
            Err(error) if text.starts_with("{\"Time\"") || text.starts_with("{\"Action\"") => {
                let code = if error.is_eof() { ProblemCode::Truncated } else { ProblemCode::Malformed };
                let message = format!("the event at line {number} is not whole JSON, and was left out");
                self.fault.get_or_insert(Fault::new(code, message));
            }
            Err(_) => return false,
        }
        true
    }

    fn finish(&mut self, results: &mut Results) -> Result<(), Fault> {
        if let Some(name) = self.running.keys().next() {
            let message = format!("the events end before package `{name}` does; the tests so far were read");
            self.fault.get_or_insert(Fault::new(ProblemCode::Truncated, message));
        }
        for package in std::mem::take(&mut self.running).into_values() {
            self.fault = self.fault.take().or(package.abandon(results).err());
        }
        self.fault.take().map_or(Ok(()), Err)
    }
}

impl GoTest {
    fn read_event(&mut self, line: u64, event: Event, results: &mut Results) {
        self.plain_build = None;
        let outcome = match &*event.action {
            "build-output" => {
                return self.builds.entry(event.import_path).or_default().push_str(&event.output);
            }
            "build-fail" => return,
            "pass" | "bench" => Some(Outcome::Passed),
            "fail" => Some(Outcome::Failed),
            "skip" => Some(Outcome::Skipped),
            _ => None,
        };
        if let Some(outcome) = outcome.filter(|_| event.test.is_empty()) {
            return self.end_package(&event.package, outcome, &event.failed_build, line, results);
        }
        let package = self.package(&event.package);
        match (&*event.action, outcome) {
            (_, Some(outcome)) => package.end_test(&event.test, outcome, line, results),
            ("run" | "cont", _) => package.run(&event.test, line),
            ("pause", _) => package.pause(&event.test),
            _ => package.print(&event.test, &event.output),
        }
    }

    fn read_plain(&mut self, line: u64, text: &str, results: &mut Results) -> bool {
        if let Some(rest) = text.strip_prefix("FAIL\t").filter(|rest| rest.ends_with(" failed]")) {
            let name = rest.split([' ', '\t']).next().unwrap_or_default();
            self.package(name).print("", text);
            self.end_package(name, Outcome::Failed, "", line, results);
            self.plain_build = None;
            return true;
        }
        if let Some(path) = text.strip_prefix("# ") {
            self.plain_build = Some(path.to_owned());
        } else if !text.contains(".go:") && !text.starts_with('\t') {
            self.plain_build = None;
        }
        let Some(path) = &self.plain_build else { return false };
        results.append(self.builds.entry(path.clone()).or_default(), text);
        true
    }

    fn package(&mut self, name: &str) -> &mut Package {
        self.running.entry(name.to_owned()).or_insert_with(|| Package::new(name))
    }

    fn end_package(&mut self, name: &str, outcome: Outcome, build: &str, line: u64, results: &mut Results) {
        let package = self.running.remove(name).unwrap_or_else(|| Package::new(name));
        let mut compiler_output = String::new();
        if let Some(text) = self.builds.get(build) {
            compiler_output.clone_from(text);
        } else if package.did_not_build() {
            // The package that did not compile is this one, or else one that it imports.
            let is_own =
                |path: &str| path.split([' ', '[', ']']).any(|part| part.trim_end_matches(".test") == name);
            let has_own = self.builds.keys().any(|path| is_own(path));
            for (_, text) in self.builds.iter().filter(|(path, _)| !has_own || is_own(path)) {
                results.append(&mut compiler_output, text);
            }
        }
        self.fault = self.fault.take().or(package.end(outcome, compiler_output, line, results).err());
    }

    /// Output is held until its test ends. When there is too much of it, the oldest goes.
    fn make_room(&mut self, line: u64, results: &Results) {
        self.added_bytes = 0;
        let limit = results.max_held / 2;
        if self.held_bytes() > limit {
            self.running.values_mut().for_each(Package::drop_older_output);
        }
        if self.held_bytes() > limit && !self.is_full {
            self.is_full = true;
            let message = format!(
                "too many tests are unfinished at line {line}, and no more were read; raise --max-parsed"
            );
            self.fault = Some(Fault::new(ProblemCode::Limit, message));
        }
    }

    fn held_bytes(&self) -> usize {
        let builds: usize =
            self.builds.iter().map(|(path, text)| OVERHEAD_BYTES + path.len() + text.len()).sum();
        builds + self.running.values().map(Package::held_bytes).sum::<usize>()
    }
}
