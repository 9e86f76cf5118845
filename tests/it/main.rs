//! Tests of the program as its users run it. They share one binary, because each binary links tantivy.

mod bugs;
mod import_rules;
mod support;
mod sync;
