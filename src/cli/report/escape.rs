//! Making any bytes safe to show on a terminal.

use std::fmt::Write;

use crate::name::is_unprintable;

/// How the first line of a private key in PEM ends, as an SSH key's does.
pub const PRIVATE_KEY: &str = "PRIVATE KEY-----";

/// Makes one line of any text safe for a terminal.
pub fn escape_text(text: &str) -> String {
    escape(text.as_bytes(), is_unprintable)
}

/// A member's name or target as text, with an escape for each byte that isn't UTF-8.
pub fn as_text(bytes: &[u8]) -> String {
    let piece =
        |chunk: std::str::Utf8Chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    bytes.utf8_chunks().map(piece).collect()
}

pub(super) fn escape(bytes: &[u8], needs_escape: fn(char) -> bool) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            _ = match c {
                _ if !needs_escape(c) => text.write_char(c),
                ..='\x7f' => write!(text, "{}", (c as u8).escape_ascii()),
                _ => write!(text, "{}", c.escape_unicode()),
            };
        }
        _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    hide_keys(text)
}

/// Blanks any secret key, in case one was given where a name belongs.
fn hide_keys(mut text: String) -> String {
    if let Some(start) = text.find(PRIVATE_KEY).map(|at| at + PRIVATE_KEY.len()) {
        let end = text.rfind("-----END").filter(|&end| end >= start).unwrap_or(text.len());
        text.replace_range(start..end, "...");
    }
    for prefix in ["XTINK-KEY-1", "AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1", "AGE-PLUGIN-"] {
        for (at, _) in text.to_ascii_uppercase().rmatch_indices(prefix) {
            let start = at + prefix.len();
            let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
            let len = text[start..].bytes().take_while(is_in_key).count();
            // Anything this short is a file's name, or a message about the prefix.
            if len > 32 {
                text.replace_range(start..start + len, "...");
            }
        }
    }
    text
}
