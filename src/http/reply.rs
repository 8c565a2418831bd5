//! From a request to its reply.

use std::net::IpAddr;
use std::sync::Arc;

use hyper::header::{self, HeaderMap, HeaderName};
use hyper::http::uri::Authority;
use hyper::http::{request, response};
use hyper::{Method, Response, StatusCode};
use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::body::{Body, Plaintext};
use super::range::{self, Wanted};

/// No scripts, forms or outside loads, whatever the plaintext is. Without `allow-same-origin`, a
/// browser's own video page isn't allowed to fetch its video.
const POLICY: &str = "sandbox allow-same-origin; default-src 'none'; media-src 'self'; \
                      img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// A file that is being served.
pub(super) struct Resource {
    /// The path of its URL, decoded. It holds the secret token.
    pub path: Vec<u8>,
    pub media_type: String,
    pub etag: String,
    pub size: u64,
    pub plaintext: Arc<Plaintext>,
}

/// The resource that a request, which came in on `local`, names and may have.
pub(super) fn route<'a>(
    resources: &'a [Resource],
    request: &request::Parts,
    local: IpAddr,
) -> Result<&'a Resource, StatusCode> {
    if !is_addressed_to(request, local) {
        return Err(StatusCode::FORBIDDEN);
    }
    let path: Vec<u8> = percent_decode_str(request.uri.path()).collect();
    resources.iter().find(|file| file.path.ct_eq(&path).into()).ok_or(StatusCode::NOT_FOUND)
}

/// A web page can point a name of its own at this machine, so the only name accepted is `localhost`.
/// Any port is, since a tunnel changes it.
fn is_addressed_to(request: &request::Parts, local: IpAddr) -> bool {
    let is_local = |authority: &Authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|ip| ip.is_loopback() || ip.to_canonical() == local.to_canonical())
    };
    let mut hosts = request.headers.get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else { return false };
    Authority::try_from(host.as_bytes()).is_ok_and(|host| is_local(&host))
        && request.uri.authority().is_none_or(is_local)
}

pub(super) fn refusal(status: StatusCode) -> hyper::http::Result<Response<Body>> {
    start(status).body(Body::default())
}

/// Answers in the order of RFC 9110, section 13.2.2. There is no `Last-Modified`, so the conditions
/// on dates don't apply.
pub(super) fn reply(
    file: &Resource,
    request: &request::Parts,
) -> hyper::http::Result<Response<Body>> {
    let (headers, size) = (&request.headers, file.size);
    let is_get = request.method == Method::GET;
    if !is_get && request.method != Method::HEAD {
        let refusal = start(StatusCode::METHOD_NOT_ALLOWED).header(header::ALLOW, "GET, HEAD");
        return refusal.body(Body::default());
    }

    let about = |status| {
        start(status).header(header::ETAG, &file.etag).header(header::ACCEPT_RANGES, "bytes")
    };
    if any_tag(headers, header::IF_MATCH, |tag| tag == file.etag) == Some(false) {
        return about(StatusCode::PRECONDITION_FAILED).body(Body::default());
    }
    let weak_match = |tag: &str| tag.strip_prefix("W/").unwrap_or(tag) == file.etag;
    if any_tag(headers, header::IF_NONE_MATCH, weak_match) == Some(true) {
        return about(StatusCode::NOT_MODIFIED).body(Body::default());
    }

    let is_current = headers.get(header::IF_RANGE).is_none_or(|tag| *tag == file.etag);
    let field = headers.get(header::RANGE).and_then(|field| field.to_str().ok());
    let wanted = field.filter(|_| is_get && is_current).map(|field| range::wanted(field, size));
    let (head, range) = match wanted.unwrap_or(Wanted::Whole) {
        Wanted::Whole => (about(StatusCode::OK), 0..size),
        Wanted::Part(range) => {
            let field = format!("bytes {}-{}/{size}", range.start, range.end - 1);
            (about(StatusCode::PARTIAL_CONTENT).header(header::CONTENT_RANGE, field), range)
        }
        Wanted::Unsatisfiable => {
            let head = about(StatusCode::RANGE_NOT_SATISFIABLE);
            return head
                .header(header::CONTENT_RANGE, format!("bytes */{size}"))
                .body(Body::default());
        }
    };
    head.header(header::CONTENT_TYPE, &file.media_type)
        .header(header::CONTENT_LENGTH, range.end - range.start)
        .body(if is_get { Body::new(Arc::clone(&file.plaintext), range) } else { Body::default() })
}

/// The fields that every reply has.
fn start(status: StatusCode) -> response::Builder {
    Response::builder()
        .status(status)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::REFERRER_POLICY, "no-referrer")
}

/// Whether a list of entity tags has `*` or one that `matches`. `None` if there is no such field.
fn any_tag(headers: &HeaderMap, name: HeaderName, matches: impl Fn(&str) -> bool) -> Option<bool> {
    headers.contains_key(&name).then(|| {
        let fields = headers.get_all(&name).iter().filter_map(|field| field.to_str().ok());
        fields.flat_map(|list| list.split(',')).map(str::trim).any(|tag| tag == "*" || matches(tag))
    })
}
