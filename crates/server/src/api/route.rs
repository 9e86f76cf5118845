//! Answers an operation over HTTP.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http;
use axum::routing::{MethodFilter, MethodRouter, on};
use bugsig_app::App;
use bugsig_app::operations::parameters::{self, Parameter};
use bugsig_app::operations::{Method, Operation, Work};
use serde_json::{Map, Value, json};

use crate::reply::{Refusal, Reply, json};
use crate::state::{Server, Shared};

/// A report with its compressed text.
const LARGEST_SUBMISSION: usize = 32 << 20;
const LARGEST_LIMIT: u64 = 1000;
const DRY_RUN: &str = "dry_run";

type Pairs = Vec<(String, String)>;

pub fn method<R: Operation>() -> http::Method {
    match R::METHOD {
        Method::Get => http::Method::GET,
        Method::Post => http::Method::POST,
        Method::Delete => http::Method::DELETE,
    }
}

pub struct Route {
    pub path: String,
    pub is_dry_run: bool,
    /// Those of the path and of the query.
    pub parameters: Vec<Parameter>,
}

impl Route {
    /// A dry run has a route of its own. An older server refuses that, where it might ignore a parameter.
    pub fn all_of<R: Operation>() -> Vec<Self> {
        let mut parameters = parameters::of::<R>();
        let has_dry_run = parameters.iter().any(|own| own.name == DRY_RUN);
        parameters.retain(|own| own.name != DRY_RUN && Some(own.name.as_str()) != R::BODY);
        let mut routes =
            vec![Self { path: R::PATH.to_owned(), is_dry_run: false, parameters: parameters.clone() }];
        if has_dry_run {
            routes.push(Self { path: format!("{}/dry-run", R::PATH), is_dry_run: true, parameters });
        }
        routes
    }

    pub fn handler<R: Operation>(self) -> MethodRouter<Arc<Server>> {
        let route = Arc::new(self);
        let handler = on(
            MethodFilter::try_from(method::<R>()).unwrap_or(MethodFilter::GET),
            move |State(server): Shared, Path(path): Path<Pairs>, Query(query): Query<Pairs>, body: Bytes| {
                route.answer::<R>(server, [query, path].concat(), body)
            },
        );
        if R::WORK == Work::Recording {
            handler.layer(DefaultBodyLimit::max(LARGEST_SUBMISSION))
        } else {
            handler
        }
    }

    async fn answer<R: Operation>(self: Arc<Self>, server: Arc<Server>, pairs: Pairs, body: Bytes) -> Reply {
        let work =
            move |app: &App, options: &_| Ok(json(&self.request::<R>(&pairs, &body)?.run(app, options)?));
        match R::WORK {
            Work::Question => server.ask(move |app| work(app, &app.triage().options)).await,
            Work::Recording => server.record(move |app| work(app, &app.triage().options)).await,
            Work::Slow => server.start_scan(move |app, options| work(app, &options)).await?.await,
        }
    }

    fn request<R: Operation>(&self, pairs: &Pairs, body: &[u8]) -> Result<R, Refusal> {
        let mut fields = Map::new();
        for (name, text) in pairs {
            match self.parameters.iter().find(|own| own.name == *name) {
                Some(parameter) => parameter.read(text, &mut fields)?,
                None if R::METHOD == Method::Get || R::BODY.is_some() && name != DRY_RUN => {}
                // Ignoring a misspelt filter could remove more runs than were meant.
                None => return Err(Refusal::bad_request(format!("this route has no parameter `{name}`"))),
            }
        }
        if let Some(limit) = fields.get_mut("limit") {
            *limit = json!(limit.as_u64().min(Some(LARGEST_LIMIT)));
        }
        fields.insert(DRY_RUN.to_owned(), self.is_dry_run.into());
        if let Some(name) = R::BODY.filter(|_| !body.trim_ascii().is_empty()) {
            let refused = |error| Refusal::bad_request(format!("send the {name} as JSON: {error}"));
            fields.insert(name.to_owned(), serde_json::from_slice(body).map_err(refused)?);
        }
        serde_json::from_value(Value::Object(fields)).map_err(Refusal::bad_request)
    }
}
