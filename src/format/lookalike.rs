//! The magic number, and what a file that lacks it is instead.

use super::framing::Framing;
use super::layout::SegmentSize;
use crate::Error;

pub(super) const MAGIC: [u8; 8] = *b"\x89XTK\r\n\x1a\n";

const OPENPGP: &str = "it looks like an OpenPGP file, which gpg opens";
const OPENSSL: &str = "it looks like the output of `openssl enc`";
const AGE: &str = "it looks like an age file, which age opens";
const WEB_PAGE: &str = "it looks like a web page, perhaps an error or a login";
const KEY_FILE: &str = "it looks like a key file";

const SIGNATURES: [(&[u8], &str); 12] = [
    (b"age-encryption.org/", AGE),
    (b"-----BEGIN AGE", AGE),
    (b"-----BEGIN PGP", OPENPGP),
    (b"Salted__", OPENSSL),
    (b"U2FsdGVk", OPENSSL),
    (b"RCLONE\0\0", "it looks like an rclone crypt file"),
    (b"<!DOCTYPE", WEB_PAGE),
    (b"<!doctype", WEB_PAGE),
    (b"<html", WEB_PAGE),
    (b"XTINK-KEY-", KEY_FILE),
    (b"# xtink key", KEY_FILE),
    (&[0; 16], "it starts with zeros, so any header has been wiped"),
];

/// Explains the first bytes of an input that doesn't start with the magic number.
pub(super) fn diagnose(start: &[u8]) -> Error {
    let has_near_start =
        |text: &[u8]| start.windows(text.len()).take(8).any(|window| window == text);
    let wrong_bytes = MAGIC.iter().zip(start).filter(|(a, b)| a != b).count();

    if start.is_empty() {
        Error::NotXtink("it is empty")
    } else if MAGIC.starts_with(start) {
        Error::DamagedHeader("the file is truncated inside it")
    } else if has_converted_line_ends(start) {
        Error::Mangled("its line ends were converted, as by a text-mode transfer")
    } else if start.len() >= MAGIC.len() && wrong_bytes <= 2 {
        Error::DamagedHeader("its magic number is wrong")
    } else if start.windows(MAGIC.len()).any(|window| window == MAGIC) {
        Error::Mangled("other bytes come before its header, such as a line that a script printed")
    } else if has_near_start(b"X\0T\0K\0") {
        Error::Mangled("it was saved as UTF-16 text, as by PowerShell's `>`")
    } else if has_near_start(b"XTK\r\n\x1a") || has_near_start(b"XTK\n\x1a") {
        Error::Mangled("it was converted as if it were text")
    } else if let Some((_, what)) = SIGNATURES.iter().find(|(sign, _)| start.starts_with(sign)) {
        Error::NotXtink(what)
    } else if let Some(what) = text_form(start) {
        Error::NotXtink(what)
    } else if start.get(MAGIC.len()) == Some(&1) && has_known_settings(start) {
        Error::DamagedHeader("its magic number is wrong")
    } else if is_openpgp(start) {
        Error::NotXtink(OPENPGP)
    } else {
        Error::NotXtink("it looks like plain data, not encrypted by xtink")
    }
}

/// Whether a header that started with these bytes would have a valid segment size and flags.
pub(super) fn has_known_settings(start: &[u8]) -> bool {
    let Some(&[log2, low, high]) = start.get(9..12) else { return false };
    let flags = u16::from_le_bytes([low, high]);
    SegmentSize::from_log2(log2).is_some() && Framing::from_flags(flags).is_some()
}

/// Whether this starts with the magic number as a transfer in text mode leaves it.
pub(crate) fn has_converted_line_ends(start: &[u8]) -> bool {
    let converted: [&[u8]; 4] =
        [b"\x89XTK\n\x1a\n", b"\x89XTK\r\n\x1a\r\n", b"\x89XTK\r\r", b"\x89XTK\r\x1a\r"];
    converted.iter().any(|form| start.starts_with(form))
}

/// Recognises an xtink file that has been written out as text. Only letters and digits count, which
/// passes over spaces, a byte order mark and the zeros of UTF-16.
fn text_form(start: &[u8]) -> Option<&'static str> {
    let text: String = start
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .map(|&byte| byte as char)
        .collect();
    let lower = text.to_ascii_lowercase().replace("0x", "");
    if lower.contains("beginxtinkenc") {
        Some("it is still in text armor")
    } else if text.contains("iVhUSw0KGg") {
        Some("it looks like a base64 copy of an xtink file, which `base64 -d` turns back")
    } else if lower.contains("8958544b0d0a") || lower.contains("58894b540a0d") {
        // The second is how `hexdump` and `od -x` show it, in little-endian words.
        Some("it looks like a hex copy of an xtink file, which has to be turned back into bytes")
    } else {
        None
    }
}

/// Whether this is a session-key packet, which starts an encrypted OpenPGP message: a packet type,
/// a length of one or two bytes, and a version.
fn is_openpgp(start: &[u8]) -> bool {
    matches!(
        start,
        [0x84 | 0x8c, _, 3..=6, ..]
            | [0x85, _, _, 3..=6, ..]
            | [0xc1 | 0xc3, 0..192, 3..=6, ..]
            | [0xc1, 192..224, _, 3..=6, ..]
    )
}
