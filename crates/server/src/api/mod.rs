//! The routes under `/api/v1`: one for each operation, and two that take files.

mod openapi;
mod route;
mod uploads;

use std::sync::Arc;

use axum::Router;
use axum::http::Method;
use axum::routing::{get, post};
use bugsig_app::operations::{self, Operation, Visitor};

use self::route::Route;
use super::reply::json;
use super::state::Server;

pub fn routes() -> Router<Arc<Server>> {
    let mut routes = Routes(Router::new());
    operations::visit_all(&mut routes);
    routes
        .0
        .route("/scan", post(uploads::scan))
        .route("/runs", post(uploads::add_reports))
        .route("/openapi.json", get(async || json(&openapi::description())))
}

/// Whether the token of jobs may ask for this.
pub fn is_for_jobs(method: &Method, path: &str) -> bool {
    let mut question =
        IsForJobs { method, path: path.strip_prefix("/api/v1/").unwrap_or_default(), answer: false };
    operations::visit_all(&mut question);
    question.answer
}

struct IsForJobs<'a> {
    method: &'a Method,
    path: &'a str,
    answer: bool,
}

impl Visitor for IsForJobs<'_> {
    fn visit<R: Operation>(&mut self) {
        self.answer |= R::IS_FOR_JOBS && R::PATH == self.path && route::method::<R>() == self.method;
    }
}

struct Routes(Router<Arc<Server>>);

impl Visitor for Routes {
    fn visit<R: Operation>(&mut self) {
        for route in Route::all_of::<R>() {
            self.0 = std::mem::take(&mut self.0).route(&format!("/{}", route.path), route.handler::<R>());
        }
    }
}
