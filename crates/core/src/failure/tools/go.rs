//! go test and gotestsum, Go's panics, and its compiler.

use std::collections::BTreeSet;

use crate::failure::frames::{Frame, is_frame};
use crate::failure::line::Line;
use crate::failure::role::{is_complaint, most_telling};
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("go test", &["--- FAIL: ", "=== FAIL: "], failed_test),
    Extractor::new("go test", &[" (re-run "], rerun).finding_flakes(),
    Extractor::new("go test", &["FAIL\t"], failed_package),
    Extractor::new("go", &["panic: ", "fatal error: "], panic),
    Extractor::new("go", COMMON_ERRORS, diagnostic).reading_ending(),
];

/// Those of the compiler, `go vet` and golangci-lint's default linters. Any other is found near a step's end.
const COMMON_ERRORS: &[&str] = &[
    ": undefined: ",
    " and not used",
    ": syntax error: ",
    ": cannot use ",
    " of wrong type ",
    "(errcheck)",
    "(govet)",
    "(ineffassign)",
    "(staticcheck)",
    "(unused)",
];

fn failed_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let [mark, package, name] =
        head.groups(regex!(r"(---|===) FAIL: (?:(\S+) )?([^\s(]\S*) \((?:re-run \d+\) \()?[\d.]+m?s\)"))?;
    let below = match mark {
        "===" => head.last_before(regex!(r"^(?:=== |DONE )")),
        _ => head.last_while(|line| line.indent() > head.indent() && !line.starts_with("--- ")),
    };
    let suite = Some(package).filter(|package| !package.is_empty()).or_else(|| package_of(head));
    if let Some(crash) =
        below.following().next().filter(|line| line.text.starts_with("panic: ")).and_then(panic)
    {
        return Some(Sighting { first: head, suite, ..crash.failing(name) });
    }
    let above = if below.start == head.start { verbose_output(head, name) } else { None };
    let (first, last) = above.unwrap_or((head, below));
    let Some(why) = reason(first.body(last)) else {
        let sighting = Sighting::of_test(Kind::FailedName, name, head).saying("");
        return Some(sighting.spanning(first, below).in_suite(suite));
    };
    // A parent that only logged something failed through its subtests.
    let kind =
        if is_complaint(why) || !has_failed_subtest(head, name) { Kind::Test } else { Kind::FailedName };
    let mut sighting =
        Sighting::of_test(kind, name, why).spanning(first, last).picked().up_to(below).in_suite(suite);
    // testify's report goes on below the line that says why.
    sighting.rival.take_if(|rival| !rival.matches(regex!(r"^\S+\.go:\d+: |^Error:")));
    Some(match why.groups(regex!(r"^(\S+\.go):(\d+): (.*)")) {
        Some([file, number, message]) => sighting.at(file, number).saying(message),
        None => sighting,
    })
}

/// go test lists them after their parent, and gotestsum before it.
fn has_failed_subtest(head: Line, name: &str) -> bool {
    let subtest = format!(" {name}/");
    let mut around = head.following_with(&subtest).chain(head.preceding_with(&subtest));
    around.any(|line| line.text.contains(" FAIL: "))
}

fn is_package_result(line: Line) -> bool {
    line.text.starts_with("FAIL\t") || line.text.starts_with("ok  \t")
}

fn package_of(head: Line<'_>) -> Option<&str> {
    let result = head.following_with("\t").find(|line| is_package_result(*line))?;
    result.text.split('\t').nth(1).map(|package| package.split(' ').next().unwrap_or(package))
}

/// With `-v` a test's lines come before its result, after a line that names it. This finds the last such run.
fn verbose_output<'a>(head: Line<'a>, name: &str) -> Option<(Line<'a>, Line<'a>)> {
    head.preceding_with("=== ").next()?;
    let mut last = None;
    for line in head.preceding() {
        if is_package_result(line) {
            return None;
        }
        if !line.starts_with_any(&["=== ", "--- "]) {
            last = last.or(Some(line));
        } else if line.text.starts_with("=== ") && line.text.rsplit(' ').next() == Some(name) {
            match last {
                Some(last) => return Some((line, last)),
                None if line.text.starts_with("=== RUN") => return None,
                None => {}
            }
        } else {
            last = None;
        }
    }
    None
}

/// `t.Log` and `t.Error` print alike, so this takes the first line that complains, or else the last.
fn reason<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Option<Line<'a>> {
    if let Some(testify) = lines.clone().find(|line| line.starts_with("Error:") && line.text.contains('\t')) {
        let detail = testify.following().next().filter(|_| testify.text.ends_with("unexpected error:"));
        return detail.or(Some(testify));
    }
    let logged = lines.clone().filter(|line| line.matches(regex!(r"^\S+\.go:\d+: \S")));
    logged.clone().find(|line| is_complaint(*line)).or_else(|| logged.last()).or_else(|| most_telling(lines))
}

fn rerun(line: Line<'_>) -> Option<Sighting<'_>> {
    let [package, name] = line.groups(regex!(r"^PASS (\S*?)\.?((?:Test|Example|Fuzz)\S*) \(re-run"))?;
    Some(Sighting::of_test(Kind::Flaky, name, line).in_suite(Some(package).filter(|own| !own.is_empty())))
}

/// A package may fail with no test that did, as when its `TestMain` exits.
fn failed_package(result: Line<'_>) -> Option<Sighting<'_>> {
    let [package] = result.groups(regex!(r"^FAIL\t(\S+)\t[\d.]+s$"))?;
    let is_told = ["--- FAIL", "=== FAIL", "panic: ", "fatal error: "]
        .iter()
        .any(|mark| result.preceding_with(mark).next().is_some_and(|told| package_of(told) == Some(package)));
    // The result of a package whose tests ran stands under a line of its own.
    if is_told || result.preceding().next()?.text == "FAIL" {
        return None;
    }
    let output =
        result.preceding().take(30).take_while(|line| !line.starts_with_any(&["FAIL", "ok  ", "?   "]));
    let why = most_telling(output.clone()).unwrap_or(result);
    let sighting = Sighting::of_test(Kind::Harness, package, why);
    Some(sighting.spanning(output.last().unwrap_or(why), result).picked())
}

/// The test runner adds `[recovered]` to a panic, which is the same failure without it.
pub fn without_recovery(message: &str) -> &str {
    message.split_once(" [recovered").map_or(message, |(own, _)| own)
}

fn panic(line: Line<'_>) -> Option<Sighting<'_>> {
    if !line.starts_with_any(&["panic: ", "fatal error: "]) {
        return None;
    }
    let trace =
        line.following().take(30).find(|line| line.starts_with_any(&["goroutine ", "runtime stack:"]));
    if trace.is_none() && !line.starts_with("panic: ") {
        return None;
    }
    let is_call =
        |line: Line| is_frame(line) || line.text.starts_with('\t') || line.next().is_some_and(is_frame);
    let last =
        trace.map_or(line, |trace| trace.last_while(|line| is_call(line) || line.starts_with("goroutine ")));
    let crash = Sighting::new(Kind::Crash, line).saying(without_recovery(line.trimmed())).up_to(last);
    let running = line.following().next().filter(|next| next.trimmed() == "running tests:");
    Some(match running.and_then(|heading| heading.following().next()) {
        Some(test) => crash.failing(test.trimmed().split(' ').next()?),
        None => crash,
    })
}

/// The compiler, `go vet` and golangci-lint. A test's own lines have no column.
fn diagnostic(line: Line<'_>) -> Option<Sighting<'_>> {
    line.text.contains(".go:").then_some(())?;
    let [file, number, message] = line.groups(regex!(r"^(?:vet: )?(\S+\.go):(\d+):\d+: (.+)"))?;
    Some(Sighting::new(Kind::Code, line).at(file, number).saying(message).up_to(line.last_nested()))
}

/// Go reports a race above the test's result, with a trace for each of the two accesses.
pub fn race_places(sighting: &Sighting) -> Option<String> {
    sighting.message.contains("race detected").then_some(())?;
    let warning = sighting.line.preceding_with("WARNING: DATA RACE").next()?;
    let accesses =
        warning.following().filter(|line| line.matches(regex!(r"(?i)^(?:previous )?(?:read|write) at ")));
    let mut places = BTreeSet::new();
    for access in accesses.take(2) {
        let frames =
            access.body(access.last_nested()).filter(|line| is_frame(*line)).filter_map(Frame::parse);
        places.extend(frames.filter(Frame::is_own).take(1).map(|frame| frame.identity()));
    }
    Some(Vec::from_iter(places).join(" "))
}
