//! The parts of a served URL: `/TOKEN/PATH?QUERY`.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::crypto::random;
use crate::{Error, Result};

/// Turns a file's URL into that of its page.
pub(crate) const PAGE_QUERY: &str = "?view";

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

/// What follows the `?`. Whatever isn't understood is ignored.
#[derive(Default)]
pub(super) struct Query {
    /// `view`: a file's page rather than its bytes.
    pub wants_page: bool,
    /// `subtitles=NAME`: one of a video's subtitles, as WebVTT.
    pub subtitles: Option<OsString>,
    /// `filter=WORDS`
    pub filter: String,
    /// `sort=KEY` or `sort=-KEY`
    pub order: Order,
}

impl Query {
    /// `form_urlencoded` would spoil a subtitle's name that isn't UTF-8, so this splits the fields.
    pub(super) fn parse(text: &str) -> Self {
        let mut query = Self::default();
        for field in text.split('&') {
            match field.split_once('=').unwrap_or((field, "")) {
                ("view", _) => query.wants_page = true,
                ("subtitles", name) => query.subtitles = decode_path(name).map(Into::into),
                ("filter", words) => {
                    let words = words.replace('+', " ");
                    query.filter = percent_decode_str(&words).decode_utf8_lossy().into();
                }
                ("sort", order) => query.order = Order::parse(order).unwrap_or_default(),
                _ => {}
            }
        }
        query
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SortKey {
    #[default]
    Name,
    Date,
    Size,
}

impl SortKey {
    pub(super) const ALL: [Self; 3] = [Self::Name, Self::Date, Self::Size];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Date => "date",
            Self::Size => "size",
        }
    }
}

/// The order of a folder's entries. It displays as the value for `sort`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Order {
    pub key: SortKey,
    pub is_descending: bool,
}

impl Order {
    fn parse(text: &str) -> Option<Self> {
        let name = text.strip_prefix('-').unwrap_or(text);
        let key = SortKey::ALL.into_iter().find(|key| key.name() == name)?;
        Some(Self { key, is_descending: name != text })
    }

    /// The query for a folder's page in this order. The default order needs none.
    pub(super) fn folder_query(self) -> String {
        if self == Self::default() { String::new() } else { format!("?sort={self}") }
    }

    /// The query for a file's page, whose previous and next follow this order.
    pub(super) fn file_query(self) -> String {
        if self == Self::default() {
            PAGE_QUERY.into()
        } else {
            format!("{PAGE_QUERY}&sort={self}")
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_descending { "-" } else { "" };
        write!(f, "{sign}{}", self.key.name())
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
