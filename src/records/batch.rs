//! A buffer of consecutive pieces of an input, which is what the cipher works on.
//!
//! A piece is a segment on its way to be sealed, or whatever stands where a record should. Pieces
//! lie a record's length apart in either case, so the cipher works in place: reads of plaintext
//! leave gaps for the trailers, and writes of plaintext skip them.

use std::io::{self, IoSlice, Write};

use crate::aligned::Aligned;
use crate::format::{Layout, Run};

/// What the pieces of an input are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PieceKind {
    Segments,
    Records,
}

impl PieceKind {
    /// The bytes of input in a full piece.
    pub(crate) fn full_len(self, layout: Layout) -> usize {
        match self {
            Self::Segments => layout.segment_len(),
            Self::Records => layout.record_len(),
        }
    }
}

/// Consecutive pieces, and the index of the first.
pub(crate) struct Batch {
    buffer: Aligned,
    /// How much of the buffer the pieces cover, with the room for their trailers.
    len: usize,
    pub layout: Layout,
    /// The index of the first piece.
    pub first: u64,
    /// Whether the input has ended. If so the last piece is short, and perhaps empty.
    pub is_last: bool,
}

impl Batch {
    /// An empty batch with room for this many pieces.
    pub(crate) fn new(layout: Layout, capacity: usize) -> Self {
        let buffer = Aligned::new(capacity * layout.record_len());
        Self { buffer, len: 0, layout, first: 0, is_last: false }
    }

    /// How many pieces fit.
    pub(crate) fn capacity(&self) -> usize {
        self.buffer.len() / self.layout.record_len()
    }

    /// The whole buffer, for an input to read into. It then calls [`set_filled`](Self::set_filled).
    pub(crate) fn buffer_mut(&mut self) -> &mut [u8] {
        &mut self.buffer
    }

    /// Notes that `read` bytes of input are in their places in the buffer. A piece that is not full
    /// counts only if it is the last.
    pub(crate) fn set_filled(&mut self, kind: PieceKind, first: u64, read: usize, is_last: bool) {
        let piece_len = kind.full_len(self.layout);
        let record_len = self.layout.record_len();
        self.first = first;
        self.is_last = is_last;
        self.len = read / piece_len * record_len;
        if is_last {
            let room_for_trailer = record_len - piece_len;
            self.len += read % piece_len + room_for_trailer;
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// The index that follows the full pieces: that of the short one, or of the next batch's first.
    pub(crate) fn end(&self) -> u64 {
        self.first + self.layout.full_records_in(self.len as u64)
    }

    /// The pieces, as the cipher takes them.
    pub(crate) fn run(&mut self) -> Run<'_> {
        let full_len = self.len - self.len % self.layout.record_len();
        let (full, short) = self.buffer[..self.len].split_at_mut(full_len);
        let short = if self.is_last { Some(short) } else { None };
        Run { first: self.first, full, short }
    }

    /// The first `len` bytes of plaintext from records that have been opened, a segment at a time.
    pub(crate) fn segments(&self, len: usize) -> impl Iterator<Item = &[u8]> {
        let segment_len = self.layout.segment_len();
        let records = self.buffer.chunks(self.layout.record_len());
        let offsets = (0..len).step_by(segment_len);
        records.zip(offsets).map(move |(record, offset)| &record[..segment_len.min(len - offset)])
    }

    /// Writes those [`segments`](Self::segments), and flushes the output.
    pub(crate) fn write_segments(&self, len: usize, output: &mut impl Write) -> io::Result<()> {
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
