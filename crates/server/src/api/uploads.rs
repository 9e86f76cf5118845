//! The routes whose body is a file.

use std::sync::LazyLock;

use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use bugsig_app::MAX_TEXT;
use bugsig_app::history::reports::read_reports;
use bugsig_app::operations::parameters::{self, Parameter};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::reply::{Refusal, Reply, json};
use crate::state::Shared;
use crate::upload::{self, Upload};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ScanParameters {
    /// The file name to show in evidence
    name: Option<String>,
    /// KEY=VALUE; repeatable
    fact: Vec<String>,
    /// Whether to store the report in the history
    record: bool,
    /// Whether to keep the text of a recorded run [default: true]
    text: Option<bool>,
    /// Whether a flaky failure is a reason to run the job again
    retry_flaky: bool,
}

pub async fn scan(State(server): Shared, Query(pairs): Query<Vec<(String, String)>>, body: Body) -> Reply {
    let upload = upload_of(&pairs)?;
    let request = upload.request;
    let matched = upload::read(&server, upload, body.into_data_stream()).await?;
    // Only now is it certain that the upload was whole, and may be recorded.
    let scanned = server.record(move |app| Ok(app.complete(matched, request))).await?;
    scanned.warnings.iter().for_each(|warning| tracing::warn!(warning));
    server.metrics.count_scan(&scanned.report);
    if let Some(error) = scanned.unrecorded {
        return Err(error.into());
    }
    let report = scanned.report;
    server.record(move |_| Ok(json(&report))).await
}

fn upload_of(pairs: &[(String, String)]) -> Result<Upload, Refusal> {
    static KNOWN: LazyLock<Vec<Parameter>> = LazyLock::new(parameters::of::<ScanParameters>);
    let refused = |pair: &str| {
        let advice = "use name=FILE, fact=KEY=VALUE, record=true, text=false or retry_flaky=true";
        Refusal::bad_request(format!("`{pair}` is not understood; {advice}"))
    };
    let mut fields = serde_json::Map::new();
    for (name, text) in pairs {
        let parameter = KNOWN.iter().find(|own| own.name == *name);
        parameter.ok_or_else(|| refused(&format!("{name}={text}")))?.read(text, &mut fields)?;
    }
    let given: ScanParameters = serde_json::from_value(fields.into()).map_err(Refusal::bad_request)?;
    let mut upload = Upload::named(given.name.as_deref().unwrap_or("-"));
    for fact in &given.fact {
        let (name, value) = fact.split_once('=').ok_or_else(|| refused(&format!("fact={fact}")))?;
        upload.facts.insert(name.to_owned(), value.to_owned());
    }
    upload.request.record = given.record;
    upload.request.retry_flaky = given.retry_flaky;
    upload.request.max_text = given.text.unwrap_or(true).then_some(MAX_TEXT);
    Ok(upload)
}

/// A report's source is a path on the machine that made it, and is stored as it was sent.
pub async fn add_reports(State(server): Shared, body: Bytes) -> Reply {
    let recorded = server.record(move |app| {
        let mut reports = Vec::new();
        read_reports("the body", bugsig_core::text::reader::decoded(&body[..], None), |report| {
            reports.push(report);
            Ok(())
        })?;
        if reports.is_empty() {
            return Err(Refusal::bad_request("send the output of `bugsig scan --format json`"));
        }
        let recorded =
            app.add_reports(None, |adding| reports.into_iter().try_for_each(|report| adding.add(report)))?;
        Ok(json(&recorded))
    });
    Ok((StatusCode::CREATED, recorded.await?).into_response())
}
