//! Dates as trackers and spreadsheets write them. A time without a zone is UTC.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::Refusal;
use crate::text::words::shortened;

/// How each month's name starts, in English, French, German, Spanish, Portuguese, Italian, Dutch, the
/// Nordic languages, Polish and Russian.
const MONTHS: [&str; 12] = [
    "jan jän ene gen sty янв",
    "feb fév fev lut фев",
    "mar mär mrz mrt maa мар",
    "apr avr abr kwi апр",
    "may mai mag mei maj май мая",
    "jun juin giu cze июн",
    "jul juil lug lip июл",
    "aug aoû aou ago sie авг",
    "sep set wrz сен",
    "oct okt out ott paź окт",
    "nov lis ноя",
    "dec déc dez dic des gru дек",
];
const ZONES: [(&str, i32); 14] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
    ("est", -5),
    ("edt", -4),
    ("cst", -6),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];
/// Words that add nothing: weekdays, joiners, and the ends of ordinals.
const FILLERS: &str = "t at de st nd rd th uhr mon tue wed thu fri sat sun monday tuesday wednesday thursday \
                       friday saturday sunday 年 月 日";
/// Spreadsheets count days from 30 December 1899.
const SPREADSHEET_DAYS_TO_1970: f64 = 25_569.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Debug, PartialEq)]
pub enum Reading {
    /// With the order that it proves, if its day and month are both numbers.
    Sure(Timestamp, Option<DateOrder>),
    Ambiguous,
    Invalid,
}

/// A date that has only one meaning.
pub fn time(text: &str) -> Result<Timestamp, Refusal> {
    time_in_order(text, None)
}

pub fn time_in_order(text: &str, order: Option<DateOrder>) -> Result<Timestamp, Refusal> {
    let shown = || shortened(text, 60);
    match read(text, order) {
        Reading::Sure(time, _) => Ok(time),
        Reading::Ambiguous => Err(format!(
            "`{}` may have the day or the month first; say which with --date-order dmy or mdy",
            shown()
        )),
        Reading::Invalid if order.is_some() => Err(format!(
            "`{}` is not a date in the order of the others; correct it, or set --date-order",
            shown()
        )),
        Reading::Invalid => Err(format!("`{}` is not a date; write it as 2024-01-31T09:30:00Z", shown())),
    }
}

pub fn read(text: &str, order: Option<DateOrder>) -> Reading {
    let text = text.trim();
    if let Some(time) = text.parse().ok().or_else(|| counted(text)) {
        return Reading::Sure(time, None);
    }
    let Some(parts) = Parts::of(&text.to_lowercase()) else { return Reading::Invalid };
    let sure =
        |time: Option<Timestamp>, order| time.map_or(Reading::Invalid, |time| Reading::Sure(time, order));
    match (parts.month, &parts.numbers[..]) {
        (Some(month), &[year, day]) if year > 31 || (order == Some(DateOrder::Ymd) && day <= 31) => {
            sure(parts.on(year, month, day), None)
        }
        (Some(month), &[day, year]) => sure(parts.on(year, month, day), None),
        (None, &[all]) if all > 19_000_000 => sure(parts.on(all / 10_000, all / 100 % 100, all % 100), None),
        (None, &[year, month, day]) if year > 31 || order == Some(DateOrder::Ymd) => {
            sure(parts.on(year, month, day), None)
        }
        (None, &[first, second, year]) => {
            let (day_first, month_first) = (parts.on(year, second, first), parts.on(year, first, second));
            match order {
                Some(DateOrder::Mdy) => sure(month_first, None),
                Some(_) => sure(day_first, None),
                None if day_first == month_first => sure(day_first, None),
                None if day_first.is_none() => sure(month_first, Some(DateOrder::Mdy)),
                // No country writes the month first with dots.
                None if month_first.is_none() || text.contains(&format!("{second}.")) => {
                    sure(day_first, Some(DateOrder::Dmy))
                }
                None => Reading::Ambiguous,
            }
        }
        _ => Reading::Invalid,
    }
}

/// A spreadsheet's days, or seconds or milliseconds since 1970.
fn counted(text: &str) -> Option<Timestamp> {
    let seconds = match text.replace(',', ".").parse::<f64>().ok()? {
        days @ 20_000.0..80_000.0 => (days - SPREADSHEET_DAYS_TO_1970) * 86_400.0,
        seconds @ 1e8..1e10 => seconds,
        milliseconds @ 1e11..1e13 => milliseconds / 1e3,
        _ => return None,
    };
    Timestamp::from_second(seconds.round() as i64).ok()
}

#[derive(Default)]
struct Parts {
    numbers: Vec<i32>,
    month: Option<i32>,
    clock: Time,
    offset_seconds: i32,
}

impl Parts {
    fn of(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        let (before, after) = match text.find(':') {
            Some(colon) => parts.cut_clock(text, colon)?,
            None => (text, ""),
        };
        for piece in [before, after] {
            let numbers = piece.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
            parts
                .numbers
                .extend(numbers.map(|digits| digits.parse::<i32>().ok()).collect::<Option<Vec<_>>>()?);
            let letters = piece.replace("a.m.", "am").replace("p.m.", "pm");
            for word in letters.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
                parts.add_word(word)?;
            }
        }
        Some(parts)
    }

    /// Reads the time of day and a numeric zone, and returns what is before and after them.
    fn cut_clock<'a>(&mut self, text: &'a str, colon: usize) -> Option<(&'a str, &'a str)> {
        let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let rest = &text[before.len()..];
        let (clock, after) =
            rest.split_at(rest.find(|c: char| !"0123456789:.".contains(c)).unwrap_or(rest.len()));
        self.clock = format!("{}{clock}", if colon - before.len() == 1 { "0" } else { "" }).parse().ok()?;
        let zone = after.trim_start().trim_start_matches("gmt").trim_start_matches("utc");
        let Some(digits) = zone.strip_prefix(['+', '-']) else { return Some((before, after)) };
        let (digits, after) = digits.split_once(' ').unwrap_or((digits, ""));
        let number = i32::from(digits.replace(':', "").parse::<u16>().ok()?);
        let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
        self.offset_seconds = minutes * if zone.starts_with('-') { -60 } else { 60 };
        Some((before, after))
    }

    fn add_word(&mut self, word: &str) -> Option<()> {
        let hours = |hours| SignedDuration::from_hours(hours);
        match (word, ZONES.iter().find(|(name, _)| *name == word)) {
            ("am", _) if self.clock.hour() == 12 => self.clock -= hours(12),
            ("pm", _) if self.clock.hour() < 12 => self.clock += hours(12),
            ("am" | "pm", _) => {}
            (_, Some((_, offset))) => self.offset_seconds = offset * 3600,
            _ if FILLERS.split(' ').any(|filler| filler == word) => {}
            _ => {
                let month =
                    MONTHS.iter().position(|names| names.split(' ').any(|name| word.starts_with(name)))?;
                self.month = Some(month as i32 + 1);
            }
        }
        Some(())
    }

    fn on(&self, year: i32, month: i32, day: i32) -> Option<Timestamp> {
        let year = match year {
            ..70 => year + 2000,
            70..100 => year + 1900,
            100..1900 => return None,
            _ => year,
        };
        let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Offset::from_seconds(self.offset_seconds).ok()?.to_timestamp(date.to_datetime(self.clock)).ok()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_spelling_is_one_moment() {
        for text in [
            "2021-08-25T20:20:00.000+0300",
            "2021-08-25 10:20:00 -0700",
            "2021-08-25 13:20 EDT",
            "2021/08/25 17:20",
            "25/Aug/21 17:20",
            "25/août/21 5:20 PM",
            "Wednesday, August 25th, 2021 at 5:20 p.m.",
            "Wed Aug 25 17:20:00 UTC 2021",
            "25.08.2021 17:20",
            "8/25/21 17:20",
            "44433.722222",
            "1629912000",
        ] {
            assert_eq!(
                time(text).map(|time| time.to_string()),
                Ok("2021-08-25T17:20:00Z".to_owned()),
                "{text}"
            );
        }
    }

    #[test]
    fn doubt_is_not_guessed_away() {
        assert_eq!(read("01/02/2024", None), Reading::Ambiguous);
        assert_eq!(time_in_order("01/02/2024", Some(DateOrder::Mdy)), time("2024-01-02"));
        for text in ["yesterday", "2024-02-30", "31/Foo/21", "10:20", "2024"] {
            assert_eq!(read(text, None), Reading::Invalid, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn jira_dates_read_back(minutes in 0i64..50_000_000) {
            let moment = Timestamp::from_second(minutes * 60).unwrap();
            prop_assert_eq!(time(&moment.strftime("%d/%b/%y %-I:%M %p").to_string()), Ok(moment));
        }
    }
}
