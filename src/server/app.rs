//! What all requests share, and the limits on their work.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::knowledge::{Knowledge, Watcher};
use super::metrics::Metrics;
use super::refusal::Refusal;
use crate::input::Progress;
use crate::signature::Builtin;
use crate::store::Store;
use crate::{Error, Options};

/// How long a scan waits for a free place before it is turned away.
const QUEUE_TIME: Duration = Duration::from_secs(2);

pub struct Settings {
    pub token: Option<String>,
    pub is_loopback: bool,
    pub allowed_hosts: Vec<String>,
    pub db: PathBuf,
    pub builtin: Builtin,
    pub signatures: Vec<PathBuf>,
    pub options: Options,
    pub max_upload: u64,
    pub max_scans: usize,
    pub time_limit: Duration,
    /// Takes what the server's operator should know.
    pub warn: fn(&str),
}

pub struct App {
    pub settings: Settings,
    pub metrics: Metrics,
    watcher: Watcher,
    scans: Arc<Semaphore>,
    /// Questions beyond a few for each core would only take memory.
    questions: Arc<Semaphore>,
}

/// Stops a scan when its request ends, whether by its answer, a timeout or a client that left.
struct StopOnDrop(Arc<Progress>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl App {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            watcher: Watcher::new(&settings)?,
            metrics: Metrics::default(),
            scans: Arc::new(Semaphore::new(settings.max_scans)),
            questions: Arc::new(Semaphore::new(2 * settings.options.threads)),
            settings,
        })
    }

    pub fn store(&self) -> Result<Option<Store>, Error> {
        Store::open(&self.settings.db)
    }

    /// Answers a question that needs no scan.
    pub async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, &Knowledge) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.questions.clone().acquire_owned().await.map_err(|_| Refusal::internal())?;
        self.spawn(place, work).await
    }

    /// Starts a scan, which stops when the returned future is dropped.
    pub async fn start_scan<
        T: Send + 'static,
        W: FnOnce(&Self, &Knowledge, Options) -> Result<T, Refusal> + Send + 'static,
    >(
        self: &Arc<Self>,
        work: W,
    ) -> Result<impl Future<Output = Result<T, Refusal>> + use<T, W>, Refusal> {
        let Ok(Ok(place)) = tokio::time::timeout(QUEUE_TIME, self.scans.clone().acquire_owned()).await else {
            return Err(Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many scans are running; try again, or raise --max-scans",
            ));
        };
        let options = Options { progress: Arc::default(), threads: 1, ..self.settings.options.clone() };
        let stop = StopOnDrop(options.progress.clone());
        let running =
            self.spawn(place, move |app: &Self, knowledge: &Knowledge| work(app, knowledge, options));
        Ok(async move {
            let _stop = stop;
            running.await
        })
    }

    /// The place is held until the work ends, even if the request ends sooner.
    fn spawn<T: Send + 'static, W: FnOnce(&Self, &Knowledge) -> Result<T, Refusal> + Send + 'static>(
        self: &Arc<Self>,
        place: OwnedSemaphorePermit,
        work: W,
    ) -> impl Future<Output = Result<T, Refusal>> + use<T, W> {
        let app = self.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _place = place;
            work(&app, &app.watcher.current(&app.settings))
        });
        async { task.await.unwrap_or_else(|_| Err(Refusal::internal())) }
    }
}
