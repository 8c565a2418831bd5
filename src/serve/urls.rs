//! A served URL up to its query: `ADDRESS/TOKEN/PATH`.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use url::Url;

use crate::crypto::random;
use crate::{Error, Result};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The secret that starts a URL's path. Whoever knows it can read what lies under it.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    /// A token of 128 random bits.
    pub(crate) fn generate() -> Result<Self> {
        let bits = u128::from_be_bytes(random()?);
        Ok(Self(format!("{bits:032x}")))
    }

    /// The token as it appears in a URL.
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// `TOKEN` for number 1, and then `TOKEN-2`, `TOKEN-3` and so on.
    pub(crate) fn numbered(&self, number: u64) -> Self {
        if number == 1 { self.clone() } else { Self(format!("{}-{number}", self.0)) }
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(16..=256).contains(&text.len()) || !text.bytes().all(is_allowed) {
            return Err(Error::Invalid("a token is 16 to 256 letters, digits, '-' and '_'"));
        }
        Ok(Self(text.into()))
    }
}

/// One name as a part of a URL. The result has no character that is special in a playlist.
pub(super) fn encode(name: &OsStr) -> String {
    percent_encode(name.as_encoded_bytes(), ESCAPED).to_string()
}

pub(super) fn encode_path(path: &Path) -> String {
    path.iter().map(encode).collect::<Vec<_>>().join("/")
}

/// The relative path that a part of a URL spells. `None` unless every step is a plain name, so
/// that no `..`, root, drive or hidden separator can lead out of a tree.
pub(super) fn decode_path(encoded: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for step in encoded.split_terminator('/') {
        let bytes: Vec<u8> = percent_decode_str(step).collect();
        #[cfg(unix)]
        let name = <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&bytes);
        #[cfg(not(unix))]
        let name = OsStr::new(str::from_utf8(&bytes).ok()?);
        if bytes.contains(&0) || !Path::new(name).components().eq([Component::Normal(name)]) {
            return None;
        }
        path.push(name);
    }
    Some(path)
}

/// The address by which clients reach the server, when that isn't the one that it listens on.
pub(crate) struct PublicUrl {
    /// Such as `https://example.com:8443`.
    pub(super) origin: String,
    pub(super) host: String,
    /// What comes before the token, such as `/films`. It may be empty.
    pub(super) prefix: String,
}

impl FromStr for PublicUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const INVALID: Error =
            Error::Invalid("it must be like https://example.com/films, with no user or query");
        let url = Url::parse(text).map_err(|_| INVALID)?;
        // These need no escaping in a page, a playlist or a header.
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~%:/[]".contains(&byte);
        let is_plain = url.as_str().bytes().all(is_allowed) && !url.path().contains("//");
        if !matches!(url.scheme(), "http" | "https") || !is_plain {
            return Err(INVALID);
        }
        Ok(Self {
            origin: url.origin().ascii_serialization(),
            host: url.host_str().ok_or(INVALID)?.into(),
            prefix: url.path().trim_end_matches('/').into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_names_make_a_path() {
        assert_eq!(decode_path("a%20b/c%3F/"), Some("a b/c?".into()));
        assert_eq!(decode_path(""), Some("".into()));
        for path in ["..", "a/%2e%2E/b", "./a", "/a", "a//b", "a%2Fb", "a%2F", "%2F", "a%00"] {
            assert_eq!(decode_path(path), None, "{path}");
        }
    }
}
