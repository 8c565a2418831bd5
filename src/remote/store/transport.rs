//! Sending `object_store`'s requests, on the thread that makes them.
//!
//! Its own HTTP client can limit only the whole time of an upload, which fails on a slow line, and
//! its errors have lost the reply that they came from.

use std::error::Error;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use std::{fmt, future, iter};

use hyper::body::{Body as _, Bytes};
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpRequestBody,
    HttpResponse, HttpService,
};
use ureq::Body;
use ureq::http::request::Parts;
use ureq::http::{HeaderValue, Method, Request, Response, header};

use super::refusal::{is_error, refusal};
use crate::remote::connections::{Connections, READ_TIMEOUT};
use crate::remote::origin::is_range_reply;
use crate::remote::retry::{RequestError, Retries};
use crate::remote::url::Url;

/// A store may be silent for this long while it flushes a part, or joins them all.
const WRITE_TIMEOUT: Duration = Duration::from_secs(180);
/// A page of a listing has a thousand keys, each of at most a KiB.
const MAX_REPLY: u64 = 16 << 20;

/// The connections to one store.
#[derive(Clone, Default)]
pub(super) struct Transport {
    connections: Arc<Connections>,
    pub retries: Arc<Retries>,
}

impl Transport {
    /// Sends a signed request for a range, once.
    pub(super) fn get(
        &self,
        request: &Parts,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        let once = Request::from_parts(request.clone(), ());
        let reply = self.connections.send(&url_of(request)?, once, timeout)?;
        if is_range_reply(reply.status()) {
            return Ok(reply);
        }
        let (reply, body) = read_whole(reply)?.into_parts();
        Err(refusal(&reply, &body, token_of(request)))
    }

    /// Sends any other request, once. A reply that is returned is whole, and is no error.
    fn exchange(
        &self,
        request: &Parts,
        body: &[u8],
        is_retry: bool,
    ) -> Result<Response<String>, RequestError> {
        let url = url_of(request)?;
        let mut once = request.clone();
        let reply = if matches!(request.method, Method::PUT | Method::POST) {
            // A store that refuses an upload may hang up on it, and then its reason is lost. Asking
            // first costs a round trip, so only a retry does.
            if is_retry && !body.is_empty() {
                once.headers.insert(header::EXPECT, HeaderValue::from_static("100-continue"));
            }
            self.connections.send(&url, Request::from_parts(once, body), WRITE_TIMEOUT)?
        } else {
            self.connections.send(&url, Request::from_parts(once, ()), READ_TIMEOUT)?
        };

        let (reply, body) = read_whole(reply)?.into_parts();
        if !reply.status.is_success() || request.method == Method::POST && is_error(&body) {
            return Err(refusal(&reply, &body, token_of(request)));
        }
        if request.uri.query().is_some_and(|query| query.contains("list-type=2")) {
            check_listing(&body)?;
        }
        Ok(Response::from_parts(reply, body))
    }

    fn send(&self, request: HttpRequest) -> Result<HttpResponse, RequestError> {
        let (request, body) = request.into_parts();
        let body = only_chunk(body);
        let reply = self.retries.run(|failures| self.exchange(&request, &body, failures > 0))?;
        Ok(reply.map(Into::into))
    }
}

/// Makes one of `object_store`'s calls. Its requests block, so it needs no runtime.
pub(super) fn call<T>(
    operation: impl Future<Output = object_store::Result<T>>,
) -> Result<T, RequestError> {
    futures_executor::block_on(operation).map_err(|error| {
        let causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let cause = causes.last().expect("there is the error itself");
        match cause.downcast_ref::<RequestError>() {
            Some(ours) => ours.clone(),
            None => RequestError::permanent(format!("the reply can't be used: {cause}")),
        }
    })
}

/// `object_store` takes any XML or HTML for an empty listing, and a page with no token for the last.
fn check_listing(body: &str) -> Result<(), RequestError> {
    if !body.contains("</ListBucket") {
        return Err(RequestError::permanent("the reply is not a listing; check AWS_ENDPOINT_URL"));
    }
    let has_token = body.contains("<NextContinuationToken>");
    if body.contains("<IsTruncated>true") && !has_token {
        return Err(RequestError::permanent("the store lists only some keys, and not the rest"));
    }
    Ok(())
}

fn read_whole(reply: Response<Body>) -> Result<Response<String>, RequestError> {
    let (reply, body) = reply.into_parts();
    let body = body.into_with_config().limit(MAX_REPLY).read_to_vec()?;
    Ok(Response::from_parts(reply, String::from_utf8_lossy(&body).into()))
}

fn url_of(request: &Parts) -> Result<Url, RequestError> {
    let url = Url::parse(request.uri.to_string().as_bytes());
    url.ok_or_else(|| RequestError::permanent("the URL is not valid"))
}

fn token_of(request: &Parts) -> Option<&str> {
    request.headers.get("x-amz-security-token")?.to_str().ok()
}

/// A request's body is in memory, and each of ours is in one piece.
fn only_chunk(mut body: HttpRequestBody) -> Bytes {
    match Pin::new(&mut body).poll_frame(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
        _ => Bytes::new(),
    }
}

impl HttpService for Transport {
    fn call<'a: 'b, 'b>(
        &'a self,
        request: HttpRequest,
    ) -> Pin<Box<dyn Future<Output = Result<HttpResponse, HttpError>> + Send + 'b>> {
        // `object_store` never tries this kind again.
        let reply = self.send(request).map_err(|it| HttpError::new(HttpErrorKind::Unknown, it));
        Box::pin(future::ready(reply))
    }
}

impl HttpConnector for Transport {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

impl fmt::Debug for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transport").finish_non_exhaustive()
    }
}
