//! The one reader for the text files that users bring: keys, recipients and passphrases.
//!
//! It takes them as editors really save them: UTF-8 with or without a byte order mark, UTF-16 with
//! one, and any kind of line end.

use std::io::Read;
use std::iter;

use encoding_rs_io::DecodeReaderBytesBuilder;
use zeroize::Zeroizing;

use super::key_kind::{AGE_FILE, KeyKind};
use super::malformed;
use crate::{Error, Result};

/// A text file's characters, with U+FFFD for any bytes that stand for none. Wiped when dropped.
pub(super) struct TextFile {
    characters: Zeroizing<String>,
    /// Whether no bytes had to be replaced. A comment may be in any encoding, but a passphrase
    /// that had lost bytes would be the same as many others.
    pub is_exact: bool,
}

/// A line that is neither blank nor a comment, or the lines of a PEM block run together.
struct KeyEntry {
    line: usize,
    text: Zeroizing<String>,
}

impl TextFile {
    pub(super) fn decode(file: &[u8]) -> Result<Self> {
        // The decoder works in a buffer of ours so that it is wiped. The result has room for the
        // worst case and for the reader's last probe, since growing would leave a copy behind.
        let mut buffer = Zeroizing::new([0; 1024]);
        let mut characters = Zeroizing::new(String::with_capacity(3 * file.len() + 64));
        DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(file, &mut buffer[..])
            .and_then(|mut decoder| decoder.read_to_string(&mut characters))
            .map_err(Error::Read)?;

        // The decoder never fails, so the encodings that it would have garbled are refused here.
        match file {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                Err(malformed("the file is UTF-32 text; save it as UTF-8"))
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                // Each U+FFFD that the file doesn't itself hold stands for a bad sequence.
                let units = file.as_chunks().0.iter();
                let stored = units.filter(|unit| matches!(unit, [0xfd, 0xff] | [0xff, 0xfd]));
                if characters.matches(char::REPLACEMENT_CHARACTER).count() > stored.count() {
                    return Err(malformed("the file is not valid UTF-16; save it as UTF-8"));
                }
                Ok(Self { characters, is_exact: true })
            }
            _ if file.contains(&0) => Err(malformed(
                "the file is binary, or UTF-16 with no byte order mark; it must be UTF-8 text",
            )),
            _ => Ok(Self { characters, is_exact: str::from_utf8(file).is_ok() }),
        }
    }

    /// The lines, without their ends: LF, CRLF or CR.
    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.characters.split('\n');
        lines.flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
    }

    /// The entries of a file of keys, or an error if it has none.
    fn entries(&self) -> Result<impl Iterator<Item = KeyEntry>> {
        let lines = (1..).zip(self.lines().map(trim));
        let mut lines = lines.filter(|(_, line)| is_entry(line)).peekable();
        lines.peek().ok_or(malformed("there is no key in the file"))?;
        Ok(iter::from_fn(move || {
            let (line, first) = lines.next()?;
            let mut parts = vec![first];
            if first.starts_with("-----BEGIN ") && !first.contains("-----END ") {
                // Base64 has no hyphen and every secret key has one, so a block that has lost its
                // END line doesn't swallow the key after it.
                let is_inside = |line: &str| !line.contains('-') || line.contains(": ");
                while let Some((_, part)) = lines.next_if(|(_, line)| is_inside(line)) {
                    parts.push(part);
                }
                let end = lines.next_if(|(_, line)| line.contains("-----END "));
                parts.extend(end.map(|(_, part)| part));
            }
            Some(KeyEntry { line, text: Zeroizing::new(parts.concat()) })
        }))
    }
}

impl KeyEntry {
    /// Adds the number of this entry's line to an error about it.
    fn locate(&self, error: Error) -> Error {
        match error {
            Error::MalformedKey { cause, .. } => {
                Error::MalformedKey { line: Some(self.line), cause }
            }
            Error::UnusableKey(cause) => Error::UnusableKey(format!("line {}: {cause}", self.line)),
            other => other,
        }
    }
}

/// Calls `take` on each entry of a file, and stops at its first error.
pub(super) fn for_each_entry(file: &[u8], mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    if file.starts_with(AGE_FILE.as_bytes()) {
        return Err(KeyKind::EncryptedIdentity.refusal());
    }
    let text = TextFile::decode(file)?;
    for entry in text.entries()? {
        take(&entry.text).map_err(|error| entry.locate(error))?;
    }
    Ok(())
}

/// Calls `take` on every entry of a file, and returns its errors. If it refuses them all, the
/// first of them is the error.
pub(super) fn for_usable_entries(
    file: &[u8],
    mut take: impl FnMut(&str) -> Result<()>,
) -> Result<Vec<Error>> {
    let mut has_usable = false;
    let mut errors = Vec::new();
    for entry in TextFile::decode(file)?.entries()? {
        match take(&entry.text) {
            Ok(()) => has_usable = true,
            Err(error) => errors.push(entry.locate(error)),
        }
    }
    if has_usable { Ok(errors) } else { Err(errors.swap_remove(0)) }
}

/// The lines of a file of patterns that are neither blank nor comments.
#[cfg(feature = "cli")]
pub(crate) fn patterns_in(file: &[u8]) -> Result<Vec<String>> {
    let text = TextFile::decode(file)?;
    let mut patterns = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(trim)) {
        if !is_entry(line) {
            continue;
        }
        if !text.is_exact && line.contains(char::REPLACEMENT_CHARACTER) {
            let cause = "it is not UTF-8 text; save the file as UTF-8";
            return Err(Error::MalformedKey { line: Some(number), cause });
        }
        patterns.push(line.into());
    }
    Ok(patterns)
}

/// Whether a trimmed line is neither blank nor a comment.
pub(super) fn is_entry(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#')
}

/// Drops the spaces and invisible marks that copying, pasting and joining files leave round a key.
pub(super) fn trim(entry: &str) -> &str {
    entry.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a'))
}
