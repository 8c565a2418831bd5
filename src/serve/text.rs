//! Text files, as people save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The characters of a file or of its start, or `None` if it isn't text.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let (text, ..) = encoding(bytes)?.decode(bytes);
    Some(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The encoding of a file or of its start, or `None` if it isn't text. A byte order mark decides,
/// and without one it is guessed.
pub(crate) fn encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match Encoding::for_bom(bytes) {
        Some((marked, _)) if marked.decode(bytes).0.contains(is_binary) => None,
        Some((marked, _)) => Some(marked),
        // These bytes mean the same in every encoding that a guess may give.
        None if bytes.iter().any(|&byte| is_binary(byte.into())) => None,
        None => Some(guess_encoding(bytes)),
    }
}

/// Some control characters do occur in text: logs have bells, backspaces and escapes, and old files
/// end in Ctrl-Z.
fn is_binary(c: char) -> bool {
    matches!(c, '\0'..='\x06' | '\x0e'..='\x19' | '\x1c'..='\x1f')
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // This may be only the start of a file.
    let is_last = false;
    detector.feed(bytes, is_last);
    detector.guess(None, Utf8Detection::Deny)
}

/// The detector rules out UTF-8 at the first bad byte, which would garble all the rest.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let mut good = 0;
    let mut bad = 0;
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    good >= bad
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};

    use super::*;

    #[test]
    fn text_is_read_as_it_was_saved() {
        let utf16: Vec<_> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&utf16, "é\n".as_bytes(), "\u{feff}é\r".as_bytes()] {
            assert_eq!(decode(bytes).as_deref(), Some("é\n"), "{bytes:?}");
        }
        assert_eq!(decode(b"RIFF\x10\0\0\0AVI "), None);
    }

    #[test]
    fn an_older_encoding_is_recognised() {
        for (encoding, text) in [
            (WINDOWS_1252, "Un café, s'il vous plaît."),
            (WINDOWS_1250, "Příliš pozdě, řekl muž u dveří."),
            (WINDOWS_1251, "Поезд отправляется через пять минут."),
            (WINDOWS_1253, "Το τρένο φεύγει σε πέντε λεπτά."),
            (SHIFT_JIS, "電車はあと五分で出発します。"),
            (GBK, "火车还有五分钟就要开了。"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).as_deref(), Some(text));
        }
    }

    #[test]
    fn a_bad_byte_in_utf8_costs_one_character() {
        let bytes = ["Поезд ".as_bytes(), b"\xff", " ушёл".as_bytes()].concat();
        assert_eq!(decode(&bytes).as_deref(), Some("Поезд \u{fffd} ушёл"));
        assert_eq!(decode(&"éé".as_bytes()[..3]).as_deref(), Some("é\u{fffd}"));
    }
}
