//! Output formats. Each is drawn from the data that the JSON holds.

pub mod bugs;
pub mod diagnostics;
mod github;
pub mod report;
pub mod signature;
mod terminal;

pub use terminal::{Page, style};

use std::ops::Range;

use crate::model::{Report, Verdict};
use crate::text::words::counted;

/// About `most` characters of `text` on one line: what is before, in and after the characters of `span`.
pub fn around(text: &str, span: &Range<usize>, most: usize) -> [String; 3] {
    let characters: Vec<char> = text.chars().map(|c| if c == '\n' { ' ' } else { c }).collect();
    let start = span.start.min(characters.len());
    let indent = characters[..start].iter().take_while(|c| c.is_whitespace()).count();
    let lead = (most.saturating_sub(span.len()) / 2).max(most / 8);
    let first = start.saturating_sub(lead).min(characters.len().saturating_sub(most)).max(indent);
    let last = characters.len().min(first + most);
    let end = span.end.clamp(start, last);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    [
        format!("{}{}", ellipsis(first > indent), String::from_iter(&characters[first..start])),
        String::from_iter(&characters[start..end]),
        format!("{}{}", String::from_iter(&characters[end..last]), ellipsis(last < characters.len())),
    ]
}

/// The verdict in a sentence.
pub fn headline(report: &Report) -> String {
    let causes = counted(report.matched(crate::model::Kind::Cause).count(), "known cause");
    let unexplained = match report.tests.unexplained().count() {
        0 => "a crash".to_owned(),
        tests => counted(tests, "failed test"),
    };
    match report.verdict {
        Verdict::Passed => "the run passed".to_owned(),
        Verdict::Known if report.retry => format!("{causes} and nothing unexplained; run the job again"),
        Verdict::Known => format!("{causes} and nothing unexplained"),
        Verdict::PartlyKnown => format!("{causes}, and {unexplained} that nothing explains"),
        Verdict::Unknown if report.problems.is_empty() => "no known cause matched".to_owned(),
        Verdict::Unknown => "no known cause matched in what could be read".to_owned(),
    }
}

/// One line of JSON. Characters that some terminals obey are escaped too, which JSON does not require.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default() + "\n";
    let is_active = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if memchr::memchr2(0x7f, 0xc2, json.as_bytes()).is_none() {
        return json;
    }
    json.split_inclusive(is_active).fold(String::new(), |escaped, part| {
        match part.chars().next_back().filter(|c| is_active(*c)) {
            Some(c) => escaped + &part[..part.len() - c.len_utf8()] + &format!("\\u{:04x}", u32::from(c)),
            None => escaped + part,
        }
    })
}
