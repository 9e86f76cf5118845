//! Results go to standard output, and all else to standard error.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use bugsig_render::{Page, style};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone, as `head` does.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// A closed pipe is no error: the command finishes its work, and its exit status keeps its meaning.
fn written(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => IS_CLOSED.store(true, Ordering::Relaxed),
        other => other.context("cannot write to standard output")?,
    }
    Ok(())
}

pub fn raw(text: &str) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// Colour is kept only for a terminal.
pub fn page(page: &Page) -> anyhow::Result<()> {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => raw(&page.unstyled()),
        _ => written(anstream::stdout().write_all(page.styled().as_bytes())),
    }
}

pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    raw(&bugsig_render::json(value))
}

pub fn result<T: Serialize>(format: Format, value: &T, text: impl FnOnce(&T) -> Page) -> anyhow::Result<()> {
    match format {
        Format::Text => page(&text(value)),
        Format::Json => json(value),
    }
}

pub fn to_stderr(page: &Page) {
    // There is nowhere left to report a failure here.
    let _ = anstream::stderr().write_all(page.styled().as_bytes());
}

pub fn raw_to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn warning(message: impl AsRef<str>) {
    to_stderr(Page::default().add(style::WARNING, "warning: ").plain(message).end());
}

pub fn error(error: &anyhow::Error) {
    let mut messages = Vec::new();
    for cause in error.chain() {
        messages.push(cause.to_string());
        // The library's messages include their cause.
        if cause.is::<bugsig_core::Error>() {
            break;
        }
    }
    let message = bugsig_core::text::words::one_line(&messages.join(": "));
    to_stderr(Page::default().add(style::BAD, "error: ").plain(message).end());
}

/// What was done, where standard output is taken by the result.
pub fn note(message: String) {
    to_stderr(&Page::sentence(message));
}
