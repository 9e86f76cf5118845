//! The search for bugs, and one bug.

use askama::Template;
use axum::extract::{Path, Query, State};

use super::page;
use crate::bugs::{Found, Shown};
use crate::server::api::{self, Answer, Asked, Shared};

const RESULTS: usize = 25;

#[derive(Template)]
#[template(path = "pages/bugs.html")]
struct SearchPage<'a> {
    asked: &'a Asked,
    found: Option<Found>,
}

pub async fn search(State(app): Shared, Query(asked): Query<Asked>) -> Answer {
    app.ask(move |_, knowledge| {
        let found = (!asked.q.trim().is_empty()).then(|| asked.search(knowledge, RESULTS)).transpose()?;
        page(knowledge, "/bugs", "Bugs", SearchPage { asked: &asked, found })
    })
    .await
}

#[derive(Template)]
#[template(path = "pages/bug.html")]
struct OnePage {
    shown: Shown,
}

pub async fn one(State(app): Shared, Path(id): Path<String>) -> Answer {
    app.ask(move |_, knowledge| page(knowledge, "/bugs", &id, OnePage { shown: api::bug(knowledge, &id)? }))
        .await
}
