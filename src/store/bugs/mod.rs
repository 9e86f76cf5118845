//! Reads bugs, their comments and their duplicate links.

pub mod syncs;
mod writer;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, Result, Row};

use super::Failure;
use crate::model::bug::Bug;
pub use writer::{Changes, Writer};

/// A bug's row. It never changes, and is never used again.
pub type Number = i64;

/// A state of the stored bugs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision {
    pub number: i64,
    pub token: i64,
}

const COLUMNS: &str = "number, id, title, created, updated, closed, status, resolution, duplicate_of, \
                       component, version, fix_versions, url";
/// The first half lets SQLite use the index.
const HAS_ID: &str = "id = ?1 COLLATE NOCASE AND id = ?1";

#[derive(Clone, Copy)]
pub struct Bugs<'a>(pub &'a Connection);

impl Bugs<'_> {
    /// `None` until the first bug is stored.
    pub fn revision(self) -> Result<Option<Revision>> {
        let mut latest = self.0.prepare_cached("SELECT number, token FROM revisions ORDER BY number DESC")?;
        latest.query_row([], |row| Ok(Revision { number: row.get(0)?, token: row.get(1)? })).optional()
    }

    /// Whether adding the bugs changed since `revision` to an index of that time brings it up to date.
    pub fn follows(self, revision: Revision) -> Result<bool> {
        self.0
            .prepare_cached("SELECT 1 FROM revisions WHERE number = ? AND token = ?")?
            .exists([revision.number, revision.token])
    }

    pub fn count_changed_since(self, revision: i64) -> Result<u32> {
        self.0.query_row("SELECT count(*) FROM bugs WHERE revision > ?", [revision], |row| row.get(0))
    }

    /// Whole bugs, in the order of their first import. Revision 0 is before all.
    pub fn each_changed_since(
        self,
        revision: i64,
        mut visit: impl FnMut(Number, Bug) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut changed = self.0.prepare("SELECT number FROM bugs WHERE revision > ?")?;
        let mut numbers = changed.query_map([revision], |row| row.get(0))?.collect::<Result<Vec<_>>>()?;
        numbers.sort_unstable();
        numbers
            .into_iter()
            .try_for_each(|number| self.whole(number)?.map_or(Ok(()), |bug| visit(number, bug)))
    }

    /// A bug without its body and comments.
    pub fn heading(self, number: Number) -> Result<Option<Bug>> {
        Ok(self.headings("number = ?", [number])?.pop().map(|(_, bug)| bug))
    }

    pub fn whole(self, number: Number) -> Result<Option<Bug>> {
        self.heading(number)?.map(|bug| self.with_text(number, bug)).transpose()
    }

    /// The heading of the bug with this id, or else with this id in another case.
    pub fn find(self, id: &str) -> Result<Option<(Number, Bug)>> {
        let found = self.headings("id = ? COLLATE NOCASE", [id])?;
        Ok(found.into_iter().min_by_key(|(_, bug)| bug.id != id))
    }

    pub fn titled(self, title: &str) -> Result<Vec<(Number, Bug)>> {
        self.headings("title = ? COLLATE NOCASE ORDER BY number", [title])
    }

    /// The bugs whose id ends in these digits, as `PROJ-12` and `rhbz#12` end in `12`.
    pub fn numbered(self, digits: &str) -> Result<Vec<Number>> {
        let mut ending = self.0.prepare_cached("SELECT number FROM bugs WHERE id GLOB '*[#-]' || ?")?;
        ending.query_map([digits], |row| row.get(0))?.collect()
    }

    pub fn duplicates_of(self, id: &str) -> Result<Vec<(Number, Bug)>> {
        self.headings("duplicate_of = ? ORDER BY number", [id])
    }

    pub fn with_text(self, number: Number, heading: Bug) -> Result<Bug> {
        let mut body = self.0.prepare_cached("SELECT body FROM bugs WHERE number = ?")?;
        let mut comments =
            self.0.prepare_cached("SELECT text FROM comments WHERE bug = ? ORDER BY position")?;
        Ok(Bug {
            body: body.query_row([number], |row| row.get(0))?,
            comments: comments.query_map([number], |row| row.get(0))?.collect::<Result<_>>()?,
            ..heading
        })
    }

    fn headings(self, condition: &str, values: impl Params) -> Result<Vec<(Number, Bug)>> {
        self.0
            .prepare_cached(&format!("SELECT {COLUMNS} FROM bugs WHERE {condition}"))?
            .query_map(values, |row| Ok((row.get(0)?, heading(row)?)))?
            .collect()
    }
}

fn time(row: &Row, column: usize) -> Result<Option<Timestamp>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|text| text.parse().ok()))
}

fn heading(row: &Row) -> Result<Bug> {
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
        fix_versions: serde_json::from_str(row.get_ref(11)?.as_str()?).unwrap_or_default(),
        url: row.get(12)?,
        ..Bug::default()
    })
}
