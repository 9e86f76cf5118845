//! One connection to PostgreSQL.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use postgres::fallible_iterator::FallibleIterator;
use postgres::types::{ToSql, Type};
use postgres::{Client, SimpleQueryMessage, Statement};

use super::url::Url;
use super::{Slots, errors};
use crate::connection::{self, Connection, Fault, Transaction, lock_timeout};
use crate::value::{FromValue, Params, Row, Value};

/// Every query is written to follow indexes. Left to its statistics, which lag behind an import, the planner
/// would read whole tables.
const SETTINGS: &str = "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; \
                        SET join_collapse_limit = 1; SET jit = off; SET bugsig.session = 'used'";
/// Writers take turns, as in SQLite. The number spells `bugsig`.
const BEGIN_WRITING: &str =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(108256386312551)";
const PING_TIMEOUT: Duration = Duration::from_secs(5);
const CACHED_STATEMENTS: usize = 256;

pub struct Session {
    client: Client,
    statements: HashMap<String, Statement>,
    pub is_in_transaction: bool,
}

impl Session {
    pub fn open(url: &Url) -> Result<Self, Fault> {
        let mut client = url.config.connect(url.tls.connector()?).map_err(errors::while_connecting)?;
        // A session of its own starts without the mark that is set below.
        let marks = client.simple_query("SELECT 1 WHERE current_setting('bugsig.session', true) = 'used'")?;
        if marks.iter().any(|message| matches!(message, SimpleQueryMessage::Row(_))) {
            return Err(Fault::new("it gave this client another's session", errors::POOLER));
        }
        // A timeout of 0 would mean none.
        let milliseconds = lock_timeout()?.as_millis().max(1);
        client.batch_execute(&format!("{SETTINGS}; SET lock_timeout = {milliseconds}"))?;
        Ok(Self { client, statements: HashMap::new(), is_in_transaction: false })
    }

    /// False if the database was restarted since it was last used.
    pub fn is_usable(&mut self) -> bool {
        self.client.is_valid(PING_TIMEOUT).is_ok()
    }

    fn prepared(&mut self, sql: &str) -> Result<Statement, Fault> {
        if let Some(statement) = self.statements.get(sql) {
            return Ok(statement.clone());
        }
        if self.statements.len() == CACHED_STATEMENTS {
            self.statements.clear();
        }
        // No query has a `?` in a literal, since all text from outside is bound.
        let statement = self.client.prepare(&sql.replace('?', "$"))?;
        self.statements.insert(sql.to_owned(), statement.clone());
        Ok(statement)
    }
}

/// It holds a slot of the pool until it is dropped.
pub struct Postgres(pub(super) RefCell<r2d2::PooledConnection<Slots>>);

impl Postgres {
    fn with<T>(&self, body: impl FnOnce(&mut Session) -> Result<T, Fault>) -> Result<T, Fault> {
        match &mut **self.0.borrow_mut() {
            Some(session) => body(session),
            None => Err(Fault::new("it is not connected", connection::UNCHANGED)),
        }
    }

    fn script(&self, sql: &str) -> Result<(), Fault> {
        self.with(|session| Ok(session.client.batch_execute(sql)?))
    }

    fn number(&self, sql: &str) -> Result<i64, Fault> {
        let mut number = 0;
        self.query(sql, &[], &mut |row| row.get(0).map(|own| number = own))?;
        Ok(number)
    }
}

impl Connection for Postgres {
    fn query(
        &self,
        sql: &str,
        values: Params,
        visit: &mut dyn FnMut(&Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.with(|session| {
            let statement = session.prepared(sql)?;
            let mut rows = session.client.query_raw(&statement, bound(&statement, values)?)?;
            while let Some(row) = rows.next()? {
                let values = (0..row.len()).map(|column| value_of(&row, column));
                visit(&Row(values.collect::<Result<_, _>>()?))?;
            }
            Ok(())
        })
    }

    fn execute(&self, sql: &str, values: Params) -> Result<usize, Fault> {
        self.with(|session| {
            let statement = session.prepared(sql)?;
            let mut rows = session.client.query_raw(&statement, bound(&statement, values)?)?;
            while rows.next()?.is_some() {}
            Ok(rows.rows_affected().unwrap_or_default() as usize)
        })
    }

    fn step(&self, step: Transaction) -> Result<(), Fault> {
        let sql = match step {
            Transaction::BeginReading => "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
            Transaction::BeginWriting => BEGIN_WRITING,
            // After an error, COMMIT alone would roll back and report success.
            Transaction::Commit => "SELECT 1; COMMIT",
            Transaction::RollBack => "ROLLBACK",
        };
        self.with(|session| {
            session.is_in_transaction = true;
            session.client.batch_execute(sql)?;
            session.is_in_transaction = matches!(step, Transaction::BeginReading | Transaction::BeginWriting);
            Ok(())
        })
    }

    fn version(&self) -> Result<usize, Fault> {
        let tables = "SELECT count(*) FROM pg_class \
                      WHERE relname = 'bugsig_version' AND pg_table_is_visible(oid)";
        if self.number(tables)? == 0 {
            return Ok(0);
        }
        Ok(self.number("SELECT version FROM bugsig_version")? as usize)
    }

    fn set_version(&self, version: usize) -> Result<(), Fault> {
        self.script(&format!(
            "CREATE TABLE IF NOT EXISTS bugsig_version (version BIGINT NOT NULL); \
             DELETE FROM bugsig_version; INSERT INTO bugsig_version VALUES ({version})"
        ))
    }

    /// The planner's statistics hold samples of titles.
    fn rewrite(&self) -> Result<(), Fault> {
        self.script("VACUUM (FULL, ANALYZE) bugs, comments, bug_vectors, run_reports")
    }

    fn run_migration(&self, script: &str) -> Result<(), Fault> {
        let mut script = script.to_owned();
        for (sqlite, postgres) in WORDS_OF_MIGRATIONS {
            script = script.replace(sqlite, postgres);
        }
        self.script(&script)
    }

    fn last_number(&self, table: &str, column: &str) -> Result<i64, Fault> {
        self.number(&format!(
            "SELECT CASE WHEN is_called THEN last_value ELSE last_value - 1 END FROM {table}_{column}_seq"
        ))
    }

    fn set_last_number(&self, table: &str, column: &str, number: i64) -> Result<(), Fault> {
        self.script(&format!("ALTER TABLE {table} ALTER {column} RESTART WITH {}", number + 1))
    }

    fn release_space(&self) -> Result<(), Fault> {
        self.script("VACUUM runs, run_reports, run_failures, run_texts, marks, totals")
    }

    /// The vacuum lets a query be answered from an index alone.
    fn update_statistics(&self) -> Result<(), Fault> {
        self.script("VACUUM (ANALYZE, SKIP_LOCKED) runs, run_bugs, run_failures, run_matches, marks, totals")
    }
}

type Bound = Box<dyn ToSql + Sync>;

/// Each value, as the type that the database expects in its place.
fn bound(statement: &Statement, values: Params) -> Result<Vec<Bound>, Fault> {
    let mut all = Vec::new();
    for (index, (expected, value)) in statement.params().iter().zip(values).enumerate() {
        let mismatch = || Fault::new(format!("value {} is no {expected}", index + 1), connection::UNCHANGED);
        all.push(converted(value.to_value(), expected).ok_or_else(mismatch)?);
    }
    Ok(all)
}

fn converted(value: Value, expected: &Type) -> Option<Bound> {
    Some(match (expected.clone(), value) {
        (Type::BOOL, value) => Box::new(Option::<bool>::from_value(&value)?),
        (Type::INT8, value) => Box::new(Option::<i64>::from_value(&value)?),
        (Type::FLOAT8, value) => Box::new(Option::<f64>::from_value(&value)?),
        (Type::BYTEA, Value::Bytes(bytes)) => Box::new(bytes.into_owned()),
        // A damaged report in SQLite may be text.
        (Type::BYTEA, Value::Text(text)) => Box::new(text.as_bytes().to_owned()),
        // PostgreSQL's text cannot hold a NUL.
        (_, value) => {
            Box::new(Option::<&str>::from_value(&value)?.map(|text| text.replace('\0', "\u{fffd}")))
        }
    })
}

fn value_of(row: &postgres::Row, column: usize) -> Result<Value<'_>, postgres::Error> {
    let value = match *row.columns()[column].type_() {
        Type::BOOL => row.try_get::<_, Option<bool>>(column)?.map(|truth| Value::Integer(truth.into())),
        Type::INT4 => row.try_get::<_, Option<i32>>(column)?.map(|number| Value::Integer(number.into())),
        Type::INT8 => row.try_get::<_, Option<i64>>(column)?.map(Value::Integer),
        Type::FLOAT8 => row.try_get::<_, Option<f64>>(column)?.map(Value::Real),
        Type::BYTEA => row.try_get::<_, Option<&[u8]>>(column)?.map(|bytes| Value::Bytes(bytes.into())),
        _ => row.try_get::<_, Option<&str>>(column)?.map(|text| Value::Text(text.into())),
    };
    Ok(value.unwrap_or(Value::Null))
}

/// SQLite's spelling, and what PostgreSQL gets instead.
const WORDS_OF_MIGRATIONS: [(&str, &str); 7] = [
    (" AUTOINCREMENT", " GENERATED BY DEFAULT AS IDENTITY"),
    (" INTEGER", " BIGINT"),
    (" COLLATE NOCASE", ""),
    // Text then sorts by its bytes, and `lower` knows only ASCII, as in SQLite.
    (" TEXT", " TEXT COLLATE \"C\""),
    (" STRICT,", ""),
    (" STRICT", ""),
    (" WITHOUT ROWID", ""),
];
