//! What every request passes through: host, origin and token checks, the time limit, and safe headers.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use axum::body::Body;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use ring::{digest, hmac};
use serde_json::json;
use subtle::ConstantTimeEq;

use super::refusal::Refusal;
use super::{App, Settings, api, pages, upload};
use crate::model::REPORT_SCHEMA;

pub const COOKIE: &str = "bugsig_session";

/// The style is part of each page, so that the sign-in page needs no other route.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(digest::digest(&digest::SHA256, pages::STYLE.as_bytes()));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
});

/// The cookie proves that the token was known, and does not give it away.
pub fn session(token: &str) -> String {
    BASE64_URL_SAFE_NO_PAD
        .encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, token.as_bytes()), b"browser session"))
}

pub fn is_equal(given: &str, wanted: &str) -> bool {
    given.as_bytes().ct_eq(wanted.as_bytes()).into()
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn host_name(authority: &str) -> &str {
    let name = authority
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(authority, |(name, _)| name);
    name.trim_matches(['[', ']'])
}

fn check(settings: &Settings, request: &Request) -> Result<(), Refusal> {
    let text = |name| header_text(request.headers(), name);
    let forbidden = |message: &str| Err(Refusal::new(StatusCode::FORBIDDEN, message));
    let is_listed = |authority: &str| {
        settings.allowed_hosts.iter().any(|host| host_name(host).eq_ignore_ascii_case(host_name(authority)))
    };
    let host = text("host").unwrap_or_default();
    // A site can point its own name at this address, and a browser then takes the server for that site.
    let is_local = host_name(host).eq_ignore_ascii_case("localhost")
        || host_name(host).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if !(is_local || is_listed(host) || (!settings.is_loopback && settings.allowed_hosts.is_empty())) {
        return forbidden("this server does not answer to that host name; add it with --allow-host");
    }
    let is_own = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host) || is_listed(authority))
    };
    let is_link_followed = request.method() == Method::GET && text("sec-fetch-mode") == Some("navigate");
    if !text("origin").is_none_or(is_own)
        || (text("sec-fetch-site") == Some("cross-site") && !is_link_followed)
    {
        return forbidden("requests from other sites are refused");
    }
    let Some(token) = &settings.token else { return Ok(()) };
    let bearer = text("authorization")
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let mut cookies =
        text("cookie").unwrap_or_default().split(';').filter_map(|pair| pair.trim().split_once('='));
    let is_signing_in = request.method() == Method::POST && request.uri().path() == "/login";
    if is_signing_in
        || bearer.is_some_and(|(_, given)| is_equal(given, token))
        || cookies.any(|(name, value)| name == COOKIE && is_equal(value, &session(token)))
    {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::UNAUTHORIZED, "send the server's token as `Authorization: Bearer TOKEN`"))
}

pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (started, uri, is_get) = (Instant::now(), request.uri().clone(), request.method() == Method::GET);
    let route =
        request.extensions().get::<MatchedPath>().map_or("other".to_owned(), |path| path.as_str().to_owned());
    let (limit, largest) = (app.settings.time_limit, app.settings.max_upload);
    let length = header_text(request.headers(), "content-length").and_then(|text| text.parse::<u64>().ok());
    let admitted = match length {
        _ if uri.path() == "/healthz" => Ok(()),
        Some(length) if length > largest => {
            check(&app.settings, &request).and(Err(upload::too_large(largest)))
        }
        _ => check(&app.settings, &request),
    };
    let mut response = match admitted {
        Ok(()) => tokio::time::timeout(limit, next.run(request)).await.unwrap_or_else(|_| {
            let message = format!(
                "the request took more than {} s; send less, or raise --time-limit",
                limit.as_secs_f64()
            );
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).into_response()
        }),
        Err(refusal) => {
            if !request.headers().contains_key(header::EXPECT) {
                upload::discard(request.into_body().into_data_stream());
            }
            refusal.into_response()
        }
    };
    let status = response.status();
    if status.is_client_error() || status.is_server_error() {
        let asked_for = uri.path_and_query().filter(|_| is_get).map(|path| path.as_str());
        let return_to = if uri.path() == "/login" { uri.query() } else { asked_for }.unwrap_or("/");
        response =
            dressed(response, uri.path().starts_with("/api/") || uri.path() == "/metrics", return_to).await;
    }
    let headers = [
        ("content-security-policy", POLICY.as_str()),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("cache-control", "no-store"),
    ];
    let advice = [(503, ("retry-after", "5")), (401, ("www-authenticate", "Bearer"))]
        .into_iter()
        .filter(|(code, _)| status == *code);
    for (name, value) in headers.into_iter().chain(advice.map(|(_, header)| header)) {
        response.headers_mut().extend(
            HeaderValue::from_str(value).ok().map(|value| (header::HeaderName::from_static(name), value)),
        );
    }
    app.metrics.count_request(route, status, started.elapsed());
    response
}

/// Turns a plain-text error into JSON or a page, and keeps its other headers.
async fn dressed(response: Response, is_api: bool, return_to: &str) -> Response {
    let (mut head, body) = response.into_parts();
    let reason = head.status.canonical_reason().unwrap_or("Error");
    let text = axum::body::to_bytes(body, 64 << 10).await.unwrap_or_default();
    let message = if text.is_empty() { reason.into() } else { String::from_utf8_lossy(&text) };
    let (own, body): (_, Body) = match is_api {
        true => {
            api::json(&json!({"schema": REPORT_SCHEMA, "error": message, "status": head.status.as_u16()}))
        }
        false => pages::error(head.status, &message, return_to),
    }
    .into_parts();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.extend(own.headers);
    Response::from_parts(head, body)
}
