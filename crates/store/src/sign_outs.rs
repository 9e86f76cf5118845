//! The sign-ins of browsers that were ended before they expired.

use bugsig_core::Error;
use jiff::Timestamp;

use super::Store;
use super::value::params;

impl Store {
    /// A sign-in is known by the moment at which it expires.
    pub fn add_sign_out(&self, expiry: Timestamp) -> Result<(), Error> {
        self.atomically(|| {
            self.execute(
                "DELETE FROM sign_outs WHERE expiry < ?1",
                params![Timestamp::now().as_microsecond()],
            )?;
            let sql = "INSERT INTO sign_outs VALUES (?1) ON CONFLICT DO NOTHING";
            self.execute(sql, params![expiry.as_microsecond()]).map(drop)
        })
    }

    pub fn has_sign_out(&self, expiry: Timestamp) -> Result<bool, Error> {
        self.exists("SELECT 1 FROM sign_outs WHERE expiry = ?1", params![expiry.as_microsecond()])
    }
}
