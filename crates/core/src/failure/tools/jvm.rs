//! The JVM's stack traces, and JUnit's own runners.

use super::numbered::{self, is_numbered};
use crate::failure::frames::is_frame;
use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new("junit", &["MethodSource [className"], junit5_test),
    Extractor::new("junit", &["Test)", "Tests)"], junit4_test),
    Extractor::new("java", &["Exception", "Error: ", "Error\n", "Error\r"], trace),
];

/// The last line of the trace that starts at `head`, with its causes.
pub fn trace_end(head: Line<'_>) -> Option<Line<'_>> {
    let top = head.following().take(30).find(|line| line.starts_with("at ") && is_frame(*line))?;
    Some(top.last_while(|line| {
        line.indent() > head.indent() || line.starts_with_any(&["at ", "Caused by: ", "Suppressed: "])
    }))
}

/// An exception that has no message, or only repeats its cause, gives way to that cause.
pub fn telling_exception<'a>(head: Line<'a>, last: Line<'a>) -> Line<'a> {
    let mut why = head;
    for cause in head.body(last).filter(|line| line.starts_with("Caused by: ")) {
        let own = why.trimmed().trim_start_matches("Caused by: ");
        if own.contains(": ") && !own.ends_with(&cause.trimmed()["Caused by: ".len()..]) {
            break;
        }
        why = cause;
    }
    why
}

/// Whether the line starts with the full name of an exception's class.
pub fn is_exception(line: Line) -> bool {
    line.matches(regex!(r"^(?:[a-z_$][\w$]*\.)+[A-Z][\w$]*(?::|$)"))
}

fn trace(head: Line<'_>) -> Option<Sighting<'_>> {
    let exception = regex!(
        r#"^(Exception in thread ".*?" |Caused by: )?((?:[a-z_$][\w$]*\.)+[A-Z][\w$]*(?:Exception|Error)(?:: .*|:?$))"#
    );
    let [lead, _] = head.groups(exception)?;
    let mut below = head.following().take(5).take_while(|line| !line.starts_with("Exception in thread"));
    let top = below.find(|line| line.starts_with("at ") && line.text.ends_with([')', ']']))?;
    // Only JavaScript's frames have a column.
    (!top.matches(regex!(r":\d+:\d+\)$"))).then_some(())?;
    let last = trace_end(head)?;
    let why = telling_exception(head, last);
    let kind = if lead.starts_with("Exception") { Kind::Crash } else { Kind::Error };
    let sighting = Sighting::new(kind, why);
    Some(
        sighting
            .saying(why.groups(exception).map_or(why.trimmed(), |[_, message]| message))
            .spanning(head, last),
    )
}

fn junit4_test(head: Line<'_>) -> Option<Sighting<'_>> {
    let (method, class) = numbered::title(head)?.strip_suffix(')')?.rsplit_once('(')?;
    let last = head.last_while(|line| !is_numbered(line) && !line.starts_with("FAILURES!!!"));
    let why = telling_exception(head.body(last).next()?, last);
    Some(Sighting::of_test(Kind::Test, format!("{class}.{method}"), why).spanning(head, last))
}

fn junit5_test(source: Line<'_>) -> Option<Sighting<'_>> {
    let [class, method] = source.groups(regex!(r"className = '(.*?)', methodName = '(.*?)'"))?;
    let why = source.following().next()?;
    let sighting = Sighting::of_test(Kind::Test, format!("{class}.{method}"), why)
        .saying(why.trimmed().strip_prefix("=> ")?);
    Some(sighting.spanning(source.previous()?, why.last_nested()))
}
