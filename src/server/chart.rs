//! Bar charts over time, drawn as SVG on the server.

use askama::Template;

use crate::history::stats::Stats;
use crate::render::history::{day, minute};

/// A chart is as wide as this many bars at least, so that a single bar is not a wall.
const FEWEST_BARS: usize = 12;

#[derive(Template)]
#[template(path = "pages/chart.html")]
pub struct Chart {
    title: &'static str,
    /// The name and the class of each series, from the bottom up.
    series: &'static [(&'static str, &'static str)],
    bars: Vec<Bar>,
    width: usize,
    most: u64,
}

struct Bar {
    label: String,
    description: String,
    /// The class, top and height of each part, in hundredths of the chart.
    parts: Vec<(&'static str, f64, f64)>,
}

impl Chart {
    /// `counts` gives a value of each series for a period's index.
    pub fn new(
        title: &'static str,
        series: &'static [(&'static str, &'static str)],
        stats: &Stats,
        counts: impl Fn(usize) -> Vec<u64>,
    ) -> Self {
        let columns: Vec<_> = (0..stats.periods.len()).map(counts).collect();
        let most = columns.iter().map(|column| column.iter().sum()).max().unwrap_or(0).max(1);
        let bar = |(period, column): (&crate::history::stats::Period, Vec<u64>)| {
            let mut top = 100.0;
            let parts = series.iter().zip(&column).map(|((_, class), &count)| {
                let height = 100.0 * count as f64 / most as f64;
                top -= height;
                (*class, top, height)
            });
            let described: Vec<_> =
                series.iter().zip(&column).map(|((name, _), count)| format!("{count} {name}")).collect();
            let label = if stats.period_hours < 24 { minute(&period.start) } else { day(&period.start) };
            Bar { parts: parts.collect(), description: described.join(", "), label }
        };
        Self {
            title,
            series,
            width: 10 * columns.len().max(FEWEST_BARS),
            bars: stats.periods.iter().zip(columns).map(bar).collect(),
            most,
        }
    }
}
