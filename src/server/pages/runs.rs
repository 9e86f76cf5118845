//! The overview of recorded runs, one run, and the unknown failures.

use askama::Template;
use axum::extract::{Path, Query, State};

use super::page;
use crate::Report;
use crate::authoring::draft;
use crate::history::stats::{SignatureStats, Stats};
use crate::history::unknown::Unknown;
use crate::history::{self, Listing};
use crate::server::api::{self, Answer, Asked, Shared};
use crate::server::chart::Chart;

const PAGE_LENGTH: usize = 30;
const TOP_CAUSES: usize = 6;

#[derive(Template)]
#[template(path = "pages/runs.html")]
struct ListPage<'a> {
    asked: &'a Asked,
    stats: &'a Stats,
    chart: Chart,
    causes: Vec<&'a SignatureStats>,
    listing: Listing,
}

impl ListPage<'_> {
    fn filters(&self) -> impl Iterator<Item = (&str, &String)> {
        let Asked { job, label, verdict, since, signature, .. } = self.asked;
        [("job", job), ("label", label), ("verdict", verdict), ("since", since), ("signature", signature)]
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
    }

    /// The text and the address of the links to newer and older runs.
    fn neighbours(&self) -> Vec<(&'static str, String)> {
        let (offset, next) = (self.asked.offset, self.asked.offset.saturating_add(PAGE_LENGTH));
        let link = |offset: usize| {
            format!(
                "/runs?{}#list",
                url::form_urlencoded::Serializer::new(String::new())
                    .extend_pairs(self.filters())
                    .append_pair("offset", &offset.to_string())
                    .finish()
            )
        };
        let newer = (offset > 0).then(|| ("Newer", link(offset.saturating_sub(PAGE_LENGTH))));
        newer.into_iter().chain(((next as u64) < self.listing.total).then(|| ("Older", link(next)))).collect()
    }
}

pub async fn list(State(app): Shared, Query(asked): Query<Asked>) -> Answer {
    app.ask(move |app, knowledge| {
        let (store, filter) = (app.store()?, asked.filter()?);
        let stats = history::stats::stats(store.as_ref(), &filter, knowledge.triage.catalog())?;
        let series =
            &[("explained", "known"), ("partly explained", "partly-known"), ("unexplained", "unknown")];
        let chart = Chart::new("Failures over time", series, &stats, |index| {
            let period = &stats.periods[index];
            vec![
                period.explained,
                period.partly_explained,
                period.failures - period.explained - period.partly_explained,
            ]
        });
        let causes = stats.signatures.iter().filter(|own| own.kind == "cause").take(TOP_CAUSES).collect();
        let listing = history::list(store.as_ref(), &filter, asked.offset, PAGE_LENGTH)?;
        page(knowledge, "/runs", "Runs", ListPage { asked: &asked, stats: &stats, chart, causes, listing })
    })
    .await
}

#[derive(Template)]
#[template(path = "pages/run.html")]
struct OnePage {
    id: i64,
    draft: Option<draft::Offer>,
    report: Report,
}

pub async fn one(State(app): Shared, Path(id): Path<i64>) -> Answer {
    app.ask(move |app, knowledge| {
        let report = api::report(app, id)?;
        page(
            knowledge,
            "/runs",
            &format!("Run {id}"),
            OnePage { id, draft: draft::offer_for(&report), report },
        )
    })
    .await
}

#[derive(Template)]
#[template(path = "pages/unknown.html")]
struct UnknownPage<'a> {
    asked: &'a Asked,
    unknown: Unknown,
}

pub async fn unknown(State(app): Shared, Query(asked): Query<Asked>) -> Answer {
    app.ask(move |app, knowledge| {
        page(
            knowledge,
            "/unknown",
            "Unknown failures",
            UnknownPage { unknown: asked.unknown(app, knowledge)?, asked: &asked },
        )
    })
    .await
}
