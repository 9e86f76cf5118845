//! Tries a signature that anyone may have written, under limits that keep it quick and small.

use bugsig_app::history::rebuild::rebuild;
use bugsig_authoring::check::{self, Checked};
use bugsig_authoring::explain::{Explanation, explain};
use bugsig_core::signature::Signature;
use bugsig_core::text::yaml;
use bugsig_core::{Catalog, Error, Options, Run, Triage};

use super::triage_cache::Kept;

const LARGEST_YAML: usize = 64 << 10;
/// All examples together, and the text that is matched between two looks at the time limit.
const LARGEST_PIECE: usize = 256 << 10;
const MOST_EXAMPLES: usize = 30;
const MOST_PATTERNS: usize = 100;
/// The regexes' size times the length of a piece bounds the time for which matching cannot be stopped.
const MOST_WORK: u64 = 2_000_000_000;
const MOST_STEPS: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub enum Sample<'a> {
    Text(&'a str),
    Kept(&'a Kept),
}

impl<'a> Sample<'a> {
    fn texts(self) -> Vec<&'a str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Kept(kept) => kept.text.chunks.iter().map(|chunk| chunk.text.as_str()).collect(),
        }
    }

    fn is_empty(self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    fn run(self) -> Run {
        match self {
            Self::Text(text) => Run::of_text("text", text),
            Self::Kept(kept) => rebuild(&kept.report, &kept.text),
        }
    }
}

pub struct Preview {
    /// `None` if the signature did not load.
    pub id: Option<String>,
    pub checked: Checked,
    pub explanation: Option<Explanation>,
}

pub fn try_out(yaml: &str, sample: Sample, options: Options) -> Result<Preview, Error> {
    require(yaml.len() <= LARGEST_YAML, "64 KiB of YAML")?;
    require(yaml::documents(yaml).len() <= 2, "one signature")?;
    let mut catalog = Catalog::new();
    catalog.add_yaml("signature.yaml", yaml);
    match &catalog.signatures[..] {
        [signature] => check_cost(signature, &sample.texts())?,
        others => require(others.is_empty() && !catalog.errors.is_empty(), "one signature")?,
    }
    // Text can be made to start like an archive.
    let options = Options { max_depth: 0, max_steps: MOST_STEPS, max_kept: 1 << 20, ..options };
    let triage = Triage::with_options(catalog, options);
    let id = triage.catalog().signatures.first().map(|signature| signature.id.clone());
    let can_explain = !sample.is_empty() && id.is_some();
    let explanation =
        can_explain.then(|| explain(&triage, 0, &|| Ok(sample.run()), &triage.options)).transpose()?;
    Ok(Preview { id, checked: check::check(&triage, Vec::new())?, explanation })
}

fn check_cost(signature: &Signature, texts: &[&str]) -> Result<(), Error> {
    let mut bytes = 0;
    for example in &signature.examples {
        bytes += example.log.as_ref().map_or(0, String::len);
        bytes += example.files.iter().map(|(_, text)| text.len()).sum::<usize>();
    }
    let is_short = bytes <= LARGEST_PIECE && signature.examples.len() <= MOST_EXAMPLES;
    require(is_short, "30 examples, of 256 KiB together")?;
    let longest_line = texts.iter().flat_map(|text| text.lines()).map(str::len).max().unwrap_or(0);
    bytes += texts.iter().map(|text| text.len()).sum::<usize>().min(LARGEST_PIECE).max(longest_line);
    let states: u64 = signature.patterns().map(|pattern| pattern.states).sum();
    let is_cheap = signature.patterns().count() <= MOST_PATTERNS && states * bytes as u64 <= MOST_WORK;
    require(is_cheap, "fewer or smaller regexes for this much text")
}

fn require(is_within_limit: bool, limit: &str) -> Result<(), Error> {
    if is_within_limit {
        return Ok(());
    }
    let advice = "use `bugsig signature check` and `explain` for more";
    Err(Error::Invalid(format!("the playground takes {limit}; {advice}")))
}
