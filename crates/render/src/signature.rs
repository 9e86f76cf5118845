//! Signatures for a terminal, and for the manual.

use std::collections::BTreeMap;

use bugsig_core::signature::{Catalog, Signature};
use bugsig_core::text::words::counted;

use super::{Page, markdown, style};

const INTRODUCTION: &str = "\
<!-- Written by: bugsig signature list --no-builtin -s signatures --format markdown -->

# The catalog

`bugsig signature show ID` prints a signature with its workaround, sources and examples. A cause marked
*retry* is one that running the job again can cure.
";

pub fn list(catalog: &Catalog) -> Page {
    let mut rows = Vec::new();
    for signature in catalog.sorted() {
        rows.push(vec![signature.id.clone(), signature.kind.to_string(), signature.title.clone()]);
    }
    let mut page = Page::default();
    page.table(&["ID", "KIND", "TITLE"], &rows);
    let disabled = catalog.disabled_ids();
    if !disabled.is_empty() {
        page.end().line(style::DIM, format!("Disabled: {}", disabled.join(", ")));
    }
    page
}

/// A page for `docs/`, with a table for each folder that holds signatures.
pub fn markdown(catalog: &Catalog) -> String {
    let mut areas = BTreeMap::<&str, String>::new();
    for Signature { id, title, kind, retry, file, .. } in catalog.sorted() {
        let area = file.name.rsplit(['/', '\\']).nth(1).unwrap_or("others");
        let link = file.name.replace('\\', "/").replace(' ', "%20").replace(')', "%29");
        let retry = if *retry { ", retry" } else { "" };
        *areas.entry(area).or_default() +=
            &format!("| [`{id}`](../{link}) | {} | {kind}{retry} |\n", markdown::prose(title));
    }
    let mut page = format!("{INTRODUCTION}\nThere are {}.\n", counted(catalog.signatures.len(), "signature"));
    for (area, rows) in areas {
        page += &format!(
            "\n## {}\n\n| Signature | What happened | Kind |\n|---|---|---|\n{rows}",
            markdown::prose(area)
        );
    }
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
    page.append(file(signature));
    page
}

pub fn file(signature: &Signature) -> Page {
    let mut page = Page { is_verbatim: true, ..Page::default() };
    for line in signature.yaml().lines() {
        page.plain(line).end();
    }
    page
}
