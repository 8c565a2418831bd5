//! File names: their order, and how they are shown.

use std::ffi::OsStr;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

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
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}');
    text.to_lowercase().nfkd().filter(|&c| !is_accent(c)).collect()
}

/// Bytes that sort as the name should. A number has its length put before its digits. The dot of
/// the extension comes before anything else, so that `Rocky.mp4` is ahead of `Rocky 2.mp4`.
fn natural_key(name: &OsStr) -> Vec<u8> {
    let mut name = folded(&name.to_string_lossy()).into_bytes();
    if let Some(dot) = name.iter().rposition(|&byte| byte == b'.') {
        name[dot] = 0;
    }
    let mut key = Vec::new();
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            let digits = &run[leading_zeros..];
            key.push(b'0');
            key.extend(digits.len().to_be_bytes());
            key.extend(digits);
        } else {
            key.extend(run);
        }
    }
    key
}

/// A name, with a mark in place of any character that could end a line.
pub(super) fn printable(name: &OsStr) -> String {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    name.to_string_lossy().replace(is_unprintable, "\u{fffd}")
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
}
