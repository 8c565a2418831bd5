//! Comparing and showing names, which may hold any bytes.
//!
//! One name has several spellings: `é` is one character on Linux and often two on macOS, and many
//! disks ignore letter case. Each function here drops more such differences than the one before.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Text in which each accent is one character with its letter.
pub fn composed_text(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// The same for any bytes. Those that aren't UTF-8 stay as they are.
pub fn composed(name: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        bytes.extend(composed_text(chunk.valid()).as_bytes());
        bytes.extend(chunk.invalid());
    }
    bytes
}

/// The same for each name in a path that is Unicode.
pub fn composed_path(path: &Path) -> PathBuf {
    let mut composed = PathBuf::new();
    for name in path {
        match name.to_str() {
            Some(text) => composed.push(&*composed_text(text)),
            None => composed.push(name),
        }
    }
    composed
}

/// A name with its accents composed, and without regard to letter case.
pub fn caseless(name: &OsStr) -> String {
    // Upper case has no letter whose form depends on its place in a word, as `ς` does.
    composed_text(&name.to_string_lossy().to_uppercase()).into_owned()
}

/// A path without any difference that some disk ignores. Besides case and accents' encodings, those
/// are the dots and spaces that FAT and Windows cut from the end of a name.
pub fn folded(path: &Path) -> Vec<String> {
    path.iter().map(|name| caseless(name).trim_end_matches(['.', ' ']).to_owned()).collect()
}

/// Text in lower case and with no accents, for sorting and searching. The script of the server's
/// pages has the same rule.
pub fn searchable(text: &str) -> String {
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}');
    text.to_lowercase().nfkd().filter(|&c| !is_accent(c)).collect()
}

/// Whether a character could steer a terminal, end a line, or reorder the text round it. Reordering
/// is a way to disguise a name's extension.
pub fn is_unprintable(c: char) -> bool {
    let ends_line = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || ends_line || sets_direction
}

/// A name with a mark in place of whatever is unprintable or isn't Unicode.
pub fn printable(name: &OsStr) -> String {
    name.to_string_lossy().replace(is_unprintable, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_are_composed_round_bytes_that_are_not_text() {
        assert_eq!(composed(b"e\xcc\x81\xffe\xcc\x81"), b"\xc3\xa9\xff\xc3\xa9");
        assert_eq!(composed_path("e\u{301}/a".as_ref()), Path::new("\u{e9}/a"));
    }

    #[test]
    fn spellings_that_a_disk_may_confuse_fold_alike() {
        for (a, b) in [
            ("d/Read.Me", "D/read.me"),
            ("caf\u{e9}", "CAFE\u{301}"),
            ("a. ", "a"),
            ("folder./a", "folder/a"),
        ] {
            assert_eq!(folded(a.as_ref()), folded(b.as_ref()));
        }
        assert_ne!(folded("a1".as_ref()), folded("a2".as_ref()));
        assert_ne!(folded("cafe".as_ref()), folded("caf\u{e9}".as_ref()));
    }

    #[test]
    fn a_printable_name_is_one_line_in_its_own_order() {
        let name = OsStr::new("\u{e9}\n\x1b\u{2028}\u{202e}gpj.exe");
        assert_eq!(printable(name), "\u{e9}\u{fffd}\u{fffd}\u{fffd}\u{fffd}gpj.exe");
    }
}
