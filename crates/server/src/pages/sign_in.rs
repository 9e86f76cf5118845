//! Signing in and out.

use axum::Form;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;

use crate::access;
use crate::reply::{Refusal, Reply};
use crate::state::Shared;

#[derive(serde::Deserialize)]
pub struct SignInForm {
    token: String,
}

/// The query is the page to return to.
pub async fn sign_in(
    State(server): Shared,
    RawQuery(path): RawQuery,
    headers: HeaderMap,
    Form(form): Form<SignInForm>,
) -> Reply {
    let token = server.settings.token.as_ref().filter(|token| access::is_equal(form.token.trim(), token));
    let token = token.ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, access::WRONG_TOKEN))?;
    let length = server.settings.session_length;
    let session = access::session(token, Timestamp::now().checked_add(length).unwrap_or(Timestamp::MAX));
    // A browser reads `/\host` as another site.
    let path = path.unwrap_or_default().replace('\\', "%5C");
    let is_own =
        path.starts_with('/') && !path.starts_with("//") && path.bytes().all(|byte| byte.is_ascii_graphic());
    Ok(with_cookie(&headers, &session, length.as_secs(), if is_own { &path } else { "/" }))
}

pub async fn sign_out(State(server): Shared, headers: HeaderMap) -> Reply {
    if let Some(expiry) =
        server.settings.token.as_ref().and_then(|token| access::expiry_of_session(&headers, token))
    {
        server.ask(move |app| Ok(app.sign_out(expiry)?)).await?;
    }
    Ok(([("clear-site-data", "\"cache\"")], with_cookie(&headers, "", 0, "/overview")).into_response())
}

/// Behind a proxy, only the request's headers tell that the browser speaks HTTPS.
fn with_cookie(headers: &HeaderMap, value: &str, seconds: u64, path: &str) -> Response {
    let is_https =
        |name: &&str| access::header_text(headers, name).is_some_and(|text| text.starts_with("https"));
    let secure = if ["origin", "x-forwarded-proto"].iter().any(is_https) { "; Secure" } else { "" };
    let cookie =
        format!("{}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}", access::COOKIE);
    ([("set-cookie", cookie)], Redirect::to(path)).into_response()
}
