//! Builds styled text for a terminal. All text passes through [`inert`], so none of it can act.

use std::ops::Range;

use anstyle::Style;
use bugsig_core::model::Evidence;
use bugsig_core::text::words::inert;

use super::escaping::defused;
use super::wording::around;

const WIDTH: usize = 100;
/// How much of a long line is shown.
const QUOTE_CHARACTERS: usize = 200;

pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
    pub const BAD: Style = AnsiColor::Red.on_default().bold();
    pub const PLACE: Style = AnsiColor::Cyan.on_default();
}

#[derive(Default)]
pub struct Page {
    pub text: String,
    /// Whether the text is a file to be saved, which nothing may alter.
    pub is_verbatim: bool,
}

impl Page {
    /// A page of one plain line.
    pub fn sentence(text: impl AsRef<str>) -> Self {
        let mut page = Self::default();
        page.plain(text).end();
        page
    }

    pub fn add(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.text += &format!("{style}{}{style:#}", inert(text.as_ref()));
        self
    }

    pub fn styled(&self) -> String {
        if self.is_verbatim { self.text.clone() } else { defused(&self.text) }
    }

    pub fn unstyled(&self) -> String {
        Self { text: anstream::adapter::strip_str(&self.text).to_string(), ..*self }.styled()
    }

    pub fn append(&mut self, other: Self) -> &mut Self {
        self.text += &other.text;
        self
    }

    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(style::PLAIN, text)
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.add(style, text).end()
    }

    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.end().line(style::BOLD, text)
    }

    /// Wraps prose at word boundaries.
    pub fn paragraph(&mut self, indent: usize, text: &str) -> &mut Self {
        for written in text.lines() {
            let mut line = " ".repeat(indent);
            for word in written.split_whitespace() {
                if line.len() > indent && line.chars().count() + word.chars().count() > WIDTH {
                    self.plain(line.trim_end()).end();
                    line = " ".repeat(indent);
                }
                line = line + word + " ";
            }
            self.plain(line.trim_end()).end();
        }
        self
    }

    /// `file:line`, then the line with the characters of `span` highlighted.
    pub fn quote(
        &mut self,
        indent: usize,
        file: &str,
        line: u64,
        text: &str,
        span: &Range<usize>,
    ) -> &mut Self {
        self.highlighted(indent, format!("{file}:{line}"), around(text, span, QUOTE_CHARACTERS))
    }

    pub fn evidence(&mut self, indent: usize, hit: &Evidence) -> &mut Self {
        self.quote(indent, &hit.file, hit.line, &hit.text, &hit.span)
    }

    pub fn whole_evidence(&mut self, indent: usize, hit: &Evidence) -> &mut Self {
        let parts = around(&hit.text, &hit.span, hit.text.len());
        self.highlighted(indent, format!("{}:{}", hit.file, hit.line), parts)
    }

    fn highlighted(&mut self, indent: usize, place: String, parts: [String; 3]) -> &mut Self {
        let [before, matched, after] = parts;
        self.plain(" ".repeat(indent)).line(style::PLACE, place);
        self.plain(" ".repeat(indent + 2)).plain(before).add(style::BAD, matched).plain(after).end()
    }

    /// Aligned columns under a dim header. The last column is not padded.
    pub fn table(&mut self, header: &[&str], rows: &[Vec<String>]) -> &mut Self {
        let mut widths: Vec<usize> = header.iter().map(|title| title.len()).collect();
        for row in rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.chars().count().max(*width);
            }
        }
        self.line(style::DIM, aligned(header, &widths));
        for row in rows {
            self.plain(aligned(row, &widths)).end();
        }
        self
    }
}

fn aligned(cells: &[impl AsRef<str>], widths: &[usize]) -> String {
    let padded: String =
        cells.iter().zip(widths).map(|(cell, width)| format!("{:width$}  ", cell.as_ref())).collect();
    padded.trim_end().to_owned()
}
