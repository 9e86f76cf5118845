use std::path::PathBuf;

use bugsig_authoring::import::{self, Peer};
use bugsig_core::model::{Kind, REPORT_SCHEMA};
use bugsig_core::text::words::counted;
use bugsig_render::{Page, style};
use serde_json::json;

use crate::cli::args::Shared;
use crate::cli::output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    /// OpenShift Hive's ConfigMap of install log regexes
    Hive,
    /// The ruleset.toml of pytorch's log classifier
    Pytorch,
    /// A Prequel CRE file, or a folder of them
    Cre,
    /// Sippy's symptoms, as JSON
    Sippy,
    /// Jenkins' build-failure-analyzer.xml
    Jenkins,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindName {
    Cause,
    Symptom,
    Noise,
}

/// Convert another tool's rules to signatures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig signature import --from jenkins build-failure-analyzer.xml --out signatures/jenkins
  bugsig signature import --from hive install-log-regexes.yaml --out signatures/hive --kind cause
  bugsig signature import --from cre cre/rules --out signatures/cre

A rule that cannot be carried over, or that changes, is named in a warning.")]
pub struct Args {
    /// The tool that the rules are written for
    #[arg(long, value_name = "TOOL")]
    from: Tool,
    /// The rule file; for CRE, also a folder
    path: PathBuf,
    /// The folder for the signature files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The kind of every signature
    #[arg(long, default_value = "symptom")]
    kind: KindName,
    /// Replace files in the folder that differ
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let peer = match args.from {
        Tool::Hive => Peer::Hive,
        Tool::Pytorch => Peer::Pytorch,
        Tool::Cre => Peer::Cre,
        Tool::Sippy => Peer::Sippy,
        Tool::Jenkins => Peer::Jenkins,
    };
    let kind = match args.kind {
        KindName::Cause => Kind::Cause,
        KindName::Symptom => Kind::Symptom,
        KindName::Noise => Kind::Noise,
    };
    let imported = import::import(peer, &args.path, kind)?;
    import::write(&imported.signatures, &args.out, args.force)?;
    imported.warnings.iter().chain(&imported.refused).for_each(|remark| output::warning(remark.to_string()));
    let converted = imported.rules - imported.refused.len();
    let result = json!({
        "schema": REPORT_SCHEMA, "rules": imported.rules, "converted": converted,
        "signatures": imported.signatures, "refused": imported.refused, "warnings": imported.warnings,
    });
    let rules = counted(imported.rules, "rule");
    let signatures = counted(imported.signatures.len(), "signature");
    let text = format!("Imported {converted} of {rules} as {signatures} in {}", args.out.display());
    let mut page = Page::default();
    page.line(style::BOLD, text);
    output::result(args.shared.format, &result, |_| page)
}
