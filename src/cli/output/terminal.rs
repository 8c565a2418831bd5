//! Keeping binary data off a terminal, which would take some of it for commands.

/// Follows what is written, and tells whether it is still text.
#[derive(Default)]
pub(super) struct TextCheck {
    /// The start of a character that the last write cut in two.
    unfinished: Vec<u8>,
}

impl TextCheck {
    /// Whether `bytes` may follow what has been written.
    pub(super) fn allows(&self, bytes: &[u8]) -> bool {
        let bytes = [&self.unfinished, bytes].concat();
        let is_text = |c: char| !c.is_control() || c.is_ascii_whitespace();
        let is_utf8 = match str::from_utf8(&bytes) {
            Ok(_) => true,
            // An error with no length is a character that the next write may finish.
            Err(error) => error.error_len().is_none(),
        };
        is_utf8 && bytes.utf8_chunks().all(|chunk| chunk.valid().chars().all(is_text))
    }

    /// Notes bytes that were allowed, and have been written.
    pub(super) fn note_written(&mut self, bytes: &[u8]) {
        let bytes = [&self.unfinished, bytes].concat();
        self.unfinished.clear();
        if let Some(last) = bytes.utf8_chunks().last() {
            self.unfinished.extend(last.invalid());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_passes_wherever_it_is_cut_and_nothing_else_does() {
        let passes = |bytes: &[u8], step| {
            let mut check = TextCheck::default();
            for piece in bytes.chunks(step) {
                if !check.allows(piece) {
                    return false;
                }
                check.note_written(piece);
            }
            true
        };
        for step in 1..6 {
            assert!(passes("caf\u{e9}\t\u{1f600}\r\n".as_bytes(), step));
            for binary in [&b"a\x1b[2J"[..], b"\0", b"caf\xe9 ", "\u{9b}".as_bytes()] {
                assert!(!passes(binary, step), "{binary:?}");
            }
        }
    }
}
