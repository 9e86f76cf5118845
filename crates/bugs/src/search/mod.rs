//! Ranks bugs by their text.
//!
//! The `analyzer` turns a `document` or a `query` into terms, and the `index` finds the candidates. The best of
//! those are read and compared with the query, by their words (`overlap`) and by their errors (`messages`).
//! That gives each its `features`, by which the `ranker` orders them. `evaluation` measures the result against
//! known duplicates, and `learning` fits the `weights` to them.

mod analyzer;
mod document;
pub mod evaluation;
pub mod features;
mod index;
pub mod learning;
mod links;
mod messages;
mod overlap;
mod phrases;
mod prose;
mod query;
pub mod ranker;
mod trace;
pub mod weights;

pub use analyzer::Analyzer;
pub use document::{Document, DocumentId};
pub use index::{
    Bm25, Corpus, DiskIndex, IndexHit, IndexWriter, MemoryIndex, Rarities, Retrieved, Timeframe, WriteLock,
    days_between,
};
pub use links::decode_links;
pub use messages::QueryErrors;
pub use overlap::Overlap;
pub use phrases::Phrases;
pub use prose::{QueryKind, failure_in, is_sentence};
pub use query::Query;
pub use trace::Trace;
pub use weights::Ranking;
