//! Runs an extractor's examples, and lints it.

use bugsig_core::model::{Fact, Failure};
use bugsig_core::signature::{Code, Diagnostic, ExpectedFailure, Extractor, ExtractorExample};
use bugsig_core::{Options, Run, Triage};

use super::lint::{self, Remarks};

pub fn check(triage: &Triage, extractor: &Extractor) -> Vec<Diagnostic> {
    let mut remarks = Remarks::in_file(&extractor.file, &[]);
    for pattern in extractor.wanted_lines() {
        lint::check_literals(pattern, &extractor.tool_span, &mut remarks);
    }
    for pattern in extractor.patterns() {
        lint::check_syntax(pattern, &extractor.tool_span, &mut remarks);
    }
    if extractor.examples.iter().all(|example| example.failures.is_empty()) {
        let help = "add one under `examples`, with `name`, `log` and the `failures` that are in it";
        remarks.error(
            Code::NoExample,
            &extractor.tool_span,
            "the extractor has no example of a failure",
            help,
        );
    }
    for example in &extractor.examples {
        lint::check_secret(&example.log, &example.span, &mut remarks);
        try_example(triage, &extractor.tool, example, &mut remarks);
    }
    remarks.list
}

fn try_example(triage: &Triage, tool: &str, example: &ExtractorExample, remarks: &mut Remarks) {
    let mut run = Run::of_text("log", &example.log);
    run.set_fact(Fact::Result.as_str(), "failed");
    let report = triage.scan_with(run, &Options { threads: 1, ..triage.options.clone() });
    let mut found = report.map(|(report, _)| report.failures).unwrap_or_default();
    found.retain(|failure| failure.tool.as_deref() == Some(tool));
    let agreeing =
        example.failures.iter().zip(&found).take_while(|(wanted, own)| is_as_wanted(own, wanted)).count();
    let (name, number) = (&example.name, agreeing + 1);
    match (example.failures.get(agreeing), found.get(agreeing)) {
        (None, None) => {}
        (None, Some(surplus)) => {
            let message = format!("the example \"{name}\" has more failures than it lists");
            remarks.error(
                Code::NoisyExample,
                &example.span,
                &message,
                &format!("found {}", described(surplus)),
            );
        }
        (Some(_), other) => {
            let message = format!("failure {number} of the example \"{name}\" is not found");
            let help = other.map_or("no further line is read as a failure of this tool".to_owned(), |own| {
                format!("in its place is {}", described(own))
            });
            remarks.error(Code::MissedExample, &example.span, &message, &help);
        }
    }
}

fn source(failure: &Failure) -> Option<String> {
    failure.location.as_ref().map(|location| format!("{}:{}", location.file, location.line))
}

fn is_as_wanted(failure: &Failure, wanted: &ExpectedFailure) -> bool {
    wanted.text.as_ref().is_none_or(|text| failure.text.contains(text))
        && (wanted.test.is_none() || wanted.test == failure.test)
        && (wanted.source.is_none() || wanted.source == source(failure))
}

/// As an example lists it.
fn described(failure: &Failure) -> String {
    let parts =
        [("test", failure.test.clone()), ("text", Some(failure.text.clone())), ("source", source(failure))];
    let parts =
        parts.into_iter().filter_map(|(key, value)| Some(format!("{key}: '{}'", value?.replace('\'', "''"))));
    format!("{{{}}}", Vec::from_iter(parts).join(", "))
}
