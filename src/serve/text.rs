//! Text files, as people save them.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The characters of a file or of its start, or `None` if it isn't text.
///
/// A byte order mark decides the encoding. Without one it is UTF-8 if that fits, and otherwise
/// Windows-1252, which is also the fallback of most browsers.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    // The start of a file may end inside a character, which is an error with no length.
    let is_utf8 = match str::from_utf8(bytes) {
        Ok(_) => true,
        Err(error) => error.error_len().is_none(),
    };
    let unmarked: &Encoding = if is_utf8 { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = unmarked.decode(bytes);
    // Some control characters do occur in text: logs have bells, backspaces and escapes, and old
    // files end in Ctrl-Z.
    let is_binary = |c| matches!(c, '\0'..='\x06' | '\x0e'..='\x19' | '\x1c'..='\x1f');
    if text.contains(is_binary) {
        return None;
    }
    Some(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_it_was_saved() {
        let utf16: Vec<_> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&utf16, "é\n".as_bytes(), "\u{feff}é\r".as_bytes(), b"\xe9\r\n"] {
            assert_eq!(decode(bytes).as_deref(), Some("é\n"), "{bytes:?}");
        }
        assert_eq!(decode(&"éé".as_bytes()[..3]).as_deref(), Some("é\u{fffd}"));
        assert_eq!(decode(b"RIFF\x10\0\0\0AVI "), None);
    }
}
