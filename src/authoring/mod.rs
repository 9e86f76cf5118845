//! What a contributor does with signatures: draft, check, explain, back-test and import them.

pub mod check;
pub mod import;
mod lint;
pub mod schema;
