//! Bugs, their comments and their duplicate links.

mod syncs;
mod vectors;
mod weights;
mod writer;

use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
use jiff::Timestamp;
pub use syncs::{FetchedEntry, Seen};
pub use vectors::{Unembedded, VectorModel};
pub use weights::Threshold;
pub use writer::Changes;

use super::Store;
use super::connection::Fault;
use super::value::{Params, Row, params};

/// A bug's row. It never changes, and is never used again.
pub type Number = i64;

const HEADING_COLUMNS: &str = "number, id, title, created, updated, closed, status, resolution, \
                               duplicate_of, component, version, fix_versions, url";

/// A state of the stored bugs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision {
    pub number: i64,
    pub token: i64,
}

impl Store {
    /// `None` until the first bug is stored.
    pub fn bug_revision(&self) -> Result<Option<Revision>, Error> {
        let sql = "SELECT number, token FROM revisions ORDER BY number DESC";
        self.select_first(sql, params![], |row| Ok(Revision { number: row.get(0)?, token: row.get(1)? }))
    }

    /// Whether adding the bugs changed since `revision` to an index of that time brings it up to date.
    pub fn follows_revision(&self, revision: Revision) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM revisions WHERE number = ?1 AND token = ?2";
        self.exists(sql, params![revision.number, revision.token])
    }

    /// Revision 0 is before all.
    pub fn count_bugs_changed_since(&self, revision: i64) -> Result<u32, Error> {
        Ok(self.select_number("SELECT count(*) FROM bugs WHERE revision > ?1", params![revision])? as u32)
    }

    /// Visits whole bugs, in the order of their first import.
    pub fn each_bug(&self, visit: impl FnMut(Number, Bug) -> Result<(), Error>) -> Result<(), Error> {
        self.each_bug_changed_since(0, visit)
    }

    pub fn each_bug_changed_since(
        &self,
        revision: i64,
        mut visit: impl FnMut(Number, Bug) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.snapshot(|| {
            let mut numbers = self.bug_numbers("revision > ?1", params![revision])?;
            numbers.sort_unstable();
            for number in numbers {
                if let Some(bug) = self.bug(number)? {
                    visit(number, bug)?;
                }
            }
            Ok(())
        })
    }

    pub fn bug(&self, number: Number) -> Result<Option<Bug>, Error> {
        Ok(self.whole_bug("number = ?1", params![number])?.map(|(_, bug)| bug))
    }

    /// A heading is a bug without its body and comments.
    pub fn bug_heading(&self, number: Number) -> Result<Option<Bug>, Error> {
        Ok(self.headings("number = ?1", params![number])?.pop().map(|(_, bug)| bug))
    }

    /// The heading of the bug with this id, or else with this id in another case.
    pub fn find_bug(&self, id: &str) -> Result<Option<(Number, Bug)>, Error> {
        let found = self.headings("lower(id) = ?1", params![id.to_ascii_lowercase()])?;
        Ok(found.into_iter().min_by_key(|(_, bug)| bug.id != id))
    }

    /// The headings with this title, in any case.
    pub fn bugs_titled(&self, title: &str) -> Result<Vec<(Number, Bug)>, Error> {
        let condition =
            "lower(substr(title, 1, 500)) = substr(?1, 1, 500) AND lower(title) = ?1 ORDER BY number";
        self.headings(condition, params![title.to_ascii_lowercase()])
    }

    /// The bugs whose id ends in these digits, as `PROJ-12` and `rhbz#12` end in `12`.
    pub fn bugs_numbered(&self, digits: &str) -> Result<Vec<Number>, Error> {
        self.bug_numbers("id LIKE ?1 OR id LIKE ?2", params![format!("%#{digits}"), format!("%-{digits}")])
    }

    /// The last imported comes first.
    pub fn last_bugs(&self, most: usize) -> Result<Vec<Number>, Error> {
        self.bug_numbers("true ORDER BY number DESC LIMIT ?1", params![most])
    }

    /// The headings of the bugs that are marked as duplicates of this one.
    pub fn duplicates_of(&self, id: &str) -> Result<Vec<Bug>, Error> {
        // Without the index's own condition, SQLite plans the query anew for each id.
        let found =
            self.headings("duplicate_of IS NOT NULL AND duplicate_of = ?1 ORDER BY number", params![id])?;
        Ok(found.into_iter().map(|(_, bug)| bug).collect())
    }

    fn bug_numbers(&self, condition: &str, values: Params) -> Result<Vec<Number>, Error> {
        self.select(&format!("SELECT number FROM bugs WHERE {condition}"), values, |row| row.get(0))
    }

    fn headings(&self, condition: &str, values: Params) -> Result<Vec<(Number, Bug)>, Error> {
        let sql = format!("SELECT {HEADING_COLUMNS} FROM bugs WHERE {condition}");
        self.select(&sql, values, |row| Ok((row.get(0)?, heading(row)?)))
    }

    /// The one bug that meets the condition, with its body and comments.
    fn whole_bug(&self, condition: &str, values: Params) -> Result<Option<(Number, Bug)>, Error> {
        self.snapshot(|| {
            let sql = format!("SELECT {HEADING_COLUMNS}, body FROM bugs WHERE {condition}");
            let read = |row: &Row| Ok((row.get(0)?, Bug { body: row.get(13)?, ..heading(row)? }));
            let Some((number, mut bug)) = self.select_first(&sql, values, read)? else { return Ok(None) };
            let comments = "SELECT text FROM comments WHERE bug = ?1 ORDER BY position";
            bug.comments = self.select(comments, params![number], |row| row.get(0))?;
            Ok(Some((number, bug)))
        })
    }
}

fn time(row: &Row, column: usize) -> Result<Option<Timestamp>, Fault> {
    Ok(row.get::<Option<&str>>(column)?.and_then(|text| text.parse().ok()))
}

fn heading(row: &Row) -> Result<Bug, Fault> {
    Ok(Bug {
        id: row.get(1)?,
        title: row.get(2)?,
        created: time(row, 3)?,
        updated: time(row, 4)?,
        closed: time(row, 5)?,
        status: row.get(6)?,
        resolution: row.get(7)?,
        duplicate_of: row.get(8)?,
        component: row.get(9)?,
        version: row.get(10)?,
        fix_versions: serde_json::from_str(row.get(11)?).unwrap_or_default(),
        url: row.get(12)?,
        ..Bug::default()
    })
}
