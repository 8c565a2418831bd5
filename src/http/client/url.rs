//! A URL as people paste it and as servers redirect to it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use ureq::http::Uri;

/// What turns up in URLs, though it may not be sent as it is.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// An `http` or `https` URL.
#[derive(Clone)]
pub(super) struct Url {
    /// It holds no credentials.
    pub uri: Uri,
    /// The value for an `Authorization` field.
    pub authorization: Option<String>,
}

impl Url {
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let uri: Uri = percent_encode(text, ESCAPED).to_string().parse().ok()?;
        let scheme = uri.scheme_str().filter(|&scheme| scheme == "http" || scheme == "https")?;
        let authority = uri.authority()?.as_str();
        let (credentials, address) = match authority.rsplit_once('@') {
            Some((credentials, address)) => (Some(credentials), address),
            None => (None, authority),
        };
        // The parser lets through a port that isn't a number.
        if uri.port().is_none() && Some(address) != uri.host() {
            return None;
        }
        let path = uri.path_and_query()?.clone();
        let uri = Uri::builder().scheme(scheme).authority(address).path_and_query(path);
        Some(Self { uri: uri.build().ok()?, authorization: credentials.map(basic_authorization) })
    }

    /// Where a `Location` field leads from here: RFC 3986, section 5.2. Credentials go along only
    /// to the same scheme, host and port.
    pub(super) fn join(&self, location: &[u8]) -> Option<Self> {
        let location = percent_encode(location, ESCAPED).to_string();
        let (scheme, address) = (self.uri.scheme()?, self.uri.authority()?);
        let (path, rest) = location.split_at(location.find(['?', '#']).unwrap_or(location.len()));
        let absolute = match path.split('/').next() {
            Some(first) if first.contains(':') => location.clone(),
            _ if path.starts_with("//") => format!("{scheme}:{location}"),
            _ => format!("{scheme}://{address}{}{rest}", merge(self.uri.path(), path)),
        };
        let mut next = Self::parse(absolute.as_bytes())?;
        if next.authorization.is_none() && next.origin() == self.origin() {
            next.authorization.clone_from(&self.authorization);
        }
        Some(next)
    }

    /// The name or address, without the brackets of IPv6.
    pub(super) fn host(&self) -> &str {
        self.uri.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(super) fn is_https(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    fn origin(&self) -> (bool, String, u16) {
        let port = self.uri.port_u16().unwrap_or(if self.is_https() { 443 } else { 80 });
        (self.is_https(), self.host().to_ascii_lowercase(), port)
    }
}

fn basic_authorization(credentials: &str) -> String {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let decoded: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    format!("Basic {}", BASE64_STANDARD.encode(decoded))
}

/// The path that `reference` names when it is seen from `base`, with no `.` or `..` left in it.
fn merge(base: &str, reference: &str) -> String {
    let path = match reference.chars().next() {
        None => return base.into(),
        Some('/') => reference.into(),
        Some(_) => format!("{}/{reference}", base.rsplit_once('/').unwrap_or_default().0),
    };
    let mut segments = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        segments.push("");
    }
    format!("/{}", segments.join("/"))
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
