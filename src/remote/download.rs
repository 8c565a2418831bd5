//! One reply, and the checks on it.
//!
//! A wrong byte that got past these would fail its tag later, but then a good file would be called
//! damaged for what its server did.

use std::io::Read;
use std::ops::Range;

use headers::{ContentRange, HeaderMapExt};
use ureq::http::{HeaderMap, HeaderName, Response, StatusCode, header};
use ureq::{Body, BodyReader};

use super::retry::RequestError;

/// The content codings that change bytes. Any other word in that field is a label that someone
/// gave an object when they stored it, such as `aws-chunked`, `utf-8` or `binary`.
const CODINGS: [&str; 8] =
    ["gzip", "x-gzip", "deflate", "compress", "x-compress", "br", "zstd", "aes128gcm"];

/// What tells one state of a remote file from the next.
#[derive(Clone, Default)]
pub(super) struct FileVersion {
    pub size: Option<u64>,
    /// Without the mark of a weak tag, which a cache may add to some replies and not to others.
    etag: Option<String>,
    modified: Option<String>,
}

impl FileVersion {
    pub(super) fn empty() -> Self {
        Self { size: Some(0), ..Self::default() }
    }

    /// Whether the two disagree in something that both state. The date counts only where there are
    /// no tags, since mirrors of one file may each have their own.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        if differ(&self.size, &other.size) {
            return true;
        }
        if self.etag.is_some() && other.etag.is_some() {
            return self.etag != other.etag;
        }
        differ(&self.modified, &other.modified)
    }
}

/// What a server says to a request for some bytes.
pub(super) enum RangeReply {
    Bytes(Download),
    /// It won't send that range, of a file that has this size if it says.
    Unsatisfiable(Option<u64>),
}

impl RangeReply {
    /// Checks the reply to a request for bytes that start at `offset`.
    pub(super) fn new(reply: Response<Body>, offset: u64) -> Result<Self, RequestError> {
        let (reply, body) = reply.into_parts();
        if reply.status == StatusCode::RANGE_NOT_SATISFIABLE {
            let stated = reply.headers.typed_get::<ContentRange>();
            return Ok(Self::Unsatisfiable(stated.and_then(|stated| stated.bytes_len())));
        }
        if is_compressed(&reply.headers) {
            return Err(RequestError::permanent(
                "the server compressed its reply, though asked not to",
            ));
        }

        let length = body.content_length();
        let is_ok = reply.status == StatusCode::OK;
        let mut part = stated_part(&reply.headers);
        // Some servers send a part under status 200, and some put a `Content-Range` on the whole
        // file. The length tells which.
        if is_ok && let Some(length) = length {
            part.take_if(|(bytes, size)| *size == Some(length) && *bytes != (0..length));
        }
        let is_partial = part.is_some();
        if !is_partial && !is_ok {
            return Err(RequestError::permanent("the server sent a part, and didn't say which"));
        }
        let (left, size) = part.unwrap_or((0..length.unwrap_or(u64::MAX), length));
        if is_partial && !left.contains(&offset) {
            return Err(RequestError::permanent("the server sent a range that wasn't asked for"));
        }
        if length.is_some_and(|length| length > left.end - left.start) {
            return Err(RequestError::permanent(
                "the server's reply is longer than its Content-Range",
            ));
        }
        let etag = field(&reply.headers, header::ETAG);
        let version = FileVersion {
            size,
            etag: etag.map(|tag| tag.trim_start_matches("W/").into()),
            modified: field(&reply.headers, header::LAST_MODIFIED).map(Into::into),
        };
        Ok(Self::Bytes(Download { body: Box::new(body.into_reader()), left, is_partial, version }))
    }
}

/// A reply's body, part of the way through.
pub(super) struct Download {
    body: Box<BodyReader<'static>>,
    /// The bytes of the file that are still to come. It ends at `u64::MAX` if nobody knows where.
    pub left: Range<u64>,
    /// Whether the server honoured the range. If not, this is the whole file.
    pub is_partial: bool,
    pub version: FileVersion,
}

impl Download {
    /// Reads some of what is left into a buffer that isn't empty. It returns 0 only at the end of
    /// a whole file that came without a length.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, RequestError> {
        let len = (self.left.end - self.left.start).min(buffer.len() as u64) as usize;
        let len = self.body.read(&mut buffer[..len]).map_err(ureq::Error::from)?;
        if len == 0 && (self.is_partial || self.version.size.is_some()) {
            return Err(RequestError::temporary("the server's reply ended early"));
        }
        self.left.start += len as u64;
        Ok(len)
    }

    /// Throws away what comes before `offset`, and returns whether the file reaches that far.
    pub(super) fn skip_to(&mut self, offset: u64) -> Result<bool, RequestError> {
        let mut skipped = Vec::new();
        while self.left.start < offset {
            skipped.resize((offset - self.left.start).min(64 * 1024) as usize, 0);
            if self.read(&mut skipped)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn field(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// The bytes that a valid `Content-Range` names, and the size of the whole file if it states that.
fn stated_part(headers: &HeaderMap) -> Option<(Range<u64>, Option<u64>)> {
    let stated: ContentRange = headers.typed_get()?;
    let (first, last) = stated.bytes_range()?;
    let end = last.checked_add(1)?;
    if stated.bytes_len().is_some_and(|size| end > size) {
        return None;
    }
    Some((first..end, stated.bytes_len()))
}

fn is_compressed(headers: &HeaderMap) -> bool {
    headers
        .get_all(header::CONTENT_ENCODING)
        .iter()
        .filter_map(|list| list.to_str().ok())
        .flat_map(|list| list.split(','))
        .any(|coding| CODINGS.iter().any(|known| coding.trim().eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_content_range_must_lie_within_its_size() {
        for (field, expected) in [
            ("bytes 5-9/10", Some((5..10, Some(10)))),
            ("bytes 0-1/*", Some((0..2, None))),
            ("bytes */10", None),
            ("bytes 5-10/10", None),
            ("bytes 6-5/10", None),
            ("bytes 0-18446744073709551615/*", None),
            ("bytes 5/10", None),
            ("items 0-1/2", None),
        ] {
            let headers = HeaderMap::from_iter([(header::CONTENT_RANGE, field.parse().unwrap())]);
            assert_eq!(stated_part(&headers), expected, "{field}");
        }
    }
}
