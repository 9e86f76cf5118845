//! What each sync asks for, and how far it has come.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::model::bug::{Position, Subscription};

const IS_SAME: &str = "tracker = ?1 AND url = ?2 AND query = ?3";

/// The last change of an entry that a sync has dealt with.
#[derive(Clone, Copy)]
pub struct Seen {
    pub updated: Timestamp,
    /// False if it was read so soon that another change could have the same time.
    pub is_settled: bool,
}

pub struct Syncs<'a>(pub &'a Connection);

impl Syncs<'_> {
    pub fn all(&self) -> Result<Vec<Subscription>> {
        self.0
            .prepare("SELECT tracker, url, query, include_private, token_mark FROM syncs ORDER BY number")?
            .query_map([], |row| {
                Ok(Subscription {
                    tracker: row.get(0)?,
                    url: row.get(1)?,
                    query: row.get(2)?,
                    include_private: row.get(3)?,
                    token_mark: row.get(4)?,
                })
            })?
            .collect()
    }

    /// A sync that may now see more, or less, than it did starts again from nothing.
    pub fn resume(&self, sync: &Subscription) -> Result<Option<(i64, Position)>> {
        self.0
            .query_row(
                &format!(
                    "SELECT number, position FROM syncs WHERE {IS_SAME} AND include_private = ?4 \
                     AND (token_mark IS NOT NULL OR ?5 IS NULL OR NOT ?4)"
                ),
                params![sync.tracker, sync.url, sync.query, sync.include_private, sync.token_mark],
                |row| Ok((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?).unwrap_or_default())),
            )
            .optional()
    }

    /// Returns the sync's number. Without one, whatever was known of the same query is forgotten.
    pub fn save(&self, number: Option<i64>, sync: &Subscription, position: &Position) -> Result<i64> {
        self.0.execute(
            &format!("DELETE FROM syncs WHERE {IS_SAME} AND number IS NOT ?4"),
            params![sync.tracker, sync.url, sync.query, number],
        )?;
        let position = serde_json::json!(position).to_string();
        self.0.query_row(
            "INSERT INTO syncs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) \
             ON CONFLICT DO UPDATE SET token_mark = coalesce(?6, token_mark), position = ?7 RETURNING number",
            params![
                number,
                sync.tracker,
                sync.url,
                sync.query,
                sync.include_private,
                sync.token_mark,
                position
            ],
            |row| row.get(0),
        )
    }

    /// False if there was no such sync. Its bugs stay.
    pub fn forget(&self, sync: &Subscription) -> Result<bool> {
        let sql = format!("DELETE FROM syncs WHERE {IS_SAME}");
        Ok(self.0.execute(&sql, [&sync.tracker, &sync.url, &sync.query])? > 0)
    }

    pub fn seen(&self, sync: i64, id: &str) -> Result<Option<Seen>> {
        let found = self
            .0
            .prepare_cached("SELECT updated, is_settled FROM synced WHERE sync = ? AND id = ?")?
            .query_row(params![sync, id], |row| Ok((super::time(row, 0)?, row.get(1)?)))
            .optional()?;
        Ok(found.and_then(|(updated, is_settled)| Some(Seen { updated: updated?, is_settled })))
    }

    pub fn note(&self, sync: i64, id: &str, seen: Seen) -> Result<()> {
        self.0
            .prepare_cached("INSERT OR REPLACE INTO synced VALUES (?, ?, ?, ?)")?
            .execute(params![sync, id, seen.updated.to_string(), seen.is_settled])
            .map(drop)
    }
}
