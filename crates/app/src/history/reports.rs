//! Reads the reports in a stream one by one: one alone, one on each line, or a JSON array of them.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use bugsig_core::Error;
use bugsig_core::model::{REPORT_SCHEMA, Report};
use bugsig_core::text::words::byte_size;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

const LARGEST_REPORT: u64 = 48_000_000;

/// Gives `take` each report in UTF-8 `text`, and returns how many there were.
pub fn read_reports(
    name: &str,
    text: impl Read,
    take: impl FnMut(Report) -> Result<(), Error>,
) -> Result<u64, Error> {
    let place = Reached::default();
    let mut text = BufReader::new(text);
    let head = text.fill_buf().map_err(|source| Error::Read { path: name.into(), source })?;
    let is_array = head.trim_ascii_start().starts_with(b"[");
    let mut json = serde_json::Deserializer::from_reader(Tracked { text, place: &place });
    let mut reader = Reader { name, place: &place, take, count: 0, error: None };
    let ending = if is_array {
        json.deserialize_seq(&mut reader).and_then(|()| json.end())
    } else {
        json.into_iter::<Box<RawValue>>().try_for_each(|report| reader.accept(&report?))
    };
    match (ending, reader.error) {
        (_, Some(error)) => Err(error),
        (Err(error), _) if error.is_io() => Err(invalid(name, place.line(), io::Error::from(error))),
        (Err(error), _) => Err(not_a_report(name, place.line(), &error)),
        (Ok(()), _) => Ok(reader.count),
    }
}

#[derive(Default)]
struct Reached {
    newlines: Cell<u64>,
    bytes_of_report: Cell<u64>,
}

impl Reached {
    fn line(&self) -> u64 {
        self.newlines.get() + 1
    }
}

/// serde_json reads byte by byte, so this knows exactly how far it has come.
struct Tracked<'a, R> {
    text: R,
    place: &'a Reached,
}

impl<R: Read> Read for Tracked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        let newlines = buffer[..length].iter().filter(|&&byte| byte == b'\n').count();
        self.place.newlines.update(|count| count + newlines as u64);
        self.place.bytes_of_report.update(|count| count + length as u64);
        if self.place.bytes_of_report.get() > LARGEST_REPORT {
            return Err(io::Error::other(format!("one report is larger than {}", byte_size(LARGEST_REPORT))));
        }
        Ok(length)
    }
}

struct Reader<'a, F> {
    name: &'a str,
    place: &'a Reached,
    take: F,
    count: u64,
    /// What stopped the reading, since serde can carry only its own errors.
    error: Option<Error>,
}

impl<F: FnMut(Report) -> Result<(), Error>> Reader<'_, F> {
    fn accept<E: de::Error>(&mut self, json: &RawValue) -> Result<(), E> {
        self.place.bytes_of_report.set(0);
        self.count += 1;
        self.error = self.parse(json.get()).and_then(&mut self.take).err();
        if self.error.is_some() { Err(E::custom("stopped")) } else { Ok(()) }
    }

    fn parse(&self, json: &str) -> Result<Report, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            schema: u32,
        }
        let parsed = serde_json::from_str::<Report>(json);
        let schema = match &parsed {
            Ok(report) => report.schema,
            Err(_) => serde_json::from_str::<Versioned>(json).map_or(0, |versioned| versioned.schema),
        };
        if schema > REPORT_SCHEMA {
            let message = format!(
                "a report has schema {schema}, and this bugsig reads up to {REPORT_SCHEMA}; upgrade bugsig"
            );
            return Err(invalid(self.name, self.first_line(json), message));
        }
        parsed
            .map_err(|error| not_a_report(self.name, self.first_line(json) + error.line() as u64 - 1, &error))
    }

    fn first_line(&self, json: &str) -> u64 {
        self.place.line() - json.matches('\n').count() as u64
    }
}

impl<'de, F: FnMut(Report) -> Result<(), Error>> Visitor<'de> for &mut Reader<'_, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array of reports")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut reports: A) -> Result<(), A::Error> {
        while let Some(report) = reports.next_element::<Box<RawValue>>()? {
            self.accept(&report)?;
        }
        Ok(())
    }
}

fn not_a_report(name: &str, line: u64, error: &serde_json::Error) -> Error {
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
    invalid(name, line, format!("this is not a report of `bugsig scan --format json` ({reason})"))
}

fn invalid(name: &str, line: u64, what: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("{name}:{line}: {what}; nothing was recorded"))
}
