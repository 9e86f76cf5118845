//! One row of a CSV as a bug.

use bugsig_core::model::bug::{Bug, Record};
use bugsig_core::model::bug_id::{is_jira_key, is_number, jira_site};
use bugsig_core::text::words::counted;
use csv::StringRecord;

use super::columns::Column;
use super::context::{Context, Refusal};
use super::dates::{self, DateOrder, Reading};
use super::fields::{filled, joined};
use super::layout::Layout;
use super::{jira, jira_text};

const DATES: [Column; 3] = [Column::Created, Column::Updated, Column::Closed];

pub struct Row<'a> {
    pub cells: &'a StringRecord,
    pub layout: &'a Layout,
}

impl Row<'_> {
    /// Whether it is empty, or repeats the header, as where several exports were joined.
    pub fn holds_no_bug(&self) -> bool {
        self.cells.as_slice().trim().is_empty()
            || self.cells.iter().map(|cell| cell.trim_start_matches('\u{feff}')).eq(&self.layout.header)
    }

    pub fn dates(&self) -> impl Iterator<Item = &str> {
        DATES.iter().flat_map(|column| self.all(*column))
    }

    fn all(&self, column: Column) -> impl Iterator<Item = &str> {
        let cells = self.layout.columns.positions(column).iter().filter_map(|at| self.cells.get(*at));
        cells.map(str::trim).filter(|cell| !cell.is_empty())
    }

    fn names(&self, column: Column) -> Vec<String> {
        self.all(column).filter_map(filled).collect()
    }

    fn first(&self, column: Column) -> Option<String> {
        self.all(column).find_map(filled)
    }

    /// Data frames write the number 21 as `21.0`.
    fn ids(&self, column: Column) -> impl Iterator<Item = String> {
        self.all(column)
            .filter_map(|id| filled(id.strip_suffix(".0").filter(|whole| is_number(whole)).unwrap_or(id)))
    }

    /// Bugzilla's CSV replaces backslashes.
    fn prose(&self, text: &str) -> String {
        if self.layout.columns.is_bugzilla { text.replace('\u{ff3c}', "\\") } else { text.to_owned() }
    }

    pub fn record(&self, order: Option<DateOrder>, context: &mut Context) -> Result<Record, Refusal> {
        let width = self.layout.header.len();
        if self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let cells = counted(self.cells.len(), "cell");
            return Err(format!(
                "a row has {cells} under {width} headers; quote the cells that hold a separator"
            ));
        }
        if self.cells.len() < width {
            context.note("some rows have fewer cells than the header; check that the file is whole");
        }
        let (Some(id), Some(title)) = (self.ids(Column::Id).next(), self.all(Column::Title).next()) else {
            return Err("a row has no id or no title; fill it in, or remove the row".to_owned());
        };
        let [created, updated, closed] =
            DATES.map(|column| self.first(column).map(|text| dates::time_in_order(&text, order)).transpose());
        let bug = Bug {
            title: self.prose(title),
            body: jira_text::from_wiki(&self.prose(&self.all(Column::Body).collect::<Vec<_>>().join("\n"))),
            comments: self
                .all(Column::Comment)
                .map(|cell| jira_text::from_wiki(comment_text(cell)))
                .collect(),
            created: created?,
            updated: updated?,
            closed: closed?,
            status: self.first(Column::Status),
            resolution: self.first(Column::Resolution).filter(|word| word != "Unresolved"),
            duplicate_of: self.ids(Column::DuplicateOf).next(),
            component: joined(self.names(Column::Component)),
            version: joined(self.names(Column::Version)),
            fix_versions: self.names(Column::FixVersion),
            url: self.first(Column::Url),
            id,
        };
        let is_restricted = self.first(Column::Security).is_some();
        let duplicated_by = self.ids(Column::DuplicatedBy).collect();
        let has_links = !self.layout.columns.positions(Column::DuplicateOf).is_empty();
        let record =
            Record { bug, is_partial: true, has_links, is_restricted, duplicated_by, jira_site: None };
        self.identified(record, context)
    }

    /// Gives the bug the id and the link that a sync would.
    fn identified(&self, mut record: Record, context: &mut Context) -> Result<Record, Refusal> {
        let bug = &mut record.bug;
        if bug.id.contains(['+', ',']) && bug.id.replace(',', "").parse::<f64>().is_ok() {
            return Err(format!(
                "a spreadsheet has reformatted the id `{}`; format that column as text",
                bug.id
            ));
        }
        if self.layout.columns.is_bugzilla && is_number(&bug.id) {
            let named = context.bugzilla_bug(None, &bug.id)?;
            (bug.id, bug.url) = (named.id, named.url);
            let original = bug.duplicate_of.take().map(|number| context.bugzilla_bug(None, &number));
            bug.duplicate_of = original.transpose()?.map(|named| named.id);
        } else if let Some(site) = context.hints.url.as_ref().filter(|_| is_jira_key(&bug.id)) {
            bug.url = jira::link(site, &bug.id);
            record.jira_site = Some(jira_site(site));
        } else if is_number(&bug.id) {
            context.note(
                "its ids are bare numbers, which another tracker may use too; from Jira, export `Issue key`",
            );
        }
        Ok(record)
    }
}

/// Jira writes `date;author;text`.
fn comment_text(cell: &str) -> &str {
    match cell.splitn(3, ';').collect::<Vec<_>>()[..] {
        [date, _, text] if dates::read(date, None) != Reading::Invalid => text,
        _ => cell,
    }
}
