//! Tries a signature that anyone may have written, under limits that keep it quick and small.

use crate::authoring::check::{self, Checked};
use crate::authoring::explain::{Explanation, explain};
use crate::text::yaml;
use crate::{Catalog, Error, Options, Run, Triage};

const LARGEST_YAML: usize = 64 << 10;
/// The pasted text and all examples together.
const LARGEST_TEXT: usize = 256 << 10;
const MOST_EXAMPLES: usize = 30;
const MOST_PATTERNS: usize = 100;
/// The regexes' size times the text's length bounds the time of matching.
const MOST_WORK: u64 = 2_000_000_000;
const MOST_STEPS: u64 = 1_000_000;

pub struct Trial {
    pub checked: Checked,
    pub explanation: Option<Explanation>,
}

pub fn try_out(yaml: &str, text: &str, options: Options) -> Result<Trial, Error> {
    let limit = |is_within: bool, what: &str| {
        if is_within {
            Ok(())
        } else {
            Err(Error::Invalid(format!(
                "the playground takes {what}; use `bugsig signature check` and `explain` for more"
            )))
        }
    };
    limit(yaml.len() <= LARGEST_YAML, "64 KiB of YAML")?;
    limit(yaml::documents(yaml).len() <= 2, "one signature")?;
    let mut catalog = Catalog::new();
    catalog.add_yaml("signature.yaml", yaml);
    limit(
        catalog.signatures.len() + catalog.errors.len() > 0 && catalog.signatures.len() <= 1,
        "one signature",
    )?;
    if let Some(signature) = catalog.signatures.first() {
        let examples = signature
            .examples
            .iter()
            .flat_map(|example| example.log.iter().chain(example.files.iter().map(|(_, text)| text)));
        let bytes = text.len() + examples.map(String::len).sum::<usize>();
        limit(
            bytes <= LARGEST_TEXT && signature.examples.len() <= MOST_EXAMPLES,
            "256 KiB of text, and 30 examples",
        )?;
        let patterns: Vec<_> = signature.patterns().collect();
        let states: u64 = patterns.iter().map(|pattern| pattern.states).sum();
        limit(
            patterns.len() <= MOST_PATTERNS && states * bytes as u64 <= MOST_WORK,
            "fewer or smaller regexes for this much text",
        )?;
    }
    // Text can be made to start like an archive.
    let options = Options { max_depth: 0, max_steps: MOST_STEPS, max_kept: 1 << 20, ..options };
    let triage = Triage::with_options(catalog, options);
    let can_explain = !text.trim().is_empty() && !triage.catalog().signatures.is_empty();
    let explanation = can_explain
        .then(|| explain(&triage, 0, &|| Ok(Run::of_text("text", text)), &triage.options))
        .transpose()?;
    Ok(Trial { checked: check::check(&triage, Vec::new())?, explanation })
}
