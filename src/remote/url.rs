//! A URL as people paste it and as servers redirect to it.
//!
//! The `url` crate checks URLs and resolves redirects. But it also tidies a path and escapes more of
//! a query, which would break a presigned URL's signature. So those are sent as they were written.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use ureq::http::Uri;
use url::Position;

/// What turns up in URLs, though it may not be sent as it is.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// An `http` or `https` URL.
#[derive(Clone)]
pub(super) struct Url {
    parsed: url::Url,
    /// What to ask for. It holds no credentials.
    pub uri: Uri,
    /// The value for an `Authorization` field.
    pub authorization: Option<String>,
}

impl Url {
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let text = percent_encode(text, ESCAPED).to_string();
        let as_written: Uri = text.parse().ok()?;
        Self::new(text.parse().ok()?, as_written.path(), as_written.query())
    }

    /// Where a `Location` field leads from here. Credentials go along only to the same scheme, host
    /// and port.
    pub(super) fn join(&self, location: &[u8]) -> Option<Self> {
        let text = percent_encode(location, ESCAPED).to_string();
        let mut next = if url::Url::parse(&text).is_ok() {
            Self::parse(location)?
        } else if text.starts_with("//") {
            Self::parse(format!("{}:{text}", self.parsed.scheme()).as_bytes())?
        } else {
            let joined = self.parsed.join(&text).ok()?;
            let without_fragment = text.split('#').next()?;
            let query = without_fragment.split_once('?').map(|(_, query)| query);
            Self::new(joined.clone(), joined.path(), query)?
        };
        if next.authorization.is_none() && next.parsed.origin() == self.parsed.origin() {
            next.authorization.clone_from(&self.authorization);
        }
        Some(next)
    }

    fn new(parsed: url::Url, path: &str, query: Option<&str>) -> Option<Self> {
        if !matches!(parsed.scheme(), "http" | "https") {
            return None;
        }
        let uri = Uri::builder()
            .scheme(parsed.scheme())
            .authority(&parsed[Position::BeforeHost..Position::AfterPort])
            .path_and_query(query.map_or(path.into(), |query| format!("{path}?{query}")))
            .build()
            .ok()?;
        Some(Self { authorization: basic_authorization(&parsed), parsed, uri })
    }

    /// The name in lower case, or the address without the brackets of IPv6.
    pub(super) fn host(&self) -> &str {
        self.uri.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(super) fn is_https(&self) -> bool {
        self.parsed.scheme() == "https"
    }
}

/// `headers::Authorization` takes only UTF-8, and a password may be any bytes.
fn basic_authorization(url: &url::Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let credentials = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let decoded: Vec<u8> = percent_decode_str(&credentials).collect();
    Some(format!("Basic {}", BASE64_STANDARD.encode(decoded)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn a_location_is_resolved_against_its_base() {
        let base = url("http://host/a/b/c?q");
        for (location, expected) in [
            ("https://other:8/x", "https://other:8/x"),
            ("HTTP://other", "http://other/"),
            ("//other/x", "http://other/x"),
            ("/f?name=my film [1].mp4", "http://host/f?name=my%20film%20[1].mp4"),
            ("d/é", "http://host/a/b/d/%C3%A9"),
            ("./d:e#part", "http://host/a/b/d:e"),
            ("../../../d?../x", "http://host/d?../x"),
            ("..", "http://host/a/"),
            ("?next=http://x/y", "http://host/a/b/c?next=http://x/y"),
        ] {
            assert_eq!(base.join(location.as_bytes()).unwrap().uri.to_string(), expected);
        }
        for location in ["file:///etc/passwd", "ftp://host/x", "http://host:port/", "http://"] {
            assert!(base.join(location.as_bytes()).is_none(), "{location}");
        }
    }

    #[test]
    fn a_signed_path_and_query_are_sent_as_they_were_written() {
        let signed = "https://host/a/../%2e/{b}^\\c//d?name=it's&sig=a%2Fb+c";
        assert_eq!(url(signed).uri.to_string(), signed);
        for location in [signed, &signed["https:".len()..]] {
            let next = url("https://other/").join(location.as_bytes()).unwrap();
            assert_eq!(next.uri.to_string(), signed);
        }
        assert_eq!(url(signed).join(b"/e?it's#f").unwrap().uri.to_string(), "https://host/e?it's");
    }

    #[test]
    fn credentials_stay_with_their_origin() {
        let base = url("https://me:pw@host/a");
        for (location, is_sent) in [
            ("/b", true),
            ("https://HOST:443/b", true),
            ("https://host:444/b", false),
            ("http://host/b", false),
            ("http://host:443/b", false),
            ("//sub.host/b", false),
        ] {
            let next = base.join(location.as_bytes()).unwrap();
            assert_eq!(next.authorization.is_some(), is_sent, "{location}");
        }
    }
}
