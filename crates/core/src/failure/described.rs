//! Reads a tool's report as a YAML extractor describes it.
//!
//! ```text
//! -- cart --                         heading, or starts_after
//! opening the till                   what it printed above
//! FAIL total                         failure
//!     expected 3, got 4              reason, in the extent
//! ok   tax                           passed
//! 2 checks, 1 failed                 summary
//! ```

use super::line::Line;
use super::role::most_telling;
use super::sighting::{Kind, Sighting};
use crate::log::carrier;
use crate::signature::{Extent, Extractor, FailureKind, Groups, Pattern};

/// How many lines above a failure its heading is looked for.
const FARTHEST_HEADING: usize = 500;

pub fn read<'a>(extractor: &'a Extractor, line: Line<'a>) -> Option<Sighting<'a>> {
    let sighting = if let Some(passed) = find(&extractor.passed, line) {
        let test = passed.get("test").filter(|_| extractor.retries).map(str::to_owned);
        Sighting { test, ..Sighting::new(Kind::Passed, line) }.in_suite(passed.get("suite"))
    } else if let Some(groups) = find(&extractor.failure, line) {
        Report { extractor, head: line, groups }.sighting()?
    } else {
        let count = find(&extractor.summary, line)?.get("count").and_then(|count| count.parse::<u32>().ok());
        Sighting::new(Kind::Tally(count.unwrap_or(0) as usize), line)
    };
    Some(sighting.by(&extractor.tool))
}

/// Behind the most prefixes at which a pattern is found, so that its first group holds none of them.
fn find<'a>(patterns: &[Pattern], line: Line<'a>) -> Option<Groups<'a>> {
    patterns.iter().filter(|pattern| pattern.may_match(line.text)).find_map(|pattern| {
        let mut readings = carrier::readings_with_levels(line.text);
        let mut found = readings.find_map(|text| pattern.groups(text))?;
        // A word before a colon may be the message's own start, so only what is surely a prefix is given up.
        for text in readings {
            let prefix = &found.text[..found.text.len() - text.len()];
            match pattern.groups(text).filter(|_| !prefix.trim_end().ends_with(':')) {
                Some(shorter) => found = shorter,
                None => break,
            }
        }
        Some(found)
    })
}

struct Report<'a> {
    extractor: &'a Extractor,
    head: Line<'a>,
    groups: Groups<'a>,
}

impl<'a> Report<'a> {
    fn sighting(&self) -> Option<Sighting<'a>> {
        let heading = if self.extractor.heading.is_empty() { None } else { Some(self.heading()?) };
        let named = heading.as_ref().unwrap_or(&self.groups);
        let group = |name| self.groups.get(name).or(named.get(name));
        let [first, last] = [self.first(), self.head.last_while(|line| self.goes_on_in(line))];
        let mut sighting = self.reason(first, last).spanning(first, last).in_suite(group("suite"));
        sighting.test = group("test").map(str::to_owned);
        sighting.place = sighting.place.or(place(&self.groups)).or(place(named));
        Some(sighting)
    }

    fn heading(&self) -> Option<Groups<'a>> {
        self.head.preceding().take(FARTHEST_HEADING).find_map(|line| find(&self.extractor.heading, line))
    }

    fn reason(&self, first: Line<'a>, last: Line<'a>) -> Sighting<'a> {
        let Self { extractor, head, ref groups } = *self;
        let kind = match extractor.kind {
            FailureKind::Test => Kind::Test,
            FailureKind::Code => Kind::Code,
            FailureKind::Crash => Kind::Crash,
            FailureKind::Error => Kind::Error,
        };
        let saying = |line, groups: &Groups<'a>| {
            let sighting = Sighting::new(kind, line).saying(groups.get("text").unwrap_or(groups.text));
            Sighting { place: place(groups), ..sighting }
        };
        let above = head.preceding().take_while(move |line| line.start >= first.start);
        let mut lines = head.body(last).chain(above.clone());
        if let Some(marked) = lines.find_map(|line| Some(saying(line, &find(&extractor.reason, line)?))) {
            return marked;
        }
        if kind != Kind::Test || groups.get("text").is_some() {
            return saying(head, groups);
        }
        let picked = |lines: Vec<Line<'a>>| {
            Some(Sighting::new(kind, most_telling(lines.iter().copied())?).up_to(*lines.last()?).picked())
        };
        let above = first.through(head).filter(|line| line.start < head.start);
        picked(head.body(last).collect()).or_else(|| picked(above.collect())).unwrap_or_else(|| {
            let only_name = groups.get("test").map(|_| Sighting::new(Kind::FailedName, head).saying(""));
            only_name.unwrap_or_else(|| saying(head, groups))
        })
    }

    fn first(&self) -> Line<'a> {
        let starts_after = &self.extractor.starts_after;
        if starts_after.is_empty() {
            return self.head;
        }
        let is_inside = |line: &Line| !self.is_own_line(*line) && find(starts_after, *line).is_none();
        self.head.preceding().take_while(is_inside).last().unwrap_or(self.head)
    }

    fn goes_on_in(&self, line: Line<'a>) -> bool {
        let Extractor { extent, continues, ends_before, .. } = self.extractor;
        let is_in_extent = match extent {
            Extent::Line => !ends_before.is_empty(),
            Extent::Indented => self.indent(line) > self.indent(self.head),
            Extent::Paragraph => line.previous().is_some_and(|above| !above.is_blank()),
        };
        (is_in_extent || find(continues, line).is_some())
            && !self.is_own_line(line)
            && find(ends_before, line).is_none()
    }

    /// Whether it reports another test, or ends the run.
    fn is_own_line(&self, line: Line) -> bool {
        let Extractor { failure, passed, summary, .. } = self.extractor;
        [failure, passed, summary].into_iter().any(|patterns| find(patterns, line).is_some())
    }

    /// Behind the first line's prefix, such as sbt's `[info]`. A line without that prefix is not indented.
    fn indent(&self, line: Line<'a>) -> usize {
        let behind_level = |line: Line<'a>| carrier::level(line.trimmed());
        if let Some((_, rest)) = behind_level(self.head).zip(behind_level(line)) {
            return rest.len() - rest.trim_start().len();
        }
        let prefix = self.head.text[..self.head.text.len() - self.groups.text.len()].trim_end();
        // Times and ids may differ from line to line.
        let is_alike = |own: &str| {
            own.bytes().zip(prefix.bytes()).all(|(one, other)| one == other || other.is_ascii_digit())
        };
        match line.text.split_at_checked(prefix.len()) {
            Some((own, rest)) if is_alike(own) => rest.len() - rest.trim_start().len(),
            _ => 0,
        }
    }
}

/// A file with no line stands for its start.
fn place<'a>(groups: &Groups<'a>) -> Option<(&'a str, &'a str)> {
    Some((groups.get("file")?, groups.get("line").unwrap_or("1")))
}
