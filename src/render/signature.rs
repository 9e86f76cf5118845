//! Signatures for a terminal.

use super::{Page, style};
use crate::signature::Signature;

pub fn list(signatures: &[&Signature]) -> Page {
    let row = |signature: &&Signature| {
        vec![signature.id.clone(), signature.kind.to_string(), signature.title.clone()]
    };
    let mut page = Page::default();
    page.table(&["ID", "KIND", "TITLE"], &signatures.iter().map(row).collect::<Vec<_>>());
    page
}

/// The output is itself a signature file, so it can be saved and edited.
pub fn show(signature: &Signature) -> Page {
    let mut page = Page { is_verbatim: true, ..Page::default() };
    page.line(
        style::DIM,
        format!("# {}{}", signature.file.name, if signature.file.builtin { " (built in)" } else { "" }),
    );
    for url in signature.bugs.iter().filter_map(|bug| bug.url.as_ref()) {
        page.line(style::DIM, format!("# {url}"));
    }
    for line in signature.yaml().lines() {
        page.plain(line).end();
    }
    page
}
