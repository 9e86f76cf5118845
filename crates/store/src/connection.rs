//! All that differs between SQLite and PostgreSQL. The rest of the store is written once, for both.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bugsig_core::{Error, units};

use super::value::{Params, Row};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
const BRIEF_LOCK_TIMEOUT: Duration = Duration::from_secs(3);
/// Both databases count their wait in 31 bits of milliseconds.
const LONGEST_LOCK_TIMEOUT: Duration = Duration::from_secs(86_400);

static WAITS_BRIEFLY: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub enum Transaction {
    /// Starts a transaction that sees the database as of one moment.
    BeginReading,
    /// Waits until no other transaction writes.
    BeginWriting,
    Commit,
    RollBack,
}

/// SQL comes in SQLite's spelling, with `?1` for a value.
pub trait Connection: Send {
    /// `visit` must not use the connection.
    fn query(
        &self,
        sql: &str,
        values: Params,
        visit: &mut dyn FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault>;

    /// Returns how many rows it changed.
    fn execute(&self, sql: &str, values: Params) -> Result<usize, Fault>;

    fn step(&self, step: Transaction) -> Result<(), Fault>;

    /// That of the tables, and 0 if there are none.
    fn version(&self) -> Result<usize, Fault>;

    fn set_version(&self, version: usize) -> Result<(), Fault>;

    fn run_migration(&self, script: &str) -> Result<(), Fault>;

    /// The highest number that a table has ever given to a row.
    fn last_number(&self, table: &str, column: &str) -> Result<i64, Fault>;

    fn set_last_number(&self, table: &str, column: &str, number: i64) -> Result<(), Fault>;

    /// Makes the room of removed rows usable again. It cannot be part of a transaction.
    fn release_space(&self) -> Result<(), Fault>;

    /// As much of that as is quick, waits for no reader and needs little room itself.
    fn release_some_space(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Writes the bugs and the reports anew, since a removed row stays in the files until something overwrites
    /// it. It cannot be part of a transaction.
    fn rewrite(&self) -> Result<(), Fault>;

    /// Has the planner learn of many new rows. It cannot be part of a transaction.
    fn update_statistics(&self) -> Result<(), Fault> {
        Ok(())
    }
}

/// For a process that has clients waiting, and had better tell them of a lock than sit it out.
pub fn wait_briefly_for_locks() {
    WAITS_BRIEFLY.store(true, Ordering::Relaxed);
}

pub fn lock_timeout() -> Result<Duration, Fault> {
    match std::env::var("BUGSIG_LOCK_TIMEOUT") {
        Ok(text) if !text.trim().is_empty() => match units::duration(&text) {
            Ok(timeout) => Ok(timeout.min(LONGEST_LOCK_TIMEOUT)),
            Err(advice) => Err(Fault(format!("BUGSIG_LOCK_TIMEOUT is `{text}`; {advice}"))),
        },
        _ if WAITS_BRIEFLY.load(Ordering::Relaxed) => Ok(BRIEF_LOCK_TIMEOUT),
        _ => Ok(LOCK_TIMEOUT),
    }
}

/// This and the next three are remedies that both databases give with a [`Fault`].
pub const LOCKED: &str = "another process is writing; try again, or raise BUGSIG_LOCK_TIMEOUT";
pub const FULL: &str = "check that the disk has room; what was stored before is intact";
pub const DAMAGED: &str = "it is damaged; restore it from a backup, or move it away to start again";
pub const UNCHANGED: &str = "nothing was changed";
/// The ends of those remedies that hold only for work that is one transaction.
const ASSURANCES: [&str; 2] = ["what was stored before is intact", UNCHANGED];

/// The store adds the database's address, and makes an [`Error`](bugsig_core::Error) of it.
#[derive(Debug)]
pub struct Fault(pub String);

impl Fault {
    pub fn new(cause: impl Display, remedy: &str) -> Self {
        Self(format!("{cause}; {remedy}"))
    }

    pub fn unexpected_value(column: usize) -> Self {
        Self::new(format!("column {column} of a row holds a value that bugsig never stores"), DAMAGED)
    }
}

/// The error of work that had already stored some of its steps. `done` says which, as in "removing 2 runs".
pub fn stopped_after(done: &str, error: Error) -> Error {
    let Error::Store { path, message } = error else { return error };
    let cause = match message.rsplit_once("; ") {
        Some((cause, end)) if ASSURANCES.contains(&end) => cause,
        _ => &message,
    };
    Error::Store { path, message: format!("stopped after {done}: {cause}; the same command does the rest") }
}
