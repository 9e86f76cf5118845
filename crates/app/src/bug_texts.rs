//! What `bugs file` and `bugs reopen` write in a tracker.

use bugsig_core::log::mask::mask;
use bugsig_core::model::Failure;
use bugsig_core::text::words::{counted, inert, one_line, shortened};
use bugsig_services::bug_text::BugText;
use bugsig_store::history::StoredRun;
use jiff::Timestamp;

use super::comebacks::Regression;
use crate::history::show::ShownFailure;

/// The trackers allow 255, which Jira counts in UTF-16.
const TITLE_CHARACTERS: usize = 120;
const MOST_JOBS: usize = 20;
const MOST_LINKS: usize = 10;

pub fn title(failure: &Failure) -> String {
    let title = match &failure.test {
        Some(test) => format!("{}: {}", shortened(test, TITLE_CHARACTERS / 2), failure.text),
        None => failure.text.clone(),
    };
    shortened(&inert(&one_line(&mask(&title))), TITLE_CHARACTERS).into_owned()
}

/// It ends with the fingerprint, by which the bug is found again.
pub fn description(shown: &ShownFailure, failure: &Failure) -> BugText {
    let cluster = &shown.cluster;
    let mut text = BugText::default();
    let when = match (day(cluster.first_seen), day(cluster.last_seen)) {
        (first, last) if first == last => format!("on {first}"),
        (first, last) => format!("from {first} to {last}"),
    };
    text.sentence(format!("This failed {} of CI, {when}:", counted(cluster.runs, "run")));
    text.quote(&failure.excerpt.text);
    if failure.guess {
        text.sentence(bugsig_core::model::GUESS);
    }
    text.sentence("Where it happens:");
    text.quote(&whereabouts(shown, failure).join("\n"));
    add_links(&mut text, shown.all_runs.iter());
    text.sentence(format!("Filed by bugsig for the fingerprint {}.", cluster.fingerprint));
    text
}

fn whereabouts(shown: &ShownFailure, failure: &Failure) -> Vec<String> {
    let mut lines = Vec::new();
    for share in shown.job_shares.iter().take(MOST_JOBS) {
        let job =
            share.job.job.as_ref().map_or("Runs with no job".to_owned(), |_| format!("Job {}", share.job));
        lines.push(format!("{job}: {} of {} since it began", share.matched, counted(share.runs, "run")));
    }
    if shown.job_shares.len() > MOST_JOBS {
        lines.push(format!("and {}", counted(shown.job_shares.len() - MOST_JOBS, "more job")));
    }
    let mut branches: Vec<&str> = shown.all_runs.iter().filter_map(|run| run.branch.as_deref()).collect();
    branches.sort_unstable();
    branches.dedup();
    if !branches.is_empty() {
        lines.push(format!("Branches: {}", shortened(&branches.join(", "), 300)));
    }
    lines.extend(failure.step.iter().map(|step| format!("Step: {step}")));
    lines.extend(shown.cluster.tests.iter().map(|test| format!("Test: {}", shortened(test, 300))));
    lines.extend(failure.owners.iter().map(|owner| format!("Owner: {owner}")));
    lines.extend(failure.location.iter().map(|place| format!("Source: {}:{}", place.file, place.line)));
    lines
}

/// The comment for a bug that came back, and the words in it that tell this return from another.
pub fn comeback(Regression { bug, evidence, failure }: &Regression) -> (BugText, String) {
    let marker = format!("after the fix of {} UTC", bug.fixed.strftime("%Y-%m-%d %H:%M"));
    let mut text = BugText::default();
    text.sentence(format!("bugsig saw this again {marker}, in {} of CI.", counted(bug.runs.len(), "run")));
    let excerpt = failure.as_ref().map(|failure| &failure.excerpt.text);
    if let Some(lines) = excerpt.or(evidence.as_ref().map(|evidence| &evidence.text)) {
        text.quote(lines);
    }
    let mut runs = Vec::new();
    for later in bug.runs.iter().take(MOST_LINKS) {
        let job =
            if later.run.job.job.is_some() { format!(" in job {}", later.run.job) } else { String::new() };
        runs.push(format!("{}{job}, matched by {}", day(later.run.started), later.signature));
    }
    text.sentence("When it happened:");
    text.quote(&runs.join("\n"));
    add_links(&mut text, bug.runs.iter().map(|later| &later.run));
    (text, marker)
}

fn add_links<'a>(text: &mut BugText, newest_first: impl Iterator<Item = &'a StoredRun>) {
    text.links("The latest runs:", newest_first.filter_map(|run| run.url.as_deref()).take(MOST_LINKS));
}

fn day(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}
