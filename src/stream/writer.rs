//! Encrypting what is written.

use std::fmt;
use std::io::{self, Write};

use super::records::Records;
use crate::crypto::TRAILER;
use crate::{Error, Result};

/// Encrypts what is written to it, and passes on each segment as soon as it is full.
///
/// **Call [`finish`](Self::finish).** A writer that is dropped, or that has failed, never writes the
/// last record, so a file that was cut off can't pass for a whole one.
#[must_use = "without `finish`, the file is truncated"]
pub struct Writer<W> {
    records: Records,
    output: W,
    buffer: Vec<u8>,
    index: u64,
    failed: bool,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(records: Records, output: W) -> Self {
        let buffer = Vec::with_capacity(records.layout.record_len());
        Self { records, output, buffer, index: 0, failed: false }
    }

    /// Writes the last record, flushes the output and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Write`], if this or any earlier write failed.
    pub fn finish(mut self) -> Result<W> {
        self.write_record().and_then(|()| self.flush()).map_err(Error::Write)?;
        Ok(self.output)
    }

    fn write_record(&mut self) -> io::Result<()> {
        self.guard(|writer| {
            writer.buffer.extend([0; TRAILER]);
            writer.records.seal(writer.index, &mut writer.buffer);
            writer.output.write_all(&writer.buffer)?;
            writer.buffer.clear();
            writer.index += 1;
            Ok(())
        })
    }

    /// Makes a failure stick: part of a record may be out, and an index is never sealed twice.
    fn guard(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        if std::mem::replace(&mut self.failed, true) {
            return Err(io::Error::other("an earlier write failed"));
        }
        step(self)?;
        self.failed = false;
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, plaintext: &[u8]) -> io::Result<usize> {
        let segment = self.records.layout.segment_len();
        let len = plaintext.len().min(segment.saturating_sub(self.buffer.len()));
        self.guard(|writer| writer.buffer.write_all(&plaintext[..len]))?;
        if self.buffer.len() == segment {
            self.write_record()?;
        }
        Ok(len)
    }

    /// Flushes the output. A partly filled segment stays behind, since only the last may be short.
    fn flush(&mut self) -> io::Result<()> {
        self.guard(|writer| writer.output.flush())
    }
}

impl<W> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("segment", &self.index).finish_non_exhaustive()
    }
}
