//! File names: their order, and their form in a URL.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use unicode_normalization::UnicodeNormalization;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Sorts by path as people expect: episode 2 before episode 10, and with no regard to letter case
/// or accents.
pub(crate) fn sort_naturally<T>(items: &mut [T], path: impl Fn(&T) -> &Path) {
    items.sort_by_cached_key(|item| {
        let path = path(item);
        (path.iter().map(natural_key).collect::<Vec<_>>(), path.to_owned())
    });
}

/// Text in lower case and without accents, for sorting and filtering. `pages/script.js` has the
/// same rule.
pub(super) fn folded(text: &str) -> String {
    text.to_lowercase().nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect()
}

/// Bytes that sort as the name should. A number has its length put before its digits. The dot of
/// the extension comes before anything else, so that `Rocky.mp4` is ahead of `Rocky 2.mp4`.
fn natural_key(name: &OsStr) -> Vec<u8> {
    let mut name = folded(&name.to_string_lossy()).into_bytes();
    if let Some(dot) = name.iter().rposition(|&byte| byte == b'.') {
        name[dot] = 0;
    }
    let mut key = Vec::new();
    for mut run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            run = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.push(b'0');
            key.extend(run.len().to_be_bytes());
        }
        key.extend(run);
    }
    key
}

/// A name, with a mark in place of any character that could end a line.
pub(super) fn printable(name: &OsStr) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    name.to_string_lossy().replace(is_unprintable, "\u{fffd}")
}

/// One name as a part of a URL. The result means nothing to HTML or to a playlist either.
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

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_people_count() {
        let sorted = [
            "2 Fast.mp4",
            "Ängste",
            "Éa",
            "e\u{301}b",
            "Ep 01.mkv",
            "ep 1.mkv",
            "ep 1.5.mkv",
            "EP 2.mkv",
            "ep 10.mkv",
            "ep 99999999999999999999999.mkv",
            "Rocky.mp4",
            "Rocky 2.mp4",
            "Season 2/ep 10.mkv",
            "Season 10/ep 1.mkv",
            "Zebra",
        ];
        let mut names = sorted;
        names.reverse();
        sort_naturally(&mut names, |name| Path::new(name));
        assert_eq!(names, sorted);
    }

    #[test]
    fn only_plain_names_make_a_path() {
        assert_eq!(decode_path("a%20b/c%3F/"), Some("a b/c?".into()));
        assert_eq!(decode_path(""), Some("".into()));
        for path in ["..", "a/%2e%2E/b", "./a", "/a", "a//b", "a%2Fb", "a%2F", "%2F", "a%00"] {
            assert_eq!(decode_path(path), None, "{path}");
        }
    }
}
