//! Streams the items of one array in a JSON results file.

use std::fmt;
use std::io::BufRead;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::attempts::Results;
use super::meter::{Meter, stopped};
use crate::input::fault::Fault;
use crate::model::ProblemCode;

/// Takes one item's JSON, and the line on which it starts.
pub type ReadItem = fn(&str, u64, &mut Results) -> serde_json::Result<()>;

/// Text that producers write as a string or as a list of strings.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Text {
    One(String),
    Many(Vec<String>),
}

pub fn joined(text: Option<Text>, separator: &str) -> String {
    match text {
        None => String::new(),
        Some(Text::One(text)) => text,
        Some(Text::Many(parts)) => {
            parts.iter().map(|part| part.trim_end_matches('\n')).collect::<Vec<_>>().join(separator)
        }
    }
}

/// Reads the array that `keys` lead to, in each document of the file.
pub fn read(
    input: &mut dyn BufRead,
    keys: &[&str],
    read_item: ReadItem,
    results: &mut Results,
) -> Result<(), Fault> {
    let meter = Meter::new(results.max_held / 2);
    let mut items = Items { meter: &meter, read_item, results, first_fault: None };
    let mut parser = serde_json::Deserializer::from_reader(meter.watch(input));
    while parser.end().is_err() {
        if let Err(error) = (Descent { keys, items: &mut items }).deserialize(&mut parser) {
            meter.check()?;
            return Err(if error.is_eof() {
                stopped(ProblemCode::Truncated, "the JSON ends early", meter.line())
            } else {
                stopped(ProblemCode::Malformed, "invalid JSON", meter.line())
            });
        }
    }
    items.first_fault.map_or(Ok(()), Err)
}

struct Items<'a> {
    meter: &'a Meter,
    read_item: ReadItem,
    results: &'a mut Results,
    first_fault: Option<Fault>,
}

impl Items<'_> {
    fn take(&mut self, item: &str) {
        let line = self.meter.line().saturating_sub(item.matches('\n').count() as u64);
        if let Err(error) = (self.read_item)(item, line, self.results)
            && self.first_fault.is_none()
        {
            let line = line + error.line().saturating_sub(1) as u64;
            let message = format!("a test near line {line} has a missing or wrong field, and was left out");
            self.first_fault = Some(Fault::new(ProblemCode::Malformed, message));
        }
    }
}

/// The value in which `keys` are still to be followed.
struct Descent<'d, 'a> {
    keys: &'d [&'d str],
    items: &'d mut Items<'a>,
}

impl<'de> DeserializeSeed<'de> for Descent<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        if self.keys.is_empty() { parser.deserialize_seq(self) } else { parser.deserialize_map(self) }
    }
}

impl<'de> Visitor<'de> for Descent<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("test results")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match self.keys {
                [wanted, keys @ ..] if *wanted == key => {
                    map.next_value_seed(Descent { keys, items: self.items })?
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
            self.items.meter.start_piece();
        }
        Ok(())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<(), S::Error> {
        while let Some(item) = list.next_element::<Box<RawValue>>()? {
            self.items.take(item.get());
            self.items.meter.start_piece();
        }
        Ok(())
    }
}
