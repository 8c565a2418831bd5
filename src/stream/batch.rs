//! A buffer of consecutive pieces of an input, which is what the cipher works on.
//!
//! A piece is a segment on its way to be sealed, or whatever stands where a record should. Pieces
//! lie a record's length apart in either case, so the cipher works in place: reads of plaintext
//! leave gaps for the trailers, and writes of plaintext skip them.

use std::io::{self, IoSlice, Write};

use crate::Layout;
use crate::aligned::Aligned;

/// What the pieces of an input are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pieces {
    Segments,
    Records,
}

impl Pieces {
    /// The bytes of input in a full piece.
    pub(super) fn full_len(self, layout: Layout) -> usize {
        match self {
            Self::Segments => layout.segment_len(),
            Self::Records => layout.record_len(),
        }
    }
}

/// Consecutive pieces, and the index of the first.
#[derive(Debug)]
pub(super) struct Batch {
    buffer: Aligned,
    /// How much of the buffer the pieces cover, with the room for their trailers.
    len: usize,
    layout: Layout,
    /// The index of the first piece.
    pub first: u64,
    /// Whether the input has ended. If so the last piece is short, and perhaps empty.
    pub is_last: bool,
}

impl Batch {
    /// An empty batch with room for this many pieces.
    pub(super) fn new(layout: Layout, room: usize) -> Self {
        let buffer = Aligned::new(room * layout.record_len());
        Self { buffer, len: 0, layout, first: 0, is_last: false }
    }

    /// How many pieces fit.
    pub(super) fn room(&self) -> usize {
        self.buffer.len() / self.layout.record_len()
    }

    /// The whole buffer, for an input to read into. It then calls [`hold`](Self::hold).
    pub(super) fn buffer_mut(&mut self) -> &mut [u8] {
        &mut self.buffer
    }

    /// Takes note that `read` bytes of input are in their places in the buffer. A piece that is not
    /// full counts only if it is the last.
    pub(super) fn hold(&mut self, pieces: Pieces, first: u64, read: usize, is_last: bool) {
        let (unit, stride) = (pieces.full_len(self.layout), self.layout.record_len());
        let short = if is_last { read % unit + (stride - unit) } else { 0 };
        (self.first, self.len, self.is_last) = (first, read / unit * stride + short, is_last);
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// The index that follows the full pieces: that of the short one, or of the next batch's first.
    pub(super) fn end(&self) -> u64 {
        self.first + self.layout.full_records_in(self.len as u64)
    }

    /// The full pieces, and the short one if the input has ended.
    pub(super) fn split_mut(&mut self) -> (&mut [u8], Option<&mut [u8]>) {
        let full = self.len - self.len % self.layout.record_len();
        let (full, short) = self.buffer[..self.len].split_at_mut(full);
        (full, self.is_last.then_some(short))
    }

    /// The first `len` bytes of plaintext from records that have been opened, a segment at a time.
    pub(super) fn segments(&self, len: usize) -> impl Iterator<Item = &[u8]> {
        let segment = self.layout.segment_len();
        (self.buffer.chunks(self.layout.record_len()))
            .zip((0..len).step_by(segment))
            .map(move |(record, offset)| &record[..segment.min(len - offset)])
    }

    /// Writes those [`segments`](Self::segments), and flushes the output.
    pub(super) fn write_segments(&self, len: usize, output: &mut impl Write) -> io::Result<()> {
        let mut slices: Vec<_> = self.segments(len).map(IoSlice::new).collect();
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
