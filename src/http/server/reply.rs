//! From a request to its reply.

use std::io;
use std::net::IpAddr;
use std::ops::Range;
use std::sync::Arc;

use hyper::header::{self, HeaderMap, HeaderName};
use hyper::http::uri::Authority;
use hyper::http::{request, response};
use hyper::{Method, Response, StatusCode};
use tokio::task::spawn_blocking;

use super::blocks::Blocks;
use super::body::{Body, Source};
use super::media::media_type;
use super::pages::{self, Visit};
use super::plaintext::Plaintext;
use super::query::Query;
use super::routes::{self, Resource};
use super::site::{Place, Site};
use crate::http::range::{self, Requested};

/// No scripts, forms or outside loads, whatever the plaintext is. Without `allow-same-origin`, a
/// browser's own video page isn't allowed to fetch its video.
const FILE_POLICY: &str = "sandbox allow-same-origin; default-src 'none'; media-src 'self'; \
                           img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub(super) type Reply = hyper::http::Result<Response<Body>>;

/// A request that has the right `Host` and token.
pub(super) struct Admitted {
    request: request::Parts,
    /// The host and port by which the client knows this server.
    host: String,
    place: Place,
}

/// Lets in a request that came in on `local`, or gives the status that turns it away.
pub(super) fn admit(
    site: &Site,
    request: request::Parts,
    local: IpAddr,
) -> Result<Admitted, StatusCode> {
    let host = own_host(&request, local).ok_or(StatusCode::FORBIDDEN)?;
    let place = site.locate(request.uri.path()).ok_or(StatusCode::NOT_FOUND)?;
    Ok(Admitted { request, host, place })
}

/// The request's host and port, if they mean this server. A web page can point a name of its own at
/// this machine, so the only name accepted is `localhost`. Any port is, since a tunnel changes it.
fn own_host(request: &request::Parts, local: IpAddr) -> Option<String> {
    let is_local = |authority: &Authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|ip| ip.is_loopback() || ip.to_canonical() == local.to_canonical())
    };
    let mut hosts = request.headers.get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else { return None };
    let host = Authority::try_from(host.as_bytes()).ok().filter(is_local)?;
    let is_own = request.uri.authority().is_none_or(is_local);
    is_own.then(|| format!("{}:{}", host.host(), host.port_u16().unwrap_or(80)))
}

pub(super) fn refusal(status: StatusCode) -> Reply {
    match status {
        StatusCode::NOT_FOUND => page(status, pages::unknown_address()),
        _ => start(status, FILE_POLICY).body(Body::default()),
    }
}

pub(super) async fn answer(admitted: Admitted, site: Arc<Site>, blocks: Arc<Blocks>) -> Reply {
    let Admitted { request, host, place } = admitted;
    if request.method != Method::GET && request.method != Method::HEAD {
        let head = start(StatusCode::METHOD_NOT_ALLOWED, FILE_POLICY);
        return head.header(header::ALLOW, "GET, HEAD").body(Body::default());
    }
    let accepted = request.headers.get(header::ACCEPT).and_then(|field| field.to_str().ok());
    let visit = Arc::new(Visit {
        site,
        place,
        query: Query::parse(request.uri.query().unwrap_or_default()),
        is_browser: accepted.is_some_and(|types| types.contains("text/html")),
    });
    let error = match try_answer(&request, host, Arc::clone(&visit), blocks).await {
        Ok(reply) => return reply,
        Err(error) => error,
    };
    let status = match error.kind() {
        io::ErrorKind::NotFound => StatusCode::NOT_FOUND,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    match spawn_blocking(move || pages::error(&visit, &error)).await {
        Ok(html) => page(status, html),
        Err(_panic) => refusal(StatusCode::INTERNAL_SERVER_ERROR),
    }
}

async fn try_answer(
    request: &request::Parts,
    host: String,
    visit: Arc<Visit>,
    blocks: Arc<Blocks>,
) -> io::Result<Reply> {
    let (site, place, is_browser) =
        (Arc::clone(&visit.site), visit.place.clone(), visit.is_browser);
    Ok(match spawn_blocking(move || routes::resolve(&visit, &host)).await?? {
        Resource::File(plaintext) => {
            let (head, range) = file(request, &plaintext, media_type(&place.path));
            let source = Source::new(site, blocks, place, &plaintext);
            // Many replies may wait for their first block, and none may keep a file open meanwhile.
            drop(plaintext);
            let mut body = Body::file(source, range);
            // Plain `curl -o` would save the page as the file and succeed, but fails if it is cut off.
            if is_browser {
                body.read_ahead().await?;
            }
            head.body(body)
        }
        Resource::Page(html) => page(StatusCode::OK, html),
        Resource::Subtitles(cues) => text(start(StatusCode::OK, FILE_POLICY), "text/vtt", cues),
        // A browser would take it for a live stream and fail, rather than hand it to a player.
        Resource::Playlist(playlist) => {
            let head = start(StatusCode::OK, &pages::POLICY);
            let head = head.header(header::CONTENT_DISPOSITION, "attachment");
            text(head, "audio/x-mpegurl", playlist)
        }
        // The links on a folder's page are relative, so they work only after a slash.
        Resource::Folder => start(StatusCode::FOUND, FILE_POLICY)
            .header(header::LOCATION, format!("{}/", request.uri.path()))
            .body(Body::default()),
    })
}

fn page(status: StatusCode, html: String) -> Reply {
    text(start(status, &pages::POLICY).header(header::VARY, "Accept"), "text/html", html)
}

/// A reply that the server wrote itself. hyper leaves the body out if the method is HEAD.
fn text(head: response::Builder, media_type: &str, text: String) -> Reply {
    head.header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CONTENT_LENGTH, text.len())
        .body(Body::text(text))
}

/// The head of the reply for a file, and the bytes to send. It goes in the order of RFC 9110, section
/// 13.2.2. There is no `Last-Modified`, so the conditions on dates don't apply.
fn file(
    request: &request::Parts,
    file: &Plaintext,
    media_type: &str,
) -> (response::Builder, Range<u64>) {
    let (headers, size, etag) = (&request.headers, file.size, file.etag());
    let is_get = request.method == Method::GET;
    let about = |status| {
        start(status, FILE_POLICY)
            .header(header::ETAG, &etag)
            .header(header::ACCEPT_RANGES, "bytes")
    };
    if any_tag(headers, header::IF_MATCH, |tag| tag == etag) == Some(false) {
        return (about(StatusCode::PRECONDITION_FAILED), 0..0);
    }
    let weak_match = |tag: &str| tag.strip_prefix("W/").unwrap_or(tag) == etag;
    if any_tag(headers, header::IF_NONE_MATCH, weak_match) == Some(true) {
        return (about(StatusCode::NOT_MODIFIED), 0..0);
    }

    let is_current = headers.get(header::IF_RANGE).is_none_or(|tag| *tag == etag);
    let field = headers.get(header::RANGE).and_then(|field| field.to_str().ok());
    let requested =
        field.filter(|_| is_get && is_current).map(|field| range::requested(field, size));
    let (head, range) = match requested.unwrap_or(Requested::Whole) {
        Requested::Whole => (about(StatusCode::OK), 0..size),
        Requested::Part(range) => {
            let field = format!("bytes {}-{}/{size}", range.start, range.end - 1);
            (about(StatusCode::PARTIAL_CONTENT).header(header::CONTENT_RANGE, field), range)
        }
        Requested::Unsatisfiable => {
            let head = about(StatusCode::RANGE_NOT_SATISFIABLE);
            return (head.header(header::CONTENT_RANGE, format!("bytes */{size}")), 0..0);
        }
    };
    let head = head
        .header(header::CONTENT_TYPE, media_type)
        .header(header::CONTENT_LENGTH, range.end - range.start);
    (head, if is_get { range } else { 0..0 })
}

/// The fields that every reply has.
fn start(status: StatusCode, policy: &str) -> response::Builder {
    Response::builder()
        .status(status)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CONTENT_SECURITY_POLICY, policy)
        .header(header::REFERRER_POLICY, "no-referrer")
}

/// Whether a list of entity tags has `*` or one that `matches`. `None` if there is no such field.
fn any_tag(headers: &HeaderMap, name: HeaderName, matches: impl Fn(&str) -> bool) -> Option<bool> {
    headers.contains_key(&name).then(|| {
        let fields = headers.get_all(&name).iter().filter_map(|field| field.to_str().ok());
        fields.flat_map(|list| list.split(',')).map(str::trim).any(|tag| tag == "*" || matches(tag))
    })
}
