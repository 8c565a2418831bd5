//! The plaintext of a few consecutive segments, for readers that take any offset.

use std::io::Write;
use std::ops::Range;

use super::batch::Batch;
use super::positional::PositionalInput;
use super::records::{BadPiece, Records};
use crate::{Layout, ReadAt, Result};

/// The most that one read decrypts, which bounds the memory that it takes.
const MAX_READ: usize = 4 << 20;

/// Segments that have been read and decrypted.
pub(super) struct DecryptedSegments {
    batch: Batch,
    /// The bytes of the plaintext that are here. All are authentic.
    range: Range<u64>,
}

impl DecryptedSegments {
    /// Room for this many segments, with none in it yet.
    pub(super) fn new(layout: Layout, room: u64) -> Self {
        Self { batch: Batch::new(layout, room as usize), range: 0..0 }
    }

    /// Room for a read of `len` bytes at `offset`, in a plaintext that should have `size` bytes.
    ///
    /// A read stops at the last boundary between segments that it reaches. If it took the start of
    /// one more, a caller that reads on would have each segment decrypted twice.
    pub(super) fn for_read(layout: Layout, offset: u64, len: usize, size: u64) -> Self {
        let end = offset.saturating_add(len.min(MAX_READ) as u64);
        let end = if end < size { layout.segment_at(end) } else { layout.segment_at(size) + 1 };
        Self::new(layout, end.saturating_sub(layout.segment_at(offset)).max(1))
    }

    /// Loads the records that start at `bytes` of the source and have the indices from `first` on:
    /// as many as there is room for, with one read, and up to the first that is bad or unreadable.
    ///
    /// Only trouble with the very first is returned. The read that gets to a later one meets it
    /// again.
    pub(super) fn load(
        &mut self,
        records: &Records,
        source: &impl ReadAt,
        bytes: Range<u64>,
        first: u64,
    ) -> Result<Option<BadPiece>> {
        let input = PositionalInput::records(source, bytes, first, records.layout);
        let read = input.read_next(&mut self.batch).expect("an input has at least one batch");
        let opened = records.open_batch(&mut self.batch);
        let start = records.layout.segment_start(first);
        self.range = start..start + opened.len as u64;
        if opened.len > 0 { Ok(None) } else { read.map(|()| opened.bad) }
    }

    pub(super) fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    /// The plaintext that is here from `offset` on, a segment at a time.
    pub(super) fn starting_at(&self, offset: u64) -> impl Iterator<Item = &[u8]> {
        let mut skip = (offset.min(self.range.end) - self.range.start) as usize;
        self.batch.segments((self.range.end - self.range.start) as usize).map(move |segment| {
            let skipped = skip.min(segment.len());
            skip -= skipped;
            &segment[skipped..]
        })
    }

    /// Copies as much of that as fits, and returns how much it was.
    pub(super) fn copy_to(&self, mut buffer: &mut [u8], offset: u64) -> usize {
        self.starting_at(offset).flat_map(|bytes| buffer.write(bytes)).sum()
    }
}
