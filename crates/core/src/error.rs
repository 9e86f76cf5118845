use std::io;
use std::path::PathBuf;

/// Why a job could not be done at all. Trouble with part of a run is a [`Problem`](crate::Problem).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be opened.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The path as it was given.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The run has no files, or only empty ones.
    #[error("there is nothing to scan in {0}; check the path, and that the job saved its logs there")]
    EmptyRun(String),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The database or its index could not be used.
    #[error("{}: {message}", path.display())]
    Store {
        /// The database's file, or the index's folder.
        path: PathBuf,
        /// What is wrong, and what to do.
        message: String,
    },
    /// A tracker or a storage service could not be reached, or refused. The message holds no credential.
    #[error("{0}")]
    Remote(String),
    /// An argument or a file's content is wrong. The message says where, and what to do.
    #[error("{0}")]
    Invalid(String),
    /// There is no such run, failure, signature or bug.
    #[error("{0}")]
    NotFound(String),
    /// One stored record cannot be read. The rest of the database is sound.
    #[error("{0}")]
    Damaged(String),
    /// It has been done already, or someone else is doing it.
    #[error("{0}")]
    Refused(String),
}

/// Whose move it is after an [`Error`]. It decides the status that a server answers with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request or its input is wrong.
    Invalid,
    /// What it names is not there.
    NotFound,
    /// It is right, but conflicts with what has happened.
    Conflict,
    /// The database cannot be used now.
    Unavailable,
    /// Another service failed or refused.
    Remote,
    /// A file or a record on this machine is at fault.
    Internal,
}

impl Error {
    /// What sort of trouble it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::EmptyRun(_) | Self::Invalid(_) => ErrorKind::Invalid,
            Self::NotFound(_) => ErrorKind::NotFound,
            Self::Refused(_) => ErrorKind::Conflict,
            Self::Store { .. } => ErrorKind::Unavailable,
            Self::Remote(_) => ErrorKind::Remote,
            Self::Read { .. } | Self::Write { .. } | Self::Damaged(_) => ErrorKind::Internal,
        }
    }
}
