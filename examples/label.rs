//! Labels a run from another program: `cargo run --example label -- examples/sample-run`

use bugsig::{Catalog, Run, Status, Triage};

const OWN: &str = "
id: corrupt-ledger
title: A volume's ledger is corrupt
kind: cause
match:
  - regex: 'ledger of volume (?P<volume>\\S+) is corrupt'
";

fn main() -> Result<(), bugsig::Error> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "examples/sample-run".to_owned());
    let mut catalog = Catalog::builtin();
    catalog.add_yaml("own.yaml", OWN);

    let report = Triage::new(catalog).scan(Run::from_paths([path])?)?;

    println!("{}", report.verdict);
    for finding in report.findings.iter().filter(|finding| finding.status == Status::Matched) {
        for hit in &finding.evidence {
            println!("{} at {}:{}", finding.signature, hit.file, hit.line);
        }
    }
    report.problems.iter().for_each(|problem| eprintln!("{}: {}", problem.file, problem.message));
    Ok(())
}
