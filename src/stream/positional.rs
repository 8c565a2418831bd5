//! Cutting a range of a [`ReadAt`] into numbered pieces, so that threads can read side by side.

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use super::batch::{Batch, Pieces};
use super::pipeline::Input;
use crate::read_at::{ReadAt, Section, Shrunk};
use crate::{Error, Layout, Result};

/// From this size up, reading each segment straight into its place costs less than moving it there.
const OWN_READ: usize = 32 * 1024;

/// A range of a source as the pipeline's input. A thread holds the lock only to claim its share.
pub(super) struct PositionalInput<'a, S: ?Sized> {
    source: &'a S,
    layout: Layout,
    pieces: Pieces,
    /// `None` once the last batch has been claimed.
    unclaimed: Mutex<Option<NumberedRange>>,
}

/// Some bytes of the source, and the index of the first piece in them.
struct NumberedRange {
    first: u64,
    bytes: Range<u64>,
}

impl<'a, S: ReadAt + ?Sized> PositionalInput<'a, S> {
    /// The segments of a plaintext of `size` bytes.
    pub(super) fn segments(source: &'a S, size: u64, layout: Layout) -> Self {
        Self { pieces: Pieces::Segments, ..Self::records(source, 0..size, 0, layout) }
    }

    /// The records of a file of `size` bytes, with its header.
    pub(super) fn file(source: &'a S, size: u64, layout: Layout) -> Self {
        Self::records(source, layout.header_size().min(size)..size, 0, layout)
    }

    /// The records in `bytes`, numbered from `first`.
    pub(super) fn records(source: &'a S, bytes: Range<u64>, first: u64, layout: Layout) -> Self {
        let unclaimed = Mutex::new(Some(NumberedRange { first, bytes }));
        Self { source, layout, pieces: Pieces::Records, unclaimed }
    }

    /// Fills `batch` as [`Input::fill`] does. A caller with no threads can use this by itself.
    pub(super) fn read_next(&self, batch: &mut Batch) -> Option<Result<()>> {
        let mut unclaimed = self.unclaimed.lock().ok()?;
        let NumberedRange { first, bytes: Range { start, end } } = unclaimed.take()?;
        let room = batch.room() * self.pieces.full_len(self.layout);
        let len = (end - start).min(room as u64);
        let is_last = len < room as u64;
        if !is_last {
            *unclaimed =
                Some(NumberedRange { first: first + batch.room() as u64, bytes: start + len..end });
        }
        let turn = self.source.prefers_order().then_some(unclaimed);

        let mut section = Section(self.source, start..start + len);
        let outcome = self.read(&mut section, batch.buffer_mut(), len as usize);
        let read = (section.1.start - start) as usize;
        batch.hold(self.pieces, first, read, is_last && outcome.is_ok());
        if let (Some(mut unclaimed), Err(_)) = (turn, &outcome) {
            // The next thread would only ask a failing server again.
            *unclaimed = None;
        }
        Some(outcome.map_err(|error| match self.pieces {
            Pieces::Segments if Shrunk::is_cause_of(&error) => Error::Changed,
            _ => Error::reading(error),
        }))
    }

    /// Reads `len` bytes, and puts each piece in its place.
    fn read(&self, section: &mut Section<&S>, buffer: &mut [u8], len: usize) -> io::Result<()> {
        if self.pieces == Pieces::Records {
            return section.fill(&mut buffer[..len]);
        }
        let (segment, record) = (self.layout.segment_len(), self.layout.record_len());
        let mut segments = (0..len.div_ceil(segment))
            .map(|i| (i * segment..len.min((i + 1) * segment), i * record));
        if segment >= OWN_READ {
            return segments
                .try_for_each(|(from, to)| section.fill(&mut buffer[to..][..from.len()]));
        }
        let outcome = section.fill(&mut buffer[..len]);
        segments.rev().for_each(|(from, to)| buffer.copy_within(from, to));
        outcome
    }
}

impl<S: ReadAt + Sync + ?Sized> Input for PositionalInput<'_, S> {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn fill(&self, batch: &mut Batch, _: impl Fn() -> bool) -> Option<Result<()>> {
        self.read_next(batch)
    }
}
