//! Adds and updates bugs within one transaction.

use std::hash::{BuildHasher, RandomState};

use bugsig_core::Error;
use bugsig_core::model::bug::{Bug, Record};
use serde::Serialize;

use super::Number;
use crate::Store;
use crate::connection::Fault;
use crate::value::{owned, params};

/// The first half finds it in the index, with the id in lower case as `?2`.
const HAS_ID: &str = "lower(id) = ?2 AND id = ?1";
const COLUMNS: &str = "revision, id, title, created, updated, closed, status, resolution, duplicate_of, \
                       component, version, fix_versions, url, body";
const PLACES: &str = "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    pub added: u64,
    pub updated: u64,
    pub unchanged: u64,
    /// Restricted bugs that were not asked for.
    pub left_out: u64,
    /// Those of them that were stored until now.
    #[serde(skip)]
    pub removed: u64,
}

impl std::ops::AddAssign for Changes {
    fn add_assign(&mut self, other: Self) {
        self.added += other.added;
        self.updated += other.updated;
        self.unchanged += other.unchanged;
        self.left_out += other.left_out;
        self.removed += other.removed;
    }
}

/// Stores one record, or says why not.
type PutRecord<'a> = dyn FnMut(Record) -> Result<(), String> + 'a;

impl Store {
    /// Stores every record that `produce` puts, or none if it fails.
    pub fn put_bugs(
        &mut self,
        produce: impl FnOnce(&mut PutRecord) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        self.atomically(|| {
            let mut writer = Writer::new(self);
            // `produce` blames its file for any refusal, so the database's own errors are kept apart.
            let mut sql_error = None;
            let produced = produce(&mut |record| {
                let id = record.bug.id.clone();
                match writer.put(record) {
                    Ok(true) => Ok(()),
                    Ok(false) => Err(format!(
                        "{id} has no title here, and is not stored yet; import an export with its summary first"
                    )),
                    Err(error) => Err(sql_error.insert(error).to_string()),
                }
            });
            if let Some(error) = sql_error {
                return Err(error);
            }
            produced?;
            writer.finish()
        })
    }

    /// Leaves nothing in the database's files of the bugs that these changes removed. That takes as long as a
    /// copy, so it is done once, when all changes are stored.
    pub fn erase_removed(&self, changes: &Changes) -> Result<(), Error> {
        if changes.removed == 0 {
            return Ok(());
        }
        self.connection.rewrite().map_err(|Fault(why)| {
            let what = "restricted bugs were removed, but its files may hold their text until a full VACUUM";
            self.address.error(Fault(format!("{what}; the one just tried failed ({why})")))
        })
    }
}

pub struct Writer<'a> {
    store: &'a Store,
    /// Made by the first change, so that a write that changes nothing leaves the index current.
    revision: Option<i64>,
    /// Duplicates that their original names. They may come later in the export.
    claimed: Vec<(String, String)>,
    /// The stored bugs that have become restricted.
    removed: Vec<String>,
    changes: Changes,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, revision: None, claimed: Vec::new(), removed: Vec::new(), changes: Changes::default() }
    }

    /// False if the record has no title and adds to a bug that is not stored.
    pub fn put(&mut self, mut record: Record) -> Result<bool, Error> {
        self.qualify(&mut record)?;
        let Record { mut bug, is_partial, has_links, is_restricted, duplicated_by, .. } = record;
        if is_restricted {
            self.leave_out(&bug.id)?;
            return Ok(true);
        }
        self.claimed.extend(duplicated_by.into_iter().map(|duplicate| (duplicate, bug.id.clone())));
        let stored = self.stored(&bug.id)?;
        if let Some((_, stored)) = stored.as_ref().filter(|_| is_partial) {
            let stated = has_links.then(|| bug.duplicate_of.clone());
            bug.complete_from(stored);
            bug.duplicate_of = stated.unwrap_or(bug.duplicate_of);
        }
        bug.duplicate_of.take_if(|original| *original == bug.id);
        match stored {
            _ if bug.title.is_empty() => return Ok(false),
            Some((_, stored)) if stored == bug => self.changes.unchanged += 1,
            Some((number, stored)) => {
                if (&stored.title, &stored.body) != (&bug.title, &bug.body) {
                    self.store.execute("DELETE FROM bug_vectors WHERE bug = ?1", params![number])?;
                }
                self.save(Some(number), &bug)?;
                self.changes.updated += 1;
            }
            None => {
                self.save(None, &bug)?;
                self.changes.added += 1;
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<Changes, Error> {
        let link =
            format!("UPDATE bugs SET duplicate_of = ?3 WHERE {HAS_ID} AND duplicate_of IS NULL AND id <> ?3");
        for (duplicate, original) in std::mem::take(&mut self.claimed) {
            // Links are not in the index, so this needs no revision.
            self.store.execute(&link, params![duplicate, duplicate.to_ascii_lowercase(), original])?;
        }
        self.store.remove_bugs_from_reports(&self.removed)?;
        Ok(Changes { removed: self.removed.len() as u64, ..self.changes })
    }

    /// A bug that has become restricted is removed. The index cannot follow that, so it is made to start again.
    fn leave_out(&mut self, id: &str) -> Result<(), Error> {
        self.changes.left_out += 1;
        let delete = format!("DELETE FROM bugs WHERE {HAS_ID}");
        if self.store.execute(&delete, params![id, id.to_ascii_lowercase()])? > 0 {
            self.removed.push(id.to_owned());
            let revision = self.revision()?;
            self.store.execute("DELETE FROM revisions WHERE number < ?1", params![revision])?;
        }
        Ok(())
    }

    fn stored(&self, id: &str) -> Result<Option<(Number, Bug)>, Error> {
        self.store.whole_bug(HAS_ID, params![id, id.to_ascii_lowercase()])
    }

    fn revision(&mut self) -> Result<i64, Error> {
        if let Some(revision) = self.revision {
            return Ok(revision);
        }
        let random_token = RandomState::new().hash_one(()).cast_signed();
        let insert = "INSERT INTO revisions (token) VALUES (?1) RETURNING number";
        Ok(*self.revision.insert(self.store.select_number(insert, params![random_token])?))
    }

    /// Replaces the bug with this number, or adds one.
    fn save(&mut self, number: Option<Number>, bug: &Bug) -> Result<(), Error> {
        let revision = self.revision()?;
        let [created, updated, closed] =
            [bug.created, bug.updated, bug.closed].map(|time| time.map(|time| time.to_string()));
        let fix_versions = serde_json::json!(bug.fix_versions).to_string();
        let Bug { id, title, status, resolution, duplicate_of, component, version, url, body, .. } = bug;
        let values = params![
            revision,
            id,
            title,
            created,
            updated,
            closed,
            status,
            resolution,
            duplicate_of,
            component,
            version,
            fix_versions,
            url,
            body
        ];
        let number = match number {
            Some(number) => {
                let update = format!("UPDATE bugs SET ({COLUMNS}) = ({PLACES}) WHERE number = ?15");
                self.store.execute(&update, &[values, params![number]].concat())?;
                self.store.execute("DELETE FROM comments WHERE bug = ?1", params![number])?;
                number
            }
            None => {
                let insert = format!("INSERT INTO bugs ({COLUMNS}) VALUES ({PLACES}) RETURNING number");
                self.store.select_number(&insert, values)?
            }
        };
        let comments = bug.comments.iter().enumerate();
        let rows: Vec<_> = comments.map(|(position, text)| owned(params![number, position, text])).collect();
        self.store.insert("comments", &rows, "")
    }

    /// Prefixes the Jira keys of a project that another site brought first.
    ///
    /// Once one site has brought `SHOP-1`, the `SHOP-7` of a second site is stored as `SITE/SHOP-7`.
    fn qualify(&self, record: &mut Record) -> Result<(), Error> {
        let Some(site) = &record.jira_site else { return Ok(()) };
        let own = self.prefix(site, &record.bug.id, Some(&record.bug))?;
        record.bug.id.insert_str(0, &own);
        for key in record.bug.duplicate_of.iter_mut().chain(&mut record.duplicated_by) {
            key.insert_str(0, &self.prefix(site, key, None)?);
        }
        Ok(())
    }

    fn prefix(&self, site: &str, key: &str, bug: Option<&Bug>) -> Result<String, Error> {
        let project = key.rsplit_once('-').map_or(key, |(project, _)| project);
        let known = "SELECT prefix FROM jira_projects WHERE project = ?1 AND site = ?2";
        if let Some(prefix) = self.store.select_first(known, params![project, site], |row| row.get(0))? {
            return Ok(prefix);
        }
        let is_taken =
            self.store.exists("SELECT 1 FROM jira_projects WHERE project = ?1", params![project])?;
        // The same bug at a new address means that the site has moved.
        let has_moved = bug.zip(self.stored(key)?).is_some_and(|(bug, (_, stored))| {
            bug.created.is_some() && (bug.created, &bug.title) == (stored.created, &stored.title)
        });
        let prefix = if is_taken && !has_moved { format!("{site}/") } else { String::new() };
        if bug.is_some() {
            self.store
                .execute("INSERT INTO jira_projects VALUES (?1, ?2, ?3)", params![project, site, prefix])?;
        }
        Ok(prefix)
    }
}
