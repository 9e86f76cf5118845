//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};
#[cfg(feature = "postgres")]
use std::sync::Arc;

use bugsig_core::Error;

use super::connection::{Connection, Fault};
#[cfg(feature = "postgres")]
use super::postgres;
use super::sqlite::{FILE_NAME, Sqlite};

/// It is shown without its password. A clone shares its connections.
#[derive(Clone)]
pub struct Address(Kind);

#[derive(Clone)]
enum Kind {
    Folder(PathBuf),
    #[cfg(feature = "postgres")]
    Postgres(Arc<postgres::Pool>),
    /// Why it cannot be used. That is told when it is opened, so that a scan still gives its report.
    Faulty(String),
}

impl Kind {
    #[cfg(feature = "postgres")]
    fn remote(url: &str) -> Self {
        match postgres::Pool::new(url) {
            Ok(pool) => Self::Postgres(Arc::new(pool)),
            Err(fault) => Self::Faulty(fault.0),
        }
    }

    #[cfg(not(feature = "postgres"))]
    fn remote(_url: &str) -> Self {
        Self::Faulty("this build has no PostgreSQL; turn on bugsig's feature `network`".to_owned())
    }
}

impl Address {
    /// A folder, or a `postgres://` address. It does not connect.
    pub fn new(given: impl AsRef<Path>) -> Self {
        let text = given.as_ref().to_string_lossy();
        // A mistyped address must not become a folder, whose name would show the password.
        let start = text.trim().to_ascii_lowercase();
        let is_url = ["postgres:", "postgresql:"].iter().any(|scheme| start.starts_with(scheme));
        if !is_url && !start.contains("://") && !start.contains("password=") {
            return Self(Kind::Folder(given.as_ref().to_owned()));
        }
        Self(Kind::remote(text.trim()))
    }

    /// Where this machine keeps the full-text index.
    pub fn folder(&self) -> &Path {
        match &self.0 {
            Kind::Folder(folder) => folder,
            #[cfg(feature = "postgres")]
            Kind::Postgres(pool) => &pool.cache,
            Kind::Faulty(_) => Path::new(""),
        }
    }

    pub(super) fn is_folder_without_database(&self) -> bool {
        matches!(&self.0, Kind::Folder(folder) if !folder.join(FILE_NAME).exists())
    }

    pub(super) fn create(&self) -> Result<Box<dyn Connection>, Fault> {
        match &self.0 {
            Kind::Folder(folder) => Ok(Box::new(Sqlite::create(folder)?)),
            #[cfg(feature = "postgres")]
            Kind::Postgres(pool) => Ok(Box::new(pool.connect()?)),
            Kind::Faulty(reason) => Err(Fault(reason.clone())),
        }
    }

    /// `None` if nothing was ever stored there.
    pub(super) fn open(&self) -> Result<Option<Box<dyn Connection>>, Fault> {
        if let Kind::Folder(folder) = &self.0 {
            return Ok(Sqlite::open(folder)?.map(|file| Box::new(file) as _));
        }
        let connection = self.create()?;
        Ok((connection.version()? > 0).then_some(connection))
    }

    pub(super) fn error(&self, Fault(message): Fault) -> Error {
        let path = match &self.0 {
            Kind::Folder(folder) => folder.join(FILE_NAME),
            _ => self.to_string().into(),
        };
        Error::Store { path, message }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Kind::Folder(folder) => folder.display().fmt(formatter),
            #[cfg(feature = "postgres")]
            Kind::Postgres(pool) => formatter.write_str(&pool.name),
            Kind::Faulty(_) => formatter.write_str("the database's address"),
        }
    }
}
