//! A line as signatures see it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::input::Block;
use crate::log::line;
use crate::signature::{Literal, Match, Pattern};

/// At the cut ends of a window, this many bytes only give `^`, `$` and `\b` their context.
const WINDOW_MARGIN: usize = 16;

pub struct Line<'t> {
    /// Where it is stored in the block, with its prefix.
    pub bounds: Range<usize>,
    block: &'t [u8],
    /// Most lines are rejected as they are stored, before their prefix is looked for.
    visible: OnceCell<Option<&'t [u8]>>,
    text: OnceCell<Cow<'t, str>>,
    lower_case: OnceCell<Vec<u8>>,
    /// For a window of a very long line: whether the line goes on before it, and after it.
    starts_cut: bool,
    ends_cut: bool,
}

pub struct LiteralFinder<'a> {
    finder: Finder<'a>,
    is_folded: bool,
}

impl<'a> LiteralFinder<'a> {
    pub fn new(literal: &'a Literal) -> Self {
        Self { finder: Finder::new(&literal.bytes), is_folded: literal.folded }
    }
}

impl<'t> Line<'t> {
    pub fn new(block: &'t Block, bounds: Range<usize>) -> Self {
        Self {
            bounds,
            block: block.text(),
            visible: OnceCell::new(),
            text: OnceCell::new(),
            lower_case: OnceCell::new(),
            starts_cut: block.repeated > 0,
            ends_cut: block.unfinished,
        }
    }

    fn stored(&self) -> &'t [u8] {
        &self.block[self.bounds.clone()]
    }

    /// `None` if the stored line carries only markers.
    fn visible(&self) -> Option<&'t [u8]> {
        if self.starts_cut {
            return Some(self.stored());
        }
        *self.visible.get_or_init(|| line::visible(self.block, self.bounds.clone()))
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| String::from_utf8_lossy(self.visible().unwrap_or_default()))
    }

    fn searched(&self) -> Range<usize> {
        let text = self.text();
        let start = if self.starts_cut { text.ceil_char_boundary(WINDOW_MARGIN) } else { 0 };
        let end = if self.ends_cut {
            text.floor_char_boundary(text.len().saturating_sub(WINDOW_MARGIN))
        } else {
            text.len()
        };
        start.min(end)..end
    }

    pub fn matches(&self, pattern: &Pattern) -> bool {
        self.visible().is_some() && pattern.is_match_in(self.text(), self.searched())
    }

    pub fn find(&self, pattern: &Pattern) -> Option<Match> {
        pattern.find_in(self.text(), self.searched())
    }

    /// Whether the stored line has the literal, even if only in its prefix.
    pub fn holds(&self, literal: &LiteralFinder) -> bool {
        literal.finder.find(self.stored_for(literal)).is_some()
    }

    pub fn holds_in_order(&self, literals: &[LiteralFinder]) -> bool {
        let Some(mut rest) = self.visible_range() else { return false };
        for literal in literals {
            let Some(at) = literal.finder.find(&self.stored_for(literal)[rest.clone()]) else { return false };
            rest.start += at + literal.finder.needle().len();
        }
        true
    }

    /// Whether a literal that was found at `position` of the block surely lies in this line, and not in its prefix.
    pub fn includes(&self, position: usize) -> bool {
        let Some(visible) = self.visible_range().filter(|_| !self.is_cut()) else { return false };
        visible.end == self.bounds.len() && position >= self.bounds.start + visible.start
    }

    pub fn is_cut(&self) -> bool {
        self.starts_cut || self.ends_cut
    }

    fn stored_for(&self, literal: &LiteralFinder) -> &[u8] {
        if literal.is_folded {
            self.lower_case.get_or_init(|| self.stored().to_ascii_lowercase())
        } else {
            self.stored()
        }
    }

    /// Within the stored line.
    fn visible_range(&self) -> Option<Range<usize>> {
        let visible = self.visible()?;
        let start = visible.as_ptr().addr() - self.stored().as_ptr().addr();
        Some(start..start + visible.len())
    }
}
