//! Full-text ranking: the analyzer, postings on disk and in memory, and the scores.
//!
//! Ranking has two stages. BM25F over the postings finds the candidates, and the best of them are then
//! compared with the query word by word. So the index needs no positions, and stays small.

mod analyzer;
mod disk;
mod links;
mod memory;
mod query;
mod ranking;

use jiff::Timestamp;

pub use analyzer::{Analyzer, plain_words};
pub use disk::{Disk, Update, WriteLock};
pub use links::decode_links;
pub use memory::Memory;
pub use query::{Overlap, Query};
pub use ranking::{Corpus, Hit, Scope, Tuning};

use crate::model::bug::Bug;

/// The title, the body and the comments.
const FIELDS: usize = 3;
/// How much of a field is indexed.
const FIELD_BYTES: usize = 256 << 10;

/// Names a document. Stored bugs have their positive row numbers.
pub type Key = i64;

/// What ranking knows of a document besides its terms.
#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    /// In seconds, or [`UNDATED`].
    created: i64,
    /// In terms, on tantivy's logarithmic scale.
    lengths: [u8; FIELDS],
    is_deleted: bool,
}

const UNDATED: i64 = i64::MIN;

/// A list of documents, and for each term those that hold it.
trait Segment: Send + Sync {
    fn entries(&self) -> &[Entry];

    /// Roughly how many documents hold the term.
    fn frequency(&self, term: &str) -> std::io::Result<u32>;

    /// Visits blocks of documents that hold the term in a field, with how often each does.
    fn postings(
        &self,
        field: usize,
        term: &str,
        visit: &mut dyn FnMut(&[u32], &[u32]),
    ) -> std::io::Result<()>;
}

fn seconds(time: Option<Timestamp>) -> i64 {
    time.map_or(UNDATED, Timestamp::as_second)
}

/// Each text of a bug with its field, as far as it is indexed.
fn texts(bug: &Bug) -> impl Iterator<Item = (usize, &str)> {
    let comments = bug.comments.iter().map(|comment| (2, comment));
    let all = [(0, &bug.title), (1, &bug.body)].into_iter().chain(comments);
    all.scan([FIELD_BYTES; FIELDS], |room, (field, text)| {
        let kept = &text[..text.floor_char_boundary(room[field])];
        room[field] -= kept.len();
        Some((field, kept))
    })
}
