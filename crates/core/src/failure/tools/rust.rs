//! rustc and Clippy, Cargo's own errors, cargo test and nextest, and panics.

use crate::failure::frames::is_frame;
use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new(
        "nextest",
        &["FAIL [", "TIMEOUT [", "SIGSEGV [", "SIGABRT [", "SIGKILL [", "ABORT ["],
        nextest,
    ),
    Extractor::new("nextest", &["FLAKY "], nextest).finding_flakes(),
    Extractor::new("cargo test", &[" stdout ----"], failed_test),
    Extractor::new("rust", &["panicked at "], panic),
    Extractor::new("rustc", &["error[E", "error: "], diagnostic),
    Extractor::new("cargo", &["error: ", "Error: "], error_with_causes),
];

fn nextest(head: Line<'_>) -> Option<Sighting<'_>> {
    let status = regex!(r"^(?:TRY \d+ )?([A-Z]+)(?: \d+/\d+)? \[ *>? *[\d.]+s\] (?:\(.*?\) )?(\S+) +(\S+)$");
    let [outcome, binary, name] = head.groups(status)?;
    if outcome == "FLAKY" {
        return Some(Sighting::of_test(Kind::Flaky, name, head).in_suite(Some(binary)));
    }
    let last = head.last_while(|line| {
        !line.matches(status)
            && !line.starts_with_any(&["────", "------------", "Cancel", "Summary [", "error: test run"])
    });
    let stderr = head.body(last).find(|line| line.contains_any(&["stderr ──", "--- STDERR"]));
    let printed = || Some(Sighting::new(Kind::Test, most_telling(stderr?.body(last))?).up_to(last).picked());
    let sighting = match panic_in(head, last).or_else(printed) {
        Some(why) => why.failing(name),
        None => Sighting::of_test(Kind::FailedName, name, head).saying(outcome),
    };
    Some(sighting.spanning(head, last).in_suite(Some(binary)))
}

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let name = head.trimmed().strip_prefix("---- ")?.strip_suffix(" stdout ----")?;
    let ends = regex!(r"^\s*(?:---- .* stdout ----|failures:|successes:|test result: .*)$");
    let list = head.preceding_with("es:").find(|line| ["failures:", "successes:"].contains(&line.trimmed()));
    if list.is_some_and(|list| list.trimmed() == "successes:") {
        return None;
    }
    let last = head.last_before(ends);
    let printed = || Some(Sighting::new(Kind::Test, most_telling(head.body(last))?).up_to(last).picked());
    let why = panic_in(head, last).or_else(printed)?;
    Some(why.failing(name).spanning(head, last).in_suite(binary(head)))
}

/// The test binary that Cargo said it is running, without its hash.
fn binary(line: Line<'_>) -> Option<&str> {
    let running = line.preceding_with("Running ").find(|above| above.text.contains("deps"))?;
    running.groups(regex!(r"deps[/\\](\w+)-[0-9a-f]{16}")).map(|[name]| name)
}

fn panic_in<'a>(head: Line<'a>, last: Line<'a>) -> Option<Sighting<'a>> {
    head.body(last).find_map(panic)
}

/// Since Rust 1.73 the message stands on the next line. A test runs on a thread of its name.
pub fn panic(head: Line<'_>) -> Option<Sighting<'_>> {
    head.text.contains("panicked at ").then_some(())?;
    let [thread, message, file, number] =
        head.groups(regex!(r"thread '(.*?)'(?: \(\d+\))? panicked at (?:'(.*)', )?(?:(\S+):(\d+):\d+:?$)?"))?;
    let why = if head.text.ends_with(':') { head.following().next()? } else { head };
    let last = why.last_while(|line| {
        line.indent() > head.indent()
            || is_frame(line)
            || line.starts_with_any(&["stack backtrace:", "note: "])
    });
    let mut crash = Sighting::new(Kind::Crash, why).spanning(head, last).at(file, number);
    if !message.is_empty() {
        crash = crash.saying(message);
    }
    let failed = format!("test {thread} ... FAILED");
    if last.following().take(50).any(|line| line.trimmed() == failed) {
        return Some(crash.failing(thread).by("cargo test"));
    }
    Some(crash)
}

fn diagnostic(head: Line<'_>) -> Option<Sighting<'_>> {
    head.starts_with_any(&["error[E", "error: "]).then_some(())?;
    let last = head.last_while(|line| {
        line.indent() > head.indent() || line.matches(regex!(r"^(?:\d+ *[|~+-]|\.\.\.|help: |note: )"))
    });
    let place = head.following().next().and_then(|line| line.groups(regex!(r"^(?:-->|╭▸) (.+?):(\d+):\d+$")));
    let sighting = Sighting::new(Kind::Code, head).up_to(last);
    match place {
        Some([file, number]) => {
            Some(sighting.at(file, number).by(if file.ends_with(".rs") { "rustc" } else { "compiler" }))
        }
        None if head.starts_with("error: linking with") => {
            // The linker's command is quoted first, and may hold any word.
            let mut said = head.body(last).filter(|line| !line.text.contains("\" \""));
            let reasons =
                ["undefined ", "cannot find", "unable to find", "not found", "No space left", "signal"];
            let why = said.find(|line| line.contains_any(&reasons));
            Some(Sighting::new(Kind::Code, why.unwrap_or(head)).spanning(head, last))
        }
        None => head.starts_with("error[E").then_some(sighting),
    }
}

/// Cargo, rustup and any program that uses anyhow.
fn error_with_causes(head: Line<'_>) -> Option<Sighting<'_>> {
    head.starts_with_any(&["error: ", "Error: "]).then_some(())?;
    head.following().take(2).find(|line| line.trimmed() == "Caused by:")?;
    let last = head
        .last_while(|line| line.indent() > head.indent() || line.starts_with_any(&["Caused by:", "note: "]));
    if let Some(of_build_script) = panic_in(head, last) {
        return Some(Sighting { kind: Kind::Error, ..of_build_script }.spanning(head, last));
    }
    let is_only_wrapping = head.contains_any(&["could not compile", "test failed"]);
    let why =
        if is_only_wrapping { head.body(last).find(|line| line.indent() > head.indent())? } else { head };
    Some(Sighting::new(Kind::Conclusion, why).spanning(head, last))
}

/// The file of a panic, which is printed with or without a backtrace.
pub fn panic_file(report: &[Line]) -> Option<String> {
    let head = report.iter().find(|line| line.text.contains("panicked at "))?;
    head.groups(regex!(r"(\S+\.rs):\d+:\d+:?$")).map(|[file]| file.replace('\\', "/"))
}
