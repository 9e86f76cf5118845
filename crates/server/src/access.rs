//! Who may use the server: the checks of host, origin and token.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{HeaderMap, Method, StatusCode};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::Timestamp;
use ring::hmac;
use subtle::ConstantTimeEq;

use super::api;
use super::reply::Refusal;
use super::state::Settings;

pub const COOKIE: &str = "bugsig_session";
/// The sign-in page needs it too.
pub const PAGE_SCRIPT: &str = "/assets/page.js";
pub const WRONG_TOKEN: &str = "That is not this server's token.";
pub const EXPIRED: &str = "Your sign-in has expired.";

/// Returns the expiry of the sign-in that lets the request in, if one does. That may have been ended early.
pub fn check(settings: &Settings, request: &Request) -> Result<Option<Timestamp>, Refusal> {
    let host = header_text(request.headers(), "host").unwrap_or_default();
    if !answers_to(settings, host) {
        let message = "this server does not answer to that host name; add it with --allow-host";
        return Err(Refusal::new(StatusCode::FORBIDDEN, message));
    }
    if is_from_another_site(settings, request, host) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "requests from other sites are refused"));
    }
    let is_for_sign_in = is_signing_in(request) || request.uri().path() == PAGE_SCRIPT;
    match &settings.token {
        Some(token) if !is_for_sign_in => check_token(settings, request, token),
        _ => Ok(None),
    }
}

pub fn is_signing_in(request: &Request) -> bool {
    request.method() == Method::POST && request.uri().path() == "/login"
}

/// Guards against DNS rebinding: a site can point its own name at this address, and a browser then takes the
/// server for that site. A server on 127.0.0.1 answers to `localhost:8080`, and to `ci.example.com` only with
/// `--allow-host`. One on 0.0.0.0 has a token, and answers to any name until `--allow-host` lists some.
fn answers_to(settings: &Settings, host: &str) -> bool {
    let takes_any_name = !settings.is_loopback && settings.allowed_hosts.is_empty();
    is_loopback(host) || takes_any_name || is_listed(settings, host)
}

fn is_loopback(host: &str) -> bool {
    let name = host_name(host);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// Whether only this machine can mean the server by that name. RFC 6761 reserves all below `localhost`.
pub fn is_local(host: &str) -> bool {
    is_loopback(host) || host_name(host).to_ascii_lowercase().ends_with(".localhost")
}

fn is_listed(settings: &Settings, authority: &str) -> bool {
    settings.allowed_hosts.iter().any(|host| host_name(host).eq_ignore_ascii_case(host_name(authority)))
}

fn is_from_another_site(settings: &Settings, request: &Request, host: &str) -> bool {
    let headers = request.headers();
    if let Some(origin) = header_text(headers, "origin") {
        let Some((_, authority)) = origin.split_once("://") else { return true };
        if !authority.eq_ignore_ascii_case(host) && !is_listed(settings, authority) {
            return true;
        }
    }
    let is_link_followed =
        request.method() == Method::GET && header_text(headers, "sec-fetch-mode") == Some("navigate");
    header_text(headers, "sec-fetch-site") == Some("cross-site") && !is_link_followed
}

fn check_token(settings: &Settings, request: &Request, token: &str) -> Result<Option<Timestamp>, Refusal> {
    let authorization = header_text(request.headers(), "authorization").and_then(|text| text.split_once(' '));
    if let Some((_, given)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        if is_equal(given, token) {
            return Ok(None);
        }
        if settings.record_token.as_ref().is_some_and(|token| is_equal(given, token)) {
            let refusal = || {
                Refusal::new(StatusCode::FORBIDDEN, "this is the token of jobs, which only scans and records")
            };
            return api::is_for_jobs(request.method(), request.uri().path())
                .then_some(None)
                .ok_or_else(refusal);
        }
    }
    let message = match expiry_of_session(request.headers(), token) {
        Some(expiry) if expiry > Timestamp::now() => return Ok(Some(expiry)),
        Some(_) => EXPIRED,
        None => "send the server's token as `Authorization: Bearer TOKEN`",
    };
    Err(Refusal::new(StatusCode::UNAUTHORIZED, message))
}

/// `None` without a cookie that this server made.
pub fn expiry_of_session(headers: &HeaderMap, token: &str) -> Option<Timestamp> {
    let cookies = header_text(headers, "cookie")?.split(';').filter_map(|pair| pair.trim().split_once('='));
    let expiries = cookies.filter(|(name, _)| *name == COOKIE).filter_map(|(_, value)| {
        let expiry = Timestamp::from_microsecond(value.split_once('.')?.0.parse().ok()?).ok()?;
        is_equal(value, &session(token, expiry)).then_some(expiry)
    });
    expiries.max()
}

/// The cookie proves that the token was known, and does not give it away. Its microsecond tells it from others.
pub fn session(token: &str, expiry: Timestamp) -> String {
    let end = expiry.as_microsecond();
    let key = hmac::Key::new(hmac::HMAC_SHA256, token.as_bytes());
    let proof = hmac::sign(&key, format!("browser session until {end}").as_bytes());
    format!("{end}.{}", BASE64_URL_SAFE_NO_PAD.encode(proof))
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
