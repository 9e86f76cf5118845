//! Tests of the program as its users run it. They share one binary, because each binary links tantivy.

mod authoring;
mod bugs;
mod catalog;
mod ci;
mod closed_pipe;
mod docs;
mod failures;
mod filing;
mod formats;
mod given_facts;
mod history;
mod import_rules;
mod inputs;
mod language;
mod library;
mod meaning;
mod pages;
mod peers;
mod postgres;
mod proof;
mod properties;
mod quarantine;
mod ranking;
mod remote;
mod results;
#[cfg(unix)]
mod run;
mod saved_logs;
mod server;
mod server_limits;
mod snapshots;
mod stored;
mod support;
mod sync;
mod sync_quirks;
mod whole_files;
