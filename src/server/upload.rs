//! Scans a request's body while it arrives.

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use futures_util::{Stream, StreamExt};
use tokio::sync::mpsc;

use super::App;
use super::refusal::Refusal;
use crate::model::Facts;
use crate::text::words::byte_size;
use crate::{Report, Run};

const CHUNKS_IN_FLIGHT: usize = 4;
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

/// Reads on for a moment. Most clients send all of a body before they look for an answer.
pub fn discard<T: Send>(mut body: impl Stream<Item = T> + Send + Unpin + 'static) {
    tokio::spawn(tokio::time::timeout(DISCARD_TIME, async move { while body.next().await.is_some() {} }));
}

/// `name` only labels the evidence: no request names a file to read.
pub async fn scan<E: Display + Send>(
    app: &Arc<App>,
    name: &str,
    facts: Facts,
    body: impl Stream<Item = Result<Bytes, E>> + Send + Unpin + 'static,
) -> Result<Report, Refusal> {
    let mut body = body.fuse();
    let (sender, chunks) = mpsc::channel(CHUNKS_IN_FLIGHT);
    let name = crate::text::words::shortened(name.rsplit(['/', '\\']).next().unwrap_or(name), 200);
    let mut run = Run { facts, ..Run::new("-") };
    run.add_pasted(&name, Arriving { chunks, current: Bytes::new() });
    let scanned = async {
        let scanning = app
            .start_scan(|app, knowledge, options| Ok(knowledge.scan(run, &options, &app.settings)?))
            .await?;
        let mut received = 0;
        while let Some(chunk) = body.next().await {
            let chunk =
                chunk.map_err(|error| Refusal::bad_request(format!("the upload broke off: {error}")))?;
            received += chunk.len() as u64;
            if received > app.settings.max_upload {
                return Err(too_large(app.settings.max_upload));
            }
            // The scan may end early, at damage or at a limit, and its report says so.
            let _ = sender.send(chunk).await;
        }
        drop(sender);
        scanning.await
    };
    let report = scanned.await.inspect(|report| app.metrics.count_scan(report));
    discard(body);
    report
}
