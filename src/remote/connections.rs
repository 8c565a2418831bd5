//! Sending one request, directly or through the proxy that the environment names.

use std::collections::HashMap;
use std::env;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ureq::http::{HeaderValue, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Proxy};

use super::proxy;
use super::retry::RequestError;
use super::url::Url;
use crate::sync::lock;

pub(super) const MAX_CONNECTIONS: usize = 64;
const INPUT_BUFFER: usize = 128 << 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest silence from a server. It doesn't count time in which nobody is reading.
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// The longest wait for an answer on an extra connection. A server that takes one client at a time
/// refuses nobody: it just doesn't answer the others.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(3);

/// The connections that are kept for later requests.
#[derive(Debug, Default)]
pub(super) struct Connections {
    /// A redirect may lead to a host that has another proxy, and each proxy needs its own agent.
    agents: Mutex<HashMap<Option<Proxy>, Agent>>,
}

impl Connections {
    /// Sends a request for `url`. The reply may have any status, and must begin within `timeout`.
    pub(super) fn send(
        &self,
        url: &Url,
        request: Request<impl AsSendBody>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        let variable = |name: &str| Some(env::var_os(name)?.to_string_lossy().into_owned());
        let proxy = proxy::choose(url, variable)?;
        let agent = lock(&self.agents).entry(proxy).or_insert_with_key(new_agent).clone();
        let request = agent
            .configure_request(request)
            .timeout_connect(Some(timeout.min(CONNECT_TIMEOUT)))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(timeout.max(READ_TIMEOUT)))
            .build();
        Ok(agent.run(request)?)
    }
}

/// The `Range` field for a range that isn't empty. One that ends at `u64::MAX` is open-ended.
pub(super) fn range_field(&Range { start, end }: &Range<u64>) -> HeaderValue {
    let last = if end == u64::MAX { String::new() } else { (end - 1).to_string() };
    format!("bytes={start}-{last}").try_into().expect("it is ASCII")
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
        .timeout_per_write(Some(READ_TIMEOUT))
        .build()
        .into()
}
