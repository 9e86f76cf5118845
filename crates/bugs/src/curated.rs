//! The documents that need no database: the bug records in `index/`, and the text of signatures.

use bugsig_core::Catalog;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::{BugRef, Kind};
use bugsig_core::signature::Signature;
use bugsig_core::text::yaml;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search::{Analyzer, Document, DocumentId, MemoryIndex};

static RECORDS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/$INDEX");

/// A signature in a list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedSignature {
    pub id: String,
    pub title: String,
    pub kind: Kind,
    pub bugs: Vec<BugRef>,
    pub builtin: bool,
}

pub struct SearchableSignature {
    pub listed: ListedSignature,
    /// Its description, and the words that it looks for.
    text: String,
}

impl SearchableSignature {
    fn new(signature: &Signature) -> Self {
        let listed = ListedSignature {
            id: signature.id.clone(),
            title: signature.title.clone(),
            kind: signature.kind,
            bugs: signature.bugs.clone(),
            builtin: signature.file.builtin,
        };
        let lines = Vec::from_iter(signature.description.iter().cloned().chain([signature.sought_text()]));
        Self { listed, text: lines.join("\n") }
    }

    pub fn document(&self) -> Document<'_> {
        Document { title: &self.listed.title, body: &self.text, comments: &[] }
    }
}

#[derive(Default)]
pub struct Curated {
    pub bugs: Vec<Bug>,
    pub signatures: Vec<SearchableSignature>,
}

impl Curated {
    /// The built-in bugs come and go with the built-in signatures.
    pub fn new(catalog: &Catalog) -> Self {
        let has_builtin = catalog.signatures.iter().any(|signature| signature.file.builtin);
        Self {
            bugs: RECORDS.files().filter(|_| has_builtin).filter_map(record).collect(),
            signatures: catalog.signatures.iter().map(SearchableSignature::new).collect(),
        }
    }

    /// Of the built-in bugs, and of the signatures that name a bug.
    pub fn postings_for_bugs(&self) -> MemoryIndex {
        let mut postings = MemoryIndex::default();
        let mut analyzer = Analyzer::new();
        for (place, bug) in self.bugs.iter().enumerate() {
            postings.add(DocumentId::Builtin(place), bug.created, bug.into(), &mut analyzer);
        }
        self.add_signatures(true, &mut postings, &mut analyzer);
        postings
    }

    /// Only a search finds these, so a scan does not wait for them.
    pub fn postings_of_other_signatures(&self) -> MemoryIndex {
        let mut postings = MemoryIndex::default();
        self.add_signatures(false, &mut postings, &mut Analyzer::new());
        postings
    }

    fn add_signatures(&self, names_bugs: bool, postings: &mut MemoryIndex, analyzer: &mut Analyzer) {
        for (place, signature) in self.signatures.iter().enumerate() {
            if signature.listed.bugs.is_empty() != names_bugs {
                postings.add(DocumentId::Signature(place), None, signature.document(), analyzer);
            }
        }
    }

    pub fn find(&self, id: &str) -> Option<(DocumentId, Bug)> {
        let place = self.bugs.iter().position(|bug| bug.id.eq_ignore_ascii_case(id))?;
        Some((DocumentId::Builtin(place), self.bugs[place].clone()))
    }

    pub fn is_builtin(&self, id: DocumentId) -> bool {
        match id {
            DocumentId::Signature(place) => self.signatures[place].listed.builtin,
            DocumentId::Builtin(_) => true,
            DocumentId::Stored(_) => false,
        }
    }

    pub fn signatures_naming(&self, ids: &[&str]) -> Vec<ListedSignature> {
        let mut naming = Vec::new();
        for SearchableSignature { listed, .. } in &self.signatures {
            if listed.bugs.iter().any(|bug| ids.iter().any(|id| id.eq_ignore_ascii_case(&bug.id))) {
                naming.push(listed.clone());
            }
        }
        naming
    }
}

fn record(file: &include_dir::File) -> Option<Bug> {
    let text = file.contents_utf8()?;
    serde_json::from_value(yaml::parse(text, 0..text.len()).ok()??.to_json()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bug_of_a_built_in_signature_has_a_record() {
        let catalog = Catalog::builtin();
        let curated = Curated::new(&catalog);
        assert_eq!(curated.bugs.len(), RECORDS.files().count(), "a record in index/ does not parse");
        for bug in catalog.signatures.iter().flat_map(|signature| &signature.bugs) {
            assert!(curated.find(&bug.id).is_some(), "index/ has no record of {}", bug.id);
        }
    }
}
