//! CSV from Bugzilla, Jira and the spreadsheets that it passes through.

use std::io::{self, BufRead, Read};

use csv::StringRecord;

use super::context::{Context, Refusal, Sink};
use super::dates::{self, DateOrder, Reading};
use super::layout::{Layout, rows};
use super::lines::{Lines, Position};
use super::row::Row;

struct Table<'a> {
    layout: Layout,
    place: &'a Position,
    date_order: Option<DateOrder>,
    /// Rows wait here, each with its line, until some date shows whether the day or the month comes first.
    waiting: Vec<(u64, StringRecord)>,
}

pub fn read(
    lines: &mut Lines,
    layout: Layout,
    context: &mut Context,
    sink: &mut Sink,
) -> Result<(), Refusal> {
    for _ in 0..=layout.title_lines {
        lines.skip_until(b'\n').map_err(|error| error.to_string())?;
    }
    layout.check(context)?;
    let place = lines.place;
    let separator = layout.separator;
    let mut table = Table { layout, place, date_order: context.hints.date_order, waiting: Vec::new() };
    for cells in rows(QuoteCheck::new(lines, separator, place), separator) {
        let cells = cells.map_err(|error| error.to_string())?;
        if (Row { cells: &cells, layout: &table.layout }).holds_no_bug() {
            continue;
        }
        let is_in_doubt = table.learn_date_order(&cells) || !table.waiting.is_empty();
        let inner_lines = cells.as_slice().matches('\n').count() as u64;
        table.waiting.push((place.line.get().saturating_sub(inner_lines), cells));
        place.end_record();
        if table.date_order.is_some() || !is_in_doubt {
            table.flush(context, sink)?;
        }
    }
    table.flush(context, sink)
}

impl Table<'_> {
    /// Returns whether one of the row's dates can be read in two ways.
    fn learn_date_order(&mut self, cells: &StringRecord) -> bool {
        let mut is_ambiguous = false;
        for date in (Row { cells, layout: &self.layout }).dates() {
            match dates::read(date, self.date_order) {
                Reading::Sure(_, proven) => self.date_order = self.date_order.or(proven),
                Reading::Ambiguous => is_ambiguous = true,
                Reading::Invalid => {}
            }
        }
        is_ambiguous
    }

    fn flush(&mut self, context: &mut Context, sink: &mut Sink) -> Result<(), Refusal> {
        for (line, cells) in self.waiting.drain(..) {
            self.place.blamed.set(Some(line));
            sink(Row { cells: &cells, layout: &self.layout }.record(self.date_order, context)?)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    CellStart,
    Plain,
    Quoted,
    AfterQuote,
}

/// Finds a stray quote in CSV. The parser would silently take the rows after it for part of one cell.
struct QuoteCheck<'a, R> {
    inner: R,
    separator: u8,
    place: &'a Position,
    state: State,
    line: u64,
    /// The line of the last opening quote.
    opened: u64,
}

impl<'a, R: Read> QuoteCheck<'a, R> {
    fn new(inner: R, separator: u8, place: &'a Position) -> Self {
        Self { inner, separator, place, state: State::CellStart, line: place.line.get() + 1, opened: 0 }
    }

    fn refuse(&self, reason: &str) -> io::Result<usize> {
        self.place.blamed.set(Some(self.opened));
        Err(io::Error::other(reason))
    }
}

impl<R: Read> Read for QuoteCheck<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        if count == 0 && self.state == State::Quoted {
            return self.refuse("a quote is never closed; the file may be cut, so export it again");
        }
        for &byte in &buffer[..count] {
            self.state = match (self.state, byte) {
                (State::Quoted, b'"') => State::AfterQuote,
                (State::Quoted, _) | (State::AfterQuote, b'"') => State::Quoted,
                (State::CellStart, b'"') => {
                    self.opened = self.line;
                    State::Quoted
                }
                _ if byte == self.separator || byte == b'\n' => State::CellStart,
                (State::AfterQuote, _) if self.opened < self.line && byte != b' ' => {
                    return self.refuse(
                        "a quote is not closed where its cell ends; close it, and double any quote inside",
                    );
                }
                _ => State::Plain,
            };
            self.line += u64::from(byte == b'\n');
        }
        Ok(count)
    }
}
