//! Telling URLs from paths, and showing them without their credentials.

use crate::store::is_in_store;

/// A URL without its user, password, query or fragment, any of which may be a credential.
pub fn without_secrets(url: &str) -> String {
    // An object's key may have those signs in it.
    let ends: &[char] = if is_in_store(url.as_ref()) { &[] } else { &['?', '#'] };
    let url = url.split(ends).next().unwrap_or_default();
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    match host.rsplit_once(':') {
        // That is no port, but a password with a `/`, `?` or `#` in it.
        Some((_, port)) if !port.ends_with(']') && port.parse::<u16>().is_err() => {
            format!("{scheme}://...")
        }
        _ => format!("{scheme}://{host}{path}"),
    }
}

pub fn is_url(text: &str) -> bool {
    let starts =
        |scheme: &str| text.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    starts("http://") || starts("https://")
}

/// The scheme of something like `gs://bucket/name`, which is neither a path nor an HTTP URL.
pub fn other_scheme(text: &str) -> Option<&str> {
    let is_scheme =
        |scheme: &&str| scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.split_once("://").map(|(scheme, _)| scheme).filter(is_scheme).filter(|_| !is_url(text))
}
