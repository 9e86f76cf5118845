//! Output formats. Each is drawn from the data that the JSON holds.

pub mod authoring;
pub mod bugs;
pub mod chat;
pub mod diagnostics;
mod escaping;
pub mod failure_history;
pub mod github;
pub mod history;
pub mod history_search;
pub mod html;
pub mod jobs;
pub mod junit;
pub mod labelling;
pub mod markdown;
pub mod overview;
pub mod profile;
pub mod quarantines;
pub mod ranking;
pub mod report;
pub mod sections;
pub mod signature;
mod terminal;
mod wording;

pub use escaping::{json, safe_url};
pub use terminal::{Page, style};
pub use wording::{around, bug_state, headline, resemblance, summary};
