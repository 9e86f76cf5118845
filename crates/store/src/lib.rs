//! The database: the truth for bugs and recorded runs. All SQL is in this crate, and no handle leaves it.
//!
//! Queries and migrations are written once, in the SQL that SQLite and PostgreSQL share.

mod address;
pub mod bugs;
mod connection;
mod copy;
mod filings;
pub mod history;
mod ledger;
mod migrations;
mod notices;
#[cfg(feature = "postgres")]
mod postgres;
mod sign_outs;
mod signatures;
mod sql;
mod sqlite;
mod upgrade;
mod value;

use std::cell::{Cell, RefCell};
use std::path::Path;

pub use address::Address;
use bugsig_core::Error;
use connection::{Connection, Fault, Transaction};
pub use connection::{stopped_after, wait_briefly_for_locks};
pub use copy::Copied;
pub use filings::{Filing, FilingKey};
use ledger::Ledger;
pub use notices::StoredNotice;
pub use signatures::StoredLabel;

pub struct Store {
    connection: Box<dyn Connection>,
    address: Address,
    is_in_transaction: Cell<bool>,
    /// What this transaction has yet to add to the kept totals.
    ledger: RefCell<Ledger>,
}

impl Store {
    /// Opens the database, and creates it if there is none.
    pub fn create(address: &Address) -> Result<Self, Error> {
        Self::connect(address)?.upgraded()
    }

    /// Opens the database if there is one. It creates nothing, and works in a read-only folder.
    pub fn open(address: &Address) -> Result<Option<Self>, Error> {
        let connection = address.open().map_err(|fault| address.error(fault))?;
        connection.map(|connection| Self::new(connection, address).upgraded()).transpose()
    }

    /// A database with nothing in it, to answer questions where there is none on disk.
    pub fn empty() -> Result<Self, Error> {
        let address = Address::new("");
        let connection = sqlite::Sqlite::in_memory().map_err(|fault| address.error(fault))?;
        Self::new(Box::new(connection), &address).upgraded()
    }

    /// It may have older tables, or none.
    fn connect(address: &Address) -> Result<Self, Error> {
        Ok(Self::new(address.create().map_err(|fault| address.error(fault))?, address))
    }

    fn upgraded(self) -> Result<Self, Error> {
        self.upgrade().map(|()| self)
    }

    fn new(connection: Box<dyn Connection>, address: &Address) -> Self {
        Self {
            connection,
            address: address.clone(),
            is_in_transaction: Cell::new(false),
            ledger: RefCell::default(),
        }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Where this machine keeps the full-text index.
    pub fn folder(&self) -> &Path {
        self.address.folder()
    }

    /// Every question that `body` asks of this store is answered as of one moment.
    pub fn snapshot<T>(&self, body: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.transact(Transaction::BeginReading, body)
    }

    /// Runs `body` as the only writer. All that it stores is on disk when this returns, or none of it.
    pub fn atomically<T>(&self, body: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.transact(Transaction::BeginWriting, body)
    }

    /// After many runs were stored at once. Until PostgreSQL gets round to this itself, pages take twice as long.
    pub fn finish_import(&self) {
        // The runs are stored, and a failure here costs only that time.
        let _ = self.connection.update_statistics();
    }

    /// Inside another transaction, `body` is part of that one.
    fn transact<T>(&self, begin: Transaction, body: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        if self.is_in_transaction.replace(true) {
            return body();
        }
        let result = self.explained(self.connection.step(begin)).and_then(|()| {
            let value = body()?;
            self.settle_totals()?;
            self.explained(self.connection.step(Transaction::Commit))?;
            Ok(value)
        });
        if result.is_err() {
            self.roll_back();
        }
        self.is_in_transaction.set(false);
        result
    }

    /// Every question from now until [`Self::roll_back`] is answered as of one moment.
    pub fn begin_snapshot(&self) -> Result<(), Error> {
        self.explained(self.connection.step(Transaction::BeginReading))?;
        self.is_in_transaction.set(true);
        Ok(())
    }

    pub fn roll_back(&self) {
        self.ledger.take();
        // If this fails, the database has ended the transaction itself.
        let _ = self.connection.step(Transaction::RollBack);
        self.is_in_transaction.set(false);
    }

    fn explained<T>(&self, result: Result<T, Fault>) -> Result<T, Error> {
        result.map_err(|fault| self.address.error(fault))
    }
}
