//! `bugsig serve`: pages and an API over the same [`App`](bugsig_app::App) as the commands.
//!
//! Handlers pass all real work to blocking threads through [`Server`].

mod access;
mod api;
mod connections;
mod guard;
mod metrics;
mod notifier;
mod pages;
mod playground;
mod reply;
mod state;
mod triage_cache;
mod upload;
mod watcher;

use std::net::TcpListener;
use std::sync::Arc;

pub use access::is_local;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Router, middleware};
use reply::Reply;
use state::Shared;
pub use state::{Server, Settings};

/// For bodies that are not streamed: a bug, a report, or the playground's form.
const LARGEST_BODY: usize = 16 << 20;
const ASYNC_THREADS: usize = 2;

/// Serves until SIGTERM or Ctrl-C, and then lets the open requests finish.
pub fn serve(listener: TcpListener, server: Server, on_ready: impl FnOnce()) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(ASYNC_THREADS)
        .thread_stack_size(8 << 20)
        .enable_all()
        .build()?;
    let server = Arc::new(server);
    std::thread::scope(|scope| {
        let (server, (_stop, stopped)) = (&server, std::sync::mpsc::channel());
        if let Some(webhook) = &server.settings.notify {
            scope.spawn(move || notifier::run(server, webhook, &stopped));
        }
        runtime.block_on(connections::accept(listener, router(server.clone()), &server.settings, on_ready))
    })
}

fn router(server: Arc<Server>) -> Router {
    pages::routes()
        .nest("/api/v1", api::routes())
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(show_metrics))
        .layer(axum::extract::DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(server.clone(), guard::guard))
        .with_state(server)
}

async fn show_metrics(State(server): Shared) -> Reply {
    let text = server.metrics.text(&server.ask(|app| Ok(metrics::gauges(app))).await?);
    Ok(([("content-type", metrics::CONTENT_TYPE)], text).into_response())
}
