use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use bugsig_authoring::draft::Draft;
use bugsig_authoring::subject::{self, Choice};
use bugsig_authoring::{check, files, schema};
use bugsig_core::model::{Kind, REPORT_SCHEMA, Status};
use bugsig_core::signature::is_valid_id;
use bugsig_core::text::words::counted;
use bugsig_core::{Catalog, Triage};
use bugsig_render::{Page, style};
use serde_json::json;

use crate::cli::args::{self, Shared};
use crate::cli::output;
use crate::cli::runs::Reading;

const MOST_WARNINGS: usize = 10;
const SHARED_SCHEMA: &str = "docs/schemas/signature.json";
const OWN_SCHEMA: &str = ".signature.schema.json";

/// Draft a signature from the failure in a log, a JUnit file or a run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig signature new stale-lease --from build-log.txt --out signatures/
  bugsig signature new stale-lease --from 9c41d07a2b3e --out signatures/
  bugsig signature new stale-lease --from run-42/ --failure 2 --out signatures/
  bugsig signature new stale-lease --from run-42/ --file install.log --line 310 --out signatures/")]
pub struct Args {
    /// The new signature's id: lower-case letters, digits and -
    id: String,
    /// A log, a JUnit file, a run's folder or link, - for standard input, or a recorded failure's fingerprint
    #[arg(long, visible_alias = "fingerprint", value_name = "PATH")]
    from: PathBuf,
    /// The folder for ID.yaml
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Use the run's Nth failure, as `scan` numbers them [default: 1]
    #[arg(long, value_name = "N", conflicts_with_all = ["line", "file"])]
    failure: Option<std::num::NonZeroUsize>,
    /// Use this line; in a results file, the test on it
    #[arg(long, value_name = "N")]
    line: Option<u64>,
    /// Look only in the file of the run whose path ends with this
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// The signature's title [default: the message]
    #[arg(long)]
    title: Option<String>,
    /// What a match means: cause, symptom or noise
    #[arg(long, default_value = "cause", value_parser = args::kind)]
    kind: Kind,
    /// A bug that it identifies
    #[arg(long = "bug", value_name = "ID")]
    bugs: Vec<String>,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(is_valid_id(&args.id), "`{}` is not a valid id; use lower-case letters, digits and `-`", args.id);
    let path = args.out.join(format!("{}.yaml", args.id));
    ensure!(!path.exists(), "{} exists already; choose another id, or edit that file", path.display());
    let shared_schema = shared_schema(&args.out);
    let schema = shared_schema.as_deref().or(Some(OWN_SCHEMA));
    let draft =
        Draft { id: &args.id, title: args.title.as_deref(), kind: args.kind, bugs: &args.bugs, schema };
    let is_fingerprint =
        |name: &&str| name.bytes().all(|byte| byte.is_ascii_hexdigit()) && !args.from.exists();
    let Drafted { yaml, origin, mut summary, mut warnings } = match args.from.to_str().filter(is_fingerprint)
    {
        Some(fingerprint) => from_history(&args, fingerprint, &draft)?,
        None => from_run(&args, &draft)?,
    };

    let mut drafted = Catalog::new();
    drafted.add_yaml(&path.to_string_lossy(), &yaml);
    if let Some(error) = drafted.errors.first() {
        bail!("the draft would not load: {}; {}", error.message, error.help.as_deref().unwrap_or_default());
    }
    files::create(&path, &yaml)?;
    if shared_schema.is_none() && !args.out.join(OWN_SCHEMA).exists() {
        files::write(&args.out.join(OWN_SCHEMA), format!("{:#}\n", schema::signature()))?;
    }
    warnings
        .extend(check::check(&Triage::new(drafted), Vec::new())?.diagnostics.iter().map(ToString::to_string));
    warnings.iter().for_each(output::warning);
    summary["schema"] = json!(REPORT_SCHEMA);
    summary["path"] = json!(path);
    summary["yaml"] = json!(yaml);
    summary["warnings"] = json!(warnings);
    output::result(args.shared.format, &summary, |_| {
        let mut page = Page::default();
        page.line(style::BOLD, format!("Drafted {} from {origin}", path.display())).end();
        yaml.lines().skip(1).for_each(|line| _ = page.plain(line).end());
        page.end()
            .plain("Give it a title, a description, a workaround, a source and a true look-alike, then run:")
            .end();
        page.plain(format!("  bugsig signature check --strict {}", path.display())).end();
        page
    })
}

struct Drafted {
    yaml: String,
    /// What it was drafted from, in words and as JSON.
    origin: String,
    summary: serde_json::Value,
    warnings: Vec<String>,
}

fn from_history(args: &Args, fingerprint: &str, draft: &Draft) -> anyhow::Result<Drafted> {
    let (yaml, trial) = args.shared.common.app()?.draft_from_history(fingerprint, draft)?;
    let [own, all] = [trial.runs.len() as u64, trial.tried_on].map(|runs| counted(runs, "run"));
    let others = trial.objections.iter().chain(&trial.also_matches);
    Ok(Drafted {
        yaml,
        origin: format!("{fingerprint}. Tried on {all}, it explains that failure in {own}"),
        warnings: others
            .take(MOST_WARNINGS)
            .map(|other| format!("the draft matches {}", other.describe()))
            .collect(),
        summary: json!(trial),
    })
}

fn from_run(args: &Args, draft: &Draft) -> anyhow::Result<Drafted> {
    let mut catalog = args.shared.common.catalog()?;
    if args.out.is_dir() && args.out != Path::new(".") {
        catalog.add_path(&args.out)?;
    }
    let triage = Triage::with_options(catalog, args.reading.options(&args.shared.common));
    let run = args.reading.repeatable(std::slice::from_ref(&args.from))?;
    let report = triage.label(run()?)?;
    let choice = Choice { failure: args.failure.map(usize::from), file: args.file.clone(), line: args.line };
    let failure = subject::choose(&report, run()?, &choice, &triage.options)?;

    let mut warnings: Vec<_> =
        report.problems.iter().map(|problem| format!("{}: {}", problem.file, problem.message)).collect();
    let namesake = triage.catalog().get(&args.id);
    warnings.extend(namesake.map(|other| format!("{} has the id `{}` too", other.file.name, args.id)));
    if failure.is_wrap_up() {
        warnings.push("the line may only say that something failed; choose the reason with --line".into());
    }
    for finding in report.findings.iter().filter(|finding| finding.status == Status::Matched) {
        if finding.kind == Kind::Cause
            || finding.evidence.iter().any(|hit| hit.file == failure.file && hit.line == failure.line)
        {
            warnings.push(format!(
                "the {} `{}` already matches this run: {}",
                finding.kind, finding.signature, finding.title
            ));
        }
    }
    Ok(Drafted {
        yaml: draft.for_run(&failure, &triage.options, &run)?,
        origin: format!("{}:{}", failure.file, failure.line),
        summary: json!({"file": failure.file, "line": failure.line}),
        warnings,
    })
}

/// The way from `folder` to the schema of a repository that keeps one.
fn shared_schema(folder: &Path) -> Option<String> {
    let levels = std::path::absolute(folder)
        .ok()?
        .ancestors()
        .position(|ancestor| ancestor.join(SHARED_SCHEMA).exists())?;
    Some("../".repeat(levels) + SHARED_SCHEMA)
}
