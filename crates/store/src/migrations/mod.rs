//! The versions of the database. A released migration never changes; add one instead.
//!
//! They are in SQLite's spelling, and `postgres/session.rs` lists the few words that PostgreSQL gets instead.

pub const LATEST: usize = 4;

pub const SCRIPTS: [&str; LATEST] =
    [include_str!("1-bugs.sql"), include_str!("2-history.sql"), VERSION_3, include_str!("4-sameness.sql")];

const VERSION_3: &str = concat!(
    include_str!("3-history.sql"), //
    include_str!("3-filings.sql"),
    include_str!("3-ranking.sql"),
);
