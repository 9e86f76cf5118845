//! The known bugs: those in the database, those compiled in, and those that signatures name.

mod comebacks;
mod complete;
mod curated;
mod evaluate;
mod groups;
mod import;
mod indexing;
mod known;
mod library;
mod listing;
mod lookup;
mod matches;
mod meter;
mod ranking;
mod replay;
mod search;
mod state;
mod suggest;
mod tune;

pub use comebacks::{Comeback, comebacks, fixes};
pub use complete::{complete, query_text};
pub use curated::ListedSignature;
pub use evaluate::{Evaluation, evaluate};
pub use import::{Imported, import};
pub use indexing::Claim;
pub use library::Library;
pub use listing::{Listed, Shown};
pub use lookup::{Filters, Paging, SearchResults};
pub use meter::Meter;
pub use search::evaluation::Figures;
pub use state::add_tracker_state;
pub use suggest::{Draft, SuggestOptions, Suggestions};
pub use tune::{Tuned, Tuning, tune};
