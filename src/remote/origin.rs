//! Sending a request to where a file really is.

use std::collections::HashMap;
use std::env;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use super::proxy;
use super::retry::RequestError;
use super::url::Url;
use crate::sync::lock;

pub(super) const MAX_CONNECTIONS: usize = 64;
const MAX_REDIRECTS: usize = 10;
const INPUT_BUFFER: usize = 128 << 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest silence from a server. It doesn't count time in which nobody is reading.
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// The longest wait for an answer on an extra connection. A server that takes one client at a time
/// refuses nobody: it just doesn't answer the others.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(3);

/// A URL, and the connections to whatever it leads to.
pub(super) struct Origin {
    pub url: Url,
    /// Where the URL last redirected to. It is kept because some links work only once.
    redirected: Mutex<Option<Url>>,
    /// A redirect may lead to a host that has another proxy, and each proxy needs its own agent.
    agents: Mutex<HashMap<Option<Proxy>, Agent>>,
}

impl Origin {
    pub(super) fn new(url: Url) -> Self {
        Self { url, redirected: Mutex::default(), agents: Mutex::default() }
    }

    /// Asks for a range that isn't empty, or for the whole file. A range that ends at `u64::MAX` is
    /// open-ended. The reply is 200, 206 or 416, and must begin within `timeout`.
    ///
    /// It uses GET alone, since a presigned URL allows no other method.
    pub(super) fn get(
        &self,
        range: Option<&Range<u64>>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        let Some(redirected) = lock(&self.redirected).clone() else {
            return self.follow(self.url.clone(), range, timeout);
        };
        let error = match self.follow(redirected, range, timeout) {
            Err(error) if !error.asks_to_wait() => error,
            outcome => return outcome,
        };
        // The redirect's target may have expired, and then the first URL gives a new one.
        match self.follow(self.url.clone(), range, timeout) {
            // The first URL may work only once, while the target may yet work again.
            Err(_) if error.is_temporary() => Err(error),
            outcome => outcome,
        }
    }

    /// Sends a request, follows its redirects, and remembers where they have led.
    fn follow(
        &self,
        mut url: Url,
        range: Option<&Range<u64>>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        for redirects in 0..=MAX_REDIRECTS {
            let reply = self.send(&url, range, timeout)?;
            if let Some(location) = reply.headers().get(header::LOCATION)
                && matches!(reply.status().as_u16(), 301..=303 | 307 | 308)
            {
                url = url.join(location.as_bytes()).ok_or_else(|| {
                    RequestError::permanent(
                        "the server redirects to something that is not a valid URL",
                    )
                })?;
                continue;
            }
            let outcome = check_status(reply);
            let is_dead_end = outcome.as_ref().is_err_and(|error| !error.is_temporary());
            if redirects > 0 && !is_dead_end {
                *lock(&self.redirected) = Some(url);
            }
            return outcome;
        }
        Err(RequestError::permanent("too many redirects"))
    }

    fn send(
        &self,
        url: &Url,
        range: Option<&Range<u64>>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        let variable = |name: &str| Some(env::var_os(name)?.to_string_lossy().into_owned());
        let proxy = proxy::choose(url, variable)?;
        let agent = lock(&self.agents).entry(proxy).or_insert_with_key(new_agent).clone();
        let mut request = agent.get(&url.uri);
        if let Some(Range { start, end }) = range {
            let last = if *end == u64::MAX { String::new() } else { (end - 1).to_string() };
            request = request.header(header::RANGE, format!("bytes={start}-{last}"));
        }
        if let Some(authorization) = &url.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let request = request
            .config()
            .timeout_connect(Some(timeout.min(CONNECT_TIMEOUT)))
            .timeout_recv_response(Some(timeout))
            .build();
        Ok(request.call()?)
    }
}

fn check_status(reply: Response<Body>) -> Result<Response<Body>, RequestError> {
    match reply.status() {
        StatusCode::OK | StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
            Ok(reply)
        }
        status => {
            let retry_after = reply.headers().get(header::RETRY_AFTER);
            Err(RequestError::refusal(status, retry_after.and_then(|field| field.to_str().ok())))
        }
    }
}

fn new_agent(proxy: &Option<Proxy>) -> Agent {
    // rustls deprecates ring for having no post-quantum key exchange. But what travels here is
    // encrypted already, and the alternative is a far larger C library.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy.clone())
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(MAX_CONNECTIONS)
        .max_idle_connections_per_host(MAX_CONNECTIONS)
        .user_agent(concat!("xtink/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("identity")
        // After a 103, ureq counts all that is in its buffer towards the size of the next header.
        .input_buffer_size(INPUT_BUFFER)
        .max_response_header_size(INPUT_BUFFER)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(READ_TIMEOUT))
        .timeout_per_write(Some(READ_TIMEOUT))
        .build()
        .into()
}
