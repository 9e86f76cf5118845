//! The signatures that a database adds to a catalog or turns off in it, and those that a server hands out.

use bugsig_core::model::{Problem, ProblemCode, REPORT_SCHEMA};
use bugsig_core::signature::SourceFile;
use bugsig_core::{Catalog, Error};
use bugsig_store::history::Filter;
use bugsig_store::{Address, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::App;
use crate::history::labels::DATABASE;

/// What a team has beside the built-in catalog.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TeamSignatures {
    schema: u32,
    /// Whether the built-in catalog is in use too.
    pub builtin: bool,
    pub signatures: Vec<SignatureText>,
    /// Each has its tool's name for an id.
    #[serde(default)]
    pub extractors: Vec<SignatureText>,
    pub disabled: Vec<String>,
    /// Why these are not all of them, or not the latest. Every report that is made with them lists these.
    #[serde(default)]
    pub problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignatureText {
    pub id: String,
    /// Where it is kept.
    pub file: String,
    pub yaml: String,
}

impl Default for TeamSignatures {
    fn default() -> Self {
        let (signatures, extractors, disabled, problems) = Default::default();
        Self { schema: REPORT_SCHEMA, builtin: true, signatures, extractors, disabled, problems }
    }
}

impl TeamSignatures {
    /// Those of the database, if there is one.
    pub fn in_database(address: &Address) -> Result<Self, Error> {
        Store::open(address)?.map_or(Ok(Self::default()), |store| Self::in_store(&store))
    }

    /// It changes with them. 0 while the database has never had a signature, or is not there.
    pub fn revision(address: &Address) -> Result<i64, Error> {
        Store::open(address)?.map_or(Ok(0), |store| store.signatures_revision())
    }

    pub(super) fn in_store(store: &Store) -> Result<Self, Error> {
        let (stored, disabled) = store.snapshot(|| Ok((store.labels()?, store.disabled_signatures()?)))?;
        let text = |(id, yaml)| SignatureText { id, file: DATABASE.to_owned(), yaml };
        let signatures = stored.into_iter().map(text).collect();
        Ok(Self { signatures, disabled, ..Self::default() })
    }

    /// What stands in for those that `place` did not give. Its problem keeps a report from asking for a retry,
    /// since the team may have turned off the very signature that would.
    pub fn unavailable(place: &str, error: &Error) -> Self {
        let message = format!("the team's signatures could not be had: {error}");
        let problems = vec![Problem::new(place, ProblemCode::Unavailable.as_str(), message)];
        Self { problems, ..Self::default() }
    }

    /// A file with the same id wins, so that a signature can move from the database to a repository.
    pub fn apply_to(&self, catalog: &mut Catalog) {
        for signature in &self.signatures {
            if catalog.find(&signature.id).is_none_or(|present| present.file.builtin) {
                catalog.add_yaml(&signature.file, &signature.yaml);
            }
        }
        let here = catalog.extractors.clone();
        for extractor in &self.extractors {
            if here.iter().all(|present| present.file.builtin || present.tool != extractor.id) {
                catalog.add_yaml(&extractor.file, &extractor.yaml);
            }
        }
        catalog.disable(&self.disabled);
        catalog.team_problems.extend(self.problems.iter().cloned());
    }
}

/// The JSON of `signature disable` and `enable`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Switched {
    schema: u32,
    pub signature: String,
    pub enabled: bool,
    /// False if it was so already.
    pub changed: bool,
}

impl App {
    pub fn team_signatures(&self) -> TeamSignatures {
        let all = &self.catalog().signatures;
        let text = |id: &str, file: &SourceFile, yaml: &str| {
            (!file.builtin).then(|| SignatureText {
                id: id.to_owned(),
                file: file.name.clone(),
                yaml: yaml.to_owned(),
            })
        };
        let signatures = all.iter().filter_map(|own| text(&own.id, &own.file, own.yaml())).collect();
        let extractors = self.catalog().extractors.iter();
        let extractors = extractors.filter_map(|own| text(&own.tool, &own.file, own.yaml())).collect();
        let builtin = all.iter().any(|signature| signature.file.builtin);
        let disabled = self.catalog().disabled_ids();
        let problems = self.catalog().problems();
        TeamSignatures { schema: REPORT_SCHEMA, builtin, signatures, extractors, disabled, problems }
    }

    pub fn set_enabled(&self, id: &str, enabled: bool) -> Result<Switched, Error> {
        // One that is no longer in any catalog may still label recorded runs.
        let has_matched = Filter { signature: Some(id.to_owned()), ..Filter::default() };
        if !self.catalog().knows(id) && self.history()?.runs(&has_matched, 0, 1)?.is_empty() {
            self.catalog().get(id)?;
        }
        let changed = self.create_store()?.set_enabled(id, enabled)?;
        Ok(Switched { schema: REPORT_SCHEMA, signature: id.to_owned(), enabled, changed })
    }
}
