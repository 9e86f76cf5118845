//! A bug's page saved as plain text, with or without Bugzilla's heading and fields.

use std::io::Read;
use std::path::Path;

use bugsig_core::model::BugRef;
use bugsig_core::model::bug::{Bug, Record};
use bugsig_core::model::bug_id::{is_jira_key, is_number};
use bugsig_core::text::regex;
use bugsig_core::text::words::shortened;

use super::bugzilla::{RED_HAT, last_notice};
use super::context::{Context, Refusal};
use super::dates;
use super::fields::filled;
use super::lines::Lines;

const TITLE_CHARACTERS: usize = 120;
const RED_HAT_SIGNS: [&str; 4] =
    ["bugzilla.redhat.com", "access.redhat.com/errata", "Doc Type:", "Fixed In Version:"];

/// The number in `Bug 123` or `Bug 123 - Title`, and that title.
pub(super) fn number_in_heading(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim().strip_prefix("Bug ")?;
    let (number, title) = rest.split_once(' ').unwrap_or((rest, ""));
    is_number(number).then(|| (number, title.trim_start_matches(['-', '–', ' '])))
}

/// The id in a name such as `1829923.txt` or `ABC-12.md.gz`.
pub(super) fn id_in_name(name: &str) -> Option<&str> {
    let mut stem = Path::new(name).file_name()?.to_str()?;
    for ending in [".gz", ".xz", ".zst", ".bz2", ".txt", ".md"] {
        stem = stem.trim_end_matches(ending);
    }
    (is_number(stem) || is_jira_key(stem)).then_some(stem)
}

pub(super) fn read(lines: &mut Lines, name: &str, context: &mut Context) -> Result<Record, Refusal> {
    let mut text = String::new();
    lines.read_to_string(&mut text).map_err(|error| error.to_string())?;
    lines.place.blamed.set(Some(1));
    // A page that is copied from a browser has no-break spaces.
    let text = text.replace('\u{a0}', " ");
    let text = text.trim();
    let heading = text.lines().next().and_then(number_in_heading);
    let site = RED_HAT_SIGNS.iter().any(|sign| text.contains(sign)).then_some(RED_HAT);

    let named = match context.hints.id.as_deref().or(heading.map(|(number, _)| number)).or(id_in_name(name)) {
        _ if text.contains('\0') => return Err("it is not text; save it as UTF-8".to_owned()),
        Some(number) if is_number(number) => context.bugzilla_bug(site, number)?,
        Some(id) => BugRef::parse(id).unwrap_or(BugRef { id: id.to_owned(), ..BugRef::default() }),
        None => {
            return Err(format!(
                "it starts with `{}`, as no JSON, XML or known CSV header does. Remove what precedes the export; \
                 for CSV, use --column id=HEADER --column title=HEADER; for one bug as plain text, use --id",
                shortened(text.lines().next().unwrap_or_default(), 40)
            ));
        }
    };
    let mut bug = Bug { id: named.id, url: named.url, ..Bug::default() };
    let page = add_posts(&mut bug, text);
    if heading.is_some() {
        add_fields(&mut bug, &page)?;
    }
    let title = heading.and_then(|(_, title)| filled(title)).or_else(|| field(&page, "Summary"));
    bug.title = title.or_else(|| first_sentence(&bug.body)).ok_or("the thread has no text")?;
    let stands = |(_, after): &(&str, &str)| match bug.status {
        Some(_) => bug.is_resolved_as_duplicate(),
        None => !withdraws_mark(after),
    };
    if let Some((number, _)) = last_notice(text).filter(stands) {
        let own_site = bug.url.as_ref().and_then(|url| Some(url.split_once("/show_bug.cgi")?.0));
        bug.duplicate_of = Some(context.bugzilla_bug(own_site.or(site), number)?.id);
    }
    Ok(Record { bug, ..Record::default() })
}

/// Splits the text at lines like `Comment 2 Some Name 2022-06-07 07:47:49 UTC`, and returns what precedes them.
fn add_posts(bug: &mut Bug, text: &str) -> String {
    let mut posts = vec![String::new()];
    for line in text.lines() {
        let written = time_of_post(line);
        match (written, posts.last_mut()) {
            (None, Some(post)) => post.extend([line, "\n"]),
            _ => {
                bug.created =
                    bug.created.or(written.filter(|_| line.trim_start().starts_with("Description")));
                posts.push(String::new());
            }
        }
    }
    let page = posts[0].clone();
    let mut texts = posts.iter().skip(usize::from(bug.created.is_some())).map(|post| post.trim().to_owned());
    bug.body = texts.next().unwrap_or_default();
    bug.comments = texts.collect();
    page
}

/// The time that ends the heading of a post, if the line is one.
fn time_of_post(line: &str) -> Option<jiff::Timestamp> {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_heading = match words[..] {
        ["Description", ..] => true,
        ["Comment", number, ..] => is_number(number),
        _ => false,
    };
    if !is_heading {
        return None;
    }
    // A date and a clock time, with or without a zone.
    [3, 2]
        .into_iter()
        .find_map(|length| dates::time(&words[words.len().checked_sub(length)?..].join(" ")).ok())
}

/// Fields stand as `Name:`, a tab and the value, two to a line. An editor may have made the tabs spaces.
fn field(page: &str, name: &str) -> Option<String> {
    let label = format!("{name}:");
    let starts_cell = |at: &usize| ["\n", "\t", "  "].iter().any(|gap| page[..*at].ends_with(gap));
    let start = page.match_indices(&label).map(|(at, _)| at).find(starts_cell)?;
    let rest = &page[start + label.len()..];
    let cell = rest.strip_prefix('\t').unwrap_or(rest).split(['\t', '\n']).next()?.trim();
    filled(if name == "Summary" { cell } else { cell.split("  ").next()? })
        .filter(|value| !value.ends_with(':'))
}

fn add_fields(bug: &mut Bug, page: &str) -> Result<(), Refusal> {
    let state = field(page, "Status").unwrap_or_default();
    let mut words = state.split(' ');
    (bug.status, bug.resolution) = (words.next().and_then(filled), words.next().and_then(filled));
    (bug.component, bug.version) = (field(page, "Component"), field(page, "Version"));
    bug.fix_versions.extend(field(page, "Target Release"));
    bug.closed =
        field(page, "Last Closed").filter(|_| bug.is_closed()).map(|text| dates::time(&text)).transpose()?;
    Ok(())
}

/// The first line that says something.
fn first_sentence(text: &str) -> Option<String> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.clone().next();
    lines
        .find(|line| line.contains(' ') && !line.ends_with(':') && number_in_heading(line).is_none())
        .or(first)
        .map(|line| shortened(line, TITLE_CHARACTERS).into_owned())
}

/// Whether a sentence says that the bug was reopened or is no duplicate. "Reopening, as the fix did not help"
/// does. "Feel free to reopen" and "I will reopen if it comes back" only offer it.
///
/// A page without its status shows only in such words that a duplicate mark was taken back.
fn withdraws_mark(later_text: &str) -> bool {
    let states_it = regex!(
        r"(?ix) \b re-?open(?:ed|ing) \b
        | \b (?:I|we) (?:'m|'ll|'re|\s+(?:am|are|will))? (?:\s+(?:going|have|had)\s+to)? \s+ re-?open \b
        | (?:\bnot|n't) \s+ (?:really\s+|actually\s+)? an? \s+ dup
        | \b un-?dup(?:ed|ing|licated|licating) \b"
    );
    let only_offers_it = regex!(
        r"(?ix) \b (?:if|unless|whether|in\s+case|feel\s+free|consider|before|instead\s+of|rather\s+than) \b
        | (?:\bnot|n't|\bno\s+\w+\s+(?:in|for)|\bwithout|\b(?:can|could|may|might|should)) \s+ (?:be\s+)? re-?open
        | \? $"
    );
    let own_lines = later_text.lines().filter(|line| !line.trim_start().starts_with('>'));
    let text = own_lines.collect::<Vec<_>>().join("\n").replace('’', "'");
    // A sentence may be wrapped over several lines, but not over paragraphs.
    let mut sentences = text.split("\n\n").flat_map(|paragraph| paragraph.split_inclusive(['.', '!', '?']));
    sentences.any(|sentence| states_it.is_match(sentence) && !only_offers_it.is_match(sentence))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_withdraws_and_an_offer_does_not() {
        for statement in [
            "Wrong log, so I am reopening this.",
            "Re-opened: the fix did not help. Close it if I am wrong.",
            "I am going to reopen this",
            "This isn’t really a duplicate.",
        ] {
            assert!(withdraws_mark(statement), "{statement}");
        }
        for offer in [
            "Feel free to reopen.",
            "Please reopen when you have logs.",
            "If you think that this is\nnot a duplicate, say so.",
            "I will reopen if it comes back.",
            "It can be reopened later. We are not reopening it now.",
            "Is this not a dup of bug 9?",
            "> Reopening this.\nNo, it is the same.",
        ] {
            assert!(!withdraws_mark(offer), "{offer}");
        }
    }
}
