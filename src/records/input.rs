//! Cutting an input into numbered pieces: a stream in order, or a [`ReadAt`] side by side.

use std::io::{self, IoSliceMut, Read};
use std::ops::Range;
use std::sync::Mutex;

use super::batch::{Batch, PieceKind};
use crate::format::Layout;
use crate::read_at::{ReadAt, Section, Shrunk};
use crate::sync::lock;
use crate::{Error, Result};

/// From this size up, reading each segment straight into its place costs less than moving it there.
const MIN_SEGMENT_READ_ALONE: usize = 32 * 1024;

/// Where the pipeline's pieces come from.
pub(crate) trait Input: Sync {
    fn layout(&self) -> Layout;

    /// The bytes that no thread has had yet, if that is known.
    fn len_left(&self) -> Option<u64> {
        None
    }

    /// How many pieces there are, counting the short one at the end, if that is known beforehand.
    fn pieces(&self) -> Option<u64> {
        None
    }

    /// Puts the next pieces that no thread has had into `batch`, or returns `None` if there are no
    /// more. Unless it is the last or comes with an error, a batch has at least one piece.
    ///
    /// With an error, the batch holds the full pieces that came before it. An input that can wait
    /// for long gives up once `cancelled` is true.
    fn fill(&self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Option<Result<()>>;
}

/// Fills batches from a stream of unknown length.
///
/// Vectored reads put each piece in its place, so no byte is copied in user space but the odd
/// remainder of a short read.
pub(crate) struct PieceReader<R> {
    input: R,
    layout: Layout,
    kind: PieceKind,
    next_index: u64,
    /// The start of the next piece, when a read has stopped part of the way through it.
    carry: Vec<u8>,
}

impl<R: Read> PieceReader<R> {
    pub(crate) fn new(input: R, layout: Layout, kind: PieceKind) -> Self {
        Self { input, layout, kind, next_index: 0, carry: Vec::new() }
    }

    /// Reads until there is a whole piece or the input ends. It never waits for a second piece, so
    /// a slow pipe is not held back.
    ///
    /// An interrupted read is tried again unless `cancelled`. No input is lost by an error.
    pub(crate) fn fill(&mut self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Result<()> {
        let piece_len = self.kind.full_len(self.layout);
        let mut filled = self.carry.len();
        batch.buffer_mut()[..filled].copy_from_slice(&self.carry);
        self.carry.clear();

        let mut has_ended = false;
        let mut outcome = Ok(());
        while filled < piece_len && !has_ended && outcome.is_ok() {
            match self.read(batch.buffer_mut(), filled) {
                Ok(0) => has_ended = true,
                Ok(len) => filled += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted && !cancelled() => {}
                Err(error) => outcome = Err(Error::reading(error)),
            }
        }

        batch.set_filled(self.kind, self.next_index, filled, has_ended);
        self.next_index = batch.end();
        if !has_ended {
            let full_len = batch.bytes().len();
            self.carry.extend(&batch.buffer_mut()[full_len..][..filled % piece_len]);
        }
        outcome
    }

    /// One read, into all but the first `skip` bytes of the pieces.
    fn read(&mut self, buffer: &mut [u8], skip: usize) -> io::Result<usize> {
        if self.kind == PieceKind::Records {
            return self.input.read(&mut buffer[skip..]);
        }
        let mut slices: Vec<_> = buffer
            .chunks_mut(self.layout.record_len())
            .map(|piece| IoSliceMut::new(&mut piece[..self.layout.segment_len()]))
            .collect();
        slices[0].advance(skip);
        self.input.read_vectored(&mut slices)
    }
}

/// A stream as the pipeline's input. The threads take turns to read it.
pub(crate) struct SequentialInput<R> {
    layout: Layout,
    /// `None` once the stream has ended or failed.
    reader: Mutex<Option<PieceReader<R>>>,
}

impl<R: Read> SequentialInput<R> {
    pub(crate) fn new(input: R, layout: Layout, kind: PieceKind) -> Self {
        let reader = PieceReader::new(input, layout, kind);
        Self { layout, reader: Mutex::new(Some(reader)) }
    }
}

impl<R: Read + Send> Input for SequentialInput<R> {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn fill(&self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Option<Result<()>> {
        // A reader that has panicked is not called again.
        let mut reader = self.reader.lock().ok()?;
        if cancelled() {
            return None;
        }
        let outcome = reader.as_mut()?.fill(batch, cancelled);
        if outcome.is_err() || batch.is_last {
            *reader = None;
        }
        Some(outcome)
    }
}

/// A range of a source as the pipeline's input. A thread holds the lock only to claim its share.
pub(crate) struct PositionalInput<'a, S: ?Sized> {
    source: &'a S,
    layout: Layout,
    kind: PieceKind,
    /// `None` once the last batch has been claimed.
    unclaimed: Mutex<Option<NumberedRange>>,
}

/// Some bytes of the source, and the index of the first piece in them.
struct NumberedRange {
    first: u64,
    bytes: Range<u64>,
}

impl<'a, S: ReadAt + ?Sized> PositionalInput<'a, S> {
    /// The segments of a payload of `size` bytes.
    pub(crate) fn segments(source: &'a S, size: u64, layout: Layout) -> Self {
        Self { kind: PieceKind::Segments, ..Self::records(source, 0..size, 0, layout) }
    }

    /// The records of a whole file, which starts with its header.
    pub(crate) fn file(source: &'a S, layout: Layout) -> Result<Self> {
        let size = source.size().map_err(Error::reading)?;
        Ok(Self::records(source, layout.header_size().min(size)..size, 0, layout))
    }

    /// The records in `bytes`, numbered from `first`.
    pub(crate) fn records(source: &'a S, bytes: Range<u64>, first: u64, layout: Layout) -> Self {
        let unclaimed = Mutex::new(Some(NumberedRange { first, bytes }));
        Self { source, layout, kind: PieceKind::Records, unclaimed }
    }

    /// Fills `batch` as [`Input::fill`] does. A caller with no threads can use this by itself.
    pub(crate) fn read_next(&self, batch: &mut Batch) -> Option<Result<()>> {
        let mut unclaimed = self.unclaimed.lock().ok()?;
        let NumberedRange { first, bytes } = unclaimed.take()?;
        let room = (batch.capacity() * self.kind.full_len(self.layout)) as u64;
        let len = (bytes.end - bytes.start).min(room);
        let is_last = len < room;
        if !is_last {
            let next = first + batch.capacity() as u64;
            *unclaimed = Some(NumberedRange { first: next, bytes: bytes.start + len..bytes.end });
        }
        // Keeping the lock during the read makes the threads take turns.
        let kept_lock = if self.source.prefers_order() {
            Some(unclaimed)
        } else {
            drop(unclaimed);
            None
        };

        let mut section = Section(self.source, bytes.start..bytes.start + len);
        let outcome = self.read(&mut section, batch.buffer_mut(), len as usize);
        let read = (section.position() - bytes.start) as usize;
        batch.set_filled(self.kind, first, read, is_last && outcome.is_ok());

        let Err(error) = outcome else { return Some(Ok(())) };
        if let Some(mut unclaimed) = kept_lock {
            // The next thread would only ask a failing server again.
            *unclaimed = None;
        }
        if self.kind == PieceKind::Segments && Shrunk::is_cause_of(&error) {
            return Some(Err(Error::Changed));
        }
        Some(Err(Error::reading(error)))
    }

    /// Reads `len` bytes, and puts each piece in its place.
    fn read(&self, section: &mut Section<&S>, buffer: &mut [u8], len: usize) -> io::Result<()> {
        if self.kind == PieceKind::Records {
            return section.fill(&mut buffer[..len]);
        }
        let segment_len = self.layout.segment_len();
        let record_len = self.layout.record_len();
        let count = len.div_ceil(segment_len);
        let bytes_of = |i: usize| i * segment_len..len.min((i + 1) * segment_len);

        if segment_len >= MIN_SEGMENT_READ_ALONE {
            for i in 0..count {
                section.fill(&mut buffer[i * record_len..][..bytes_of(i).len()])?;
            }
            return Ok(());
        }
        // The segments are spread out even after an error, since those before it are still used.
        let outcome = section.fill(&mut buffer[..len]);
        for i in (0..count).rev() {
            buffer.copy_within(bytes_of(i), i * record_len);
        }
        outcome
    }
}

impl<S: ReadAt + Sync + ?Sized> Input for PositionalInput<'_, S> {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn len_left(&self) -> Option<u64> {
        let unclaimed = lock(&self.unclaimed);
        unclaimed.as_ref().map(|left| left.bytes.end.saturating_sub(left.bytes.start))
    }

    fn pieces(&self) -> Option<u64> {
        let unclaimed = self.unclaimed.lock().ok()?;
        let bytes = &unclaimed.as_ref()?.bytes;
        Some((bytes.end - bytes.start) / self.kind.full_len(self.layout) as u64 + 1)
    }

    fn fill(&self, batch: &mut Batch, _: impl Fn() -> bool) -> Option<Result<()>> {
        self.read_next(batch)
    }
}
