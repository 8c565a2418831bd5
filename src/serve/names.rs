//! The order of file names.

use std::ffi::OsStr;
use std::path::Path;

use crate::name::searchable;

/// Sorts by path as people expect: episode 2 before episode 10, and with no regard to letter case
/// or accents.
pub(crate) fn sort_naturally<T>(items: &mut [T], path: impl Fn(&T) -> &Path) {
    items.sort_by_cached_key(|item| {
        let path = path(item);
        (path.iter().map(natural_key).collect::<Vec<_>>(), path.to_owned())
    });
}

/// Bytes that sort as the name should. A number has its length put before its digits. The dot of
/// the extension comes before anything else, so that `Rocky.mp4` is ahead of `Rocky 2.mp4`.
fn natural_key(name: &OsStr) -> Vec<u8> {
    let mut name = searchable(&name.to_string_lossy()).into_bytes();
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
