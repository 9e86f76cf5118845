//! The bugs' vectors, and the model that made them.

use bugsig_core::Error;

use super::Number;
use crate::Store;
use crate::value::params;

#[derive(Clone, Debug, PartialEq)]
pub struct VectorModel {
    pub name: String,
    pub checksum: i64,
    /// Rises whenever vectors are added.
    pub revision: i64,
}

/// A bug that has no vector yet.
pub struct Unembedded {
    pub number: Number,
    revision: i64,
    pub title: String,
    pub body: String,
}

impl Store {
    /// `None` unless `bugs embed` was run.
    pub fn vector_model(&self) -> Result<Option<VectorModel>, Error> {
        self.select_first("SELECT name, checksum, revision FROM vector_model", params![], |row| {
            Ok(VectorModel { name: row.get(0)?, checksum: row.get(1)?, revision: row.get(2)? })
        })
    }

    /// False if the stored vectors are another model's. The same model may come under a new name.
    pub fn choose_vector_model(&self, name: &str, checksum: i64) -> Result<bool, Error> {
        self.atomically(|| {
            if self
                .execute("UPDATE vector_model SET name = ?1 WHERE checksum = ?2", params![name, checksum])?
                > 0
            {
                return Ok(true);
            }
            if self.exists("SELECT 1 FROM bug_vectors", params![])? {
                return Ok(false);
            }
            self.forget_vectors()?;
            self.execute("INSERT INTO vector_model VALUES (?1, ?2, 0)", params![name, checksum])?;
            Ok(true)
        })
    }

    /// False if there was no model.
    pub fn forget_vectors(&self) -> Result<bool, Error> {
        self.atomically(|| {
            self.execute("DELETE FROM bug_vectors", params![])?;
            Ok(self.execute("DELETE FROM vector_model", params![])? > 0)
        })
    }

    /// The last imported comes first.
    pub fn bugs_without_vector(&self) -> Result<Vec<Number>, Error> {
        let condition = "NOT EXISTS (SELECT 1 FROM bug_vectors WHERE bug = number) ORDER BY number DESC";
        self.bug_numbers(condition, params![])
    }

    pub fn unembedded(&self, number: Number) -> Result<Option<Unembedded>, Error> {
        self.select_first(
            "SELECT revision, title, body FROM bugs WHERE number = ?1",
            params![number],
            |row| Ok(Unembedded { number, revision: row.get(0)?, title: row.get(1)?, body: row.get(2)? }),
        )
    }

    /// Returns how many it stored. It leaves out those whose bug or model has changed meanwhile.
    pub fn save_vectors(&self, checksum: i64, vectors: &[(&Unembedded, Vec<u8>)]) -> Result<usize, Error> {
        self.atomically(|| {
            let raise = "UPDATE vector_model SET revision = revision + 1 WHERE checksum = ?1";
            if self.execute(raise, params![checksum])? == 0 {
                return Ok(0);
            }
            let insert = "INSERT INTO bug_vectors SELECT number, ?3 FROM bugs WHERE number = ?1 AND revision = ?2 \
                          ON CONFLICT DO NOTHING";
            let mut stored = 0;
            for (bug, vector) in vectors {
                stored += self.execute(insert, params![bug.number, bug.revision, vector])?;
            }
            Ok(stored)
        })
    }

    /// In the order of the bugs' numbers.
    pub fn each_vector(&self, mut visit: impl FnMut(Number, &[u8])) -> Result<(), Error> {
        self.each_row("SELECT bug, vector FROM bug_vectors ORDER BY bug", params![], |row| {
            visit(row.get(0)?, row.bytes(1));
            Ok(())
        })
    }
}
