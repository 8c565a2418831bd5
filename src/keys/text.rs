//! The one reader for the text files that users bring: keys, recipients and passphrases.
//!
//! It takes them as editors really save them: UTF-8 with or without a byte order mark, UTF-16 with
//! one, and any kind of line end.

use zeroize::Zeroizing;

use super::malformed;
use crate::{Error, Result};

/// A text file's contents in UTF-8, though not yet known to be valid. Wiped when dropped.
pub(super) struct Text(Zeroizing<Vec<u8>>);

impl Text {
    pub(super) fn decode(file: &[u8]) -> Result<Self> {
        match file {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                Err(malformed("the file is UTF-32 text; save it as UTF-8"))
            }
            [0xff, 0xfe, rest @ ..] => Self::from_utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => Self::from_utf16(rest, u16::from_be_bytes),
            _ if file.contains(&0) => Err(malformed(
                "the file is binary, or UTF-16 with no byte order mark; it must be UTF-8 text",
            )),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => Ok(Self(Zeroizing::new(rest.to_vec()))),
        }
    }

    fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Self> {
        let invalid = || malformed("the file is not valid UTF-16; save it as UTF-8");
        let (units, []) = bytes.as_chunks() else { return Err(invalid()) };
        // Sized for the worst case, since growing would leave a copy behind.
        let mut text = Zeroizing::new(Vec::with_capacity(3 * units.len()));
        for character in char::decode_utf16(units.iter().copied().map(unit)) {
            text.extend(character.map_err(|_| invalid())?.encode_utf8(&mut [0; 4]).bytes());
        }
        Ok(Self(text))
    }

    pub(super) fn is_utf8(&self) -> bool {
        str::from_utf8(&self.0).is_ok()
    }

    /// The lines, without their ends: LF, CRLF or CR.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.0
            .split(|&byte| byte == b'\n')
            .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
    }
}

/// Calls `take` on each line of a file that is neither blank nor a comment, and adds the line's
/// number to any complaint about it. A file with no such line is an error.
pub(super) fn for_each_entry(file: &[u8], mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut found = false;
    for (i, line) in Text::decode(file)?.lines().enumerate() {
        // A comment may be in any encoding, and an entry with such bytes will fail to parse.
        let line = Zeroizing::new(String::from_utf8_lossy(line).into_owned());
        if let Some(entry) = entry(&line) {
            found = true;
            take(entry).map_err(|error| match error {
                Error::MalformedKey { cause, .. } => {
                    Error::MalformedKey { line: Some(i + 1), cause }
                }
                other => other,
            })?;
        }
    }
    if found { Ok(()) } else { Err(malformed("there is no key in the file")) }
}

/// What a line holds, unless it is blank or a comment.
pub(super) fn entry(line: &str) -> Option<&str> {
    Some(trim(line)).filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
}

/// Drops the spaces and invisible marks that copying, pasting and joining files leave round a key.
pub(super) fn trim(entry: &str) -> &str {
    entry.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a'))
}
