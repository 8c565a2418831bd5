//! Writing a file as armor.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::PAD;

use super::{BEGIN, END, base64};

/// The symbols on a line, as in PEM.
const WIDTH: usize = 64;
/// The bytes that make a line.
const LINE: usize = WIDTH / 4 * 3;
/// How many bytes are gathered before they are written.
const BATCH: usize = 4096 * LINE;

/// Puts armor round a file. Without [`finish`](Self::finish), it reads as truncated.
pub(crate) struct Writer<W> {
    output: W,
    /// Bytes that wait to be encoded.
    bytes: Vec<u8>,
    /// Room for their Base64, before it is cut into lines.
    symbols: Vec<u8>,
    /// Text that waits to be written.
    text: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W) -> Self {
        Self { output, bytes: Vec::new(), symbols: Vec::new(), text: format!("{BEGIN}\n").into() }
    }

    /// Writes the last lines, and gives the output back.
    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.encode(self.bytes.len());
        self.text.extend(format!("{END}\n").bytes());
        self.flush()?;
        Ok(self.output)
    }

    /// Turns the first `len` of the waiting bytes into lines.
    fn encode(&mut self, len: usize) {
        self.symbols.resize(len.div_ceil(3) * 4, 0);
        base64(PAD).encode_slice(&self.bytes[..len], &mut self.symbols).expect("there is room");
        self.bytes.drain(..len);

        // Lines of a constant length are copied without a call.
        let (lines, short_line) = self.symbols.as_chunks::<WIDTH>();
        for line in lines {
            self.text.extend_from_slice(line);
            self.text.push(b'\n');
        }
        if !short_line.is_empty() {
            self.text.extend_from_slice(short_line);
            self.text.push(b'\n');
        }
    }

    fn write_whole_lines(&mut self) -> io::Result<()> {
        self.encode(self.bytes.len() / LINE * LINE);
        self.output.write_all(&self.text)?;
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
