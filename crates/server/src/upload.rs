//! Scans a request's body while it arrives.

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use bugsig_app::{Matched, ScanRequest};
use bugsig_core::Run;
use bugsig_core::model::Facts;
use bugsig_core::text::words::{byte_size, shortened};
use futures_util::{Stream, StreamExt};
use tokio::sync::mpsc;

use super::reply::Refusal;
use super::state::Server;

const CHUNKS_IN_FLIGHT: usize = 4;
const LONGEST_NAME: usize = 200;
const DISCARD_TIME: Duration = Duration::from_secs(5);

struct Arriving {
    chunks: mpsc::Receiver<Bytes>,
    current: Bytes,
}

impl Read for Arriving {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.is_empty() {
            let Some(chunk) = self.chunks.blocking_recv() else { return Ok(0) };
            self.current = chunk;
        }
        self.current.split_to(self.current.len().min(buffer.len())).as_ref().read(buffer)
    }
}

pub fn too_large(limit: u64) -> Refusal {
    Refusal::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("the upload is larger than {}; compress it, or raise --max-upload", byte_size(limit)),
    )
}

/// Reads on for a moment, since most clients send all of a body before they look for an answer.
///
/// It stops at the first error: a form that broke off repeats its error without ever waiting, and a loop
/// over that would keep an async thread for good.
pub fn discard<E: Send>(mut body: impl Stream<Item = Result<Bytes, E>> + Send + Unpin + 'static) {
    tokio::spawn(tokio::time::timeout(
        DISCARD_TIME,
        async move { while let Some(Ok(_)) = body.next().await {} },
    ));
}

pub struct Upload {
    /// It only labels the evidence: no request names a file to read.
    pub name: String,
    pub facts: Facts,
    pub request: ScanRequest,
}

impl Upload {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), facts: Facts::new(), request: ScanRequest::default() }
    }
}

/// The first half of a scan, which needs no database.
pub async fn read<E: Display + Send>(
    server: &Arc<Server>,
    Upload { name, facts, request }: Upload,
    body: impl Stream<Item = Result<Bytes, E>> + Send + Unpin + 'static,
) -> Result<Matched, Refusal> {
    let (sender, chunks) = mpsc::channel(CHUNKS_IN_FLIGHT);
    let name = bugsig_core::log::mask::mask_path(&name);
    let name = shortened(name.rsplit(['/', '\\']).next().unwrap_or(&name), LONGEST_NAME);
    let mut run = Run { facts, ..Run::new("-") };
    run.add_pasted(&name, Arriving { chunks, current: Bytes::new() });

    let mut body = body.fuse();
    let scanned = async {
        let scanning =
            server.start_scan(move |app, options| Ok(app.read(run, &options, request, None)?)).await?;
        forward(&mut body, sender, server.settings.max_upload).await?;
        scanning.await
    };
    let scanned = scanned.await;
    discard(body);
    Ok(scanned?.0)
}

async fn forward<E: Display>(
    body: &mut (impl Stream<Item = Result<Bytes, E>> + Unpin),
    scan: mpsc::Sender<Bytes>,
    max_upload: u64,
) -> Result<(), Refusal> {
    let mut received = 0;
    while let Some(chunk) = body.next().await {
        let chunk = chunk.map_err(|error| Refusal::bad_request(format!("the upload broke off: {error}")))?;
        received += chunk.len() as u64;
        if received > max_upload {
            return Err(too_large(max_upload));
        }
        // The scan may end early, at damage or at a limit, and its report says so.
        let _ = scan.send(chunk).await;
    }
    Ok(())
}
