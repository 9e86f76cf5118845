//! `bugsig serve`: pages and an API over the same store and catalog as the commands.
//!
//! This is the only async code. Handlers pass all real work to blocking threads through [`App`].

mod api;
mod app;
mod chart;
mod guard;
mod knowledge;
mod metrics;
mod openapi;
mod pages;
mod playground;
mod refusal;
mod upload;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

pub use app::{App, Settings};
use axum::routing::get;
use axum::{Router, middleware};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;

const MOST_CONNECTIONS: usize = 512;
/// Also how long an idle connection is kept.
const HEADER_TIMEOUT: Duration = Duration::from_secs(20);
/// For bodies that are not streamed: a bug, a report, or the playground's form.
const LARGEST_BODY: usize = 16 << 20;

fn router(app: Arc<App>) -> Router {
    pages::routes()
        .nest("/api/v1", api::routes())
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics::show))
        .layer(axum::extract::DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app)
}

/// Serves until SIGTERM or Ctrl-C, and then lets the open requests finish.
pub fn serve(listener: TcpListener, app: App, on_ready: impl FnOnce()) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_stack_size(8 << 20)
        .enable_all()
        .build()?;
    let time_limit = app.settings.time_limit;
    let service = TowerToHyperService::new(router(Arc::new(app)));
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let mut stop = std::pin::pin!(stop_signal()?);
        let (open, room) = (GracefulShutdown::new(), Arc::new(tokio::sync::Semaphore::new(MOST_CONNECTIONS)));
        on_ready();
        loop {
            let next = async { (room.clone().acquire_owned().await, listener.accept().await) };
            let (place, stream) = tokio::select! {
                () = &mut stop => break,
                (place, accepted) = next => (place, accepted),
            };
            let Ok((stream, _)) = stream else {
                // Out of file descriptors, most likely; some will be free soon.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let mut builder = hyper::server::conn::http1::Builder::new();
            let connection = builder
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT)
                .serve_connection(TokioIo::new(stream), service.clone());
            let connection = open.watch(connection);
            tokio::spawn(async move { (connection.await, drop(place)) });
        }
        drop(listener);
        // Every request ends within the limit; only a client that does not read its answer takes longer.
        let _ = tokio::time::timeout(time_limit, open.shutdown()).await;
        Ok(())
    })
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
