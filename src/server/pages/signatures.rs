//! The catalog, one signature, and the playground.

use std::collections::HashMap;

use askama::Template;
use axum::Form;
use axum::extract::{Path, Query, State};

use super::page;
use crate::history::{self, Listing};
use crate::server::api::{Answer, Asked, Shared};
use crate::server::chart::Chart;
use crate::server::playground::{Trial, try_out};
use crate::server::refusal::Refusal;
use crate::signature::{Answer as Expected, Signature};
use crate::store::history::Filter;

const SECTION: &str = "/signatures";
const MOST_LISTED: usize = 300;
const LATEST_RUNS: usize = 10;
const STARTER: &str = "id: stale-lease\ntitle: A worker kept a lease that had expired\nkind: cause\nmatch:\n  - regex: 'lease \\d+ is stale'\nexamples:\n  - name: the failure\n    expect: match\n    log: 'fatal: lease 17 is stale'\n  - name: a lease in good order\n    expect: no-match\n    log: lease 17 is renewed\n";

#[derive(Template)]
#[template(path = "pages/signatures.html")]
struct ListPage<'a> {
    query: &'a str,
    total: usize,
    /// Each with the number of its runs.
    signatures: Vec<(&'a Signature, u64)>,
}

pub async fn list(State(app): Shared, Query(asked): Query<Asked>) -> Answer {
    app.ask(move |app, knowledge| {
        let catalog = knowledge.triage.catalog();
        let stats = history::stats::stats(app.store()?.as_ref(), &Filter::default(), catalog)?;
        let runs: HashMap<_, _> = stats.signatures.iter().map(|own| (&own.signature, own.runs)).collect();
        let query = asked.q.to_lowercase();
        let has_all_words = |signature: &&Signature| {
            let text = rule(signature).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        };
        let found = catalog.sorted().into_iter().filter(has_all_words);
        let mut signatures: Vec<_> =
            found.map(|signature| (signature, runs.get(&signature.id).copied().unwrap_or(0))).collect();
        signatures.sort_by_key(|(_, runs)| std::cmp::Reverse(*runs));
        let total = signatures.len();
        signatures.truncate(MOST_LISTED);
        page(knowledge, SECTION, "Signatures", ListPage { query: &asked.q, total, signatures })
    })
    .await
}

/// The YAML without the examples, if they stand last.
fn rule(signature: &Signature) -> &str {
    signature
        .yaml()
        .split("\nexamples:")
        .next()
        .filter(|rule| rule.contains("match"))
        .unwrap_or(signature.yaml())
}

#[derive(Template)]
#[template(path = "pages/signature.html")]
struct OnePage<'a> {
    signature: &'a Signature,
    /// The `match` key and what follows it.
    clauses: &'a str,
    chart: Option<Chart>,
    listing: Listing,
}

pub async fn one(State(app): Shared, Path(id): Path<String>) -> Answer {
    app.ask(move |app, knowledge| {
        let (catalog, store) = (knowledge.triage.catalog(), app.store()?);
        let signature = catalog.get(&id).map_err(Refusal::not_found)?;
        let stats = history::stats::stats(store.as_ref(), &Filter::default(), catalog)?;
        let own = stats.signatures.iter().find(|own| own.signature == id);
        let chart = own.map(|own| {
            Chart::new("Runs that it matched", &[("runs", "plain")], &stats, |period| vec![own.trend[period]])
        });
        let listing = history::list(
            store.as_ref(),
            &Filter { signature: Some(id.clone()), ..Filter::default() },
            0,
            LATEST_RUNS,
        )?;
        let rule = rule(signature);
        let clauses = rule.find("\nmatch:").map_or(rule, |at| &rule[at + 1..]);
        page(knowledge, SECTION, &signature.id, OnePage { signature, clauses, chart, listing })
    })
    .await
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Entered {
    yaml: String,
    text: String,
}

#[derive(Template)]
#[template(path = "pages/playground.html")]
struct PlaygroundPage {
    entered: Entered,
    trial: Option<Result<Trial, crate::Error>>,
}

pub async fn open_playground(State(app): Shared, Query(asked): Query<Asked>) -> Answer {
    app.ask(move |_, knowledge| {
        let signature = knowledge.triage.catalog().get(&asked.signature).ok();
        let example = signature.and_then(|own| {
            own.examples
                .iter()
                .filter(|example| example.expect == Expected::Match)
                .find_map(|example| example.log.clone())
        });
        let entered = Entered {
            yaml: signature.map_or(STARTER, Signature::yaml).to_owned(),
            text: example.unwrap_or_default(),
        };
        page(knowledge, SECTION, "Playground", PlaygroundPage { entered, trial: None })
    })
    .await
}

pub async fn submit_playground(State(app): Shared, Form(mut entered): Form<Entered>) -> Answer {
    entered.yaml = entered.yaml.replace("\r\n", "\n");
    let trying = app.start_scan(|_, knowledge, options| {
        let trial = Some(try_out(&entered.yaml, &entered.text, options));
        page(knowledge, SECTION, "Playground", PlaygroundPage { entered, trial })
    });
    trying.await?.await
}
