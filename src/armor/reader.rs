//! Reading the file inside armor.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::NO_PAD;
use encoding_rs_io::DecodeReaderBytes;

use super::parser::{ArmorError, Parser};
use super::{base64, characters};
use crate::Error;

/// How much text is handled at a time.
pub(super) const CHUNK: usize = 64 * 1024;

/// Takes the armor off a file, in constant memory.
///
/// Every byte before a fault is delivered, and from then on each read fails with
/// [`Error::DamagedArmor`]. The end is reported only when the text itself has ended, with no
/// second file in it.
pub(crate) struct Reader<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    text: Vec<u8>,
    parser: Parser,
    /// Symbols that wait to be decoded. Between chunks there are fewer than four.
    symbols: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
    /// How the text ended, once it has.
    outcome: Option<Result<(), ArmorError>>,
}

impl<R> Reader<R> {
    /// Whether the text so far has more in it than the armor, such as a greeting or a signature.
    pub(crate) fn has_other_text(&self) -> bool {
        self.parser.has_other_text()
    }
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(text: R) -> Self {
        Self {
            source: characters(text),
            text: vec![0; CHUNK],
            parser: Parser::new(),
            symbols: Vec::new(),
            decoded: io::Cursor::default(),
            outcome: None,
        }
    }

    /// Replaces `decoded` with whatever the next chunk of text holds, which may be nothing.
    fn refill(&mut self) -> io::Result<()> {
        let len = self.source.read(&mut self.text)?;
        let text = str::from_utf8(&self.text[..len]).expect("the decoder gives whole characters");
        let parsed = match text {
            "" => self.parser.finish(),
            _ => self.parser.parse(text, &mut self.symbols),
        };
        let decoded = self.decode(parsed.is_ok() && self.parser.is_past_body());
        let outcome = parsed.and(decoded);
        if len == 0 || outcome.is_err() {
            self.outcome = Some(outcome);
        }
        Ok(())
    }

    /// Decodes each whole group of four symbols, and the shorter one that may end the body.
    fn decode(&mut self, is_last: bool) -> Result<(), ArmorError> {
        self.decoded.set_position(0);
        let bytes = self.decoded.get_mut();
        bytes.clear();
        let whole = self.symbols.len() / 4 * 4;
        base64(NO_PAD)
            .decode_vec(&self.symbols[..whole], bytes)
            .expect("any four symbols are valid");
        self.symbols.drain(..whole);
        if is_last {
            let cause = "characters of its Base64 were lost, added or changed";
            let last = base64(NO_PAD).decode(&self.symbols);
            bytes.extend(last.map_err(|_| ArmorError { line: None, cause })?);
            self.symbols.clear();
        }
        Ok(())
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.decoded.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            match self.outcome {
                None => self.refill()?,
                Some(Ok(())) => return Ok(0),
                Some(Err(ArmorError { line, cause })) => {
                    return Err(Error::DamagedArmor { line, cause }.into());
                }
            }
        }
    }
}
