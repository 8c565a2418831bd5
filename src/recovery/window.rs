//! A buffer over the part of a source that is being searched, and the records that are found in it.

use std::ops::Range;

use crate::crypto::split_trailer;
use crate::format::RecordCipher;
use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Result};

const READ_AHEAD: u64 = 256 * 1024;

/// Buffered reads of the first `size` bytes of a source.
pub(super) struct Window<'a, S> {
    source: &'a S,
    pub size: u64,
    /// The bytes of the source at `start`.
    buffer: Vec<u8>,
    start: u64,
}

impl<'a, S: ReadAt> Window<'a, S> {
    pub(super) fn new(source: &'a S, size: u64) -> Self {
        Self { source, size, buffer: Vec::new(), start: 0 }
    }

    /// A range that lies within the source.
    pub(super) fn get(&mut self, range: Range<u64>) -> Result<&[u8]> {
        let len = range.end - range.start;
        if range.start < self.start || range.end > self.start + self.buffer.len() as u64 {
            // Moving forward, read enough that a range which creeps along is seldom read again.
            let wanted = if range.start < self.start { len } else { len + len.max(READ_AHEAD) };
            self.start = range.start;
            self.buffer.resize(wanted.min(self.size - range.start) as usize, 0);
            read_exact_at(self.source, &mut self.buffer, self.start).map_err(Error::reading)?;
        }
        Ok(&self.buffer[(range.start - self.start) as usize..][..len as usize])
    }

    /// The record that these bytes are, if they are an authentic one.
    pub(super) fn record(
        &mut self,
        cipher: &RecordCipher,
        bytes: Range<u64>,
    ) -> Result<Option<FoundRecord>> {
        let piece = self.get(bytes.clone())?;
        if !cipher.is_authentic(piece) {
            return Ok(None);
        }
        Ok(Some(FoundRecord::new(piece, bytes.start)))
    }
}

/// An authentic record, and where it lies in its source.
pub(super) struct FoundRecord {
    pub index: u64,
    pub bytes: Range<u64>,
    pub tag: [u8; 32],
}

impl FoundRecord {
    /// For a record whose tag has passed, and that starts at `offset` of its source.
    pub(super) fn new(record: &[u8], offset: u64) -> Self {
        let (_, index, tag) = split_trailer(record).expect("a record has a trailer");
        Self { index, bytes: offset..offset + record.len() as u64, tag }
    }
}
