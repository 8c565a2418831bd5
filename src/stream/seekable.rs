//! Decrypting any part of a file.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::OnceLock;

use super::decrypted::DecryptedSegments;
use super::opening::{Expected, verify};
use super::positional::PositionalInput;
use super::records::{BadPiece, Records, stored_index};
use super::report::Report;
use crate::crypto::TRAILER;
use crate::read_at::{ReadAt, read_exact_at, seek_position};
use crate::{Error, Flaw, Result};

/// The largest last segment that is kept. A server may hold many readers open.
const MAX_KEPT: usize = 256 * 1024;

/// Reads any part of the plaintext, at the cost of the records that it touches.
///
/// The length, or the end of the file, is reported only once the last record has passed. Damage
/// fails only the reads that touch it, so the authentic parts of a cut file still open.
///
/// [`ReadAt::read_at`] takes `&self` and may be called from many threads. It decrypts on each
/// call, whereas [`Read`] keeps the current segment.
pub struct SeekableReader<S> {
    records: Records,
    threads: usize,
    source: S,
    /// The size of the source, or of the header if the source is shorter.
    file_size: u64,
    /// The plaintext's length, once it is authentic.
    length: OnceLock<u64>,
    /// The last segment, if it is small and gave that length. What asks for a file's length often
    /// reads its end next, and from a server that would be another request.
    last_segment: OnceLock<Vec<u8>>,
    position: u64,
    current: Option<DecryptedSegments>,
}

impl<S: ReadAt> SeekableReader<S> {
    pub(super) fn new(records: Records, threads: usize, source: S) -> Result<Self> {
        Ok(Self {
            file_size: source.size().map_err(Error::reading)?.max(records.layout.header_size()),
            records,
            threads,
            source,
            length: OnceLock::new(),
            last_segment: OnceLock::new(),
            position: 0,
            current: None,
        })
    }

    /// The length of the plaintext. The first call reads and checks the last record.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], and [`Error::DamagedSegment`] if the end is damaged or missing.
    pub fn plaintext_size(&self) -> Result<u64> {
        if let Some(&length) = self.length.get() {
            return Ok(length);
        }
        let mut last = DecryptedSegments::new(self.records.layout, 1);
        self.load(&mut last, self.last_index())?;
        let bytes = last.starting_at(last.range().start).next().unwrap_or_default();
        if bytes.len() <= MAX_KEPT {
            _ = self.last_segment.set(bytes.to_vec());
        }
        Ok(last.range().end)
    }

    /// Writes a range of the plaintext, clipped at its end, and returns the bytes written. A long
    /// range is decrypted on several threads.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Write`] and [`Error::DamagedSegment`]. What comes before a damaged
    /// segment has been written.
    pub fn copy_range(&self, range: Range<u64>, mut output: impl Write + Send) -> Result<u64>
    where
        S: Sync,
    {
        let layout = self.records.layout;
        let (mut position, mut current) = (range.start, None);
        while position < range.end {
            let first = layout.segment_at(position);
            let end = layout.segment_at(range.end).min(self.last_index());
            let len = if position == layout.segment_start(first) && first < end {
                let bytes = layout.record_start(first)..layout.record_start(end);
                let input = PositionalInput::records(&self.source, bytes, first, layout);
                Expected::UpTo(end).decrypt(&self.records, &input, &mut output, self.threads)?
            } else {
                let bytes = self.rest_of_segment(position, &mut current)?;
                let len = (range.end - position).min(bytes.len() as u64);
                output.write_all(&bytes[..len as usize]).map_err(Error::Write)?;
                len
            };
            if len == 0 {
                break;
            }
            position += len;
        }
        output.flush().map_err(Error::Write)?;
        Ok(position - range.start)
    }

    /// Like [`Decryptor::verify`](crate::Decryptor::verify), and faster on a local file, since it
    /// also reads in parallel.
    ///
    /// # Errors
    ///
    /// [`Error::Read`].
    pub fn verify(&self) -> Result<Report>
    where
        S: Sync,
    {
        let input = PositionalInput::file(&self.source, self.file_size, self.records.layout);
        verify(&self.records, &input, self.threads)
    }

    /// The plaintext from `offset` to the end of its segment, which is kept in `current`. It is
    /// empty only at the authentic end.
    fn rest_of_segment<'a>(
        &self,
        offset: u64,
        current: &'a mut Option<DecryptedSegments>,
    ) -> Result<&'a [u8]> {
        let Some(index) = self.index_for(offset) else { return Ok(&[]) };
        let loaded = current.get_or_insert_with(|| DecryptedSegments::new(self.records.layout, 1));
        if !loaded.range().contains(&offset) {
            self.load(loaded, index)?;
        }
        Ok(loaded.starting_at(offset).next().unwrap_or_default())
    }

    /// The record that a read at `offset` starts with, or `None` if that is known to be the end.
    fn index_for(&self, offset: u64) -> Option<u64> {
        // Past the last record, that record must prove that there is nothing more.
        let index = self.records.layout.segment_at(offset).min(self.last_index());
        self.length.get().is_none_or(|&length| offset < length).then_some(index)
    }

    /// Loads segment `first`, and as many authentic ones after it as there is room for.
    fn load(&self, loaded: &mut DecryptedSegments, first: u64) -> Result<()> {
        let layout = self.records.layout;
        let bytes = layout.record_start(first)..self.file_size;
        if let Some(bad) = loaded.load(&self.records, &self.source, bytes, first)? {
            return Err(self.refine(bad).error(layout));
        }
        // The length is authentic only if the last record was among those loaded.
        let (end, last_start) = (loaded.range().end, layout.segment_start(self.last_index()));
        if first == self.last_index() || end > last_start {
            _ = self.length.set(end);
        }
        Ok(())
    }

    /// A stream meets the first bad record, but a seek to the end may land well past it. So this
    /// blames a cut only if the record before is in its place.
    fn refine(&self, bad: BadPiece) -> BadPiece {
        let (start, mut trailer) = (self.records.layout.record_start(bad.index), [0; TRAILER]);
        let is_misaligned = bad.flaw == Flaw::Truncated
            && bad.index > 0
            && read_exact_at(&self.source, &mut trailer, start - TRAILER as u64).is_ok()
            && stored_index(&trailer) != Some(bad.index - 1);
        if is_misaligned { BadPiece { flaw: Flaw::Misaligned, ..bad } } else { bad }
    }

    /// Where the source's size says that the last record is.
    fn last_index(&self) -> u64 {
        self.records.layout.last_index(self.file_size)
    }
}

impl<S: ReadAt> ReadAt for SeekableReader<S> {
    /// Reads the source once, for up to 4 MiB of plaintext. It stops short before damage, and at
    /// the last boundary between segments that fits in the buffer.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let layout = self.records.layout;
        let Some(first) = self.index_for(offset) else { return Ok(0) };
        if let Some(last) = self.last_segment.get().filter(|_| first == self.last_index()) {
            return last.read_at(buffer, offset - layout.segment_start(first));
        }
        let size = layout.plaintext_in(self.file_size - layout.header_size());
        let mut loaded = DecryptedSegments::for_read(layout, offset, buffer.len(), size);
        self.load(&mut loaded, first)?;
        Ok(loaded.copy_to(buffer, offset))
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.plaintext_size()?)
    }

    fn prefers_order(&self) -> bool {
        self.source.prefers_order()
    }
}

impl<S: ReadAt> Read for SeekableReader<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut current = self.current.take();
        let len = self.rest_of_segment(self.position, &mut current)?.read(buffer)?;
        self.current = current;
        self.position += len as u64;
        Ok(len)
    }
}

impl<S: ReadAt> Seek for SeekableReader<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        seek_position(to, self.position, self).inspect(|&position| self.position = position)
    }
}

impl<S> fmt::Debug for SeekableReader<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeekableReader").field("position", &self.position).finish_non_exhaustive()
    }
}
