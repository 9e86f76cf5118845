//! Fixed bugs that came back. It is decided when it is asked, so a bug that is fixed or reopened later counts.

use std::collections::BTreeMap;

use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
use bugsig_store::Store;
use bugsig_store::history::StoredRun;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curated::Curated;
use super::known::KnownBugs;
use super::listing::link;

/// A bug that made runs fail after it was closed as fixed. For a duplicate, this is its original.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Comeback {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub url: Option<String>,
    #[schemars(with = "String")]
    pub fixed: Timestamp,
    /// Newest first.
    pub runs: Vec<LaterRun>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LaterRun {
    #[serde(flatten)]
    pub run: StoredRun,
    /// The cause that names the bug.
    pub signature: String,
}

/// A bug that has made runs fail, and is closed as fixed.
pub struct Fix {
    /// The id by which a cause names it.
    pub named: String,
    pub original: Bug,
    pub time: Timestamp,
}

pub fn fixes(store: &Store) -> Result<Vec<Fix>, Error> {
    KnownBugs::read(Some(store), &Curated::default(), |known| {
        let mut fixes = Vec::new();
        for named in store.bugs_behind_failures()? {
            let Some((_, bug)) = known.find_named(&named)? else { continue };
            let original = known.chain(bug)?.original().clone();
            fixes.extend(original.fixed_at().map(|time| Fix { named: named.id, original, time }));
        }
        Ok(fixes)
    })
}

/// By their ids.
pub fn comebacks(store: &Store) -> Result<Vec<Comeback>, Error> {
    let mut by_id: BTreeMap<String, Comeback> = BTreeMap::new();
    for Fix { named, original, time } in fixes(store)? {
        for (run, signature) in store.runs_failed_by(&named, time)? {
            let comeback = by_id.entry(original.id.clone()).or_insert_with(|| Comeback {
                id: original.id.clone(),
                title: original.title.clone(),
                status: original.state(),
                url: link(&original),
                fixed: time,
                runs: Vec::new(),
            });
            comeback.runs.push(LaterRun { run, signature });
        }
    }
    for comeback in by_id.values_mut() {
        comeback.runs.sort_by_key(|later| std::cmp::Reverse(later.run.place()));
        comeback.runs.dedup_by_key(|later| later.run.id);
    }
    Ok(by_id.into_values().collect())
}
