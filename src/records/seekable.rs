//! Reading authentic bytes at any offset.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use super::batch::Batch;
use super::decryptor::Decryptor;
use super::input::PositionalInput;
use crate::crypto::TRAILER;
use crate::format::{BadPiece, Layout, RecordCipher, stored_index};
use crate::read_at::{self, ReadAt, Section, read_exact_at};
use crate::sync::lock;
use crate::{Error, Flaw, Result};

/// The most that one read decrypts, which bounds the memory that it takes.
const MAX_READ: usize = 4 << 20;

/// The largest segment that is kept. A server may hold many readers open.
const MAX_KEPT: usize = 256 * 1024;

/// Authentic bytes that are read at any offset, from any thread.
pub(crate) trait RandomAccess: ReadAt + Send + Sync {
    /// Writes a range, clipped at the end, and returns the bytes written.
    fn copy_range(&self, range: Range<u64>, output: &mut (dyn Write + Send)) -> Result<u64> {
        read_at::copy(Section(self, range), output)
    }

    /// Makes a buffer for one segment hold the byte at `offset`, unless that is past the end.
    fn fill(&self, buffer: &mut SegmentBuffer, offset: u64) -> Result<()> {
        buffer.read_from(self, offset)
    }
}

/// Reads any part of the payload, at the cost of the records that it touches.
///
/// The length, or the end of the file, is reported only once the last record has passed. Damage
/// fails only the reads that touch it, so the authentic parts of a cut file still open.
pub(crate) struct SeekableReader<S> {
    decryptor: Decryptor,
    source: S,
    /// The size of the source, or of the header if the source is shorter.
    file_size: u64,
    /// The payload's length, once it is authentic.
    length: OnceLock<u64>,
    /// The last segment, if it is small and gave that length. What asks for a file's length often
    /// reads its end next, and from a server that would be another request.
    last_segment: OnceLock<Vec<u8>>,
    /// The segment that the latest small read took a part of. The next is likely to want more of it.
    partly_read: Mutex<Option<SegmentBuffer>>,
}

impl<S: ReadAt> SeekableReader<S> {
    pub(super) fn new(decryptor: Decryptor, source: S) -> Result<Self> {
        let size = source.size().map_err(Error::reading)?;
        Ok(Self {
            file_size: size.max(decryptor.layout().header_size()),
            decryptor,
            source,
            length: OnceLock::new(),
            last_segment: OnceLock::new(),
            partly_read: Mutex::default(),
        })
    }

    /// The length of the payload. The first call reads and checks the last record.
    pub(crate) fn payload_size(&self) -> Result<u64> {
        if let Some(&length) = self.length.get() {
            return Ok(length);
        }
        let mut last = SegmentBuffer::new(self.layout());
        self.load(&mut last, self.last_index())?;
        let bytes = last.rest_of_segment(last.range.start);
        if bytes.len() <= MAX_KEPT {
            _ = self.last_segment.set(bytes.to_vec());
        }
        Ok(last.range.end)
    }

    fn layout(&self) -> Layout {
        self.decryptor.layout()
    }

    /// Where the source's size says that the last record is.
    fn last_index(&self) -> u64 {
        self.layout().last_index(self.file_size)
    }

    /// The record that a read at `offset` starts with, or `None` if that is known to be the end.
    fn index_for(&self, offset: u64) -> Option<u64> {
        if self.length.get().is_some_and(|&length| offset >= length) {
            return None;
        }
        // Past the last record, that record must prove that there is nothing more.
        Some(self.layout().segment_at(offset).min(self.last_index()))
    }

    /// The segment with this index, if it is the last and has been kept.
    fn kept_segment(&self, index: u64) -> Option<&Vec<u8>> {
        if index == self.last_index() { self.last_segment.get() } else { None }
    }

    /// Loads segment `first`, and as many authentic ones after it as there is room for.
    fn load(&self, buffer: &mut SegmentBuffer, first: u64) -> Result<()> {
        let layout = self.layout();
        let bytes = layout.record_start(first)..self.file_size;
        if let Some(mut bad) = buffer.load(&self.decryptor.cipher, &self.source, bytes, first)? {
            if bad.flaw == Flaw::Truncated && self.is_misaligned(bad.index) {
                bad.flaw = Flaw::Misaligned;
            }
            return Err(bad.error(layout));
        }
        // The length is authentic only if the last record was among those loaded.
        if first == self.last_index() || buffer.range.end > layout.segment_start(self.last_index())
        {
            _ = self.length.set(buffer.range.end);
        }
        Ok(())
    }

    /// Whether the record before this one is out of place. A stream meets the first bad record, but
    /// a seek to the end may land well past it, and would wrongly blame a cut.
    fn is_misaligned(&self, index: u64) -> bool {
        if index == 0 {
            return false;
        }
        let mut trailer = [0; TRAILER];
        let start = self.layout().record_start(index) - TRAILER as u64;
        read_exact_at(&self.source, &mut trailer, start).is_ok()
            && stored_index(&trailer) != Some(index - 1)
    }
}

impl<S: ReadAt> ReadAt for SeekableReader<S> {
    /// Reads the source once, for up to 4 MiB of payload. It stops short before damage, and at
    /// the last boundary between segments that fits in the buffer.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let layout = self.layout();
        let Some(first) = self.index_for(offset) else { return Ok(0) };
        if let Some(segment) = self.kept_segment(first) {
            return segment.read_at(buffer, offset - layout.segment_start(first));
        }
        if buffer.len() < layout.segment_len() && layout.segment_len() <= MAX_KEPT {
            // It is taken out meanwhile, so that no thread waits for another's read.
            let kept = lock(&self.partly_read).take();
            let mut segment = kept.unwrap_or_else(|| SegmentBuffer::new(layout));
            if !segment.contains(offset) {
                self.load(&mut segment, first)?;
            }
            let len = segment.copy_to(buffer, offset);
            *lock(&self.partly_read) = Some(segment);
            return Ok(len);
        }
        let size = layout.plaintext_in(self.file_size - layout.header_size());
        let mut segments = SegmentBuffer::for_read(layout, offset, buffer.len(), size);
        self.load(&mut segments, first)?;
        Ok(segments.copy_to(buffer, offset))
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.payload_size()?)
    }

    fn prefers_order(&self) -> bool {
        self.source.prefers_order()
    }
}

impl<S: ReadAt + Send + Sync> RandomAccess for SeekableReader<S> {
    /// The whole segments in the range are decrypted on several threads.
    fn copy_range(&self, range: Range<u64>, output: &mut (dyn Write + Send)) -> Result<u64> {
        let layout = self.layout();
        let end = layout.segment_at(range.end).min(self.last_index());
        let mut position = range.start;
        let mut buffer = None;
        while position < range.end {
            let first = layout.segment_at(position);
            if position == layout.segment_start(first) && first < end {
                let bytes = layout.record_start(first)..layout.record_start(end);
                position += self.decryptor.decrypt_segments(
                    first..end,
                    &self.source,
                    bytes,
                    &mut *output,
                )?;
                continue;
            }
            let Some(index) = self.index_for(position) else { break };
            let buffer = buffer.get_or_insert_with(|| SegmentBuffer::new(layout));
            self.load(buffer, index)?;
            let bytes = buffer.rest_of_segment(position);
            if bytes.is_empty() {
                break;
            }
            let len = (range.end - position).min(bytes.len() as u64);
            output.write_all(&bytes[..len as usize]).map_err(Error::Write)?;
            position += len;
        }
        output.flush().map_err(Error::Write)?;
        Ok(position - range.start)
    }

    /// The record is read into the buffer and decrypted there, which saves a copy.
    fn fill(&self, buffer: &mut SegmentBuffer, offset: u64) -> Result<()> {
        match self.index_for(offset) {
            Some(index) if self.kept_segment(index).is_none() => self.load(buffer, index),
            _ => buffer.read_from(self, offset),
        }
    }
}

/// A few consecutive segments that have been read and decrypted.
pub(crate) struct SegmentBuffer {
    batch: Batch,
    /// The offsets of the bytes that are here. All are authentic.
    range: Range<u64>,
}

impl SegmentBuffer {
    /// Room for one segment.
    pub(crate) fn new(layout: Layout) -> Self {
        Self { batch: Batch::new(layout, 1), range: 0..0 }
    }

    /// Room for a read of `len` bytes at `offset`, in a payload that should have `size` bytes.
    ///
    /// A read stops at the last boundary between segments that it reaches. If it took the start of
    /// one more, a caller that reads on would have each segment decrypted twice.
    pub(crate) fn for_read(layout: Layout, offset: u64, len: usize, size: u64) -> Self {
        let end = offset.saturating_add(len.min(MAX_READ) as u64);
        let end = if end < size { layout.segment_at(end) } else { layout.segment_at(size) + 1 };
        let count = end.saturating_sub(layout.segment_at(offset)).max(1);
        Self { batch: Batch::new(layout, count as usize), range: 0..0 }
    }

    /// Loads the records that start at `bytes` of the source and have the indices from `first` on:
    /// as many as there is room for, with one read, and up to the first that is bad or unreadable.
    ///
    /// Only trouble with the very first is returned. The read that gets to a later one meets it
    /// again.
    pub(crate) fn load(
        &mut self,
        cipher: &RecordCipher,
        source: &impl ReadAt,
        bytes: Range<u64>,
        first: u64,
    ) -> Result<Option<BadPiece>> {
        self.range = 0..0;
        let input = PositionalInput::records(source, bytes, first, cipher.layout);
        let read = input.read_next(&mut self.batch).expect("an input has at least one batch");
        let opened = cipher.open_run(self.batch.run());
        let start = cipher.layout.segment_start(first);
        self.range = start..start + opened.len as u64;
        if opened.len > 0 {
            return Ok(None);
        }
        read?;
        Ok(opened.bad)
    }

    /// Reads up to a segment's worth of bytes that are already authentic.
    fn read_from(&mut self, bytes: &(impl ReadAt + ?Sized), offset: u64) -> Result<()> {
        self.range = offset..offset;
        let segment_len = self.batch.layout.segment_len();
        let room = &mut self.batch.buffer_mut()[..segment_len];
        self.range.end += bytes.read_at(room, offset).map_err(Error::reading)? as u64;
        Ok(())
    }

    pub(crate) fn contains(&self, offset: u64) -> bool {
        self.range.contains(&offset)
    }

    /// The bytes from `offset` to the end of the first segment that is here.
    pub(crate) fn rest_of_segment(&self, offset: u64) -> &[u8] {
        self.starting_at(offset).next().unwrap_or_default()
    }

    /// Copies as many bytes from `offset` on as fit, and returns how many that was.
    pub(crate) fn copy_to(&self, buffer: &mut [u8], offset: u64) -> usize {
        let mut copied = 0;
        for bytes in self.starting_at(offset) {
            let len = bytes.len().min(buffer.len() - copied);
            buffer[copied..][..len].copy_from_slice(&bytes[..len]);
            copied += len;
        }
        copied
    }

    /// The bytes that are here from `offset` on, a segment at a time.
    fn starting_at(&self, offset: u64) -> impl Iterator<Item = &[u8]> {
        let len = (self.range.end - self.range.start) as usize;
        let mut skip = (offset.min(self.range.end) - self.range.start) as usize;
        self.batch.segments(len).map(move |segment| {
            let skipped = skip.min(segment.len());
            skip -= skipped;
            &segment[skipped..]
        })
    }
}
