//! What the server has done, for Prometheus.

use std::time::Duration;

use axum::http::StatusCode;
use bugsig_core::Report;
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

    pub fn text(&self, signatures: usize, signature_errors: usize) -> String {
        let mut registry = Registry::with_prefix("bugsig");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_duration_seconds", "Time to answer a request", self.durations.clone());
        registry.register("scans", "Scans finished", self.scans.clone());
        registry.register("scanned_bytes", "Bytes scanned, after unpacking", self.scanned_bytes.clone());
        registry.register("signatures", "Signatures in use", ConstGauge::new(signatures as i64));
        let errors = ConstGauge::new(signature_errors as i64);
        registry.register("signature_errors", "Errors in the signature files as they are now", errors);
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::prometheus_text::encode(&mut text, &registry);
        text
    }
}
