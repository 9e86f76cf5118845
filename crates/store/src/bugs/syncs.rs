//! What each sync asks for, and how far it has come.

use bugsig_core::Error;
use bugsig_core::model::bug::{Position, Record, Subscription};
use jiff::Timestamp;

use super::writer::{Changes, Writer};
use crate::Store;
use crate::connection::Fault;
use crate::value::{Row, params};

const IS_SAME: &str = "tracker = ?1 AND url = ?2 AND query = ?3";

/// The last change of an entry that a sync has dealt with.
#[derive(Clone, Copy)]
pub struct Seen {
    pub updated: Timestamp,
    /// False if it was read so soon that another change could have the same time.
    pub is_settled: bool,
}

/// An entry of a tracker's list, as a sync has read it.
pub struct FetchedEntry {
    pub id: String,
    pub seen: Seen,
    /// `None` for what is no bug, such as a pull request.
    pub record: Option<Record>,
}

impl Store {
    pub fn subscriptions(&self) -> Result<Vec<Subscription>, Error> {
        let sql = "SELECT tracker, url, query, include_private, token_mark FROM syncs ORDER BY number";
        self.select(sql, params![], subscription)
    }

    /// The sync's number and position. One that may now see more, or less, than it did starts from nothing.
    pub fn resume_sync(&self, sync: &Subscription) -> Result<Option<(i64, Position)>, Error> {
        let select = format!(
            "SELECT number, position FROM syncs WHERE {IS_SAME} AND include_private = ?4 \
             AND (token_mark IS NOT NULL OR NOT ?5)"
        );
        let sees_more = sync.include_private && sync.token_mark.is_some();
        let values = params![sync.tracker, sync.url, sync.query, sync.include_private, sees_more];
        let found: Option<(i64, String)> =
            self.select_first(&select, values, |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(found.map(|(number, position)| (number, serde_json::from_str(&position).unwrap_or_default())))
    }

    /// Stores what was fetched together with the position, and returns the sync's number. Without a
    /// `number`, whatever was known of the same query is forgotten.
    pub fn save_sync(
        &mut self,
        number: Option<i64>,
        sync: &Subscription,
        position: &Position,
        fetched: &[FetchedEntry],
    ) -> Result<(i64, Changes), Error> {
        self.atomically(|| {
            let number = self.save_position(number, sync, position)?;
            let mut writer = Writer::new(self);
            let note = "INSERT INTO synced VALUES (?1, ?2, ?3, ?4) \
                        ON CONFLICT (sync, id) DO UPDATE SET updated = excluded.updated, is_settled = excluded.is_settled";
            for FetchedEntry { id, seen, record } in fetched {
                if let Some(record) = record {
                    writer.put(record.clone())?;
                }
                self.execute(note, params![number, id, seen.updated.to_string(), seen.is_settled])?;
            }
            Ok((number, writer.finish()?))
        })
    }

    /// False if there was no such sync. Its bugs stay.
    pub fn forget_sync(&self, sync: &Subscription) -> Result<bool, Error> {
        let delete = format!("DELETE FROM syncs WHERE {IS_SAME}");
        Ok(self.execute(&delete, params![sync.tracker, sync.url, sync.query])? > 0)
    }

    pub fn seen_by_sync(&self, sync: i64, id: &str) -> Result<Option<Seen>, Error> {
        let sql = "SELECT updated, is_settled FROM synced WHERE sync = ?1 AND id = ?2";
        Ok(self.select_first(sql, params![sync, id], seen)?.flatten())
    }

    fn save_position(
        &self,
        number: Option<i64>,
        sync: &Subscription,
        position: &Position,
    ) -> Result<i64, Error> {
        let Subscription { tracker, url, query, include_private, token_mark } = sync;
        let position = serde_json::json!(position).to_string();
        if let Some(number) = number {
            let update =
                "UPDATE syncs SET token_mark = coalesce(?2, token_mark), position = ?3 WHERE number = ?1";
            if self.execute(update, params![number, token_mark, position])? > 0 {
                return Ok(number);
            }
        }
        self.forget_sync(sync)?;
        let insert = "INSERT INTO syncs (tracker, url, query, include_private, token_mark, position) \
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6) RETURNING number";
        self.select_number(insert, params![tracker, url, query, include_private, token_mark, position])
    }
}

fn subscription(row: &Row) -> Result<Subscription, Fault> {
    Ok(Subscription {
        tracker: row.get(0)?,
        url: row.get(1)?,
        query: row.get(2)?,
        include_private: row.get(3)?,
        token_mark: row.get(4)?,
    })
}

fn seen(row: &Row) -> Result<Option<Seen>, Fault> {
    let is_settled = row.get(1)?;
    Ok(super::time(row, 0)?.map(|updated| Seen { updated, is_settled }))
}
