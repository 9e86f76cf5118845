//! The results of `signature check`.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bugsig_authoring::check::Checked;
use bugsig_core::model::REPORT_SCHEMA;
use bugsig_core::signature::{Diagnostic, Severity};
use bugsig_core::text::words::{counted, inert};
use serde_json::{Value, json};

use super::{Page, github, style};

pub fn text(checked: &Checked) -> Page {
    let mut page = Page::default();
    for diagnostic in &checked.diagnostics {
        page.text += &snippet(diagnostic);
        page.end().end();
    }
    let errors = checked.count(Severity::Error);
    let warnings = checked.count(Severity::Warning);
    let colour = match (errors, warnings) {
        (0, 0) => style::GOOD,
        (0, _) => style::WARNING,
        _ => style::BAD,
    };
    let mut signatures = counted(checked.signatures, "signature");
    if checked.extractors > 0 {
        signatures += &format!(", {}", counted(checked.extractors, "extractor"));
    }
    page.plain(format!("Checked {signatures} and {}: ", counted(checked.examples, "example")));
    page.line(colour, format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
    page
}

/// Shows the line where the span starts.
fn snippet(diagnostic: &Diagnostic) -> String {
    let text = &diagnostic.file.text;
    let start = text.floor_char_boundary(diagnostic.span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let end = text.floor_char_boundary(diagnostic.span.end.clamp(start, line_end));
    let width_to = |offset: usize| inert(&text[line_start..offset]).len();
    let line = inert(&text[line_start..line_end]);
    let path = inert(&diagnostic.file.name);
    let source = Snippet::source(line).line_start(diagnostic.file.place(start).0).path(path);
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let group = level
        .primary_title(inert(&diagnostic.message))
        .id(diagnostic.code.as_str())
        .element(source.annotation(AnnotationKind::Primary.span(width_to(start)..width_to(end))))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(inert(help))));
    Renderer::styled().render(&[group])
}

pub fn json(checked: &Checked) -> Value {
    let entry = |diagnostic: &Diagnostic| {
        let (line, column) = diagnostic.file.place(diagnostic.span.start);
        json!({
            "severity": diagnostic.severity, "code": diagnostic.code.as_str(), "file": diagnostic.file.name, "line": line, "column": column,
            "message": diagnostic.message, "help": diagnostic.help,
        })
    };
    json!({
        "schema": REPORT_SCHEMA, "signatures": checked.signatures, "extractors": checked.extractors, "examples": checked.examples,
        "errors": checked.count(Severity::Error), "warnings": checked.count(Severity::Warning),
        "diagnostics": checked.diagnostics.iter().map(entry).collect::<Vec<_>>(),
    })
}

pub fn annotations(checked: &Checked) -> String {
    let annotation = |diagnostic: &Diagnostic| {
        let (line, column) = diagnostic.file.place(diagnostic.span.start);
        let level = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let message = match &diagnostic.help {
            Some(help) => format!("{}\n{help}", diagnostic.message),
            None => diagnostic.message.clone(),
        };
        let properties = [
            ("file", diagnostic.file.name.clone()),
            ("line", line.to_string()),
            ("col", column.to_string()),
            ("title", diagnostic.code.as_str().to_owned()),
        ];
        github::annotation(level, &properties, &message)
    };
    checked.diagnostics.iter().map(annotation).collect()
}
