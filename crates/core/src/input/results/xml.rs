//! Walks the elements of an XML results file, however sloppy its producer.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::attempts::Results;
use super::case::end_line;
use super::meter::{Meter, stopped};
use crate::input::fault::Fault;
use crate::model::ProblemCode;
use crate::text::xml;

const DEEPEST: usize = 256;

pub struct Element<'a> {
    pub name: &'a str,
    pub line: u64,
    tag: &'a BytesStart<'a>,
}

impl Element<'_> {
    /// Empty if it is missing.
    pub fn attribute(&self, name: &str) -> String {
        xml::attribute(self.tag, name).map(Cow::into_owned).unwrap_or_default()
    }

    /// The sum of these attributes, if any of them is a number.
    pub fn total(&self, names: &[&str]) -> Option<u64> {
        let numbers = names.iter().filter_map(|name| self.attribute(name).trim().parse::<u32>().ok());
        numbers.map(u64::from).reduce(|sum, number| sum + number)
    }
}

/// What one format makes of the elements.
pub trait XmlFormat: Default {
    /// The elements that hold text. Any element inside one of them only adds its own text.
    const TEXTS: &[&str];
    /// An element that cannot hold another of its name, so that a second one closes the first.
    const NEVER_NESTED: &str;

    fn open(&mut self, element: &Element, results: &mut Results);

    /// `text` is empty unless the element is one of [`Self::TEXTS`].
    fn close(&mut self, name: &str, text: &str, results: &mut Results);

    /// The file ends early. The open elements are closed after this.
    fn cut(&mut self) {}

    fn finish(self, _results: &mut Results) {}
}

/// Reads all that it can, and returns why the rest could not be read.
pub fn read<F: XmlFormat>(input: &mut dyn BufRead, results: &mut Results) -> Result<(), Fault> {
    let mut walk =
        Walk { format: F::default(), results, open: Vec::new(), text_depth: None, text: String::new() };
    let ending = walk.run(input);
    if ending.is_err() {
        walk.format.cut();
    }
    walk.close_down_to(0);
    walk.format.finish(results);
    ending
}

struct Walk<'a, F> {
    format: F,
    results: &'a mut Results,
    open: Vec<String>,
    /// Where in `open` the element stands whose text is being collected.
    text_depth: Option<usize>,
    text: String,
}

impl<F: XmlFormat> Walk<'_, F> {
    fn run(&mut self, input: &mut dyn BufRead) -> Result<(), Fault> {
        let meter = Meter::new(self.results.max_held / 2);
        let mut reader = quick_xml::Reader::from_reader(meter.watch(input));
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        config.expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            let line = meter.line();
            meter.start_piece();
            buffer.clear();
            let event = reader.read_event_into(&mut buffer);
            meter.check()?;
            match event {
                Ok(Event::Start(_)) if self.open.len() > DEEPEST => {
                    return Err(stopped(ProblemCode::Limit, "the XML nests too deeply", line));
                }
                Ok(Event::Start(tag)) => {
                    self.open(&Element { name: tag.local_name().as_ref(), line, tag: &tag })
                }
                Ok(Event::End(tag)) => self.close(tag.local_name().as_ref()),
                Ok(Event::Eof) if self.open.is_empty() => return Ok(()),
                Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_))
                    if reader.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) =>
                {
                    return Err(stopped(ProblemCode::Truncated, "the XML ends early", line));
                }
                Ok(event) => self.add_text(&event),
                Err(error) => {
                    return Err(stopped(ProblemCode::Malformed, &format!("invalid XML ({error})"), line));
                }
            }
        }
    }

    fn open(&mut self, element: &Element) {
        if element.name == F::NEVER_NESTED {
            self.close(element.name);
        }
        if self.text_depth.is_none() {
            self.format.open(element, self.results);
            self.text_depth = F::TEXTS.contains(&element.name).then_some(self.open.len());
        }
        self.open.push(element.name.to_owned());
    }

    fn add_text(&mut self, event: &Event) {
        if self.text_depth.is_some() && self.text.len() <= self.results.room() {
            self.text.push_str(&xml::text_of(event).unwrap_or_default());
        }
    }

    /// Closes the nearest open element of this name, and any that were left open inside it.
    fn close(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| open == name) {
            self.close_down_to(depth);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(name) = self.open.pop()
        {
            if self.text_depth.is_some_and(|text_depth| text_depth < self.open.len()) {
                end_line(&mut self.text);
            } else {
                self.text_depth = None;
                self.format.close(&name, &std::mem::take(&mut self.text), self.results);
            }
        }
    }
}
