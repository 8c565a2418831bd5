//! Sending a request to where a file really is.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use ureq::Body;
use ureq::http::{Request, Response, StatusCode, header};

use super::connections::{Connections, range_field};
use super::retry::RequestError;
use super::url::Url;
use crate::sync::lock;

const MAX_REDIRECTS: usize = 10;

/// Where a file's bytes come from: a URL, or an object in a store.
pub(super) trait Origin: Send + Sync {
    /// Asks once for a range that isn't empty, or for the whole file. A range that ends at
    /// `u64::MAX` is open-ended. The reply is 200, 206 or 416, and must begin within `timeout`.
    fn get(
        &self,
        range: Option<&Range<u64>>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError>;
}

pub(super) fn is_range_reply(status: StatusCode) -> bool {
    matches!(
        status,
        StatusCode::OK | StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE
    )
}

/// A URL, and the connections to whatever it leads to.
pub(super) struct UrlOrigin {
    url: Url,
    /// Where the URL last redirected to. It is kept because some links work only once.
    redirected: Mutex<Option<Url>>,
    connections: Connections,
}

impl UrlOrigin {
    pub(super) fn new(url: Url) -> Self {
        Self { url, redirected: Mutex::default(), connections: Connections::default() }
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
        let mut request = Request::get(&url.uri);
        if let Some(range) = range {
            request = request.header(header::RANGE, range_field(range));
        }
        if let Some(authorization) = &url.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        self.connections.send(url, request.body(()).map_err(ureq::Error::from)?, timeout)
    }
}

impl Origin for UrlOrigin {
    /// It uses GET alone, since a presigned URL allows no other method.
    fn get(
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
}

fn check_status(reply: Response<Body>) -> Result<Response<Body>, RequestError> {
    if is_range_reply(reply.status()) {
        return Ok(reply);
    }
    let message = format!("the server answered {}", reply.status());
    Err(RequestError::refusal(message, reply.status(), reply.headers()))
}
