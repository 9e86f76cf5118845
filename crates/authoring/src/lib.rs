//! What a contributor does with signatures: draft, check, explain, back-test and import them.

pub mod backtest;
pub mod check;
mod check_extractor;
pub mod draft;
pub mod explain;
pub mod files;
pub mod import;
mod lint;
mod nearest;
pub mod schema;
mod specificity;
pub mod subject;
pub mod teach;
