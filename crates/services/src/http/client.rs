//! Sends a request: timeouts, bounded retries, redirects, and credentials that stay with their host.

use std::io::{ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::{Method, Request};
use url::{Origin, Url};

use super::error::{HttpError, shown};
use super::hosts::Host;
use super::proxy;
use super::response::Response;

const MOST_REDIRECTS: usize = 10;
const ERROR_BODY_BYTES: u64 = 64 << 10;
/// GitHub asks for a minute when it throttles without saying for how long.
pub const UNSTATED_WAIT: Duration = Duration::from_secs(60);

/// A secret that is sent to one origin only, wherever links and redirects lead.
#[derive(Clone)]
pub struct Credential {
    pub origin: Origin,
    pub placement: Placement,
    pub secret: String,
}

#[derive(Clone, Copy)]
pub enum Placement {
    /// A header's name, and what precedes the secret in it, such as `Bearer `.
    Header(&'static str, &'static str),
    Parameter(&'static str),
}

impl Placement {
    pub const BEARER: Self = Self::Header("authorization", "Bearer ");
    pub const BASIC: Self = Self::Header("authorization", "Basic ");
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    pub credential: Option<Credential>,
    /// Sent with every request.
    pub headers: Vec<(&'static str, &'static str)>,
    /// How often one request is tried.
    pub attempts: u32,
    /// An attempt that fails this long after the first one began is the last.
    pub patience: Duration,
    /// A server that asks for a longer pause than this ends the request.
    pub longest_wait: Duration,
    /// If set, no request goes anywhere else, whatever links and redirects say.
    pub only_hosts: Option<Arc<[Host]>>,
    /// The least that a server has said is left of its quota. Clones share it.
    requests_left: Arc<AtomicU64>,
}

/// An attempt that failed, and whether to make another.
struct FailedAttempt {
    error: HttpError,
    retry: Retry,
}

enum Retry {
    Never,
    /// The trouble may pass, but the request may also have taken effect.
    IfHarmless,
    /// The server did nothing, and says nothing of when it will.
    Soon,
    After(Duration),
}

impl Client {
    /// `timeout` bounds each wait for the server, not a whole download.
    pub fn new(timeout: Duration) -> Self {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds in seconds and needs no CMake"
        )]
        let tls = ureq::tls::TlsConfig::builder()
            .root_certs(ureq::tls::RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections(32)
            .max_idle_connections_per_host(32)
            .user_agent(concat!("bugsig/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout));
        Self {
            agent: config.build().into(),
            credential: None,
            headers: Vec::new(),
            attempts: 4,
            patience: Duration::MAX,
            longest_wait: Duration::from_secs(90),
            only_hosts: None,
            requests_left: Arc::new(AtomicU64::new(u64::MAX)),
        }
    }

    pub fn requests_left(&self) -> u64 {
        self.requests_left.load(Ordering::Relaxed)
    }

    /// Claims one request of the quota, unless no more than `reserve` are left.
    pub fn claim_request(&self, reserve: u64) -> bool {
        let one_less = |left| (left > reserve).then(|| left - 1);
        self.requests_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_less).is_ok()
    }

    pub fn get(&self, url: &Url) -> Result<Response, HttpError> {
        self.send(Method::GET, url, None)
    }

    /// A `POST` is repeated only if it was throttled or found no server, since any other failure may have taken effect.
    pub fn send(&self, method: Method, url: &Url, json: Option<&Value>) -> Result<Response, HttpError> {
        let started = Instant::now();
        let mut attempt = 0;
        loop {
            attempt += 1;
            let failed = match self.follow_redirects(&method, url, json) {
                Ok(response) if (200..300).contains(&response.status) => return Ok(response),
                Ok(response) => self.refusal(response),
                Err(failed) => failed,
            };
            let wait = match failed.retry {
                Retry::Never => return Err(failed.error),
                Retry::IfHarmless if method == Method::POST => return Err(failed.error),
                Retry::IfHarmless | Retry::Soon => Duration::from_millis(250 << attempt.min(6)),
                Retry::After(_) if method == Method::POST && is_server_error(&failed.error) => {
                    return Err(failed.error);
                }
                Retry::After(wait) if wait > self.longest_wait => {
                    return Err(HttpError::Throttled { url: shown(url), wait });
                }
                Retry::After(wait) => wait,
            };
            if attempt >= self.attempts || started.elapsed() >= self.patience {
                return Err(failed.error);
            }
            std::thread::sleep(wait);
        }
    }

    pub fn redact(&self, text: &str) -> String {
        match &self.credential {
            Some(Credential { secret, .. }) if !secret.is_empty() => text.replace(secret, "[masked]"),
            _ => text.to_owned(),
        }
    }

    fn refusal(&self, mut response: Response) -> FailedAttempt {
        let mut bytes = Vec::new();
        // Whatever part of the explanation arrives is enough.
        let _ = response.body.by_ref().take(ERROR_BODY_BYTES).read_to_end(&mut bytes);
        let body = self.redact(&String::from_utf8_lossy(&bytes));
        let unstated = body.contains("secondary rate limit").then_some(UNSTATED_WAIT);
        let retry = match (response.status, response.requested_wait().or(unstated)) {
            (403 | 408 | 429 | 500 | 502..=504, Some(wait)) => Retry::After(wait),
            (429, None) => Retry::Soon,
            (408 | 500 | 502..=504, None) => Retry::IfHarmless,
            _ => Retry::Never,
        };
        let error = HttpError::Status { url: shown(&response.url), status: response.status, body };
        FailedAttempt { error, retry }
    }

    fn follow_redirects(
        &self,
        method: &Method,
        first: &Url,
        json: Option<&Value>,
    ) -> Result<Response, FailedAttempt> {
        let mut url = first.clone();
        for _ in 0..=MOST_REDIRECTS {
            if self.only_hosts.as_ref().is_some_and(|hosts| !hosts.iter().any(|host| host.covers(&url))) {
                return Err(final_failure(first, Host::refusal(&url)));
            }
            let response = self.request(method, url, json).map_err(|error| self.unanswered(first, &error))?;
            let location = match (response.status, response.header("location")) {
                // "See other" says that a write is done, and where its result is.
                (303, _) if method != Method::GET => return Ok(Response { status: 200, ..response }),
                (301..=303 | 307 | 308, Some(location)) => location,
                _ => return Ok(response),
            };
            url = match response.url.join(location) {
                Ok(next) => self.without_credential(next),
                Err(error) => return Err(final_failure(first, format!("its redirect is invalid: {error}"))),
            };
            let writes_elsewhere = method != Method::GET && url.origin() != first.origin();
            if writes_elsewhere || !matches!(url.scheme(), "http" | "https") {
                let reason = format!("it redirects to {}, which was not followed", shown(&url));
                return Err(final_failure(first, reason));
            }
        }
        Err(final_failure(first, format!("it redirects more than {MOST_REDIRECTS} times")))
    }

    fn unanswered(&self, url: &Url, error: &ureq::Error) -> FailedAttempt {
        let retry = match error {
            ureq::Error::Timeout(_) => Retry::IfHarmless,
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => Retry::Soon,
            // A bad certificate is invalid data, and stays bad.
            ureq::Error::Io(error) if error.kind() != ErrorKind::InvalidData => Retry::IfHarmless,
            _ => Retry::Never,
        };
        FailedAttempt { error: HttpError::failed(url, self.redact(&error.to_string())), retry }
    }

    /// A server may repeat the whole query, credential included, in its redirect.
    fn without_credential(&self, mut url: Url) -> Url {
        if let Some(Credential { placement: Placement::Parameter(name), .. }) = &self.credential
            && url.query_pairs().any(|(key, _)| key == *name)
        {
            let kept: Vec<_> = url.query_pairs().into_owned().filter(|(key, _)| key != name).collect();
            url.query_pairs_mut().clear().extend_pairs(kept);
        }
        url
    }

    fn request(&self, method: &Method, url: Url, json: Option<&Value>) -> Result<Response, ureq::Error> {
        let mut target = url.clone();
        target.set_fragment(None);
        let mut request = Request::builder().method(method);
        for (name, value) in &self.headers {
            request = request.header(*name, *value);
        }
        if let Some(Credential { origin, placement, secret }) = &self.credential
            && *origin == url.origin()
        {
            match placement {
                Placement::Header(name, prefix) => {
                    request = request.header(*name, format!("{prefix}{secret}"))
                }
                Placement::Parameter(name) => _ = target.query_pairs_mut().append_pair(name, secret),
            }
        }
        let request = request.uri(target.as_str());
        let reply = match json {
            Some(json) => {
                self.run(request.header("content-type", "application/json").body(json.to_string())?, &url)?
            }
            // An empty body is sent with its length, which servers demand of a `POST`.
            None if method == Method::POST => self.run(request.body("")?, &url)?,
            None => self.run(request.body(())?, &url)?,
        };
        let (head, body) = reply.into_parts();
        let body = Box::new(body.into_reader());
        let response = Response { status: head.status.as_u16(), url, headers: head.headers, body };
        // A refusal is waited out, after which the quota is new.
        if let Some(left) = response.quota_left().filter(|_| response.status < 400) {
            self.requests_left.fetch_min(left, Ordering::Relaxed);
        }
        Ok(response)
    }

    fn run(
        &self,
        request: Request<impl ureq::AsSendBody>,
        url: &Url,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        match proxy::for_url(url, |name| std::env::var(name).ok().filter(|value| !value.is_empty())) {
            Some(address) => {
                let proxy = ureq::Proxy::new(&address)?;
                self.agent.run(self.agent.configure_request(request).proxy(Some(proxy)).build())
            }
            None => self.agent.run(request),
        }
    }
}

fn is_server_error(error: &HttpError) -> bool {
    matches!(error, HttpError::Status { status: 408 | 500.., .. })
}

fn final_failure(url: &Url, reason: String) -> FailedAttempt {
    FailedAttempt { error: HttpError::failed(url, reason), retry: Retry::Never }
}
