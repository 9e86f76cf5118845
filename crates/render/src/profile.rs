//! What `scan --stats` prints.

use std::time::Duration;

use bugsig_core::model::Report;
use bugsig_core::text::words::{byte_size, counted};
use bugsig_core::triage::Profile;

use super::Page;

const COSTLIEST: usize = 10;

pub fn page(report: &Report, profile: &Profile, loading: Duration) -> Page {
    let speed = byte_size((report.run.bytes as f64 / profile.elapsed.as_secs_f64()) as u64);
    let mut page = Page::default();
    let files = counted(report.run.files, "file");
    page.heading(format!("{} in {files}, at {speed}/s", byte_size(report.run.bytes)));
    let mut stages = vec![vec!["load signatures".to_owned(), milliseconds(loading)]];
    for &(stage, time) in &profile.stages {
        stages.push(vec![stage.to_owned(), milliseconds(time)]);
    }
    page.table(&["STAGE", "TIME, ALL THREADS"], &stages);
    let mut costliest = Vec::new();
    for (id, lines, time) in profile.signatures.iter().take(COSTLIEST) {
        costliest.push(vec![id.clone(), lines.to_string(), milliseconds(*time)]);
    }
    page.end().table(&["COSTLIEST SIGNATURES", "LINES TRIED", "TIME"], &costliest);
    page
}

fn milliseconds(time: Duration) -> String {
    format!("{:8.1} ms", time.as_secs_f64() * 1e3)
}
