//! Writing a file as armor.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{BEGIN, END};

/// The bytes that make a line of 64 symbols, which is the length that PEM has.
const LINE: usize = 48;
/// How many bytes are gathered before they are written.
const BATCH: usize = 1024 * LINE;

/// Puts armor round a file. Without [`finish`](Self::finish), it reads as truncated.
pub(crate) struct Writer<W> {
    output: W,
    /// Bytes that wait to be encoded.
    bytes: Vec<u8>,
    /// Text that waits to be written.
    text: String,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W) -> Self {
        Self { output, bytes: Vec::with_capacity(BATCH), text: format!("{BEGIN}\n") }
    }

    /// Writes the last lines, and gives the output back.
    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.encode(self.bytes.len());
        self.text.extend([END, "\n"]);
        self.flush()?;
        Ok(self.output)
    }

    /// Turns the first `len` of the waiting bytes into lines.
    fn encode(&mut self, len: usize) {
        let symbols = STANDARD.encode(&self.bytes[..len]);
        self.bytes.drain(..len);
        let mut rest = symbols.as_str();
        while !rest.is_empty() {
            let line;
            (line, rest) = rest.split_at(rest.len().min(LINE / 3 * 4));
            self.text.push_str(line);
            self.text.push('\n');
        }
    }

    fn write_whole_lines(&mut self) -> io::Result<()> {
        self.encode(self.bytes.len() / LINE * LINE);
        self.output.write_all(self.text.as_bytes())?;
        self.text.clear();
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() == BATCH {
            self.write_whole_lines()?;
        }
        let len = bytes.len().min(BATCH - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    /// Writes every whole line. The bytes of an unfinished one have to wait.
    fn flush(&mut self) -> io::Result<()> {
        self.write_whole_lines()?;
        self.output.flush()
    }
}
