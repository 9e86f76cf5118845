//! What every request passes through: the checks of access, the limits on time and size, and safe headers.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bugsig_core::model::REPORT_SCHEMA;
use futures_util::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use ring::digest;
use tokio::sync::OwnedSemaphorePermit;

use super::reply::{ApiError, Refusal, Reply, json};
use super::state::{Server, Settings, Shared};
use super::{access, pages, upload};

const LONGEST_ERROR: usize = 64 << 10;

/// The style is part of each page, so that the sign-in page needs no other route.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(digest::digest(&digest::SHA256, pages::style().as_bytes()));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'self'; img-src data:; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
});

pub async fn guard(State(server): Shared, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let uri = request.uri().clone();
    let method = request.method().clone();
    let return_to = page_to_return_to(&request);
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();

    let mut response = handle(&server, request, next).await.into_response();
    let status = response.status();
    // The route and not the address, since a path or a query may hold a secret.
    if route != "/healthz" {
        tracing::info!(%method, route, status = status.as_u16(), ms = started.elapsed().as_millis());
    }
    let is_page = access::header_text(response.headers(), "content-type")
        .is_some_and(|kind| kind.starts_with("text/html"));
    if (status.is_client_error() || status.is_server_error()) && !is_page {
        response = as_json_or_page(response, &uri, &return_to).await;
    }
    add_safe_headers(&mut response, is_page && method == Method::POST);
    server.metrics.count_request(route, status, started.elapsed());
    response
}

async fn handle(server: &Arc<Server>, request: Request, next: Next) -> Reply {
    if request.uri().path() == "/healthz" {
        return Ok(next.run(request).await);
    }
    let checked = match check(&server.settings, &request) {
        Ok(Some(expiry)) => check_sign_in(server, expiry).await,
        other => other.map(drop),
    };
    let place = match checked {
        Ok(()) if request.method() == Method::POST && !access::is_signing_in(&request) => {
            server.admit_body().await.map(Some)
        }
        checked => checked.map(|()| None::<OwnedSemaphorePermit>),
    };
    match place {
        Ok(_place) => run_in_time(&server.settings, request, next).await,
        Err(refusal) => {
            if !request.headers().contains_key(header::EXPECT) {
                upload::discard(request.into_body().into_data_stream());
            }
            Err(refusal)
        }
    }
}

fn check(settings: &Settings, request: &Request) -> Result<Option<Timestamp>, Refusal> {
    let sign_in = access::check(settings, request)?;
    let length = access::header_text(request.headers(), "content-length");
    match length.and_then(|text| text.parse::<u64>().ok()) {
        Some(length) if length > settings.max_upload => Err(upload::too_large(settings.max_upload)),
        _ => Ok(sign_in),
    }
}

async fn check_sign_in(server: &Arc<Server>, expiry: Timestamp) -> Result<(), Refusal> {
    match server.ask(move |app| Ok(app.is_signed_out(expiry)?)).await? {
        true => Err(Refusal::new(StatusCode::UNAUTHORIZED, access::EXPIRED)),
        false => Ok(()),
    }
}

async fn run_in_time(settings: &Settings, request: Request, next: Next) -> Reply {
    let has_stalled = Arc::new(AtomicBool::new(false));
    let request = request.map(|body| failing_when_silent(body, settings.timeout, has_stalled.clone()));
    match tokio::time::timeout(settings.time_limit, next.run(request)).await {
        Ok(_) if has_stalled.load(Ordering::Relaxed) => {
            let seconds = settings.timeout.as_secs_f64();
            let message = format!("nothing arrived for {seconds} s; send it again, or raise --timeout");
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, message))
        }
        Ok(response) => Ok(response),
        Err(_) => Err(Refusal::unavailable(format!(
            "the request took more than {} s; send less, or raise --time-limit",
            settings.time_limit.as_secs_f64()
        ))),
    }
}

fn failing_when_silent(body: Body, timeout: Duration, has_stalled: Arc<AtomicBool>) -> Body {
    let chunks = futures_util::stream::try_unfold(body.into_data_stream(), move |mut chunks| {
        let has_stalled = has_stalled.clone();
        async move {
            let Ok(next) = tokio::time::timeout(timeout, chunks.try_next()).await else {
                has_stalled.store(true, Ordering::Relaxed);
                return Err(io::Error::from(io::ErrorKind::TimedOut));
            };
            Ok(next.map_err(io::Error::other)?.map(|chunk| (chunk, chunks)))
        }
    });
    Body::from_stream(chunks.fuse())
}

/// Replaces the body of a plain-text error, and keeps its other headers.
async fn as_json_or_page(response: Response, uri: &Uri, return_to: &str) -> Response {
    let (mut head, body) = response.into_parts();
    let text = axum::body::to_bytes(body, LONGEST_ERROR).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let message = if text.is_empty() { head.status.canonical_reason().unwrap_or("Error") } else { &text };
    let replacement = if uri.path().starts_with("/api/") || uri.path() == "/metrics" {
        json(&ApiError { schema: REPORT_SCHEMA, error: message, status: head.status.as_u16() })
    } else {
        pages::error(head.status, message, return_to)
    };
    let (own_head, body) = replacement.into_parts();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.extend(own_head.headers);
    Response::from_parts(head, body)
}

/// Where a browser goes once it has signed in. A form's answer cannot be fetched again, so that is the form.
fn page_to_return_to(request: &Request) -> String {
    let referrer =
        access::header_text(request.headers(), "referer").and_then(|text| text.parse::<Uri>().ok());
    let page = match request.uri() {
        uri if uri.path() == "/login" => return uri.query().unwrap_or("/").to_owned(),
        uri if request.method() == Method::GET => Some(uri),
        _ => referrer.as_ref(),
    };
    page.and_then(Uri::path_and_query).map_or("/", |path| path.as_str()).to_owned()
}

/// A browser may keep the answer to a form, so that Back shows it without asking to send the form again.
/// It is kept for one sign-in.
fn add_safe_headers(response: &mut Response, answers_form: bool) {
    let mut headers = vec![
        ("content-security-policy", POLICY.as_str()),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("cache-control", if answers_form { "private, max-age=0" } else { "no-store" }),
    ];
    headers.extend(answers_form.then_some(("vary", "cookie")));
    match response.status() {
        StatusCode::SERVICE_UNAVAILABLE => headers.push(("retry-after", "5")),
        StatusCode::UNAUTHORIZED => headers.push(("www-authenticate", "Bearer")),
        _ => {}
    }
    for (name, value) in headers {
        response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
}
