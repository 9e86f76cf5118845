//! Ant and its junit task. `log::carrier` takes off the name of the task that it puts before each line.

use super::jvm::{is_exception, telling_exception};
use crate::failure::line::Line;
use crate::failure::role::most_telling;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("ant", &["\tFAILED", "\tCaused an ERROR"], failed_test),
    Extractor::new("ant", &[" FAILED"], failed_class),
    Extractor::new("ant", &["BUILD FAILED"], failed_build),
];

/// The plain formatter puts the result under the test's name, and the brief one behind it.
fn failed_test(result: Line<'_>) -> Option<Sighting<'_>> {
    let head = result.backwards().take(2).find(|line| line.starts_with("Testcase: "))?;
    let [method, class] = head.groups(regex!(r"^Testcase: (.+?)(?: took [\d.,]+ sec$|\(([\w.$]+)\):\t)"))?;
    let last = result.last_while(|line| {
        !line.starts_with_any(&["Testcase: ", "Test ", "Testsuite: ", "Running ", "BUILD "])
    });
    let exception = result.body(last).find(|line| is_exception(*line)).or(result.body(last).next())?;
    let suite = head.preceding_with("Testsuite: ").next().and_then(|line| line.text.rsplit(' ').next());
    let suite = Some(class).filter(|class| !class.is_empty()).or(suite);
    Some(
        Sighting::of_test(Kind::Test, method, telling_exception(exception, last))
            .spanning(head, last)
            .in_suite(suite),
    )
}

/// With a formatter that writes to files, this is all that the log says.
fn failed_class(result: Line<'_>) -> Option<Sighting<'_>> {
    result.starts_with_any(&["Test ", "TEST "]).then_some(())?;
    let [class] = result.groups(regex!(r"^(?:Test|TEST) ((?:\w+\.)+[A-Z][\w$]*) FAILED(?: \(\w+\))?$"))?;
    let start = result.preceding_with(class).find(|line| line.starts_with_any(&["Running ", "Testsuite: "]));
    let why = most_telling(start.unwrap_or(result).body(result)).unwrap_or(result);
    Some(Sighting::of_test(Kind::Harness, class, why).spanning(start.unwrap_or(result), result))
}

/// Each target that called another adds a line, and the last says why.
fn failed_build(head: Line<'_>) -> Option<Sighting<'_>> {
    (head.trimmed() == "BUILD FAILED").then_some(())?;
    let why = head.following().find(|line| !line.text.ends_with("while executing this line:"))?;
    let [file, number, message] = why.groups(regex!(r"^(\S+\.xml):(\d+): (.+)"))?;
    // The program that a task ran has said why it failed.
    (!message.contains(" returned: ") && !message.starts_with("Compile failed")).then_some(())?;
    Some(
        Sighting::new(Kind::Conclusion, why)
            .at(file, number)
            .saying(message)
            .spanning(head, why.last_nested()),
    )
}
