//! A pull-request comment or step summary.
//!
//! Text from a run appears only in code, where no markup, mention or quick action is made of it, and
//! never at the start of a line, where a runner would read it as a command.

use bugsig_core::model::{Finding, Report, Similar};
use bugsig_core::text::words::{counted, inert, one_line, shortened};

use super::escaping::{defused, safe_url};
use super::sections::{Item, Numbered, Section, Topic, one_match, sections};
use super::wording::{around, bug_state, headline, last_parts, resemblance, summary};

/// GitHub refuses a comment of over 65,536 characters. This leaves room for its marker and its first line.
pub(super) const LARGEST: usize = 63_000;
const MOST_ENTRIES: usize = 20;
const QUOTE_CHARACTERS: usize = 300;
const EXCERPT_LINE_CHARACTERS: usize = 200;

pub(super) fn code(text: &str) -> String {
    let text = one_line(&shortened(text, 2 * QUOTE_CHARACTERS));
    let fence = "`".repeat(1 + text.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    format!("{fence} {} {fence}", inert(&text))
}

/// For the words of signatures and bugs. A writer's own code spans stay code.
pub(super) fn prose(text: &str) -> String {
    let text = one_line(&shortened(text, 1500));
    let parts: Vec<&str> = text.split('`').collect();
    let has_plain_spans = parts.len() % 2 == 1 && !text.contains("``");
    if !has_plain_spans {
        return escaped(&text);
    }
    let mut written = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        written += &if index % 2 == 1 { code(part) } else { escaped(part) };
    }
    written
}

/// A word joiner keeps `@name` and `#1` from notifying anyone, and an address from becoming a link.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in inert(text).chars() {
        match c {
            '@' | '#' => escaped.extend(['\\', c, '\u{2060}']),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped.replace("://", ":\u{2060}//")
}

pub(super) fn link(id: &str, url: Option<&String>) -> String {
    url.and_then(|url| safe_url(url)).map_or_else(|| code(id), |url| format!("[{}]({url})", code(id)))
}

pub fn reports(reports: &[Report]) -> String {
    let mut text = String::new();
    for report in reports {
        let mut blocks = vec![format!(
            "### bugsig: {}, {}\n\n{}\n",
            report.verdict,
            headline(report),
            code(&summary(report))
        )];
        blocks.extend(sections(report).iter().map(|own| section(own, LARGEST / reports.len().min(4))));
        for block in blocks.iter().map(|block| defused(block)) {
            if text.len() + block.len() > LARGEST {
                return text + "The rest is left out to fit GitHub's limit. `--format json` has it all.\n";
            }
            text = text + &block + "\n";
        }
    }
    text
}

/// A block that stands alone, so that the text may end after any. It takes its share of a report's `room`.
fn section(Section { topic, items }: &Section, room: usize) -> String {
    let share = if *topic == Topic::Failures { room / 2 } else { room / 12 };
    let mut list = String::new();
    for (index, own) in items.iter().enumerate() {
        let entry = item(*own, *topic);
        if index == MOST_ENTRIES || index > 0 && list.len() + entry.len() > share {
            list += &format!("- and {} more\n", items.len() - index);
            break;
        }
        list += &format!("- {entry}\n");
    }
    match topic.is_minor() {
        true => format!(
            "<details><summary>{} ({})</summary>\n\n{list}\n</details>\n",
            topic.heading(),
            items.len()
        ),
        false => format!("**{}**\n\n{list}", topic.heading()),
    }
}

fn item(item: Item, topic: Topic) -> String {
    match item {
        Item::Failure(numbered) => failure_lines(numbered).join("\n  - ") + &excerpt(numbered),
        Item::Finding(own) => finding(own, topic),
        Item::Similar(bug) => similar(bug),
        Item::Problem(problem) => format!("{} {}", code(&problem.file), code(&problem.message)),
    }
}

/// Its message, and then all else but its excerpt.
pub(super) fn failure_lines(numbered: Numbered) -> Vec<String> {
    let details: Vec<String> =
        numbered.details().iter().map(|(label, text)| format!("{label} {}", code(text))).collect();
    let mut lines = vec![format!("**{}**", code(&numbered.failure.text)), details.join(" · ")];
    lines.extend(numbered.notes_with_fingerprint().iter().map(|note| prose(note)));
    lines.extend(
        numbered.comparison().and_then(|url| safe_url(&url)).map(|url| format!("[What changed]({url})")),
    );
    lines.extend(numbered.failure.similar.iter().map(|bug| format!("Similar bug: {}", similar(bug))));
    lines
}

/// Each line starts with a mark of ours, so none can close the fence.
fn excerpt(numbered: Numbered) -> String {
    let mut lines = String::new();
    for (line, is_why) in numbered.excerpt().into_iter().filter(|_| numbered.is_in_full()) {
        let line = format!(
            "  {} {}",
            if is_why { '>' } else { '│' },
            inert(&shortened(line, EXCERPT_LINE_CHARACTERS))
        );
        lines = lines + line.replace("```", "`\u{2060}`\u{2060}`").trim_end() + "\n";
    }
    if lines.is_empty() { lines } else { format!("\n\n  ```text\n{lines}  ```\n") }
}

fn similar(bug: &Similar) -> String {
    format!("{} {} {}", link(&bug.id, bug.url.as_ref()), code(&bug.title), code(&resemblance(bug)))
}

fn finding(finding: &Finding, topic: Topic) -> String {
    let regression = if finding.has_come_back() { " **Regression.**" } else { "" };
    let id = code(&finding.signature);
    let title = prose(&finding.title);
    let hits = counted(finding.hits, "hit");
    let mut lines = vec![format!("{id} **{title}** ({hits}){regression}")];
    lines.extend(finding.reason.iter().map(|reason| code(reason)));
    let is_cause = topic == Topic::Causes;
    for bug in finding.bugs.iter().take(MOST_ENTRIES).filter(|_| is_cause || topic == Topic::Symptoms) {
        lines.push(
            format!("Bug: {} {}", link(&bug.id, bug.url.as_ref()), prose(&bug_state(bug)))
                .trim_end()
                .to_owned(),
        );
    }
    lines.extend(
        finding.workaround.iter().filter(|_| is_cause).map(|text| format!("Workaround: {}", prose(text))),
    );
    for hit in one_match(finding).iter().take(if is_cause { MOST_ENTRIES } else { 1 }) {
        let place = format!("{}:{}", last_parts(&hit.file), hit.line);
        lines.push(format!(
            "{} {}",
            code(&place),
            code(&around(&hit.text, &hit.span, QUOTE_CHARACTERS).concat())
        ));
    }
    lines.join("\n  - ")
}
