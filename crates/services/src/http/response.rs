//! A reply, and what its headers say of further pages and of throttling.

use std::io::Read;
use std::time::Duration;

use bugsig_core::text::words::byte_size;
use jiff::Timestamp;
use ureq::http::HeaderMap;
use url::Url;

use super::error::HttpError;

pub struct Response {
    pub status: u16,
    /// After redirects, and without a credential.
    pub url: Url,
    pub headers: HeaderMap,
    /// As it was sent: no content encoding is undone.
    pub body: Box<dyn Read + Send>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn is_web_page(&self) -> bool {
        self.header("content-type").is_some_and(|kind| kind.starts_with("text/html"))
    }

    /// The `next` link of a `Link` header.
    pub fn next_page(&self) -> Option<Url> {
        let mut links = self.header("link")?.split('<');
        let next = links.find(|link| link.contains("rel=\"next\"") || link.contains("rel=next"))?;
        self.url.join(next.split_once('>')?.0).ok()
    }

    pub fn bytes(&mut self, limit: u64) -> Result<Vec<u8>, HttpError> {
        let mut bytes = Vec::new();
        let reason = match self.body.by_ref().take(limit + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 <= limit => return Ok(bytes),
            Ok(_) => format!("the reply is larger than {}", byte_size(limit)),
            Err(error) => format!("the reply was cut: {error}"),
        };
        Err(HttpError::failed(&self.url, reason))
    }

    /// How long the server asks to wait before the next request.
    pub fn requested_wait(&self) -> Option<Duration> {
        self.retry_after().or_else(|| self.quota_reset())
    }

    fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        match text.parse() {
            Ok(seconds) => Some(Duration::from_secs(seconds)),
            Err(_) => Some(time_until(jiff::fmt::rfc2822::parse(text).ok()?.timestamp())),
        }
    }

    /// How many more requests the server allows for now.
    pub fn quota_left(&self) -> Option<u64> {
        self.header("x-ratelimit-remaining")?.parse().ok()
    }

    /// GitHub and GitLab give the time in seconds since 1970, and Jira as a date.
    fn quota_reset(&self) -> Option<Duration> {
        if !self.quota_left().map_or(self.status == 429, |left| left == 0) {
            return None;
        }
        let text = self.header("x-ratelimit-reset").or(self.header("ratelimit-reset"))?;
        let reset = match text.parse() {
            Ok(seconds) => Timestamp::from_second(seconds),
            Err(_) => text.parse(),
        };
        reset.ok().map(time_until)
    }
}

/// With a second to spare, since headers give whole seconds.
fn time_until(time: Timestamp) -> Duration {
    Duration::try_from(time.duration_since(Timestamp::now())).unwrap_or_default() + Duration::from_secs(1)
}
