//! Cutting an input of unknown length into numbered pieces, a batch at a time.
//!
//! Pieces lie a record's length apart, so the cipher works in place: vectored reads leave gaps for
//! the trailers, and vectored writes skip them. No byte is copied in user space but the odd
//! remainder of a short read.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};

use super::aligned::Aligned;
use crate::format::SegmentSize;
use crate::{Error, Result};

/// Consecutive pieces of the input.
#[derive(Debug)]
pub(super) struct Batch {
    bytes: Aligned,
    /// How many of `bytes` the pieces cover, with the room for their trailers.
    len: usize,
    size: SegmentSize,
    /// The index of the first piece.
    pub first: u64,
    /// Whether the input has ended. If so the last piece is short, and perhaps empty.
    pub is_last: bool,
}

impl Batch {
    /// Room for about `bytes` of input, and at least for one piece.
    pub(super) fn new(size: SegmentSize, bytes: usize) -> Self {
        let pieces = (bytes / size.segment_len()).max(1);
        let bytes = Aligned::new(pieces * size.record_len());
        Self { bytes, len: 0, size, first: 0, is_last: false }
    }

    pub(super) fn capacity(&self) -> usize {
        self.bytes.len()
    }

    /// Another as large, if there is the memory for it.
    pub(super) fn try_another(&self) -> Option<Self> {
        Some(Self { bytes: Aligned::try_new(self.bytes.len())?, ..*self })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }

    /// Each piece with its index.
    pub(super) fn pieces(&mut self) -> impl Iterator<Item = (u64, &mut [u8])> {
        let stride = self.size.record_len();
        let (full, short) = self.bytes[..self.len].split_at_mut(self.len / stride * stride);
        (self.first..).zip(full.chunks_exact_mut(stride).chain(self.is_last.then_some(short)))
    }

    /// Writes the first `len` bytes of plaintext from records that have been opened.
    pub(super) fn write_segments(&self, len: usize, output: &mut impl Write) -> io::Result<()> {
        let segment = self.size.segment_len();
        let mut slices: Vec<_> = (self.bytes.chunks(self.size.record_len()))
            .zip((0..len).step_by(segment))
            .map(|(record, offset)| IoSlice::new(&record[..segment.min(len - offset)]))
            .collect();
        let mut slices = &mut slices[..];
        while !slices.is_empty() {
            match output.write_vectored(slices) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut slices, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        output.flush()
    }
}

/// Fills batches from an input.
#[derive(Debug)]
pub(super) struct Slicer<R> {
    input: R,
    size: SegmentSize,
    /// The input bytes in a full piece.
    unit: usize,
    next: u64,
    /// The start of the next piece, when a read has stopped part of the way through it.
    carry: Vec<u8>,
}

impl<R: Read> Slicer<R> {
    /// Cuts plaintext into segments.
    pub(super) fn segments(input: R, size: SegmentSize) -> Self {
        Self { input, size, unit: size.segment_len(), next: 0, carry: Vec::new() }
    }

    /// Cuts ciphertext into records, numbered from `first`.
    pub(super) fn records(input: R, size: SegmentSize, first: u64) -> Self {
        Self { input, size, unit: size.record_len(), next: first, carry: Vec::new() }
    }

    pub(super) fn size(&self) -> SegmentSize {
        self.size
    }

    /// Reads until there is a whole piece or the input ends. It never waits for a second piece, so
    /// a slow pipe is not held back.
    ///
    /// An interrupted read is tried again unless `cancelled`. No input is lost by an error.
    pub(super) fn fill(&mut self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Result<()> {
        let (stride, mut filled) = (self.size.record_len(), self.carry.len());
        batch.bytes[..filled].copy_from_slice(&self.carry);
        self.carry.clear();
        (batch.first, batch.len, batch.is_last) = (self.next, 0, false);

        while filled < self.unit && !batch.is_last {
            match self.read(&mut batch.bytes, filled) {
                Ok(0) => batch.is_last = true,
                Ok(len) => filled += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted && !cancelled() => {}
                Err(error) => {
                    self.carry.extend(&batch.bytes[..filled]);
                    return Err(Error::reading(error));
                }
            }
        }

        let (full, rest) = (filled / self.unit, filled % self.unit);
        self.next += full as u64;
        batch.len = full * stride;
        if batch.is_last {
            batch.len += rest + (stride - self.unit);
        } else {
            self.carry.extend(&batch.bytes[batch.len..][..rest]);
        }
        Ok(())
    }

    /// One read, into all but the first `skip` bytes of the pieces.
    fn read(&mut self, bytes: &mut [u8], skip: usize) -> io::Result<usize> {
        let stride = self.size.record_len();
        if self.unit == stride {
            return self.input.read(&mut bytes[skip..]);
        }
        let mut slices: Vec<_> = bytes
            .chunks_mut(stride)
            .map(|piece| IoSliceMut::new(&mut piece[..self.unit]))
            .collect();
        slices[0].advance(skip);
        self.input.read_vectored(&mut slices)
    }
}

/// An input of this many bytes, which leaves the buffer as it was: for threads that each read their
/// own batch.
pub(super) struct Measure(pub u64);

impl Read for Measure {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.min(buffer.len() as u64);
        self.0 -= len;
        Ok(len as usize)
    }
}
