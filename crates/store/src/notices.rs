//! The notices that wait for a webhook, and what earlier ones have said.

use bugsig_core::Error;
use jiff::Timestamp;

use super::Store;
use super::sql::key;
use super::value::{Params, params};

pub struct StoredNotice {
    pub id: i64,
    pub json: String,
    /// How often a server has begun to send it.
    pub attempts: u64,
    /// No server may send it before this.
    pub due: Timestamp,
}

impl Store {
    pub fn add_notice(&self, topic: &str, json: &str, due: Timestamp) -> Result<(), Error> {
        let id = self.select_number("SELECT coalesce(max(id), 0) + 1 FROM notices", params![])?;
        self.execute("INSERT INTO notices VALUES (?1, ?2, ?3, 0, ?4)", params![id, topic, json, due])
            .map(drop)
    }

    pub fn first_notice(&self) -> Result<Option<StoredNotice>, Error> {
        self.notice("ORDER BY id", params![])
    }

    /// The latest of a topic that no server has begun to send.
    pub fn untried_notice(&self, topic: &str) -> Result<Option<StoredNotice>, Error> {
        self.notice("WHERE topic = ?1 AND attempts = 0 ORDER BY id DESC", params![topic])
    }

    fn notice(&self, choice: &str, values: Params) -> Result<Option<StoredNotice>, Error> {
        self.select_first(&format!("SELECT id, json, attempts, due FROM notices {choice}"), values, |row| {
            Ok(StoredNotice { id: row.get(0)?, json: row.get(1)?, attempts: row.get(2)?, due: row.get(3)? })
        })
    }

    pub fn update_notice(
        &self,
        StoredNotice { id, json, attempts, due }: &StoredNotice,
    ) -> Result<(), Error> {
        let sql = "UPDATE notices SET json = ?2, attempts = ?3, due = ?4 WHERE id = ?1";
        self.execute(sql, params![id, json, attempts, due]).map(drop)
    }

    pub fn remove_notice(&self, id: i64) -> Result<(), Error> {
        self.execute("DELETE FROM notices WHERE id = ?1", params![id]).map(drop)
    }

    pub fn remove_notices_due_before(&self, time: Timestamp) -> Result<(), Error> {
        self.execute("DELETE FROM notices WHERE due < ?1", params![time]).map(drop)
    }

    pub fn count_notices(&self) -> Result<i64, Error> {
        self.select_number("SELECT count(*) FROM notices", params![])
    }

    pub fn told(&self, subject: &str) -> Result<Option<String>, Error> {
        self.select_first("SELECT state FROM told WHERE subject = ?1", params![key(subject)], |row| {
            row.get(0)
        })
    }

    pub fn set_told(&self, subject: &str, state: &str) -> Result<(), Error> {
        let sql = "INSERT INTO told VALUES (?1, ?2) ON CONFLICT (subject) DO UPDATE SET state = ?2";
        self.execute(sql, params![key(subject), state]).map(drop)
    }
}
