//! Changes the index on disk, one process at a time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use bugsig_core::Error;
use bugsig_core::model::bug::Bug;
use bugsig_store::bugs::Revision;
use tantivy::indexer::IndexWriterOptions;
use tantivy::{Index, TantivyDocument, Term};

use super::disk::{CREATED, FOLDER, ROW, VERSION, schema, text_field};
use super::segment::seconds;
use crate::search::analyzer::Analyzer;
use crate::search::document::{Document, FIELDS};

const LOCK: &str = "bugsig.index.lock";
const WRITER_BYTES: usize = 96 << 20;

/// The right to change the index. The system releases it when its process ends.
pub struct WriteLock {
    file: File,
    folder: PathBuf,
}

impl WriteLock {
    pub fn wait_for(database: &Path) -> Result<Self, Error> {
        let lock = Self::open(database)?;
        lock.file.lock().map_err(|error| lock.unwritable(error))?;
        Ok(lock)
    }

    /// Fails at once if another process has it.
    pub fn try_take(database: &Path) -> Result<Self, Error> {
        let lock = Self::open(database)?;
        lock.file.try_lock().map_err(|error| lock.unwritable(error))?;
        Ok(lock)
    }

    pub fn is_taken(database: &Path) -> bool {
        File::open(database.join(LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    fn open(database: &Path) -> Result<Self, Error> {
        let folder = database.join(FOLDER);
        let file = File::create(database.join(LOCK)).map_err(|error| unwritable(&folder, error))?;
        Ok(Self { file, folder })
    }

    fn unwritable(&self, error: impl std::fmt::Display) -> Error {
        unwritable(&self.folder, error)
    }
}

/// Changes that readers see all at once, or never.
pub struct IndexWriter<'a> {
    writer: tantivy::IndexWriter,
    analyzer: Analyzer,
    /// Whether the index may hold earlier versions of the bugs.
    replaces: bool,
    lock: &'a WriteLock,
}

impl<'a> IndexWriter<'a> {
    /// Starts an empty index, in place of whatever is there.
    pub fn create(lock: &'a WriteLock) -> Result<Self, Error> {
        let folder = &lock.folder;
        // If something cannot be removed, creating the folder says so.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_file(folder));
        fs::create_dir(folder).map_err(|error| lock.unwritable(error))?;
        Self::start(lock, Index::create_in_dir(folder, schema()), false)
    }

    pub fn extend(lock: &'a WriteLock) -> Result<Self, Error> {
        Self::start(lock, Index::open_in_dir(&lock.folder), true)
    }

    fn start(lock: &'a WriteLock, index: tantivy::Result<Index>, replaces: bool) -> Result<Self, Error> {
        let mut index = index.map_err(|error| lock.unwritable(error))?;
        // Nothing is stored, and each thread costs address space.
        index.settings_mut().docstore_compress_dedicated_thread = false;
        let options =
            IndexWriterOptions::builder().memory_budget_per_thread(WRITER_BYTES).num_merge_threads(1);
        let writer = index.writer_with_options(options.build()).map_err(|error| lock.unwritable(error))?;
        Ok(Self { writer, analyzer: Analyzer::new(), replaces, lock })
    }

    pub fn put(&mut self, row: i64, bug: &Bug) -> Result<(), Error> {
        let mut fields: [String; FIELDS] = Default::default();
        for (field, text) in Document::from(bug).texts() {
            self.analyzer.analyze(text, |_, terms| {
                for term in terms {
                    fields[field].push_str(&term.text);
                    fields[field].push(' ');
                }
            });
        }
        let mut document = TantivyDocument::new();
        for (field, terms) in fields.iter().enumerate() {
            document.add_text(text_field(field), terms);
        }
        document.add_i64(ROW, row);
        document.add_i64(CREATED, seconds(bug.created));
        if self.replaces {
            self.writer.delete_term(Term::from_field_i64(ROW, row));
        }
        self.writer.add_document(document).map_err(|error| self.lock.unwritable(error))?;
        Ok(())
    }

    /// `documents` is how many the whole index must now hold.
    pub fn commit(self, revision: Revision, documents: u32) -> Result<(), Error> {
        let payload = serde_json::json!([VERSION, [revision.number, revision.token], documents]).to_string();
        commit(self.writer, &payload).map_err(|error| self.lock.unwritable(error))
    }
}

fn commit(mut writer: tantivy::IndexWriter, payload: &str) -> tantivy::Result<()> {
    let mut commit = writer.prepare_commit()?;
    commit.set_payload(payload);
    commit.commit()?;
    writer.wait_merging_threads()
}

fn unwritable(folder: &Path, error: impl std::fmt::Display) -> Error {
    let message = format!("cannot write the index ({error}); check that the folder is writable and has room");
    Error::Store { path: folder.to_owned(), message }
}
