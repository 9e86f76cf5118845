//! The tantivy index beside the database. It is a cache: whatever is wrong with it, it is built again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use tantivy::indexer::IndexWriterOptions;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, Index, IndexWriter, InvertedIndexReader, SegmentReader, TantivyDocument, Term};

use super::{Analyzer, Entry, FIELDS, Key, Segment, seconds, texts};
use crate::Error;
use crate::model::bug::Bug;

/// Raise it whenever the analyzer or the schema changes.
const VERSION: u32 = 1;
const FOLDER: &str = "bugsig.index";
const LOCK: &str = "bugsig.index.lock";
const WRITER_BYTES: usize = 96 << 20;
const KEY: Field = Field::from_field_id(FIELDS as u32);
const CREATED: Field = Field::from_field_id(FIELDS as u32 + 1);

/// The state of the database that an index holds: a revision's number and token.
pub type Stamp = (i64, i64);

fn text_field(field: usize) -> Field {
    Field::from_field_id(field as u32)
}

fn schema() -> Schema {
    // Text is analysed before tantivy sees it.
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    for name in ["title", "body", "comments"] {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    schema.add_i64_field("key", INDEXED | FAST);
    schema.add_i64_field("created", FAST);
    schema.build()
}

pub struct Disk {
    pub stamp: Stamp,
    pub(super) segments: Vec<DiskSegment>,
}

impl Disk {
    /// `None` if it is missing, damaged or of another version. It takes no lock and writes nothing.
    pub fn open(database: &Path) -> Option<Self> {
        let index = Index::open_in_dir(database.join(FOLDER)).ok()?;
        let meta = index.load_metas().ok()?;
        let (version, stamp, documents): (u32, Stamp, u64) =
            serde_json::from_str(meta.payload.as_ref()?).ok()?;
        if version != VERSION || meta.schema != schema() {
            return None;
        }
        // tantivy trusts its files, and may panic or rank wrongly on damaged ones.
        for file in meta.list_segment_files() {
            if index.directory().exists(&file).ok()? && !index.directory().validate_checksum(&file).ok()? {
                return None;
            }
        }
        let open = |segment| DiskSegment::open(&SegmentReader::open(&index.segment(segment)).ok()?);
        let segments: Vec<_> = meta.segments.into_iter().map(open).collect::<Option<_>>()?;
        let alive = segments.iter().flat_map(|segment| &segment.entries).filter(|entry| !entry.is_deleted);
        (alive.count() as u64 == documents).then_some(Self { stamp, segments })
    }

    /// Leaves out documents that have changed since they were indexed.
    pub fn hide(&mut self, keys: &HashSet<Key>) {
        let entries = self.segments.iter_mut().flat_map(|segment| &mut segment.entries);
        entries.for_each(|entry| entry.is_deleted |= keys.contains(&entry.key));
    }
}

pub(super) struct DiskSegment {
    entries: Vec<Entry>,
    fields: Vec<Arc<InvertedIndexReader>>,
}

impl DiskSegment {
    fn open(reader: &SegmentReader) -> Option<Self> {
        let all_fields = || (0..FIELDS).map(text_field);
        let lengths: Vec<_> =
            all_fields().map(|field| reader.get_fieldnorms_reader(field).ok()).collect::<Option<_>>()?;
        if lengths.iter().any(|lengths| lengths.num_docs() != reader.max_doc()) {
            return None;
        }
        let (keys, created) =
            (reader.fast_fields().i64("key").ok()?, reader.fast_fields().i64("created").ok()?);
        let entry = |document| {
            Some(Entry {
                key: keys.first(document)?,
                created: created.first(document)?,
                lengths: std::array::from_fn(|field| lengths[field].fieldnorm_id(document)),
                is_deleted: reader.is_deleted(document),
            })
        };
        Some(Self {
            entries: (0..reader.max_doc()).map(entry).collect::<Option<_>>()?,
            fields: all_fields().map(|field| reader.inverted_index(field).ok()).collect::<Option<_>>()?,
        })
    }
}

impl Segment for DiskSegment {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn frequency(&self, term: &str) -> io::Result<u32> {
        (0..FIELDS)
            .map(|field| self.fields[field].doc_freq(&Term::from_field_text(text_field(field), term)))
            .sum()
    }

    fn postings(&self, field: usize, term: &str, visit: &mut dyn FnMut(&[u32], &[u32])) -> io::Result<()> {
        let term = Term::from_field_text(text_field(field), term);
        if let Some(mut block) =
            self.fields[field].read_block_postings(&term, IndexRecordOption::WithFreqs)?
        {
            while !block.docs().is_empty() {
                visit(block.docs(), block.freqs());
                block.advance();
            }
        }
        Ok(())
    }
}

/// The right to change the index. The system releases it when its process ends.
pub struct WriteLock {
    _file: File,
    folder: PathBuf,
}

impl WriteLock {
    pub fn take(database: &Path, waits: bool) -> Result<Self, Error> {
        let folder = database.join(FOLDER);
        let locked = File::create(database.join(LOCK)).and_then(|file| {
            if waits { file.lock() } else { file.try_lock().map_err(io::Error::from) }.map(|()| file)
        });
        Ok(Self { _file: locked.map_err(|error| failed(&folder, error))?, folder })
    }

    pub fn is_taken(database: &Path) -> bool {
        File::open(database.join(LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }
}

/// Changes that readers see all at once, or never.
pub struct Update<'a> {
    writer: IndexWriter,
    analyzer: Analyzer,
    is_new: bool,
    lock: &'a WriteLock,
}

impl<'a> Update<'a> {
    pub fn start(lock: &'a WriteLock, is_new: bool) -> Result<Self, Error> {
        let folder = &lock.folder;
        let open = || {
            if !is_new {
                return Index::open_in_dir(folder);
            }
            // If something cannot be removed, creating the index says so.
            let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_file(folder));
            fs::create_dir(folder)?;
            Index::create_in_dir(folder, schema())
        };
        let options =
            IndexWriterOptions::builder().memory_budget_per_thread(WRITER_BYTES).num_merge_threads(1);
        let writer = open().and_then(|mut index| {
            // Nothing is stored, and each thread costs address space.
            index.settings_mut().docstore_compress_dedicated_thread = false;
            index.writer_with_options(options.build())
        });
        Ok(Self {
            writer: writer.map_err(|error| failed(folder, error))?,
            analyzer: Analyzer::new(),
            is_new,
            lock,
        })
    }

    pub fn put(&mut self, key: Key, bug: &Bug) -> Result<(), Error> {
        let mut fields: [String; FIELDS] = Default::default();
        for (field, text) in texts(bug) {
            self.analyzer.analyze(text, |_, terms| {
                fields[field].extend(terms.iter().flat_map(|term| [term.text.as_str(), " "]));
            });
        }
        let mut document = TantivyDocument::new();
        (0..FIELDS).for_each(|field| document.add_text(text_field(field), &fields[field]));
        document.add_i64(KEY, key);
        document.add_i64(CREATED, seconds(bug.created));
        if !self.is_new {
            self.writer.delete_term(Term::from_field_i64(KEY, key));
        }
        self.writer.add_document(document).map(drop).map_err(|error| failed(&self.lock.folder, error))
    }

    /// `documents` is how many the whole index must now hold.
    pub fn commit(mut self, stamp: Stamp, documents: u32) -> Result<(), Error> {
        let attempt = || {
            let mut commit = self.writer.prepare_commit()?;
            commit.set_payload(&serde_json::json!([VERSION, stamp, documents]).to_string());
            commit.commit()?;
            self.writer.wait_merging_threads()
        };
        attempt().map_err(|error| failed(&self.lock.folder, error))
    }
}

fn failed(folder: &Path, error: impl std::fmt::Display) -> Error {
    let message = format!("cannot write the index ({error}); check that the folder is writable and has room");
    Error::Store { path: folder.to_owned(), message }
}
