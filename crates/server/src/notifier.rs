//! Sends the notices to the webhook.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use bugsig_core::Error;
use bugsig_services::http::{Client, HttpError, Method};
use url::Url;

use super::state::Server;

const INTERVAL: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(10);

/// Works until the sender of `stop` is dropped.
pub fn run(server: &Server, webhook: &Url, stop: &Receiver<()>) {
    let mut client = Client::new(TIMEOUT);
    client.attempts = 1;
    let mut last_trouble = None;
    let mut pause = Duration::ZERO;
    while stop.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let sent = send_first(server, &client, webhook).map_err(|error| error.to_string());
        pause = if sent == Ok(true) { Duration::ZERO } else { INTERVAL };
        // A database that is down would fill the log.
        let trouble = sent.err();
        if let Some(cause) = trouble.as_ref().filter(|_| trouble != last_trouble) {
            tracing::warn!(warning = "notices are waiting", cause);
        }
        last_trouble = trouble;
    }
}

/// Returns whether one was due.
fn send_first(server: &Server, client: &Client, webhook: &Url) -> Result<bool, Error> {
    let outbox = server.app().outbox()?;
    let Some(claimed) = outbox.claim()? else { return Ok(false) };
    match client.send(Method::POST, webhook, Some(&bugsig_render::chat::message(&claimed.notice))) {
        Ok(_) => outbox.remove(&claimed).map(|()| true),
        Err(error) => {
            outbox.put_back(claimed)?;
            Err(Error::Remote(without_address(&error)))
        }
    }
}

/// Whoever has the address can post, and a reply or a reason may quote it.
fn without_address(error: &HttpError) -> String {
    match error {
        HttpError::Status { status, .. } => format!("the webhook answered HTTP {status}"),
        HttpError::Throttled { .. } => "the webhook is throttling requests".to_owned(),
        HttpError::Failed { .. } => "the webhook cannot be reached".to_owned(),
    }
}
