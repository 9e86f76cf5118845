//! SQLite: one file in a folder.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{ErrorCode, MAIN_DB, OpenFlags, Statement};

use super::connection::{self, Connection, Fault, Transaction, lock_timeout};
use super::migrations::LATEST;
use super::value::{Params, Row, Value};

pub const FILE_NAME: &str = "bugsig.sqlite";
/// `LIKE` then means what it does in PostgreSQL.
const SETTINGS: &str = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; \
                        PRAGMA journal_size_limit = 67108864; PRAGMA case_sensitive_like = ON";
const INCREMENTAL_VACUUM: u32 = 2;
const FEWEST_PAGES_PER_STEP: u32 = 32;
const MOST_PAGES_PER_STEP: u32 = 4096;
const CACHED_STATEMENTS: usize = 128;

pub struct Sqlite {
    connection: rusqlite::Connection,
    /// Whether it stands in for a file that cannot be written.
    is_copy: bool,
}

impl Sqlite {
    pub fn create(folder: &Path) -> Result<Self, Fault> {
        std::fs::create_dir_all(folder).map_err(|error| {
            Fault::new(format!("cannot create the folder ({error})"), "choose another with --db")
        })?;
        Self::connect_patiently(folder, OpenFlags::default())
    }

    pub fn open(folder: &Path) -> Result<Option<Self>, Fault> {
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE);
        match std::fs::metadata(folder.join(FILE_NAME)) {
            Ok(_) => Self::connect_patiently(folder, flags).map(Some),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Fault::new(format!("cannot open it ({error})"), "--db names a folder")),
        }
    }

    pub fn in_memory() -> Result<Self, Fault> {
        Ok(Self::new(rusqlite::Connection::open_in_memory()?, false)?)
    }

    fn new(connection: rusqlite::Connection, is_copy: bool) -> rusqlite::Result<Self> {
        connection.execute_batch(SETTINGS)?;
        // Otherwise some statements are prepared again for each new value.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self { connection, is_copy })
    }

    /// Switching a new file to WAL fails at once, without waiting, while another process does the same.
    fn connect_patiently(folder: &Path, flags: OpenFlags) -> Result<Self, Fault> {
        let timeout = lock_timeout()?;
        let started = Instant::now();
        loop {
            match open_file(folder, flags, timeout).and_then(Self::prepared) {
                Err(error) if is_busy(&error) && started.elapsed() < timeout => {
                    std::thread::sleep(Duration::from_millis(20));
                }
                result => return Ok(result?),
            }
        }
    }

    /// An older database that cannot be written is upgraded in a copy in memory.
    fn prepared(file: rusqlite::Connection) -> rusqlite::Result<Self> {
        if version(&file)? >= LATEST {
            return Self::new(file, false);
        }
        if file.is_readonly(MAIN_DB)? {
            return Self::new(copy_in_memory(&file)?, true);
        }
        // The first takes effect only in a new file. It lets `prune` give pages back without rewriting the rest.
        file.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
        file.pragma_update(None, "journal_mode", "WAL")?;
        Self::new(file, false)
    }

    fn setting(&self, name: &str) -> rusqlite::Result<u32> {
        self.connection.pragma_query_value(None, name, |row| row.get(0))
    }

    /// Moves the log into the file.
    fn checkpoint(&self, mode: &str) -> rusqlite::Result<()> {
        self.connection.pragma(None, "wal_checkpoint", mode, |_| Ok(()))
    }
}

/// Moves a database that is closed, and has nothing in its log, to a folder that has none.
pub fn move_file(from: &Path, to: &Path) -> std::io::Result<()> {
    // The log of a database that was deleted would be applied to this one.
    match std::fs::remove_file(to.join(format!("{FILE_NAME}-wal"))) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    Ok(tempfile::TempPath::try_from_path(from.join(FILE_NAME))?.persist_noclobber(to.join(FILE_NAME))?)
}

fn open_file(folder: &Path, flags: OpenFlags, timeout: Duration) -> rusqlite::Result<rusqlite::Connection> {
    let path = std::path::absolute(folder.join(FILE_NAME)).unwrap_or_else(|_| folder.join(FILE_NAME));
    let connection = rusqlite::Connection::open_with_flags(&path, flags)?;
    connection.busy_timeout(timeout)?;
    let Err(error) = version(&connection) else { return Ok(connection) };

    // WAL needs side files even to read. Where none can be made, nobody is writing either.
    let is_read_only = matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen));
    let has_log = folder.join(format!("{FILE_NAME}-wal")).exists();
    match url::Url::from_file_path(&path) {
        Ok(url) if is_read_only && !has_log => {
            rusqlite::Connection::open_with_flags(format!("{url}?immutable=1"), flags)
        }
        _ => Err(error),
    }
}

fn copy_in_memory(original: &rusqlite::Connection) -> rusqlite::Result<rusqlite::Connection> {
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let address = format!("file:/copy-{}?vfs=memdb", COPIES.fetch_add(1, Ordering::Relaxed));
    let copy = rusqlite::Connection::open(&address)?;
    original.execute("VACUUM INTO ?1", [&address])?;
    Ok(copy)
}

fn version(connection: &rusqlite::Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|n| n as usize)
}

fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

impl Connection for Sqlite {
    fn query(
        &self,
        sql: &str,
        values: Params,
        visit: &mut dyn FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut statement = self.connection.prepare_cached(sql)?;
        bind(&mut statement, values)?;
        let columns = statement.column_count();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            let values = (0..columns).map(|column| row.get_ref(column).map(value_of));
            visit(&Row(values.collect::<Result<_, _>>()?))?;
        }
        Ok(())
    }

    fn execute(&self, sql: &str, values: Params) -> Result<usize, Fault> {
        let mut statement = self.connection.prepare_cached(sql)?;
        bind(&mut statement, values)?;
        Ok(statement.raw_execute()?)
    }

    fn step(&self, step: Transaction) -> Result<(), Fault> {
        Ok(self.connection.execute_batch(match step {
            Transaction::BeginReading => "BEGIN",
            // 32 MB, so that a long import does not write each page of an index again and again.
            Transaction::BeginWriting => "PRAGMA cache_size = -32768; BEGIN IMMEDIATE",
            Transaction::Commit => "COMMIT",
            Transaction::RollBack => "ROLLBACK",
        })?)
    }

    fn version(&self) -> Result<usize, Fault> {
        Ok(version(&self.connection)?)
    }

    fn set_version(&self, version: usize) -> Result<(), Fault> {
        self.connection.pragma_update(None, "user_version", version as u32)?;
        // What was written to a copy from now on would be lost.
        Ok(self.connection.pragma_update(None, "query_only", self.is_copy)?)
    }

    fn rewrite(&self) -> Result<(), Fault> {
        self.connection.execute_batch("VACUUM")?;
        Ok(self.checkpoint("TRUNCATE")?)
    }

    fn run_migration(&self, script: &str) -> Result<(), Fault> {
        Ok(self.connection.execute_batch(script)?)
    }

    fn last_number(&self, table: &str, _: &str) -> Result<i64, Fault> {
        let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?1";
        Ok(self.connection.query_row(sql, [table], |row| row.get(0))?)
    }

    fn set_last_number(&self, table: &str, _: &str, number: i64) -> Result<(), Fault> {
        self.connection.execute("DELETE FROM sqlite_sequence WHERE name = ?1", [table])?;
        self.connection.execute("INSERT INTO sqlite_sequence VALUES (?1, ?2)", (table, number))?;
        Ok(())
    }

    fn release_space(&self) -> Result<(), Fault> {
        self.release_some_space()?;
        if self.setting("auto_vacuum")? != INCREMENTAL_VACUUM {
            // A file from 0.1 must be written anew, once.
            self.connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")?;
        }
        Ok(self.checkpoint("TRUNCATE")?)
    }

    /// A page is freed by moving the file's last one into its place, through the log. The file shrinks only at a
    /// checkpoint, so the first steps are small, and they grow with the room that they have made.
    fn release_some_space(&self) -> Result<(), Fault> {
        self.checkpoint("PASSIVE")?;
        if self.setting("auto_vacuum")? != INCREMENTAL_VACUUM {
            return Ok(());
        }
        let free = self.setting("freelist_count")?;
        let mut released = 0;
        while released < free {
            let pages = (released / 4).clamp(FEWEST_PAGES_PER_STEP, MOST_PAGES_PER_STEP);
            // It frees one page for each row that is read.
            self.connection.pragma(None, "incremental_vacuum", pages, |_| Ok(()))?;
            self.checkpoint("PASSIVE")?;
            released += pages;
        }
        Ok(())
    }
}

fn bind(statement: &mut Statement, values: Params) -> rusqlite::Result<()> {
    for (index, value) in values.iter().enumerate() {
        let value = value.to_value();
        let borrowed = match &value {
            Value::Null => ValueRef::Null,
            Value::Integer(number) => ValueRef::Integer(*number),
            Value::Real(number) => ValueRef::Real(*number),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Bytes(bytes) => ValueRef::Blob(bytes),
        };
        statement.raw_bind_parameter(index + 1, ToSqlOutput::Borrowed(borrowed))?;
    }
    Ok(())
}

fn value_of(stored: ValueRef<'_>) -> Value<'_> {
    match stored {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text)),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.into()),
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let remedy = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => connection::LOCKED,
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => connection::FULL,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "make the folder writable, or choose another with --db"
            }
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => connection::DAMAGED,
            _ => connection::UNCHANGED,
        };
        Self::new(error, remedy)
    }
}
