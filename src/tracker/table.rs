//! CSV from Bugzilla, Jira and the spreadsheets that it passes through.

use std::io::{BufRead, Read};

use csv::StringRecord;

use super::columns::{Column, Columns};
use super::dates::{self, DateOrder, Reading};
use super::fields::{filled, joined};
use super::lines::Lines;
use super::quotes::QuoteCheck;
use super::{Context, Hints, Refusal, Sink, jira, jira_text};
use crate::Error;
use crate::model::bug::{Bug, Record};
use crate::model::bug_id::{is_jira_key, is_number, jira_site};
use crate::text::words::{counted, shortened};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many lines of titles may stand above the header.
const MOST_TITLE_LINES: usize = 30;
const DATES: [Column; 3] = [Column::Created, Column::Updated, Column::Closed];

pub(super) struct Layout {
    title_lines: usize,
    separator: u8,
    header: StringRecord,
    columns: Columns,
}

fn rows<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// The header is the first line that names two columns we know, or else one that the next lines are as wide as.
pub(super) fn recognise(head: &str, name: &str, hints: &Hints) -> Option<Layout> {
    let first_line = head.trim_start().lines().next()?;
    if super::thread::number_in_heading(first_line).is_some() && !first_line.contains([',', ';']) {
        return None;
    }
    let layout = |title_lines: usize, line: &str, separator: u8| {
        let header = rows(line.as_bytes(), separator).into_records().next()?.ok()?;
        Some(Layout { title_lines, separator, columns: Columns::of(header.iter(), &hints.columns), header })
    };
    let known = head.lines().take(MOST_TITLE_LINES).enumerate().find_map(|(number, line)| {
        let layouts = SEPARATORS.into_iter().filter_map(|separator| layout(number, line, separator));
        layouts.max_by_key(|layout| layout.columns.found()).filter(|layout| layout.columns.found() >= 2)
    });
    if known.is_some() || super::thread::id_in_name(name).is_some() {
        return known;
    }

    SEPARATORS.into_iter().find_map(|separator| {
        let widths: Vec<_> =
            rows(head.as_bytes(), separator).records().take(4).flatten().map(|row| row.len()).collect();
        let is_table = widths.len() > 1 && widths[0] > 1 && widths.iter().all(|width| *width == widths[0]);
        layout(0, first_line, separator)
            .filter(|layout| is_table && layout.header.iter().all(|name| name.len() < 60))
    })
}

pub(super) fn read(
    lines: &mut Lines,
    layout: Layout,
    context: &mut Context,
    sink: &mut Sink,
) -> Result<(), Refusal> {
    let (place, skipped) = (lines.place, layout.title_lines as u64 + 1);
    (0..skipped).try_for_each(|_| lines.skip_until(b'\n').map(drop)).map_err(|error| error.to_string())?;
    layout.check(context)?;
    let mut order = context.hints.date_order;
    // Rows wait here until some date shows whether the day or the month comes first.
    let mut waiting = Vec::new();
    let mut flush = |waiting: &mut Vec<(u64, StringRecord)>, order| {
        waiting.drain(..).try_for_each(|(line, cells)| {
            place.blamed.set(Some(line));
            sink(Row { cells: &cells, layout: &layout }.record(order, context)?)
        })
    };
    let text = QuoteCheck::new(&mut *lines, layout.separator, place);
    for cells in rows(text, layout.separator).into_records() {
        let cells = cells.map_err(|error| error.to_string())?;
        let inner_lines = cells.as_slice().matches('\n').count() as u64;
        let line = place.line.get().saturating_sub(inner_lines);
        if cells.as_slice().trim().is_empty()
            || cells.iter().map(|cell| cell.trim_start_matches('\u{feff}')).eq(&layout.header)
        {
            continue;
        }
        let row = Row { cells: &cells, layout: &layout };
        let readings = DATES.iter().flat_map(|column| row.all(*column)).map(|text| dates::read(text, order));
        let mut is_in_doubt = !waiting.is_empty();
        for reading in readings.collect::<Vec<_>>() {
            match reading {
                Reading::Sure(_, proven) => order = order.or(proven),
                _ => is_in_doubt |= reading == Reading::Ambiguous,
            }
        }
        waiting.push((line, cells));
        place.end_record();
        if order.is_some() || !is_in_doubt {
            flush(&mut waiting, order)?;
        }
    }
    flush(&mut waiting, order)
}

impl Layout {
    fn check(&self, context: &mut Context) -> Result<(), Refusal> {
        let chosen = context.hints.columns.iter().map(|(column, _)| *column);
        if let Some(name) =
            self.columns.missing([Column::Id, Column::Title].into_iter().chain(chosen)).first()
        {
            let headers = self.header.iter().collect::<Vec<_>>().join(", ");
            return Err(format!(
                "no column was found for the {name}; name one with --column {name}=HEADER, from: {}",
                shortened(&headers, 400)
            ));
        }
        let missing = self.columns.missing([Column::Body, Column::Created, Column::Status]);
        if !missing.is_empty() {
            let names = missing.join(", ");
            context.note(format!(
                "no column was found for: {names}; if it has one, use --column {}=HEADER",
                missing[0]
            ));
        }
        Ok(())
    }
}

struct Row<'a> {
    cells: &'a StringRecord,
    layout: &'a Layout,
}

impl Row<'_> {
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

    fn record(&self, order: Option<DateOrder>, context: &mut Context) -> Result<Record, Refusal> {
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
        self.placed(
            Record { bug, is_partial: true, has_links, is_restricted, duplicated_by, jira_site: None },
            context,
        )
    }

    /// Gives the bug the id and the link that a sync would.
    fn placed(&self, mut record: Record, context: &mut Context) -> Result<Record, Refusal> {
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

/// Pairs of ids, one pair to a line. A header is a pair that names no bug.
pub fn read_marks(content: impl Read, name: &str) -> Result<Vec<(String, String)>, Error> {
    let (text, _) = super::read_text(content, name, &Hints::default())?;
    let filled_lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let pair = |(number, line): (u64, &str)| {
        let cells = line.split(SEPARATORS.map(char::from)).map(|cell| cell.trim().trim_matches('"'));
        match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
            [one, other] => Ok((one.to_owned(), other.to_owned())),
            _ => Err(Error::Invalid(format!(
                "{name}:{number}: expected two ids with a tab or a comma between"
            ))),
        }
    };
    filled_lines.map(pair).collect()
}
