//! Decrypting any part of a file.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::OnceLock;

use super::decryptor::Decryptor;
use super::records::{Records, stored_index};
use super::run::Run;
use super::{Report, verify};
use crate::crypto::TRAILER;
use crate::read_at::{ReadAt, Section, read_exact_at};
use crate::{Error, Flaw, Result};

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
    /// Where the records lie in the source.
    body: Range<u64>,
    /// The plaintext's length, once it is authentic.
    length: OnceLock<u64>,
    position: u64,
    current: Segment,
}

/// The plaintext of one segment.
#[derive(Default)]
struct Segment {
    index: Option<u64>,
    bytes: Vec<u8>,
}

impl<S: ReadAt> SeekableReader<S> {
    pub(super) fn new(decryptor: &Decryptor, source: S) -> Result<Self> {
        let start = decryptor.header.size();
        Ok(Self {
            records: decryptor.records.clone(),
            threads: decryptor.threads,
            body: start..source.size().map_err(Error::reading)?.max(start),
            source,
            length: OnceLock::new(),
            position: 0,
            current: Segment::default(),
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
        let mut last = Segment::default();
        self.load(self.last_index(), &mut last)?;
        Ok(self.last_index() * self.records.size.get() + last.bytes.len() as u64)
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
        let size = self.records.size.get();
        let (mut position, mut segment) = (range.start, Segment::default());
        while position < range.end {
            let whole = position / size..(range.end / size).min(self.last_index());
            let len = if position.is_multiple_of(size) && !whole.is_empty() {
                let input = Section(&self.source, self.start(whole.start)..self.start(whole.end));
                Run::Span(whole).decrypt(&self.records, input, &mut output, self.threads)?
            } else {
                let bytes = self.bytes_from(position, &mut segment)?;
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

    /// Like [`Decryptor::verify`], and faster on a local file, since it also reads in parallel.
    ///
    /// # Errors
    ///
    /// [`Error::Read`].
    pub fn verify(&self) -> Result<Report>
    where
        S: Sync,
    {
        verify::at(&self.records, &self.source, self.body.clone(), self.threads)
    }

    /// The plaintext from `offset` to the end of its segment. Empty only at the authentic end.
    pub(crate) fn rest_of_segment(&self, offset: u64) -> Result<Vec<u8>> {
        let mut segment = Segment::default();
        let len = self.bytes_from(offset, &mut segment)?.len();
        segment.bytes.drain(..segment.bytes.len() - len);
        Ok(segment.bytes)
    }

    /// Like [`rest_of_segment`](Self::rest_of_segment), with `segment` as a cache.
    fn bytes_from<'a>(&self, offset: u64, segment: &'a mut Segment) -> Result<&'a [u8]> {
        if self.length.get().is_some_and(|&length| offset >= length) {
            return Ok(&[]);
        }
        // Past the last record, that record must prove that there is nothing more.
        let size = self.records.size.get();
        let index = (offset / size).min(self.last_index());
        if segment.index != Some(index) {
            self.load(index, segment)?;
        }
        let skip = (offset - index * size).min(segment.bytes.len() as u64);
        Ok(&segment.bytes[skip as usize..])
    }

    fn load(&self, index: u64, segment: &mut Segment) -> Result<()> {
        let (start, size) = (self.start(index), self.records.size);
        let piece = (self.body.end - start).min(size.record_size()) as usize;
        segment.index = None;
        segment.bytes.resize(piece, 0);
        read_exact_at(&self.source, &mut segment.bytes, start).map_err(Error::reading)?;
        let opened = self.records.open(index, &mut segment.bytes);
        let len =
            opened.map_err(|flaw| self.records.error(index, piece, self.refine(index, flaw)))?;
        segment.bytes.truncate(len);
        segment.index = Some(index);
        if len < size.segment_len() {
            _ = self.length.set(index * size.get() + len as u64);
        }
        Ok(())
    }

    /// A stream meets the first bad record, but a seek to the end may land well past it. So this
    /// blames a cut only if the record before is in its place.
    fn refine(&self, index: u64, flaw: Flaw) -> Flaw {
        let mut trailer = [0; TRAILER];
        let is_misaligned = flaw == Flaw::Truncated
            && index > 0
            && read_exact_at(&self.source, &mut trailer, self.start(index) - TRAILER as u64)
                .is_ok()
            && stored_index(&trailer) != Some(index - 1);
        if is_misaligned { Flaw::Misaligned } else { flaw }
    }

    /// Where the source's size says that the last record is.
    fn last_index(&self) -> u64 {
        (self.body.end - self.body.start) / self.records.size.record_size()
    }

    fn start(&self, index: u64) -> u64 {
        self.body.start + index * self.records.size.record_size()
    }
}

impl<S: ReadAt> ReadAt for SeekableReader<S> {
    /// Reads up to the end of the segment that holds `offset`.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.rest_of_segment(offset)?.as_slice().read(buffer)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.plaintext_size()?)
    }
}

impl<S: ReadAt> Read for SeekableReader<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut current = std::mem::take(&mut self.current);
        let len = self.bytes_from(self.position, &mut current)?.read(buffer)?;
        self.current = current;
        self.position += len as u64;
        Ok(len)
    }
}

impl<S: ReadAt> Seek for SeekableReader<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.plaintext_size()?.checked_add_signed(step),
        };
        let invalid = || io::Error::new(io::ErrorKind::InvalidInput, "seek to an invalid position");
        self.position = position.ok_or_else(invalid)?;
        Ok(self.position)
    }
}

impl<S> fmt::Debug for SeekableReader<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeekableReader").field("position", &self.position).finish_non_exhaustive()
    }
}
