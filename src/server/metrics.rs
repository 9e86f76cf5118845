//! Counters in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::App;
use super::refusal::Refusal;
use crate::{Report, Verdict};

const BUCKET_SECONDS: [f64; 7] = [0.005, 0.025, 0.1, 0.5, 2.5, 15.0, f64::INFINITY];

#[derive(Default)]
pub struct Metrics(Mutex<Counts>);

#[derive(Clone, Default)]
struct Counts {
    /// By the route's pattern, so that no request can add a series.
    requests: BTreeMap<(String, u16), u64>,
    buckets: [u64; BUCKET_SECONDS.len()],
    seconds: f64,
    scans: BTreeMap<Verdict, u64>,
    scanned_bytes: u64,
}

impl Metrics {
    fn counts(&self) -> std::sync::MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count_request(&self, route: String, status: StatusCode, time: Duration) {
        let mut counts = self.counts();
        *counts.requests.entry((route, status.as_u16())).or_default() += 1;
        counts.seconds += time.as_secs_f64();
        counts
            .buckets
            .iter_mut()
            .zip(BUCKET_SECONDS)
            .for_each(|(count, most)| *count += u64::from(time.as_secs_f64() <= most));
    }

    pub fn count_scan(&self, report: &Report) {
        let mut counts = self.counts();
        *counts.scans.entry(report.verdict).or_default() += 1;
        counts.scanned_bytes += report.run.bytes;
    }
}

fn family(name: &str, kind: &str, help: &str, series: impl IntoIterator<Item = String>) -> String {
    let lines: String = series.into_iter().map(|rest| format!("bugsig_{name}{rest}\n")).collect();
    format!("# HELP bugsig_{name} {help}\n# TYPE bugsig_{name} {kind}\n{lines}")
}

pub async fn show(State(app): State<Arc<App>>) -> Result<impl IntoResponse, Refusal> {
    let (signatures, errors) = app
        .ask(|_, knowledge| Ok((knowledge.triage.catalog().signatures.len(), knowledge.problems().len())))
        .await?;
    let counts = app.metrics.counts().clone();
    let requests = counts
        .requests
        .iter()
        .map(|((route, status), count)| format!("{{route=\"{route}\",status=\"{status}\"}} {count}"));
    let buckets = BUCKET_SECONDS.iter().zip(counts.buckets).map(|(most, count)| {
        format!("_bucket{{le=\"{}\"}} {count}", most.to_string().replace("inf", "+Inf"))
    });
    let totals =
        [format!("_sum {}", counts.seconds), format!("_count {}", counts.requests.values().sum::<u64>())];
    let text = [
        family("requests_total", "counter", "Requests answered.", requests),
        family("request_duration_seconds", "histogram", "Time to answer a request.", buckets.chain(totals)),
        family(
            "scans_total",
            "counter",
            "Scans finished.",
            counts.scans.iter().map(|(verdict, count)| format!("{{verdict=\"{verdict}\"}} {count}")),
        ),
        family(
            "scanned_bytes_total",
            "counter",
            "Bytes scanned, after unpacking.",
            [format!(" {}", counts.scanned_bytes)],
        ),
        family("signatures", "gauge", "Signatures in use.", [format!(" {signatures}")]),
        family(
            "signature_errors",
            "gauge",
            "Errors in the signature files as they are now.",
            [format!(" {errors}")],
        ),
    ];
    Ok(([("content-type", "text/plain; version=0.0.4")], text.concat()))
}
