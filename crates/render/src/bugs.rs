//! Suggestions, search results and bugs for a terminal.

use bugsig_app::{Changes, Synced};
use bugsig_bugs::{Listed, ListedSignature, SearchResults, Shown, Suggestions};
use bugsig_core::model::Finding;
use bugsig_core::text::words::{counted, one_line};

use super::{Page, report, style};

pub fn suggestions(answer: &Suggestions, shows_query: bool) -> Page {
    let mut page = Page::default();
    if shows_query {
        page.line(style::PLACE, answer.query.as_deref().unwrap_or("(no id)"));
    }
    if !answer.findings.is_empty() {
        page.line(style::BOLD, "Signatures that match the text");
        answer.findings.iter().for_each(|matched| finding(&mut page, matched));
        page.end();
    }
    match answer.similar.first() {
        None => {
            page.line(style::PLAIN, "No known bug resembles this text.");
        }
        Some(best) => {
            let heading =
                if best.confidence < Some(0.05) { "Similar bugs (none is likely)" } else { "Similar bugs" };
            report::similar(page.line(style::BOLD, heading), &answer.similar);
        }
    }
    if shows_query {
        page.end();
    }
    page
}

fn finding(page: &mut Page, finding: &Finding) {
    page.plain("  ").add(style::BOLD, &finding.signature).plain(format!(": {} ", finding.title));
    page.line(style::DIM, format!("({})", finding.kind));
    for bug in &finding.bugs {
        let original = bug.duplicate_of.as_ref().map(|original| format!("duplicate of {original}"));
        let status = bug.status.as_ref().map(|status| format!("[{status}]"));
        let parts: Vec<_> =
            [Some(bug.id.clone()), original, status, bug.url.clone()].into_iter().flatten().collect();
        page.plain(format!("    Bug: {}", parts.join(" "))).end();
    }
    if let Some(evidence) = finding.evidence.first() {
        page.evidence(4, evidence);
    }
}

fn listed(page: &mut Page, bug: &Listed) {
    let title = if bug.title.is_empty() { "(not stored)".to_owned() } else { one_line(&bug.title) };
    page.plain("  ").add(style::BOLD, &bug.id).plain(format!(" {title}"));
    page.add(style::DIM, bug.status.as_ref().map_or(String::new(), |status| format!(" [{status}]")));
    let original = bug.duplicate_of.as_ref().map_or(String::new(), |id| format!(" duplicate of {id}"));
    page.line(style::DIM, original);
    if let Some(url) = &bug.url {
        page.plain("    ").line(style::PLACE, url);
    }
}

fn signature(page: &mut Page, entry: &ListedSignature) {
    page.plain("  ").add(style::BOLD, &entry.id).plain(format!(": {} ", entry.title));
    page.line(style::DIM, format!("({})", entry.kind));
}

fn section<T>(page: &mut Page, heading: &str, items: &[T], show: impl Fn(&mut Page, &T)) {
    if !items.is_empty() {
        if !page.text.is_empty() {
            page.end();
        }
        page.line(style::BOLD, heading);
        items.iter().for_each(|item| show(page, item));
    }
}

pub fn found(found: &SearchResults) -> Page {
    let mut page = Page::default();
    section(&mut page, "Bugs", &found.bugs, |page, bug| listed(page, &bug.item));
    section(&mut page, "Signatures", &found.signatures, |page, entry| signature(page, &entry.item));
    if found.total + found.total_signatures == 0 {
        page.line(style::PLAIN, "No bug or signature matches.");
    } else if found.bugs.len() < found.total || found.signatures.len() < found.total_signatures {
        page.line(style::DIM, totals(found));
    }
    page
}

fn totals(found: &SearchResults) -> String {
    let all =
        format!("{} and {} match", counted(found.total, "bug"), counted(found.total_signatures, "signature"));
    let next = found.offset.saturating_add(found.bugs.len().max(found.signatures.len()));
    if next > found.offset && next < found.total.max(found.total_signatures) {
        return format!("{all}; --offset {next} shows the next");
    }
    all
}

pub fn shown(shown: &Shown) -> Page {
    let bug = &shown.bug;
    let mut page = Page::default();
    page.line(style::BOLD, format!("{} {}", bug.id, one_line(&bug.title)));
    let fields = [
        ("Link", bug.url.clone()),
        ("Status", bug.state()),
        ("Component", bug.component.clone()),
        ("Version", bug.version.clone()),
        ("Fix versions", Some(bug.fix_versions.join(", ")).filter(|versions| !versions.is_empty())),
        ("Created", bug.created.map(|time| time.to_string())),
        ("Closed", bug.closed.map(|time| time.to_string())),
    ];
    for (name, value) in fields.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        page.add(style::DIM, format!("  {name:13}")).plain(value).end();
    }
    let chain = if shown.is_cyclic { "Duplicate of (the marks form a cycle)" } else { "Duplicate of" };
    section(&mut page, chain, &shown.chain, listed);
    section(&mut page, "Duplicates", &shown.duplicates, listed);
    section(&mut page, "Signatures", &shown.signatures, signature);
    let comments = (1..).zip(&bug.comments).map(|(number, text)| (format!("Comment {number}"), text));
    for (heading, text) in [("Description".to_owned(), &bug.body)].into_iter().chain(comments) {
        section(&mut page, &heading, &Vec::from_iter(text.trim_end().lines()), |page, line| {
            page.plain(format!("  {line}").trim_end()).end();
        });
    }
    page
}

pub fn changes(changes: &Changes) -> String {
    let Changes { added, updated, unchanged, left_out, .. } = *changes;
    let restricted = match left_out {
        0 => String::new(),
        _ => format!("; {} left out, which --include-private keeps", counted(left_out, "restricted bug")),
    };
    format!("{added} added, {updated} updated, {unchanged} unchanged{restricted}")
}

pub fn synced(results: &[Synced]) -> Page {
    let mut page = Page::default();
    for Synced { subscription, changes: counts, error } in results {
        page.add(style::PLACE, &subscription.url);
        page.plain(format!(" {}: {}", subscription.query, changes(counts)));
        page.line(style::BAD, if error.is_some() { " (unfinished)" } else { "" });
    }
    page
}
