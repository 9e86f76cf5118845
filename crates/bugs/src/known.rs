//! Looks bugs up by id or by document, and follows their duplicate marks.

use std::collections::{HashMap, HashSet};

use bugsig_core::Error;
use bugsig_core::model::BugRef;
use bugsig_core::model::bug::Bug;
use bugsig_core::model::bug_id::jira_site;
use bugsig_store::Store;

use super::curated::{Curated, SearchableSignature};
use crate::search::{Document, DocumentId};

/// The stored and the curated bugs, as of one moment. A stored bug comes before a curated one with its id.
#[derive(Clone, Copy)]
pub struct KnownBugs<'a> {
    pub store: Option<&'a Store>,
    pub curated: &'a Curated,
}

/// What a document of the index is the text of.
pub enum Subject<'a> {
    Bug(Box<Bug>),
    Signature(&'a SearchableSignature),
}

impl Subject<'_> {
    pub fn document(&self) -> Document<'_> {
        match self {
            Self::Bug(bug) => bug.as_ref().into(),
            Self::Signature(signature) => signature.document(),
        }
    }
}

/// Where duplicate marks lead. They may lead in a circle, or to a bug that is not stored.
pub struct Chain {
    /// From the first bug on, each once.
    pub bugs: Vec<Bug>,
    /// The bug that the last one's mark returns to.
    pub cycle_start: Option<usize>,
    /// The id in the last one's mark, if no such bug is known.
    pub missing: Option<String>,
}

impl Chain {
    /// The last known bug. In a cycle it is the oldest, wherever the cycle was entered: for the marks A → B → C → B,
    /// it is the older of B and C.
    pub fn original(&self) -> &Bug {
        let last = self.bugs.len() - 1;
        let ends = self.bugs[self.cycle_start.unwrap_or(last)..].iter();
        ends.min_by_key(|bug| (bug.created.is_none(), bug.created, &bug.id)).unwrap_or(&self.bugs[last])
    }
}

impl<'a> KnownBugs<'a> {
    pub fn read<T>(
        store: Option<&'a Store>,
        curated: &'a Curated,
        body: impl FnOnce(Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let known = Self { store, curated };
        match store {
            Some(store) => store.snapshot(|| body(known)),
            None => body(known),
        }
    }

    /// A stored bug comes without its body and comments.
    pub fn find(self, id: &str) -> Result<Option<(DocumentId, Bug)>, Error> {
        if let Some(store) = self.store
            && let Some((number, heading)) = store.find_bug(id)?
        {
            return Ok(Some((DocumentId::Stored(number), heading)));
        }
        Ok(self.curated.find(id))
    }

    /// A link tells which Jira site a key is from.
    pub fn find_named(self, named: &BugRef) -> Result<Option<(DocumentId, Bug)>, Error> {
        if let Some(url) = named.url.as_ref().filter(|url| url.contains("/browse/"))
            && let Some(found) = self.find(&format!("{}/{}", jira_site(url), named.id))?
        {
            return Ok(Some(found));
        }
        self.find(&named.id)
    }

    /// `text` is an id or a link.
    pub fn find_typed(self, text: &str) -> Result<Option<(DocumentId, Bug)>, Error> {
        match (self.find(text.trim())?, BugRef::parse(text)) {
            (None, Some(named)) => self.find_named(&named),
            (found, _) => Ok(found),
        }
    }

    /// `None` for a bug that was removed since it was indexed.
    pub fn subject(self, id: DocumentId) -> Result<Option<Subject<'a>>, Error> {
        let bug = match (id, self.store) {
            (DocumentId::Signature(place), _) => {
                return Ok(Some(Subject::Signature(&self.curated.signatures[place])));
            }
            (DocumentId::Builtin(place), _) => Some(self.curated.bugs[place].clone()),
            (DocumentId::Stored(number), Some(store)) => store.bug(number)?,
            (DocumentId::Stored(_), None) => None,
        };
        Ok(bug.map(|bug| Subject::Bug(Box::new(bug))))
    }

    /// The bugs that a document stands for: itself, or those that its signature names. One that is named and
    /// not known has the signature's title.
    pub fn bugs_behind(self, subject: &Subject) -> Result<Vec<Bug>, Error> {
        let signature = match subject {
            Subject::Bug(bug) => return Ok(Vec::from_iter(self.find(&bug.id)?.map(|(_, bug)| bug))),
            Subject::Signature(signature) => &signature.listed,
        };
        let mut bugs = Vec::new();
        for named in &signature.bugs {
            bugs.push(match self.find_named(named)? {
                Some((_, bug)) => bug,
                None => {
                    let BugRef { id, url, .. } = named.clone();
                    Bug { id, title: signature.title.clone(), url, ..Bug::default() }
                }
            });
        }
        Ok(bugs)
    }

    pub fn chain(self, first: Bug) -> Result<Chain, Error> {
        self.chain_while(first, |_, _| true)
    }

    /// Follows only the marks that `counts`, which is given the duplicate and its original.
    pub fn chain_while(self, first: Bug, counts: impl Fn(&Bug, &Bug) -> bool) -> Result<Chain, Error> {
        let mut places = HashMap::from([(first.id.clone(), 0)]);
        let mut chain = Chain { bugs: vec![first], cycle_start: None, missing: None };
        while let Some(last) = chain.bugs.last()
            && let Some(id) = &last.duplicate_of
        {
            let Some((_, next)) = self.find_typed(id)? else {
                chain.missing = Some(id.clone());
                break;
            };
            if !counts(last, &next) {
                break;
            }
            chain.cycle_start = places.insert(next.id.clone(), chain.bugs.len());
            if chain.cycle_start.is_some() {
                break;
            }
            chain.bugs.push(next);
        }
        Ok(chain)
    }

    /// Its duplicates and theirs, by the marks that `counts`, as in [`Self::chain_while`].
    pub fn duplicates_while(self, bug: &Bug, counts: impl Fn(&Bug, &Bug) -> bool) -> Result<Vec<Bug>, Error> {
        let Some(store) = self.store else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        let mut waiting = vec![bug.clone()];
        let mut seen = HashSet::from([bug.id.clone()]);
        while let Some(original) = waiting.pop() {
            for duplicate in store.duplicates_of(&original.id)? {
                if counts(&duplicate, &original) && seen.insert(duplicate.id.clone()) {
                    waiting.push(duplicate.clone());
                    found.push(duplicate);
                }
            }
        }
        Ok(found)
    }
}
