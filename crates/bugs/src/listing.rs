//! A bug as lists and `bugs show` give it.

use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::{BugRef, REPORT_SCHEMA};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curated::ListedSignature;
use super::known::Subject;
use super::library::Library;

/// A bug in a list.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listed {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub url: Option<String>,
    pub duplicate_of: Option<String>,
}

impl From<&Bug> for Listed {
    fn from(bug: &Bug) -> Self {
        Self {
            id: bug.id.clone(),
            title: bug.title.clone(),
            status: bug.state(),
            url: link(bug),
            duplicate_of: bug.duplicate_of.clone(),
        }
    }
}

/// The JSON of `bugs show`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Shown {
    pub schema: u32,
    #[serde(flatten)]
    pub bug: Bug,
    /// The bugs from its `duplicate_of` to its original. One that is not stored has no title.
    pub chain: Vec<Listed>,
    /// Whether the marks lead in a circle.
    pub is_cyclic: bool,
    /// The bugs whose marks lead to it.
    pub duplicates: Vec<Listed>,
    /// The signatures that name it or one of its duplicates.
    pub signatures: Vec<ListedSignature>,
}

impl Library {
    /// `id` may be a link. `None` if the bug is not known.
    pub fn show(&self, id: &str) -> Result<Option<Shown>, Error> {
        self.with_bugs(|known| {
            let Some((document, _)) = known.find_typed(id)? else { return Ok(None) };
            let Some(Subject::Bug(bug)) = known.subject(document)? else { return Ok(None) };
            let bug = Bug { url: link(&bug), ..*bug };

            let marks = known.chain(bug.clone())?;
            let mut chain: Vec<Listed> = marks.bugs[1..].iter().map(Listed::from).collect();
            chain.extend(marks.missing.map(|id| Listed::from(&Bug { id, ..Bug::default() })));

            let duplicates = known.duplicates_while(&bug, |_, _| true)?;
            let ids: Vec<_> = [&bug].into_iter().chain(&duplicates).map(|bug| bug.id.as_str()).collect();
            Ok(Some(Shown {
                schema: REPORT_SCHEMA,
                chain,
                is_cyclic: marks.cycle_start.is_some(),
                signatures: known.curated.signatures_naming(&ids),
                duplicates: duplicates.iter().map(Listed::from).collect(),
                bug,
            }))
        })
    }
}

/// Only a web address is offered as a link, whatever an export said.
pub fn link(bug: &Bug) -> Option<String> {
    let own = bug.url.clone().filter(|url| url.starts_with("https://") || url.starts_with("http://"));
    own.or_else(|| BugRef::parse(&bug.id)?.url)
}

/// A score as JSON gives it.
pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 100.0).round() / 100.0
}
