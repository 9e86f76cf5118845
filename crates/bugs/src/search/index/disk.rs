//! The tantivy index beside the database. It is a cache: whatever is wrong with it, it is built again.

use std::io;
use std::path::Path;
use std::sync::Arc;

use bugsig_store::bugs::Revision;
use foldhash::HashSet;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, Index, InvertedIndexReader, SegmentReader, Term};

use super::segment::{Indexed, Segment, VisitPostings};
use crate::search::document::{DocumentId, FIELDS};

/// Raise it whenever the analyzer or the schema changes.
pub const VERSION: u32 = 2;
pub const FOLDER: &str = "bugsig.index";
pub const ROW: Field = Field::from_field_id(FIELDS as u32);
pub const CREATED: Field = Field::from_field_id(FIELDS as u32 + 1);

pub fn text_field(field: usize) -> Field {
    Field::from_field_id(field as u32)
}

pub fn schema() -> Schema {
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

pub struct DiskIndex {
    /// The state of the database that it holds.
    pub revision: Revision,
    pub(super) segments: Vec<DiskSegment>,
}

impl DiskIndex {
    /// `None` if it is missing, damaged or of another version. It takes no lock and writes nothing.
    pub fn open(database: &Path) -> Option<Self> {
        let index = Index::open_in_dir(database.join(FOLDER)).ok()?;
        let meta = index.load_metas().ok()?;
        let (version, (number, token), expected): (u32, (i64, i64), usize) =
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
        let mut segments = Vec::new();
        for segment in meta.segments {
            segments.push(DiskSegment::open(&SegmentReader::open(&index.segment(segment)).ok()?)?);
        }
        let documents = segments.iter().flat_map(|segment| &segment.documents);
        let alive = documents.filter(|document| !document.is_deleted).count();
        (alive == expected).then_some(Self { revision: Revision { number, token }, segments })
    }

    /// Leaves out documents that have changed since they were indexed.
    pub fn hide(&mut self, changed: &HashSet<DocumentId>) {
        for document in self.segments.iter_mut().flat_map(|segment| &mut segment.documents) {
            document.is_deleted |= changed.contains(&document.id);
        }
    }
}

pub(super) struct DiskSegment {
    documents: Vec<Indexed>,
    fields: Vec<Arc<InvertedIndexReader>>,
}

impl DiskSegment {
    fn open(reader: &SegmentReader) -> Option<Self> {
        let mut fields = Vec::new();
        let mut lengths = Vec::new();
        for field in (0..FIELDS).map(text_field) {
            fields.push(reader.inverted_index(field).ok()?);
            lengths.push(reader.get_fieldnorms_reader(field).ok()?);
        }
        if lengths.iter().any(|lengths| lengths.num_docs() != reader.max_doc()) {
            return None;
        }
        let rows = reader.fast_fields().i64("key").ok()?;
        let created = reader.fast_fields().i64("created").ok()?;
        let mut documents = Vec::with_capacity(reader.max_doc() as usize);
        for place in 0..reader.max_doc() {
            documents.push(Indexed {
                id: DocumentId::Stored(rows.first(place)?),
                created: created.first(place)?,
                lengths: std::array::from_fn(|field| lengths[field].fieldnorm_id(place)),
                is_deleted: reader.is_deleted(place),
            });
        }
        Some(Self { documents, fields })
    }
}

impl Segment for DiskSegment {
    fn documents(&self) -> &[Indexed] {
        &self.documents
    }

    fn frequency(&self, field: usize, term: &str) -> io::Result<u32> {
        self.fields[field].doc_freq(&Term::from_field_text(text_field(field), term))
    }

    fn postings(&self, field: usize, term: &str, visit: &mut VisitPostings) -> io::Result<()> {
        let term = Term::from_field_text(text_field(field), term);
        let Some(mut block) = self.fields[field].read_block_postings(&term, IndexRecordOption::WithFreqs)?
        else {
            return Ok(());
        };
        while !block.docs().is_empty() {
            visit(block.docs(), block.freqs());
            block.advance();
        }
        Ok(())
    }
}
