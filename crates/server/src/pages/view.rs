//! What every page is drawn with, and the frame around it.

use std::cell::OnceCell;
use std::sync::Arc;

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use bugsig_app::operations::Operation;
use bugsig_app::{App, Snapshot};
use bugsig_core::Options;
use bugsig_core::model::Problem;

use super::address::Address;
use super::wording::without_flags;
use crate::reply::{Refusal, Reply};
use crate::state::Server;

/// The name and the path of each, and the starts of the other paths that belong to it.
const SECTIONS: [(&str, &str, &[&str]); 10] = [
    ("Overview", "/overview", &[]),
    ("Failures", "/failures", &["/unknown"]),
    ("Tests", "/tests", &["/test"]),
    ("Runs", "/runs", &[]),
    ("Pull requests", "/changes", &[]),
    ("Quarantines", "/quarantines", &[]),
    ("Search", "/search", &[]),
    ("Triage", "/", &["/triage"]),
    ("Signatures", "/signatures", &["/playground"]),
    ("Bugs", "/bugs", &[]),
];

/// A request for a page.
pub struct Visit {
    pub server: Arc<Server>,
    pub address: Address,
}

impl FromRequestParts<Arc<Server>> for Visit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Self::Rejection> {
        Ok(Self { server: server.clone(), address: Address::of(&parts.uri) })
    }
}

impl Visit {
    pub async fn show(self, draw: impl FnOnce(&View) -> Reply + Send + 'static) -> Reply {
        self.server.clone().ask(move |app| draw(&self.view(app, &OnceCell::new()))).await
    }

    /// For work that takes as long as a scan.
    pub async fn show_slowly(self, draw: impl FnOnce(&View, Options) -> Reply + Send + 'static) -> Reply {
        let server = self.server.clone();
        let scan = server.start_scan(move |app, options| draw(&self.view(app, &OnceCell::new()), options));
        scan.await?.await
    }

    fn view<'a>(&'a self, app: &'a App, history: &'a OnceCell<Snapshot>) -> View<'a> {
        View { app, history, server: &self.server, address: self.address.clone() }
    }
}

#[derive(Clone)]
pub struct View<'a> {
    pub app: &'a App,
    pub server: &'a Server,
    pub address: Address,
    history: &'a OnceCell<Snapshot>,
}

#[derive(Template)]
#[template(path = "pages/frame.html")]
struct Frame<'a> {
    title: &'a str,
    address: &'a Address,
    /// False on the sign-in page, which has no sections.
    is_admitted: bool,
    can_sign_out: bool,
    problems: Vec<Problem>,
    content: String,
}

impl Frame<'_> {
    /// The name and the address of each, and whether this page belongs to it.
    fn sections(&self) -> Vec<(&'static str, Address, bool)> {
        let first = self.address.path.split('/').take(2).collect::<Vec<_>>().join("/");
        let section = |(name, path, others): (_, &str, &[&str])| {
            (name, self.address.afresh(path), path == first || others.contains(&first.as_str()))
        };
        SECTIONS.map(section).into()
    }
}

impl<'a> View<'a> {
    /// The whole page reads the moment at which this was first called.
    pub fn history(&self) -> Result<&'a Snapshot, Refusal> {
        if let Some(history) = self.history.get() {
            return Ok(history);
        }
        let history = self.app.snapshot()?;
        Ok(self.history.get_or_init(|| history))
    }

    pub fn at(&self, address: Address) -> Self {
        Self { address, ..*self }
    }

    pub fn ask<R: Operation>(&self, request: R) -> Result<R::Response, Refusal> {
        Ok(request.run(self.app, &self.app.triage().options)?)
    }

    pub fn page(&self, title: &str, content: impl Template) -> Reply {
        self.page_with(StatusCode::OK, title, content)
    }

    pub fn page_with(&self, status: StatusCode, title: &str, content: impl Template) -> Reply {
        let frame = Frame {
            title,
            address: &self.address,
            is_admitted: true,
            can_sign_out: self.server.settings.token.is_some(),
            problems: self.app.catalog().problems(),
            content: content.to_string(),
        };
        Ok((status, Html(frame.to_string())).into_response())
    }
}

/// After a change, so that reloading the next page does not make it again.
pub fn redirect(address: &Address) -> Reply {
    Ok(Redirect::to(&address.to_string()).into_response())
}

#[derive(Template)]
#[template(path = "pages/error.html")]
struct ErrorPage<'a> {
    status: StatusCode,
    message: &'a str,
    return_to: &'a str,
}

pub fn error(status: StatusCode, message: &str, return_to: &str) -> Response {
    let is_admitted = status != StatusCode::UNAUTHORIZED;
    // Only the server's operator meets a refused host name.
    let message = &if status == StatusCode::FORBIDDEN { message.to_owned() } else { without_flags(message) };
    let frame = Frame {
        title: if is_admitted { status.canonical_reason().unwrap_or("Error") } else { "Sign in" },
        address: &Address::default(),
        is_admitted,
        can_sign_out: false,
        problems: Vec::new(),
        content: ErrorPage { status, message, return_to }.to_string(),
    };
    Html(frame.to_string()).into_response()
}
