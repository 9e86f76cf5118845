//! A request that could not be served. The guard turns it into JSON or a page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::Error;

pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message.to_string())
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message.to_string())
    }

    pub fn internal() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log may say why")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::EmptyRun(_) => {
                Self::bad_request("there is nothing to scan; send a log, a bug report or an archive")
            }
            Error::Invalid(message) => Self::bad_request(message),
            Error::Store { message, .. } => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("the database cannot be used: {message}"))
            }
            other => Self::new(StatusCode::INTERNAL_SERVER_ERROR, other.to_string()),
        }
    }
}

/// Plain text, like axum's own refusals.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}
