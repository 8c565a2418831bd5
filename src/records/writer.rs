//! Sealing a payload as it is written, on the caller's thread.

use std::io::{self, Write};

use crate::crypto::TRAILER;
use crate::format::RecordCipher;
use crate::{Error, Result};

/// Encrypts what is written to it, and passes on each segment as soon as it is full.
///
/// Only [`finish`](Self::finish) writes the last record, and only if nothing has failed. So a file
/// that was cut off can't pass for a whole one.
pub(crate) struct Writer<W> {
    cipher: RecordCipher,
    output: W,
    buffer: Vec<u8>,
    index: u64,
    /// A failure sticks, since part of a record may be out, and an index is never sealed twice. It
    /// is set before each call to the output, so that a panic counts as a failure too.
    has_failed: bool,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(cipher: RecordCipher, output: W) -> Self {
        let buffer = Vec::with_capacity(cipher.layout.record_len());
        Self { cipher, output, buffer, index: 0, has_failed: false }
    }

    /// Writes the last record, flushes the output and returns it.
    pub(crate) fn finish(mut self) -> Result<W> {
        self.write_record().map_err(Error::Write)?;
        self.flush().map_err(Error::Write)?;
        Ok(self.output)
    }

    fn write_record(&mut self) -> io::Result<()> {
        self.check()?;
        self.has_failed = true;
        self.buffer.extend([0; TRAILER]);
        self.cipher.seal(self.index, &mut self.buffer);
        self.output.write_all(&self.buffer)?;
        self.buffer.clear();
        self.index += 1;
        self.has_failed = false;
        Ok(())
    }

    fn check(&self) -> io::Result<()> {
        if self.has_failed {
            return Err(io::Error::other("an earlier write failed"));
        }
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, payload: &[u8]) -> io::Result<usize> {
        self.check()?;
        let segment_len = self.cipher.layout.segment_len();
        let len = payload.len().min(segment_len - self.buffer.len());
        self.buffer.extend_from_slice(&payload[..len]);
        if self.buffer.len() == segment_len {
            self.write_record()?;
        }
        Ok(len)
    }

    /// Flushes the output. A partly filled segment stays behind, since only the last may be short.
    fn flush(&mut self) -> io::Result<()> {
        self.check()?;
        self.has_failed = true;
        self.output.flush()?;
        self.has_failed = false;
        Ok(())
    }
}
