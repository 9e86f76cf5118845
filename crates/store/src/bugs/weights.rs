//! The ranking's weights that `bugs tune` has learned, and the threshold from which a scan lists a bug.

use std::collections::HashMap;

use bugsig_core::Error;

use crate::Store;
use crate::value::{owned, params};

pub struct Threshold {
    pub confidence: f64,
    /// How many were stored when it was measured.
    pub bugs: i64,
}

impl Store {
    pub fn listing_threshold(&self) -> Result<Option<Threshold>, Error> {
        self.select_first("SELECT confidence, bugs FROM listing_threshold", params![], |row| {
            Ok(Threshold { confidence: row.get(0)?, bugs: row.get(1)? })
        })
    }

    pub fn save_listing_threshold(&self, Threshold { confidence, bugs }: Threshold) -> Result<(), Error> {
        self.atomically(|| {
            self.execute("DELETE FROM listing_threshold", params![])?;
            self.insert("listing_threshold", &[owned(params![confidence, bugs])], "")
        })
    }

    /// By the feature's name. Empty if none were learned for this kind of query.
    pub fn ranking_weights(&self, kind: &str) -> Result<HashMap<String, f64>, Error> {
        let select = "SELECT feature, weight FROM ranking_weights WHERE kind = ?1";
        Ok(self.select(select, params![kind], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }

    pub fn save_ranking_weights(&self, kind: &str, weights: &[(&str, f64)]) -> Result<(), Error> {
        let rows: Vec<_> =
            weights.iter().map(|(feature, weight)| owned(params![kind, feature, weight])).collect();
        self.atomically(|| {
            self.execute("DELETE FROM ranking_weights WHERE kind = ?1", params![kind])?;
            self.insert("ranking_weights", &rows, "")
        })
    }

    /// False if there were none.
    pub fn forget_ranking_weights(&self) -> Result<bool, Error> {
        Ok(self.execute("DELETE FROM ranking_weights", params![])? > 0)
    }
}
