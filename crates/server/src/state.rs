//! What all requests share, and the limits on their work.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::State;
use bugsig_app::file::Destination;
use bugsig_app::{Address, App};
use bugsig_core::input::Progress;
use bugsig_core::signature::Builtin;
use bugsig_core::{Error, Options};
use bugsig_services::http::Host;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

use super::metrics::Metrics;
use super::reply::Refusal;
use super::triage_cache::TriageCache;
use super::watcher::Watcher;

/// How long each kind of work waits for a free place before it is turned away.
const SCAN_QUEUE_TIME: Duration = Duration::from_secs(2);
const QUESTION_QUEUE_TIME: Duration = Duration::from_secs(10);
/// Far more than there are cores, so that a quick question shares them with slow ones and waits for none.
const MOST_QUESTIONS: usize = 24;
/// Writers take turns anyway, and this queue is fairer than the database's lock.
const MOST_RECORDINGS: usize = 6;
/// Beside those of scans. Each may be held in memory.
const MOST_BODIES: usize = 32;

pub type Shared = State<Arc<Server>>;

pub struct Server {
    pub settings: Settings,
    pub metrics: Metrics,
    pub triage_cache: TriageCache,
    watcher: Watcher,
    scans: Arc<Semaphore>,
    questions: Arc<Semaphore>,
    recordings: Arc<Semaphore>,
    bodies: Arc<Semaphore>,
}

/// Stops a scan when its request ends, whether by its answer, a timeout or a client that left.
struct StopOnDrop(Arc<Progress>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Server {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        bugsig_app::wait_briefly_for_locks();
        Ok(Self {
            watcher: Watcher::new(&settings)?,
            metrics: Metrics::new(),
            triage_cache: TriageCache::default(),
            scans: Arc::new(Semaphore::new(settings.max_scans)),
            questions: Arc::new(Semaphore::new(MOST_QUESTIONS)),
            recordings: Arc::new(Semaphore::new(MOST_RECORDINGS)),
            bodies: Arc::new(Semaphore::new(settings.max_scans + MOST_BODIES)),
            settings,
        })
    }

    /// With the signatures as they are now. It may wait for the database.
    pub fn app(&self) -> App {
        self.watcher.current(&self.settings)
    }

    /// A place for a request that has a body, taken before any of it is read.
    pub async fn admit_body(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let busy = "too many uploads are arriving; try again, or raise --max-scans";
        take_place(&self.bodies, SCAN_QUEUE_TIME, busy).await
    }

    /// Answers a question that needs no scan.
    pub async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let busy = "the server is busy; try again";
        let place = take_place(&self.questions, QUESTION_QUEUE_TIME, busy).await?;
        self.spawn(place, work).await
    }

    /// Takes a job's report. However many people browse, jobs have places of their own.
    pub async fn record<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let busy = "too many runs are being recorded; try again";
        let place = take_place(&self.recordings, QUESTION_QUEUE_TIME, busy).await?;
        self.spawn(place, work).await
    }

    /// Starts work that takes as long as a scan. It stops when the returned future is dropped.
    pub async fn start_scan<T, W>(
        self: &Arc<Self>,
        work: W,
    ) -> Result<impl Future<Output = Result<T, Refusal>> + use<T, W>, Refusal>
    where
        T: Send + 'static,
        W: FnOnce(&App, Options) -> Result<T, Refusal> + Send + 'static,
    {
        let busy = "too many scans are running; try again, or raise --max-scans";
        let place = take_place(&self.scans, SCAN_QUEUE_TIME, busy).await?;
        let options = Options { progress: Arc::default(), threads: 1, ..self.settings.options.clone() };
        let stop = StopOnDrop(options.progress.clone());
        let running = self.spawn(place, move |app: &App| work(app, options));
        Ok(async move {
            let _stop = stop;
            running.await
        })
    }

    /// The place is held until the work ends, even if the request ends sooner.
    fn spawn<T, W>(
        self: &Arc<Self>,
        place: OwnedSemaphorePermit,
        work: W,
    ) -> impl Future<Output = Result<T, Refusal>> + use<T, W>
    where
        T: Send + 'static,
        W: FnOnce(&App) -> Result<T, Refusal> + Send + 'static,
    {
        let server = self.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _place = place;
            work(&server.app())
        });
        async { task.await.unwrap_or_else(|_| Err(Refusal::internal())) }
    }
}

async fn take_place(
    places: &Arc<Semaphore>,
    longest_wait: Duration,
    busy: &str,
) -> Result<OwnedSemaphorePermit, Refusal> {
    match tokio::time::timeout(longest_wait, places.clone().acquire_owned()).await {
        Ok(Ok(place)) => Ok(place),
        _ => Err(Refusal::unavailable(busy)),
    }
}

/// What `bugsig serve` was started with.
pub struct Settings {
    pub token: Option<String>,
    /// A second token, which only lets a job scan and record.
    pub record_token: Option<String>,
    /// The webhook for notices. Its address is a secret.
    pub notify: Option<Url>,
    pub is_loopback: bool,
    pub allowed_hosts: Vec<String>,
    pub session_length: Duration,
    /// The only hosts that links are followed to.
    pub fetch_from: Arc<[Host]>,
    /// Where the pages file bugs.
    pub tracker: Option<Destination>,
    pub db: Address,
    pub builtin: Builtin,
    pub signatures: Vec<PathBuf>,
    pub options: Options,
    pub max_upload: u64,
    pub max_scans: usize,
    /// How long a whole request may take.
    pub time_limit: Duration,
    /// How long a client may send nothing.
    pub timeout: Duration,
}
