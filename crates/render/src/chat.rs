//! A notice as a message for a chat's webhook, in the markup that Slack takes.

use bugsig_app::FailureLine;
use bugsig_app::notices::{Event, Notice};
use bugsig_core::text::words::{counted, inert, one_line, shortened};
use serde_json::{Value, json};

use super::safe_url;

const NAMED_JOBS: usize = 5;
const QUOTED_FAILURES: usize = 3;
const MOST_OWNERS: usize = 10;
const NAME_CHARACTERS: usize = 100;
const LINE_CHARACTERS: usize = 300;

/// Only `text` quotes a log. The other fields are for programs.
pub fn message(notice: &Notice) -> Value {
    json!({
        "event": notice.event,
        "text": text(notice),
        "unfurl_links": false,
        "jobs": notice.jobs,
        "branch": notice.branch,
        "run": notice.run,
        "url": notice.url,
        "fingerprints": Vec::from_iter(notice.failures.iter().map(|failure| &failure.fingerprint)),
        "last_good": notice.last_good,
        "first_bad": notice.first_bad,
        "owners": notice.owners,
        "signature": notice.signature.as_ref().map(|(id, _)| id),
    })
}

fn text(notice: &Notice) -> String {
    let mut lines = vec![headline(notice)];
    lines.extend(notice.failures.iter().take(QUOTED_FAILURES).map(quoted));
    if let Some(more @ 1..) = notice.failures.len().checked_sub(QUOTED_FAILURES) {
        lines.push(format!("and {}", counted(more, "more failure")));
    }
    let commits = [("Last good commit", &notice.last_good), ("First bad commit", &notice.first_bad)];
    lines.extend(
        commits.iter().filter_map(|(label, commit)| Some(format!("{label}: {}", short(commit.as_ref()?)))),
    );
    lines.extend(link("What changed", &notice.comparison));
    for bug in &notice.bugs {
        lines.push(link("Bug", &bug.url).unwrap_or_else(|| format!("Bug: {}", name(&bug.id))));
    }
    if !notice.owners.is_empty() {
        let owners = notice.owners.iter().take(MOST_OWNERS).map(|owner| owner_name(owner));
        lines.push(format!("Owner: {}", Vec::from_iter(owners).join(" ")));
    }
    lines.extend(link("Run", &notice.url).or_else(|| Some(format!("Run {}", notice.run?))));
    lines.join("\n")
}

fn headline(notice: &Notice) -> String {
    let mut jobs =
        Vec::from_iter(notice.jobs.iter().take(NAMED_JOBS).map(|job| name(&job.to_string()))).join(", ");
    if let Some(more @ 1..) = notice.jobs.len().checked_sub(NAMED_JOBS) {
        jobs += &format!(" and {}", counted(more, "more job"));
    }
    let place =
        jobs + &notice.branch.as_ref().map_or(String::new(), |branch| format!(" on {}", name(branch)));
    let signature = notice.signature.as_ref().map(|(id, title)| format!("{} ({})", name(title), name(id)));
    let signature = signature.unwrap_or_default();
    match notice.event {
        Event::Broken if notice.failures.is_empty() => format!("*Broken:* {place}. No line says why."),
        Event::Broken => format!("*Broken:* {place}"),
        Event::Repaired => {
            let commit =
                notice.commit.as_ref().map_or(String::new(), |commit| format!(", at {}", short(commit)));
            format!("*Repaired:* {place}{commit}")
        }
        Event::Flaky => format!("*New flake:* {place}"),
        Event::Regression => format!("*A fixed bug came back:* {signature}, in {place}"),
        Event::QuarantineEnding => {
            let until = notice.until.map(|day| day.to_string()).unwrap_or_default();
            format!(
                "*A quarantine ends on {until}:* {signature}. After that day its failures block runs again."
            )
        }
    }
}

fn quoted(FailureLine { test, text, guess, fingerprint, .. }: &FailureLine) -> String {
    let test = test.as_ref().map_or(String::new(), |test| format!("{}: ", name(test)));
    let guess = if *guess { ", a guess" } else { "" };
    format!("• {test}{} ({}{guess})", code(text, LINE_CHARACTERS), escaped(fingerprint))
}

fn link(label: &str, url: &Option<String>) -> Option<String> {
    Some(format!("{label}: {}", escaped(&safe_url(url.as_ref()?)?).replace('@', "%40")))
}

fn short(commit: &str) -> String {
    name(&commit.chars().take(12).collect::<String>())
}

fn name(text: &str) -> String {
    code(text, NAME_CHARACTERS)
}

/// Other chats take a bare `@here` for a mention, so a space without width follows each `@`.
fn code(text: &str, characters: usize) -> String {
    format!("`{}`", escaped(&shortened(text, characters)).replace('`', "'").replace('@', "@\u{200b}"))
}

/// An owner may be mentioned, but is never everyone.
fn owner_name(owner: &str) -> String {
    let is_crowd =
        |word: &str| ["all", "channel", "everyone", "here"].contains(&word.to_lowercase().as_str());
    let mut mentioned =
        owner.split('@').skip(1).flat_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
    if mentioned.any(is_crowd) { name(owner) } else { escaped(&shortened(owner, NAME_CHARACTERS)) }
}

/// Slack's mentions and links all start with `<`.
fn escaped(text: &str) -> String {
    inert(&one_line(text)).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
