//! What the server has done, for Prometheus.

use std::time::Duration;

use axum::http::StatusCode;
use bugsig_app::operations::quarantines;
use bugsig_app::{App, Filter};
use bugsig_core::{Error, Report};
use prometheus_client::encoding::EncodeLabelSet;
pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

const BUCKET_SECONDS: [f64; 6] = [0.005, 0.025, 0.1, 0.5, 2.5, 15.0];

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct RequestLabels {
    /// The route's pattern, so that no request can add a series.
    route: String,
    status: u16,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct ScanLabels {
    verdict: &'static str,
}

pub struct Metrics {
    requests: Family<RequestLabels, Counter>,
    durations: Histogram,
    scans: Family<ScanLabels, Counter>,
    scanned_bytes: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            requests: Family::default(),
            durations: Histogram::new(BUCKET_SECONDS),
            scans: Family::default(),
            scanned_bytes: Counter::default(),
        }
    }

    pub fn count_request(&self, route: String, status: StatusCode, time: Duration) {
        self.requests.get_or_create(&RequestLabels { route, status: status.as_u16() }).inc();
        self.durations.observe(time.as_secs_f64());
    }

    pub fn count_scan(&self, report: &Report) {
        self.scans.get_or_create(&ScanLabels { verdict: report.verdict.as_str() }).inc();
        self.scanned_bytes.inc_by(report.run.bytes);
    }

    pub fn text(&self, gauges: &[Gauge]) -> String {
        let mut registry = Registry::with_prefix("bugsig");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_duration_seconds", "Time to answer a request", self.durations.clone());
        registry.register("scans", "Scans finished", self.scans.clone());
        registry.register("scanned_bytes", "Bytes scanned, after unpacking", self.scanned_bytes.clone());
        for &(name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value));
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::prometheus_text::encode(&mut text, &registry);
        text
    }
}

/// A name, its help and its value.
type Gauge = (&'static str, &'static str, i64);

/// Those of the history are left out while the database does not answer.
pub fn gauges(app: &App) -> Vec<Gauge> {
    let catalog = app.catalog();
    let open = quarantines::open(app);
    let mut gauges = vec![
        ("signatures", "Signatures in use", catalog.signatures.len() as i64),
        (
            "signature_errors",
            "Errors in the signature files as they are now",
            catalog.problems().len() as i64,
        ),
        ("open_quarantines", "Quarantines that have not ended", open.count() as i64),
    ];
    gauges.extend(of_history(app).into_iter().flatten());
    gauges
}

fn of_history(app: &App) -> Result<[Gauge; 2], Error> {
    let history = app.snapshot()?;
    let week = Filter { since: Some(history.start_of_latest_week(&Filter::default())?), ..Filter::default() };
    Ok([
        (
            "broken_jobs",
            "Jobs whose latest run on a branch failed",
            history.broken(&week, 0, 0)?.total as i64,
        ),
        ("waiting_notices", "Notices that no webhook has taken", history.count_notices()?),
    ])
}
