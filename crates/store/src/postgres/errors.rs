//! The remedy for each thing that PostgreSQL reports.

use std::error::Error as _;

use postgres::error::SqlState;

use crate::connection::{self, Fault};

const DOWN: &str = "the database is down or out of reach; check that PostgreSQL runs at that address";
const LOST: &str = "the database went down or the connection broke; try again";
pub const POOLER: &str = "a pooler such as PgBouncer is sharing connections; set its `pool_mode` to `session`, and \
                          keep its `server_reset_query`";

impl From<postgres::Error> for Fault {
    fn from(error: postgres::Error) -> Self {
        explained(&error, if error.is_closed() || is_io(&error) { LOST } else { connection::UNCHANGED })
    }
}

pub fn while_connecting(error: postgres::Error) -> Fault {
    // The library tells its kinds of error apart only in words.
    let remedy = match error.to_string() {
        cause if cause.contains("TLS") => super::tls::SETTINGS,
        cause if cause.contains("authentication") => {
            "check `channel_binding` in the address, or PGCHANNELBINDING"
        }
        cause if cause.contains("configuration") => "give the password in the address, or in PGPASSWORD",
        _ => DOWN,
    };
    explained(&error, remedy)
}

fn is_io(error: &postgres::Error) -> bool {
    error.source().is_some_and(|source| source.is::<std::io::Error>())
}

fn explained(error: &postgres::Error, otherwise: &str) -> Fault {
    match (error.as_db_error(), error.source()) {
        (Some(reported), _) => Fault::new(reported.message(), remedy(reported.code()).unwrap_or(otherwise)),
        (None, Some(source)) => Fault::new(format!("{error}: {source}"), otherwise),
        (None, None) => Fault::new(error, otherwise),
    }
}

fn remedy(code: &SqlState) -> Option<&'static str> {
    Some(match *code {
        SqlState::LOCK_NOT_AVAILABLE => connection::LOCKED,
        SqlState::DISK_FULL | SqlState::IO_ERROR => connection::FULL,
        SqlState::DATA_CORRUPTED | SqlState::INDEX_CORRUPTED => connection::DAMAGED,
        SqlState::ADMIN_SHUTDOWN | SqlState::CRASH_SHUTDOWN => LOST,
        SqlState::CANNOT_CONNECT_NOW => "the database is down for a moment; try again",
        SqlState::TOO_MANY_CONNECTIONS => {
            "lower `pool_size` in the address, or raise PostgreSQL's max_connections"
        }
        SqlState::INVALID_CATALOG_NAME => "create it with `createdb`, and bugsig makes its tables",
        SqlState::INVALID_PASSWORD => "check the user and the password, in the address or in PGPASSWORD",
        SqlState::INVALID_AUTHORIZATION_SPECIFICATION => {
            "check the user, and that `sslmode` and `sslcert` are what the server's pg_hba.conf asks for"
        }
        SqlState::DUPLICATE_PSTATEMENT | SqlState::INVALID_SQL_STATEMENT_NAME => POOLER,
        SqlState::INSUFFICIENT_PRIVILEGE => "make this user the owner of the database",
        SqlState::READ_ONLY_SQL_TRANSACTION => "the database is read-only; use the primary server",
        SqlState::DUPLICATE_TABLE => "give bugsig a database of its own",
        _ => return None,
    })
}
