//! What `history quarantines` lists, for a terminal.

use bugsig_app::operations::quarantines::{ListedQuarantine, Quarantines, State};

use super::history::day;
use super::{Page, overview, style};

pub fn list(Quarantines { quarantines, candidates, .. }: &Quarantines) -> Page {
    let mut page = Page::default();
    if quarantines.is_empty() {
        page.plain("Nothing is in quarantine.").end();
    }
    let rows: Vec<_> = quarantines.iter().map(row).collect();
    if !rows.is_empty() {
        page.table(&["SIGNATURE", "OWNER", "UNTIL", "LET THROUGH", "LAST SEEN", "STATE"], &rows);
    }
    if !candidates.is_empty() {
        page.heading("Flakes to quarantine");
        candidates.iter().for_each(|flake| overview::listed(&mut page, flake));
        page.line(style::DIM, "  Use `bugsig history label FINGERPRINT --quarantine 14d --owner NAME`.");
    }
    page
}

fn row(ListedQuarantine { quarantine, let_through, last_seen, state, .. }: &ListedQuarantine) -> Vec<String> {
    vec![
        quarantine.signature.clone(),
        quarantine.owner.clone(),
        quarantine.until.to_string(),
        let_through.to_string(),
        last_seen.as_ref().map_or("never".to_owned(), day),
        advice(state).to_owned(),
    ]
}

pub fn advice(state: &State) -> &'static str {
    match state {
        State::Ended => "It has ended. Remove or extend it.",
        State::NeverSeen => "No recorded run has it.",
        State::Gone => "It no longer occurs. Lift it.",
        State::Broken => "It fails steadily, and is no flake. Mend it.",
        State::Occurs => "It still occurs.",
    }
}
