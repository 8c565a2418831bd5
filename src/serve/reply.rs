//! From a request to its reply, by the rules of HTTP.

use std::net::IpAddr;
use std::ops::{Bound, Range};
use std::sync::Arc;

use headers::{
    AcceptRanges, ContentLength, ContentRange, ETag, HeaderMapExt, IfMatch, IfNoneMatch, IfRange,
};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::http::request::Parts as Request;
use hyper::http::uri::Authority;
use hyper::{Method, Response, StatusCode};
use tokio::task::spawn_blocking;

use super::body::{BlockReader, Blocks, Body};
use super::media::media_type;
use super::pages::{self, Visit};
use super::query::Query;
use super::routes::{self, Resource};
use super::site::{Place, Site};
use super::source::OpenFile;
use super::urls::encode_path;
use crate::Error;

/// No scripts, forms or outside loads, whatever the plaintext is. Without `allow-same-origin`, a
/// browser's own video page isn't allowed to fetch its video.
const FILE_POLICY: &str = "sandbox allow-same-origin; default-src 'none'; media-src 'self'; \
                           img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// Safari's viewer is a plug-in, which the policy above would block. No viewer gives a PDF the
/// server's origin, and with `nosniff` no browser takes one for a web page.
const PDF_POLICY: &str = "frame-ancestors 'none'";

pub(super) type Reply = Response<Body>;

/// A request that has the right `Host` and token.
pub(super) struct Admitted {
    request: Request,
    /// The scheme, host and port by which the client knows this server.
    origin: String,
    place: Place,
}

/// Lets in a request that came in on `local`, or gives the status that turns it away.
pub(super) fn admit(site: &Site, request: Request, local: IpAddr) -> Result<Admitted, StatusCode> {
    let host = own_host(site, &request, local).ok_or(StatusCode::FORBIDDEN)?;
    let place = site.locate(request.uri.path()).ok_or(StatusCode::NOT_FOUND)?;
    Ok(Admitted { request, origin: site.origin(&host), place })
}

/// The request's host and port, if they mean this server. Any port does, since a tunnel changes it.
fn own_host(site: &Site, request: &Request, local: IpAddr) -> Option<String> {
    let is_own = |authority: &Authority| is_own_host(site, authority.host(), local);
    let mut fields = request.headers.get_all(header::HOST).iter();
    let host = Authority::try_from(fields.next()?.as_bytes()).ok()?;
    let has_two_hosts = fields.next().is_some();
    let is_for_another = request.uri.authority().is_some_and(|target| !is_own(target));
    if has_two_hosts || is_for_another || !is_own(&host) {
        return None;
    }
    Some(format!("{}:{}", host.host(), host.port_u16().unwrap_or(80)))
}

/// A web page can point a name of its own at this machine, so the only names accepted are
/// `localhost` and the one that the user has given.
fn is_own_host(site: &Site, host: &str, local: IpAddr) -> bool {
    if site.public_url.as_ref().is_some_and(|url| url.host.eq_ignore_ascii_case(host)) {
        return true;
    }
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address.to_canonical() == local.to_canonical(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}

/// The reply to a request that wasn't admitted.
pub(super) fn refusal(status: StatusCode) -> Reply {
    if status == StatusCode::NOT_FOUND {
        page(status, pages::unknown_address())
    } else {
        empty(status)
    }
}

pub(super) async fn answer(admitted: Admitted, site: Arc<Site>, blocks: Arc<Blocks>) -> Reply {
    let Admitted { request, origin, place } = admitted;
    if request.method != Method::GET && request.method != Method::HEAD {
        let mut reply = empty(StatusCode::METHOD_NOT_ALLOWED);
        reply.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return reply;
    }
    let accepted = request.headers.get(header::ACCEPT).and_then(|field| field.to_str().ok());
    let visit = Visit {
        site,
        place,
        query: Query::parse(request.uri.query().unwrap_or_default()),
        is_browser: accepted.is_some_and(|types| types.contains("text/html")),
    };
    let exchange = Exchange { request, origin, visit, blocks };
    // All of it is done in one trip to another thread, which costs as much as a small file does. If
    // it panics, only this request fails.
    let reply = spawn_blocking(move || exchange.reply()).await;
    reply.unwrap_or_else(|_| empty(StatusCode::INTERNAL_SERVER_ERROR))
}

/// All that goes into one reply. Its methods may block.
struct Exchange {
    request: Request,
    origin: String,
    visit: Visit,
    blocks: Arc<Blocks>,
}

/// What a file whose first block can't be read gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnBadStart {
    Error,
    /// The usual head, and then nothing.
    CutOff,
}

impl Exchange {
    fn reply(&self) -> Reply {
        let Visit { site, place, query, .. } = &self.visit;
        let mut download = query.download.map(|_| site.downloads.start(place));
        // A seek is not kept waiting for this.
        if !self.request.headers.contains_key(header::RANGE) {
            site.look_for_change(place);
        }
        let failure = match self.fresh_reply() {
            Ok(mut reply) => {
                reply.body_mut().download = download;
                return reply;
            }
            Err(failure) => failure,
        };
        if let Some(download) = &mut download {
            download.fail(&failure);
        }
        let status = match failure {
            Error::NotFound => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        page(status, pages::error(&self.visit, &failure))
    }

    /// Tries a second time if the first may have failed on something that has been replaced.
    fn fresh_reply(&self) -> Result<Reply, Error> {
        let Visit { site, place, is_browser, .. } = &self.visit;
        if site.changes_unseen(place) {
            match self.try_reply(OnBadStart::Error) {
                Err(Error::Caller { .. } | Error::Changed) => {}
                outcome => return outcome,
            }
        }
        // Plain `curl -o` would save an error's page as the file and succeed.
        self.try_reply(if *is_browser { OnBadStart::Error } else { OnBadStart::CutOff })
    }

    fn try_reply(&self, on_bad_start: OnBadStart) -> Result<Reply, Error> {
        Ok(match routes::resolve(&self.visit, &self.origin)? {
            Resource::File(open) => self.file(&open, on_bad_start)?,
            Resource::Page(html) => page(StatusCode::OK, html),
            Resource::Subtitles(cues) => text(StatusCode::OK, "text/vtt; charset=utf-8", cues),
            Resource::Playlist(lines) => playlist(lines),
            Resource::Outcome(Some(cause)) => {
                text(StatusCode::OK, "text/plain; charset=utf-8", cause)
            }
            Resource::Outcome(None) => empty(StatusCode::NO_CONTENT),
            Resource::FolderWithoutSlash => self.redirect_to_folder(),
        })
    }

    fn file(&self, open: &OpenFile, on_bad_start: OnBadStart) -> Result<Reply, Error> {
        let Visit { site, place, query, .. } = &self.visit;
        let (mut reply, range) = file_head(&self.request, open, media_type(&place.path));
        let mut reader = BlockReader::new(site.clone(), self.blocks.clone(), place.clone(), open);
        reader.known_losses = query.download;
        let mut body = Body::file(reader, range);
        match on_bad_start {
            OnBadStart::Error => body.read_first_block()?,
            // The body meets any failure again, once the head has been sent.
            OnBadStart::CutOff if body.has_small_blocks() => _ = body.read_first_block(),
            OnBadStart::CutOff => {}
        }
        *reply.body_mut() = body;
        Ok(reply)
    }

    /// The links on a folder's page are relative, so they work only after a slash.
    fn redirect_to_folder(&self) -> Reply {
        let Visit { site, place, query, .. } = &self.visit;
        let mut url = site.top_url(place, place.version);
        if !place.path.as_os_str().is_empty() {
            url += &format!("{}/", encode_path(&place.path));
        }
        // An archive has been opened from the page of the folder that it is in.
        if query.wants_page {
            url += &query.folder.of_child().for_folder();
        }
        let location = HeaderValue::try_from(url).expect("all its parts are escaped");
        let mut reply = empty(StatusCode::FOUND);
        reply.headers_mut().insert(header::LOCATION, location);
        reply
    }
}

/// A reply with no body, and the fields that every reply has.
fn empty(status: StatusCode) -> Reply {
    let mut reply = Response::new(Body::default());
    *reply.status_mut() = status;
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, FILE_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
    ] {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}

/// A reply that the server wrote itself. hyper leaves the body out if the method is HEAD.
fn text(status: StatusCode, media_type: &'static str, text: String) -> Reply {
    let mut reply = empty(status);
    reply.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    reply.headers_mut().typed_insert(ContentLength(text.len() as u64));
    *reply.body_mut() = Body::text(text);
    reply
}

fn page(status: StatusCode, html: String) -> Reply {
    let mut reply = text(status, "text/html; charset=utf-8", html);
    let fields = reply.headers_mut();
    fields.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(&pages::POLICY));
    fields.insert(header::VARY, HeaderValue::from_static("Accept"));
    reply
}

fn playlist(lines: String) -> Reply {
    let mut reply = text(StatusCode::OK, "audio/x-mpegurl; charset=utf-8", lines);
    let fields = reply.headers_mut();
    // Otherwise a browser takes it for a live stream and fails, and starts no player.
    fields.insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    // The policy for files allows no downloads.
    fields.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(&pages::POLICY));
    reply
}

/// The reply for a file, without its body, and the bytes to send in that.
fn file_head(request: &Request, open: &OpenFile, media_type: &'static str) -> (Reply, Range<u64>) {
    let size = open.size();
    let etag = entity_tag(open);
    let (status, range) = choose_bytes(request, &etag, size);
    let mut reply = empty(status);
    let fields = reply.headers_mut();
    fields.typed_insert(etag);
    fields.typed_insert(AcceptRanges::bytes());
    if media_type == "application/pdf" {
        fields.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(PDF_POLICY));
    }
    if status == StatusCode::PARTIAL_CONTENT {
        fields.typed_insert(ContentRange::bytes(range.clone(), size).expect("it isn't empty"));
    } else if status == StatusCode::RANGE_NOT_SATISFIABLE {
        fields.typed_insert(ContentRange::unsatisfied_bytes(size));
    }
    if status.is_success() {
        fields.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
        fields.typed_insert(ContentLength(range.end - range.start));
    }
    (reply, if request.method == Method::GET { range } else { 0..0 })
}

/// No two encrypted files share a salt, and a file's plaintext never changes. But under `--salvage`
/// it may grow.
fn entity_tag(open: &OpenFile) -> ETag {
    let (halves, _) = open.file.salt.as_chunks();
    let salt = u128::from_be_bytes(halves[0]);
    format!("\"{salt:032x}-{:x}\"", open.size()).parse().expect("it is hex in quotes")
}

/// Applies a request's conditions and range to a file, in the order of RFC 9110, section 13.2.2.
/// Replies have no `Last-Modified`, so the conditions on dates don't apply.
fn choose_bytes(request: &Request, etag: &ETag, size: u64) -> (StatusCode, Range<u64>) {
    let fields = &request.headers;
    if fields.typed_get::<IfMatch>().is_some_and(|tags| !tags.precondition_passes(etag)) {
        return (StatusCode::PRECONDITION_FAILED, 0..0);
    }
    if fields.typed_get::<IfNoneMatch>().is_some_and(|tags| !tags.precondition_passes(etag)) {
        return (StatusCode::NOT_MODIFIED, 0..0);
    }
    let has_changed = match fields.typed_try_get::<IfRange>() {
        Ok(None) => false,
        Ok(Some(condition)) => condition.is_modified(Some(etag), None),
        Err(_) => true,
    };
    if request.method != Method::GET || has_changed {
        return (StatusCode::OK, 0..size);
    }
    match requested_range(fields, size) {
        None => (StatusCode::OK, 0..size),
        Some(range) if range.is_empty() => (StatusCode::RANGE_NOT_SATISFIABLE, 0..0),
        Some(range) => (StatusCode::PARTIAL_CONTENT, range),
    }
}

/// The bytes of a file that the `Range` field asks for, which are none if it starts past the end.
/// `None` if there is no such field, or it is to be ignored: it is malformed or lists several ranges.
fn requested_range(fields: &HeaderMap, size: u64) -> Option<Range<u64>> {
    let field = fields.typed_get::<headers::Range>()?;
    if field.satisfiable_ranges(u64::MAX).count() != 1 {
        return None;
    }
    match field.satisfiable_ranges(size).next() {
        Some((Bound::Included(first), Bound::Unbounded)) => Some(first..size),
        Some((Bound::Included(first), Bound::Included(last))) if first <= last => {
            Some(first..size.min(last.saturating_add(1)))
        }
        // `headers` drops a suffix that is longer than the file, which means all of it. But no
        // `Content-Range` can express all of an empty file.
        None if size > 0 => Some(0..size),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_follow_the_rfc() {
        const UNSATISFIABLE: Option<Range<u64>> = Some(0..0);
        for (field, size, expected) in [
            ("bytes=0-0", 100, Some(0..1)),
            ("bytes=10-", 100, Some(10..100)),
            ("bytes=90-18446744073709551615", 100, Some(90..100)),
            ("bytes=-10", 100, Some(90..100)),
            ("bytes=-1000", 100, Some(0..100)),
            ("bytes=, 5-6 ,", 100, Some(5..7)),
            ("bytes=100-", 100, UNSATISFIABLE),
            ("bytes=18446744073709551615-", 100, UNSATISFIABLE),
            ("bytes=-0", 100, UNSATISFIABLE),
            ("bytes=0-", 0, UNSATISFIABLE),
            ("bytes=90-99999999999999999999999", 100, None),
            ("bytes=-5", 0, None),
            ("bytes=5-4", 100, None),
            ("bytes=-", 100, None),
            ("bytes=0-1,5-6", 100, None),
            ("items=0-1", 100, None),
        ] {
            let fields = HeaderMap::from_iter([(header::RANGE, HeaderValue::from_static(field))]);
            let range = requested_range(&fields, size);
            let range = range.map(|range| if range.is_empty() { 0..0 } else { range });
            assert_eq!(range, expected, "{field}");
        }
    }
}
