//! A report as HTML: a fragment for the server, or one self-contained page.

use std::fmt;

use askama::Template;
use bugsig_core::model::{BugRef, Evidence, Failure, Report};
use bugsig_core::text::words::inert;

use super::sections::{Item, Topic, one_match, sections};

pub const STYLE: &str = include_str!("../templates/style.css");
const QUOTE_CHARACTERS: usize = 420;

/// Escapes text so that it stays text even if it is decoded twice, as Spyglass's HTML lens does.
///
/// After the first decoding `&lt;<wbr>script>` is `<<wbr>script>`, which starts no tag. The `<wbr>`
/// shows nothing and is not copied. This suits element content only, never an attribute.
#[derive(Clone, Copy)]
pub struct Lens;

impl askama::filters::Escaper for Lens {
    fn write_escaped_str<W: fmt::Write>(&self, mut output: W, text: &str) -> fmt::Result {
        // `inert` leaves no NUL, so one can stand for the tag until the end.
        let text = inert(&text.replace('\n', " ")).replace('&', "&amp;\0");
        let text =
            text.replace('<', "&lt;\0").replace('>', "&gt;").replace("##", "#\0#").replace("::", ":\0:");
        output.write_str(&text.replace('\0', "<wbr>"))
    }
}

#[derive(Template)]
#[template(path = "report.lens")]
struct Fragment<'a> {
    report: &'a Report,
    links: Option<&'a dyn ServedLinks>,
}

/// The addresses of a server's pages. Each is percent-encoded, and so is safe in an attribute.
pub trait ServedLinks {
    /// The page of a signature or a bug.
    fn under(&self, folder: &str, id: &str) -> String;
    /// The kept log at this line.
    fn line(&self, file: &str, line: &u64, test: &Option<String>) -> Option<String>;
    /// The page of a failure that the history has.
    fn failure(&self, failure: &Failure) -> Option<String>;
    /// The page of its test.
    fn test(&self, failure: &Failure) -> Option<String>;
    /// The playground, with a draft for the failure of this number.
    fn draft(&self, number: &usize) -> String;
}

impl Fragment<'_> {
    fn outcome(&self) -> &'static str {
        if self.report.run.was_aborted() { "aborted" } else { self.report.verdict.as_str() }
    }

    fn bug_href(&self, bug: &BugRef) -> String {
        bug_href(bug, self.links)
    }

    fn link_to(&self, hit: &Evidence) -> Option<String> {
        self.links?.line(&hit.file, &hit.line, &None)
    }
}

pub fn parts(evidence: &Evidence) -> [String; 3] {
    super::around(&evidence.text, &evidence.span, QUOTE_CHARACTERS)
}

/// The `href` attribute for an http(s) link, and nothing for any other.
pub fn href(url: &Option<String>) -> String {
    url.as_deref().and_then(super::safe_url).map_or(String::new(), |url| {
        format!(" href=\"{}\" rel=\"noreferrer\" target=\"_blank\"", url.replace('&', "&amp;"))
    })
}

/// The `href` attribute for a bug: its page on the server if the database has it, and else in its tracker.
pub fn bug_href(bug: &BugRef, links: Option<&dyn ServedLinks>) -> String {
    match links.filter(|_| bug.status.is_some()) {
        Some(links) => format!(" href=\"{}\"", links.under("/bugs", &bug.id)),
        None => href(&bug.url),
    }
}

pub fn served(report: &Report, links: &dyn ServedLinks) -> String {
    Fragment { report, links: Some(links) }.to_string()
}

pub fn reports(reports: &[Report]) -> String {
    let title = match reports {
        [only] => format!("bugsig: {}", only.verdict),
        _ => format!("bugsig: {} runs", reports.len()),
    };
    let body: String = reports.iter().map(|report| Fragment { report, links: None }.to_string()).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n{body}</main>\n</body>\n</html>\n"
    )
}
