//! Scans in the test's own process, through the library's public API.

use std::io::Cursor;

use bugsig::{Catalog, Options, Report, Run, Status, Triage};

/// A cause with the id `own`. `clauses` is the body of its `match`, and may be followed by other keys.
pub fn signature(clauses: &str) -> String {
    format!("id: own\ntitle: A made-up bug\nkind: cause\nmatch:\n{clauses}\n")
}

pub fn catalog(yaml: &str) -> Catalog {
    let mut catalog = Catalog::new();
    catalog.add_yaml("own.yaml", yaml);
    catalog
}

pub fn run(files: &[(&str, impl AsRef<[u8]>)]) -> Run {
    let mut run = Run::new("run");
    for (path, content) in files {
        run.add_file(path, Cursor::new(content.as_ref().to_vec()));
    }
    run
}

#[track_caller]
pub fn scan_with(
    clauses: &str,
    files: &[(&str, impl AsRef<[u8]>)],
    change: impl FnOnce(&mut Options),
) -> Report {
    let catalog = catalog(&signature(clauses));
    assert_eq!(catalog.problems(), []);
    let mut options = Options::default();
    change(&mut options);
    Triage::with_options(catalog, options).scan(run(files)).unwrap()
}

#[track_caller]
pub fn scan(clauses: &str, files: &[(&str, impl AsRef<[u8]>)]) -> Report {
    scan_with(clauses, files, |_| {})
}

/// `3 hits`, `no match`, or the reason why it is inconclusive.
pub fn answer(report: &Report) -> String {
    match report.findings.first() {
        None => "no match".into(),
        Some(finding) if finding.status == Status::Matched => format!("{} hits", finding.hits),
        Some(finding) => format!("inconclusive: {}", finding.reason.as_ref().unwrap()),
    }
}

pub fn problems(report: &Report) -> Vec<(&str, &str)> {
    report.problems.iter().map(|problem| (problem.file.as_str(), problem.code.as_str())).collect()
}

/// Each case is a name and its failure text; a case with none passes.
pub fn junit(cases: &[(&str, &str)]) -> String {
    let case = |(name, text): &(&str, &str)| match text {
        &"" => format!("<testcase name='{name}'/>\n"),
        _ => format!(
            "<testcase name='{name}'><failure>{}</failure></testcase>\n",
            quick_xml::escape::escape(*text)
        ),
    };
    format!("<testsuite>\n{}</testsuite>\n", cases.iter().map(case).collect::<String>())
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
